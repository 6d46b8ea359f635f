//! Tells from the tables, without making them, that most moves give neither mate nor stalemate.

use wazir_compile::tables::{Component, KindTables, Shape};
use wazir_model::board::Bits;
use wazir_model::step::Step;

use crate::context::{Request, Run};
use crate::processor::accelerated;
use crate::sink::{Candidates, Sink};

/// A side wins only with the enemy in check, which only an attack on a royal piece gives. Its plain move is a whole
/// turn, and changes nothing else on the board unless it captures.
#[derive(Debug, Clone, Copy)]
pub struct Mating {
    /// A trigger may change the board after a capture.
    pub(crate) has_odd_captures: bool,
    /// The enemy must also be left with no step.
    pub(crate) needs_no_moves: bool,
}

/// What is wanted of the steps that may give mate or stalemate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mates {
    Some,
    /// None of them, unless every legal step is one.
    AllOrNone,
}

/// What a plain move must do, whatever conditions the movements have.
struct Demands<B> {
    /// A move to one of these may do anything.
    excused: B,
    /// It must attack one of these, unless it is from one of the `openers` or to one of the `hurdles`.
    royals: B,
    openers: B,
    hurdles: B,
    /// It must fill or attack all of these. If it is from one of the `screens`, the `unscreened` are enough.
    flights: B,
    screens: B,
    unscreened: B,
}

/// All that a kind captures with.
#[inline(always)]
fn weapons<B: Bits>(kind: &KindTables<B>) -> impl Iterator<Item = &Component<B>> {
    let parts = kind.moveset.parts.iter().filter(|part| part.captures || part.shoots);
    parts.map(|part| &*part.component).chain(kind.moveset.walked.as_deref())
}

impl<B: Bits> Demands<B> {
    /// The squares from which the piece on `from` might take every flight.
    #[inline(always)]
    fn confining(&self, kind: &KindTables<B>, from: usize) -> B {
        let mut squares = !B::EMPTY;
        for flight in (if self.screens.has(from) { self.unscreened } else { self.flights }).iter() {
            squares &= weapons(kind).fold(B::bit(flight), |all, weapon| all | weapon.sources[flight]);
        }
        squares
    }

    /// Those of its targets on which it might give check.
    #[inline(always)]
    fn checking(&self, kind: &KindTables<B>, from: usize, targets: B, occupied: B) -> B {
        if targets.is_empty() || self.openers.has(from) {
            return targets;
        }
        let mut found = targets & self.hurdles;
        for royal in self.royals.iter() {
            for weapon in weapons(kind) {
                found |= match weapon.shape {
                    Shape::Walk(_) => targets & weapon.sources[royal],
                    _ => weapon.hitting(royal, targets, occupied & !B::bit(from)),
                };
            }
        }
        found
    }
}

