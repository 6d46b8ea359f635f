//! How often a playtest's verdicts and values are right, over many seeds.
//! `cargo bench --bench calibration` runs it all; with `-- WORD`, only the lines that hold the word.

use serde_json::Value;
use wazir_core::{NoFiles, Rules};
use wazir_lab::{Crew, Plan, Playtest, Summary};

const SEEDS: u64 = 40;
const LONG_RUN: u32 = 10_000;
/// The games are small and the players weak, so that hundreds of thousands can be played.
const NODES: u64 = 30;

const SMALL_GAME: &str = r#"
game "Small" extends chess
without castling
board 6x6
piece Pawn  P = pawn_step + pawn_capture
piece Twin  T = knight worth TWIN
piece Other O = knight worth OTHER
promote Pawn to Rook on last_rank
setup "rtkotr/pppppp/6/6/PPPPPP/RTKOTR"
without fifty_move_rule
slow: adjudicate draw when quiet_turns >= 20
"#;

/// A lot decides which side's first turn is given up, so neither can have an edge. It is loaded by the odds.
const LOT: &str = r#"
state is_drawn: flag
state must_wait: flag per turn
state is_gift: flag
chance lot if not is_drawn {
  pick ticket in 0..2
  odds if ticket == 2 { GIFTS } else { 45 }
  is_drawn = true
  must_wait = ticket == 1
  is_gift = ticket == 2
}
forbid move if must_wait
action wait if must_wait {}
"#;
const GIFT: &str = "win when own == white and is_gift\n";

fn small_game(twin: u32, other: u32) -> String {
    SMALL_GAME.replace("TWIN", &twin.to_string()).replace("OTHER", &other.to_string())
}

/// A piece's starting square bears on its value, so Black has each kind where White has the other.
fn crossed(game: &str) -> String {
    game.replace("rtkotr", "roktor")
}

/// With no gifts it is fair. With 10, a tenth of the games are White's outright, so that White scores 55%.
fn by_lot(gifts: u32) -> String {
    small_game(300, 300) + &LOT.replace("GIFTS", &gifts.to_string()) + if gifts > 0 { GIFT } else { "" }
}

fn playtest(text: &str, mut plan: Plan) -> Value {
    plan.nodes = Some(NODES);
    let playtest = Playtest::new("small.rules", &Rules::read("small.rules", text, &NoFiles), plan).unwrap();
    let crew = Crew::of(std::thread::available_parallelism().map_or(1, usize::from));
    serde_json::to_value(Summary::of(vec![playtest.run((1, 1), &crew).unwrap()]).unwrap()).unwrap()
}

fn verdicts(name: &str, text: &str) {
    let long = playtest(text, Plan::new(LONG_RUN, SEEDS).only_main())["white_score"].clone();
    let run = |seed| {
        let mut plan = Plan::new(Plan::DEFAULT_GAMES, seed).only_main();
        plan.is_sequential = true;
        playtest(text, plan)
    };
    let runs: Vec<_> = (0..SEEDS).map(run).collect();
    let [edge, fair] = ["edge", "fair"].map(|is| runs.iter().filter(|run| run["verdict"]["is"] == is).count());
    let games = runs.iter().filter_map(|run| run["games"].as_u64()).sum::<u64>() / SEEDS;
    println!(
        "{name}: a long run gives {long}; of {SEEDS} runs, {edge} claim an edge and {fair} say fair, in {games} games each"
    );
}

fn twins(name: &str, text: &str) {
    let overlap = |seed| {
        let report = playtest(text, Plan::new(600, seed));
        let bounds = |name: &str| {
            let piece = report["pieces"].as_array()?.iter().find(|piece| piece["name"] == name)?;
            piece["fitted_value"]["low"].as_f64().zip(piece["fitted_value"]["high"].as_f64())
        };
        bounds("Twin").zip(bounds("Other")).map(|(one, other)| one.0 <= other.1 && other.0 <= one.1)
    };
    let runs: Vec<_> = (0..SEEDS).filter_map(overlap).collect();
    let overlaps = runs.iter().filter(|&&it| it).count();
    println!("{name}: {} of {SEEDS} runs give both a value, and in {overlaps} the intervals overlap", runs.len());
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let measures = [
        ("fair by construction", verdicts as fn(&str, &str), by_lot(0)),
        ("55% by construction", verdicts, by_lot(10)),
        ("twins with `worth 100` and `worth 900`", twins, crossed(&small_game(100, 900))),
    ];
    for (name, measure, text) in measures {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            measure(name, &text);
        }
    }
}
