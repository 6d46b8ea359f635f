//! Turns a question about one square into the set of the squares that answer it, so that it is asked once for all.

use wazir_model::board::Offset;
use wazir_model::rules::{Condition, Reads, Relation, Scalar, ScalarFunction, Set, SetFunction, Visit};

use super::Normaliser;

fn mentions(tree: &impl Visit, slot: usize) -> bool {
    Reads::of(tree).has_slot(slot)
}

impl Normaliser<'_> {
    /// The squares that meet a condition when put in a slot, as a set that does not read that slot.
    pub fn solve(&self, condition: &Condition, slot: usize) -> Option<Set> {
        let reads = Reads::of(condition);
        if reads.may_fail || reads.leaves_position {
            return None;
        }
        if !reads.has_slot(slot) {
            return Some(self.when(condition.clone()));
        }
        if reads.is_static() && reads.sole_slot() == Some(slot) {
            return self.tabulated(condition, slot).map(Set::from);
        }
        let each = |parts: &[Condition]| parts.iter().map(|part| self.solve(part, slot)).collect::<Option<Vec<_>>>();
        let unknown = Scalar::Local(slot);
        match condition {
            Condition::Not(inner) => Some(self.complement(self.solve(inner, slot)?)),
            Condition::And(parts) => Some(self.intersection(each(parts)?)),
            Condition::Or(parts) => Some(self.union(each(parts)?)),
            Condition::Any(squares) => self.preimage(squares, slot, self.board.into()),
            Condition::Contains { squares, square } => match &**square {
                square if *square == unknown => self.diagonal(squares, slot),
                square if !mentions(square, slot) => self.preimage(squares, slot, self.single(square.clone())),
                square if !mentions(&**squares, slot) => {
                    self.preimage(&Set::Single(square.clone().into()), slot, (**squares).clone())
                }
                _ => None,
            },
            Condition::Equal { left, right } => {
                let setup = Box::new(ScalarFunction::Setup { square: unknown.clone() }.into());
                let (sought, given) = if mentions(&**left, slot) { (left, right) } else { (right, left) };
                match &**sought {
                    _ if mentions(&**given, slot) => None,
                    sought if *sought == unknown => Some(self.single((**given).clone())),
                    Scalar::Line { axis, side, square } if **square == unknown => {
                        Some(Set::Line { axis: *axis, side: *side, number: given.clone() })
                    }
                    _ if *sought == setup || **sought == Scalar::CodeOf(setup) => {
                        Some(SetFunction::Homes { piece: (**given).clone() }.into())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The squares that are in a set when they are in its slot.
    pub(super) fn diagonal(&self, set: &Set, slot: usize) -> Option<Set> {
        let reads = Reads::of(set);
        if !reads.has_slot(slot) {
            return Some(set.clone());
        }
        if reads.is_static() && reads.sole_slot() == Some(slot) {
            return self.tabulated(&set.clone().contains(Scalar::Local(slot)), slot).map(Set::from);
        }
        let each = |parts: &[Set]| parts.iter().map(|part| self.diagonal(part, slot)).collect::<Option<Vec<_>>>();
        Some(match set {
            Set::When(condition) => self.solve(condition, slot)?,
            Set::Complement(inner) => self.complement(self.diagonal(inner, slot)?),
            Set::Intersection(parts) => self.intersection(each(parts)?),
            Set::Union(parts) => self.union(each(parts)?),
            Set::If { condition, then, otherwise } => {
                let met = self.solve(condition, slot)?;
                let unmet = self.intersection(vec![self.complement(met.clone()), self.diagonal(otherwise, slot)?]);
                self.union(vec![self.intersection(vec![met, self.diagonal(then, slot)?]), unmet])
            }
            _ => return None,
        })
    }

    /// The squares that, in the slot, make a set meet the targets.
    fn preimage(&self, set: &Set, slot: usize, targets: Set) -> Option<Set> {
        if !mentions(set, slot) {
            return Some(self.when(self.any(self.intersection(vec![set.clone(), targets]))));
        }
        match set {
            Set::Single(square) => match &**square {
                Scalar::Local(_) => Some(targets),
                Scalar::Call(step)
                    if let ScalarFunction::Step { square: Scalar::Local(_), direction: Scalar::Constant(step) } =
                        **step =>
                {
                    Some(self.image(Relation::Leaps(vec![-Offset::unpacked(step)]), targets))
                }
                _ => None,
            },
            Set::When(condition) => {
                Some(self.intersection(vec![self.solve(condition, slot)?, self.when(self.any(targets))]))
            }
            Set::Image { relation, squares } => self.preimage(squares, slot, self.image(relation.inverse(), targets)),
            Set::Union(parts) => Some(
                self.union(parts.iter().map(|part| self.preimage(part, slot, targets.clone())).collect::<Option<_>>()?),
            ),
            Set::Intersection(parts) => {
                let (varying, mut others): (Vec<_>, Vec<_>) =
                    parts.iter().cloned().partition(|part| mentions(part, slot));
                let [varying] = &varying[..] else { return None };
                others.push(targets);
                self.preimage(varying, slot, self.intersection(others))
            }
            _ => None,
        }
    }
}
