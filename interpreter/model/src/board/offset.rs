//! Displacements, and the two lattices that give them lengths, angles and symmetries.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

/// A displacement along the board's axes: `files` to the right, `ranks` up the picture, `levels` up the stack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Offset {
    pub files: i32,
    pub ranks: i32,
    pub levels: i32,
}

/// The room that each part has in a packed offset.
const RADIX: i32 = 4096;

impl Offset {
    pub const RIGHT: Offset = Offset::new(1, 0);
    pub const AHEAD: Offset = Offset::new(0, 1);
    pub const UP: Offset = Offset { files: 0, ranks: 0, levels: 1 };

    /// How many values [`Offset::unit_index`] has.
    pub const UNITS: usize = 64;

    pub const fn new(files: i32, ranks: i32) -> Self {
        Offset { files, ranks, levels: 0 }
    }

    /// The shortest whole step in the same direction.
    #[inline]
    pub fn reduced(self) -> Self {
        // Dividing is slow, and a queen's lines need none.
        let unit = Offset { files: self.files.signum(), ranks: self.ranks.signum(), levels: self.levels.signum() };
        if unit * self.longest() == self {
            return unit;
        }
        let divisor = gcd(gcd(self.files, self.ranks), self.levels);
        Offset { files: self.files / divisor, ranks: self.ranks / divisor, levels: self.levels / divisor }
    }

    #[inline]
    fn longest(self) -> i32 {
        self.files.abs().max(self.ranks.abs()).max(self.levels.abs())
    }

    /// One number that adds, negates and scales as the offset does.
    #[inline]
    pub fn packed(self) -> i32 {
        (self.levels * RADIX + self.ranks) * RADIX + self.files
    }

    /// A small number for a packed offset that goes at most one square along each axis.
    #[inline(always)]
    pub fn unit_index(packed: i32) -> Option<usize> {
        const ONES: i32 = 1 + RADIX + RADIX * RADIX;
        let raised = packed.wrapping_add(ONES);
        (raised & !(3 * ONES) == 0)
            .then_some((raised | (raised / (RADIX / 4)) | (raised / (RADIX * RADIX / 16))) as usize % Offset::UNITS)
    }

    #[inline]
    pub fn unpacked(packed: i32) -> Self {
        let upper = packed.saturating_add(RADIX / 2).div_euclid(RADIX);
        let levels = (upper + RADIX / 2).div_euclid(RADIX);
        Offset { files: packed - upper * RADIX, ranks: upper - levels * RADIX, levels }
    }
}

pub fn gcd(one: i32, other: i32) -> i32 {
    if other == 0 { one.abs() } else { gcd(other, one % other) }
}

impl Add for Offset {
    type Output = Offset;

    #[inline]
    fn add(self, other: Offset) -> Offset {
        Offset { files: self.files + other.files, ranks: self.ranks + other.ranks, levels: self.levels + other.levels }
    }
}

impl Sub for Offset {
    type Output = Offset;

    #[inline]
    fn sub(self, other: Offset) -> Offset {
        self + -other
    }
}

impl Mul<i32> for Offset {
    type Output = Offset;

    #[inline]
    fn mul(self, times: i32) -> Offset {
        Offset { files: self.files * times, ranks: self.ranks * times, levels: self.levels * times }
    }
}

impl Neg for Offset {
    type Output = Offset;

    #[inline]
    fn neg(self) -> Offset {
        self * -1
    }
}

/// How cells tile a level.
///
/// Hexagons have upright files, and ranks that slope down to the right. The six neighbours of a cell are:
///
/// ```text
///            (0,1)
///     (-1,0)       (1,1)
///    (-1,-1)       (1,0)
///           (0,-1)
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lattice {
    Squares,
    Hexagons,
}

/// Which ways a displacement leads, for one who faces up the picture. Each is -1, 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bearing {
    pub right: i32,
    pub ahead: i32,
    pub up: i32,
    /// How its length along the file compares with that across.
    pub steepness: Ordering,
}

