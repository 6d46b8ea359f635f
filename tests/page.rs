//! The page's back end: its messages, `wazir serve`, `wazir publish` and `wazir site`. `web/tests` has the browser's side.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use serde_json::{Value, json};
use wazir_services::table::{Desk, Watch};

use crate::support::Folder;

pub struct Page {
    desk: Desk,
    view: Value,
}

impl Page {
    /// People play every side, unless `rest` says otherwise.
    fn start(origin: Value, rest: Value) -> Page {
        let mut request = json!({ "ask": "start", "origin": origin, "players": vec![json!({ "is": "human" }); 8] });
        request.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
        let mut page = Page { desk: Desk::new(1, Some(Arc::default())), view: Value::Null };
        page.view = page.ask(request).unwrap();
        page
    }

    pub fn shipped(game: &str, rest: Value) -> Page {
        Page::start(json!({ "shipped": game }), rest)
    }

    fn ask(&mut self, request: Value) -> Result<Value, String> {
        let answer = self.desk.answer(&request.to_string(), &Watch { stop: Arc::default(), listener: &|_| {} });
        let mut answer: Value = serde_json::from_str(&answer).unwrap();
        answer["error"]["message"].as_str().map(str::to_owned).map_or_else(|| Ok(answer["ok"].take()), Err)
    }

    fn look(&mut self, look: Value, act: Value) -> Result<Value, String> {
        self.ask(json!({ "ask": "table", "table": self.view["table"], "look": look, "act": act }))
    }

    fn act(&mut self, act: Value) -> &Value {
        self.view = self.look(json!({}), act).unwrap();
        &self.view
    }

    fn play(&mut self, steps: &str) {
        steps.split(' ').for_each(|step| _ = self.act(json!({ "is": "play", "step": step })));
    }

    pub fn open(&mut self, name: &str, text: &str) -> Result<Value, String> {
        self.ask(json!({ "ask": "open", "name": name, "text": text }))
    }

    /// The first way to click a step, by the names of its cells and buttons.
    fn clicks(&self, step: &str) -> String {
        let offer = self.view["offers"].as_array().unwrap().iter().find(|offer| offer["step"] == step).unwrap();
        let named = |pick: &Value| match pick.as_str().unwrap().split_once(' ').unwrap() {
            ("cell", at) => self.view["scene"]["board"]["cells"][at.parse::<usize>().unwrap()]["name"].clone(),
            ("button", at) => self.view["buttons"][at.parse::<usize>().unwrap()]["label"].clone(),
            _ => json!("hand"),
        };
        let names: Vec<_> = offer["runs"][0].as_array().unwrap().iter().map(named).collect();
        names.iter().map(|name| name.as_str().unwrap()).collect::<Vec<_>>().join(", ")
    }
}

fn own(text: &str) -> Value {
    json!([["mine.rules", format!("game \"Mine\" extends chess\n{text}")]])
}

#[test]
fn a_step_takes_no_more_clicks_than_tell_it_from_the_others() {
    let lion = "piece Queen Q = king + leaper(0,2) + (capture(king) then king)";
    let page = Page::start(json!({ "own": own(lion) }), json!({ "fen": "7k/P7/8/3p4/3Q4/8/8/4K2R w K" }));
    assert_eq!(page.clicks("d4d6"), "d4, d6");
    assert_eq!(page.clicks("d4d5"), "d4, d5, Stop here");
    assert_eq!(page.clicks("d4d5,d5d6"), "d4, d5, d6");
    assert_eq!(page.clicks("d4d5,d5d4"), "d4, d5, d4");
    assert_eq!(page.clicks("a7a8n"), "a7, a8, Knight");
    assert_eq!(page.clicks("e1g1"), "e1, g1");

    let page = Page::shipped("shogi", json!({ "fen": "8k/P8/9/2S6/9/9/9/9/K8[G] w" }));
    assert_eq!(page.clicks("a8a9+"), "a8, a9");
    assert_eq!(page.clicks("c6c7"), "c6, c7, Just the Silver");
    assert_eq!(page.clicks("G@e5"), "hand, e5");
}

#[test]
fn a_person_sets_off_the_dice_and_does_not_choose_them() {
    let dice =
        "state face: number per turn\nchance roll { pick it in 1..6; face = it }\nprefer move if from.file == face";
    let roll = |seed: u64| {
        let mut page = Page::start(json!({ "own": own(dice) }), json!({ "seed": seed }));
        assert_eq!(page.clicks("roll"), "Roll");
        page.play("roll:6");
        page.view["lines"][0]["text"].to_string()
    };
    assert!((0..20).map(roll).collect::<std::collections::HashSet<_>>().len() > 3);
}

