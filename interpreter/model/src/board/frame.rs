//! The board as each side sees it from its seat: its own ranks, and its own "forward".

use std::cmp::Ordering;

use super::{Bearing, Bits, Lattice, Offset, Side, Squares, Topology};

#[derive(Debug, Clone)]
pub(super) struct Frame {
    /// How far it is turned clockwise from facing up the picture.
    pub facing: u8,
    /// By square: its file, rank and level, each from 1.
    lines: Vec<[u8; 3]>,
}

impl Topology {
    /// Seats one side for each of these turns from facing up the picture.
    pub fn seat(&mut self, facings: &[u8]) {
        self.frames = facings.iter().map(|&facing| Frame { facing, lines: Vec::new() }).collect();
        for side in (0..).map_while(Side::from_value).take(facings.len()) {
            self.frames[side.index()].lines = self.lines_of(side);
        }
    }

    fn lines_of(&self, side: Side) -> Vec<[u8; 3]> {
        let mut seen: Vec<_> = self.places.iter().map(|&place| self.seen_by(side, place)).collect();
        // Two sides that face each other count the files alike. More count from their own left.
        if self.frames.len() == 2 && self.is_upside_down(side) {
            seen.iter_mut().for_each(|place| place.files = -place.files);
        }
        let is_tiled = self.shape.lattice == Lattice::Hexagons;
        let counted: Vec<_> =
            (0..self.size()).filter(|&it| !is_tiled || self.squares.has(it)).map(|it| seen[it]).collect();
        let least = |part: fn(&Offset) -> i32| counted.iter().map(part).min().unwrap_or(0);
        let corner = Offset { files: least(|it| it.files), ranks: least(|it| it.ranks), levels: least(|it| it.levels) };
        let lines = |place: &Offset| {
            let mut from_corner = *place - corner;
            // Hexagons have no straight ranks across the board, so each file is counted from its own end.
            if is_tiled {
                let on_file = counted.iter().filter(|it| it.files == place.files);
                from_corner.ranks = place.ranks - on_file.map(|it| it.ranks).min().unwrap_or(0);
            }
            [from_corner.files, from_corner.ranks, from_corner.levels].map(|line| (line + 1).max(0) as u8)
        };
        seen.iter().map(lines).collect()
    }

    /// How far a side is turned clockwise from facing up the picture.
    pub fn facing(&self, side: Side) -> u8 {
        self.frames[side.index()].facing
    }

    /// A side that faces down the picture also counts the levels from the top.
    fn is_upside_down(&self, side: Side) -> bool {
        2 * self.facing(side) >= self.shape.lattice.turns()
    }

    /// Whether a side sits at the top of the picture.
    pub fn faces_down(&self, side: Side) -> bool {
        2 * self.facing(side) == self.shape.lattice.turns()
    }

    fn turned(&self, side: Side, offset: Offset, turns: u8) -> Offset {
        let levels = if self.is_upside_down(side) { -offset.levels } else { offset.levels };
        Offset { levels, ..self.shape.lattice.turned(offset, turns) }
    }

    /// The displacement on the board that a side means by one of its own.
    pub fn oriented(&self, side: Side, offset: Offset) -> Offset {
        self.turned(side, offset, self.facing(side))
    }

    /// A displacement on the board as a side sees it.
    pub fn seen_by(&self, side: Side, offset: Offset) -> Offset {
        let turns = self.shape.lattice.turns();
        self.turned(side, offset, (turns - self.facing(side)) % turns)
    }

    pub fn bearing(&self, side: Side, offset: Offset) -> Bearing {
        self.shape.lattice.bearing(self.seen_by(side, offset))
    }

    #[inline]
    pub fn file(&self, side: Side, square: usize) -> i32 {
        self.frames[side.index()].lines[square][0].into()
    }

    #[inline]
    pub fn rank(&self, side: Side, square: usize) -> i32 {
        self.frames[side.index()].lines[square][1].into()
    }

    #[inline]
    pub fn level(&self, side: Side, square: usize) -> i32 {
        self.frames[side.index()].lines[square][2].into()
    }

    /// How many files, ranks and levels a side counts.
    pub fn extent(&self, side: Side) -> [i32; 3] {
        let counts = |&square: &usize| self.shape.lattice == Lattice::Squares || self.squares.has(square);
        let lines = (0..self.size()).filter(counts).map(|square| self.frames[side.index()].lines[square]);
        lines.fold([0; 3], |most, lines| [0, 1, 2].map(|axis| most[axis].max(lines[axis].into())))
    }

