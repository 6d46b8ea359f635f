//! Tables for what a move's two squares decide, whatever the position. A row is worked out when it is first needed.

use std::sync::OnceLock;

use wazir_model::board::Squares;
use wazir_model::interpret::Interpreter;
use wazir_model::rules::{Condition, Frame, Rulebook, Scalar, Set, slot};

/// By origin. A row is none if it is too much work.
struct Rows<T>(Vec<OnceLock<Option<T>>>);

impl<T> Rows<T> {
    fn new(rules: &Rulebook) -> Self {
        Rows((0..rules.topology.size()).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    fn get(&self, from: usize, rules: &Rulebook, fill: impl FnOnce(&mut Interpreter) -> Option<T>) -> Option<&T> {
        let row = || Interpreter::before_play(rules, &mut Frame::default()).at(slot::FROM, from as i32, fill);
        self.0[from].get_or_init(row).as_ref()
    }
}

/// The moves that meet a condition.
pub struct Pairs {
    targets: Set,
    rows: Rows<Squares>,
}

impl Pairs {
    pub(super) fn new(condition: Condition, rules: &Rulebook) -> Pairs {
        let board = Set::from(rules.topology.squares);
        let targets = Set::Where { slot: slot::TO, squares: board.into(), condition: condition.into() };
        Pairs { targets, rows: Rows::new(rules) }
    }

    pub fn targets(&self, from: usize, rules: &Rulebook) -> Option<&Squares> {
        self.rows.get(from, rules, |it| it.set(&self.targets))
    }
}

/// What a `prefer` rule makes of each move: its score, if the rule picks it out.
pub struct Ranks {
    condition: Condition,
    score: Scalar,
    rows: Rows<Vec<Option<i32>>>,
}

impl Ranks {
    pub(super) fn new(condition: Condition, score: Scalar, rules: &Rulebook) -> Ranks {
        Ranks { condition, score, rows: Rows::new(rules) }
    }

    #[inline]
    pub fn of(&self, from: usize, to: usize, rules: &Rulebook) -> Option<Option<i32>> {
        self.rows.get(from, rules, |it| self.row(it, rules)).map(|row| row[to])
    }

    fn row(&self, interpreter: &mut Interpreter, rules: &Rulebook) -> Option<Vec<Option<i32>>> {
        let rank = |it: &mut Interpreter| match it.holds(&self.condition)? {
            true => it.scalar(&self.score).map(Some),
            false => Some(None),
        };
        (0..rules.topology.size()).map(|to| interpreter.at(slot::TO, to as i32, rank)).collect()
    }
}