#[test]
fn the_computer_plays_by_the_weights_that_suit_the_game() {
    let mut page = Page::shipped("gardner", json!({ "fen": "kqrb1/ppppp/5/PPPPP/KQRBN w" }));
    let learnt = page.look(json!({}), json!({ "is": "train", "minutes": 0.0001 })).unwrap();
    let mut weights: Value = serde_json::from_str(learnt["weights"].as_str().unwrap()).unwrap();
    weights["proven"] = json!({ "Knight: material": [2000, 2000] });
    let hint = |page: &mut Page, weights: Option<String>| {
        let request =
            json!({ "ask": "table", "table": page.view["table"], "act": { "is": "hint" }, "weights": weights });
        page.ask(request).map(|advice| advice["score"].as_str().unwrap().parse::<f64>().unwrap())
    };
    assert!(hint(&mut page, None).unwrap() < 15.0 && hint(&mut page, Some(weights.to_string())).unwrap() > 15.0);
    assert!(hint(&mut page, Some("{}".to_owned())).unwrap_err().contains("cannot be read"));
    let mut other = Page::shipped("chess", json!({ "fen": "rnbqkb1r/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w" }));
    assert!(hint(&mut other, Some(weights.to_string())).unwrap() < 15.0);
}

#[test]
fn pieces_and_steps_are_told_in_english() {
    let mut page = Page::shipped("atomic", json!({}));
    let card = page.look(json!({}), json!({ "is": "piece", "kind": 2 })).unwrap();
    assert!(card["words"].as_str().unwrap().contains("any number of squares"), "{card}");
    page.play("g1f3 a7a6 f3e5 a6a5 e5d7");
    assert!(page.view["lines"][4]["sentence"].as_str().unwrap().contains("Queen on d8"), "{}", page.view["lines"]);
}

#[test]
fn a_piece_s_card_has_the_whole_of_each_rule_that_names_it() {
    let card = Page::shipped("shogi", json!({})).look(json!({}), json!({ "is": "piece", "kind": 11 })).unwrap();
    assert_eq!(card["title"], "Promoted Knight (+N)");
    assert!(card["rules"][0]["parts"][0]["text"].as_str().unwrap().contains("a Knight to a Promoted Knight"), "{card}");
}

#[test]
fn what_a_player_is_sent_does_not_depend_on_what_is_hidden() {
    let sent = |seed: u64| {
        let players = json!([{ "is": "human" }, { "is": "random" }]);
        let mut page = Page::shipped("kriegspiel", json!({ "players": players, "seed": seed }));
        page.play("a2a3");
        page.act(json!({ "is": "advance" }));
        let truth = page.look(json!({}), json!({ "is": "export", "reveal": true })).unwrap();
        let acts = [
            json!({ "is": "view" }),
            json!({ "is": "undo" }),
            json!({ "is": "review" }),
            json!({ "is": "export", "reveal": false }),
            json!({ "is": "piece", "kind": 0, "cell": 62 }),
            json!({ "is": "why", "from": "g8", "to": "f6" }),
            json!({ "is": "arrange", "fen": page.view["fen"], "change": { "is": "nothing" } }),
        ];
        let mut all = String::new();
        for look in [json!({}), json!({ "seat": 1, "bottom": 1 }), json!({ "at": 1 })] {
            all.extend(acts.iter().map(|act| format!("{:?}", page.look(look.clone(), act.clone()))));
        }
        let ticket = page.view["table"].as_str().unwrap();
        assert_eq!(ticket.len(), 17);
        (all.replace(ticket, ""), truth["pgn"].clone())
    };
    let (first, truth) = sent(1);
    let (second, other_truth) = sent(2);
    assert_ne!(truth, other_truth);
    assert_eq!(first, second);
}

#[test]
fn a_secret_option_is_kept_from_the_opponent_s_page() {
    let sent = |power: &str| {
        let options = json!([["secret", "true"], ["black.power", power]]);
        let players = json!([{ "is": "human" }, { "is": "random" }]);
        let mut page = Page::shipped("heroes-chess", json!({ "players": players, "options": options }));
        let told = ["sheet", "options", "sources"].map(|act| page.look(json!({}), json!({ "is": act })));
        let links = page.look(json!({}), json!({ "is": "export", "reveal": false }));
        page.view["table"].take();
        (page.view, told, links)
    };
    assert_eq!(sent("hiro"), sent("ted"));
}