    /// The square with this file, rank and level for a side.
    pub fn square_at(&self, side: Side, lines: [i32; 3]) -> Option<usize> {
        let frame = &self.frames[side.index()];
        (0..self.size()).find(|&square| frame.lines[square].map(i32::from) == lines && self.squares.has(square))
    }

    /// The squares that stand to `side` as these do to `other`.
    pub fn transferred(&self, squares: Squares, other: Side, side: Side) -> Squares {
        // By level and rank, a bit for each file.
        let mut files = vec![0u64; 64 * (1 + self.shape.levels as usize)];
        let place = |side: Side, square: usize| {
            let [file, rank, level] = self.frames[side.index()].lines[square].map(usize::from);
            (64 * level + rank, file)
        };
        squares.iter().map(|square| place(other, square)).for_each(|(row, file)| files[row] |= u64::bit(file));
        self.matching(|square| {
            let (row, file) = place(side, square);
            files[row].has(file)
        })
    }

    /// The square that stands to a side as this one does to the first, were the board turned round.
    pub fn rotated(&self, square: usize, side: Side) -> Option<usize> {
        let mut lines = self.frames[0].lines[square].map(i32::from);
        if self.frames.len() == 2 && self.is_upside_down(side) != self.is_upside_down(Side::White) {
            lines[0] = self.extent(side)[0] + 1 - lines[0];
        }
        self.square_at(side, lines)
    }

    /// The rides of up to `most` steps that a side gains if its first file is next to its last. Each is a row of steps
    /// with how often they are made, and crosses the seam by a step back over the whole board.
    pub fn rides_over_the_seam(&self, side: Side, step: Offset, most: u8) -> Vec<Vec<(Offset, u8)>> {
        let [files, ranks, _] = self.extent(side);
        let seen = self.seen_by(side, step);
        let longest = if seen.ranks == 0 {
            files / super::offset::gcd(files, seen.files) - 1
        } else {
            (ranks - 1) / seen.ranks.abs()
        };
        let mut rides = Vec::new();
        for mut file in (0..files).filter(|_| !self.wraps()) {
            let mut ride: Vec<(Offset, u8)> = Vec::new();
            for _ in 0..longest.min(most.into()) {
                let next = (file + seen.files).rem_euclid(files);
                let taken = self.oriented(side, Offset { files: next - file, ..seen });
                match ride.last_mut() {
                    Some((last, times)) if *last == taken => *times += 1,
                    _ => ride.push((taken, 1)),
                }
                file = next;
            }
            let seam = ride.iter().position(|&(taken, _)| taken != step).unwrap_or(ride.len());
            rides.extend((seam..ride.len()).map(|last| ride[..=last].to_vec()));
        }
        rides
    }

    /// The last square of each file.
    pub fn last_rank(&self, side: Side) -> Squares {
        let ahead = self.oriented(side, Offset::AHEAD);
        let [_, ranks, _] = self.extent(side);
        self.matching(|square| match self.shape.lattice {
            Lattice::Squares => self.rank(side, square) == ranks,
            Lattice::Hexagons => (1..ranks).all(|distance| self.step(square, ahead * distance).is_none()),
        })
    }

    /// The steps along the lines that a side castles on, each toward higher indices.
    pub fn castling_steps(&self, side: Side) -> Vec<Offset> {
        let is_across = |step: &Offset| self.bearing(side, *step).steepness == Ordering::Less;
        self.reflections([0, 0, 1]).into_iter().filter(is_across).filter(|&step| step > -step).collect()
    }

    /// Whether a castling partner stands on the king's side of the board, which is toward a side's higher files.
    pub fn is_kingside(&self, side: Side, king: usize, partner: usize) -> bool {
        self.file(side, partner) > self.file(side, king)
    }

    /// Whether a side sees two squares on one file.
    pub fn share_file(&self, side: Side, one: usize, other: usize) -> bool {
        self.file(side, one) == self.file(side, other)
    }

    /// The lines through a square that a side castles on.
    pub fn castling_lines(&self, side: Side, square: usize) -> Squares {
        self.castling_steps(side).into_iter().fold(Squares::EMPTY, |all, step| all | self.line(square, step))
    }

    /// The whole line through a square, holes included, up to the edges and the seams.
    pub fn line<B: Bits>(&self, square: usize, step: Offset) -> B {
        let half = |step: Offset| (0..).map_while(move |times| self.in_box(self.places[square] + step * times));
        B::of(half(step).chain(half(-step)))
    }
}
