//! Numbers, squares, pieces, kinds, sides and directions.

use wazir_check::reading::Tree;
use wazir_model::board::{Offset, Owners, PieceCode, Side};
use wazir_model::rules::*;

use super::nouns::{Article, Noun};
use super::qualifiers::axis_name;
use super::{Moment, Speaker};
use crate::english::{list, ordinal, owned, with_article};

/// A value that is larger than this goes by its author's name for it.
const MOST_NODES: usize = 9;

impl Speaker<'_> {
    /// None for a constant, which takes its type from its use.
    pub(super) fn type_of(&self, scalar: &Scalar) -> Option<Type> {
        use ScalarFunction as Function;
        Some(match scalar {
            Scalar::Constant(_) => return None,
            Scalar::Local(slot) => self.locals.get(slot)?.value_type,
            Scalar::Counter(Counter::Turn) | Scalar::SideOf(_) => Type::Side,
            Scalar::Read(place) => self.variable(&place.row).value_type,
            Scalar::PieceOn(_) | Scalar::CodeOf(_) => Type::Piece,
            Scalar::KindOf(_) => Type::Kind,
            Scalar::SquareOf(_) => Type::Square,
            Scalar::Truth(_) => Type::Flag,
            Scalar::Arithmetic { left, right, .. } => {
                let types = [left, right].map(|it| self.type_of(it));
                if types.contains(&Some(Type::Direction)) { Type::Direction } else { Type::Number }
            }
            Scalar::If { then, otherwise, .. } => self.type_of(then).or_else(|| self.type_of(otherwise))?,
            Scalar::Select { options, .. } => options.iter().find_map(|it| self.type_of(it))?,
            Scalar::After(inner) => self.type_of(inner)?,
            Scalar::Call(function) => match &**function {
                Function::Following { .. } => Type::Side,
                Function::Direction { .. } | Function::Offset { .. } => Type::Direction,
                Function::Nth { .. } | Function::Step { .. } | Function::SquareAt { .. } => Type::Square,
                Function::MakePiece { .. } | Function::Setup { .. } => Type::Piece,
                Function::Base { .. } | Function::MovePart { part: Scalar::Constant(2), .. } => Type::Kind,
                Function::MovePart { .. } => Type::Square,
                Function::MakeMove { .. } => Type::Move,
                Function::Abs { .. } | Function::Distance { .. } => Type::Number,
            },
            _ => Type::Number,
        })
    }

    fn scalar_term(&mut self, scalar: &Scalar, wanted: Type) -> Option<String> {
        let most = if matches!(scalar, Scalar::If { .. }) { 0 } else { MOST_NODES };
        self.term((scalar, Tree::Scalar), most, |speaker| speaker.spelt_out(scalar, wanted))
    }

    pub fn value(&mut self, scalar: &Scalar, wanted: Type) -> String {
        let named = self.looked_up(scalar, wanted).or_else(|| self.scalar_term(scalar, wanted));
        named.unwrap_or_else(|| self.spelt_out(scalar, wanted))
    }

    /// In brackets, if it could run into the words around it.
    pub fn operand(&mut self, scalar: &Scalar, wanted: Type) -> String {
        let text = self.value(scalar, wanted);
        let is_open = matches!(scalar, Scalar::Arithmetic { .. } | Scalar::Division { .. } | Scalar::If { .. });
        if is_open && !text.starts_with('“') && self.looked_up(scalar, wanted).is_none() {
            format!("({text})")
        } else {
            text
        }
    }

    fn spelt_out(&mut self, scalar: &Scalar, wanted: Type) -> String {
        match scalar {
            Scalar::Constant(value) => self.constant(*value, wanted),
            Scalar::Local(slot) => match self.locals.get(slot) {
                Some(local) if local.is_piece => owned(&local.name, self.compass().cell()),
                Some(local) => local.name.clone(),
                None => "that".to_owned(),
            },
            Scalar::Counter(counter) => match counter {
                Counter::Turn => "the player whose turn it is",
                Counter::MovesMade => "the number of moves made in this turn",
                Counter::TurnNumber => "the number of the round",
                Counter::QuietTurns => "the number of turns, of all players, since the last progress",
                Counter::InHand => "the number of pieces in all hands",
                Counter::Repetitions => "the number of times that this position has stood",
            }
            .to_owned(),
            Scalar::Read(place) if self.variable(&place.row).is_stack => format!("the top of {}", self.cell(place)),
            Scalar::Read(place) => self.cell(place),
            Scalar::Height(place) => format!("the height of {}", self.cell(place)),
            Scalar::PieceOn(square) => self.piece_on(square),
            Scalar::KindOf(piece) => format!("a piece of the same kind as {}", self.value(piece, Type::Piece)),
            Scalar::SideOf(piece) => owned(&self.value(piece, Type::Piece), "owner"),
            Scalar::SquareOf(piece) => owned(&self.value(piece, Type::Piece), self.compass().cell()),
            Scalar::CodeOf(piece) => self.value(piece, Type::Piece),
            Scalar::Line { axis, side, square } => {
                let line = owned(&self.spot(square), &format!("{} number", axis_name(*axis)));
                if *side == self.you { line } else { format!("{line} as counted by {}", self.side(*side)) }
            }
            Scalar::Arithmetic { .. } if wanted == Type::Direction => self.displacement(scalar),
            Scalar::Arithmetic { operator, left, right } => self.arithmetic(*operator, left, right),
            Scalar::Division { gives_remainder, dividend, divisor, .. } => {
                let [dividend, divisor] = [dividend, divisor].map(|it| self.operand(it, Type::Number));
                match gives_remainder {
                    true => format!("the remainder of {dividend} divided by {divisor}"),
                    false => format!("{dividend} divided by {divisor}, rounded down"),
                }
            }
            Scalar::Count(squares) => format!("the number of {}", self.noun(squares, Article::BarePlural)),
            Scalar::Truth(condition) => format!("whether {}", self.clause(condition)),
            Scalar::Call(function) => self.call(function),
            Scalar::If { condition, then, otherwise } => {
                let then = self.operand(then, wanted);
                let condition = self.clause(condition);
                format!("{then} if {condition}; otherwise {}", self.value(otherwise, wanted))
            }
            Scalar::Select { index, options } => {
                let options: Vec<_> = options.iter().map(|option| self.operand(option, wanted)).collect();
                format!("{}, {}", list(&options, "or"), self.selector(index))
            }
            Scalar::Total { slot, squares, amount } => {
                let letter = self.letter_for(*slot, &**amount);
                let each = self.noun(squares, Article::Each);
                let naming = letter.map(|letter| format!(" (call it {letter})")).unwrap_or_default();
                let amount = self.for_each((*slot, squares), letter, |speaker| speaker.operand(amount, Type::Number));
                format!("the sum, over {each}{naming}, of {amount}")
            }
            Scalar::After(inner) => {
                format!("{} after the move", self.at_moment(Moment::AfterMove, |it| it.operand(inner, wanted)))
            }
        }
    }

    /// What picks one of several values that have just been listed.
    pub(super) fn selector(&mut self, index: &Scalar) -> String {
        if self.type_of(index) != Some(Type::Side) {
            return "as chosen".to_owned();
        }
        let sides: Vec<_> = self.book.seats.sides().map(|side| self.book.seats.title(side)).collect();
        format!("according as {} is {}", self.value(index, Type::Side), list(&sides, "or"))
    }

    fn constant(&self, value: i32, wanted: Type) -> String {
        match (wanted, index(value)) {
            (Type::Flag, _) => if value == 0 { "no" } else { "yes" }.to_owned(),
            (Type::Number, _) => value.to_string(),
            (Type::Direction, _) => self.compass().offset(Offset::unpacked(value)),
            (Type::Square, Some(square)) if square < self.book.topology.size() => {
                self.book.topology.name(square).to_owned()
            }
            (Type::Kind, Some(kind)) => with_article(&self.kind_name(kind)),
            (Type::Side, _) if let Some(side) = Side::from_value(value) => self.side(side),
            (Type::Piece, Some(_)) if value >= CODED => {
                let code = PieceCode((value - CODED) as u16);
                self.one_piece(code.side().map_or(Owners::ALL, Owners::of), code.kind())
            }
            (Type::Piece, Some(_)) => format!("the piece on {}", self.constant(value, Type::Square)),
            (Type::Move, Some(_)) => "a move".to_owned(),
            _ => "nothing".to_owned(),
        }
    }

    fn one_piece(&self, owners: Owners, kind: usize) -> String {
        let owners = if self.book.kinds.get(kind).is_some_and(|it| it.neutral) { Owners::ALL } else { owners };
        let class = PieceClass { owners, kinds: wazir_model::board::Bits::bit(kind) };
        with_article(&self.render(&Noun { class: Some(class), ..Noun::default() }, Article::Bare))
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: &Scalar, right: &Scalar) -> String {
        let is_chain = matches!(left, Scalar::Arithmetic { operator: inner, .. } if *inner == operator);
        let first = if is_chain { self.value(left, Type::Number) } else { self.operand(left, Type::Number) };
        let second = self.operand(right, Type::Number);
        match operator {
            Arithmetic::Subtract if *left == Scalar::ZERO => format!("minus {second}"),
            Arithmetic::Add if *left == Scalar::ZERO => self.value(right, Type::Number),
            Arithmetic::Multiply if left == right => format!("the square of {second}"),
            Arithmetic::Add => format!("{first} plus {second}"),
            Arithmetic::Subtract => format!("{first} minus {second}"),
            Arithmetic::Multiply => format!("{first} times {second}"),
            Arithmetic::Min if right.constant().is_some() => format!("{first}, but at most {second}"),
            Arithmetic::Max if right.constant().is_some() => format!("{first}, but at least {second}"),
            Arithmetic::Min => format!("the lesser of {first} and {second}"),
            Arithmetic::Max => format!("the greater of {first} and {second}"),
        }
    }

    fn call(&mut self, function: &ScalarFunction) -> String {
        use ScalarFunction::*;
        let cell = self.compass().cell();
        match function {
            Abs { number: Scalar::Arithmetic { operator: Arithmetic::Subtract, left, right } } => {
                let [left, right] = [left, right].map(|it| self.operand(it, Type::Number));
                format!("the difference between {left} and {right}")
            }
            Direction { from: Scalar::Local(slot::FROM), to: Scalar::Local(slot::TO) } => {
                "the direction of the move".to_owned()
            }
            Offset { from: Scalar::Local(slot::FROM), to: Scalar::Local(slot::TO) } => "the move's own way".to_owned(),
            Nth { squares, place } => {
                let noun = self.noun(squares, Article::Bare);
                match place.constant() {
                    Some(place) => format!("the {} {noun}", ordinal(place)),
                    None => format!("the {noun} whose place in order is {}", self.operand(place, Type::Number)),
                }
            }
            MakePiece { side, kind } => {
                match (side.constant().and_then(Side::from_value), kind.constant().and_then(index)) {
                    (Some(side), Some(kind)) => self.one_piece(Owners::of(side), kind),
                    _ => {
                        let colour = owned(&self.value(side, Type::Side), "colour");
                        format!("{} (in {colour})", self.operand(kind, Type::Kind))
                    }
                }
            }
            Base { kind: Scalar::KindOf(piece) } => format!("{}, unpromoted", self.value(piece, Type::Piece)),
            Setup { square } => format!("the piece that started the game on {}", self.value(square, Type::Square)),
            Step { square, direction } => self.stepped(square, direction),
            SquareAt { file, rank, level, .. } => {
                let [file, rank] = [file, rank].map(|it| self.operand(it, Type::Number));
                let level = self.book.topology.is_stacked().then(|| self.operand(level, Type::Number));
                let level = level.map(|level| format!(", on level number {level}")).unwrap_or_default();
                format!("the {cell} whose file is {file} and whose rank is {rank}{level}")
            }
            MovePart { whole, part } => {
                let parts = ["starting square", "arrival square", "promotion"];
                let part = part.constant().and_then(index).and_then(|part| parts.get(part)).unwrap_or(&"part");
                format!("the {part} of {}", self.value(whole, Type::Move))
            }
            _ => self.phrase(&function.phrase()),
        }
    }

    /// A call in the words that the table of functions has for it.
    pub(super) fn phrase(&mut self, phrase: &Phrase) -> String {
        let mut text = String::new();
        for (number, part) in phrase.template.split(['{', '}']).enumerate() {
            text += &match phrase.operands.iter().find(|(name, _)| number % 2 == 1 && *name == part).map(|it| it.1) {
                None => part.to_owned(),
                Some(Operand::Scalar(Type::Square, square)) => self.spot(square),
                Some(Operand::Scalar(Type::Direction, direction)) => self.displacement(direction),
                Some(Operand::Scalar(wanted, scalar)) => self.operand(scalar, wanted),
                Some(Operand::Set(squares)) => self.anchor(squares),
                Some(Operand::Movement(movement)) => self.manner(&self.book.movements[movement.0 as usize]),
            };
        }
        text
    }

    /// The square that a direction leads to from another.
    fn stepped(&mut self, square: &Scalar, direction: &Scalar) -> String {
        let cell = self.compass().cell();
        let (is_onward, way) = match direction {
            Scalar::Arithmetic { operator: Arithmetic::Subtract, left, right } if **left == Scalar::ZERO => {
                (false, &**right)
            }
            way => (true, way),
        };
        let function = if let Scalar::Call(function) = way { Some(&**function) } else { None };
        match function {
            Some(ScalarFunction::Direction { from, to }) if square == from || square == to => {
                let [near, far] = if square == to { [from, to] } else { [to, from] }.map(|it| self.spot(it));
                match is_onward == (square == to) {
                    true => format!("the {cell} just beyond {far}, as seen from {near}"),
                    false => format!("the {cell} just short of {far}, as seen from {near}"),
                }
            }
            Some(ScalarFunction::Offset { from: Scalar::Local(slot::FROM), to: Scalar::Local(slot::TO) })
                if is_onward =>
            {
                format!("the {cell} that the same move would reach from {}", self.spot(square))
            }
            _ => {
                let direction = self.displacement(direction);
                format!("the {cell} that lies {direction} from {}", self.spot(square))
            }
        }
    }

    /// How far and which way, to stand before "from": `one square forward`.
    pub(super) fn displacement(&mut self, direction: &Scalar) -> String {
        let cell = self.compass().cell();
        match direction {
            Scalar::Constant(_) => self.value(direction, Type::Direction),
            Scalar::Arithmetic { operator: Arithmetic::Subtract, left, right } if **left == Scalar::ZERO => {
                let is_step = matches!(&**right, Scalar::Call(it) if matches!(**it, ScalarFunction::Direction { .. }));
                let way = self.operand(right, Type::Direction);
                if is_step {
                    format!("one {cell} back, against {way},")
                } else {
                    format!("as far as the reverse of {way}")
                }
            }
            Scalar::Arithmetic { operator: Arithmetic::Multiply, left, right } => {
                let is_left_way = self.type_of(left) == Some(Type::Direction)
                    || left.constant().is_some() && self.type_of(right) != Some(Type::Direction);
                let (way, times) = if is_left_way { (left, right) } else { (right, left) };
                format!("{} times {}", self.operand(times, Type::Number), self.displacement(way))
            }
            Scalar::Arithmetic { operator, left, right } => {
                let joint = if *operator == Arithmetic::Add { "and then" } else { "and then in reverse" };
                format!("{} {joint} {}", self.displacement(left), self.displacement(right))
            }
            Scalar::Call(function) if matches!(**function, ScalarFunction::Direction { .. }) => {
                format!("one {cell} on, in {},", self.value(direction, Type::Direction))
            }
            _ => format!("as far as {}", self.operand(direction, Type::Direction)),
        }
    }

    /// Which way a line runs: `in the direction of the move`.
    pub(super) fn line_direction(&mut self, direction: &Scalar) -> String {
        match direction {
            Scalar::Arithmetic { operator: Arithmetic::Subtract, left, right } if **left == Scalar::ZERO => {
                format!("against {}", self.operand(right, Type::Direction))
            }
            Scalar::Constant(_) => format!("by steps of {}", self.value(direction, Type::Direction)),
            _ => format!("in {}", self.operand(direction, Type::Direction)),
        }
    }

    /// The name of the piece that is known to stand on this square.
    pub(super) fn occupant(&self, square: &Scalar) -> Option<String> {
        match (square, self.moment) {
            (Scalar::Local(slot::FROM), Moment::BeforeMove) | (Scalar::Local(slot::TO), Moment::AfterMove) => {
                Some(self.locals.get(&slot::MOVER)?.name.clone())
            }
            (Scalar::Local(slot::PARTNER), Moment::BeforeMove) => Some("the castling partner".to_owned()),
            (Scalar::SquareOf(piece), moment) if let Scalar::Local(slot) = **piece => {
                // A victim that has been taken stands nowhere.
                let is_standing = slot != slot::VICTIM || moment == Moment::BeforeMove;
                self.locals.get(&slot).filter(|_| is_standing).map(|it| it.name.clone())
            }
            (Scalar::Local(slot), _) => self.locals.get(slot).filter(|it| it.is_piece).map(|it| it.name.clone()),
            _ => None,
        }
    }

    pub fn piece_on(&mut self, square: &Scalar) -> String {
        self.occupant(square).unwrap_or_else(|| format!("the piece on {}", self.value(square, Type::Square)))
    }

    /// A square by the piece on it, where that has a name.
    pub(super) fn spot(&mut self, square: &Scalar) -> String {
        self.occupant(square).unwrap_or_else(|| self.value(square, Type::Square))
    }
}
