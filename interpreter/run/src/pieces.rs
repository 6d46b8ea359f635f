//! Whole pieces: a piece takes its state, its size and its rights with it.

use wazir_model::board::{Bits, Offset, PieceCode};
use wazir_model::rules::{CODED, LIFTED, NONE, coded};

use crate::context::Run;
use crate::state::Carried;

impl<B: Bits> Run<'_, B> {
    /// Whether a piece that covers several squares stands on this one.
    #[inline(always)]
    pub(crate) fn is_block(&self, square: usize) -> bool {
        self.state.by_kind[self.game.blocks].has(square)
    }

    /// The squares that the piece on `square` covers.
    #[inline]
    pub(crate) fn body(&self, square: usize) -> B {
        if self.is_block(square) { self.body_of_block(square) } else { B::bit(square) }
    }

    #[inline(never)]
    fn body_of_block(&self, square: usize) -> B {
        self.footprint(self.state.squares[square], self.state.corner(square))
    }

    /// One square for each piece that has a square in the set.
    #[inline]
    pub(crate) fn corners(&self, squares: B) -> B {
        let squares = squares & self.state.occupied;
        if self.game.has_blocks { self.corners_of_blocks(squares) } else { squares }
    }

    #[inline(never)]
    fn corners_of_blocks(&self, squares: B) -> B {
        let mut blocks = squares & self.state.by_kind[self.game.blocks];
        let mut corners = squares ^ blocks;
        while blocks.any() {
            corners |= B::bit(self.state.corner(blocks.lowest()));
            blocks = blocks.without_lowest() & !self.body_of_block(blocks.lowest());
        }
        corners
    }

    /// The piece that a value means: one on the board, one just captured, or a bare kind and side.
    #[inline]
    pub(crate) fn code_of(&self, piece: i32) -> PieceCode {
        match piece {
            ..0 => PieceCode::NONE,
            0..LIFTED => self.state.squares[piece as usize],
            LIFTED..CODED => self.state.lifted[(piece - LIFTED) as usize].code,
            CODED.. => PieceCode((piece - CODED) as u16),
        }
    }

    #[inline(always)]
    fn lose_castling(&mut self, square: usize) {
        if self.state.head.castling.has(square) {
            self.state.head.castling ^= B::bit(square);
            self.state.squares[square].side().into_iter().for_each(|side| self.tidy_castling(side));
        }
    }

    /// The square of the piece that a value means.
    #[inline]
    pub(crate) fn square_of(&self, piece: i32) -> i32 {
        match piece {
            ..LIFTED => piece,
            LIFTED..CODED => self.state.lifted[(piece - LIFTED) as usize].square as i32,
            CODED.. => NONE,
        }
    }

    #[inline]
    fn copy_of(&self, square: usize) -> Carried {
        let corner = self.state.corner(square);
        let mut copy = Carried::new(self.state.squares[square], square);
        for (index, &(variable, row)) in self.game.piece_rows.iter().enumerate() {
            let stored = self.state.cells[self.rules.variables[variable].cell(row, corner)];
            if stored != 0 {
                copy.values.push((index as u16, stored));
            }
        }
        copy
    }

    /// A value that goes on meaning this piece, whatever becomes of its square.
    #[inline]
    pub(crate) fn lift(&mut self, piece: i32) -> i32 {
        let code = self.code_of(piece);
        if piece >= LIFTED || !code.exists() {
            return if code.exists() { piece } else { coded(code) };
        }
        self.state.lifted.push(Carried { standing: code, ..self.copy_of(piece as usize) });
        LIFTED + self.state.lifted.len() as i32 - 1
    }

    /// Takes the piece on `square` off the board, with its state.
    #[inline(never)]
    pub(crate) fn take_up(&mut self, square: usize) -> Carried {
        let corner = self.state.corner(square);
        let carried = self.copy_of(square);
        for &(index, _) in &carried.values {
            let (variable, row) = self.game.piece_rows[usize::from(index)];
            self.store(variable, row, corner, 0);
        }
        self.lose_castling(corner);
        if !self.game.has_blocks {
            self.state.set_square(square, PieceCode::NONE);
            return carried;
        }
        for covered in self.body(square).iter() {
            self.state.set_square(covered, PieceCode::NONE);
            if covered != corner {
                self.state.set_corner(covered, covered);
            }
        }
        carried
    }

    /// The first of the game's piece rows in which the piece on `square` has a value.
    #[inline(always)]
    fn piece_marks(&self, square: usize) -> Option<usize> {
        self.game.piece_marks.iter().position(|&marks| self.state.marks[marks].has(square))
    }

    #[inline]
    pub(crate) fn remove(&mut self, square: usize) {
        if !self.game.has_blocks && self.piece_marks(square).is_none() {
            self.lose_castling(square);
            self.state.set_square(square, PieceCode::NONE);
        } else if self.state.squares[square].exists() {
            self.take_up(square);
        }
    }

    /// What a piece would cover with this corner: nothing, if it would not fit on the board.
    #[inline]
    pub(crate) fn footprint(&self, code: PieceCode, corner: usize) -> B {
        self.game.footprints[code.kind()].get(corner).copied().unwrap_or(B::bit(corner) & self.game.board)
    }

    /// Puts a piece down in place of whatever is there. It has now moved.
    #[inline(never)]
    pub(crate) fn set_down(&mut self, carried: &Carried, corner: usize) {
        let footprint = self.footprint(carried.code, corner);
        for covered in footprint.iter() {
            if self.state.squares[covered].exists() {
                self.remove(covered);
            }
            self.state.set_square(covered, carried.code);
            if covered != corner {
                self.state.set_corner(covered, corner);
            }
        }
        for &(index, stored) in carried.values.iter().filter(|_| footprint.any()) {
            let (variable, row) = self.game.piece_rows[usize::from(index)];
            if Some(variable) != self.rules.unmoved {
                self.store(variable, row, corner, stored);
            }
        }
    }

    /// Moves a piece of one square to an empty square.
    #[inline(always)]
    pub(crate) fn shift(&mut self, from: usize, to: usize) {
        self.lose_castling(from);
        self.state.move_piece(from, to);
        if let Some(first) = self.piece_marks(from) {
            self.shift_state(first, from, to);
        }
    }

    fn shift_state(&mut self, first: usize, from: usize, to: usize) {
        for &(index, row) in &self.game.piece_rows[first..] {
            let variable = &self.rules.variables[index];
            if self.state.marks[variable.first_marks + row].has(from) {
                let stored = self.state.cells[variable.cell(row, from)];
                self.store(index, row, from, 0);
                self.store(index, row, to, if Some(index) == self.rules.unmoved { 0 } else { stored });
            }
        }
    }

    /// Moves the piece on `from` so that this square of it lands on `to`, if all of it fits on the board.
    #[inline(never)]
    pub(crate) fn relocate(&mut self, from: usize, to: usize) {
        let topology = &self.rules.topology;
        let code = self.state.squares[from];
        if !code.exists() {
            return;
        }
        if !self.is_block(from) && !self.state.squares[to].exists() && self.game.board.has(to) {
            return self.shift(from, to);
        }
        let corner = topology.step(self.state.corner(from), topology.offset(from, to));
        if let Some(corner) = corner.filter(|&corner| self.footprint(code, corner).any()) {
            if self.is_block(from) && corner != self.state.corner(from) {
                return self.shift_block(self.state.corner(from), corner);
            }
            let carried = self.take_up(from);
            self.set_down(&carried, corner);
        }
    }

    /// From one corner to another, in place of whatever is there. The squares that it keeps are left as they are.
    #[inline(never)]
    fn shift_block(&mut self, from: usize, to: usize) {
        let code = self.state.squares[from];
        let [before, after] = [from, to].map(|corner| self.footprint(code, corner));
        self.lose_castling(from);
        self.remove_all(after & !before);
        for square in (before ^ after).iter() {
            self.state.set_square(square, if after.has(square) { code } else { PieceCode::NONE });
        }
        for square in (before | after).iter() {
            self.state.set_corner(square, if after.has(square) { to } else { square });
        }
        if let Some(first) = self.piece_marks(from) {
            self.shift_state(first, from, to);
        }
    }

    /// Where one square of a piece can be carried along a line, with all of the piece passing only `over` these.
    #[inline(never)]
    pub(crate) fn slide(&self, square: usize, step: Offset, over: B) -> B {
        let topology = &self.rules.topology;
        let body = self.body(square);
        if body == B::bit(square) {
            return B::of(topology.ray(square, step).take_while(|&next| over.has(next)));
        }
        let fits = |&(_, corner): &(usize, usize)| {
            let footprint = self.footprint(self.state.squares[square], corner);
            footprint.any() && (footprint & !over & !body).is_empty()
        };
        let corners = topology.ray(self.state.corner(square), step);
        B::of(topology.ray(square, step).zip(corners).take_while(fits).map(|(square, _)| square))
    }

    /// Puts a piece value on the board: a copy with its state if it has any, and else a new piece.
    pub(crate) fn put(&mut self, piece: i32, corner: usize) {
        let code = self.code_of(piece);
        if !code.exists() || self.footprint(code, corner).is_empty() {
            return;
        }
        let carried = match piece {
            LIFTED..CODED => self.state.lifted[(piece - LIFTED) as usize].clone(),
            0..LIFTED => self.copy_of(piece as usize),
            _ => Carried::new(code, corner),
        };
        self.set_down(&carried, corner);
        if piece >= CODED {
            for &(variable, row) in self.game.piece_rows.iter().filter(|(it, _)| Some(*it) != self.rules.unmoved) {
                self.initialise(variable, row, corner);
            }
        }
    }
}
