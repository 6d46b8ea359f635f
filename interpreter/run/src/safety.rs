//! Pins and checks, found once for a position, so that most moves need not be tried.

use smallvec::SmallVec;
use wazir_compile::plan::{Certainty, Upset};
use wazir_compile::tables::{Component, Gap, Shape, Threat};
use wazir_model::board::{Bits, Side};

use crate::context::Run;
use crate::flights::{Sorted, hit_among};

/// What a plain move must do to leave the one royal piece safe.
pub(crate) struct Safety<'a, B> {
    pub royal: B,
    pub is_checked: bool,
    /// It must land here, to answer every leaper and rider that checks, and to give no hopper its hurdle.
    answers: B,
    /// Where a piece that is not `involved` can safely land.
    pub certain: B,
    /// Where only a walk can tell whether it is safe to land.
    pub doubtful: B,
    /// The royal piece, the pinned ones, and those that are `sensitive`.
    pub involved: B,
    /// The squares beside the royal piece that no plain threat attacks, and whether others come near it.
    flights: B,
    has_other_threats: bool,
    pins: SmallVec<[(usize, B); 4]>,
    /// The squares on which an attack by one of the `others` depends.
    sensitive: B,
    /// The enemies that neither leap nor ride, and are placed to reach the royal piece.
    others: SmallVec<[(&'a Component<B>, usize); 8]>,
    /// None of this holds for a move from or to one of these, which may change what a rule's condition says.
    pub tried_from: B,
    pub tried_to: B,
    pub tries_drops: bool,
}

impl<B: Bits> Safety<'_, B> {
    #[inline(always)]
    pub fn unconcerned() -> Self {
        Safety {
            royal: B::EMPTY,
            is_checked: false,
            answers: !B::EMPTY,
            certain: !B::EMPTY,
            doubtful: B::EMPTY,
            involved: B::EMPTY,
            flights: B::EMPTY,
            has_other_threats: false,
            pins: SmallVec::new(),
            sensitive: B::EMPTY,
            others: SmallVec::new(),
            tried_from: B::EMPTY,
            tried_to: B::EMPTY,
            tries_drops: false,
        }
    }

    /// Whether it has nothing against any move.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        (self.royal | self.tried_from | self.tried_to).is_empty()
    }

    #[inline(always)]
    fn note_check(&mut self, answers: B) {
        self.is_checked = true;
        self.answers &= answers;
    }

    #[inline(always)]
    fn note_pin(&mut self, pinned: B, allowed: B) {
        self.involved |= pinned;
        self.pins.push((pinned.lowest(), allowed));
    }

    /// Notes which one move would open a way to the royal piece. False if masks cannot say that, or it is open now.
    ///
    /// ```text
    /// K . . . g      a piece that lands beside K gives the grasshopper its check
    /// K P . N g      N is pinned to the empty square and g
    /// K . . N g      N alone must keep off the square beside K
    /// ```
    #[inline(always)]
    fn note_gap(&mut self, Gap { passes, hurdles, blockers, missing }: Gap<B>, attacker: usize) -> bool {
        match (blockers.any(), missing.any()) {
            _ if (blockers.without_lowest() | missing.without_lowest()).any() => {}
            (true, true) => self.note_pin(blockers, !missing),
            (true, false) => self.note_pin(blockers, passes & !hurdles | B::bit(attacker)),
            (false, true) if missing == hurdles => self.answers &= !missing,
            (false, _) => return false,
        }
        true
    }

    fn try_everything(&mut self) {
        self.tried_from = !B::EMPTY;
        self.tries_drops = true;
    }
}

impl<'a, B: Bits> Run<'a, B> {
    /// For moves of these pieces that end on these squares.
    #[inline(always)]
    pub(crate) fn assess(&mut self, movers: B, landings: B, safety: &mut Safety<'a, B>) {
        let side = self.turn();
        let tables = self.tables();
        if self.state.ignores_check || !tables.plan.heeds_check {
            return;
        }
        let royals = self.royals(side);
        if tables.plan.certainty != Certainty::Both || royals.without_lowest().any() {
            return self.assess_roughly(safety);
        }
        if royals.any() {
            self.assess_threats(royals, if (royals & movers).any() { landings } else { B::EMPTY }, safety);
        }
        if !tables.plan.is_always_royal || tables.passing_royals.is_some() {
            self.assess_crown(royals, safety);
        }
    }

