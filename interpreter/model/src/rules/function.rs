//! The built-in functions. A line here gives one its node in the tree, its checking, its summary and its words.
//!
//! It still needs its meaning in `interpret.rs`, and its fast code in `wazir-run`'s `lower/functions.rs`.

use super::visit::{Node, NodeMut, Visit};
use super::{MovementId, Scalar, Set, Type};

/// What a function's answer depends on besides its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// The board's shape and the rules alone, so that it can be worked out before play.
    Nothing,
    /// Where the pieces started.
    Setup,
    /// Where the pieces stand.
    Pieces,
    /// That, and whatever a named movement's conditions read.
    Movement,
    /// That, for the pieces' own movements. So a movement cannot ask it in turn.
    Attacks,
}

/// Hands the checked arguments of one call to its node, in order.
pub trait Arguments {
    fn scalar(&mut self, wanted: Type) -> Scalar;
    fn set(&mut self) -> Set;
    fn movement(&mut self) -> MovementId;
}

/// A checked call.
pub enum Call {
    Scalar(Type, ScalarFunction),
    Set(SetFunction),
}

/// A function as the checker finds it.
pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub needs: Needs,
    pub build: fn(&mut dyn Arguments) -> Call,
}

/// A call in English. Each `{name}` in the template stands for one of the operands.
pub struct Phrase<'f> {
    pub template: &'static str,
    pub operands: Vec<(&'static str, Operand<'f>)>,
}

#[derive(Clone, Copy)]
pub enum Operand<'f> {
    Scalar(Type, &'f Scalar),
    Set(&'f Set),
    Movement(MovementId),
}

macro_rules! operand {
    ($field:ident, Squares) => {
        Operand::Set($field)
    };
    ($field:ident, Movement) => {
        Operand::Movement(*$field)
    };
    ($field:ident, $scalar:ident) => {
        Operand::Scalar(Type::$scalar, $field)
    };
}

macro_rules! field {
    (Squares) => {
        Set
    };
    (Movement) => {
        MovementId
    };
    ($scalar:ident) => {
        Scalar
    };
}

macro_rules! argument {
    ($arguments:ident, Squares) => {
        $arguments.set()
    };
    ($arguments:ident, Movement) => {
        $arguments.movement()
    };
    ($arguments:ident, $scalar:ident) => {
        $arguments.scalar(Type::$scalar)
    };
}

macro_rules! call {
    (Squares, $function:expr) => {
        Call::Set($function)
    };
    ($scalar:ident, $function:expr) => {
        Call::Scalar(Type::$scalar, $function)
    };
}

/// A function with an empty name is built by the checker or the compiler. One with no words needs more than a
/// template, and has them in `wazir-words`.
macro_rules! functions {
    ($enum:ident { $($(#[$doc:meta])* $variant:ident $name:literal ($($field:ident: $type:ident),*) -> $result:ident, $needs:ident $(, $words:literal)?;)* }) => {
        #[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $enum { $($(#[$doc])* $variant { $($field: field!($type)),* },)* }

        impl $enum {
            const SIGNATURES: &[Signature] = &[$(Signature {
                name: $name,
                parameters: &[$(stringify!($field)),*],
                needs: Needs::$needs,
                build: |arguments| call!($result, $enum::$variant { $($field: argument!(arguments, $type)),* }),
            },)*];

            pub fn name(&self) -> &'static str {
                match self { $($enum::$variant { .. } => $name,)* }
            }

            pub fn needs(&self) -> Needs {
                match self { $($enum::$variant { .. } => Needs::$needs,)* }
            }

            pub fn phrase(&self) -> Phrase<'_> {
                match self { $($enum::$variant { $($field),* } => Phrase {
                    template: [$($words,)? $name][0],
                    operands: vec![$((stringify!($field), operand!($field, $type))),*],
                },)* }
            }
        }

        impl Visit for $enum {
            fn visit<'e>(&'e self, visitor: &mut dyn FnMut(Node<'e>)) {
                match self { $($enum::$variant { $($field),* } => { $($field.visit(visitor);)* })* }
            }

            fn visit_mut(&mut self, visitor: &mut dyn FnMut(NodeMut)) {
                match self { $($enum::$variant { $($field),* } => { $($field.visit_mut(visitor);)* })* }
            }
        }
    };
}

functions!(ScalarFunction {
    Abs "abs" (number: Number) -> Number, Nothing, "{number} without its sign";
    Following "following" (side: Side) -> Side, Nothing, "the player after {side}";
    Distance "distance" (one: Square, other: Square) -> Number, Nothing, "the distance from {one} to {other}";
    Direction "direction" (from: Square, to: Square) -> Direction, Nothing, "the direction from {from} to {to}";
    Offset "offset" (from: Square, to: Square) -> Direction, Nothing, "the way from {from} to {to}";
    Nth "nth" (squares: Squares, place: Number) -> Square, Nothing;
    MakePiece "piece" (side: Side, kind: Kind) -> Piece, Nothing;
    Base "base" (kind: Kind) -> Kind, Nothing, "the unpromoted form of {kind}";
    Setup "setup" (square: Square) -> Piece, Setup;
    Step "" (square: Square, direction: Direction) -> Square, Nothing;
    /// As `side` counts them.
    SquareAt "" (side: Side, file: Number, rank: Number, level: Number) -> Square, Nothing;
    MakeMove "" (from: Square, to: Square, choice: Kind) -> Move, Nothing, "this move";
    /// Its `from`, `to` or `choice`, by number.
    MovePart "" (whole: Move, part: Number) -> Number, Nothing;
});

functions!(SetFunction {
    Between "between" (one: Square, other: Square) -> Squares, Nothing, "between {one} and {other}";
    /// One square for each piece.
    Corners "pieces" (squares: Squares) -> Squares, Pieces;
    Slide "slide" (piece: Square, direction: Direction, over: Squares) -> Squares, Pieces;
    Reach "reach" (movement: Movement, squares: Squares) -> Squares, Movement, "reached from {squares} {movement}";
    Spread "spread" (movement: Movement, squares: Squares, within: Squares) -> Squares, Movement;
    Destinations "destinations" (pieces: Squares) -> Squares, Attacks;
    Attackers "attackers" (squares: Squares) -> Squares, Attacks, "attacking {squares}";
    Shifted "" (squares: Squares, direction: Direction) -> Squares, Nothing, "{direction} from {squares}";
    /// The squares whose `setup` is this piece, or none.
    Homes "" (piece: Piece) -> Squares, Setup, "where {piece} starts the game";
});

/// The functions that a file can call by name.
pub fn signatures() -> impl Iterator<Item = &'static Signature> + Clone {
    ScalarFunction::SIGNATURES.iter().chain(SetFunction::SIGNATURES).filter(|it| !it.name.is_empty())
}

impl From<ScalarFunction> for Scalar {
    fn from(function: ScalarFunction) -> Scalar {
        Scalar::Call(function.into())
    }
}

impl From<SetFunction> for Set {
    fn from(function: SetFunction) -> Set {
        Set::Call(function.into())
    }
}
