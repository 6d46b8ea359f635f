//! Boards, sides and pieces, and sets of each.

mod bits;
mod by_kind;
mod frame;
mod names;
mod offset;
mod picture;
mod piece;
mod seats;
mod square;
mod topology;
mod turning;

pub use bits::{Bits, Squares, Squares256, Wide, inline_unless_wide};
pub use by_kind::{ByKind, Groups, Kinds};
pub use names::Labels;
pub use offset::{Bearing, Lattice, Offset, gcd};
pub use piece::{Kind, KindSet, MAX_KINDS, Piece, PieceCode};
pub use seats::{MAX_SIDES, Owners, Seats, Side};
pub use square::Square;
pub use topology::{MAX_CELLS, MAX_SIDE, Shape, Topology, Wrap};
pub use turning::Turning;
