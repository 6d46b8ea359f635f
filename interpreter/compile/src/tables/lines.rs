//! Rays for riders and hoppers. Indices rise or fall steadily along a ray, so the first piece on it is
//! the lowest or the highest bit of a set.

use wazir_model::board::{Bits, inline_unless_wide};

/// For each square and line, the ray toward lower indices and the ray toward higher ones.
pub struct Lines<B> {
    /// Lines come two at a time, as a rook's or a bishop's do; a knight's make two such tables.
    crosses: Vec<Cross<B>>,
}

pub struct Cross<B> {
    rays: Vec<[[B; 2]; 2]>,
    /// By square and line: one step down it and one step up, whether or not those are on the line. Only hoppers have it.
    next: Vec<[[B; 2]; 2]>,
}

/// A line, up to and including the first piece each way.
#[inline(always)]
fn up_to_first<B: Bits>([down, up]: [B; 2], occupied: B) -> B {
    B::span(down & occupied, up & occupied) & (down | up)
}

/// What lies past the `passed` part of a line, up to and including the next piece each way.
#[inline(always)]
fn beyond<B: Bits>(rays: [B; 2], passed: B, occupied: B) -> B {
    up_to_first(rays, occupied & !passed) & !passed
}

impl<B: Bits> Cross<B> {
    /// The squares right behind the first piece each way.
    #[inline(always)]
    fn just_beyond(&self, line: usize, [down, up]: [B; 2], occupied: B) -> B {
        // Where there is no piece, the first or the last index stands in, which has nothing behind it.
        let above = (up & occupied | B::bit(self.next.len() - 1)).lowest();
        self.next[(down & occupied).highest()][line][0] & down | self.next[above][line][1] & up
    }

    #[inline(always)]
    pub fn slide(&self, from: usize, occupied: B) -> B {
        let [one, other] = self.rays[from];
        up_to_first(one, occupied) | up_to_first(other, occupied)
    }
}

impl<B: Bits> Lines<B> {
    /// Empty rays along lines with these steps.
    pub(crate) fn new(deltas: &[i32], squares: usize, hops: bool) -> Self {
        let cross = |deltas: &[i32]| {
            let bit = |index: i32| if (0..squares as i32).contains(&index) { B::bit(index as usize) } else { B::EMPTY };
            let next = |square: i32| {
                [deltas[0], deltas[deltas.len() - 1]].map(|delta| [bit(square - delta), bit(square + delta)])
            };
            Cross {
                rays: vec![[[B::EMPTY; 2]; 2]; squares],
                next: (0..if hops { squares as i32 } else { 0 }).map(next).collect(),
            }
        };
        Lines { crosses: deltas.chunks(2).map(cross).collect() }
    }

    pub(crate) fn add(&mut self, from: usize, line: usize, rises: bool, ray: B) {
        self.crosses[line / 2].rays[from][line % 2][usize::from(rises)] |= ray;
    }

    #[inline(always)]
    pub fn only_cross(&self) -> Option<&Cross<B>> {
        self.crosses.first().filter(|_| self.crosses.len() == 1)
    }

    #[inline(always)]
    pub fn slide(&self, from: usize, occupied: B) -> B {
        inline_unless_wide::<B, _>(
            #[inline(always)]
            || match self.only_cross() {
                Some(only) => only.slide(from, occupied),
                None => {
                    let mut covered = B::EMPTY;
                    for cross in &self.crosses {
                        covered |= cross.slide(from, occupied);
                    }
                    covered
                }
            },
        )
    }

    /// Where a hop over one piece lands, and the squares that it looks at.
    #[inline(always)]
    pub(crate) fn hop_once(&self, from: usize, occupied: B, runs_on: bool) -> (B, B) {
        let mut covered = B::EMPTY;
        let mut passed = B::EMPTY;
        for cross in &self.crosses {
            for line in 0..2 {
                let rays = cross.rays[from][line];
                let run_up = up_to_first(rays, occupied);
                passed |= run_up;
                covered |=
                    if runs_on { beyond(rays, run_up, occupied) } else { cross.just_beyond(line, rays, occupied) };
            }
        }
        (covered, if runs_on { passed | covered } else { passed })
    }

    #[inline(never)]
    pub(crate) fn hop_several(&self, from: usize, occupied: B, hurdles: usize, runs_on: bool) -> B {
        let mut covered = B::EMPTY;
        for cross in &self.crosses {
            for (line, rays) in cross.rays[from].into_iter().enumerate() {
                let passed = (1..hurdles).fold(B::EMPTY, |passed, _| up_to_first(rays, occupied & !passed));
                let rest = occupied & !passed;
                covered |= if runs_on {
                    beyond(rays, up_to_first(rays, rest), occupied)
                } else {
                    cross.just_beyond(line, rays, rest)
                };
            }
        }
        covered
    }

    /// The squares of a line that lie strictly between two of its squares.
    #[inline(always)]
    pub fn between(&self, from: usize, to: usize) -> B {
        inline_unless_wide::<B, _>(
            #[inline(always)]
            || {
                let half = usize::from(to > from);
                let mut ray = B::EMPTY;
                let end = B::bit(to);
                for cross in &self.crosses {
                    for line in &cross.rays[from] {
                        ray |= if (line[half] & end).any() { line[half] } else { B::EMPTY };
                    }
                }
                ray & B::inside(from, to)
            },
        )
    }
}
