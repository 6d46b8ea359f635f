//! What the rules about moves come to in one position.

use smallvec::SmallVec;
use wazir_compile::plan::{Screen, Verdict};
use wazir_compile::tables::KindTables;
use wazir_model::board::Bits;
use wazir_model::rules::{Frame, slot};

use crate::context::Run;

/// Up to so many targets, it is quicker to find the pieces that reach them than to take every origin's piece alone.
const FEW_TARGETS: u32 = 16;

pub(crate) struct Sieve<'a, B> {
    /// No screen's gate is open.
    pub is_idle: bool,
    /// The pieces that may move at all, and the squares that any may go to.
    pub movers: B,
    pub allowed: B,
    /// A piece that stands on one of the first, or reaches one of the second, is taken alone.
    pub careful_from: B,
    pub careful_to: B,
    /// The screens that masks could not settle for all pieces, with their origins and targets.
    open: SmallVec<[(&'a Screen, B, B); 2]>,
}

/// What the screens make of one piece's targets.
pub(crate) struct Sifted<B> {
    pub banned: B,
    pub asked: B,
    pub tried: B,
}

impl<B: Bits> Sieve<'_, B> {
    #[inline(always)]
    pub fn new(movers: B, allowed: B) -> Self {
        Sieve { is_idle: true, movers, allowed, careful_from: B::EMPTY, careful_to: B::EMPTY, open: SmallVec::new() }
    }
}

impl<'a, B: Bits> Run<'a, B> {
    #[inline(never)]
    pub(crate) fn set_screens(&mut self, screens: &'a [Screen], sieve: &mut Sieve<'a, B>) {
        let mut shut = None;
        for screen in screens {
            if shut == Some(screen.gate) || !self.holds_now(screen.gate) {
                shut = Some(screen.gate);
                continue;
            }
            sieve.is_idle = false;
            let mut from = self.set_now(screen.from) & sieve.movers;
            if let Some(test) = screen.origin_test {
                let mut frame = Frame::default();
                from = B::of(from.iter().filter(|&origin| {
                    frame.scalars[slot::FROM] = origin as i32;
                    self.holds(test, &mut frame)
                }));
            }
            let to = self.set_now(screen.to);
            let is_whole = screen.verdict == Verdict::Banned && screen.pairs.is_none() && screen.checks.is_none();
            if is_whole && screen.is_about_origins {
                sieve.movers &= !from;
            } else if is_whole && from == sieve.movers {
                sieve.allowed &= !to;
            } else if from.any() {
                sieve.open.push((screen, from, to));
                if let Some(side) = screen.checks {
                    // A promotion, too, may give check from anywhere.
                    let promoting = self.state.of_kinds(&self.tables().promoting_kinds) & self.tables().promoting_from;
                    sieve.careful_from |= from & (self.sightlines(side).pinned | promoting);
                    sieve.careful_to |= to & self.checking_squares(side);
                } else if (to & !self.state.occupied).count() <= FEW_TARGETS {
                    sieve.careful_to |= to
                } else {
                    sieve.careful_from |= from
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn sift(&mut self, sieve: &Sieve<B>, kind: &KindTables<B>, from: usize, targets: B) -> Sifted<B> {
        let mut sifted = Sifted { banned: B::EMPTY, asked: B::EMPTY, tried: B::EMPTY };
        for &(screen, _, to) in sieve.open.iter().filter(|(_, origins, _)| origins.has(from)) {
            let mut caught = targets & to;
            let mut verdict = screen.verdict;
            if let Some(pairs) = screen.pairs.as_ref().filter(|_| caught.any()) {
                match pairs.targets(from, self.rules) {
                    Some(targets) => caught &= targets.resized(),
                    None => verdict = verdict.max(Verdict::Asked),
                }
            }
            if let Some(side) = screen.checks.filter(|_| caught.any()) {
                let checks = self.checks_by(self.state.squares[from], side, B::bit(from), caught);
                let promoting = kind.promotion.as_ref().map_or(B::EMPTY, |promotion| promotion.onto[from]);
                let may_discover = self.sightlines(side).pinned.has(from);
                sifted.asked |= if may_discover { caught } else { checks.possible | caught & promoting };
                caught = checks.direct & !promoting;
            }
            match verdict {
                Verdict::Banned => sifted.banned |= caught,
                Verdict::Asked => sifted.asked |= caught,
                Verdict::Tried => sifted.tried |= caught,
            }
        }
        sifted
    }
}
