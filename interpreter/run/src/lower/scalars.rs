//! Scalars as closures.

use wazir_model::board::{Bits, PieceCode};
use wazir_model::rules::{Arithmetic, Counter, Holder, NONE, Place, Row, Scalar, coded, index, or_none};

use super::{Lowerer, each_in, number};
use crate::context::Number;
use crate::fault::Failure;

impl<B: Bits> Lowerer<'_, B> {
    pub(super) fn scalars<const N: usize>(&mut self, scalars: [&Scalar; N]) -> [Number<B>; N] {
        scalars.map(|scalar| self.scalar(scalar))
    }

    pub(super) fn scalar(&mut self, scalar: &Scalar) -> Number<B> {
        match scalar {
            Scalar::Constant(value) => Number::Constant(*value),
            Scalar::Local(slot) => Number::Local(*slot),
            Scalar::Counter(Counter::Turn) => number(|run, _| run.turn().into()),
            Scalar::Counter(Counter::MovesMade) => number(|run, _| run.state.head.moves_made),
            &Scalar::Counter(counter) => number(move |run, _| run.count(counter)),
            _ if let Some((cell, blank)) = self.plain_cell(scalar) => {
                number(move |run, _| run.state.cells[cell] + blank)
            }
            Scalar::Read(place) => self.read(place, false),
            Scalar::Height(place) => self.read(place, true),
            Scalar::PieceOn(square) => self.scalar(square),
            // No function gives a piece with a place.
            Scalar::CodeOf(piece) if matches!(**piece, Scalar::Call(_)) => self.scalar(piece),
            Scalar::KindOf(piece) | Scalar::SideOf(piece) | Scalar::CodeOf(piece) => {
                let piece = self.scalar(piece);
                let part: fn(PieceCode) -> i32 = match scalar {
                    Scalar::KindOf(_) => |code| or_none(code.exists().then(|| code.kind())),
                    Scalar::SideOf(_) => |code| code.side().map_or(NONE, i32::from),
                    _ => coded,
                };
                number(move |run, frame| {
                    let piece = piece.get(run, frame);
                    part(run.code_of(piece))
                })
            }
            Scalar::SquareOf(piece) => {
                let piece = self.scalar(piece);
                number(move |run, frame| {
                    let piece = piece.get(run, frame);
                    run.square_of(piece)
                })
            }
            &Scalar::Line { axis, side, ref square } => {
                let square = self.scalar(square);
                number(move |run, frame| {
                    index(square.get(run, frame)).map_or(0, |it| run.rules.topology.line_of(axis, side, it))
                })
            }
            &Scalar::Arithmetic { operator, ref left, ref right } => {
                let [left, right] = self.scalars([left, right]);
                number(move |run, frame| operator.apply(left.get(run, frame), right.get(run, frame)))
            }
            &Scalar::Division { gives_remainder, ref dividend, ref divisor, span } => {
                let [dividend, divisor] = self.scalars([dividend, divisor]);
                let divide = if gives_remainder { i32::checked_rem_euclid } else { i32::checked_div_euclid };
                number(move |run, frame| {
                    divide(dividend.get(run, frame), divisor.get(run, frame)).unwrap_or_else(|| {
                        run.state.rule = span;
                        run.state.fail(Failure::DivisionByZero);
                        0
                    })
                })
            }
            Scalar::Count(squares) => {
                let squares = self.set(squares);
                number(move |run, frame| squares.get(run, frame).count() as i32)
            }
            Scalar::Truth(condition) => {
                let condition = self.condition(condition);
                number(move |run, frame| condition.get(run, frame).into())
            }
            Scalar::Call(function) => self.scalar_function(function),
            Scalar::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let branches = self.scalars([otherwise, then]);
                number(move |run, frame| branches[usize::from(condition.get(run, frame))].get(run, frame))
            }
            Scalar::Select { index, options } => {
                let index = self.scalar(index);
                let options: Vec<_> = options.iter().map(|option| self.scalar(option)).collect();
                number(move |run, frame| options[index.get(run, frame).max(0) as usize].get(run, frame))
            }
            &Scalar::Total { slot, ref squares, ref amount } => {
                let squares = self.set(squares);
                let amount = self.scalar(amount);
                number(move |run, frame| {
                    let mut total = 0;
                    each_in(slot, squares.get(run, frame).iter().map(|it| it as i32), run, frame, |run, frame| {
                        total = Arithmetic::Add.apply(total, amount.get(run, frame));
                        true
                    });
                    total
                })
            }
            Scalar::After(inner) => {
                let inner = self.scalar(inner);
                number(move |run, frame| run.after(frame, &mut |run, frame| inner.get(run, frame)))
            }
        }
    }

    pub(super) fn fixed_row(&self, row: &Row) -> Option<usize> {
        self.rules.variables[row.variable].row(row.side.constant()?, row.kind.constant()?)
    }

    /// The cell that a scalar reads, and its blank, if it always reads the same one.
    pub(super) fn plain_cell(&self, scalar: &Scalar) -> Option<(usize, i32)> {
        let Scalar::Read(place) = scalar else { return None };
        let variable = &self.rules.variables[place.row.variable];
        (variable.holder == Holder::Game && !variable.is_stack).then_some(())?;
        Some((variable.cell(self.fixed_row(&place.row)?, 0), variable.value_type.blank()))
    }

    /// A row's number, or none.
    pub(super) fn row(&mut self, row: &Row) -> Number<B> {
        if let Some(row) = self.fixed_row(row) {
            return Number::Constant(row as i32);
        }
        let variable = row.variable;
        let [side, kind] = self.scalars([&row.side, &row.kind]);
        number(move |run, frame| or_none(run.rules.variables[variable].row(side.get(run, frame), kind.get(run, frame))))
    }

    fn read(&mut self, place: &Place, is_height: bool) -> Number<B> {
        let variable = place.row.variable;
        let blank = if is_height { 0 } else { self.rules.variables[variable].value_type.blank() };
        let holder = self.scalar(&place.holder);
        let row = self.row(&place.row);
        number(move |run, frame| {
            let holder = holder.get(run, frame);
            index(row.get(run, frame)).map_or(blank, |row| run.read(variable, row, holder, is_height))
        })
    }
}
