//! The fast generator. It hands over whole sets of destinations, and tries a move only where masks cannot tell that it
//! is legal.
//!
//! Most pieces go through a batch, which serves all that move alike. The others are taken alone: the royal piece, a
//! pinned one, one that may promote, and one that some rule has a say in.

use wazir_compile::tables::{Batches, Component, Guards, KindTables, Shape, Shift};
use wazir_model::board::Bits;
use wazir_model::step::{Step, Tag};

use crate::context::{Request, Run};
use crate::processor::accelerated;
use crate::safety::Safety;
use crate::sieve::Sieve;
use crate::sink::Sink;
use crate::walk::{Ground, Targets, short_of};

/// What all the pieces' moves are held against.
struct Context<'a, B> {
    ground: Ground<B>,
    safety: Safety<'a, B>,
    sieve: Sieve<'a, B>,
    onto: B,
}

/// Where one leap takes some pieces that have it.
#[inline(always)]
fn shifted<B: Bits>(shift: &Shift<B>, pieces: B, ground: &Ground<B>) -> B {
    let targets = (pieces & shift.from).slid(shift.delta) & shift.landings.among(ground.open, ground.prey);
    if shift.last_step == 0 { targets } else { targets & !ground.occupied.slid(shift.last_step) }
}

impl<'a, B: Bits> Run<'a, B> {
    pub(crate) fn fast_moves(&mut self, request: &Request<B>, sink: &mut Sink) {
        accelerated::<B, _>(
            #[inline(always)]
            || self.generate(request, sink),
        );
    }

    #[inline(always)]
    fn generate(&mut self, request: &Request<B>, sink: &mut Sink) {
        let side = self.turn();
        let tables = self.tables();
        let movers = self.corners(request.movers & self.state.of_side(side));
        if tables.plan.has_gating && request.with_gating && self.generate_with_gates(*request, sink) {
            return;
        }
        let sieve = Sieve::new(movers, request.onto);
        let context = &mut Context {
            ground: self.ground_inlined(side),
            safety: Safety::unconcerned(),
            sieve,
            onto: request.onto,
        };
        self.assess(movers, context.ground.landings(true, true) & request.onto, &mut context.safety);
        if !tables.plan.screens.is_empty() {
            self.set_screens(&tables.plan.screens, &mut context.sieve);
        }
        let gated = if tables.batches.gates.is_empty() { B::EMPTY } else { self.ask_gates(&mut context.ground) };
        let Context { ground, safety, sieve, .. } = &*context;

        let unusual = sieve.careful_from | safety.tried_from;
        let takers = if ground.passed.any() { self.en_passant_takers(ground.passed, side) } else { B::EMPTY };
        let mut careful = unusual | takers | gated | safety.involved | self.state.of_kinds(&tables.batches.irregular);
        if (movers & tables.promoting_from).any() {
            let promoters = self.allowed(tables.plan.promoters, 0);
            for &(kind, from) in &tables.batches.promoting {
                careful |= self.state.by_kind[kind] & from & promoters;
            }
        }
        if safety.doubtful.any() {
            careful = !B::EMPTY;
        }
        let unusual_to = (sieve.careful_to | safety.tried_to) & sieve.allowed & (ground.open | ground.prey);
        if unusual_to.any() {
            let pieces = sieve.movers & !careful;
            careful |= self.reaching(&tables.batches, pieces, &ground.limited_to(unusual_to));
        }

        let easy = sieve.movers & !careful;
        let safe_ground = ground.limited_to(safety.certain & sieve.allowed);
        let mut unshifted = easy;
        for group in &tables.batches.shifted {
            let pieces = easy & self.state.by_kind[group.kind];
            unshifted &= !pieces;
            let pieces = pieces & self.allowed(group.origins, 0);
            for shift in &group.shifts {
                let targets = shifted(shift, pieces, &safe_ground);
                sink.each(targets, |to| Step::new(Tag::Plain, (to as i32 - shift.delta) as usize, to));
            }
        }
        for batch in if unshifted.any() { &tables.batches.tabled[..] } else { &[] } {
            let pieces = easy & self.state.of_kinds(&batch.kinds);
            if pieces.is_empty() {
                continue;
            }
            let landings = batch.landings.among(safe_ground.open, safe_ground.prey);
            match &batch.guards {
                None => self.batch_moves(&batch.component, pieces, landings, sink),
                Some(guards) => self.guarded_moves(&batch.component, guards, pieces, landings, sink),
            }
        }

        for from in (sieve.movers & careful).iter() {
            if sink.is_satisfied() {
                return;
            }
            let kind = &tables.kinds[self.state.squares[from].kind()];
            if !(kind.is_simple || kind.is_simple_if_shut && ground.shut_out.has(from)) || takers.has(from) {
                self.unusual_moves(kind, from, context, sink);
                continue;
            }
            let targets = self.state.covers.plain_targets(&kind.moveset, from, ground);
            if (targets & unusual_to).any() || unusual.has(from) {
                self.sifted_moves(kind, from, targets & sieve.allowed, context, sink);
                continue;
            }
            let sorted = self.safe_among(safety, B::bit(from), targets & sieve.allowed);
            self.hand_over(kind, from, sorted.safe, sink);
            if sorted.unsure.any() {
                self.settle_each(from, sorted.unsure, B::EMPTY, sink);
            }
        }

        // A king with no room beside it need not look for partners.
        let rights = self.state.head.castling;
        for king in self.state.among(&tables.plan.castling_kings, movers & rights).iter() {
            if (tables.castling_lines[king].1 & (rights | !ground.occupied)).any() && request.onto == !B::EMPTY {
                self.castlings(B::bit(king), Some(safety), sink);
            }
        }
        if request.with_drops && !tables.plan.drops.is_empty() && !sink.is_satisfied() {
            self.drops(safety, sink);
        }
    }

