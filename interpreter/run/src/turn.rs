//! Plays a step, and passes the turn on.

use wazir_model::board::{Bits, Side};
use wazir_model::rules::{ConditionId, Holder};
use wazir_model::step::Step;

use crate::context::Run;
use crate::fault::Failure;
use crate::sink::Sink;

/// The most steps in a turn that is written as one.
const MAX_JOINED: usize = 64;

impl<B: Bits> Run<'_, B> {
    /// Makes a step, and ends the turn if nothing else could follow.
    #[inline(always)]
    pub(crate) fn play(&mut self, step: Step) {
        self.state.save();
        self.apply_inlined(step);
        self.conclude(step);
    }

    /// The same for a move that may prove illegal. If it does, nothing has changed.
    pub(crate) fn play_if_legal(&mut self, step: Step) -> bool {
        self.state.save();
        let is_legal = self.apply_legally(step);
        if is_legal {
            self.conclude(step);
        } else {
            self.state.restore();
        }
        is_legal
    }

    #[inline(always)]
    fn conclude(&mut self, step: Step) {
        if self.game.has_plain_turns && self.state.head.moves_made > 0 {
            self.hand_turn_to(self.tables().next);
            self.weigh_passers();
        } else {
            self.finish_step(step);
        }
    }

    #[inline(never)]
    fn finish_step(&mut self, step: Step) {
        self.follow_up(step);
        if self.state.head.begun {
            // The step may have captured all who could have taken its piece.
            self.weigh_passers();
        }
        if self.game.ends.has_dropouts {
            self.settle_dropouts();
        }
    }

    /// False if a `require` failed.
    #[inline(never)]
    pub(crate) fn advance(&mut self, step: Step) -> bool {
        self.apply(step).is_some() & self.follow_up(step)
    }

    /// Ends the turn after a step, if that is due.
    #[inline(always)]
    fn follow_up(&mut self, step: Step) -> bool {
        let may_go_on = step != Step::END && self.plan().goes_on;
        match self.state.head.moves_made {
            0 => true,
            _ if may_go_on || self.game.ends.fleeting.is_some() => self.end_turn_if_done(may_go_on),
            _ => self.end_turn(),
        }
    }

    #[inline(never)]
    fn end_turn_if_done(&mut self, may_go_on: bool) -> bool {
        let mut sink = Sink::probing();
        let is_done = !may_go_on || self.unranked(&mut sink) && sink.count == 0;
        let ends = &self.game.ends;
        let end = if is_done { ends.fleeting } else { ends.sudden.filter(|_| self.may_end_game()) };
        match end.filter(|&end| self.holds_now(end)) {
            Some(end) => self.end_turn_if_it_still_holds(end),
            None => !is_done || self.end_turn(),
        }
    }

    /// A game that has ended stays in the middle of its last turn, if ending the turn would let it go on.
    fn end_turn_if_it_still_holds(&mut self, end: ConditionId) -> bool {
        self.state.save();
        self.end_turn();
        if self.holds_now(end) {
            self.state.commit();
        } else {
            self.state.restore();
        }
        true
    }

    /// False if a `require` failed.
    #[inline(never)]
    pub(crate) fn end_turn(&mut self) -> bool {
        self.fire_all(&self.plan().on_turn_end) & self.pass_turn()
    }

    pub(crate) fn pass_turn(&mut self) -> bool {
        let mut is_allowed = true;
        let next = if self.game.ends.is_order_fixed { self.tables().next } else { self.next_to_play() };
        if next < self.turn() && self.game.ends.watches_rounds {
            is_allowed = self.end_round();
        }
        if !self.game.turn_rows.is_empty() {
            self.clear_turn_state();
        }
        self.hand_turn_to(next);
        is_allowed & self.begin_turn()
    }

    #[inline(always)]
    fn hand_turn_to(&mut self, next: Side) {
        let head = &mut self.state.head;
        head.clock = head.clock.saturating_add(1);
        head.number = head.number.saturating_add((next < head.turn).into());
        head.turn = next;
        head.moves_made = 0;
        head.begun = false;
    }

    /// The side that `next` has named, or else the one that follows; or the first after it that still plays.
    #[inline(never)]
    fn next_to_play(&self) -> Side {
        let named = self.rules.next_side.and_then(|variable| Side::from_value(self.read(variable, 0, 0, false)));
        let first = named.unwrap_or(self.tables().next);
        let playing = self.playing();
        self.rules.seats.starting_with(first).find(|&side| playing.has(side)).unwrap_or(first)
    }

    #[inline(never)]
    fn end_round(&mut self) -> bool {
        self.rules.seats.sides().all(|side| self.in_turn_of(side, |run| run.fire_all(&run.plan().on_round_end)))
    }

    #[inline(never)]
    pub(crate) fn clear_turn_state(&mut self) {
        for &(index, row) in &self.game.turn_rows {
            let variable = &self.rules.variables[index];
            let places =
                if variable.holder == Holder::Game { B::bit(0) } else { self.state.marks[variable.first_marks + row] };
            places.iter().for_each(|place| self.clear(index, row, place));
        }
    }

    #[inline(always)]
    pub(crate) fn begin_turn(&mut self) -> bool {
        let is_allowed = self.fire_all(&self.plan().on_turn_start);
        self.weigh_passers();
        is_allowed
    }

    #[inline(always)]
    fn weigh_passers(&mut self) {
        if !self.state.head.passing.is_empty() {
            self.weigh_en_passant();
        }
    }

    /// A turn that is written as one step must come to an end.
    #[inline]
    pub(crate) fn is_endless(&mut self) -> bool {
        let is_endless = self.is_within_step()
            && self.state.history.iter().rev().take_while(|it| it.head.begun).count() > MAX_JOINED;
        if is_endless {
            self.state.fail(Failure::EndlessTurn);
        }
        is_endless
    }
}
