//! Legality the sure way: ask every rule about a step, make it, and look.

use wazir_model::board::{Bits, KindSet, Side};
use wazir_model::random::mix;
use wazir_model::rules::{Event, Filter, Frame, NONE, Steps, coded, slot};
use wazir_model::step::{Step, Tag};

use crate::context::Run;
use crate::sink::Sink;
use crate::state::Victims;
use crate::walk::Targets;

impl<'a, B: Bits> Run<'a, B> {
    /// The squares that a move captures on without ending there, in order.
    #[inline]
    pub(crate) fn victims_on_the_way(&mut self, step: Step) -> Victims {
        match step.tag() {
            Tag::EnPassant => self.taken_en_passant(step.target()),
            Tag::Sweep => Victims::from_slice(&[step.extra() as u16]),
            Tag::Chain => self.chain_victims(step),
            _ => Victims::new(),
        }
    }

    /// A piece may have thousands of such moves, which are looked up one after another.
    #[inline(never)]
    fn chain_victims(&mut self, step: Step) -> Victims {
        let from = step.origin();
        let key = self.state.head.repetition_key() ^ self.state.head.hashes[1] ^ mix(from as u64 + 1);
        if self.state.chains.0 != key {
            let ground = self.ground(self.turn());
            let kind = &self.tables().kinds[self.state.squares[from].kind()];
            self.state.chains = (key, self.targets(&kind.moveset, from, &ground).sweeps);
        }
        self.state.chains.1.get(step.extra()).map(|(_, victims)| victims.clone()).unwrap_or_default()
    }

    /// The squares that a step captures on, in order: those on its way, those that it lands on, and those of `capture` rules.
    pub(crate) fn victims(&mut self, step: Step) -> Victims {
        let strikes = !self.own_rules().strikes.is_empty();
        if step.tag() == Tag::Plain && !self.game.has_blocks && !strikes {
            let captures = self.state.occupied.has(step.target()) && step.target() != step.origin();
            return Victims::from_buf_and_len([step.target() as u16; _], captures.into());
        }
        let mut victims = self.victims_on_the_way(step);
        if matches!(step.tag(), Tag::Castle | Tag::Drop | Tag::Action | Tag::End) {
            return victims;
        }
        let from = step.origin();
        let met = self.footprint(self.state.squares[from], step.target()) & self.state.occupied & !self.body(from);
        for square in met.iter().map(|square| square as u16) {
            if !victims.contains(&square) {
                victims.push(square);
            }
        }
        if strikes {
            self.add_struck(step, &mut victims);
        }
        victims
    }

    /// Gives `from`, `to`, `mover` and the rest their values for a step that is still to be made.
    pub(crate) fn describe(&mut self, step: Step, first_victim: Option<u16>, frame: &mut Frame<B>) {
        frame.step = step;
        frame.scalars[..slot::FIRST_FREE].fill(NONE);
        let from = match step.tag() {
            Tag::End => return,
            Tag::Action => self.own_rules().actions[step.action_index()].has_actor().then(|| step.pick(0)),
            tag => {
                frame.scalars[slot::TO] = step.target() as i32;
                frame.scalars[slot::VICTIM] = first_victim.map_or(NONE, i32::from);
                match (tag, step.choice()) {
                    (Tag::Castle, _) => frame.scalars[slot::PARTNER] = step.partner() as i32,
                    (Tag::Drop, Some(kind)) => {
                        frame.scalars[slot::MOVER] = coded(self.rules.code(kind, self.turn().index()))
                    }
                    (_, Some(kind)) => frame.scalars[slot::CHOICE] = kind as i32,
                    _ => {}
                }
                (tag != Tag::Drop).then_some(step.origin())
            }
        };
        if let Some(from) = from {
            [slot::SELF, slot::FROM, slot::MOVER].into_iter().for_each(|slot| frame.scalars[slot] = from as i32);
        }
    }