    #[inline(always)]
    fn assess_threats(&mut self, royals: B, landings: B, safety: &mut Safety<'a, B>) {
        let royal = royals.lowest();
        let others = self.state.occupied ^ royals;
        let mut flights = self.game.adjacent[royal] & landings;
        safety.royal = royals;
        safety.involved = royals;
        for enemy in self.foes(self.turn()).sides() {
            let enemies = self.state.of_side(enemy);
            for threat in &self.game.side(enemy).threats {
                let around = self.holders_among(threat, threat.sources_around[royal] & enemies);
                if around.is_empty() {
                    continue;
                }
                let component = &*threat.component;
                safety.has_other_threats |= !threat.is_plain;
                for from in (if threat.is_plain && flights.any() { around } else { B::EMPTY }).iter() {
                    let reached = component.reach[from] & flights;
                    if reached.any() {
                        flights &= B::bit(from)
                            | !match component.shape {
                                Shape::Leap | Shape::Slide(_) => self.state.covers.covers(component, from, others),
                                _ => hit_among(component, from, reached, others),
                            };
                    }
                }
                let mut near = around & threat.sources[royal];
                if near.is_empty() {
                    continue;
                }
                if threat.is_conditional {
                    near = self.assess_guards(threat, near, safety);
                }
                self.assess_attackers(component, near, enemy, safety);
            }
        }
        safety.flights = flights;
        safety.certain &= safety.answers;
    }

    /// With nothing between, a rider checks, and a move must end on its line. With one piece between, that piece is
    /// pinned to the line:
    ///
    /// ```text
    /// K . . N . . r      the line is all but K; only N is involved
    /// ```
    #[inline(always)]
    fn assess_attackers(&mut self, component: &'a Component<B>, near: B, enemy: Side, safety: &mut Safety<'a, B>) {
        let royal = safety.royal.lowest();
        match &component.shape {
            Shape::Leap => near.iter().for_each(|from| safety.note_check(B::bit(from))),
            Shape::Slide(lines) => {
                for from in near.iter() {
                    let between = lines.between(from, royal);
                    let blockers = between & self.state.occupied;
                    if blockers.is_empty() {
                        safety.note_check(between | B::bit(from));
                    } else if blockers.without_lowest().is_empty() {
                        safety.note_pin(blockers, between | B::bit(from));
                    }
                }
            }
            _ => {
                for from in near.iter() {
                    let mut is_settled = true;
                    let note = |gap| is_settled &= safety.note_gap(gap, from);
                    if !component.each_gap(from, royal, self.state.occupied, note) || !is_settled {
                        self.assess_other(component, from, enemy, safety);
                    }
                }
            }
        }
    }

    /// An attacker that is asked again about each move from its way.
    #[inline(always)]
    fn assess_other(&mut self, component: &'a Component<B>, from: usize, enemy: Side, safety: &mut Safety<'a, B>) {
        let royal = safety.royal.lowest();
        let occupied = self.state.occupied;
        let way = component.depends_on(from, royal);
        // One move takes at most one piece out of a hopper's way.
        if matches!(component.shape, Shape::Hop { hurdles, .. } if (way & occupied).count() as usize > hurdles + 1) {
            return;
        }
        let checks = match component.shape {
            Shape::Walk(_) => self.strikes(component, from, royal, &self.ground_against(enemy, royal)),
            _ => component.hits(from, royal, occupied),
        };
        safety.is_checked |= checks;
        safety.sensitive |= way;
        safety.involved |= way;
        safety.others.push((component, from));
        if let Shape::Walk(_) = component.shape {
            safety.doubtful |= way | B::bit(from);
            safety.certain &= if checks { B::EMPTY } else { !way };
        } else {
            let turning = component.turns_on(from, royal, way, occupied, checks);
            safety.certain &= if checks { turning | B::bit(from) } else { !turning };
        }
    }

    /// Where pins cannot tell that a move is illegal, open lines still tell that most are not.
    #[inline(never)]
    fn assess_roughly(&mut self, safety: &mut Safety<B>) {
        let lines = self.sightlines(self.turn());
        safety.tried_from = lines.pinned | lines.royals;
        safety.tried_to = lines.fragile;
        if !lines.is_calm {
            safety.try_everything();
        }
    }

