//! What the rules have against the steps that a movement or an action offers, but that are not legal.

use wazir_compile::plan::ActionPlan;
use wazir_grammar::tree::Span;
use wazir_model::board::{Bits, Owners, PieceCode};
use wazir_model::step::{Step, Tag};

use crate::context::Run;
use crate::sink::Sink;

#[derive(Debug, Clone)]
pub enum Objection {
    /// A `forbid` or `disable` rule, and the reason that it gives.
    Banned(Span, Option<String>),
    /// A `require` in this trigger fails.
    Required(Span),
    /// This `prefer` rule ranks another step higher.
    Outranked(Span, Option<String>),
    Check(Exposure, Check),
    /// The turn has no place for it now.
    Untimely,
}

/// When a royal piece is open to capture.
#[derive(Debug, Clone, Copy)]
pub enum Exposure {
    BeforeCastling,
    WhileCastling,
    BeforeAndAfter,
    After,
}

/// Two pieces, each with its square.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Check {
    pub royal: (PieceCode, usize),
    pub attacker: (PieceCode, usize),
}

impl<B: Bits> Run<'_, B> {
    /// Every step that is on offer until the rules have their say, and that they then turn down.
    pub(crate) fn objections(&mut self) -> Vec<(Step, Objection)> {
        let mut legal = Vec::new();
        self.steps(&mut Sink::listing(&mut legal));
        legal.sort_unstable();
        let refused = self.conceivable_steps().into_iter().filter(|step| legal.binary_search(step).is_err());
        refused.map(|step| (step, self.objection(step, &legal))).collect()
    }

    fn conceivable_steps(&mut self) -> Vec<Step> {
        let rules = self.own_rules();
        let mut steps = self.offered_moves(self.game.board);
        steps.extend(self.offered_drops());
        // A ban is off while it is being asked.
        self.state.asking.extend(rules.bans().map(|ban| ban.span));
        self.ignoring_check(|run| {
            let sink = &mut Sink::listing(&mut steps);
            run.castlings(run.game.board, None, sink);
            for (index, action) in rules.actions.iter().enumerate() {
                run.instances_by(&ActionPlan::literal(action, run.rules), index, sink);
            }
        });
        self.state.asking.clear();
        steps
    }

    fn objection(&mut self, step: Step, legal: &[Step]) -> Objection {
        let action = (step.tag() == Tag::Action).then(|| &self.own_rules().actions[step.action_index()]);
        let has_moved = self.state.head.moves_made > 0;
        let is_untimely = match action.filter(|action| !action.is_the_move()) {
            Some(action) => !if has_moved { action.after_move } else { action.before_move },
            None => has_moved && self.own_rules().further_moves.iter().all(|rule| !self.holds_now(rule.condition)),
        };
        if is_untimely || self.chance_due().is_some() {
            return Objection::Untimely;
        }
        if let Some(ban) = self.ban_on(step) {
            return Objection::Banned(ban.span, ban.reason.clone());
        }
        let before = self.check_on_mover();
        if let Some(objection) = self.check_on_castling(step, before) {
            return objection;
        }
        let when_made = self.supposing(|run| {
            if run.apply(step).is_none() {
                return Some(Objection::Required(run.state.rule));
            }
            let check = run.check_on_mover().filter(|_| action.is_none_or(|action| !action.ignores_check))?;
            Some(Objection::Check(
                if before == Some(check) { Exposure::BeforeAndAfter } else { Exposure::After },
                check,
            ))
        });
        let at_turn_end = |run: &mut Self| (!run.advance(step)).then_some(Objection::Required(run.state.rule));
        when_made
            .or_else(|| self.supposing(at_turn_end))
            .or_else(|| self.preference_against(step, legal))
            .unwrap_or(Objection::Untimely)
    }

    fn check_on_mover(&mut self) -> Option<Check> {
        let side = self.turn();
        self.in_check(side).then_some(())?;
        self.royals(side).iter().find_map(|royal| {
            let attacker =
                self.foes(side).sides().find_map(|enemy| self.attackers(royal, enemy, !B::EMPTY).iter().next());
            let passed = self.passers(Owners::of(side)).next().map_or(B::EMPTY, |passer| passer.passed);
            let attacker = attacker.or_else(|| {
                self.foes(side).sides().find_map(|enemy| self.en_passant_takers(passed, enemy).iter().next())
            })?;
            let [royal, attacker] = [royal, attacker].map(|square| (self.state.squares[square], square));
            Some(Check { royal, attacker })
        })
    }

    fn check_on_castling(&mut self, step: Step, before: Option<Check>) -> Option<Objection> {
        (step.tag() == Tag::Castle).then_some(())?;
        before.map(|check| Objection::Check(Exposure::BeforeCastling, check)).or_else(|| {
            let check = self.crossed(step).iter().find_map(|crossed| {
                self.supposing(|run| {
                    run.relocate(step.origin(), crossed);
                    run.check_on_mover()
                })
            });
            Some(Objection::Check(Exposure::WhileCastling, check?))
        })
    }

    fn preference_against(&mut self, step: Step, legal: &[Step]) -> Option<Objection> {
        let best = *legal.iter().find(|&&step| step != Step::END)?;
        let rule = self.own_rules().preferred.iter().find(|rule| self.rank(rule, step) < self.rank(rule, best))?;
        Some(Objection::Outranked(rule.filter.span, rule.filter.reason.clone()))
    }
}