impl<B: Bits> Run<'_, B> {
    /// Lists the steps that may leave the enemy with no step, and perhaps in check. False if nothing can be told.
    #[inline(never)]
    pub(crate) fn last_steps(&mut self, mating: Mating, is_mate: bool, wanted: Mates, found: &mut Candidates) -> bool {
        accelerated::<B, _>(
            #[inline(always)]
            || {
                let Some(demands) = self.demands(mating, is_mate) else { return false };
                match self.request_for(&demands) {
                    Some(request) if request.movers.is_empty() => {}
                    request => self.list_meeting(&demands, request, wanted, found),
                }
                true
            },
        )
    }

    #[inline(never)]
    fn list_meeting(
        &mut self,
        demands: &Demands<B>,
        request: Option<Request<B>>,
        wanted: Mates,
        found: &mut Candidates,
    ) {
        match request.filter(|_| wanted == Mates::Some && self.plan().only_moves) {
            Some(_) if self.has_ended_suddenly() => {}
            Some(request) => self.moves(request, &mut Sink::deferring(found)),
            None => self.steps(&mut Sink::listing(&mut found.steps)),
        }
        let steps = &mut found.steps;
        match wanted {
            Mates::Some => steps.retain(|&step| self.may_meet(demands, step)),
            Mates::AllOrNone if steps.iter().all(|&step| self.may_meet(demands, step)) => {}
            Mates::AllOrNone => steps.clear(),
        }
    }

    fn may_meet(&self, demands: &Demands<B>, step: Step) -> bool {
        !step.is_bare() || demands.excused.has(step.target()) || {
            let from = step.origin();
            let kind = &self.tables().kinds[self.state.squares[from].kind()];
            let target = B::bit(step.target()) & demands.confining(kind, from);
            demands.checking(kind, from, target, self.state.occupied).any()
        }
    }

    #[inline(always)]
    fn demands(&self, mating: Mating, is_mate: bool) -> Option<Demands<B>> {
        let enemy = self.tables().next;
        let royals = self.state.of_kinds(&self.game.side(enemy).plan.crowned) & self.state.of_side(enemy);
        let mut demands = Demands {
            excused: if mating.has_odd_captures { self.state.occupied } else { B::EMPTY },
            royals,
            openers: if is_mate { B::EMPTY } else { !B::EMPTY },
            hurdles: B::EMPTY,
            flights: if is_mate && !mating.needs_no_moves { B::EMPTY } else { self.leaps_of_enemy(royals) },
            screens: B::EMPTY,
            unscreened: !B::EMPTY,
        };
        let own = self.state.of_side(self.turn());
        for royal in royals.iter() {
            for threat in &self.tables().threats {
                for from in self.holders_among(threat, threat.sources_around[royal] & own).iter() {
                    if is_mate && threat.component.reach[from].has(royal) {
                        self.note_line_to_royal(&threat.component, from, royal, &mut demands)?;
                    }
                    self.note_lines_to_flights(&threat.component, from, &mut demands);
                }
            }
        }
        demands.unscreened &= demands.flights;
        (is_mate || demands.flights.any()).then_some(demands)
    }

    /// The empty squares beside a lone royal enemy that it can leap to next turn, unless they are attacked or filled.
    #[inline(always)]
    fn leaps_of_enemy(&self, king: B) -> B {
        let enemy = self.game.side(self.tables().next);
        if king.count() != 1 || !enemy.plan.flees_freely {
            return B::EMPTY;
        }
        let king = king.lowest();
        let kind = &enemy.kinds[self.state.squares[king].kind()];
        if !kind.is_simple || kind.promotion.is_some() {
            return B::EMPTY;
        }
        let leaps = kind.moveset.parts.iter().filter(|part| part.moves && matches!(part.component.shape, Shape::Leap));
        leaps.fold(B::EMPTY, |all, part| all | part.component.reach[king])
            & self.game.adjacent[king]
            & !self.state.occupied
    }

    /// None if it may attack already.
    #[inline(always)]
    fn note_line_to_royal(
        &self,
        weapon: &Component<B>,
        from: usize,
        royal: usize,
        demands: &mut Demands<B>,
    ) -> Option<()> {
        let way = weapon.depends_on(from, royal);
        let blockers = way & self.state.occupied;
        match weapon.shape {
            Shape::Slide(_) if blockers.without_lowest().any() => {}
            Shape::Slide(_) if blockers.any() => demands.openers |= blockers,
            Shape::Hop { .. } | Shape::Routes(_) if !weapon.hits(from, royal, self.state.occupied) => {
                demands.openers |= way;
                demands.hurdles |= way;
            }
            _ => return None,
        }
        Some(())
    }

    /// A flight that one piece keeps from a rider is lost if that piece moves:
    ///
    /// ```text
    /// . . . . k      N is a screen, and x is not unscreened
    /// R . N . x
    /// ```
    #[inline(always)]
    fn note_lines_to_flights(&self, weapon: &Component<B>, from: usize, demands: &mut Demands<B>) {
        let reached = weapon.reach[from] & demands.flights;
        demands.flights ^= reached;
        if let Shape::Slide(lines) = &weapon.shape {
            for flight in reached.iter() {
                let blockers = lines.between(from, flight) & self.state.occupied & !demands.royals;
                if blockers.any() {
                    demands.flights |= B::bit(flight);
                    demands.screens |= blockers;
                    demands.unscreened &= !B::bit(flight);
                }
            }
        }
    }

    /// The fewest movers and targets that hold every step that may meet the demands. None if such a step need not be
    /// a move.
    #[inline(always)]
    fn request_for(&mut self, demands: &Demands<B>) -> Option<Request<B>> {
        let tables = self.tables();
        let rules = self.own_rules();
        let ground = self.ground_inlined(self.turn());
        let has_other_steps = !rules.actions.is_empty() || !rules.gatings.is_empty() || !tables.plan.drops.is_empty();
        if has_other_steps || ground.passed.any() || self.state.head.moves_made > 0 {
            return None;
        }
        let mut request = Request { onto: B::EMPTY, ..Request::moves_of(B::EMPTY) };
        for from in self.state.of_side(self.turn()).iter() {
            let kind = &tables.kinds[self.state.squares[from].kind()];
            let mut onto = !B::EMPTY;
            if kind.is_simple && !self.state.head.castling.has(from) {
                let promoting = kind.promotion.as_ref().filter(|promotion| promotion.from.has(from));
                let excused = demands.excused | promoting.map_or(B::EMPTY, |promotion| promotion.onto[from]);
                let confining = demands.confining(kind, from);
                if (excused | confining).is_empty() {
                    continue;
                }
                let targets = self.state.covers.plain_targets(&kind.moveset, from, &ground);
                onto = targets & excused | demands.checking(kind, from, targets & confining, ground.occupied);
            }
            if onto.any() {
                request.movers |= B::bit(from);
                request.onto |= onto;
            }
        }
        Some(request)
    }
}