    /// Notes the moves that may change what is royal. The royal piece's own are safe if it is safe where it lands.
    #[inline(never)]
    fn assess_crown(&mut self, royals: B, safety: &mut Safety<B>) {
        let tables = self.tables();
        if let Some(upset) = &tables.plan.crown {
            let crowned = self.state.of_kinds(&tables.plan.crowned) & self.state.of_side(self.turn());
            // Where no other piece can become royal, a change can only excuse a move that would be unsafe.
            let is_at_ease = !safety.is_checked && safety.involved == royals && safety.certain == !B::EMPTY;
            if crowned != royals || !is_at_ease {
                self.note_upset(upset, if crowned == royals { !royals } else { !B::EMPTY }, safety);
            }
        }
        if let Some(kinds) = &tables.passing_royals {
            safety.tried_from |= self.state.of_kinds(kinds);
        }
    }

    fn note_upset(&self, upset: &Upset, suspects: B, safety: &mut Safety<B>) {
        safety.tried_from |= suspects & self.state.of_kinds(&upset.movers);
        safety.tried_to |= self.state.of_kinds(&upset.victims) & !self.state.of_side(self.turn());
    }

    /// Those of the `near` pieces that their guards let take the royal piece. If a move could change that, and it would
    /// matter, the move is noted.
    #[inline(never)]
    fn assess_guards(&mut self, threat: &Threat<B>, near: B, safety: &mut Safety<B>) -> B {
        let royal = safety.royal.lowest();
        let component = &*threat.component;
        let Some(upset) = &threat.upset else { return self.able_to_take(threat, near, royal) };
        let mut relevant = B::EMPTY;
        for from in near.iter() {
            let way = component.depends_on(from, royal);
            let blockers = way & self.state.occupied;
            match component.shape {
                Shape::Leap | Shape::Slide(_) if blockers.without_lowest().any() => {}
                Shape::Leap | Shape::Slide(_) => {
                    self.note_upset(upset, if blockers.is_empty() { !B::EMPTY } else { blockers }, safety);
                    safety.tries_drops |= blockers.is_empty();
                    relevant |= B::bit(from);
                }
                Shape::Hop { hurdles, .. } if blockers.count() as usize > hurdles + 1 => {}
                Shape::Hop { hurdles, .. } if blockers.count() as usize > hurdles => safety.tried_from |= blockers,
                Shape::Walk(_) => safety.try_everything(),
                _ if component.hits(from, royal, self.state.occupied) => safety.try_everything(),
                _ => {
                    safety.tried_from |= blockers;
                    safety.tried_to |= component.turns_on(from, royal, way, self.state.occupied, false) | blockers;
                }
            }
        }
        self.able_to_take(threat, relevant, royal)
    }

    /// Sorts the targets of a plain move from the `vacated` square, or of a drop from none.
    #[inline(always)]
    pub(crate) fn safe_among(&mut self, safety: &Safety<B>, vacated: B, targets: B) -> Sorted<B> {
        if (vacated & safety.royal).is_empty() || targets.is_empty() {
            return Sorted { safe: self.safe_for_others(safety, vacated, targets), unsure: B::EMPTY };
        }
        let royal = safety.royal.lowest();
        match (targets & !self.game.adjacent[royal]).is_empty().then_some(targets & safety.flights) {
            Some(safe) if !safety.has_other_threats && self.plan().crown.is_none() => Sorted { safe, unsure: B::EMPTY },
            flights => self.sort_flights(royal, targets, flights, vacated, B::EMPTY),
        }
    }

    /// The same for a piece that is not royal.
    #[inline(always)]
    pub(crate) fn safe_for_others(&mut self, safety: &Safety<B>, vacated: B, targets: B) -> B {
        if targets.is_empty() || (vacated & safety.involved | safety.doubtful).is_empty() {
            return targets & safety.certain;
        }
        self.safe_for_involved(safety, vacated, targets)
    }

    #[inline(never)]
    fn safe_for_involved(&mut self, safety: &Safety<B>, vacated: B, mut targets: B) -> B {
        let royal = safety.royal.lowest();
        targets &= safety.answers;
        for &(_, line) in safety.pins.iter().filter(|(pinned, _)| vacated.has(*pinned)) {
            targets &= line;
        }
        let doubtful = if (vacated & safety.sensitive).any() { targets } else { targets & safety.doubtful };
        let mut safe = targets & safety.certain & !doubtful;
        for to in doubtful.iter() {
            let mut others = safety.others.iter().filter(|&&(_, from)| from != to);
            if !others.any(|&(component, from)| self.strikes_after(component, from, royal, vacated, B::bit(to))) {
                safe.toggle(to);
            }
        }
        safe
    }
}
