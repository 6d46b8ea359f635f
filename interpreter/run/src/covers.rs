//! Where a component leads from a square. A step changes few squares, so most of the last answers still hold.

use wazir_compile::tables::{Component, Moveset, Shape};
use wazir_model::board::{Bits, inline_unless_wide};

use crate::processor::accelerated;
use crate::walk::Ground;

/// The components of a large game that lie past this are worked out every time.
const MAX_BYTES: usize = 1 << 20;

/// An answer, which holds while the squares that it was `seen` by are `taken` and no others of them.
#[derive(Clone, Copy)]
struct Entry<B> {
    seen: B,
    taken: B,
    covered: B,
}

/// By a component's first slot plus the square.
pub(crate) struct CoverCache<B>(Vec<Entry<B>>);

impl<B> Default for CoverCache<B> {
    fn default() -> Self {
        CoverCache(Vec::new())
    }
}

/// Many copies of a position are never asked for their moves.
impl<B> Clone for CoverCache<B> {
    fn clone(&self) -> Self {
        CoverCache::default()
    }
}

impl<B: Bits> CoverCache<B> {
    /// Where a piece on `from` can land, whatever stands there.
    #[inline(always)]
    pub fn covers(&mut self, component: &Component<B>, from: usize, occupied: B) -> B {
        match &component.shape {
            Shape::Leap => component.reach[from],
            // In one word, two lines take less time than a wrong guess at whether an answer holds.
            Shape::Slide(lines)
                if B::WORDS == 1
                    && let Some(cross) = lines.only_cross() =>
            {
                cross.slide(from, occupied) & component.reach[from]
            }
            _ => self.of(component).recall(from, occupied),
        }
    }

    /// The answers of a component that does not leap.
    #[inline(always)]
    pub fn of<'c>(&'c mut self, component: &'c Component<B>) -> Answers<'c, B> {
        if component.first_slot >= self.0.len() {
            self.grow(component.first_slot + component.reach.len());
        }
        Answers { component, entries: self.0.get_mut(component.first_slot..).unwrap_or_default() }
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        if slots * size_of::<Entry<B>>() <= MAX_BYTES {
            self.0.resize(slots, Entry { seen: B::EMPTY, taken: !B::EMPTY, covered: B::EMPTY });
        }
    }

    /// The moves of a movement that has no guard.
    #[inline(always)]
    pub fn plain_targets(&mut self, moveset: &Moveset<B>, from: usize, ground: &Ground<B>) -> B {
        inline_unless_wide::<B, _>(
            #[inline(always)]
            || {
                let mut targets = B::EMPTY;
                for part in &moveset.parts[..moveset.ungated] {
                    targets |= self.covers(&part.component, from, ground.occupied)
                        & ground.landings(part.moves, part.captures);
                }
                targets
            },
        )
    }
}

/// One component's, by square.
pub(crate) struct Answers<'c, B> {
    component: &'c Component<B>,
    entries: &'c mut [Entry<B>],
}

impl<B: Bits> Answers<'_, B> {
    #[inline(always)]
    pub fn recall(&mut self, from: usize, occupied: B) -> B {
        match self.entries.get_mut(from) {
            Some(entry) if occupied & entry.seen == entry.taken => entry.covered,
            entry => refresh(entry, self.component, from, occupied),
        }
    }
}

#[inline(never)]
fn refresh<B: Bits>(entry: Option<&mut Entry<B>>, component: &Component<B>, from: usize, occupied: B) -> B {
    accelerated::<B, _>(
        #[inline(always)]
        || {
            let (covered, seen) = component.survey(from, occupied);
            if let Some(entry) = entry {
                *entry = Entry { seen, taken: occupied & seen, covered };
            }
            covered
        },
    )
}
