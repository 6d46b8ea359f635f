//! A screen is the part of a rule about moves that can be settled for all moves at once: a set of origins and a set of
//! targets. A rule with `or` in it may take several.

use wazir_model::board::{Bits, KindSet, Side, Squares};
use wazir_model::rules::*;

use super::Planner;
use super::pairs::Pairs;
use crate::normal::Bindings;

/// The most screens for one rule.
const MAX_TERMS: usize = 16;

/// What becomes of a move that a screen catches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Banned,
    /// The bans must be asked about it.
    Asked,
    /// It must be made, for a trigger may make a safe move unsafe, or the reverse.
    Tried,
}

pub struct Screen {
    pub gate: ConditionId,
    pub from: SetId,
    /// What each of those origins must pass too, where no set can say it.
    pub origin_test: Option<ConditionId>,
    pub to: SetId,
    /// It catches every move from its origins, whatever that does.
    pub is_about_origins: bool,
    /// The only moves that it catches.
    pub pairs: Option<Pairs>,
    /// It catches only the moves that give check to this side.
    pub checks: Option<Side>,
    pub verdict: Verdict,
}

/// Tests that a move must all pass. With none, every move does.
#[derive(Clone, Default)]
struct Term {
    gates: Vec<Condition>,
    from: Vec<Set>,
    origin_tests: Vec<Condition>,
    to: Vec<Set>,
    pairs: Vec<Condition>,
    checks: Option<Side>,
    /// Some test has been left out.
    is_partial: bool,
}

impl Term {
    fn and(&self, other: &Term) -> Term {
        Term {
            gates: [&self.gates[..], &other.gates].concat(),
            from: [&self.from[..], &other.from].concat(),
            origin_tests: [&self.origin_tests[..], &other.origin_tests].concat(),
            to: [&self.to[..], &other.to].concat(),
            pairs: [&self.pairs[..], &other.pairs].concat(),
            checks: self.checks.or(other.checks),
            is_partial: self.is_partial || other.is_partial || self.checks.and(other.checks).is_some(),
        }
    }

    /// A test of each origin is quicker than one of each move only if it settles all the piece's moves.
    fn trimmed(self) -> Term {
        let settles_all = self.to.is_empty() && self.pairs.is_empty() && self.checks.is_none() && !self.is_partial;
        if settles_all || self.origin_tests.is_empty() {
            return self;
        }
        Term { origin_tests: Vec::new(), is_partial: true, ..self }
    }

    fn unknown() -> Term {
        Term { is_partial: true, ..Term::default() }
    }
}

/// How a step of some sort looks before it is made.
pub(super) struct Sort {
    pub bindings: Bindings,
    /// The piece, if it is a drop.
    dropped: Option<usize>,
}

impl Sort {
    pub fn plain_move() -> Sort {
        let mut bindings = Bindings::of_bare_step().made_from(slot::FROM);
        bindings.unbind(slot::TO);
        bindings.unbind(slot::CHOICE);
        bindings.bind(slot::VICTIM, Scalar::Local(slot::TO).piece());
        Sort { bindings, dropped: None }
    }

    pub fn drop(kind: usize, side: Side, rules: &Rulebook) -> Sort {
        let mut bindings = Bindings::of_bare_step();
        bindings.unbind(slot::TO);
        bindings.bind(slot::MOVER, Scalar::Constant(coded(rules.code(kind, side.index()))));
        Sort { bindings, dropped: Some(kind) }
    }

    fn may_be(&self, event: Event) -> bool {
        let own = if self.dropped.is_some() { [Event::Drop; 2] } else { [Event::Capture, Event::Promotion] };
        matches!(event, Event::Move | Event::Step) || own.contains(&event)
    }
}

/// What `by`, `of` and `capture` say, as conditions.
pub(super) fn conditions_of(steps: &Steps) -> Vec<Condition> {
    let is = |slot, kinds: KindSet| Condition::Is {
        piece: Scalar::Local(slot).into(),
        class: PieceClass::of_kinds(kinds).into(),
    };
    let captures = (steps.event == Event::Capture).then_some(Condition::Captures);
    [captures, steps.by.map(|kinds| is(slot::MOVER, kinds)), steps.of.map(|kinds| is(slot::VICTIM, kinds))]
        .into_iter()
        .flatten()
        .collect()
}

