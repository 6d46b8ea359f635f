//! Seeded random play: the fast and plain generators agree, undo restores, and a FEN says everything.

use std::fmt::Write;

use wazir_core::layers::HasRulebook;
use wazir_core::{Game, Loader, NoFiles, Position, Random, Rules, Settings, ShippedFile, Step};
use wazir_model::board::Bits;
use wazir_model::rules::Spelling;

use crate::support::{game, root, rules_files};

pub const MOST_STEPS: usize = 600;
pub const POWERS: [&str; 13] =
    ["none", "claire", "daphne", "haitian", "dl", "adam", "eden", "hiro", "arthur", "peter", "claude", "ted", "sylar"];

fn texts(position: &mut Position, steps: &[Step]) -> Vec<String> {
    let mut texts: Vec<_> = steps.iter().map(|&step| position.write(step)).collect();
    texts.sort();
    texts
}

/// Plays at random, holding every position to the three properties.
pub fn play_and_compare(game: &Game, seed: u64, length: usize, context: &str) {
    let mut position = game.start();
    let mut reference = game.reference();
    let mut random = Random::new(seed);
    let mut past = Vec::new();
    let omits_state = game.rulebook().variables.iter().any(|variable| variable.spelling == Spelling::Omitted);
    for _ in 0..length {
        let (fen, hash, steps) = (position.fen(), position.hash(), position.steps());
        let place = format!("at {fen} of\n{context}");
        assert_eq!(fen, reference.fen(), "the evaluators differ {place}");
        let is_overworked = |it: &Position| it.fault().is_some_and(|fault| fault.code() == "too-much-work");
        let outcome = reference.outcome();
        if is_overworked(&reference) {
            break;
        }
        assert_eq!(position.outcome(), outcome, "{place}");
        // The reference would take minutes over a piece with thousands of chains of captures.
        if steps.len() > MOST_STEPS {
            break;
        }
        let plain = reference.steps();
        if is_overworked(&reference) {
            break;
        }
        let written = texts(&mut position, &steps);
        assert_eq!(written, texts(&mut reference, &plain), "the generators differ {place}");
        assert_eq!(position.hash(), hash, "listing steps changed the state {place}");
        if position.is_chance() {
            let odds = |position: &mut Position, steps: &[Step]| steps.iter().map(|&it| position.odds(it)).sum::<u32>();
            assert_eq!(odds(&mut position, &steps), odds(&mut reference, &plain), "the odds differ {place}");
        }
        assert!(position.fault().is_none(), "{:?} {place}", position.fault());

        let mut read = game.position(&fen).unwrap_or_else(|error| panic!("{error} {place}"));
        assert_eq!(read.fen(), fen, "{place}");
        assert!(omits_state || read.hash() == hash, "the FEN loses something {place}");
        let read_steps = read.steps();
        assert_eq!(texts(&mut read, &read_steps), written, "{place}");

        // Captures are rare at random, and most rules turn on them.
        let captures: Vec<_> = steps.iter().copied().filter(|&it| !position.describe(it).captures.is_empty()).collect();
        let pool = if captures.is_empty() || random.below(3) > 0 { &steps } else { &captures };
        let Some(&step) = random.choose(pool) else { break };
        past.push((fen, hash));
        position.play(step);
        reference.play(step);
    }
    while let Some(before) = past.pop() {
        assert!(position.undo());
        assert_eq!((position.fen(), position.hash()), before, "undo differs in\n{context}");
    }
    assert!(!position.undo());
}

#[test]
fn every_shipped_game() {
    for name in ShippedFile::all().filter(|file| file.is_game()).map(ShippedFile::name) {
        (0..2).for_each(|seed| play_and_compare(&game(name, ""), seed, 80, name));
    }
    (0..4).for_each(|seed| play_and_compare(&game("heros-chess", "mode=dragon"), seed, 80, "the dragon"));
    play_and_compare(&game("twenty-first-century", "shuffle=1840817"), 1, 120, "shuffled files");
}

struct Examples;

impl Loader for Examples {
    fn load(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        Ok((path.to_owned(), std::fs::read(root().join("docs/examples").join(path)).unwrap()))
    }
}

#[test]
fn every_example() {
    for path in rules_files("docs/examples") {
        let rules = Rules::read("example.rules", &std::fs::read_to_string(&path).unwrap(), &Examples);
        play_and_compare(&rules.compile(&Settings::new()).unwrap(), 1, 40, &path.display().to_string());
    }
}

#[test]
fn every_pairing_of_powers() {
    let pairings = POWERS.iter().flat_map(|white| POWERS.map(|black| (white, black)));
    for (seed, (white, black)) in (0..).zip(pairings) {
        let settings = format!("white={white} black={black} unrestricted={}", seed % 3 == 0);
        play_and_compare(&game("heroes-chess", &settings), seed, 70, &settings);
    }
}

