//! The solver agrees with a search that has no table, no order of steps and no short cut, under random rules.

use wazir_core::layers::HasMachine;
use wazir_core::{Position, Random, Side, Step};
use wazir_solver::{Limits, Problem};

use crate::properties::{compiled, play_and_compare, random_games};

/// A problem for which the plain search must make more steps is left out.
const MOST_STEPS: usize = 2500;

/// What is added to random rules, so that their games end in several ways.
const ENDS: [&str; 4] = [
    "lose when checkmated\nprefer capture\nlose when none(own Beta) or none(own Royal)\n",
    "lose when checkmated\n",
    "lose when checkmated\nwin when any(own Royal & last_rank & edge & dark)\nlose when none(own - Royal)\n",
    "lose when no_moves\nwin when quiet_turns % 4 == 3 and in_check(enemy)\non capture { progress }\n",
];

/// Pieces whose attacks turn on hurdles, bends and distance.
const FAIRIES: [&str; 9] = [
    "grasshopper",
    "equihopper",
    "quiet(rook) + capture(hopper(rook, beyond: any))",
    "hopper(queen, hurdles: 2)",
    "mao",
    "nightrider",
    "rider(king, 2..any)",
    "quiet(wazir) + rifle(bishop)",
    "capture(queen) then quiet(wazir)",
];

/// Rules that bear on what a mate is, or on where a king can flee.
const CONDITIONS: [&str; 16] = [
    "",
    "use checkless",
    "use circe\nforbid move if after { in_check(enemy) }",
    "use circe",
    "use anticirce",
    "use andernach",
    "use madrasi",
    "use maximummer",
    "use patrol",
    "lose when in_check(own)",
    "forbid move by King if to in dark",
    "forbid move if to.file - from.file == 1",
    "on turn end { require none(own King in edge & light) }",
    "on move by King { require to not in dark }",
    "capture to + direction(from, to) by Rook",
    "disable capture by Fairy if victim in light",
];

/// Each with its sort and its number of turns.
const STIPULATIONS: [(&str, &str, u8); 16] = [
    ("#1", "", 1),
    ("#2", "", 3),
    ("#3", "", 5),
    ("=2", "", 3),
    ("s#1", "s", 2),
    ("s#2", "s", 4),
    ("r#1", "r", 2),
    ("r#2", "r", 4),
    ("h#1", "h", 2),
    ("h#1.5", "h", 3),
    ("h#2", "h", 4),
    ("h=1.5", "h", 3),
    ("ser-#3", "ser-", 3),
    ("ser-#4", "ser-", 4),
    ("ser-h#2", "ser-h", 2),
    ("ser-s#2", "ser-s", 2),
];

struct Plain {
    position: Position,
    first: Side,
    is_stalemate: bool,
    steps_made: usize,
}

impl Plain {
    fn is_goal(&mut self, winner: Side) -> bool {
        let turn = self.position.turn();
        match self.position.outcome() {
            Some(_) if self.is_stalemate => {
                turn != winner && !self.position.in_check(turn) && !self.position.machine_mut().has_ended_suddenly()
            }
            outcome => outcome.is_some_and(|it| it.winner == Some(winner)),
        }
    }

    /// Every way to play the turn, with its text.
    fn turns(&mut self) -> Vec<(String, Vec<Step>)> {
        let mut turns = Vec::new();
        for step in self.position.steps() {
            self.steps_made += 1;
            if self.steps_made > MOST_STEPS {
                break;
            }
            let name = self.position.write(step);
            self.position.play(step);
            let rests = if self.position.is_mid_turn() { self.turns() } else { Vec::new() };
            self.position.undo();
            turns.extend(rests.is_empty().then(|| (name.clone(), vec![step])));
            turns.extend(rests.into_iter().map(|(text, rest)| (format!("{name} {text}"), [vec![step], rest].concat())));
        }
        turns
    }

    fn after_each<T>(&mut self, mut ask: impl FnMut(&mut Plain) -> T) -> Vec<(String, T)> {
        let mut answers = Vec::new();
        for (text, steps) in self.turns() {
            steps.iter().for_each(|&step| self.position.play(step));
            answers.push((text, ask(self)));
            steps.iter().for_each(|_| assert!(self.position.undo()));
        }
        answers
    }

    /// In reflex play: the side to move, if it can reach the goal at once.
    fn bound_side(&mut self) -> Option<Side> {
        let turn = self.position.turn();
        self.after_each(|plain| plain.is_goal(turn)).iter().any(|it| it.1).then_some(turn)
    }

    fn is_forced(&mut self, winner: Side, is_reflex: bool, turns: u8) -> bool {
        if turns == 0 || self.position.outcome().is_some() {
            return self.is_goal(winner);
        }
        if let Some(side) = is_reflex.then(|| self.bound_side()).flatten() {
            return side == winner;
        }
        let mut answers = self.after_each(|plain| plain.is_forced(winner, is_reflex, turns - 1)).into_iter();
        if self.position.turn() == self.first { answers.any(|it| it.1) } else { answers.all(|it| it.1) }
    }

