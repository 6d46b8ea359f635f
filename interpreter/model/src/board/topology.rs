//! The board's shape. No other code does arithmetic on files and ranks.
//!
//! A square is an index into a box of files, ranks and levels, counted along the ranks from a1. So a step adds the
//! same to every index, unless it crosses a seam.

use super::frame::Frame;
use super::names::Names;
use super::{Bits, Lattice, Offset, Square, Squares};

/// The most files, and the most ranks.
pub const MAX_SIDE: i32 = 26;
/// The most squares in a board's box.
pub const MAX_CELLS: i32 = MAX_SIDE * MAX_SIDE;

/// Which edges of the board are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    None,
    /// The last file is next to the first.
    Cylinder,
    /// The same, but drawn as a circle with rank 1 outermost.
    Ring,
    /// The last rank is next to the first, too.
    Torus,
}

/// The box that holds a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub lattice: Lattice,
    pub files: i32,
    pub ranks: i32,
    pub levels: i32,
    pub wrap: Wrap,
}

impl Shape {
    pub fn rectangle(files: i32, ranks: i32) -> Shape {
        Shape { lattice: Lattice::Squares, files, ranks, levels: 1, wrap: Wrap::None }
    }

    pub fn cells(self) -> i32 {
        self.files * self.ranks * self.levels
    }
}

#[derive(Debug, Clone)]
pub struct Topology {
    pub shape: Shape,
    /// Every square but the holes.
    pub squares: Squares,
    /// By index: the displacement from the box's corner.
    pub(super) places: Vec<Offset>,
    pub(super) names: Names,
    /// By side.
    pub(super) frames: Vec<Frame>,
}

impl Topology {
    /// A board for two sides that face each other.
    pub fn new(shape: Shape) -> Topology {
        let Shape { files, ranks, .. } = shape;
        let place =
            |index| Offset { files: index % files, ranks: index / files % ranks, levels: index / files / ranks };
        let mut topology = Topology {
            shape,
            squares: Squares::below(shape.cells() as usize),
            places: (0..shape.cells()).map(place).collect(),
            names: Names::default(),
            frames: Vec::new(),
        };
        topology.seat(&[0, shape.lattice.turns() / 2]);
        topology
    }

    /// The box for a hexagon of hexagons with these edges, clockwise from the upright one on the left.
    pub fn hexagon_shape([upright, rising, falling]: [i32; 3]) -> Shape {
        Shape { lattice: Lattice::Hexagons, ..Shape::rectangle(rising + falling - 1, upright + rising - 1) }
    }

    pub fn hexagon(edges @ [upright, _, falling]: [i32; 3]) -> Topology {
        let mut topology = Topology::new(Topology::hexagon_shape(edges));
        let is_outside = |place: Offset| !(1 - falling..upright).contains(&(place.ranks - place.files));
        topology.cut_out(topology.matching(|square| is_outside(topology.places[square])));
        topology
    }

    pub fn cut_out(&mut self, holes: Squares) {
        self.squares &= !holes;
        self.seat(&self.frames.iter().map(|frame| frame.facing).collect::<Vec<_>>());
    }

