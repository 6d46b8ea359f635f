//! A stipulation, as it stands at some point of the play.

use wazir_core::Side;
use wazir_model::board::Seats;
use wazir_model::random::mix;

use crate::stipulation::{Goal, Play, Stipulation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Task {
    pub play: Play,
    pub goal: Goal,
    pub is_series: bool,
    /// The side that attacks, or plays the series.
    pub first: Side,
    /// The side that gives mate or stalemate.
    pub winner: Side,
    /// The turns that are left, with the one that has begun. In a series, only those of the series count.
    pub turns: u8,
}

impl Task {
    pub fn new(stipulation: Stipulation, first: Side, seats: &Seats) -> Task {
        let Stipulation { play, goal, is_series, turns } = stipulation;
        let winner = if play == Play::Direct || stipulation.has_half_move() { first } else { seats.next(first) };
        Task { play, goal, is_series, first, winner, turns }
    }

    pub fn within(self, turns: u8) -> Task {
        Task { turns, ..self }
    }

    /// Whether this turn must reach the goal.
    pub fn is_last(self) -> bool {
        self.turns == 1 && (!self.is_series || self.play == Play::Direct)
    }

    /// What must follow the last turn of a series.
    pub fn finale(self) -> Task {
        Task { is_series: false, turns: u8::from(self.play != Play::Direct), ..self }
    }

    /// That `side` reaches the goal in its one turn.
    pub fn at_once(self, side: Side) -> Task {
        Task { play: Play::Direct, first: side, winner: side, turns: 1, ..self }
    }

    /// Tells the table's entries for different tasks apart.
    pub fn salt(self) -> u64 {
        let parts = [self.play as u8, self.goal as u8, self.is_series.into(), self.first as u8, self.winner as u8];
        mix(parts.into_iter().fold(1, |all, part| all << 8 | u64::from(part)))
    }
}