#[test]
fn an_edit_sets_steps_aside_until_they_are_legal_again() {
    let mut page = Page::shipped("chess", json!({}));
    page.play("e2e4 g8f6 d2d3");
    assert_eq!(page.act(json!({ "is": "edit", "files": own("piece Knight N = zebra") }))["shelved"], 2);
    let wrong = page.look(json!({}), json!({ "is": "edit", "files": own("piece Knight N = zebr") }));
    assert_eq!(wrong.unwrap_err(), "mine.rules, line 2: nothing is called `zebr`");
    assert_eq!(page.act(json!({ "is": "edit", "files": own("") }))["at"], 3);
}

/// Made by the first release that had links. It must always open.
const LINK: &str = "#1.eJxNkLtuwzAMRX-F4Kw-8ihQGMiSNWiGrnEGxWZkITIlSHLT1tC_l0oyFBoI8t5DXWlGH62xjM2M_irlcMDRMj3HyVFC\
    hUaPBC1-yKxFoO9M3CfoBkqpZR-y9QyOdIANOM9GQRp8zC0HSx3Bjq0ZMuxFteeHb3O3wAy_dIoaCpBLJG0nVzkoLePxWBT\
    el6dbpEpKmBsoqsIzSVZcX1Yv7__O5365W8G1OjOFiuJp0a9RgOD0D8U6mtFKwWEaNWNRj7bzY5gyRWEdfZHDZlkES0Q9Nm\
    8K5dmWTf2mSGlyWZDF06u4I-nka5it090FRLVGUpfyBzeOcLA";

#[test]
fn a_stored_link_opens_and_a_damaged_one_is_refused() {
    let mut page = Page::shipped("chess", json!({}));
    let view = page.open("link", LINK).unwrap();
    assert_eq!(view["fen"], "4k3/8/8/8/3N4/8/8/R3K3 b - - 1 1");
    assert_eq!(view["players"][1], json!({ "is": "computer", "level": 2 }));
    assert_eq!(view["status"], "White wins: Black resigns.");
    for end in 2..LINK.len() {
        assert_eq!(page.open("link", &LINK[..end]).unwrap_err(), "this link is damaged");
    }
    assert!(page.open("link", &LINK.replacen('1', "2", 1)).unwrap_err().contains("format 2"));
}

#[test]
fn a_record_goes_out_and_comes_back_with_its_own_files() {
    let files = json!([
        ["mine.rules", "game \"Mine\" extends chess\nuse \"parts/zebra.rules\"\n"],
        ["parts/zebra.rules", "piece Knight N = zebra\n"]
    ]);
    let mut page = Page::start(json!({ "own": files }), json!({}));
    page.play("b1d4");
    let before = page.act(json!({ "is": "resign" })).clone();
    let pgn = page.look(json!({}), json!({ "is": "export", "reveal": false })).unwrap()["pgn"].take();
    page.view = page.open("game.pgn", pgn.as_str().unwrap()).unwrap();
    assert_eq!((&page.view["fen"], &page.view["result"]), (&before["fen"], &json!("1-0")));
    assert_eq!(page.look(json!({}), json!({ "is": "sources" })).unwrap(), files);
}

#[test]
fn pasted_text_is_told_by_its_content() {
    let mut page = Page::shipped("chess", json!({}));
    let past_a_draw = format!("1. {} e4 *", "Nf3 Nf6 Ng1 Ng8 ".repeat(3));
    assert_eq!(page.open("", &past_a_draw).unwrap()["at"], 13);
    assert_eq!(page.open("", "# Mine\ngame \"Mine\" extends shogi").unwrap()["scene"]["title"], "Mine");
    assert_eq!(page.open("", "[calm:chess]\ncastling = false").unwrap()["name"], "pasted.rules");
    assert_eq!(page.open("", "https://example.org/wazir/#xiangqi").unwrap()["name"], "xiangqi");
}

