//! Lists the instances of an action, pick by pick.

use wazir_compile::plan::{ActionPlan, CANDIDATES, Level, Proof};
use wazir_model::board::Bits;
use wazir_model::rules::{Action, Frame, PickChoices};
use wazir_model::step::{MAX_FIELD, Step};

use crate::context::Run;
use crate::fault::Failure;
use crate::sink::Sink;

struct Listing<'l, 'v, B> {
    action: &'l Action,
    plan: &'l ActionPlan,
    sink: &'l mut Sink<'v>,
    frame: Frame<B>,
    /// For an action with `prefer`: the best score so far, and its instances.
    best: (i32, Vec<Step>),
}

impl<B: Bits> Run<'_, B> {
    /// Hands over the legal instances of one of this turn's actions.
    #[inline]
    pub(crate) fn instances(&mut self, index: usize, sink: &mut Sink) {
        let plan = &self.plan().actions[index];
        if self.allowed(plan.first_squares, 0).any() {
            self.instances_by(plan, index, sink);
        }
    }

    pub(crate) fn instances_by(&mut self, plan: &ActionPlan, index: usize, sink: &mut Sink) {
        let action = &self.own_rules().actions[index];
        self.state.rule = action.span;
        let listing = &mut Listing { action, plan, sink, frame: Frame::default(), best: (0, Vec::new()) };
        if self.holds(plan.gate, &mut listing.frame) && self.execute(plan.opening, &mut listing.frame) {
            self.choose(&plan.levels, Step::action(index), listing);
            listing.best.1.iter().for_each(|&step| listing.sink.one(step));
        }
    }

    /// Goes through the values of the picks that are still to be made.
    fn choose(&mut self, levels: &[Level], step: Step, listing: &mut Listing<B>) {
        let Some((level, rest)) = levels.split_first() else {
            let is_proven = match listing.plan.proof {
                Proof::When(condition) => self.holds(condition, &mut listing.frame),
                proof => proof == Proof::Always,
            };
            return self.offer(step, is_proven, listing);
        };
        let take = |run: &mut Self, listing: &mut Listing<B>, value: i32| {
            if !(0..=MAX_FIELD as i32).contains(&value) {
                run.state.fail(Failure::PickOutOfRange);
            }
            listing.frame.scalars[level.slot] = value;
            let goes_on = !listing.sink.is_satisfied() && run.state.work();
            if goes_on && level.then.is_none_or(|then| run.execute(then, &mut listing.frame)) {
                run.choose(rest, step.with_pick(level.number, value as usize), listing);
            }
            goes_on
        };
        let _ = match level.choices {
            PickChoices::Squares(squares) => {
                let squares = self.set(squares, &mut listing.frame);
                if level.then.is_none() {
                    return self.offer_all(level, squares, step, listing);
                }
                squares.iter().all(|square| take(self, listing, square as i32))
            }
            PickChoices::Values(ref values) => values.iter().all(|&value| take(self, listing, value)),
            PickChoices::Range(low, high) => (self.scalar(low, &mut listing.frame)
                ..=self.scalar(high, &mut listing.frame))
                .all(|value| take(self, listing, value)),
        };
    }

    /// The instances that differ only in their last pick.
    #[inline(always)]
    fn offer_all(&mut self, level: &Level, squares: B, step: Step, listing: &mut Listing<B>) {
        let proven = match listing.plan.proof {
            _ if squares.is_empty() => return,
            Proof::Always => squares,
            Proof::Squares(proven) => {
                listing.frame.sets[CANDIDATES] = squares;
                self.set(proven, &mut listing.frame)
            }
            _ => B::EMPTY,
        };
        let settled = if listing.plan.is_screened { B::EMPTY } else { proven };
        listing.sink.each(settled, |square| step.with_pick(level.number, square));
        for square in (squares & !settled).iter() {
            self.offer(step.with_pick(level.number, square), proven.has(square), listing);
        }
    }

    #[inline(never)]
    fn offer(&mut self, step: Step, is_proven: bool, listing: &mut Listing<B>) {
        if listing.sink.is_satisfied() || listing.plan.is_screened && self.ban_on(step).is_some() {
            return;
        }
        let trial =
            |run: &mut Self| run.apply(step).filter(|_| listing.action.ignores_check || !run.in_check(run.turn()));
        match if is_proven { Some(0) } else { self.supposing(trial) } {
            Some(_) if !listing.plan.is_ranked => listing.sink.one(step),
            Some(score) if score > listing.best.0 => listing.best = (score, vec![step]),
            Some(score) if score == listing.best.0 => listing.best.1.push(step),
            _ => {}
        }
    }

    /// How likely chance is to make this step, against its others.
    pub(crate) fn odds(&mut self, step: Step) -> u32 {
        let mut frame = Frame::default();
        self.recall_picks(step, &mut frame);
        self.scalar(self.own_rules().actions[step.action_index()].odds, &mut frame).max(1) as u32
    }
}