    /// Gives the pieces that have a gate open, and notes those whose gates are all shut.
    #[inline(never)]
    fn ask_gates(&mut self, ground: &mut Ground<B>) -> B {
        let batches = &self.tables().batches;
        let mut open = B::EMPTY;
        for (gate, kinds) in &batches.gates {
            let allowed = self.set_now(*gate);
            if allowed.any() {
                open |= allowed & self.state.of_kinds(kinds);
            }
        }
        ground.shut_out = self.state.of_kinds(&batches.wholly_gated) & !open;
        open
    }

    /// The moves of pieces that nothing hinders. The shape is settled outside the loop over them.
    #[inline(always)]
    fn batch_moves(&mut self, component: &Component<B>, pieces: B, landings: B, sink: &mut Sink) {
        let occupied = self.state.occupied;
        match &component.shape {
            Shape::Leap => sink.moves_of(
                pieces,
                #[inline(always)]
                |from| component.reach[from] & landings,
            ),
            Shape::Slide(lines)
                if B::WORDS == 1
                    && let Some(cross) = lines.only_cross() =>
            {
                sink.moves_of(
                    pieces,
                    #[inline(always)]
                    |from| cross.slide(from, occupied) & component.reach[from] & landings,
                )
            }
            _ => {
                let mut answers = self.state.covers.of(component);
                sink.moves_of(
                    pieces,
                    #[inline(always)]
                    |from| answers.recall(from, occupied) & landings,
                )
            }
        }
    }

    /// The same under guards, which are alike for all the pieces.
    #[inline(never)]
    fn guarded_moves(&mut self, component: &Component<B>, guards: &Guards, pieces: B, landings: B, sink: &mut Sink) {
        accelerated::<B, _>(
            #[inline(always)]
            || {
                let pieces = pieces & self.allowed(guards.origins, 0);
                if pieces.is_empty() {
                    return;
                }
                let occupied = self.state.occupied;
                let landings = landings & self.allowed(guards.targets, 0);
                let barred = occupied & !self.allowed(guards.hurdles, 0);
                sink.moves_of(
                    pieces,
                    #[inline(always)]
                    |from| match self.state.covers.covers(component, from, occupied) & landings {
                        targets if targets.is_empty() || barred.is_empty() => targets,
                        targets => targets & short_of(component, from, barred),
                    },
                );
            },
        );
    }

    /// Those of some batched pieces that might land anywhere on this ground.
    #[inline(never)]
    fn reaching(&mut self, batches: &Batches<B>, pieces: B, ground: &Ground<B>) -> B {
        accelerated::<B, _>(
            #[inline(always)]
            || {
                let mut found = B::EMPTY;
                for group in &batches.shifted {
                    let pieces = pieces & self.state.by_kind[group.kind] & self.allowed(group.origins, 0);
                    group.shifts.iter().for_each(|shift| found |= shifted(shift, pieces, ground).slid(-shift.delta));
                }
                for batch in &batches.tabled {
                    let component = &*batch.component;
                    let landings = batch.landings.among(ground.open, ground.prey);
                    for from in (pieces & !found & self.state.of_kinds(&batch.kinds)).iter() {
                        if (component.reach[from] & landings).any()
                            && (self.state.covers.covers(component, from, ground.occupied) & landings).any()
                        {
                            found.toggle(from);
                        }
                    }
                }
                found
            },
        )
    }