    fn keys(&mut self, winner: Side, is_reflex: bool, turns: u8) -> Vec<String> {
        if is_reflex && self.bound_side().is_some() {
            return Vec::new();
        }
        let answers = self.after_each(|plain| plain.is_forced(winner, is_reflex, turns - 1));
        answers.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// Each turn, followed by each of the texts that `rests` gives after it.
    fn lines(&mut self, rests: impl FnMut(&mut Plain) -> Vec<String>) -> Vec<String> {
        let joined = |(turn, rests): (String, Vec<String>)| {
            rests.into_iter().map(move |rest| format!("{turn} {rest}").trim_end().to_owned())
        };
        self.after_each(rests).into_iter().flat_map(joined).collect()
    }

    fn helped(&mut self, winner: Side, turns: u8) -> Vec<String> {
        match self.is_goal(winner) {
            true => vec![String::new()],
            false if turns == 0 => Vec::new(),
            false => self.lines(|plain| plain.helped(winner, turns - 1)),
        }
    }

    fn series(&mut self, sort: &str, turns: u8) -> Vec<String> {
        let other = self.first.opponent();
        let winner = if sort.is_empty() { self.first } else { other };
        self.lines(|plain| {
            let mut rests = match sort {
                "s" => Vec::from_iter(plain.is_forced(winner, false, 1).then(String::new)),
                _ => plain.helped(winner, u8::from(sort == "h")),
            };
            let has_ended = plain.is_goal(winner) || plain.position.machine_mut().has_ended_suddenly();
            if turns > 1 && !has_ended && !plain.position.in_check(other) {
                plain.position.machine_mut().leave_out_turn();
                rests.extend(plain.series(sort, turns - 1));
                plain.position.undo();
            }
            rests
        })
    }

    fn solutions(&mut self, sort: &str, turns: u8) -> Vec<String> {
        let winner = if turns % 2 == 1 { self.first } else { self.first.opponent() };
        let mut found = match sort.strip_prefix("ser-") {
            Some(sort) => self.series(sort, turns),
            None if sort == "h" => self.lines(|plain| plain.helped(winner, turns - 1)),
            None => self.keys(winner, sort == "r", turns),
        };
        found.sort();
        found.dedup();
        found
    }
}

/// A position shortly before the end of a random game, where there is most likely a solution.
fn near_the_end(mut position: Position, random: &mut Random) -> Position {
    for _ in 0..120 {
        let Some(&step) = random.choose(&position.steps()) else { break };
        position.play(step);
    }
    for _ in 0..=random.below(3) {
        position.undo();
    }
    while position.is_mid_turn() && position.undo() {}
    position
}

/// Holds the solver to the plain search in each stipulation that is short enough, and counts those with a solution.
fn compare(mut position: Position, seed: u64, text: &str, solved: &mut [usize; STIPULATIONS.len()]) {
    let fen = position.fen();
    let width = position.perft(1).max(position.perft(2).isqrt());
    for (index, (stipulation, sort, turns)) in STIPULATIONS.into_iter().enumerate() {
        if width.saturating_pow(turns.into()) > MOST_STEPS as u64 {
            continue;
        }
        let is_stalemate = stipulation.contains('=');
        let mut plain = Plain { first: position.turn(), position: position.clone(), is_stalemate, steps_made: 0 };
        let expected = plain.solutions(sort, turns);
        if plain.steps_made > MOST_STEPS {
            continue;
        }
        let limits = Limits { threads: 1 + seed as usize % 2, megabytes: 2, ..Limits::default() };
        let found = Problem::new(position.clone(), stipulation.parse().unwrap()).unwrap().solve(limits).unwrap();
        assert_eq!(found.solutions(), expected, "{stipulation} at {fen} of\n{text}");
        assert_eq!(found.report().unwrap().incomplete, None);
        solved[index] += usize::from(!expected.is_empty());
    }
}

#[test]
fn the_solver_agrees_with_a_plain_search() {
    let mut solved = [0; STIPULATIONS.len()];
    let games = ENDS.into_iter().flat_map(|ends| random_games(70, ends));
    // On a larger board random play seldom comes to an end.
    for (seed, text, game) in games.filter(|(.., game)| game.size().0 <= 8) {
        compare(near_the_end(game.start(), &mut Random::new(seed)), seed, &text, &mut solved);
    }
    assert!(solved.iter().all(|&count| count > 0), "some stipulation never had a solution: {solved:?}");
}

/// A few pieces on a small board, where most moves touch a king or its flights.
fn crowded_kings(random: &mut Random) -> String {
    let mut squares: Vec<_> = (1..=5).flat_map(|rank| ('a'..='e').map(move |file| format!("{file}{rank}"))).collect();
    let mut setup = String::new();
    for side in ["white", "black"] {
        setup += side;
        for letter in ["K", "F", "F", "Q", "R", "N"] {
            if letter == "K" || random.below(2) == 0 {
                setup += &format!(" {letter}{} ", squares.swap_remove(random.below(squares.len())));
            }
        }
    }
    let [fairy, condition] = [&FAIRIES[..], &CONDITIONS].map(|choices| choices[random.below(choices.len())]);
    format!(
        "game \"Few\" extends chess\nwithout castling, insufficient_material, threefold_repetition\nboard 5x5\n\
         piece Fairy F = {fairy}\nsetup \"{setup}\"\n{condition}\n"
    )
}

#[test]
fn no_mate_is_missed_among_fairy_pieces_and_conditions() {
    let mut solved = [0; STIPULATIONS.len()];
    for (seed, text, game) in compiled(400, crowded_kings) {
        play_and_compare(&game, seed, 6, &text);
        let mut position = game.start();
        if !position.in_check(Side::Black) {
            compare(position, seed, &text, &mut solved);
        }
    }
    assert!(solved.iter().sum::<usize>() > 100, "too few problems had a solution: {solved:?}");
}
