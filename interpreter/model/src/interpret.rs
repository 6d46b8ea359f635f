//! What the typed tree means: a plain walk of it, with no table and no shortcut.
//!
//! It works out what is fixed before play, and it is the evaluator of the reference that the fast code is tested
//! against.

use wazir_grammar::tree::Span;

use crate::board::{Bits, Offset, PieceCode, Side, Squares};
use crate::rules::*;

/// How many turns of loops are tried before play. What needs more is left for play itself.
const FIXED_FUEL: usize = 500_000;

/// A question about some other position, or about one step.
pub type Trial<'t> = &'t mut dyn FnMut(&mut dyn World, &mut Frame<Squares>) -> i32;

/// A position, as a rule can ask and change it.
pub trait World {
    fn counter(&mut self, counter: Counter) -> i32;
    fn piece(&self, value: i32) -> PieceCode;
    fn square_of(&self, piece: i32) -> i32;
    fn setup(&self, square: usize) -> PieceCode;
    /// The value that a square or a piece holds, or a stack's height.
    fn read(&self, variable: usize, row: usize, holder: i32, is_height: bool) -> i32;
    fn castlers(&self) -> Squares;
    fn royals(&mut self, side: Side) -> Squares;
    fn hidden_from(&mut self, viewer: Side) -> Squares;
    fn corners(&self, squares: Squares) -> Squares;
    fn slide(&self, square: usize, step: Offset, over: Squares) -> Squares;
    fn reach(&mut self, movement: MovementId, square: usize) -> Squares;
    fn destinations(&mut self, square: usize) -> Squares;
    fn attackers(&mut self, square: usize, side: Side) -> Squares;
    fn in_check(&mut self, side: Side) -> bool;
    fn has_step(&mut self) -> bool;
    fn after(&mut self, frame: &mut Frame<Squares>, trial: Trial) -> i32;
    fn suppose(&mut self, frame: &mut Frame<Squares>, trial: Trial) -> i32;
    fn can(&mut self, side: Side, question: &Question, frame: &mut Frame<Squares>, trial: Trial) -> bool;
    fn throughout(&mut self, frame: &mut Frame<Squares>, trial: Trial) -> bool;
    /// False if it makes the step illegal.
    fn change(&mut self, change: Change, frame: &mut Frame<Squares>) -> bool;
    /// Counts one turn of a loop. False once there have been too many.
    fn work(&mut self) -> bool;
    fn divide_by_zero(&mut self, span: Span);
}

/// A statement with its values worked out.
pub enum Change {
    Write { variable: usize, row: usize, holder: i32, value: i32 },
    Stack { variable: usize, row: usize, holder: i32, value: i32 },
    Unstack { variable: usize, row: usize, holder: i32 },
    Put { piece: i32, square: usize },
    Relocate { from: usize, to: usize },
    Swap { one: usize, other: usize },
    Become { square: usize, piece: i32 },
    Remove(Squares),
    Capture(Squares),
    Play(i32),
    Reorder(Squares, i32),
    Renew(Squares),
    Retry(Squares),
    Progress,
}

/// Each answer is none where it needs a position and there is none, or where the work has run out.
pub struct Interpreter<'w> {
    rules: &'w Rulebook,
    world: Option<&'w mut dyn World>,
    frame: &'w mut Frame<Squares>,
    fuel: usize,
}

impl<'w> Interpreter<'w> {
    pub fn before_play(rules: &'w Rulebook, frame: &'w mut Frame<Squares>) -> Self {
        Interpreter { rules, world: None, frame, fuel: FIXED_FUEL }
    }

    pub fn new(rules: &'w Rulebook, world: &'w mut dyn World, frame: &'w mut Frame<Squares>) -> Self {
        Interpreter { rules, world: Some(world), frame, fuel: 0 }
    }

    /// How many turns of loops it has made before play.
    pub fn fuel_used(&self) -> usize {
        FIXED_FUEL - self.fuel
    }

    fn world(&mut self) -> Option<&mut (dyn World + 'w)> {
        self.world.as_deref_mut()
    }

    fn work(&mut self) -> Option<()> {
        match &mut self.world {
            Some(world) => world.work().then_some(()),
            None => self.fuel.checked_sub(1).map(|fuel| self.fuel = fuel),
        }
    }

