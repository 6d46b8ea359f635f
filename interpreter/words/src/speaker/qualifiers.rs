//! What each sort of set adds to a noun.

use wazir_model::board::Owners;
use wazir_model::rules::{
    Axis, Condition, Node, PieceClass, Reads, Relation, Scalar, Set, SetFunction, Type, Visit, slot,
};

use super::Speaker;
use super::nouns::{Article, Noun, Qualifier, factors};
use crate::english::list;

pub(super) fn axis_name(axis: Axis) -> &'static str {
    match axis {
        Axis::File => "file",
        Axis::Rank => "rank",
        Axis::Level => "level",
    }
}

impl Speaker<'_> {
    /// Narrows the noun to the set, or unless `is_kept` to what is outside it.
    pub(super) fn qualify(&mut self, noun: &mut Noun, set: &Set, is_kept: bool) {
        let not = if is_kept { "" } else { "not " };
        if let Some(term) = self.set_term(set) {
            return noun.qualifiers.push(Qualifier::Place(format!("{not}among {term}")));
        }
        if is_kept && noun.class.is_none() && self.holds_pieces(set) {
            noun.class = Some(PieceClass::all());
        }
        let place = |text: String| Qualifier::Place(format!("{not}{text}"));
        let being = |text: String| Qualifier::Predicate(format!("{not}{text}"));
        let qualifier = match set {
            Set::Pieces(class) => return self.narrow_class(noun, **class, is_kept),
            Set::Royals | Set::Hidden => {
                let adjective = if *set == Set::Royals { "royal" } else { "hidden" }.to_owned();
                if is_kept {
                    return noun.adjectives.push(adjective);
                }
                being(adjective)
            }
            Set::Marks(row) => return self.qualify_by_marks(noun, row, is_kept),
            Set::Local(slot) => place(format!("among {}", self.named_sets.get(slot).map_or("those", String::as_str))),
            Set::Single(square) if is_kept => place(format!("on {}", self.value(square, Type::Square))),
            Set::Single(square) if noun.class.is_some() => {
                Qualifier::Trait(format!("other than {}", self.piece_on(square)))
            }
            Set::Single(square) => Qualifier::Trait(format!("other than {}", self.value(square, Type::Square))),
            Set::Fixed(squares) => place(self.fixed_place(**squares)),
            Set::OfSide(side) => Qualifier::Trait(format!("{not}belonging to {}", self.value(side, Type::Side))),
            Set::OfKind(kind) => match &**kind {
                Scalar::KindOf(piece) => {
                    Qualifier::Trait(format!("{not}of the same kind as {}", self.value(piece, Type::Piece)))
                }
                _ => being(self.value(kind, Type::Kind)),
            },
            Set::Castlers => being("still allowed to castle".to_owned()),
            Set::Line { axis, side, number } => {
                let counter = self.side(*side);
                let number = self.operand(number, Type::Number);
                place(format!("on the {} with the number {number}, as counted by {counter}", axis_name(*axis)))
            }
            Set::When(condition) => Qualifier::Clause(format!("while {}", self.stated(condition, is_kept))),
            Set::Image { relation, squares } => {
                let others = self.anchor(squares);
                place(match relation {
                    Relation::SameLine(axis, _) => format!("on the same {} as {others}", axis_name(*axis)),
                    Relation::Leaps(_) => format!("next to {others}"),
                })
            }
            Set::If { condition, then, otherwise } if Self::is_nowhere(otherwise) => {
                let place = self.predicate(then);
                let joint = if is_kept { "provided that" } else { "if" };
                being(format!("{place} ({joint} {})", self.clause(condition)))
            }
            Set::If { .. } => place(format!("among these ({})", self.noun(set, Article::All))),
            Set::Select { index, options } => {
                let options: Vec<_> = options.iter().map(|option| self.predicate(option)).collect();
                being(format!("{}, {}", list(&options, "or"), self.selector(index)))
            }
            Set::Union(_) => being(self.predicate(set)),
            Set::Intersection(_) | Set::Complement(_) => match self.holds_pieces(set) && noun.class.is_none() {
                true => Qualifier::Trait(format!("{not}holding {}", self.noun(set, Article::A))),
                false if noun.class.is_some() && self.holds_pieces(set) && !is_kept => {
                    Qualifier::Trait(format!("other than {}", self.noun(set, Article::A)))
                }
                false => being(self.predicate(set)),
            },
            Set::Call(function) => match self.function_qualifier(function) {
                Qualifier::Place(text) => place(text),
                Qualifier::Trait(text) => Qualifier::Trait(format!("{not}{text}")),
                other => other,
            },
            Set::Where { slot, squares, condition } if is_kept => {
                self.add_to(noun, squares);
                self.such_that(*slot, squares, condition)
            }
            Set::Where { .. } => Qualifier::Trait(format!("other than {}", self.noun(set, Article::A))),
            Set::Exposing(_) | Set::Endangering { .. } => return,
        };
        noun.qualifiers.push(qualifier);
    }

    fn narrow_class(&mut self, noun: &mut Noun, class: PieceClass, is_kept: bool) {
        let all = PieceClass::all();
        match &mut noun.class {
            Some(known) if is_kept => *known = known.shared_with(&class),
            None if class == all => noun.adjectives.push("empty".to_owned()),
            Some(known) if class.owners == Owners::ALL => known.kinds &= !class.kinds,
            Some(known) if class.kinds == all.kinds => known.owners = known.owners - class.owners,
            known => {
                let word = if known.is_some() { "other than" } else { "not holding" };
                let others = self.render(&Noun { class: Some(class), ..Noun::default() }, Article::A);
                noun.qualifiers.push(Qualifier::Trait(format!("{word} {others}")));
            }
        }
    }

    fn function_qualifier(&mut self, function: &SetFunction) -> Qualifier {
        use Qualifier::{Place, Trait};
        match function {
            SetFunction::Between { one: Scalar::Local(slot::FROM), other: Scalar::Local(slot::TO) } => {
                Place("on the move's path".to_owned())
            }
            SetFunction::Corners { squares } => Place(self.place(squares)),
            SetFunction::Slide { piece, direction, over } => {
                let piece = self.piece_on(piece);
                let direction = self.line_direction(direction);
                let over =
                    if self.is_everywhere(over) { "anything".to_owned() } else { self.noun(over, Article::BarePlural) };
                Place(format!("where {piece} can slide {direction}, over {over}"))
            }
            SetFunction::Spread { movement, squares, within } => {
                let start = self.anchor(squares);
                let manner = self.manner(&self.book.movements[movement.0 as usize]);
                let bounds = (!self.is_everywhere(within)).then(|| self.noun(within, Article::BarePlural));
                let bounds = bounds.map(|within| format!(" and only through {within}")).unwrap_or_default();
                Trait(format!("reached from {start} {manner}, any number of times{bounds}"))
            }
            SetFunction::Destinations { pieces } => {
                Place(format!("where {} could move or capture", self.pieces(pieces, Article::A)))
            }
            SetFunction::Reach { .. } | SetFunction::Attackers { .. } => Trait(self.phrase(&function.phrase())),
            _ => Place(self.phrase(&function.phrase())),
        }
    }

    /// Says something with the slot bound to each square of a set in turn.
    pub(super) fn for_each<T>(
        &mut self,
        (slot, squares): (usize, &Set),
        letter: Option<char>,
        say: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_piece = self.holds_pieces(squares);
        let noun = if is_piece { "piece" } else { self.compass().cell() };
        let name = letter.map_or(format!("that {noun}"), |letter| format!("{noun} {letter}"));
        self.bind(slot, name, Type::Square, is_piece);
        self.bound.push(slot);
        let said = say(self);
        self.bound.pop();
        said
    }

    /// A square needs a letter if it is still spoken of where "that square" is another.
    pub(super) fn letter_for(&self, slot: usize, body: &impl Visit) -> Option<char> {
        let is_needed = body.has(&|node| match node {
            Node::Set(Set::Where { condition, .. }) => Reads::of(&**condition).has_slot(slot),
            Node::Scalar(Scalar::Total { amount, .. }) => Reads::of(&**amount).has_slot(slot),
            _ => false,
        });
        ('A'..='Z').nth(self.bound.len()).filter(|_| is_needed)
    }

    fn such_that(&mut self, slot: usize, squares: &Set, condition: &Condition) -> Qualifier {
        let attackers = Set::from(SetFunction::Attackers { squares: Set::Single(Scalar::Local(slot).into()) });
        match condition {
            Condition::Contains { squares, square } if **squares == attackers => {
                return Qualifier::Trait(format!("attacked by {}", self.piece_on(square)));
            }
            Condition::Any(set)
                if let [(first, true), (others, true)] = &factors(set, true, &|_| false)[..]
                    && *first == attackers
                    && !Reads::of(others).has_slot(slot) =>
            {
                return Qualifier::Trait(format!("attacked by {}", self.pieces(others, Article::A)));
            }
            _ => {}
        }
        let letter = self.letter_for(slot, condition);
        let clause = self.for_each((slot, squares), letter, |speaker| speaker.clause(condition));
        let naming = letter.map(|letter| format!("(call it {letter}) ")).unwrap_or_default();
        Qualifier::Clause(format!("{naming}such that {clause}"))
    }
}
