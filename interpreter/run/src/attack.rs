//! Who attacks a square, and who is in check.

use wazir_compile::tables::{Shape, Threat};
use wazir_model::board::{Bits, Side};
use wazir_model::rules::Path;
use wazir_model::step::{Step, Tag};

use crate::context::Run;
use crate::processor::accelerated;
use crate::walk::{Arrival, Ground};

impl<B: Bits> Run<'_, B> {
    /// The pieces that this side may not leave open to capture.
    #[inline(always)]
    pub(crate) fn royals(&mut self, side: Side) -> B {
        let plan = &self.game.side(side).plan;
        let crowned = self.state.of_kinds(&plan.crowned) & self.state.of_side(side);
        if plan.is_always_royal || crowned.is_empty() { crowned } else { crowned & self.royal_kinds_now(side) }
    }

    fn royal_kinds_now(&mut self, side: Side) -> B {
        let mut royals = B::EMPTY;
        for (royal, kinds) in self.rules.side(side).royals.iter().zip(&self.game.side(side).plan.royal_kinds) {
            if self.holds_now(royal.condition) {
                royals |= self.state.of_kinds(kinds);
            }
        }
        royals
    }

    #[inline(never)]
    pub(crate) fn in_check(&mut self, side: Side) -> bool {
        if self.state.ignores_check {
            return false;
        }
        let royals = self.royals(side);
        let is_attacked = self.code.is_attacked;
        self.foes(side).sides().any(|enemy| royals.iter().any(|royal| is_attacked(self, royal, enemy)))
            || self.rules.side(side).checks.iter().any(|&condition| self.holds_now(condition))
            || self.state.head.passing.has(side) && self.is_caught_passing(side, royals)
    }

    /// Those of some pieces that have a threat's movement.
    #[inline(always)]
    pub(crate) fn holders_among(&self, threat: &Threat<B>, pieces: B) -> B {
        self.state.among(&threat.kinds, pieces)
    }

    /// The board for an attack by `side` on `target`, as though an enemy stood there.
    #[inline(always)]
    pub(crate) fn ground_against(&self, side: Side, target: usize) -> Ground<B> {
        let occupied = self.state.occupied | B::bit(target);
        Ground {
            occupied,
            open: !occupied,
            prey: self.state.of_sides(self.game.side(side).enemies) | B::bit(target),
            ..Ground::BARE
        }
    }

    /// The board as though every piece were an enemy.
    #[inline(always)]
    pub(crate) fn ground_of_prey(&self) -> Ground<B> {
        let occupied = self.state.occupied;
        Ground { occupied, open: !occupied, prey: occupied, ..Ground::BARE }
    }

    /// The pieces of `side`, `among` some, whose movement could capture on `target`. `disable` rules are not asked.
    #[inline(never)]
    pub(crate) fn attackers(&mut self, target: usize, side: Side, among: B) -> B {
        let mut attackers = B::EMPTY;
        self.find_attack(target, side, among, &mut |run, step| {
            attackers |= run.body(step.origin());
            false
        });
        attackers
    }

    pub(crate) fn gives_check(&mut self, royal: usize, side: Side) -> bool {
        let is_always = self.rules.side(side).disabled.is_empty();
        accelerated::<B, _>(
            #[inline(always)]
            || self.find_attack(royal, side, !B::EMPTY, &mut |run, step| is_always || run.is_enabled(step, side)),
        )
    }

    /// Whether some capture on `target` by `side` passes the test.
    #[inline(always)]
    fn find_attack(
        &mut self,
        target: usize,
        side: Side,
        among: B,
        test: &mut impl FnMut(&mut Self, Step) -> bool,
    ) -> bool {
        let occupied = self.state.occupied | B::bit(target);
        let pieces = self.state.of_side(side) & among;
        for threat in &self.game.side(side).threats {
            let near = self.holders_among(threat, threat.sources[target] & pieces);
            if near.is_empty() {
                continue;
            }
            if let Shape::Walk(paths) = &threat.component.shape {
                let ground = self.ground_against(side, target);
                for from in self.corners(near & !self.body(target)).iter() {
                    if self.walked_captures(paths, from, target, &ground).into_iter().any(|step| test(self, step)) {
                        return true;
                    }
                }
                continue;
            }
            for square in near.iter() {
                let from = self.state.corner(square);
                let hits = threat.component.hits(square, target, occupied)
                    && (!threat.guards.any() || self.is_allowed(threat, square, target));
                let shot = || Step::new(Tag::Sweep, from, from).with_extra(target);
                if hits && test(self, if threat.shoots { shot() } else { Step::new(Tag::Plain, from, target) }) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether a threat's guards let the piece on `square` take on a target that it hits.
    #[inline(never)]
    pub(crate) fn is_allowed(&mut self, threat: &Threat<B>, square: usize, target: usize) -> bool {
        let from = self.state.corner(square);
        let hopped = |run: &Self| threat.component.depends_on(square, target) & run.state.occupied;
        self.allowed(threat.guards.origins, from).has(from)
            && self.allowed(threat.guards.targets, from).has(target)
            && threat.guards.hurdles.is_none_or(|hurdles| (hopped(self) & self.set_for(hurdles, from)).any())
    }

    /// Those of some pieces that a threat's guards let take on a square.
    #[inline]
    pub(crate) fn able_to_take(&mut self, threat: &Threat<B>, pieces: B, royal: usize) -> B {
        match threat.guards.are_personal {
            _ if pieces.is_empty() => pieces,
            true => B::of(pieces.iter().filter(|&from| self.is_allowed(threat, from, royal))),
            false if self.allowed(threat.guards.targets, royal).has(royal) => {
                pieces & self.allowed(threat.guards.origins, royal)
            }
            false => B::EMPTY,
        }
    }

    /// The walked moves that capture on `target`. One with several victims stands as if it had only this one.
    pub(crate) fn walked_captures(
        &mut self,
        paths: &[Path],
        from: usize,
        target: usize,
        ground: &Ground<B>,
    ) -> Vec<Step> {
        let code = self.state.squares[from];
        let game = self.game;
        let mut captures = Vec::new();
        self.walk(paths, from, ground, &mut |Arrival { to, victims, .. }| {
            let lands_on = game.footprints[code.kind()].get(to).map_or(to == target, |footprint| footprint.has(target));
            if victims.contains(&(target as u16)) {
                captures.push(Step::new(Tag::Sweep, from, to).with_extra(target));
            } else if lands_on {
                captures.push(Step::new(Tag::Plain, from, to));
            }
        });
        captures
    }
}
