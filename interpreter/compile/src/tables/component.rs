//! A component is a group of paths that one sort of table can answer. Moves and attacks both read it,
//! so the two cannot drift apart.

use std::sync::Arc;

use wazir_model::board::{Bits, Offset, Topology, inline_unless_wide};
use wazir_model::rules::{Guard, Landing, Leg, Length, Path, Rulebook, UNLIMITED};

use super::lines::Lines;
use super::routes::Routes;
use super::touched::touched;

pub struct Component<B> {
    pub shape: Shape<B>,
    /// By square: where a piece there could ever land. For walked paths, every square that they could touch.
    pub reach: Vec<B>,
    /// By square: the squares whose reach holds it.
    pub sources: Arc<[B]>,
    /// By square: its sources, and those of the squares around it.
    pub sources_around: Arc<[B]>,
    /// Whatever it reaches could reach it back.
    pub is_symmetric: bool,
    /// With a square added, it tells apart the game's components that pieces in the way can change.
    pub first_slot: usize,
}

// A plain tag is quicker to read than one that hides in a field.
#[repr(u8)]
pub enum Shape<B> {
    Leap,
    Slide(Lines<B>),
    Hop {
        lines: Lines<B>,
        hurdles: usize,
        runs_on: bool,
    },
    Routes(Routes<B>),
    /// No table fits: these are followed leg by leg.
    Walk(Vec<Path>),
}

/// One way to a square, and what keeps it from being open now.
pub struct Gap<B> {
    pub passes: B,
    /// Those of the passed squares that must be taken; the others must be empty.
    pub hurdles: B,
    pub blockers: B,
    pub missing: B,
}

/// Which table suits a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Class {
    Leap,
    /// With the leap that it repeats.
    Slide([i32; 3]),
    /// With that, the number of hurdles, and whether it runs on beyond the last.
    Hop([i32; 3], usize, bool),
    Routes,
}

impl Class {
    /// For a path that captures only where it ends.
    pub fn of(legs: &[Leg], topology: &Topology) -> Class {
        let endless = Length::Between(1, UNLIMITED);
        let Some((last, way)) = legs.split_last() else { return Class::Routes };
        let is_hurdle = |leg: &Leg| *leg == Leg::new(last.step, endless, Landing::Hurdle);
        let is_near_hurdle = |leg: &Leg| {
            matches!(leg.length, Length::Between(1, _)) && is_hurdle(&Leg { length: endless, ..leg.clone() })
        };
        let leap = topology.shape.lattice.leap_of(last.step);
        match last.length {
            Length::Between(1, 1) | Length::Stay if way.is_empty() => Class::Leap,
            // Across a seam, indices neither rise nor fall steadily.
            _ if !topology.is_straight(last.step) => Class::Routes,
            Length::Between(least, most) if way.is_empty() && least != most => Class::Slide(leap),
            length @ Length::Between(1, 1 | UNLIMITED) if way.iter().all(is_hurdle) => {
                Class::Hop(leap, way.len(), length == endless)
            }
            Length::Between(1, 1) if matches!(way, [only] if is_near_hurdle(only)) => Class::Hop(leap, 1, false),
            _ => Class::Routes,
        }
    }
}

impl<B: Bits> Component<B> {
    /// Where a piece on `from` can land, whatever stands there, and the squares whose contents decide that. Walked
    /// paths give nothing.
    #[inline(always)]
    pub fn survey(&self, from: usize, occupied: B) -> (B, B) {
        let (covered, seen) = match &self.shape {
            Shape::Leap => (!B::EMPTY, B::EMPTY),
            Shape::Slide(lines) => {
                let covered = lines.slide(from, occupied);
                (covered, covered)
            }
            Shape::Hop { lines, hurdles: 1, runs_on } => lines.hop_once(from, occupied, *runs_on),
            Shape::Hop { lines, hurdles, runs_on } => {
                (lines.hop_several(from, occupied, *hurdles, *runs_on), !B::EMPTY)
            }
            Shape::Routes(routes) => routes.survey(from, occupied),
            Shape::Walk(_) => (B::EMPTY, B::EMPTY),
        };
        (covered & self.reach[from], seen)
    }

