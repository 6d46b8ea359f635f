//! Tables for the functions that follow a direction from a square.

use std::sync::Arc;

use wazir_model::board::{Bits, Offset, Topology};
use wazir_model::rules::{Frame, Scalar, ScalarFunction, index};

use super::{Lowerer, MAX_TABLED};
use crate::context::{Number, Run};

/// The lines from each square through the squares that touch it.
pub(super) struct Rays<B> {
    size: usize,
    /// By [`Offset::unit_index`]: where its rays start. A direction that wraps has none.
    starts: [u16; Offset::UNITS],
    /// The same by two squares, for the direction from one to the other.
    starts_by_pair: Vec<u16>,
    /// The part toward lower indices and that toward higher ones, of which one is empty.
    rays: Vec<[B; 2]>,
}

impl<B: Bits> Rays<B> {
    fn new(topology: &Topology) -> Self {
        let size = topology.size();
        let mut starts = [u16::MAX; Offset::UNITS];
        let mut starts_by_pair = vec![u16::MAX; if size <= MAX_TABLED { size * size } else { 0 }];
        let mut rays = Vec::new();
        for step in topology.neighbours().into_iter().filter(|&step| topology.is_straight(step)) {
            let Some(unit) = Offset::unit_index(step.packed()) else { continue };
            starts[unit] = rays.len() as u16;
            for from in 0..size {
                let ray = B::of(topology.ray(from, step));
                rays.push([B::below(from) & ray, B::above(from) & ray]);
                if !starts_by_pair.is_empty() {
                    ray.iter().for_each(|to| starts_by_pair[from * size + to] = starts[unit]);
                }
            }
        }
        Rays { size, starts, starts_by_pair, rays }
    }
}

/// A direction, as code.
pub(super) struct Heading<B> {
    pub direction: Number<B>,
    /// The slots of two squares, if it is the direction from one to the other and the table has that.
    ends: Option<[usize; 2]>,
    rays: Arc<Rays<B>>,
}

impl<B: Bits> Heading<B> {
    /// None if the tables do not have it.
    #[inline(always)]
    pub fn ray(&self, from: usize, run: &mut Run<B>, frame: &mut Frame<B>) -> Option<[B; 2]> {
        let Rays { size, starts, starts_by_pair, rays } = &*self.rays;
        let start = match self.ends {
            Some([one, other]) => starts_by_pair[index(frame.scalars[one])? * size + index(frame.scalars[other])?],
            None => starts[Offset::unit_index(self.direction.get(run, frame))?],
        };
        rays.get(usize::from(start) + from).copied()
    }
}

impl<B: Bits> Lowerer<'_, B> {
    pub(super) fn heading(&mut self, direction: &Scalar) -> Heading<B> {
        let rays = Arc::clone(self.rays.get_or_insert_with(|| Arc::new(Rays::new(&self.rules.topology))));
        let ends = match direction {
            Scalar::Call(function)
                if let ScalarFunction::Direction { from: Scalar::Local(one), to: Scalar::Local(other) } =
                    **function =>
            {
                Some([one, other]).filter(|_| !rays.starts_by_pair.is_empty())
            }
            _ => None,
        };
        Heading { direction: self.scalar(direction), ends, rays }
    }
}
