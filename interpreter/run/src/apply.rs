//! Makes a step, with all that it sets off.

use wazir_model::board::{Bits, PieceCode};
use wazir_model::rules::{BlockId, CODED, Frame, LIFTED, NONE, Statement, coded, index, slot, unpack_move};
use wazir_model::step::{Step, Tag};

use crate::context::Run;
use crate::sink::Sink;
use crate::state::Passer;

impl<B: Bits> Run<'_, B> {
    /// Makes a step but does not end the turn. The result is its score, or none if a `require` failed.
    #[inline(never)]
    pub(crate) fn apply(&mut self, step: Step) -> Option<i32> {
        self.apply_inlined(step)
    }

    #[inline(always)]
    pub(crate) fn apply_inlined(&mut self, step: Step) -> Option<i32> {
        self.state.head.begun = true;
        let tables = self.tables();
        let from = step.origin();
        let to = step.target();
        if !step.is_bare() || from == to {
            return self.apply_with_triggers(step);
        }
        let code = self.state.squares[from];
        let kind = &tables.kinds[code.kind()];
        let captures = self.state.squares[to].exists();
        if kind.is_watched || captures && tables.plan.watches_captures {
            return self.apply_with_triggers(step);
        }
        let passed = self.passed_squares(kind, from, to);
        if captures {
            self.remove(to);
        }
        self.shift(from, to);
        self.arrive(to, passed, kind.is_progress || captures && tables.plan.capture_is_progress);
        Some(0)
    }

    /// What every move does once its piece has landed.
    #[inline(always)]
    fn arrive(&mut self, square: usize, passed: B, is_progress: bool) {
        self.count_move();
        if passed.any() {
            self.state.set_passer(self.turn(), Passer { square, passed });
        }
        if is_progress {
            self.state.head.clock = -1;
        }
    }

    #[inline(always)]
    fn count_move(&mut self) {
        self.state.head.moves_made += 1;
        if !self.state.head.passing.is_empty() {
            self.state.end_passing();
        }
    }

    #[inline(never)]
    fn apply_with_triggers(&mut self, step: Step) -> Option<i32> {
        let event = &mut Frame::default();
        match step.tag() {
            Tag::End => return Some(0),
            Tag::Action => self.recall_picks(step, event),
            _ => {}
        }
        let lifted = self.state.lifted.len();
        let is_allowed = match self.replacement_of(step, event) {
            Some(trigger) => {
                // No piece has moved yet, so a capture en passant stays open.
                self.state.head.moves_made += 1;
                self.fire(trigger, event)
            }
            None => self.make(step, event),
        };
        self.state.lifted.truncate(lifted);
        is_allowed.then_some(event.score)
    }

    /// The trigger that takes the place of a whole move.
    fn replacement_of(&mut self, step: Step, event: &mut Frame<B>) -> Option<usize> {
        let triggers = &self.plan().instead_of_move;
        (!triggers.is_empty() && step.tag() != Tag::Action).then_some(())?;
        let victim = self.victims(step).first().copied();
        self.describe(step, victim, event);
        self.first_concerned(triggers, event)
    }

    /// For an action, the frame already holds its picks and `let`s.
    fn make(&mut self, step: Step, event: &mut Frame<B>) -> bool {
        self.describe(step, None, event);
        let mover = event.scalars[slot::MOVER];
        let is_followed = step.tag() == Tag::Action || self.plan().follows_mover;
        event.scalars[slot::MOVER] = if is_followed { self.lift(mover) } else { coded(self.code_of(mover)) };
        let is_done =
            if step.tag() == Tag::Action { self.act(step, event) } else { self.make_move(step, event).is_some() };
        let triggers = &self.own_rules().triggers;
        is_done
            && self
                .plan()
                .on_step
                .iter()
                .all(|&it| !self.is_event(step, triggers[it].filter.steps.event) || self.fire_if_concerned(it, event))
    }

    fn act(&mut self, step: Step, frame: &mut Frame<B>) -> bool {
        let action = &self.own_rules().actions[step.action_index()];
        self.state.rule = action.span;
        if action.is_the_move() {
            self.count_move();
        }
        self.execute(action.effects, frame)
    }

    /// Gives an action's picks and `let`s the values that they had when the step was offered.
    pub(crate) fn recall_picks(&mut self, step: Step, frame: &mut Frame<B>) {
        let action = &self.own_rules().actions[step.action_index()];
        self.state.rule = action.span;
        self.recall_bindings(action.opening, frame);
        for (number, pick) in action.picks.iter().enumerate() {
            frame.scalars[pick.slot] = step.pick(number) as i32;
            self.recall_bindings(pick.then, frame);
        }
    }

    fn recall_bindings(&mut self, block: BlockId, frame: &mut Frame<B>) {
        for (statement, code) in self.rules[block].iter().zip(&self.code.blocks[block.0 as usize].0) {
            if !matches!(statement, Statement::Require(_)) {
                code(self, frame);
            }
        }
    }

    fn make_move(&mut self, step: Step, event: &mut Frame<B>) -> Option<()> {
        let from = step.origin();
        let mut to = step.target();
        let first_victim = self.state.lifted.len();
        let mover = event.scalars[slot::MOVER];
        let code = self.code_of(mover);
        let kind = &self.tables().kinds[code.kind()];
        let mut passed = if step.tag() == Tag::Plain { self.passed_squares(kind, from, to) } else { B::EMPTY };
        let mut has_arrived = true;
        match step.tag() {
            Tag::Castle => self.castle(step),
            Tag::Drop => {
                self.take_from_hand(step.extra());
                self.put(coded(code), to);
            }
            Tag::Plain if !kind.is_block && !self.state.squares[to].exists() && self.own_rules().strikes.is_empty() => {
                self.shift(from, to)
            }
            _ => {
                let victims = self.victims(step);
                let spared = self.fell(&mut victims.into_iter().map(usize::from), event)?;
                // A mover whose capture was replaced is thrown back.
                has_arrived = (spared & self.footprint(code, to)).is_empty() && self.state.squares[from] == code;
                if has_arrived {
                    self.relocate(from, to);
                }
            }
        }
        if has_arrived {
            self.promote_and_gate(step);
        } else {
            to = from;
            passed = B::EMPTY;
        }
        self.arrive(to, passed, kind.is_progress);
        if let LIFTED..CODED = mover {
            let standing = if has_arrived { self.state.squares[to] } else { code };
            let mover = &mut self.state.lifted[(mover - LIFTED) as usize];
            mover.square = to;
            mover.standing = standing;
        }
        event.scalars[slot::TO] = to as i32;
        event.scalars[slot::SELF] = to as i32;
        let has_victim = self.state.lifted.len() > first_victim;
        self.tell_of_captures(first_victim, event).then_some(())?;
        event.scalars[slot::VICTIM] = if has_victim { LIFTED + first_victim as i32 } else { NONE };
        Some(())
    }

    fn promote_and_gate(&mut self, step: Step) {
        let code = |run: &Self, kind| run.rules.code(kind, run.turn().index());
        if let Some(kind) = step.choice().filter(|_| step.tag() != Tag::Drop) {
            self.state.set_square(step.target(), code(self, kind));
        }
        if let Some((kind, gate)) = step.gated() {
            self.take_from_hand(kind);
            self.put(coded(code(self, kind)), gate);
            self.tidy_castling(self.turn());
        }
    }

    /// The `play` statement: makes a move for its piece's owner, if the piece's movement offers it now.
    pub(crate) fn play_kept(&mut self, kept: i32) -> bool {
        let [from, to, choice] = unpack_move(kept).map(index);
        let code = from.map_or(PieceCode::NONE, |from| self.state.squares[from]);
        let Some((from, side)) = from.zip(code.side()) else { return true };
        self.in_turn_of(side, |run| {
            let mut steps = run.offered_moves(B::bit(from));
            run.ignoring_check(|run| run.castlings(B::bit(from), None, &mut Sink::listing(&mut steps)));
            let Some(step) = steps.into_iter().find(|step| Some(step.target()) == to && step.choice() == choice) else {
                return true;
            };
            let moves_made = run.state.head.moves_made;
            let lifted = run.state.lifted.len();
            let is_allowed = run.state.enter() && run.make(step, &mut Frame::default());
            run.state.leave();
            run.state.lifted.truncate(lifted);
            run.state.head.moves_made = moves_made;
            is_allowed
        })
    }
}