    /// The moves of a piece that tables alone do not give, or that some rule has a say in.
    #[inline(never)]
    fn unusual_moves(&mut self, kind: &KindTables<B>, from: usize, context: &Context<B>, sink: &mut Sink) {
        accelerated::<B, _>(
            #[inline(always)]
            || self.hand_over_all(kind, from, context, sink),
        );
    }

    #[inline(always)]
    fn hand_over_all(&mut self, kind: &KindTables<B>, from: usize, context: &Context<B>, sink: &mut Sink) {
        let plan = self.plan();
        let here = B::bit(from);
        let Targets { plain, mut shots, en_passant, sweeps } =
            self.inlined_targets(&kind.moveset, from, &context.ground);
        let offered = plain & context.onto;
        // Screens speak of a piece of one square that leaves it.
        let unscreened = match () {
            _ if kind.is_block && !plan.screens.is_empty() => offered,
            _ if context.sieve.is_idle && !plan.bans_read_victim => B::EMPTY,
            _ => offered & here,
        };
        let is_staying_safe =
            !context.safety.is_checked && !context.safety.tried_from.has(from) && kind.promotion.is_none();
        let tried = if is_staying_safe { unscreened } else { unscreened | offered & here };
        let rest = offered & !tried;
        sink.each(rest & here, |to| Step::new(Tag::Plain, from, to));
        let leaving = rest & !here & context.sieve.allowed;
        if context.sieve.is_idle && context.safety.is_idle() && kind.promotion.is_none() {
            sink.each(leaving, |to| Step::new(Tag::Plain, from, to));
        } else if leaving.any() {
            self.sifted_moves(kind, from, leaving, context, sink);
        }
        if plan.is_lawless() && kind.promotion.is_none() {
            sink.each(shots, |victim| Step::new(Tag::Sweep, from, from).with_extra(victim));
            shots = B::EMPTY;
        }
        if (tried | en_passant | shots).any() || !sweeps.is_empty() {
            self.try_each(from, &Targets { plain: tried, shots, en_passant, sweeps }, sink);
        }
    }

    /// One piece's plain moves, past the screens.
    #[inline(never)]
    fn sifted_moves(&mut self, kind: &KindTables<B>, from: usize, targets: B, context: &Context<B>, sink: &mut Sink) {
        accelerated::<B, _>(
            #[inline(always)]
            || self.hand_over_sifted(kind, from, targets, context, sink),
        );
    }

    #[inline(always)]
    fn hand_over_sifted(
        &mut self,
        kind: &KindTables<B>,
        from: usize,
        mut targets: B,
        context: &Context<B>,
        sink: &mut Sink,
    ) {
        let Context { safety, sieve, .. } = context;
        let sifted = self.sift(sieve, kind, from, targets);
        targets &= !sifted.banned;
        let mut tried = if safety.tried_from.has(from) { targets } else { targets & (sifted.tried | safety.tried_to) };
        if let Some(promotion) = kind.promotion.as_ref().filter(|promotion| promotion.is_risky) {
            tried |= targets & promotion.onto[from];
        }
        let sorted = self.safe_among(safety, B::bit(from), targets & !tried);
        self.hand_over(kind, from, sorted.safe & !sifted.asked, sink);
        let tried = tried | sorted.unsure;
        if (tried | sorted.safe & sifted.asked).any() {
            self.settle_each(from, tried, (tried | sorted.safe) & sifted.asked, sink);
        }
    }

    /// Moves that are known to be legal, whatever they promote to.
    #[inline(always)]
    fn hand_over(&mut self, kind: &KindTables<B>, from: usize, targets: B, sink: &mut Sink) {
        let plain = |to| Step::new(Tag::Plain, from, to);
        let Some(promotion) = kind.promotion.as_ref().filter(|promotion| (promotion.onto[from] & targets).any()) else {
            return sink.each(targets, plain);
        };
        let Some(fixed) = &promotion.fixed else {
            return targets.iter().for_each(|to| self.each_promotion(plain(to), &mut |_, step| sink.one(step)));
        };
        sink.each(targets & !fixed.compulsory[from], plain);
        for (choices, onto) in &fixed.choices {
            choices.iter().for_each(|&choice| sink.each(targets & onto[from], |to| plain(to).choosing(choice)));
        }
    }
}
