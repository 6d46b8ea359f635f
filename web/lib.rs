//! The page's files, as `npm run refresh` built them, and the HTML that starts it for each back end.
//!
//! This crate serves wazir's own tools, and may change in any release.
#![doc(hidden)]

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use wazir_formats::svg::escaped;

static SCRIPT: &str = include_str!("built/page.js");
static STYLE: &str = include_str!("built/page.css");
static ICON: &str = include_str!("src/icon.svg");
static LICENCES: &str = include_str!("built/licences.txt");
/// WebAssembly, packed with xz. The page unpacks it.
static ENGINE: &[u8] = include_bytes!("built/engine.bin");

/// How every page starts.
pub const OPENING: &str = "<!DOCTYPE html>\n<html lang=\"en\" class=\"wazir\">";

pub struct File {
    pub name: &'static str,
    pub media_type: &'static str,
    pub bytes: &'static [u8],
}

/// What the page asks for beside its HTML, but for the engine.
pub static FILES: [File; 4] = [
    File { name: "page.js", media_type: "text/javascript", bytes: SCRIPT.as_bytes() },
    File { name: "editor.js", media_type: "text/javascript", bytes: include_bytes!("built/editor.js") },
    File { name: "page.css", media_type: "text/css", bytes: STYLE.as_bytes() },
    File { name: "licences.txt", media_type: "text/plain", bytes: LICENCES.as_bytes() },
];

/// The editor and the rule sheet bring styles of their own.
const ALWAYS: &str = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'";

/// The content security policy of `wazir serve`.
pub fn served_policy() -> String {
    format!("{ALWAYS}; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'")
}

const LINKED: &str = r#"<link rel="stylesheet" href="page.css"><script defer src="page.js"></script>"#;

/// The page of `wazir serve`. `game` is the origin of the game that it opens with, or null. The browser
/// keeps unsaved work by `folder`.
pub fn served(game: &Value, folder: &str) -> String {
    page("wazir", LINKED, &json!({ "host": "serve", "game": game, "folder": folder }), "")
}

/// Every file of the static site.
pub fn site() -> Vec<(&'static str, Vec<u8>)> {
    let sources = "script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; connect-src 'self'";
    let index = page("wazir", &(policy(sources) + LINKED), &json!({ "host": "site", "game": null }), "");
    let files = FILES.iter().map(|file| (file.name, file.bytes.to_vec()));
    files.chain([("index.html", index.into_bytes()), ("engine.bin", ENGINE.to_vec())]).collect()
}

/// One file that plays a game. `sheet` is its rule sheet, for a reader who runs no scripts.
pub fn published(title: &str, game: &Value, options: &[(String, String)], sheet: &str) -> String {
    let sources = "script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'";
    let head = format!("{}<style>{STYLE}</style>", policy(sources));
    let body = format!(
        "<noscript><iframe class=\"whole\" title=\"The rules\" sandbox srcdoc=\"{}\"></iframe></noscript>\n\
         <script id=\"engine\" type=\"application/octet-stream\">{}</script>\n\
         <script type=\"text/plain\">\n{LICENCES}</script>\n<script>{SCRIPT}</script>\n",
        sheet.lines().map(escaped).collect::<Vec<_>>().join("\n"),
        STANDARD.encode(ENGINE)
    );
    page(title, &head, &json!({ "host": "file", "game": game, "options": options }), &body)
}

fn policy(sources: &str) -> String {
    format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{ALWAYS}; worker-src blob:; {sources}\">\n")
}

fn page(title: &str, head: &str, config: &Value, body: &str) -> String {
    // No text of a game's can then end the element.
    let config = config.to_string().replace('<', "\\u003c");
    format!(
        "{OPENING}\n<head>\n<meta charset=\"utf-8\">\n{head}\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"referrer\" content=\"no-referrer\">\n<title>{}</title>\n\
         <link rel=\"icon\" href=\"data:image/svg+xml;base64,{}\">\n</head>\n<body>\n\
         <div id=\"app\"></div>\n<noscript>The board needs JavaScript.</noscript>\n\
         <script id=\"config\" type=\"application/json\">{config}</script>\n{body}</body>\n</html>\n",
        escaped(title),
        STANDARD.encode(ICON)
    )
}
