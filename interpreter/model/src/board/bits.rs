//! Sets of squares, one bit each, in as few machine words as the board needs.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// A set wide enough for every board.
pub type Squares = Wide<11>;

/// A set for boards of up to 256 cells. In a browser, one width fewer is so much less to download.
pub type Squares256 = Wide<{ if cfg!(target_family = "wasm") { Squares::WORDS } else { 4 } }>;

pub trait Bits:
    Copy
    + Eq
    + Hash
    + Debug
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const EMPTY: Self;
    const WORDS: usize;

    fn bit(index: usize) -> Self;
    /// Every index smaller than this one.
    fn below(index: usize) -> Self;
    fn has(self, index: usize) -> bool;
    fn count(self) -> u32;
    /// The smallest member of a set that is not empty.
    fn lowest(self) -> usize;
    /// The largest member of a set that is not empty.
    fn highest(self) -> usize;
    fn without_lowest(self) -> Self;
    /// Adds `delta` to every index.
    fn shifted(self, delta: i32) -> Self;
    fn word(self, index: usize) -> u64;
    fn from_words(word: impl Fn(usize) -> u64) -> Self;

    /// Like [`Bits::shifted`], where what leaves one end may come in at the other.
    #[inline(always)]
    fn slid(self, delta: i32) -> Self {
        self.shifted(delta)
    }

    /// From the highest member of `down` to the lowest of `up`, both included; an empty set sets no bound.
    #[inline(always)]
    fn span(down: Self, up: Self) -> Self {
        let from_down = if down.is_empty() { !Self::EMPTY } else { !Self::below(down.highest()) };
        if up.is_empty() { from_down } else { from_down & !Self::above(up.lowest()) }
    }

    #[inline(always)]
    fn above(index: usize) -> Self {
        !(Self::below(index) | Self::bit(index))
    }

    /// The indices strictly between two others.
    #[inline(always)]
    fn inside(one: usize, other: usize) -> Self {
        Self::below(one.max(other)) & Self::above(one.min(other))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn toggle(&mut self, index: usize) {
        *self ^= Self::bit(index);
    }

    #[inline(always)]
    fn insert(&mut self, index: usize) {
        *self |= Self::bit(index);
    }

    #[inline(always)]
    fn iter(self) -> Members<Self> {
        Members { set: self, word: self.word(0), place: 0 }
    }

    #[inline]
    fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        members.into_iter().for_each(|index| set.insert(index));
        set
    }

    fn resized<Other: Bits>(self) -> Other {
        Other::from_words(|index| if index < Self::WORDS { self.word(index) } else { 0 })
    }
}

/// Runs a short task in line. On the widest sets, a call costs little beside it, and a copy of its code much.
#[inline(always)]
pub fn inline_unless_wide<B: Bits, T>(task: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn called<T>(task: impl FnOnce() -> T) -> T {
        task()
    }
    if const { B::WORDS == Squares::WORDS } { called(task) } else { task() }
}

pub struct Members<B> {
    set: B,
    /// What is left of the word at this place.
    word: u64,
    place: usize,
}

impl<B: Bits> Iterator for Members<B> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            if self.place + 1 >= B::WORDS {
                return None;
            }
            self.place += 1;
            self.word = self.set.word(self.place);
        }
        let index = self.word.lowest();
        self.word = self.word.without_lowest();
        Some(if B::WORDS == 1 { index } else { 64 * self.place + index })
    }
}

