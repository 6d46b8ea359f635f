//! What one side's turn needs, worked out once.

use wazir_model::board::{Bits, KindSet, Kinds, Side, Squares};
use wazir_model::rules::*;

use super::Planner;
use super::action::ActionPlan;
use super::pairs::Ranks;
use super::safety::{Certainty, Stakes, Upset};
use super::screen::{Screen, Sort};

pub struct TurnPlan {
    pub heeds_check: bool,
    pub certainty: Certainty,
    /// The kinds that are royal or may be, and then those of each `royal` rule.
    pub crowned: Kinds,
    pub royal_kinds: Vec<Kinds>,
    pub is_always_royal: bool,
    /// The moves that may change whether a piece is royal.
    pub crown: Option<Upset>,
    /// The kinds whose coming or going, by promotion or a drop, must be tried.
    pub risky_kinds: KindSet,
    /// The pieces that may promote now, where that depends on more than their kinds and squares.
    pub promoters: Option<SetId>,
    pub castling_kings: Kinds,
    /// Whether and where pieces may enter from the hand with a move, and whether an empty hand may fill again.
    pub has_gating: bool,
    pub gates: Squares,
    pub refills_hands: bool,
    pub screens: Vec<Screen>,
    /// What can be dropped: the kind in hand, the kind that enters, and the screens for that.
    pub drops: Vec<(usize, usize, Vec<Screen>)>,
    /// A step must be made to see whether it is legal, if nothing cheaper says so.
    pub tries_steps: bool,
    /// Whatever a movement offers is legal, but for check.
    pub only_check_forbids: bool,
    /// That is so at least of a royal piece's plain move to an empty square, which is a whole turn.
    pub flees_freely: bool,
    /// The screens do not speak of a move that stays, whose victim is not the piece on its target.
    pub bans_read_victim: bool,
    /// More than attacks on the king can make castling illegal.
    pub tries_castling: bool,
    pub actions: Vec<ActionPlan>,
    pub has_chance: bool,
    /// Something may follow the move in a turn.
    pub goes_on: bool,
    /// One step at most may follow it.
    pub ends_after_second_step: bool,
    /// A `require` can keep the turn from ending.
    pub judges_its_end: bool,
    /// A turn is one move, and all moves rank alike.
    pub only_moves: bool,
    /// By `prefer` rule, where a table can say it.
    pub ranks: Vec<Option<Ranks>>,
    /// If any move captures, all other steps are outranked.
    pub prefers_captures: bool,
    /// The kinds whose moves a trigger may follow or replace, even if they capture nothing and do not promote.
    pub watched_movers: KindSet,
    /// Some trigger asks more of the mover than its kind.
    pub follows_mover: bool,
    /// A trigger may follow a capture, or replace it.
    pub watches_captures: bool,
    pub capture_is_progress: bool,
    pub progress_kinds: KindSet,

    // Indices into the side's triggers.
    pub on_step: Vec<usize>,
    pub on_capture: Vec<usize>,
    pub instead_of_capture: Vec<usize>,
    pub instead_of_move: Vec<usize>,
    pub on_turn_start: Vec<usize>,
    pub on_turn_end: Vec<usize>,
    pub on_round_end: Vec<usize>,
}

impl TurnPlan {
    /// Whatever a movement offers is legal.
    #[inline]
    pub fn is_lawless(&self) -> bool {
        self.only_check_forbids && !self.heeds_check
    }
}

