//! The typed tree: conditions, scalars and sets of squares.
//!
//! Variants are declared from the cheapest to ask to the dearest, which is how the normal form orders operands.

use wazir_grammar::tree::Span;

use super::{Axis, Event, PieceClass, Relation, ScalarFunction, SetFunction, Statement};
use crate::board::{Bits, KindSet, Owners, Side, Squares};

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Condition {
    Known(bool),
    /// The step in hand has a victim.
    Captures,
    /// Both ends are included.
    Within {
        value: Box<Scalar>,
        low: i32,
        high: i32,
    },
    Equal {
        left: Box<Scalar>,
        right: Box<Scalar>,
    },
    Less {
        left: Box<Scalar>,
        right: Box<Scalar>,
    },
    KindIn {
        kind: Box<Scalar>,
        kinds: Box<KindSet>,
    },
    Is {
        piece: Box<Scalar>,
        class: Box<PieceClass>,
    },
    Contains {
        squares: Box<Set>,
        square: Box<Scalar>,
    },
    Any(Box<Set>),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
    /// These kinds have nothing but their own movement to win with.
    Unaided(Box<KindSet>),
    InCheck(Box<Scalar>),
    /// The side to move has no legal step.
    NoMoves,
    After(Box<Condition>),
    Suppose(Vec<Statement>),
    Can {
        side: Box<Scalar>,
        question: Box<Question>,
    },
    Throughout(Box<Condition>),
}

/// What `can` asks about.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Question {
    pub steps: Steps,
    pub condition: Condition,
    pub outlook: Outlook,
}

/// The steps that a question looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outlook {
    /// The legal ones.
    Legal,
    /// The first of a new turn, with check ignored.
    Step,
    /// All of a new turn, with check ignored.
    Turn,
}

/// Picks out steps or events by their sort: `capture by Pawn of Queen`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Steps {
    pub event: Event,
    pub by: Option<KindSet>,
    pub of: Option<KindSet>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Constant(i32),
    Local(usize),
    Counter(Counter),
    Read(Box<Place>),
    /// A stack's height.
    Height(Box<Place>),
    PieceOn(Box<Scalar>),
    KindOf(Box<Scalar>),
    SideOf(Box<Scalar>),
    SquareOf(Box<Scalar>),
    /// A piece without its place or its state.
    CodeOf(Box<Scalar>),
    /// A square's file, rank or level as a side counts them. It is 0 for none.
    Line {
        axis: Axis,
        side: Side,
        square: Box<Scalar>,
    },
    Arithmetic {
        operator: Arithmetic,
        left: Box<Scalar>,
        right: Box<Scalar>,
    },
    /// Rounds down. It is a fault at `span` if the divisor is 0.
    Division {
        gives_remainder: bool,
        dividend: Box<Scalar>,
        divisor: Box<Scalar>,
        span: Span,
    },
    Count(Box<Set>),
    /// 1 or 0.
    Truth(Box<Condition>),
    Call(Box<ScalarFunction>),
    If {
        condition: Box<Condition>,
        then: Box<Scalar>,
        otherwise: Box<Scalar>,
    },
    /// The option that `index` counts to, or the first.
    Select {
        index: Box<Scalar>,
        options: Vec<Scalar>,
    },
    /// The sum of `amount` with each of the squares in the slot.
    Total {
        slot: usize,
        squares: Box<Set>,
        amount: Box<Scalar>,
    },
    After(Box<Scalar>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Counter {
    /// The side whose turn it is.
    Turn,
    MovesMade,
    TurnNumber,
    QuietTurns,
    /// The pieces in all hands.
    InHand,
    Repetitions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
}

impl Arithmetic {
    #[inline(always)]
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Arithmetic::Add => left.saturating_add(right),
            Arithmetic::Subtract => left.saturating_sub(right),
            Arithmetic::Multiply => left.saturating_mul(right),
            Arithmetic::Min => left.min(right),
            Arithmetic::Max => left.max(right),
        }
    }
}

