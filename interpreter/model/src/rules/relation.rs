//! How squares stand to one another, whatever is on the board.

use crate::board::{Bits, Offset, Side, Topology};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Axis {
    File,
    Rank,
    Level,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Relation {
    /// One of these leaps away. They are in order.
    Leaps(Vec<Offset>),
    SameLine(Axis, Side),
}

impl Relation {
    pub fn inverse(&self) -> Relation {
        match self {
            Relation::Leaps(leaps) => Relation::Leaps(leaps.iter().rev().map(|&leap| -leap).collect()),
            symmetric => symmetric.clone(),
        }
    }
}

impl Topology {
    pub fn line_of(&self, axis: Axis, side: Side, square: usize) -> i32 {
        match axis {
            Axis::File => self.file(side, square),
            Axis::Rank => self.rank(side, square),
            Axis::Level => self.level(side, square),
        }
    }

    pub fn related<B: Bits>(&self, relation: &Relation, square: usize) -> B {
        match *relation {
            Relation::Leaps(ref leaps) => B::of(leaps.iter().filter_map(|&leap| self.step(square, leap))),
            Relation::SameLine(axis, side) => {
                self.matching(|other| self.line_of(axis, side, other) == self.line_of(axis, side, square))
            }
        }
    }
}
