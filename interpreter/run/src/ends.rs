//! The end of the game, and of one side's part in it.

use wazir_model::board::{Bits, Owners, Side};
use wazir_model::rules::{End, Event, Fate, Frame};

use crate::context::Run;

impl<B: Bits> Run<'_, B> {
    /// Whether part of a turn that is written as one step has been played.
    #[inline(always)]
    pub(crate) fn is_within_step(&mut self) -> bool {
        self.rules.joined && self.state.head.begun && !self.game.ends.fleeting.is_some_and(|end| self.holds_now(end))
    }

    /// A turn that is written as one step cannot end the game halfway.
    #[inline(always)]
    pub(crate) fn may_end_game(&mut self) -> bool {
        !self.is_within_step()
    }

    #[inline(always)]
    pub(crate) fn has_ended_suddenly(&mut self) -> bool {
        let ends = &self.game.ends;
        ends.sudden.is_some()
            && !(ends.is_sudden_a_shortage && self.has_enough_material())
            && self.asks_for_a_sudden_end()
    }

    #[inline(never)]
    fn asks_for_a_sudden_end(&mut self) -> bool {
        let Some((sudden, end)) = self.game.ends.sudden.zip(self.rules.ends.first()) else { return false };
        self.state.rule = end.span;
        self.may_end_game() && self.holds_now(sudden)
    }

    /// Whether no end that needs a shortage of pieces can hold.
    #[inline(always)]
    pub(crate) fn has_enough_material(&mut self) -> bool {
        self.state.head.has_enough_material.unwrap_or_else(|| self.count_material())
    }

    #[inline(never)]
    fn count_material(&mut self) -> bool {
        let is_enough = !self.holds_now(self.game.ends.shortage);
        self.state.head.has_enough_material = Some(is_enough);
        is_enough
    }

    /// The first end that holds, in the file's order, and for whom: the side to move is asked first.
    pub(crate) fn ending(&mut self) -> Option<(usize, Side)> {
        self.first_end(|_| true)
    }

    #[inline(never)]
    pub(crate) fn first_end(&mut self, wanted: fn(&End) -> bool) -> Option<(usize, Side)> {
        if !self.may_end_game() && self.has_step() {
            return None;
        }
        let sides = self.rules.seats.starting_with(self.turn());
        let mut frame = Frame::default();
        self.rules.ends.iter().enumerate().filter(|(_, end)| wanted(end)).find_map(|(index, end)| {
            self.state.rule = end.span;
            Some((index, sides.clone().find(|side| self.holds(end.conditions[side.index()], &mut frame))?))
        })
    }

    /// Takes out each side that an end has come to, for as long as two teams are left to play on.
    #[inline(never)]
    pub(crate) fn settle_dropouts(&mut self) {
        let seats = &self.rules.seats;
        while let Some((index, side)) = self.first_end(|end| !end.adjudicated)
            && let Some(retired) = self.rules.retired
        {
            let end = &self.rules.ends[index];
            let leaving = if end.fate == Fate::Retire { Owners::of(side) } else { seats.team(side) } & self.playing();
            let staying = self.playing() - leaving;
            let has_rivals = staying.sides().any(|side| !(seats.enemies(side) & staying).is_empty());
            if !self.rules.drops_out(end) || !has_rivals || !self.state.work() {
                return;
            }
            for side in leaving.sides() {
                self.store(retired, side.index(), 0, 1);
                self.in_turn_of(side, |run| run.fire_all(&run.triggers_on(Event::Retirement)));
            }
            if leaving.has(self.turn()) {
                self.pass_turn();
            }
        }
    }

    /// Each side's points, if the rules give any.
    pub(crate) fn points(&mut self) -> Option<Vec<i32>> {
        let sides = &self.rules.sides;
        sides.iter().any(|side| side.score.is_some()).then_some(())?;
        Some(sides.iter().map(|side| side.score.map_or(0, |score| self.scalar(score, &mut Frame::default()))).collect())
    }

    /// Where in the history this state stood before, at the start of a turn.
    pub(crate) fn occurrences(&self) -> impl Iterator<Item = usize> {
        let head = &self.state.head;
        let history = &self.state.history;
        let is_same = move |&index: &usize| {
            let saved = &history[index];
            saved.head.hashes[0] == head.hashes[0]
                && saved.starts_turn
                && saved.head.repetition_key() == head.repetition_key()
        };
        (0..history.len()).filter(is_same)
    }
}