/// One row of a variable. A part that the variable does not have is 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Row {
    pub variable: usize,
    pub side: Scalar,
    pub kind: Scalar,
}

/// One value of a variable.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub row: Row,
    /// The square or the piece that holds it, or 0.
    pub holder: Scalar,
}

impl Place {
    /// The one value of a variable of the game's, or one side's.
    pub fn of(variable: usize, side: Scalar) -> Place {
        Place { row: Row { variable, side, kind: Scalar::ZERO }, holder: Scalar::ZERO }
    }
}

/// No set holds a hole.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Set {
    Local(usize),
    Single(Box<Scalar>),
    Pieces(Box<PieceClass>),
    /// Where a variable's row is not blank.
    Marks(Box<Row>),
    Fixed(Box<Squares>),
    OfSide(Box<Scalar>),
    OfKind(Box<Scalar>),
    Castlers,
    /// A whole file, rank or level as a side counts them.
    Line {
        axis: Axis,
        side: Side,
        number: Box<Scalar>,
    },
    /// The whole board while the condition holds, and else nothing.
    When(Box<Condition>),
    Complement(Box<Set>),
    Intersection(Vec<Set>),
    Union(Vec<Set>),
    /// The squares that are related to any of these.
    Image {
        relation: Relation,
        squares: Box<Set>,
    },
    If {
        condition: Box<Condition>,
        then: Box<Set>,
        otherwise: Box<Set>,
    },
    Select {
        index: Box<Scalar>,
        options: Vec<Set>,
    },
    Royals,
    Hidden,
    Call(Box<SetFunction>),
    Where {
        slot: usize,
        squares: Box<Set>,
        condition: Box<Condition>,
    },
    /// For the compiler: if a side is not in check, it stays so when any squares but these are emptied.
    Exposing(Side),
    /// For the compiler: and when `piece` arrives on any of `among` but these, with the `vacated` ones emptied.
    Endangering {
        side: Side,
        piece: Box<Scalar>,
        vacated: Box<Set>,
        among: Box<Set>,
    },
}

impl Condition {
    pub fn known(&self) -> Option<bool> {
        if let Condition::Known(value) = self { Some(*value) } else { None }
    }

    pub fn is_true(&self) -> bool {
        self.known() == Some(true)
    }

    pub fn is_false(&self) -> bool {
        self.known() == Some(false)
    }

    pub fn negated(self) -> Condition {
        match self {
            Condition::Known(value) => Condition::Known(!value),
            Condition::Not(inner) => *inner,
            other => Condition::Not(other.into()),
        }
    }

    pub fn and(self, other: Condition) -> Condition {
        match (self.known(), other.known()) {
            (Some(false), _) | (_, Some(true)) => self,
            (Some(true), _) | (_, Some(false)) => other,
            _ => Condition::And(vec![self, other]),
        }
    }

    pub fn or(self, other: Condition) -> Condition {
        match (self.known(), other.known()) {
            (Some(true), _) | (_, Some(false)) => self,
            (Some(false), _) | (_, Some(true)) => other,
            _ => Condition::Or(vec![self, other]),
        }
    }

    /// The conditions that `and` joins. What is always true has none.
    pub fn conjuncts(&self) -> Vec<&Condition> {
        match self {
            Condition::And(parts) => parts.iter().flat_map(Condition::conjuncts).collect(),
            Condition::Known(true) => Vec::new(),
            other => vec![other],
        }
    }

    /// As a flag that state can hold.
    pub fn truth(self) -> Scalar {
        match self {
            Condition::Known(value) => Scalar::Constant(value.into()),
            other => Scalar::Truth(other.into()),
        }
    }
}

impl Scalar {
    pub const ZERO: Scalar = Scalar::Constant(0);

    pub fn side(side: Side) -> Scalar {
        Scalar::Constant(side.into())
    }