    /// The number of indices, holes included.
    #[inline]
    pub fn size(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub fn wraps(&self) -> bool {
        self.shape.wrap != Wrap::None
    }

    pub fn is_stacked(&self) -> bool {
        self.shape.levels > 1
    }

    /// One level of squares with edges all round. It may have holes.
    pub fn is_rectangle(&self) -> bool {
        self.shape == Shape::rectangle(self.shape.files, self.shape.ranks)
    }

    pub fn has_holes(&self) -> bool {
        self.squares.count() as usize != self.size()
    }

    /// The files and ranks of the flat grid, in which the levels follow one another.
    pub fn grid_size(&self) -> (u8, u8) {
        (self.shape.files as u8, (self.shape.ranks * self.shape.levels) as u8)
    }

    /// A square's place in the flat grid.
    #[inline]
    pub fn square(&self, index: usize) -> Square {
        let place = self.places[index];
        Square { file: place.files as u8, rank: (place.levels * self.shape.ranks + place.ranks) as u8 }
    }

    pub fn index(&self, square: Square) -> Option<usize> {
        let rank = i32::from(square.rank);
        self.at(Offset { files: square.file.into(), ranks: rank % self.shape.ranks, levels: rank / self.shape.ranks })
    }

    /// The index of a place inside the box, even of a hole.
    #[inline]
    pub(super) fn in_box(&self, place: Offset) -> Option<usize> {
        let is_below = |line: i32, count: i32| (line as u32) < count as u32;
        let is_inside = is_below(place.files, self.shape.files)
            && is_below(place.ranks, self.shape.ranks)
            && is_below(place.levels, self.shape.levels);
        is_inside.then(|| self.delta(place) as usize)
    }

    #[inline]
    fn at(&self, place: Offset) -> Option<usize> {
        self.in_box(place).filter(|&index| self.squares.word(index / 64).has(index % 64))
    }

    /// Where a leap leads. One that goes right round the board leads nowhere.
    #[inline]
    pub fn step(&self, from: usize, offset: Offset) -> Option<usize> {
        let mut place = self.places[from] + offset;
        if !self.wraps() {
            return self.at(place);
        }
        place.files = place.files.rem_euclid(self.shape.files);
        if self.shape.wrap == Wrap::Torus {
            place.ranks = place.ranks.rem_euclid(self.shape.ranks);
        }
        self.at(place).filter(|&to| to != from || offset == Offset::default())
    }

    /// The squares from which a leap leads somewhere.
    pub fn steppers(&self, leap: Offset) -> Squares {
        if self.wraps() {
            return self.matching(|square| self.step(square, leap).is_some());
        }
        let Shape { files, ranks, levels, .. } = self.shape;
        let staying = |part: i32, count: i32| (-part).max(0)..count.min(count - part);
        let mut inside = Squares::EMPTY;
        for level in staying(leap.levels, levels) {
            for rank in staying(leap.ranks, ranks) {
                let first = self.delta(Offset { files: 0, ranks: rank, levels: level });
                staying(leap.files, files).for_each(|file| inside.insert((first + file) as usize));
            }
        }
        if inside.any() { inside & self.squares & self.squares.shifted(-self.delta(leap)) } else { inside }
    }

    /// The squares met by repeating a step, up to the edge, a hole, or the start.
    #[inline]
    pub fn ray(&self, from: usize, offset: Offset) -> impl Iterator<Item = usize> {
        let mut at = from;
        let next = move || {
            at = self.step(at, offset).filter(|&next| next != from)?;
            Some(at)
        };
        std::iter::from_fn(next).fuse()
    }

    /// What a step adds to an index, where it crosses no seam.
    #[inline]
    pub fn delta(&self, offset: Offset) -> i32 {
        (offset.levels * self.shape.ranks + offset.ranks) * self.shape.files + offset.files
    }

    /// Whether repeating a step changes every index by the same amount.
    pub fn is_straight(&self, step: Offset) -> bool {
        !self.wraps() || step.files == 0 && (step.ranks == 0 || self.shape.wrap != Wrap::Torus)
    }

    /// The displacement from one square to another, crossing no seam.
    #[inline]
    pub fn offset_within(&self, from: usize, to: usize) -> Offset {
        self.places[to] - self.places[from]
    }

    /// The shortest displacement from one square to another.
    #[inline]
    pub fn offset(&self, from: usize, to: usize) -> Offset {
        let mut offset = self.offset_within(from, to);
        let shorter = |part: i32, round: i32| if 2 * part.abs() > round { part - round * part.signum() } else { part };
        if self.wraps() {
            offset.files = shorter(offset.files, self.shape.files);
        }
        if self.shape.wrap == Wrap::Torus {
            offset.ranks = shorter(offset.ranks, self.shape.ranks);
        }
        offset
    }

    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> i32 {
        self.shape.lattice.length(self.offset(from, to))
    }

    /// The squares whose centres lie on the shortest line between two others, from `from` onward.
    pub fn between(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        self.ray(from, self.offset(from, to).reduced()).take_while(move |&square| square != to)
    }

    /// A leap of so many squares each way, in all the reflections that the board has.
    pub fn reflections(&self, leap: [i32; 3]) -> Vec<Offset> {
        let mut steps = self.shape.lattice.reflections(leap);
        steps.retain(|step| step.levels == 0 || self.is_stacked());
        steps
    }

    /// Every leap that fits in the box, in order.
    pub fn leaps(&self) -> impl Iterator<Item = Offset> + use<> {
        let Shape { files, ranks, levels, .. } = self.shape;
        let on_file = move |files| {
            (1 - ranks..ranks)
                .flat_map(move |ranks| (1 - levels..levels).map(move |levels| Offset { files, ranks, levels }))
        };
        (1 - files..files).flat_map(on_file).filter(|&step| step != Offset::default())
    }

    /// The steps to the squares that touch one, in order.
    pub fn neighbours(&self) -> Vec<Offset> {
        let mut steps = [[0, 0, 1], [0, 1, 1], [1, 1, 1]].map(|leap| self.reflections(leap)).concat();
        steps.retain(|&step| self.shape.lattice.length(step) == 1);
        steps.sort_unstable();
        steps
    }

    /// The squares of a block with this corner nearest a1, if all are on the board.
    pub fn block<B: Bits>(&self, corner: usize, size: Offset) -> Option<B> {
        let mut offsets = (0..size.ranks).flat_map(|rank| (0..size.files).map(move |file| Offset::new(file, rank)));
        offsets.try_fold(B::EMPTY, |block, offset| Some(block | B::bit(self.step(corner, offset)?)))
    }

    pub fn matching<B: Bits>(&self, test: impl Fn(usize) -> bool) -> B {
        B::of((0..self.size()).filter(|&square| self.squares.has(square) && test(square)))
    }

    /// `d1..f3`: the box between two corners. On hexagons it is cut to the files and heights between them.
    pub fn span(&self, one: usize, other: usize) -> Squares {
        let parts = |square: usize| {
            let place = self.places[square];
            [place.files, self.shape.lattice.dot(place, Offset::AHEAD), place.levels]
        };
        let is_within = |at: i32, one: i32, other: i32| (one.min(other)..=one.max(other)).contains(&at);
        self.matching(|square| (0..3).all(|axis| is_within(parts(square)[axis], parts(one)[axis], parts(other)[axis])))
    }

    /// Squares that a bishop can never leave share a shade: 0 for a1's, then 1, and on hexagons 2.
    pub fn shade(&self, square: usize) -> u8 {
        self.shade_after(0, self.places[square])
    }

    /// The shade that a leap leads to, where it crosses no seam.
    pub fn shade_after(&self, shade: u8, Offset { files, ranks, levels }: Offset) -> u8 {
        (i32::from(shade) + files + ranks + levels).rem_euclid((self.shape.lattice.turns() / 2).into()) as u8
    }

    /// Whether bishops change their shade at a seam, since an odd number of squares lead round the board.
    pub fn mixes_shades(&self) -> bool {
        self.wraps() && self.shape.files % 2 == 1 || self.shape.wrap == Wrap::Torus && self.shape.ranks % 2 == 1
    }

    /// Whether a leap is short enough to be made from somewhere in the box.
    pub fn has_room_for(&self, leap: Offset) -> bool {
        (self.wraps() || leap.files.abs() < self.shape.files)
            && (self.shape.wrap == Wrap::Torus || leap.ranks.abs() < self.shape.ranks)
            && leap.levels.abs() < self.shape.levels
    }

    /// The squares on the board's rim.
    pub fn edge(&self) -> Squares {
        let steps = self.reflections([0, 0, 1]);
        let leaves = |square: usize, step: Offset| match self.shape.lattice {
            Lattice::Squares => self.is_straight(step) && self.in_box(self.places[square] + step).is_none(),
            Lattice::Hexagons => self.step(square, step).is_none(),
        };
        self.matching(|square| steps.iter().any(|&step| leaves(square, step)))
    }

    /// A measure of how far from the middle of the box a block is, with its corner on this square.
    pub fn remoteness(&self, corner: usize, size: Offset) -> i32 {
        let outward = self.places[corner] * 2 + size - Offset::new(1, 1) - self.places[self.size() - 1];
        self.shape.lattice.dot(outward, outward)
    }

    /// The squares nearest to the middle of the box.
    pub fn centre(&self) -> Squares {
        let remoteness = |square| self.remoteness(square, Offset::new(1, 1));
        let least = (0..self.size()).map(remoteness).min();
        self.matching(|square| Some(remoteness(square)) == least)
    }

    /// The square on the same rank once the files are in the order with this number, counted as in a dictionary.
    pub fn reordered(&self, square: usize, number: usize) -> usize {
        let files = self.shape.files as usize;
        let mut rest = number;
        let mut digits = vec![0; files];
        for (place, digit) in digits.iter_mut().rev().enumerate() {
            *digit = rest % (place + 1);
            rest /= place + 1;
        }
        let mut unused: Vec<_> = (0..files).collect();
        let file = square % files;
        square - file + digits.into_iter().position(|digit| unused.remove(digit) == file).unwrap_or(file)
    }
}