fn pick<'t>(random: &mut Random, options: &[&'t str]) -> &'t str {
    random.choose(options).unwrap()
}

pub fn random_movement(random: &mut Random, depth: usize) -> String {
    let leaper = match random.below(4) {
        0 => format!("leaper({},{})", random.below(3), 1 + random.below(3)),
        _ => pick(random, &["wazir", "ferz", "king", "knight"]).to_owned(),
    };
    let inner = |random: &mut Random| random_movement(random, depth.saturating_sub(1));
    match random.below(if depth == 0 { 7 } else { 14 }) {
        0 => leaper,
        1 | 2 => format!("rider({leaper}{})", pick(random, &["", "", ", 2", ", 2..3", ", 2..any"])),
        3 | 4 => {
            let shapes = [
                "",
                ", beyond: any",
                ", hurdles: 2",
                ", before: 1",
                ", beyond: same",
                ", beyond: 2",
                ", over: own",
                ", beyond: any, over: occupied - Beta",
            ];
            format!("hopper(rider({leaper}){})", pick(random, &shapes))
        }
        5 => pick(random, &["mao", "moa", "gryphon", "rose", "equihopper", "nonstop_equihopper", "locust", "pao"])
            .to_owned(),
        6 => pick(
            random,
            &[
                "pawn",
                "berolina_pawn",
                "(quiet(king) then back)",
                "chain(locust)",
                "(king then wazir)",
                "stay",
                "passing(quiet(rider(wazir, 2..3)))",
            ],
        )
        .to_owned(),
        7..=9 => format!("({} + {})", inner(random), inner(random)),
        10 => format!("{}({})", pick(random, &["quiet", "capture", "forward", "backward", "rifle"]), inner(random)),
        11 => format!(
            "({} then {})",
            pick(random, &["quiet(wazir)", "hurdle(rook)", "over(ferz)", "capture(ferz)"]),
            leaper
        ),
        _ => {
            let conditions = [
                "if unmoved",
                "from rank(1..2)",
                "to dark",
                "to enemy Royal",
                "to (board - enemy Beta)",
                "from charged",
                "if count(enemy) > 4",
                "if any(adjacent(self) & own)",
                "if self.rank <= 3",
                "if any(own Gamma)",
                "if none(enemy Alpha & dark)",
                "if not self.charged",
                "to adjacent(enemy Royal)",
                "to files(self)",
                "if self.file > count(own Beta)",
            ];
            format!("({} {})", inner(random), pick(random, &conditions))
        }
    }
}

/// Four kinds of piece and a few rules, for any board.
fn random_rules(random: &mut Random) -> String {
    let mut text = "state charged: flag per piece\n".to_owned();
    let royal = if random.below(3) == 0 { random_movement(random, 1) } else { "king".to_owned() };
    writeln!(text, "piece Royal K = {royal}").unwrap();
    for name in ["Alpha A", "Beta B", "Gamma G"] {
        writeln!(text, "piece {name} = {}", random_movement(random, 2)).unwrap();
    }
    text += pick(
        random,
        &[
            "royal Royal\n",
            "royal Royal\n",
            "royal Royal when count(own Royal) == 1\n",
            "royal Royal when any(enemy Royal) and none(adjacent(own Royal) & enemy Gamma)\n",
            "royal Royal + Gamma\n",
            "",
        ],
    );
    let all_rules: Vec<_> = include_str!("data/random-rules.txt").split("\n\n").collect();
    let rules: std::collections::BTreeSet<_> = (0..random.below(4)).map(|_| pick(random, &all_rules)).collect();
    rules.into_iter().for_each(|rule| writeln!(text, "{rule}").unwrap());
    text
}

fn random_game(random: &mut Random) -> String {
    let (files, ranks) =
        *random.choose(&[(8, 8), (8, 8), (5, 6), (10, 10), (9, 12), (13, 13), (20, 17), (3, 4)]).unwrap();
    let mut text = format!("board {files}x{ranks}\n");
    let has_hole = random.below(4) == 0;
    text += if has_hole { "holes b2\n" } else { "" };
    text += &random_rules(random);

    let mut squares = vec!["."; files * ranks];
    for piece in "AABBGGaabbggAGagKk".split_inclusive(|_| true).skip(if files < 5 { 12 } else { 0 }) {
        squares[random.below(files * ranks)] = piece;
    }
    if has_hole {
        squares[files * (ranks - 2) + 1] = ".";
    }
    text + &format!("setup \"{}\"\n", squares.chunks(files).map(<[&str]>::concat).collect::<Vec<_>>().join("/"))
}

const BOARDS: [&str; 14] = [
    "7x7",
    "9x9\nholes a1..b2, h8..i9",
    "hexagon(3)",
    "hexagon(4)\nranks bent",
    "hexagon(5,4,3)",
    "hexagon(7)",
    "hexagons(6x6)\nfiles \"aa b c d ee f\"",
    "cylinder(8x8)",
    "cylinder(5x6)",
    "ring(12x4)",
    "torus(7x7)",
    "torus(4x8)",
    "cube(4)",
    "stack(5x5, 2)",
];

