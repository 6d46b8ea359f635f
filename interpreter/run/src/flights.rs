//! Which squares a royal piece can go to, and whether one attacker reaches one square.

use wazir_compile::tables::{Component, Shape};
use wazir_model::board::Bits;

use crate::context::Run;
use crate::processor::accelerated;
use crate::walk::Ground;

/// Moves whose safety is settled, and those that must be tried.
pub(crate) struct Sorted<B> {
    pub safe: B,
    pub unsure: B,
}

/// Those of some squares in its reach on which a piece would take one that came there.
#[inline(never)]
pub(crate) fn hit_among<B: Bits>(component: &Component<B>, from: usize, squares: B, occupied: B) -> B {
    accelerated::<B, _>(
        #[inline(always)]
        || {
            let mut hit = B::EMPTY;
            for square in squares.iter() {
                if component.hits(from, square, occupied | B::bit(square)) {
                    hit.insert(square);
                }
            }
            hit
        },
    )
}

impl<B: Bits> Run<'_, B> {
    #[inline(always)]
    pub(crate) fn strikes(&mut self, component: &Component<B>, from: usize, target: usize, ground: &Ground<B>) -> bool {
        match &component.shape {
            Shape::Walk(paths) => !self.walked_captures(paths, from, target, ground).is_empty(),
            _ => component.hits(from, target, ground.occupied),
        }
    }

    /// Whether a piece reaches a target once own pieces have left some squares and filled others.
    #[inline(always)]
    pub(crate) fn strikes_after(
        &mut self,
        component: &Component<B>,
        from: usize,
        target: usize,
        vacated: B,
        filled: B,
    ) -> bool {
        let occupied = self.state.occupied & !vacated | filled;
        match component.shape {
            Shape::Walk(_) => self.walks_to(component, from, target, vacated, filled),
            _ => component.hits(from, target, occupied),
        }
    }

    #[inline(never)]
    fn walks_to(&mut self, component: &Component<B>, from: usize, target: usize, vacated: B, filled: B) -> bool {
        let occupied = self.state.occupied & !vacated | filled;
        let enemies = self.state.squares[from].side().map(|side| self.game.side(side).enemies).unwrap_or_default();
        let prey = self.state.of_sides(enemies) & !vacated | filled;
        self.strikes(component, from, target, &Ground { occupied, open: !occupied, prey, ..Ground::BARE })
    }

    /// Sorts the squares that the royal piece could go to. It is among the `vacated`.
    pub(crate) fn safe_for_royal(&mut self, royal: usize, targets: B, vacated: B, filled: B) -> Sorted<B> {
        self.sort_flights(royal, targets, None, vacated, filled)
    }

    /// `flights` are those that the plain threats leave, if that is known.
    #[inline(never)]
    pub(crate) fn sort_flights(
        &mut self,
        royal: usize,
        offered: B,
        flights: Option<B>,
        vacated: B,
        filled: B,
    ) -> Sorted<B> {
        accelerated::<B, _>(
            #[inline(always)]
            || self.sort_flights_inlined(royal, offered, flights, vacated, filled),
        )
    }

    #[inline(always)]
    fn sort_flights_inlined(
        &mut self,
        royal: usize,
        offered: B,
        flights: Option<B>,
        vacated: B,
        filled: B,
    ) -> Sorted<B> {
        let mut targets = flights.unwrap_or(offered);
        let is_step = (targets & !self.game.adjacent[royal]).is_empty();
        let mut unsure = B::EMPTY;
        for enemy in self.foes(self.turn()).sides() {
            let enemies = self.state.of_side(enemy);
            for threat in self.game.side(enemy).threats.iter().filter(|it| !it.is_plain || flights.is_none()) {
                let mut holders =
                    self.holders_among(threat, if is_step { enemies & threat.sources_around[royal] } else { enemies });
                if holders.is_empty() {
                    continue;
                }
                let component = &*threat.component;
                let before = targets;
                if threat.is_conditional {
                    match component.shape {
                        _ if threat.upset.is_none() => holders = self.able_to_take(threat, holders, royal),
                        Shape::Walk(_) => targets = B::EMPTY,
                        _ => {}
                    }
                }
                for to in targets.iter() {
                    let landed = filled | B::bit(to);
                    for from in (threat.sources[to] & holders & !B::bit(to)).iter() {
                        if self.strikes_after(component, from, to, vacated, landed) {
                            targets.toggle(to);
                            break;
                        }
                    }
                }
                if threat.upset.is_some() {
                    unsure |= before ^ targets;
                }
            }
        }
        // Where it is attacked, it may no longer be royal.
        Sorted { safe: targets, unsure: if self.plan().crown.is_some() { offered ^ targets } else { unsure } }
    }
}