impl Planner<'_> {
    /// A trigger that does nothing but mark progress becomes a flag.
    fn is_flag(&self, trigger: &Trigger) -> bool {
        let Steps { event, by, of } = trigger.filter.steps;
        let is_unfiltered = event == Event::Move || event == Event::Capture && by.is_none() && of.is_none();
        let is_plain = is_unfiltered && !trigger.instead && self.rules[trigger.filter.condition].is_true();
        is_plain && !self.is_literal && self.rules[trigger.body] == [Statement::Progress]
    }

    fn judges(&self, side: Side, events: &[Event]) -> bool {
        let mut triggers = self.rules.side(side).triggers.iter();
        triggers.any(|it| events.contains(&it.filter.steps.event) && Writes::of(&self.rules[it.body]).judges)
    }

    pub(super) fn turn(&mut self, side: Side) -> TurnPlan {
        let rules = self.rules;
        let own = rules.side(side);
        let stakes = Stakes::of(side, rules);
        let is_risky = |trigger: &&Trigger| {
            let writes = Writes::of(&rules[trigger.body]);
            let is_touching = match trigger.filter.steps.event {
                Event::Move if !trigger.instead => stakes.are_touched_after_a_move(&writes),
                _ => stakes.are_touched_by(&writes),
            };
            let is_unsettling = is_touching || trigger.instead && own.heeds_check();
            let may_be_judged = writes.judges || writes.captures && self.judges(side, &[Event::Capture]);
            trigger.filter.steps.event.is_step() && (is_unsettling || may_be_judged)
        };
        let risky: Vec<_> = own.triggers.iter().filter(is_risky).collect();
        let (flags, watchers): (Vec<_>, Vec<_>) = own.triggers.iter().enumerate().partition(|(_, it)| self.is_flag(it));
        let on = |wanted: &dyn Fn(Event) -> bool, instead: bool| -> Vec<_> {
            watchers
                .iter()
                .filter(|(_, it)| wanted(it.filter.steps.event) && it.instead == instead)
                .map(|(index, _)| *index)
                .collect()
        };
        let is_any_move = |trigger: &Trigger| matches!(trigger.filter.steps.event, Event::Move | Event::Step);
        let needs_victim = |trigger: &Trigger| {
            let has_victim = |part: &&Condition| matches!(part, Condition::Is { piece, .. } if **piece == Scalar::Local(slot::VICTIM));
            rules[trigger.filter.condition]
                .conjuncts()
                .iter()
                .any(|part| **part == Condition::Captures || has_victim(part))
        };
        let movers = |triggers: &[(usize, &Trigger)]| {
            let of_moves = triggers.iter().map(|(_, it)| it).filter(|it| is_any_move(it) && !needs_victim(it));
            of_moves.fold(KindSet::EMPTY, |all, it| all | it.filter.steps.by.unwrap_or(!KindSet::EMPTY))
        };
        let mut after_move = own.actions.iter().filter(|action| action.after_move);
        let judges_its_end = self.judges(side, &[Event::TurnEnd])
            || rules.seats.sides().any(|other| self.judges(other, &[Event::TurnStart, Event::RoundEnd]));
        let is_any_capture = |filter: &Filter| {
            filter.steps == Steps { event: Event::Capture, by: None, of: None } && rules[filter.condition].is_true()
        };
        let depends_on_more = |rule: &Promotion| !rules[rule.condition].is_true() || rules[rule.from].fixed().is_none();
        let promoters = (!self.is_literal && own.promotions.iter().any(depends_on_more)).then(|| self.promoters(side));
        let goes_on = !own.further_moves.is_empty() || after_move.clone().next().is_some();
        let filters = || own.bans().chain(risky.iter().map(|it| &it.filter));
        let may_stop_flight = |Filter { steps, .. }: &Filter| {
            matches!(steps.event, Event::Move | Event::Step) && steps.by.is_none_or(|by| (by & own.royal_kinds()).any())
        };
        let reads_mover = |it: &Trigger| {
            [Reads::of(&rules[it.filter.condition]), Reads::of(&rules[it.body][..])]
                .iter()
                .any(|it| it.has_slot(slot::MOVER))
        };
        TurnPlan {
            heeds_check: own.heeds_check(),
            certainty: stakes.certainty,
            crowned: own.royal_kinds().iter().collect(),
            royal_kinds: own.royals.iter().map(|royal| royal.kinds.iter().collect()).collect(),
            is_always_royal: own.royals.iter().all(|royal| rules[royal.condition].is_true()),
            crown: stakes.crown.clone(),
            risky_kinds: stakes.counted,
            promoters: promoters.map(|set| self.trees.add_set(set)),
            castling_kings: own.castlings.iter().flat_map(|rule| rule.kings.iter()).collect(),
            has_gating: !own.gatings.is_empty(),
            gates: rules.gates(side),
            refills_hands: rules.refills_hands(),
            screens: if self.is_literal { Vec::new() } else { self.screens(side, &Sort::plain_move(), &risky) },
            drops: self.drops(side, &risky),
            tries_steps: own.heeds_check() || !risky.is_empty() || self.is_literal,
            only_check_forbids: risky.is_empty() && own.bans().next().is_none(),
            flees_freely: !goes_on && !judges_its_end && !filters().any(may_stop_flight),
            bans_read_victim: own.bans().any(|ban| Reads::of(&rules[ban.condition]).has_slot(slot::VICTIM)),
            tries_castling: stakes.crown.is_some()
                || filters().any(|it| matches!(it.steps.event, Event::Move | Event::Castling | Event::Step)),
            actions: own.actions.iter().map(|action| self.action(side, action, &stakes, &risky)).collect(),
            has_chance: own.actions.iter().any(|action| action.is_chance),
            goes_on,
            ends_after_second_step: own.further_moves.is_empty()
                && !judges_its_end
                && after_move.next().is_some_and(|it| it.is_once)
                && after_move.next().is_none(),
            judges_its_end,
            only_moves: own.further_moves.is_empty()
                && own.actions.is_empty()
                && own.preferred.is_empty()
                && !judges_its_end,
            ranks: own.preferred.iter().map(|preference| self.ranks(preference)).collect(),
            prefers_captures: own.preferred.first().is_some_and(|it| is_any_capture(&it.filter))
                && own.actions.is_empty()
                && own.strikes.is_empty()
                && !judges_its_end
                && !rules.has_blocks()
                && !self.is_literal,
            watched_movers: if self.is_literal {
                !KindSet::EMPTY
            } else {
                own.strikes.iter().fold(movers(&watchers), |all, strike| all | strike.kinds)
            },
            follows_mover: self.is_literal || own.triggers.iter().any(reads_mover),
            watches_captures: watchers.iter().any(|(_, it)| it.filter.steps.event == Event::Capture || is_any_move(it)),
            capture_is_progress: flags.iter().any(|(_, it)| it.filter.steps.event == Event::Capture),
            progress_kinds: movers(&flags),
            on_step: on(&|event| event.is_step() && event != Event::Capture, false),
            on_capture: on(&|event| event == Event::Capture, false),
            instead_of_capture: on(&|event| event == Event::Capture, true),
            instead_of_move: on(&|event| event == Event::Move, true),
            on_turn_start: on(&|event| event == Event::TurnStart, false),
            on_turn_end: on(&|event| event == Event::TurnEnd, false),
            on_round_end: on(&|event| event == Event::RoundEnd, false),
        }
    }

    /// A table for the plain moves, if their squares alone decide how a `prefer` rule ranks them.
    fn ranks(&self, Preference { filter, score }: &Preference) -> Option<Ranks> {
        let is_any_move = matches!(filter.steps, Steps { event: Event::Move | Event::Step, by: None, of: None });
        let is_fixed = |reads: Reads| reads.is_static() && !reads.has_slot(slot::CHOICE);
        let bindings = Sort::plain_move().bindings;
        let condition = bindings.applied(&self.rules[filter.condition]);
        let score = bindings.applied(&self.rules[*score]);
        (is_any_move && !self.is_literal && is_fixed(Reads::of(&condition)) && is_fixed(Reads::of(&score)))
            .then(|| Ranks::new(self.normaliser.normal(condition), self.normaliser.normal(score), self.rules))
    }

    fn drops(&mut self, side: Side, risky: &[&Trigger]) -> Vec<(usize, usize, Vec<Screen>)> {
        let rules = self.rules;
        let of_rule =
            |rule: &Drop| rule.kinds.iter().map(|held| (held, rule.becomes.unwrap_or(held))).collect::<Vec<_>>();
        let mut drops: Vec<_> = rules.side(side).drops.iter().flat_map(of_rule).collect();
        drops.sort_unstable();
        drops.dedup();
        let mut screens =
            |kind| if self.is_literal { Vec::new() } else { self.screens(side, &Sort::drop(kind, side, rules), risky) };
        drops.into_iter().map(|(held, kind)| (held, kind, screens(kind))).collect()
    }
}