/// Each with its teams.
const SEATS: [(&[&str], &str); 6] = [
    (&["white", "black"], ""),
    (&["north", "south"], ""),
    (&["red", "green", "gold"], ""),
    (&["red", "blue", "yellow", "green"], "team red, yellow\nteam blue, green\n"),
    (&["red", "blue", "yellow", "green"], ""),
    (&["a", "b", "c", "d", "e"], "team a, b\n"),
];

/// A game on any board, for any sides, perhaps with chance or secret orders.
fn random_table(random: &mut Random) -> String {
    let board = format!("board {}\n", pick(random, &BOARDS));
    let blank = game(&format!("{board}piece Stone S = wazir\nsetup \"white\"\n"), "");
    let topology = &blank.rulebook().topology;
    let mut free: Vec<_> = topology.squares.iter().map(|square| topology.name(square)).collect();
    let &(sides, teams) = random.choose(&SEATS).unwrap();
    let mut setup = String::new();
    let army = (free.len() / 2 / sides.len()).min(7);
    for side in sides {
        write!(setup, " {side}").unwrap();
        for letter in "KABGABG".chars().take(army) {
            write!(setup, " {letter}{}", free.swap_remove(random.below(free.len()))).unwrap();
        }
    }
    let all_rules: Vec<_> = include_str!("data/random-table-rules.txt").split("\n\n").collect();
    let own_rules: std::collections::BTreeSet<_> = (0..random.below(3)).map(|_| pick(random, &all_rules)).collect();
    // Hexagons have no dark squares.
    let rules =
        random_rules(random).replace("light, dark", "edge, centre").replace("dark", "same_colour(nth(board, 1))");
    let own_rules = Vec::from_iter(own_rules).join("\n");
    format!("{board}sides {}\n{teams}setup \"{setup}\"\n{rules}{own_rules}\n", sides.join(", "))
}

pub fn compiled(files: u64, write: impl Fn(&mut Random) -> String) -> Vec<(u64, String, Game)> {
    let files = std::env::var("WAZIR_RANDOM_FILES").map_or(files, |count| count.parse().unwrap());
    // Some random movements cancel out, and are rightly refused.
    let compiled = |seed| {
        let text = write(&mut Random::new(seed));
        let game = Rules::read("random.rules", &text, &NoFiles).compile(&Settings::new()).ok()?;
        Some((seed, text, game))
    };
    if let Ok(seeds) = std::env::var("WAZIR_RANDOM_SEEDS") {
        return seeds.split(',').filter_map(|seed| compiled(seed.trim().parse().unwrap())).collect();
    }
    let games: Vec<_> = (0..files).filter_map(compiled).collect();
    assert!(games.len() as u64 > files * 2 / 3, "only {} of {files} files compiled", games.len());
    games
}

/// Games from random rules files that end with `more`, each with its seed and its text.
pub fn random_games(files: u64, more: &str) -> Vec<(u64, String, Game)> {
    compiled(files, |random| random_game(random) + more)
}

#[test]
fn random_rules_files() {
    compare_all(&random_games(200, ""));
}

#[test]
fn random_boards_seats_and_chance() {
    compare_all(&compiled(120, random_table));
}

/// Every failing file is named, since each run is of many.
fn compare_all(games: &[(u64, String, Game)]) {
    let fails = |(seed, text, game): &&(u64, String, Game)| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play_and_compare(game, *seed, 30, text))).is_err()
    };
    let failed: Vec<_> = games.iter().filter(fails).map(|(seed, ..)| seed).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} fail");
}

#[test]
fn a_right_to_take_en_passant_goes_with_the_last_piece_that_had_it() {
    let rules = "game \"X\" extends chess\ncapture adjacent(to) & Pawn by Pawn\naction wait after move at most 1 {}";
    let game = game(rules, "");
    let mut position = game.position("4k3/8/8/8/3p4/8/4P3/4K3 w").unwrap();
    let step = position.steps().into_iter().find(|&step| position.write(step) == "e2e4").unwrap();
    position.play(step);
    assert_eq!(position.board(), "4k3/8/8/8/4P3/8/8/4K3");
    assert_eq!(game.position(&position.fen()).unwrap().hash(), position.hash());
}

#[test]
fn a_check_that_a_trigger_gives_is_forbidden_like_any_other() {
    let rules = "game \"X\" extends chess\non capture { put Knight on f7 }\n\
                 forbid move if after { in_check(enemy) }";
    let mut position = game(rules, "").position("7k/8/8/8/8/p7/8/R3K3 w").unwrap();
    let steps = position.steps();
    let written = texts(&mut position, &steps);
    assert!(written.contains(&"a1a2".to_owned()) && !written.contains(&"a1a3".to_owned()), "{written:?}");
}