    /// Asks with a square in a slot.
    pub fn at<T>(&mut self, slot: usize, square: i32, ask: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.work()?;
        let outer = std::mem::replace(&mut self.frame.scalars[slot], square);
        let answer = ask(self);
        self.frame.scalars[slot] = outer;
        answer
    }

    /// Has the world ask `inner` of some other position.
    fn elsewhere<T>(
        &mut self,
        go: impl FnOnce(&mut dyn World, &mut Frame<Squares>, Trial) -> T,
        inner: impl Fn(&mut Interpreter) -> Option<i32>,
    ) -> Option<T> {
        let rules = self.rules;
        let trial: Trial = &mut |world, frame| inner(&mut Interpreter::new(rules, world, frame)).unwrap_or(0);
        Some(go(self.world.as_deref_mut()?, self.frame, trial))
    }

    fn piece(&mut self, piece: &Scalar) -> Option<PieceCode> {
        let piece = self.scalar(piece)?;
        Some(self.world()?.piece(piece))
    }

    fn index(&mut self, scalar: &Scalar) -> Option<Option<usize>> {
        self.scalar(scalar).map(index)
    }

    fn side(&mut self, scalar: &Scalar) -> Option<Option<Side>> {
        self.scalar(scalar).map(Side::from_value)
    }

    fn row(&mut self, row: &Row) -> Option<Option<usize>> {
        let side = self.scalar(&row.side)?;
        Some(self.rules.variables[row.variable].row(side, self.scalar(&row.kind)?))
    }

    fn pieces(&mut self, test: impl Fn(PieceCode) -> bool) -> Option<Squares> {
        let topology = &self.rules.topology;
        let world = self.world()?;
        Some(topology.matching(|square| test(world.piece(square as i32))))
    }

    pub fn holds(&mut self, condition: &Condition) -> Option<bool> {
        let truth = |inner: &Condition, it: &mut Interpreter| it.holds(inner).map(i32::from);
        Some(match condition {
            Condition::Known(value) => *value,
            Condition::Captures => self.frame.scalars[slot::VICTIM] != NONE,
            Condition::Within { value, low, high } => (*low..=*high).contains(&self.scalar(value)?),
            Condition::Equal { left, right } => self.scalar(left)? == self.scalar(right)?,
            Condition::Less { left, right } => self.scalar(left)? < self.scalar(right)?,
            Condition::KindIn { kind, kinds } => self.index(kind)?.is_some_and(|kind| kinds.has(kind)),
            Condition::Is { piece, class } => class.has(self.piece(piece)?),
            Condition::Contains { squares, square } => match self.index(square)? {
                Some(square) => self.set(squares)?.has(square),
                None => false,
            },
            Condition::Any(squares) => self.set(squares)?.any(),
            Condition::Not(inner) => !self.holds(inner)?,
            Condition::And(parts) | Condition::Or(parts) => {
                let decides = matches!(condition, Condition::Or(_));
                parts.iter().map(|part| self.holds(part)).find(|&it| it != Some(!decides)).unwrap_or(Some(!decides))?
            }
            Condition::Unaided(kinds) => self.world()?.counter(Counter::InHand) == 0 && !self.rules.aids(**kinds),
            Condition::InCheck(side) => match self.side(side)? {
                Some(side) => self.world()?.in_check(side),
                None => false,
            },
            Condition::NoMoves => !self.world()?.has_step(),
            Condition::After(inner) => {
                self.elsewhere(|world, frame, trial| world.after(frame, trial), |it| truth(inner, it))? != 0
            }
            Condition::Suppose(statements) => {
                self.elsewhere(
                    |world, frame, trial| world.suppose(frame, trial),
                    |it| it.execute(statements).map(i32::from),
                )? != 0
            }
            Condition::Can { side, question } => match self.side(side)? {
                Some(side) => self.elsewhere(
                    |world, frame, trial| world.can(side, question, frame, trial),
                    |it| truth(&question.condition, it),
                )?,
                None => false,
            },
            Condition::Throughout(inner) => {
                self.elsewhere(|world, frame, trial| world.throughout(frame, trial), |it| truth(inner, it))?
            }
        })
    }

