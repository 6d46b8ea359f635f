//! Sets of squares as closures.

use std::sync::Arc;

use wazir_model::board::{Bits, KindSet, Owners, Side};
use wazir_model::rules::{Axis, PieceClass, Relation, Set, SetFunction, index};

use super::{Lowerer, each_in, region};
use crate::context::Region;
use crate::processor::accelerated;

/// Up to so many leaps, shifting a whole set is quicker than looking up each of its squares.
const MAX_SHIFTS: usize = 8;

impl<B: Bits> Lowerer<'_, B> {
    pub(super) fn set(&mut self, set: &Set) -> Region<B> {
        let board = self.game.board;
        match set {
            Set::Local(slot) => Region::Local(*slot),
            Set::Fixed(squares) => Region::Fixed(squares.resized()),
            Set::Single(square) => {
                let square = self.scalar(square);
                region(move |run, frame| index(square.get(run, frame)).map_or(B::EMPTY, |it| B::bit(it) & board))
            }
            Set::Pieces(class) => self.pieces(class),
            Set::Marks(row) => {
                let first = self.rules.variables[row.variable].first_marks;
                if let Some(row) = self.fixed_row(row) {
                    return Region::Marks(first + row);
                }
                let row = self.row(row);
                region(move |run, frame| {
                    index(row.get(run, frame)).map_or(B::EMPTY, |row| run.state.marks[first + row])
                })
            }
            Set::OfSide(side) => {
                let side = self.scalar(side);
                region(move |run, frame| {
                    Side::from_value(side.get(run, frame)).map_or(B::EMPTY, |side| run.state.of_side(side))
                })
            }
            Set::OfKind(kind) => {
                let kind = self.scalar(kind);
                region(move |run, frame| index(kind.get(run, frame)).map_or(B::EMPTY, |kind| run.state.by_kind[kind]))
            }
            Set::Castlers => region(|run, _| run.state.head.castling),
            Set::Line { axis, side, number } => {
                let lines = self.lines(*axis, *side);
                let number = self.scalar(number);
                region(move |run, frame| {
                    index(number.get(run, frame)).and_then(|it| lines.get(it).copied()).unwrap_or(B::EMPTY)
                })
            }
            Set::When(condition) => {
                let condition = self.condition(condition);
                region(move |run, frame| if condition.get(run, frame) { board } else { B::EMPTY })
            }
            Set::Complement(_) => self.combination(std::slice::from_ref(set), false),
            Set::Intersection(parts)
                if let [others @ .., Set::Call(function)] = &parts[..]
                    && let SetFunction::Attackers { squares } = &**function
                    && !self.game.has_blocks =>
            {
                let among = self.combination(others, false);
                self.attackers(squares, among)
            }
            Set::Intersection(parts) => self.combination(parts, false),
            Set::Union(parts) => self.combination(parts, true),
            Set::Image { relation, squares } => self.image(relation, squares),
            Set::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let branches = [self.set(otherwise), self.set(then)];
                region(move |run, frame| branches[usize::from(condition.get(run, frame))].get(run, frame))
            }
            Set::Select { index, options } => {
                let index = self.scalar(index);
                let options: Vec<_> = options.iter().map(|option| self.set(option)).collect();
                region(move |run, frame| options[index.get(run, frame).max(0) as usize].get(run, frame))
            }
            Set::Royals => region(|run, _| run.rules.seats.sides().fold(B::EMPTY, |all, side| all | run.royals(side))),
            Set::Hidden => {
                region(|run, _| run.rules.seats.sides().fold(B::EMPTY, |all, side| all | run.hidden_from(side)))
            }
            Set::Call(function) => self.set_function(function),
            &Set::Where { slot, ref squares, ref condition } => {
                let squares = self.set(squares);
                let condition = self.condition(condition);
                region(move |run, frame| {
                    let mut found = B::EMPTY;
                    each_in(slot, squares.get(run, frame).iter().map(|it| it as i32), run, frame, |run, frame| {
                        if condition.get(run, frame) {
                            found.toggle(frame.scalars[slot] as usize);
                        }
                        true
                    });
                    found
                })
            }
            &Set::Exposing(side) => region(move |run, _| run.exposing(side)),
            &Set::Endangering { side, ref piece, ref vacated, ref among } => {
                let piece = self.scalar(piece);
                let vacated = self.set(vacated);
                let among = self.set(among);
                region(move |run, frame| {
                    let piece = piece.get(run, frame);
                    let vacated = vacated.get(run, frame);
                    let among = among.get(run, frame);
                    accelerated::<B, _>(
                        #[inline(always)]
                        || run.checks_by(run.code_of(piece), side, vacated, among).possible,
                    )
                })
            }
        }
    }

    fn pieces(&mut self, class: &PieceClass) -> Region<B> {
        let all = KindSet::of(0..self.rules.kinds.len());
        let owned = KindSet::of(all.iter().filter(|&kind| !self.rules.kinds[kind].neutral));
        let seats = self.rules.seats.all();
        let owner = class.owners.sole().map(|side| side.index() as u8);
        let possible = if owner.is_some() { owned } else { all };
        // Only a neutral kind has no owner, so the kinds alone say whether neutral pieces are meant.
        let held = class.kinds & if (class.owners & Owners::NEUTRAL).is_empty() { owned } else { all };
        let is_most = 2 * held.count() > possible.count();
        let kinds = if is_most { possible & !held } else { held }.iter().collect();
        let others = if is_most { !B::EMPTY } else { B::EMPTY };
        let pieces = Region::Pieces { owner, kinds, others, within: !B::EMPTY, flipped: B::EMPTY };
        let excluded = seats - class.owners;
        if owner.is_some() || excluded.is_empty() {
            return pieces;
        }
        region(move |run, frame| pieces.get(run, frame) & !run.state.of_sides(excluded))
    }

    /// An intersection, each of whose parts may be a complement. A union is the complement of one.
    fn combination(&mut self, parts: &[Set], is_union: bool) -> Region<B> {
        let board = self.game.board;
        let mask = |is_flipped: bool| if is_flipped { board } else { B::EMPTY };
        let mut start = board;
        let mut factors = Vec::new();
        for part in parts {
            match part {
                Set::Fixed(squares) => start &= squares.resized::<B>() ^ mask(is_union),
                Set::Complement(inner) => factors.push((self.set(inner), mask(!is_union))),
                _ => factors.push((self.set(part), mask(is_union))),
            }
        }
        let flip = mask(is_union);
        if let [(Region::Pieces { within, flipped, .. }, own_flip)] = &mut factors[..] {
            *within &= start;
            *flipped = (*flipped ^ *own_flip) & start ^ flip;
            return factors.remove(0).0;
        }
        let factors = match <[_; 2]>::try_from(factors) {
            Err(factors) => factors,
            Ok([(one, one_flip), (other, other_flip)]) => {
                return region(move |run, frame| match start & (one.get(run, frame) ^ one_flip) {
                    squares if squares.is_empty() => flip,
                    squares => squares & (other.get(run, frame) ^ other_flip) ^ flip,
                });
            }
        };
        region(move |run, frame| {
            let mut squares = start;
            for (factor, flip) in &factors {
                squares &= factor.get(run, frame) ^ *flip;
                if squares.is_empty() {
                    break;
                }
            }
            squares ^ flip
        })
    }

    /// By number: the squares of each file, rank or level.
    fn lines(&self, axis: Axis, side: Side) -> Vec<B> {
        let topology = &self.rules.topology;
        (0..=topology.extent(side)[axis as usize])
            .map(|number| topology.matching(|it| topology.line_of(axis, side, it) == number))
            .collect()
    }

    fn related(&mut self, relation: &Relation) -> Arc<[B]> {
        if let Some(table) = self.related.get(relation) {
            return Arc::clone(table);
        }
        let topology = &self.rules.topology;
        let table: Arc<[B]> = match *relation {
            Relation::SameLine(axis, side) => {
                let lines = self.lines(axis, side);
                (0..topology.size())
                    .map(|it| lines.get(topology.line_of(axis, side, it) as usize).copied().unwrap_or(B::EMPTY))
                    .collect()
            }
            Relation::Leaps(_) => (0..topology.size()).map(|square| topology.related(relation, square)).collect(),
        };
        self.related.insert(relation.clone(), Arc::clone(&table));
        table
    }

    fn image(&mut self, relation: &Relation, squares: &Set) -> Region<B> {
        let topology = &self.rules.topology;
        let table = self.related(relation);
        if let Set::Single(square) = squares {
            let square = self.scalar(square);
            let board = self.game.board;
            return region(move |run, frame| {
                index(square.get(run, frame)).filter(|&it| board.has(it)).map_or(B::EMPTY, |it| table[it])
            });
        }
        let squares = self.set(squares);
        let shifts: Option<Vec<(B, i32)>> = match relation {
            Relation::Leaps(leaps)
                if leaps.len() <= MAX_SHIFTS && leaps.iter().all(|&leap| topology.is_straight(leap)) =>
            {
                let shift = |&leap| (topology.steppers(leap).resized(), topology.delta(leap));
                Some(leaps.iter().map(shift).filter(|(from, _): &(B, _)| from.any()).collect())
            }
            _ => None,
        };
        region(move |run, frame| {
            let squares = squares.get(run, frame);
            match &shifts {
                Some(shifts) if squares.without_lowest().without_lowest().any() => {
                    shifts.iter().fold(B::EMPTY, |all, &(from, delta)| all | (squares & from).slid(delta))
                }
                _ => squares.iter().fold(B::EMPTY, |all, square| all | table[square]),
            }
        })
    }
}