macro_rules! integer_bits {
    ($integer:ty) => {
        impl Bits for $integer {
            const EMPTY: Self = 0;
            const WORDS: usize = Self::BITS as usize / 64;

            #[inline(always)]
            fn bit(index: usize) -> Self {
                1 << index
            }
            #[inline(always)]
            fn below(index: usize) -> Self {
                (1 << index) - 1
            }
            #[inline(always)]
            fn has(self, index: usize) -> bool {
                self >> index & 1 != 0
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }
            #[inline(always)]
            fn highest(self) -> usize {
                (self | 1).ilog2() as usize
            }
            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
            #[inline(always)]
            fn shifted(self, delta: i32) -> Self {
                if delta >= 0 { self << delta } else { self >> -delta }
            }
            #[inline(always)]
            fn slid(self, delta: i32) -> Self {
                self.rotate_left(delta as u32)
            }
            #[inline(always)]
            fn span(down: Self, up: Self) -> Self {
                // The borrow runs from the highest bit of `down` to the lowest of `up`.
                up ^ up.wrapping_sub(Self::bit(down.highest()))
            }
            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                (self >> (64 * index)) as u64
            }
            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                (0..Self::WORDS).fold(0, |set, index| set | Self::from(word(index)) << (64 * index))
            }
        }
    };
}
integer_bits!(u64);
integer_bits!(u128);

#[derive(Debug, Clone, Copy, Eq, PartialOrd, Ord)]
pub struct Wide<const N: usize>([u64; N]);

impl<const N: usize> PartialEq for Wide<N> {
    // The derived comparison becomes a call to `memcmp`.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |difference, (one, other)| difference | (one ^ other)) == 0
    }
}

impl<const N: usize> Hash for Wide<N> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

macro_rules! wide_operator {
    ($operator:ident $method:ident, $assigning:ident $assign:ident) => {
        impl<const N: usize> $operator for Wide<N> {
            type Output = Self;
            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
        impl<const N: usize> $assigning for Wide<N> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                for index in 0..N {
                    self.0[index].$assign(other.0[index]);
                }
            }
        }
    };
}
wide_operator!(BitAnd bitand, BitAndAssign bitand_assign);
wide_operator!(BitOr bitor, BitOrAssign bitor_assign);
wide_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl<const N: usize> Not for Wide<N> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self::from_words(|index| !self.0[index])
    }
}

impl<const N: usize> Bits for Wide<N> {
    const EMPTY: Self = Wide([0; N]);
    const WORDS: usize = N;

    #[inline]
    fn bit(index: usize) -> Self {
        Self::from_words(|word| u64::from(word == index / 64) << (index % 64))
    }
    #[inline]
    fn below(index: usize) -> Self {
        Self::from_words(|word| match word.cmp(&(index / 64)) {
            std::cmp::Ordering::Less => !0,
            std::cmp::Ordering::Equal => u64::below(index % 64),
            std::cmp::Ordering::Greater => 0,
        })
    }
    #[inline]
    fn has(self, index: usize) -> bool {
        self.0[index / 64].has(index % 64)
    }
    #[inline]
    fn toggle(&mut self, index: usize) {
        self.0[index / 64].toggle(index % 64);
    }
    #[inline]
    fn insert(&mut self, index: usize) {
        if let Some(word) = self.0.get_mut(index / 64) {
            word.insert(index % 64);
        }
    }
    #[inline]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
    #[inline]
    fn lowest(self) -> usize {
        self.0.iter().position(|&word| word != 0).map_or(0, |index| index * 64 + self.0[index].lowest())
    }
    #[inline]
    fn highest(self) -> usize {
        self.0.iter().rposition(|&word| word != 0).map_or(0, |index| index * 64 + self.0[index].highest())
    }
    #[inline]
    fn without_lowest(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word = word.without_lowest();
        }
        self
    }
    #[inline]
    fn shifted(self, delta: i32) -> Self {
        let (words, bits) = (delta.div_euclid(64), delta.rem_euclid(64));
        let source = |index: i32| u128::from(self.0.get(index as usize).copied().unwrap_or(0));
        Self::from_words(|index| {
            let index = index as i32 - words;
            ((source(index) << 64 | source(index - 1)) << bits >> 64) as u64
        })
    }
    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0[index]
    }
    #[inline]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        Wide(std::array::from_fn(word))
    }
}