    pub fn constant(&self) -> Option<i32> {
        if let Scalar::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn apply(self, operator: Arithmetic, right: Scalar) -> Scalar {
        match self.constant().zip(right.constant()) {
            Some((left, right)) => Scalar::Constant(operator.apply(left, right)),
            None => Scalar::Arithmetic { operator, left: self.into(), right: right.into() },
        }
    }

    pub fn within(self, low: i32, high: i32) -> Condition {
        match self {
            Scalar::Constant(value) => Condition::Known((low..=high).contains(&value)),
            value => Condition::Within { value: value.into(), low, high },
        }
    }

    pub fn equals(self, right: Scalar) -> Condition {
        match self.constant().zip(right.constant()) {
            Some((left, right)) => Condition::Known(left == right),
            None => Condition::Equal { left: self.into(), right: right.into() },
        }
    }

    pub fn less_than(self, right: Scalar) -> Condition {
        match self.constant().zip(right.constant()) {
            Some((left, right)) => Condition::Known(left < right),
            None => Condition::Less { left: self.into(), right: right.into() },
        }
    }

    /// The square of this piece.
    pub fn square(self) -> Scalar {
        if let Scalar::PieceOn(square) = self { *square } else { Scalar::SquareOf(self.into()) }
    }

    /// The piece on this square.
    pub fn piece(self) -> Scalar {
        Scalar::PieceOn(self.into())
    }

    /// For a flag: whether it is set.
    pub fn is_set(self) -> Condition {
        match self {
            Scalar::Truth(condition) => *condition,
            flag => flag.within(0, 0).negated(),
        }
    }
}

impl From<Squares> for Set {
    fn from(squares: Squares) -> Set {
        Set::Fixed(squares.into())
    }
}

impl Set {
    pub fn empty() -> Set {
        Set::Fixed(Squares::EMPTY.into())
    }

    pub fn occupied() -> Set {
        Set::Pieces(PieceClass::all().into())
    }

    pub fn of_owners(owners: Owners) -> Set {
        Set::Pieces(PieceClass::of_owners(owners).into())
    }

    pub fn of_kinds(kinds: KindSet) -> Set {
        Set::Pieces(PieceClass::of_kinds(kinds).into())
    }

    pub fn fixed(&self) -> Option<Squares> {
        if let Set::Fixed(squares) = self { Some(**squares) } else { None }
    }

    pub fn minus(self, other: Set) -> Set {
        match other.fixed() {
            Some(taken) if taken.is_empty() => self,
            Some(taken) if let Some(squares) = self.fixed() => (squares & !taken).into(),
            _ => self.shared_with(other.complement()),
        }
    }

    pub fn complement(self) -> Set {
        Set::Complement(self.into())
    }

    pub fn shared_with(self, other: Set) -> Set {
        match (self.fixed(), other.fixed()) {
            (Some(one), Some(other)) => (one & other).into(),
            (Some(squares), _) | (_, Some(squares)) if squares.is_empty() => Set::empty(),
            _ => Set::Intersection(vec![self, other]),
        }
    }

    pub fn joined_with(self, other: Set) -> Set {
        match (self.fixed(), other.fixed()) {
            (Some(one), Some(other)) => (one | other).into(),
            (Some(squares), _) if squares.is_empty() => other,
            (_, Some(squares)) if squares.is_empty() => self,
            _ => Set::Union(vec![self, other]),
        }
    }

    pub fn any(self) -> Condition {
        self.fixed().map_or_else(|| Condition::Any(self.into()), |squares| Condition::Known(squares.any()))
    }

    pub fn contains(self, square: Scalar) -> Condition {
        match (self.fixed(), square.constant()) {
            (Some(squares), _) if squares.is_empty() => Condition::Known(false),
            (Some(squares), Some(square)) => Condition::Known(square >= 0 && squares.has(square as usize)),
            _ => Condition::Contains { squares: self.into(), square: square.into() },
        }
    }

    /// The sets that `&` joins.
    pub fn factors(&self) -> &[Set] {
        if let Set::Intersection(factors) = self { factors } else { std::slice::from_ref(self) }
    }
}