    /// Whether a step is of the sort that an event names. Captures are left to the caller.
    pub(crate) fn is_event(&self, step: Step, event: Event) -> bool {
        match (event, step.tag()) {
            (_, Tag::End) => false,
            (event, Tag::Action) => self.own_rules().actions[step.action_index()].is_among(event),
            (Event::Step, _) | (Event::Castling, Tag::Castle) | (Event::Drop, Tag::Drop) => true,
            (Event::Promotion, tag) => tag != Tag::Drop && step.choice().is_some(),
            (event, _) => event == Event::Move,
        }
    }

    /// Whether a step that is still to be made is of a sort, and passes the test. For a capture, the test is put for each
    /// victim in turn.
    pub(crate) fn fits(
        &mut self,
        steps: &Steps,
        step: Step,
        frame: &mut Frame<B>,
        test: &mut dyn FnMut(&mut Self, &mut Frame<B>) -> bool,
    ) -> bool {
        if steps.event != Event::Capture && !self.is_event(step, steps.event) {
            return false;
        }
        let victims = self.victims(step);
        self.describe(step, victims.first().copied(), frame);
        if steps.by.as_ref().is_some_and(|kinds| !self.code_of(frame.scalars[slot::MOVER]).is(kinds)) {
            return false;
        }
        if steps.event != Event::Capture {
            return test(self, frame);
        }
        victims.into_iter().any(|victim| {
            frame.scalars[slot::VICTIM] = victim.into();
            steps.of.as_ref().is_none_or(|kinds| self.state.squares[usize::from(victim)].is(kinds)) && test(self, frame)
        })
    }

    fn applies(&mut self, ban: &Filter, step: Step, frame: &mut Frame<B>) -> bool {
        self.state.rule = ban.span;
        self.fits(&ban.steps, step, frame, &mut |run, frame| run.holds(ban.condition, frame))
    }