    pub fn scalar(&mut self, scalar: &Scalar) -> Option<i32> {
        let rules = self.rules;
        Some(match scalar {
            Scalar::Constant(value) => *value,
            Scalar::Local(slot) => self.frame.scalars[*slot],
            Scalar::Counter(counter) => self.world()?.counter(*counter),
            Scalar::Read(place) | Scalar::Height(place) => {
                let is_height = matches!(scalar, Scalar::Height(_));
                let holder = self.scalar(&place.holder)?;
                match self.row(&place.row)? {
                    Some(row) => self.world()?.read(place.row.variable, row, holder, is_height),
                    None if is_height => 0,
                    None => rules.variables[place.row.variable].value_type.blank(),
                }
            }
            Scalar::PieceOn(square) => self.scalar(square)?,
            Scalar::KindOf(piece) => or_none(self.piece(piece)?.piece().map(|piece| piece.kind.index())),
            Scalar::SideOf(piece) => self.piece(piece)?.side().map_or(NONE, i32::from),
            Scalar::CodeOf(piece) => coded(self.piece(piece)?),
            Scalar::SquareOf(piece) => {
                let piece = self.scalar(piece)?;
                self.world()?.square_of(piece)
            }
            Scalar::Line { axis, side, square } => {
                self.index(square)?.map_or(0, |it| rules.topology.line_of(*axis, *side, it))
            }
            Scalar::Arithmetic { operator, left, right } => operator.apply(self.scalar(left)?, self.scalar(right)?),
            Scalar::Division { gives_remainder, dividend, divisor, span } => {
                let divide = if *gives_remainder { i32::checked_rem_euclid } else { i32::checked_div_euclid };
                let result = divide(self.scalar(dividend)?, self.scalar(divisor)?);
                if result.is_none() {
                    self.world()?.divide_by_zero(*span);
                }
                result?
            }
            Scalar::Count(squares) => self.set(squares)?.count() as i32,
            Scalar::Truth(condition) => self.holds(condition)?.into(),
            Scalar::Call(function) => self.scalar_function(function)?,
            Scalar::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.scalar(branch)?
            }
            Scalar::Select { index, options } => {
                let index = self.index(index)?.unwrap_or(0);
                self.scalar(&options[index])?
            }
            Scalar::Total { slot, squares, amount } => self.set(squares)?.iter().try_fold(0i32, |total, square| {
                Some(total.saturating_add(self.at(*slot, square as i32, |it| it.scalar(amount))?))
            })?,
            Scalar::After(inner) => {
                self.elsewhere(|world, frame, trial| world.after(frame, trial), |it| it.scalar(inner))?
            }
        })
    }

    fn scalar_function(&mut self, function: &ScalarFunction) -> Option<i32> {
        use ScalarFunction::*;
        let rules = self.rules;
        let topology = &rules.topology;
        let mut offset = |from: &Scalar, to: &Scalar| {
            Some(self.index(from)?.zip(self.index(to)?).map(|(from, to)| topology.offset(from, to)).unwrap_or_default())
        };
        Some(match function {
            Distance { one, other } => topology.shape.lattice.length(offset(one, other)?),
            Direction { from, to } => offset(from, to)?.reduced().packed(),
            Offset { from, to } => offset(from, to)?.packed(),
            Abs { number } => self.scalar(number)?.saturating_abs(),
            Following { side } => self.side(side)?.map_or(NONE, |side| rules.seats.next(side).into()),
            Nth { squares, place } => {
                let squares = self.set(squares)?;
                or_none(index(self.scalar(place)?.saturating_sub(1)).and_then(|skip| squares.iter().nth(skip)))
            }
            MakePiece { side, kind } => rules.piece_value(self.scalar(side)?, self.scalar(kind)?),
            Base { kind } => or_none(self.index(kind)?.map(|kind| rules.kinds.get(kind).map_or(kind, |it| it.base))),
            Setup { square } => match self.index(square)? {
                Some(square) => coded(self.world()?.setup(square)),
                None => NONE,
            },
            Step { square, direction } => {
                let step = crate::board::Offset::unpacked(self.scalar(direction)?);
                or_none(self.index(square)?.and_then(|square| topology.step(square, step)))
            }
            SquareAt { side, file, rank, level } => {
                let lines = [self.scalar(file)?, self.scalar(rank)?, self.scalar(level)?];
                or_none(self.side(side)?.and_then(|side| topology.square_at(side, lines)))
            }
            MakeMove { from, to, choice } => pack_move([self.scalar(from)?, self.scalar(to)?, self.scalar(choice)?]),
            MovePart { whole, part } => unpack_move(self.scalar(whole)?)[self.scalar(part)? as usize],
        })
    }

    /// All that `each` gives for some squares.
    fn gather(&mut self, squares: Squares, each: impl Fn(&mut dyn World, usize) -> Squares) -> Option<Squares> {
        let world = self.world()?;
        Some(squares.iter().fold(Squares::EMPTY, |all, square| all | each(world, square)))
    }

    pub fn set(&mut self, set: &Set) -> Option<Squares> {
        let rules = self.rules;
        let topology = &rules.topology;
        let board = topology.squares;
        Some(match set {
            Set::Local(slot) => self.frame.sets[*slot],
            Set::Single(square) => Squares::of(self.index(square)?) & board,
            Set::Pieces(class) => self.pieces(|code| class.has(code))?,
            Set::Marks(row) => match self.row(row)? {
                Some(number) => {
                    let variable = &rules.variables[row.variable];
                    let world = self.world()?;
                    let holders = if variable.holder == Holder::Piece { world.corners(board) } else { board };
                    let blank = if variable.is_stack { 0 } else { variable.value_type.blank() };
                    Squares::of(
                        holders
                            .iter()
                            .filter(|&it| world.read(row.variable, number, it as i32, variable.is_stack) != blank),
                    )
                }
                None => Squares::EMPTY,
            },
            Set::Fixed(squares) => **squares,
            Set::OfSide(side) => {
                let side = self.side(side)?;
                self.pieces(|code| side.is_some() && code.side() == side)?
            }
            Set::OfKind(kind) => {
                let kind = self.index(kind)?;
                self.pieces(|code| code.exists() && Some(code.kind()) == kind)?
            }
            Set::Castlers => self.world()?.castlers(),
            Set::Line { axis, side, number } => {
                let number = self.scalar(number)?;
                topology.matching(|square| topology.line_of(*axis, *side, square) == number)
            }
            Set::When(condition) => {
                if self.holds(condition)? {
                    board
                } else {
                    Squares::EMPTY
                }
            }
            Set::Complement(inner) => board & !self.set(inner)?,
            Set::Intersection(parts) => {
                parts.iter().try_fold(board, |all, part| Some(if all.any() { all & self.set(part)? } else { all }))?
            }
            Set::Union(parts) => parts.iter().try_fold(Squares::EMPTY, |all, part| Some(all | self.set(part)?))?,
            Set::Image { relation, squares } => {
                self.set(squares)?.iter().fold(Squares::EMPTY, |all, square| all | topology.related(relation, square))
            }
            Set::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.set(branch)?
            }
            Set::Select { index, options } => {
                let index = self.index(index)?.unwrap_or(0);
                self.set(&options[index])?
            }
            Set::Royals | Set::Hidden => {
                let world = self.world()?;
                let of_side = |side| if *set == Set::Royals { world.royals(side) } else { world.hidden_from(side) };
                rules.seats.sides().map(of_side).fold(Squares::EMPTY, |all, squares| all | squares)
            }
            Set::Call(function) => self.set_function(function)?,
            Set::Where { slot, squares, condition } => {
                self.set(squares)?.iter().try_fold(Squares::EMPTY, |all, square| {
                    Some(all | Squares::of(self.at(*slot, square as i32, |it| it.holds(condition))?.then_some(square)))
                })?
            }
            // These may always hold more than they need.
            Set::Exposing(_) | Set::Endangering { .. } => board,
        })
    }

    fn set_function(&mut self, function: &SetFunction) -> Option<Squares> {
        use SetFunction::*;
        let rules = self.rules;
        let topology = &rules.topology;
        Some(match function {
            Between { one, other } => Squares::of(
                self.index(one)?
                    .zip(self.index(other)?)
                    .into_iter()
                    .flat_map(|(one, other)| topology.between(one, other)),
            ),
            Corners { squares } => {
                let squares = self.set(squares)?;
                self.world()?.corners(squares)
            }
            Slide { piece, direction, over } => {
                let piece = Squares::of(self.index(piece)?);
                let step = Offset::unpacked(self.scalar(direction)?);
                let over = self.set(over)?;
                self.gather(piece, |world, square| world.slide(square, step, over))?
            }
            Reach { movement, squares } => {
                let squares = self.set(squares)?;
                self.gather(squares, |world, square| world.reach(*movement, square))?
            }
            Spread { movement, squares, within } => {
                let within = self.set(within)?;
                let mut found = self.set(squares)? & within;
                let mut front = found;
                while front.any() {
                    self.work()?;
                    front = self.gather(front, |world, square| world.reach(*movement, square))? & within & !found;
                    found |= front;
                }
                found
            }
            Destinations { pieces } => {
                let pieces = self.set(pieces)?;
                let pieces = self.world()?.corners(pieces);
                self.gather(pieces, |world, square| world.destinations(square))?
            }
            Attackers { squares } => {
                let squares = self.set(squares)?;
                self.gather(squares, |world, square| {
                    rules.seats.sides().fold(Squares::EMPTY, |all, side| all | world.attackers(square, side))
                })?
            }
            Shifted { squares, direction } => {
                let step = Offset::unpacked(self.scalar(direction)?);
                Squares::of(self.set(squares)?.iter().filter_map(|square| topology.step(square, step)))
            }
            Homes { piece } => {
                let piece = self.scalar(piece)?;
                let world = self.world()?;
                topology.matching(|square| coded(world.setup(square)) == piece)
            }
        })
    }

    pub fn values(&mut self, domain: &Domain) -> Option<Box<dyn Iterator<Item = i32>>> {
        Some(match domain {
            Domain::Squares(squares) => Box::new(self.set(squares)?.iter().map(|square| square as i32)),
            Domain::Values(values) => Box::new(values.clone().into_iter()),
            Domain::Range { low, high } => Box::new(self.scalar(low)?..=self.scalar(high)?),
        })
    }

    /// False if a `require` fails, which makes the step illegal.
    pub fn execute(&mut self, statements: &[Statement]) -> Option<bool> {
        statements.iter().map(|statement| self.statement(statement)).find(|&it| it != Some(true)).unwrap_or(Some(true))
    }

    fn statement(&mut self, statement: &Statement) -> Option<bool> {
        match statement {
            Statement::Let { slot, value } => self.frame.scalars[*slot] = self.scalar(value)?,
            Statement::LetSet { slot, squares } => self.frame.sets[*slot] = self.set(squares)?,
            Statement::Require(condition) => return self.holds(condition),
            Statement::Prefer(condition) => self.frame.score += i32::from(self.holds(condition)?),
            Statement::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                return self.execute(branch);
            }
            Statement::For { slot, domain, body } => {
                for value in self.values(domain)? {
                    if !self.at(*slot, value, |it| it.execute(body))? {
                        return Some(false);
                    }
                }
            }
            effect => {
                if let Some(change) = self.change(effect)? {
                    return Some(self.world.as_deref_mut()?.change(change, self.frame));
                }
            }
        }
        Some(true)
    }

    /// A statement about `none` changes nothing.
    fn change(&mut self, statement: &Statement) -> Option<Option<Change>> {
        Some(match statement {
            Statement::Write { place, value } | Statement::Stack { place, value } => {
                let value = self.scalar(value)?;
                let holder = self.scalar(&place.holder)?;
                let variable = place.row.variable;
                self.row(&place.row)?.map(|row| match statement {
                    Statement::Write { .. } => Change::Write { variable, row, holder, value },
                    _ => Change::Stack { variable, row, holder, value },
                })
            }
            Statement::Unstack(place) => {
                let holder = self.scalar(&place.holder)?;
                self.row(&place.row)?.map(|row| Change::Unstack { variable: place.row.variable, row, holder })
            }
            Statement::Put { piece, square } => {
                let piece = self.scalar(piece)?;
                self.index(square)?.map(|square| Change::Put { piece, square })
            }
            Statement::Relocate { from, to } => {
                self.index(from)?.zip(self.index(to)?).map(|(from, to)| Change::Relocate { from, to })
            }
            Statement::Swap { one, other } => {
                self.index(one)?.zip(self.index(other)?).map(|(one, other)| Change::Swap { one, other })
            }
            Statement::Become { square, piece } => {
                let piece = self.scalar(piece)?;
                self.index(square)?.map(|square| Change::Become { square, piece })
            }
            Statement::Remove(squares) => Some(Change::Remove(self.set(squares)?)),
            Statement::Capture(squares) => Some(Change::Capture(self.set(squares)?)),
            Statement::Play(kept) => Some(Change::Play(self.scalar(kept)?)),
            Statement::Reorder { pieces, number } => Some(Change::Reorder(self.set(pieces)?, self.scalar(number)?)),
            Statement::Renew(pieces) => Some(Change::Renew(self.set(pieces)?)),
            Statement::Retry(squares) => Some(Change::Retry(self.set(squares)?)),
            Statement::Progress => Some(Change::Progress),
            _ => None,
        })
    }
}
