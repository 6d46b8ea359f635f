//! Where the pieces stood at the start of the game.

use wazir_model::board::{Bits, PieceCode};

pub(crate) struct Setup<B> {
    pub squares: Vec<PieceCode>,
    by_owner: [B; 16],
    by_kind: Vec<B>,
}

impl<B: Bits> Setup<B> {
    pub fn new(squares: Vec<PieceCode>) -> Self {
        let mut by_owner = [B::EMPTY; 16];
        let mut by_kind = Vec::new();
        for (square, code) in squares.iter().enumerate() {
            by_owner[code.owner()].toggle(square);
            if code.exists() {
                by_kind.resize(by_kind.len().max(code.kind() + 1), B::EMPTY);
                by_kind[code.kind()].toggle(square);
            }
        }
        Setup { squares, by_owner, by_kind }
    }

    /// The squares that held such a piece, or that held none.
    #[inline]
    pub fn homes(&self, code: PieceCode) -> B {
        let of_kind = if code.exists() { self.by_kind.get(code.kind()).copied() } else { Some(!B::EMPTY) };
        self.by_owner[code.owner()] & of_kind.unwrap_or(B::EMPTY)
    }
}