    /// Whether it covers `target`, which is within its reach.
    #[inline(always)]
    pub fn hits(&self, from: usize, target: usize, occupied: B) -> bool {
        inline_unless_wide::<B, _>(
            #[inline(always)]
            || match &self.shape {
                Shape::Leap => true,
                Shape::Slide(lines) => (lines.between(from, target) & occupied).is_empty(),
                Shape::Hop { lines, hurdles, runs_on } => {
                    let between = lines.between(from, target);
                    let last = || if target > from { between.highest() } else { between.lowest() };
                    (between & occupied).count() as usize == *hurdles && (*runs_on || occupied.has(last()))
                }
                Shape::Routes(routes) => {
                    routes.leading_to(from, target, self.reach[from]).iter().any(|pattern| pattern.fits(occupied))
                }
                Shape::Walk(_) => false,
            },
        )
    }

    /// Those of some squares from which it covers `target`.
    #[inline(always)]
    pub fn hitting(&self, target: usize, among: B, occupied: B) -> B {
        let near = among & self.sources[target];
        match &self.shape {
            _ if near.is_empty() => near,
            Shape::Leap => near,
            Shape::Slide(lines) if self.is_symmetric => near & lines.slide(target, occupied),
            _ => self.each_hitting(target, near, occupied),
        }
    }

    #[inline(never)]
    fn each_hitting(&self, target: usize, near: B, occupied: B) -> B {
        B::of(near.iter().filter(|&from| self.hits(from, target, occupied)))
    }

    /// The squares whose contents can decide whether it covers `target`.
    #[inline(always)]
    pub fn depends_on(&self, from: usize, target: usize) -> B {
        inline_unless_wide::<B, _>(
            #[inline(always)]
            || match &self.shape {
                Shape::Leap => B::EMPTY,
                Shape::Slide(lines) | Shape::Hop { lines, .. } => lines.between(from, target),
                Shape::Routes(routes) => routes
                    .leading_to(from, target, self.reach[from])
                    .iter()
                    .fold(B::EMPTY, |passed, pattern| passed | pattern.passes),
                Shape::Walk(_) => self.reach[from],
            },
        )
    }

    /// Visits each way in which it could cover `target`. False, with nothing visited, for a shape with no such list.
    #[inline(always)]
    pub fn each_gap(&self, from: usize, target: usize, occupied: B, mut visit: impl FnMut(Gap<B>)) -> bool {
        let mut visit_pattern = |passes: B, hurdles: B| {
            visit(Gap { passes, hurdles, blockers: passes & occupied & !hurdles, missing: hurdles & !occupied });
        };
        match &self.shape {
            Shape::Hop { lines, hurdles: 1, runs_on: false } => {
                let between = lines.between(from, target);
                visit_pattern(between, B::bit(if target > from { between.highest() } else { between.lowest() }));
            }
            Shape::Routes(routes) => {
                for pattern in routes.leading_to(from, target, self.reach[from]) {
                    visit_pattern(pattern.passes, pattern.hurdles);
                }
            }
            _ => return false,
        }
        true
    }

    /// The empty squares of `way` whose filling would change whether it covers `target`.
    #[inline(always)]
    pub fn turns_on(&self, from: usize, target: usize, way: B, occupied: B, hits: bool) -> B {
        let empty = way & !occupied;
        match self.shape {
            Shape::Hop { .. } if hits => empty,
            Shape::Hop { hurdles, .. } if (way & occupied).count() as usize + 1 != hurdles => B::EMPTY,
            Shape::Hop { runs_on, .. } => {
                let last = if target > from { way.highest() } else { way.lowest() };
                if runs_on || occupied.has(last) { empty } else { B::bit(last) }
            }
            _ => B::of(empty.iter().filter(|&square| self.hits(from, target, occupied | B::bit(square)) != hits)),
        }
    }

