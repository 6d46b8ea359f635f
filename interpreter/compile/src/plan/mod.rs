//! What the rules come to, whatever the width of the board: which shortcuts hold, and which rules to consult.

mod action;
mod effects;
mod ends;
mod pairs;
mod safety;
mod screen;
mod turn;

use wazir_model::rules::{Rulebook, Trees};

pub use action::{ActionPlan, CANDIDATES, Level, Proof};
pub use ends::EndPlan;
pub use safety::{Certainty, Upset};
pub use screen::{Screen, Verdict};
pub use turn::TurnPlan;

use crate::normal::{Normaliser, normal_form};

pub struct Plan {
    /// They hold the trees that the plans name, too.
    pub rules: Rulebook,
    /// By side.
    pub turns: Vec<TurnPlan>,
    pub ends: EndPlan,
    /// It is for the reference, which takes the rules as they were written and uses no shortcut.
    pub is_literal: bool,
}

struct Planner<'r> {
    rules: &'r Rulebook,
    normaliser: &'r Normaliser<'r>,
    /// The rules' trees, and then those made here.
    trees: Trees,
    is_literal: bool,
}

impl Plan {
    pub fn new(written: &Rulebook) -> Plan {
        Plan::of(normal_form(written), false)
    }

    pub fn literal(written: &Rulebook) -> Plan {
        Plan::of(written.clone(), true)
    }

    fn of(rules: Rulebook, is_literal: bool) -> Plan {
        let normaliser = &Normaliser::new(&rules);
        let mut planner = Planner { rules: &rules, normaliser, trees: rules.trees.clone(), is_literal };
        let turns = rules.seats.sides().map(|side| planner.turn(side)).collect();
        let ends = planner.ends();
        let trees = planner.trees;
        Plan { rules: Rulebook { trees, ..rules }, turns, ends, is_literal }
    }
}
