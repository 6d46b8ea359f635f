//! The steps that a turn offers next.

use wazir_model::board::{Bits, Side};
use wazir_model::rules::{Action, Frame, Preference};
use wazir_model::step::{Step, Tag};

use crate::context::{Request, Run};
use crate::sink::Sink;

/// What the turn allows next.
struct Stage<B> {
    /// The pieces that may move, if a move may be made at all.
    movers: Option<B>,
    owes_move: bool,
}

impl<B: Bits> Run<'_, B> {
    /// Who chooses the next step, unless that is chance's.
    #[inline]
    pub(crate) fn actor(&mut self) -> Side {
        let overruling = self
            .own_rules()
            .overruled
            .iter()
            .find(|&&(side, condition)| self.holds_now(condition) && self.playing().has(side));
        overruling.map_or(self.turn(), |&(side, _)| side)
    }

    #[inline(always)]
    fn stage(&mut self) -> Stage<B> {
        if self.state.head.moves_made == 0 {
            return Stage { movers: Some(self.game.board), owes_move: true };
        }
        let mut stage = Stage { movers: None, owes_move: false };
        for rule in &self.own_rules().further_moves {
            if self.holds_now(rule.condition) {
                stage.movers = Some(stage.movers.unwrap_or(B::EMPTY) | self.set_now(rule.movers));
                stage.owes_move |= rule.compulsory;
            }
        }
        stage
    }

    /// Every legal step. There are none once a final end has come.
    #[inline(always)]
    pub(crate) fn steps(&mut self, sink: &mut Sink) {
        if self.has_ended_suddenly() {
            return;
        }
        if self.plan().only_moves && self.state.head.moves_made == 0 {
            self.moves(Request::everything(), sink);
        } else if self.offered(sink) {
            sink.one(Step::END);
        }
    }

    #[inline(never)]
    pub(crate) fn has_step(&mut self) -> bool {
        let mut sink = Sink::probing();
        // `prefer` rules leave some step wherever there is one.
        let may_end = if self.plan().judges_its_end { self.offered(&mut sink) } else { self.unranked(&mut sink) };
        may_end || sink.count > 0
    }

    /// Hands over every step but `end`, and says whether the turn may end.
    #[inline(never)]
    pub(crate) fn offered(&mut self, sink: &mut Sink) -> bool {
        let plan = self.plan();
        let preferred = &self.own_rules().preferred;
        if preferred.is_empty() && !plan.judges_its_end || self.state.ignores_check || self.chance_due().is_some() {
            return self.unranked(sink);
        }
        if !plan.prefers_captures {
            return self.ranked(0, Self::unranked, sink);
        }
        let before = sink.count;
        let may_end = match &preferred[..] {
            [only] if self.rules[only.score].constant().is_some() => self.captures(sink),
            _ => self.ranked(0, Self::captures, sink),
        };
        match preferred.len() {
            _ if sink.count > before => may_end,
            1 => self.unranked(sink),
            _ => self.ranked(1, Self::unranked, sink),
        }
    }

    /// Hands over the best of the steps that `list` gives, by the `prefer` rules from the `first` on.
    #[inline(never)]
    fn ranked(&mut self, first: usize, list: fn(&mut Self, &mut Sink) -> bool, sink: &mut Sink) -> bool {
        let mut steps = std::mem::take(&mut self.state.spare_steps);
        let mut may_end = list(self, &mut Sink::listing(&mut steps));
        if self.plan().judges_its_end {
            steps.retain(|&step| self.supposing(|run| run.advance(step)));
            may_end = may_end && self.supposing(|run| run.advance(Step::END));
        }
        for (preference, table) in self.own_rules().preferred.iter().zip(&self.plan().ranks).skip(first) {
            let mut best = None;
            let mut kept = 0;
            for index in 0..steps.len() {
                let step = steps[index];
                let table = table.as_ref().filter(|_| step.tag() == Tag::Plain);
                let rank = table.and_then(|table| table.of(step.origin(), step.target(), self.rules));
                let rank = rank.unwrap_or_else(|| self.rank(preference, step));
                if rank >= best {
                    kept = if rank > best { 1 } else { kept + 1 };
                    steps[kept - 1] = step;
                    best = rank;
                }
            }
            steps.truncate(kept);
        }
        steps.drain(..).for_each(|step| sink.one(step));
        self.state.spare_steps = steps;
        may_end
    }

    /// A step's score by one `prefer` rule, if the rule picks it out.
    pub(crate) fn rank(&mut self, Preference { filter, score }: &Preference, step: Step) -> Option<i32> {
        let mut best = None;
        self.state.rule = filter.span;
        self.fits(&filter.steps, step, &mut Frame::default(), &mut |run, frame| {
            best = best.max(run.holds(filter.condition, frame).then(|| run.scalar(*score, frame)));
            false
        });
        best
    }

    /// Like [`Run::unranked`] in a turn with no actions, but only the moves that capture.
    fn captures(&mut self, sink: &mut Sink) -> bool {
        let stage = self.stage();
        if let Some(movers) = stage.movers {
            self.moves(
                Request { onto: self.state.occupied & !self.state.of_side(self.turn()), ..Request::moves_of(movers) },
                sink,
            );
        }
        !stage.owes_move
    }

    fn is_timely(&self, action: &Action) -> bool {
        if self.state.head.moves_made > 0 { action.after_move } else { action.before_move }
    }

    /// The action that chance must make before anyone chooses anything.
    #[inline(always)]
    pub(crate) fn chance_due(&mut self) -> Option<usize> {
        self.plan().has_chance.then_some(())?;
        let actions = &self.own_rules().actions;
        (0..actions.len()).filter(|&index| actions[index].is_chance).find(|&index| {
            let mut sink = Sink::probing();
            if self.is_timely(&actions[index]) {
                self.instances(index, &mut sink);
            }
            sink.count > 0
        })
    }

    #[inline(never)]
    pub(crate) fn unranked(&mut self, sink: &mut Sink) -> bool {
        if let Some(chance) = self.chance_due() {
            self.instances(chance, sink);
            return false;
        }
        let stage = self.stage();
        let actions = &self.own_rules().actions;
        if let Some(movers) = stage.movers {
            self.moves(Request { with_drops: movers == self.game.board, ..Request::moves_of(movers) }, sink);
        }
        let mut may_end = !stage.owes_move;
        if actions.is_empty() {
            return may_end;
        }
        let actor = self.actor();
        for (index, action) in actions.iter().enumerate().filter(|(_, action)| !action.is_chance) {
            // Whoever chooses the move may choose what stands for it.
            let is_offered = match action.is_the_move() {
                true => stage.movers.is_some(),
                false => self.is_timely(action) && action.offered_to.unwrap_or(self.turn()) == actor,
            };
            if is_offered && !sink.is_satisfied() {
                let before = sink.count;
                self.instances(index, sink);
                may_end &= !action.compulsory || sink.count == before;
            }
        }
        may_end
    }
}