#[test]
fn numbers_out_of_range_are_refused() {
    let mut page = Page::shipped("crazyhouse", json!({}));
    let far = json!({ "seat": 99, "bottom": 99, "at": 99, "begun": { "choice": "e2e4", "steps": 99 } });
    assert_eq!(page.look(far, json!({ "is": "view" })).unwrap(), page.view);
    assert!(page.look(json!({}), json!({ "is": "piece", "kind": 99 })).is_err());
    for is in ["put", "remove", "move", "turn", "hold"] {
        let change = json!({ "is": is, "cell": 99, "from": 0, "to": 99, "kind": 99, "seat": 99, "count": 1 });
        assert!(page.look(json!({}), json!({ "is": "arrange", "fen": page.view["fen"], "change": change })).is_err());
    }
}

struct Served {
    child: Child,
    host: String,
}

impl Served {
    fn start(folder: &Folder, game: &str) -> Served {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wazir"));
        command.args(["serve", game, "--port", "0", "--no-open"]).current_dir(folder.0.path());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(address.starts_with("http://127.0.0.1:"));
        Served { child, host: address["http://".len()..].trim_end_matches('/').to_owned() }
    }

    fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.replace("HOST", &self.host).as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn post(&self, path: &str, body: Value) -> String {
        let length = body.to_string().len();
        self.send(&format!("POST {path} HTTP/1.1\r\nHost: HOST\r\nContent-Length: {length}\r\n\r\n{body}"))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn serve_answers_its_own_page_alone() {
    let served = Served::start(&Folder::new(), "chess");
    let long = format!("GET / HTTP/1.1\r\nHost: HOST\r\nCookie: {}", "a".repeat(40_000));
    for (request, status) in [
        ("GET / HTTP/1.1\r\nHost: HOST", 200),
        ("GET /page.js HTTP/1.1\r\nHost: HOST\r\nOrigin: http://HOST", 200),
        ("GET / HTTP/1.1\r\nHost: other.example", 403),
        ("GET / HTTP/1.0", 403),
        ("POST /api/table HTTP/1.1\r\nHost: HOST\r\nOrigin: http://other.example", 403),
        ("POST /api/disk HTTP/1.1\r\nHost: HOST\r\nOrigin: null", 403),
        ("GET /../Cargo.toml HTTP/1.1\r\nHost: HOST", 404),
        ("POST /api/table HTTP/1.1\r\nHost: HOST\r\nContent-Length: 99999999999", 413),
        (&long, 431),
        ("hello", 400),
    ] {
        let response = served.send(&format!("{request}\r\n\r\n"));
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{request}\n{response}");
        assert!(response.contains("Content-Security-Policy: default-src 'none'"));
    }
    assert!(served.post("/api/table", json!({ "ask": "nothing" })).contains("cannot be read"));
}

#[test]
fn serve_reads_and_writes_only_the_game_s_own_files() {
    let folder = Folder::new()
        .with("mine.rules", "game \"Mine\" extends chess\r\nuse \"part.rules\"\r\n")
        .with("part.rules", "# old\r\n")
        .with("other.rules", "# private\n");
    let read = |name: &str| std::fs::read_to_string(folder.0.path().join(name)).unwrap();
    let served = Served::start(&folder, "mine.rules");
    let save =
        |name: &str, base: &str| served.post("/api/disk", json!({ "name": name, "text": "# new\n", "base": base }));
    assert!(save("other.rules", "# private\n").contains("not one of this game's files"));
    assert!(save("part.rules", "# older\n").contains("something else has changed"));
    assert_eq!([read("other.rules"), read("part.rules")], ["# private\n", "# old\r\n"]);
    assert!(save("part.rules", "# old\n").ends_with("{\"ok\":null}"));
    assert_eq!(read("part.rules"), "# new\r\n");
    let checked = served.post("/api/editor", json!({ "ask": "check", "files": own("use \"other.rules\"") }));
    assert!(checked.contains("the page does not have it"), "{checked}");
}

#[test]
fn publish_writes_one_file_and_replaces_only_its_own() {
    let text = "game \"</script><b>\" extends chess\n";
    let folder = Folder::new().with("mine.rules", text);
    let read = |name: &str| std::fs::read_to_string(folder.0.path().join(name)).unwrap();
    for _ in 0..2 {
        assert_eq!(folder.run(&["publish", "mine.rules", "--out", "mine.html"]).status, 0);
    }
    assert!(!read("mine.html").contains("</script><b>"));
    assert_eq!(folder.run(&["publish", "mine.rules", "--out", "mine.rules"]).status, 1);
    assert_eq!(read("mine.rules"), text);
}