    /// The first `forbid` or `disable` rule that stops a step.
    #[inline(never)]
    pub(crate) fn ban_on(&mut self, step: Step) -> Option<&'a Filter> {
        let rules = self.own_rules();
        if rules.forbidden.is_empty() && rules.disabled.is_empty() {
            return None;
        }
        let mut frame = Frame::default();
        rules.bans().find(|ban| {
            if self.state.asking.contains(&ban.span) {
                return false;
            }
            self.state.asking.push(ban.span);
            let applies = self.applies(ban, step, &mut frame);
            self.state.asking.pop();
            applies
        })
    }

    /// Whether no `disable` rule would stop a capture by `side`, were it that side's turn.
    pub(crate) fn is_enabled(&mut self, step: Step, side: Side) -> bool {
        self.in_turn_of(side, |run| {
            let mut frame = Frame::default();
            let is_enabled =
                run.state.enter() && run.own_rules().disabled.iter().all(|ban| !run.applies(ban, step, &mut frame));
            run.state.leave();
            is_enabled
        })
    }

    /// Whether a capture en passant is legal because it touches no line to a royal piece.
    fn is_clear_of_lines(&mut self, step: Step) -> bool {
        if !self.plan().only_check_forbids || !self.plan().heeds_check || step.gated().is_some() {
            return false;
        }
        let lines = self.sightlines(self.turn());
        let victims = self.passers(self.tables().enemies).fold(B::EMPTY, |all, it| all | B::bit(it.square));
        let emptied = victims | B::bit(step.origin());
        lines.is_calm && (emptied & (lines.exposing | lines.royals)).is_empty() && !lines.fragile.has(step.target())
    }

    #[inline(never)]
    pub(crate) fn is_legal(&mut self, step: Step) -> bool {
        if step.tag() == Tag::EnPassant && step.choice().is_none() && self.is_clear_of_lines(step) {
            return true;
        }
        self.ban_on(step).is_none() && self.survives_trial(step)
    }

    #[inline(never)]
    fn survives_trial(&mut self, step: Step) -> bool {
        !self.plan().tries_steps || self.supposing(|run| run.apply_legally(step))
    }

    /// Makes a step, and says whether it has met every `require` and left its side out of check.
    #[inline(always)]
    pub(crate) fn apply_legally(&mut self, step: Step) -> bool {
        self.apply(step).is_some() && !self.in_check(self.turn())
    }

    /// Visits a move once for each thing that it may promote to, and once as it is if it need not.
    #[inline(never)]
    pub(crate) fn each_promotion(&mut self, step: Step, visit: &mut dyn FnMut(&mut Self, Step)) {
        let from = step.origin();
        let to = step.target();
        let code = self.state.squares[from];
        let promotion = self.tables().kinds[code.kind()].promotion.as_ref();
        if promotion.is_none_or(|it| !it.onto[from].has(to)) && !self.game.is_literal {
            return visit(self, step);
        }
        let mut choices = KindSet::EMPTY;
        let mut may_stay = true;
        for rule in self.own_rules().promotions.iter().filter(|rule| code.is(&rule.kinds)) {
            if !self.set_now(rule.from).has(from) || !self.set_now(rule.onto).has(to) {
                continue;
            }
            let mut frame = Frame::default();
            let victims = self.victims(step);
            self.describe(step, victims.first().copied(), &mut frame);
            self.state.rule = rule.span;
            if self.holds(rule.condition, &mut frame) {
                may_stay &= rule.optional;
                choices |= KindSet::of(rule.choices.iter().filter(|&choice| {
                    frame.scalars[slot::CHOICE] = choice as i32;
                    self.holds(rule.allows, &mut frame)
                }));
            }
        }
        if may_stay {
            visit(self, step);
        }
        choices.iter().for_each(|choice| visit(self, step.choosing(choice)));
    }

    /// The moves that some of this side's pieces have by their movements, before any question of legality.
    pub(crate) fn offered_moves(&mut self, movers: B) -> Vec<Step> {
        let side = self.turn();
        let ground = self.ground(side);
        let mut steps = Vec::new();
        for from in self.corners(movers & self.state.of_side(side)).iter() {
            let targets = self.targets(&self.tables().kinds[self.state.squares[from].kind()].moveset, from, &ground);
            each_move(from, &targets, |step| self.each_promotion(step, &mut |_, step| steps.push(step)));
        }
        steps
    }

    /// Hands over those of a piece's plain moves that prove legal. The `tried` are made, and the bans are put to the
    /// `asked`.
    #[inline(never)]
    pub(crate) fn settle_each(&mut self, from: usize, tried: B, asked: B, sink: &mut Sink) {
        for to in (tried | asked).iter() {
            if sink.is_satisfied() {
                return;
            }
            self.each_promotion(Step::new(Tag::Plain, from, to), &mut |run, step| {
                if asked.has(to) && run.ban_on(step).is_some() {
                    return;
                }
                match &mut sink.doubtful {
                    _ if !tried.has(to) => {}
                    Some(doubtful) => doubtful.push(step),
                    None if run.survives_trial(step) => {}
                    None => return,
                }
                sink.one(step);
            });
        }
    }

    /// Hands over each of a piece's moves that proves legal.
    #[inline(never)]
    pub(crate) fn try_each(&mut self, from: usize, targets: &Targets<B>, sink: &mut Sink) {
        each_move(from, targets, |step| {
            self.each_promotion(step, &mut |run, step| {
                if !sink.is_satisfied() && run.is_legal(step) {
                    sink.one(step);
                }
            });
        });
    }
}

/// Visits a piece's moves as steps, before promotion.
pub(crate) fn each_move<B: Bits>(from: usize, targets: &Targets<B>, mut visit: impl FnMut(Step)) {
    targets.plain.iter().for_each(|to| visit(Step::new(Tag::Plain, from, to)));
    targets.en_passant.iter().for_each(|to| visit(Step::new(Tag::EnPassant, from, to)));
    targets.shots.iter().for_each(|victim| visit(Step::new(Tag::Sweep, from, from).with_extra(victim)));
    for (number, (to, victims)) in targets.sweeps.iter().enumerate() {
        visit(match victims[..] {
            [victim] => Step::new(Tag::Sweep, from, *to).with_extra(victim.into()),
            _ => Step::new(Tag::Chain, from, *to).with_extra(number),
        });
    }
}