impl Lattice {
    /// How many turns make a full circle.
    pub fn turns(self) -> u8 {
        if self == Lattice::Squares { 4 } else { 6 }
    }

    /// The compass points that a side can face, clockwise.
    pub fn compass(self) -> &'static [&'static str] {
        match self {
            Lattice::Squares => &["north", "east", "south", "west"],
            Lattice::Hexagons => &["north", "northeast", "southeast", "south", "southwest", "northwest"],
        }
    }

    /// Turned clockwise so many times.
    pub fn turned(self, offset: Offset, turns: u8) -> Offset {
        (0..turns).fold(offset, |Offset { files, ranks, levels }, _| match self {
            Lattice::Squares => Offset { files: ranks, ranks: -files, levels },
            Lattice::Hexagons => Offset { files: ranks, ranks: ranks - files, levels },
        })
    }

    /// Twice the scalar product, which is then a whole number on hexagons too.
    pub fn dot(self, one: Offset, other: Offset) -> i32 {
        let square = 2 * (one.files * other.files + one.ranks * other.ranks + one.levels * other.levels);
        match self {
            Lattice::Squares => square,
            Lattice::Hexagons => square - one.files * other.ranks - one.ranks * other.files,
        }
    }

    /// The number of steps between touching cells that it takes.
    #[inline]
    pub fn length(self, offset: Offset) -> i32 {
        match self {
            Lattice::Squares => offset.longest(),
            Lattice::Hexagons => offset.longest().max((offset.files - offset.ranks).abs()),
        }
    }

    /// The arguments of `leaper` that give this leap, in rising order. On a level, the first is 0.
    pub fn leap_of(self, Offset { files, ranks, levels }: Offset) -> [i32; 3] {
        let mut parts = [files.abs(), ranks.abs(), levels.abs()];
        if self == Lattice::Hexagons {
            // Of a hexagon's three axes, the longest part is the sum of the others.
            let mut axes = [files.abs(), ranks.abs(), (files - ranks).abs()];
            axes.sort_unstable();
            parts = [axes[0], axes[1], levels.abs()];
        }
        parts.sort_unstable();
        parts
    }

    /// A leap of so many cells each way, in all its turns and reflections, on a stack of levels.
    pub fn reflections(self, leap: [i32; 3]) -> Vec<Offset> {
        let mut steps = Vec::new();
        let orders = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let orders = orders.map(|order| order.map(|part| leap[part]));
        for (place, &[one, other, levels]) in orders.iter().enumerate() {
            if orders[..place].contains(&orders[place]) {
                continue;
            }
            let flat = match self {
                Lattice::Squares => Offset::new(one, other),
                Lattice::Hexagons => Offset::new(one, one + other),
            };
            for turns in 0..self.turns() {
                let turned = self.turned(flat, turns);
                steps.push(Offset { levels, ..turned });
                steps.extend((levels != 0).then_some(Offset { levels: -levels, ..turned }));
            }
        }
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    /// Where it leads in a picture whose cells are 1 apart: to the right, and up.
    pub fn drawn(self, offset: Offset) -> (f64, f64) {
        let files = f64::from(offset.files);
        let ranks = f64::from(offset.ranks);
        match self {
            Lattice::Squares => (files, ranks),
            Lattice::Hexagons => (files * 0.75f64.sqrt(), ranks - files / 2.0),
        }
    }

    pub fn bearing(self, offset: Offset) -> Bearing {
        let ahead = self.dot(offset, Offset::AHEAD);
        let across_squared = if self == Lattice::Squares { 4 } else { 3 } * offset.files.pow(2);
        Bearing {
            right: offset.files.signum(),
            ahead: ahead.signum(),
            up: offset.levels.signum(),
            steepness: ahead.pow(2).cmp(&across_squared),
        }
    }
}