impl Planner<'_> {
    /// `risky` are the triggers that can bear on whether a step is legal.
    pub(super) fn screens(&mut self, side: Side, sort: &Sort, risky: &[&Trigger]) -> Vec<Screen> {
        let rules = self.rules;
        let mut screens = Vec::new();
        // With a `capture` rule, a move's target does not tell whether it captures.
        let strikes = !rules.side(side).strikes.is_empty();
        if strikes && !risky.is_empty() {
            screens.extend(self.screen(Term::unknown(), Verdict::Tried));
        }
        for ban in rules.side(side).bans().filter(|ban| sort.may_be(ban.steps.event)) {
            if strikes && (ban.steps.event == Event::Capture || Reads::of(&rules[ban.condition]).has_slot(slot::VICTIM))
            {
                screens.extend(self.screen(Term::unknown(), Verdict::Asked));
                continue;
            }
            // A rule that asks `can` is switched off while that is answered, which only asking it does.
            let asks_can = rules[ban.condition].has(&|node| matches!(node, Node::Condition(Condition::Can { .. })));
            for term in self.terms_of(side, &ban.steps, vec![rules[ban.condition].clone()], sort) {
                let is_exact = !asks_can
                    && !term.is_partial
                    && term.checks.is_none_or(|checked| self.are_checks_plain(side, checked));
                screens.extend(self.screen(term, if is_exact { Verdict::Banned } else { Verdict::Asked }));
            }
        }
        for trigger in risky.iter().filter(|trigger| sort.may_be(trigger.filter.steps.event)) {
            // A trigger's condition is asked after the move, so only what the move cannot change is of use before.
            let is_lasting = |part: &&Condition| match part {
                Condition::Is { piece, .. } => matches!(**piece, Scalar::Local(slot::MOVER | slot::VICTIM)),
                Condition::Contains { squares, square } => {
                    squares.fixed().is_some() && **square == Scalar::Local(slot::FROM)
                }
                other => **other == Condition::Captures,
            };
            let lasting = rules[trigger.filter.condition].conjuncts().into_iter().filter(is_lasting).cloned().collect();
            for term in self.terms_of(side, &trigger.filter.steps, lasting, sort) {
                screens.extend(self.screen(term, Verdict::Tried));
            }
        }
        screens
    }

    /// Whether every attack on a royal piece of `checked` that a move of `side` makes is a check.
    fn are_checks_plain(&self, side: Side, checked: Side) -> bool {
        let rules = self.rules;
        rules.seats.enemies(side).has(checked)
            && rules.side(side).disabled.is_empty()
            && rules.side(checked).royals.iter().all(|royal| rules[royal.condition].is_true())
    }

    /// Whether a side's plain move changes nothing on the board but its two squares.
    fn moves_only_the_mover(&self, side: Side) -> bool {
        let own = self.rules.side(side);
        let mut triggers = own.triggers.iter().filter(|it| it.filter.steps.event.is_step());
        own.strikes.is_empty() && triggers.all(|it| !it.instead && !Writes::of(&self.rules[it.body]).changes_board())
    }

    fn terms_of(&self, side: Side, steps: &Steps, mut parts: Vec<Condition>, sort: &Sort) -> Vec<Term> {
        parts.extend(conditions_of(steps));
        let mut given = Term::default();
        if steps.event == Event::Promotion {
            let promotions = self.rules.side(side).promotions.iter();
            let onto = promotions.fold(Squares::EMPTY, |all, rule| all | self.rules.allowed_by_fixed(&[rule.onto]));
            given = Term { from: vec![self.promoters(side)], to: vec![onto.into()], ..Term::unknown() };
        }
        let mut terms = self.terms(&Condition::And(parts), sort);
        if !self.moves_only_the_mover(side) {
            // Then any move may give check, wherever it goes.
            terms.iter_mut().for_each(|term| term.is_partial |= term.checks.take().is_some());
        }
        terms.iter().map(|term| term.and(&given).trimmed()).collect()
    }

    /// The pieces that some move might promote now.
    pub(super) fn promoters(&self, side: Side) -> Set {
        let rules = self.rules;
        let is_known = |reads: Reads| reads.is_closed() && !reads.may_fail && !reads.leaves_position;
        let of_rule = |rule: &Promotion| {
            let conditions = rules[rule.condition].conjuncts().into_iter().map(|it| Set::When(it.clone().into()));
            let factors = conditions.chain([rules[rule.from].clone(), Set::of_kinds(rule.kinds)]);
            Set::Intersection(factors.filter(|factor| is_known(Reads::of(factor))).collect())
        };
        self.normaliser.normal(Set::Union(rules.side(side).promotions.iter().map(of_rule).collect()))
    }

    /// A step for which the condition holds passes one of these.
    fn terms(&self, condition: &Condition, sort: &Sort) -> Vec<Term> {
        if let Some(term) = self.single_term(condition, sort) {
            return vec![term];
        }
        match condition {
            Condition::And(parts) => parts.iter().fold(vec![Term::default()], |terms, part| {
                let mut others = self.terms(part, sort);
                if terms.len() * others.len() > MAX_TERMS {
                    others = vec![Term::unknown()];
                }
                terms.iter().flat_map(|term| others.iter().map(|other| term.and(other))).collect()
            }),
            Condition::Or(parts) if parts.len() <= MAX_TERMS => {
                parts.iter().flat_map(|part| self.terms(part, sort)).collect()
            }
            _ => vec![Term::unknown()],
        }
    }

    fn single_term(&self, condition: &Condition, sort: &Sort) -> Option<Term> {
        let normaliser = self.normaliser;
        if let Condition::After(inner) = condition
            && let Condition::InCheck(side) = &**inner
            && sort.dropped.is_none()
        {
            return Some(Term { checks: Some(Side::from_value(side.constant()?)?), ..Term::default() });
        }
        let reads = Reads::of(condition);
        // A move that captures nothing has no victim, and so no victim's square.
        let asks_victims_square = |node: Node| matches!(node, Node::Scalar(Scalar::SquareOf(piece)) if **piece == Scalar::Local(slot::VICTIM));
        if reads.leaves_position || reads.may_fail || condition.has(&asks_victims_square) {
            return None;
        }
        let condition = normaliser.normal(sort.bindings.applied(condition));
        let reads = Reads::of(&condition);
        Some(match reads.sole_slot() {
            _ if reads.is_closed() => Term { gates: vec![condition], ..Term::default() },
            Some(slot::FROM) => match normaliser.solve(&condition, slot::FROM) {
                Some(origins) => Term { from: vec![origins], ..Term::default() },
                None if matches!(condition, Condition::And(_) | Condition::Or(_)) => return None,
                None => Term { origin_tests: vec![condition], ..Term::default() },
            },
            Some(slot::TO) => Term { to: vec![normaliser.solve(&condition, slot::TO)?], ..Term::default() },
            _ if reads.is_static() && !reads.has_slot(slot::CHOICE) => {
                Term { pairs: vec![condition], ..Term::default() }
            }
            _ => return None,
        })
    }

    /// There is none if no step can pass.
    fn screen(&mut self, term: Term, verdict: Verdict) -> Option<Screen> {
        let normaliser = self.normaliser;
        let (from_gate, from) = normaliser.ungated(normaliser.normal(Set::Intersection(term.from)));
        let (to_gate, to) = normaliser.ungated(normaliser.normal(Set::Intersection(term.to)));
        let gate = normaliser.and([term.gates, vec![from_gate, to_gate]].concat());
        (!gate.is_false() && from != Set::empty() && to != Set::empty()).then_some(())?;
        let known = self.trees.conditions.iter().rposition(|it| *it == gate).map(|it| ConditionId(it as u32));
        Some(Screen {
            is_about_origins: to.fixed() == Some(self.rules.topology.squares),
            gate: known.unwrap_or_else(|| self.trees.add_condition(gate)),
            from: self.trees.add_set(from),
            origin_test: (!term.origin_tests.is_empty())
                .then(|| self.trees.add_condition(normaliser.and(term.origin_tests))),
            to: self.trees.add_set(to),
            verdict,
            pairs: (!term.pairs.is_empty()).then(|| Pairs::new(Condition::And(term.pairs), self.rules)),
            checks: term.checks,
        })
    }
}
