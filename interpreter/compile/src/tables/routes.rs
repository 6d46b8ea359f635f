//! Tables for paths that bend or count: every way to go is a pattern of empty and taken squares.

use smallvec::SmallVec;
use wazir_model::board::Bits;
use wazir_model::rules::{Landing, Leg, Length, Path, Rulebook};

use super::component::fixed;

/// Past this many bytes of routes, paths are walked instead.
const MAX_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pattern<B> {
    pub passes: B,
    /// Those of the passed squares that must be taken; the others must be empty.
    pub hurdles: B,
}

impl<B: Bits> Pattern<B> {
    #[inline(always)]
    pub fn fits(self, occupied: B) -> bool {
        occupied & self.passes == self.hurdles
    }
}

/// A pattern, and where it leads.
type Route<B> = (Pattern<B>, B);

/// The routes from one square.
struct Fan<B> {
    /// All the squares of all its patterns.
    passes: B,
    open: Vec<Route<B>>,
    /// A pattern with hurdles is filed under the lowest, and only looked at when a piece stands there.
    keys: B,
    keyed: Vec<SmallVec<[Route<B>; 1]>>,
}

impl<B: Bits> Fan<B> {
    fn new(routes: Vec<Route<B>>) -> Self {
        let passes = routes.iter().fold(B::EMPTY, |all, (pattern, _)| all | pattern.passes);
        let (open, hopping): (Vec<_>, Vec<_>) = routes.into_iter().partition(|(pattern, _)| pattern.hurdles.is_empty());
        let keys = B::of(hopping.iter().map(|(pattern, _)| pattern.hurdles.lowest()));
        let mut keyed = vec![SmallVec::new(); keys.count() as usize];
        hopping.into_iter().for_each(|route| keyed[place_among(keys, route.0.hurdles.lowest())].push(route));
        Fan { passes, open, keys, keyed }
    }
}

#[inline(always)]
fn place_among<B: Bits>(squares: B, square: usize) -> usize {
    (squares & B::below(square)).count() as usize
}

pub struct Routes<B> {
    from: Vec<Fan<B>>,
    /// By square, and then by each square within its reach in order: the patterns that lead there.
    to: Vec<Vec<SmallVec<[Pattern<B>; 1]>>>,
}

impl<B: Bits> Routes<B> {
    /// Where they lead, and the squares that they look at.
    #[inline(always)]
    pub(crate) fn survey(&self, from: usize, occupied: B) -> (B, B) {
        let fan = &self.from[from];
        let mut covered = B::EMPTY;
        let mut add = |routes: &[(Pattern<B>, B)]| {
            for &(pattern, targets) in routes {
                covered |= if pattern.fits(occupied) { targets } else { B::EMPTY };
            }
        };
        add(&fan.open);
        for key in (fan.keys & occupied).iter() {
            add(&fan.keyed[place_among(fan.keys, key)]);
        }
        (covered, fan.passes)
    }

    /// `target` is in `reach`, which is that of `from`.
    #[inline(always)]
    pub(crate) fn leading_to(&self, from: usize, target: usize, reach: B) -> &[Pattern<B>] {
        &self.to[from][place_among(reach, target)]
    }

    /// Fills in `reach` too. `None` if there are too many routes, or one returns to its start.
    pub(crate) fn new(paths: &[Path], rules: &Rulebook, reach: &mut [B]) -> Option<Self> {
        let mut finder = Finder { rules, from: 0, found: Vec::new(), budget: MAX_BYTES / size_of::<(Pattern<B>, B)>() };
        let origins: Vec<B> = paths.iter().map(|path| fixed(&path.origins, rules)).collect();
        let mut routes = Routes { from: Vec::new(), to: Vec::new() };
        for (from, reach) in reach.iter_mut().enumerate() {
            finder.from = from;
            for (path, _) in paths.iter().zip(&origins).filter(|(_, origins)| origins.has(from)) {
                finder.follow(&path.legs, from, 0, (B::EMPTY, B::EMPTY))?;
            }
            *reach = finder.found.iter().fold(B::EMPTY, |all, &(_, targets)| all | targets);
            let mut to = vec![SmallVec::new(); reach.count() as usize];
            for &(pattern, targets) in &finder.found {
                targets.iter().for_each(|target| to[place_among(*reach, target)].push(pattern));
            }
            routes.to.push(to);
            routes.from.push(Fan::new(std::mem::take(&mut finder.found)));
        }
        Some(routes)
    }
}

struct Finder<'r, B> {
    rules: &'r Rulebook,
    from: usize,
    found: Vec<Route<B>>,
    budget: usize,
}

impl<B: Bits> Finder<'_, B> {
    /// Lists every way to go on from `at`.
    fn follow(&mut self, legs: &[Leg], at: usize, before: u8, (mut empty, hurdles): (B, B)) -> Option<()> {
        let (leg, rest) = legs.split_first()?;
        let (least, most) =
            if let Length::Between(least, most) = leg.length { (least, most) } else { (before, before) };
        for (distance, square) in (1..=most).zip(self.rules.topology.ray(at, leg.step)) {
            (square != self.from).then_some(())?;
            let here = B::bit(square);
            if distance >= least && (leg.zones.is_empty() || fixed::<B>(&leg.zones, self.rules).has(square)) {
                self.budget = self.budget.checked_sub(1)?;
                match leg.landing {
                    _ if rest.is_empty() => self.add(empty, hurdles, here),
                    Landing::Hurdle => self.follow(rest, square, distance, (empty, hurdles | here))?,
                    Landing::Over => self.follow(rest, square, distance, (empty, hurdles))?,
                    _ => self.follow(rest, square, distance, (empty | here, hurdles))?,
                }
            }
            empty |= here;
        }
        Some(())
    }

    fn add(&mut self, empty: B, hurdles: B, target: B) {
        let pattern = Pattern { passes: empty | hurdles, hurdles };
        match self.found.iter_mut().rev().take(16).find(|(known, _)| *known == pattern) {
            _ if (empty & hurdles).any() => {}
            Some((_, targets)) => *targets |= target,
            None => self.found.push((pattern, target)),
        }
    }
}
