//! What users wrote and stored with each release, which every later one must open unchanged.
//!
//! Nothing in `released/` is ever edited, unless a result in it was wrong. A release that adds syntax or a format
//! adds a folder, with what is new in it:
//!
//! - `rules/`: rules files, which must draw no error and pass their tests.
//! - `games/`: saved games, which must resume.
//! - `calls.jsonl`: commands about those files and about position strings, each with what its last line must hold.
//! - `names.txt`: each shipped file, and the names that a file which builds on it may use.
//! - `flags.txt`: each command, and its flags.
//! - `program.rs`: a use of the public Rust API.
//! - `weights/`: what was learnt of the game of the same name, which is in `rules/` or else shipped.
//! - `links.jsonl`: links to games, each with what the page must show.

use std::path::PathBuf;

use serde_json::{Value, json};
use wazir_authoring::symbols;
use wazir_core::Rules;

use crate::page::Page;
use crate::support::{Folder, Ran, root, wazir};

#[path = "released/0.1/program.rs"]
mod program_0_1;
#[path = "released/0.2/program.rs"]
mod program_0_2;

fn entries(folder: PathBuf) -> Vec<PathBuf> {
    let paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}

fn releases() -> Vec<PathBuf> {
    entries(root().join("tests/released"))
}

/// This file or folder in each release, but for one that had no such format.
fn samples(name: &str) -> Vec<PathBuf> {
    let predates = |release: &PathBuf| release.ends_with("0.1") && ["weights", "links.jsonl"].contains(&name);
    let paths: Vec<_> = releases().iter().filter(|it| !predates(it)).map(|release| release.join(name)).collect();
    assert!(!paths.is_empty());
    paths
}

/// The lines of this file in every release, each with its release's folder.
fn lines_of(file: &str) -> Vec<(PathBuf, String)> {
    let lines = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        text.lines().map(|line| (path.parent().unwrap().to_owned(), line.to_owned())).collect::<Vec<_>>()
    };
    samples(file).into_iter().flat_map(lines).collect()
}

/// Equal, but for fields that have been added since.
fn holds(found: &Value, expected: &Value) -> bool {
    match expected {
        Value::Object(fields) => fields.iter().all(|(name, value)| holds(&found[name], value)),
        _ => found == expected,
    }
}

#[test]
fn rules_files_still_pass_their_tests() {
    for path in samples("rules").into_iter().flat_map(entries) {
        for command in ["check", "test"] {
            let ran = wazir(&[command, path.to_str().unwrap()]);
            assert_eq!(ran.status, 0, "{ran}");
        }
    }
}

#[test]
fn saved_games_still_resume() {
    for path in samples("games").into_iter().flat_map(entries) {
        let folder = Folder::new().with("game.pgn", std::fs::read(&path).unwrap());
        let ran = folder.run(&["play", "--resume", "game.pgn"]);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{}", path.display());
    }
}

#[test]
fn files_and_position_strings_still_mean_the_same() {
    for (release, line) in lines_of("calls.jsonl") {
        let call: Value = serde_json::from_str(&line).unwrap();
        let words = call["call"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let words: Vec<_> = words.map(|word| word.replace("$HERE", release.to_str().unwrap())).collect();
        let ran = wazir(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let found = serde_json::from_str(ran.out.lines().last().unwrap_or_default()).unwrap_or_default();
        assert!(holds(&found, &call["gives"]), "{line}\n{ran}");
    }
}

#[test]
fn weights_are_still_read_whole_and_played_by() {
    let parameters = |path: PathBuf| -> Vec<String> {
        let weights: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        weights["proven"].as_object().unwrap().keys().cloned().collect()
    };
    for path in samples("weights").into_iter().flat_map(entries) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let file = path.with_file_name(format!("../rules/{name}.rules"));
        let game = if file.exists() { file.to_str().unwrap() } else { name };
        let weights = ["--weights", path.to_str().unwrap()];

        let best = ["best", game, "--depth", "2", "--seed", "1"];
        let [untrained, trained] = [&best[..], &[&best[..], &weights].concat()].map(wazir);
        let score = |ran: &Ran| ran.out.split_whitespace().find(|it| it.starts_with(['+', '-'])).map(str::to_owned);
        assert!(trained.status == 0 && score(&trained) != score(&untrained), "{trained}\n{untrained}");

        // An edited game starts from the parameters that it knows by name.
        let parent = if file.exists() { format!("{game:?}") } else { game.to_owned() };
        let folder = Folder::new().with("edited.rules", format!("game \"E\" extends {parent}\nlet unused = 0"));
        let train = ["train", "edited.rules", "--minutes", "0.001", "--out", "more.json"];
        let ran = folder.run(&[&train[..], &weights].concat());
        assert_eq!(ran.status, 0, "{ran}");
        assert_eq!(parameters(folder.0.path().join("more.json")), parameters(path));
    }
}

#[test]
fn links_still_open() {
    for (_, line) in lines_of("links.jsonl") {
        let sample: Value = serde_json::from_str(&line).unwrap();
        let view = Page::shipped("chess", json!({})).open("link", sample["link"].as_str().unwrap()).unwrap();
        assert!(holds(&view, &sample["gives"]), "{line}");
    }
}

#[test]
fn shipped_files_still_define_their_names() {
    for (_, line) in lines_of("names.txt") {
        let (file, names) = line.split_once(':').unwrap();
        let rules = Rules::shipped(file).unwrap_or_else(|| panic!("{file} is no longer shipped"));
        let defined = symbols(&rules);
        for name in names.split_whitespace() {
            let is_built_in = || {
                let text = format!("game \"Uses it\" extends chess\nlet used = {name}\n");
                file == "prelude"
                    && Rules::read("uses.rules", &text, &wazir_core::NoFiles)
                        .compile(&wazir_core::Settings::new())
                        .is_ok()
            };
            assert!(
                defined.iter().any(|symbol| symbol.name == name) || is_built_in(),
                "{file} no longer defines {name}"
            );
        }
    }
}

#[test]
fn commands_still_take_their_flags() {
    for (_, line) in lines_of("flags.txt") {
        let (command, flags) = line.split_once(':').unwrap();
        let help = wazir(&[command, "--help"]);
        assert_eq!(help.status, 0, "{help}");
        for flag in flags.split_whitespace() {
            assert!(help.out.split_whitespace().any(|word| word == flag), "`{command}` no longer takes {flag}");
        }
    }
}