    fn new(shape: Shape<B>, reach: Vec<B>, adjacent: &[B]) -> Self {
        let mut sources = vec![B::EMPTY; reach.len()];
        for (from, targets) in reach.iter().enumerate() {
            targets.iter().for_each(|target| sources[target].toggle(from));
        }
        let around = |square: usize| adjacent[square].iter().fold(sources[square], |all, other| all | sources[other]);
        Component {
            shape,
            is_symmetric: reach == sources,
            first_slot: 0,
            sources_around: (0..reach.len()).map(around).collect(),
            reach,
            sources: sources.into(),
        }
    }

    /// Tables for paths whose guards are all fixed. `None` if they must be walked.
    pub(crate) fn tabled(class: Class, paths: &[Path], rules: &Rulebook, adjacent: &[B]) -> Option<Self> {
        let topology = &rules.topology;
        let mut reach = vec![B::EMPTY; topology.size()];
        if class == Class::Routes {
            let routes = Routes::new(paths, rules, &mut reach)?;
            return Some(Component::new(Shape::Routes(routes), reach, adjacent));
        }
        let mut steps: Vec<_> = paths.iter().map(|path| path.last().step.max(-path.last().step)).collect();
        steps.sort();
        steps.dedup();
        // A step too long for the board has no rays, and any delta will do for it.
        let delta = |&step: &Offset| topology.delta(step).abs().min(topology.size() as i32 - 1);
        let deltas: Vec<_> = steps.iter().filter(|_| class != Class::Leap).map(delta).collect();
        let mut lines = Lines::new(&deltas, topology.size(), matches!(class, Class::Hop(..)));
        for path in paths {
            let Leg { step, length, ref zones, .. } = *path.last();
            if length == Length::Stay {
                (fixed::<B>(&path.origins, rules) & fixed(zones, rules))
                    .iter()
                    .for_each(|from| reach[from] |= B::bit(from));
                continue;
            }
            let (least, most) = match (class, path.legs[0].length) {
                (Class::Hop(..), Length::Between(_, most @ ..UNLIMITED)) => (2, usize::from(most) + 1),
                (Class::Hop(_, hurdles, _), _) => (hurdles + 1, usize::MAX),
                (_, Length::Between(least, most)) => (least.into(), most.into()),
                _ => return None,
            };
            let line = steps.binary_search(&step.max(-step)).ok()?;
            let zone = fixed::<B>(zones, rules);
            for from in fixed::<B>(&path.origins, rules).iter() {
                let mut ray = B::EMPTY;
                for (distance, square) in (1..).zip(topology.ray(from, step).take(most)) {
                    ray.toggle(square);
                    if distance >= least && zone.has(square) && !reach[from].has(square) {
                        reach[from].toggle(square);
                    }
                }
                if class != Class::Leap {
                    lines.add(from, line, topology.delta(step) > 0, ray);
                }
            }
        }
        let shape = match class {
            Class::Slide(_) => Shape::Slide(lines),
            Class::Hop(_, hurdles, runs_on) => Shape::Hop { lines, hurdles, runs_on },
            _ => Shape::Leap,
        };
        Some(Component::new(shape, reach, adjacent))
    }

    pub(crate) fn walked(paths: Vec<Path>, unbounded: bool, rules: &Rulebook, adjacent: &[B]) -> Self {
        let board: B = rules.topology.squares.resized();
        let is_unbounded =
            unbounded || paths.len() > 256 || paths.iter().any(|path| path.chain.is_some() || path.jumps());
        let reach = if is_unbounded { vec![board; rules.topology.size()] } else { touched(&paths, rules) };
        Component::new(Shape::Walk(paths), reach, adjacent)
    }
}

/// The squares that the fixed ones among `guards` allow.
pub(crate) fn fixed<B: Bits>(guards: &[Guard], rules: &Rulebook) -> B {
    rules.allowed_by_fixed(guards).resized()
}
