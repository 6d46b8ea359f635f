//! The squares of each kind's pieces, and short lists of kinds to gather them by.

use std::ops::Index;
use std::sync::Arc;

use super::{Bits, MAX_KINDS};

/// With a power of two, an index needs a mask and no test of its bounds.
const ROOM: usize = (MAX_KINDS + 1).next_power_of_two();
/// A kind that no game has.
const NO_KIND: u16 = ROOM as u16 - 1;
/// With more, a move would spend more on them than they save.
const MAX_GROUPS: usize = 32;

/// Long lists of kinds that are asked for in every position. Each has a set of its own, which is kept up to date as
/// if it were one more kind.
#[derive(Default)]
pub struct Groups {
    kind_count: usize,
    lists: Vec<Kinds>,
    /// By kind: the groups that it is in.
    memberships: Vec<Vec<u16>>,
}

impl Groups {
    pub fn new(kind_count: usize) -> Groups {
        Groups { kind_count, ..Groups::default() }
    }

    /// Puts a group in the place of a list that is long, while there is room.
    pub fn shorten(&mut self, kinds: &mut Kinds) {
        let room = MAX_GROUPS.min(usize::from(NO_KIND) - self.kind_count);
        if !kinds.rest.is_empty() && (self.lists.len() < room || self.lists.contains(kinds)) {
            *kinds = Kinds::from_iter([self.place_of(kinds.clone())]);
        }
    }

    /// The one set that holds these kinds' pieces. There is always room for the first group.
    pub fn place_of(&mut self, kinds: Kinds) -> usize {
        if let [only, NO_KIND] = kinds.pair {
            return only.into();
        }
        let place = self.lists.iter().position(|list| *list == kinds).unwrap_or(self.lists.len());
        if place == self.lists.len() {
            self.memberships.resize(self.kind_count, Vec::new());
            for &kind in kinds.pair.iter().chain(kinds.rest.as_flattened()).filter(|&&kind| kind != NO_KIND) {
                self.memberships[usize::from(kind)].push((self.kind_count + place) as u16);
            }
            self.lists.push(kinds);
        }
        self.kind_count + place
    }
}

#[derive(Debug, Clone)]
pub struct ByKind<B> {
    sets: Box<[B; ROOM]>,
    memberships: Arc<[Vec<u16>]>,
}

impl<B: Bits> ByKind<B> {
    pub fn new(groups: &Groups) -> Self {
        ByKind { sets: Box::new([B::EMPTY; ROOM]), memberships: groups.memberships.as_slice().into() }
    }

    #[inline(always)]
    pub fn flip(&mut self, kind: usize, squares: B) {
        self.sets[kind % ROOM] ^= squares;
        if let Some(groups) = self.memberships.get(kind) {
            groups.iter().for_each(|&group| self.sets[usize::from(group) % ROOM] ^= squares);
        }
    }

    /// The squares of all these kinds' pieces.
    #[inline(always)]
    pub fn gather(&self, kinds: &Kinds) -> B {
        let both = |[one, other]: [u16; 2]| self[one.into()] | self[other.into()];
        let mut squares = both(kinds.pair);
        if !kinds.rest.is_empty() {
            let mut rest = &kinds.rest[..];
            while let [pair, others @ ..] = rest {
                squares |= both(*pair);
                rest = others;
            }
        }
        squares
    }
}

impl<B> Index<usize> for ByKind<B> {
    type Output = B;

    #[inline(always)]
    fn index(&self, kind: usize) -> &B {
        &self.sets[kind % ROOM]
    }
}

/// A list of kinds that is nearly always one or two long, which then takes no loop to gather.
#[derive(Clone, PartialEq)]
pub struct Kinds {
    pair: [u16; 2],
    rest: Vec<[u16; 2]>,
}

impl Default for Kinds {
    fn default() -> Self {
        Kinds { pair: [NO_KIND; 2], rest: Vec::new() }
    }
}

impl Kinds {
    pub fn push(&mut self, kind: usize) {
        let kind = kind as u16;
        match self.pair.iter_mut().chain(self.rest.as_flattened_mut()).find(|it| [kind, NO_KIND].contains(it)) {
            Some(place) => *place = kind,
            None => self.rest.push([kind, NO_KIND]),
        }
    }
}

impl FromIterator<usize> for Kinds {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
        let mut kinds = Kinds::default();
        members.into_iter().for_each(|kind| kinds.push(kind));
        kinds
    }
}
