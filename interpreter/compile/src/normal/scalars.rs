//! Scalars in normal form.

use wazir_model::board::PieceCode;
use wazir_model::rules::{
    Arithmetic, CODED, Condition, NONE, Node, Scalar, ScalarFunction, Set, Visit, coded, or_none,
};

use super::Normaliser;

/// The piece that a constant stands for, unless it is one on the board.
pub(super) fn constant_piece(piece: &Scalar) -> Option<PieceCode> {
    match *piece {
        Scalar::PieceOn(ref square) if square.constant() == Some(NONE) => Some(PieceCode::NONE),
        Scalar::Constant(NONE) => Some(PieceCode::NONE),
        Scalar::Constant(value @ CODED..) => Some(PieceCode((value - CODED) as u16)),
        _ => None,
    }
}

/// Whether a node has children, and all are constants.
pub(super) fn has_only_constants(tree: &impl Visit) -> bool {
    let mut are_constants = None;
    let mut note = |child: Node| {
        let is_constant = matches!(
            child,
            Node::Condition(Condition::Known(_)) | Node::Scalar(Scalar::Constant(_)) | Node::Set(Set::Fixed(_))
        );
        are_constants = Some(is_constant && are_constants != Some(false));
    };
    tree.visit(&mut |node| node.each_child(&mut note));
    are_constants == Some(true)
}

impl Normaliser<'_> {
    pub(super) fn scalar(&self, scalar: Scalar) -> Scalar {
        if has_only_constants(&scalar)
            && let Some(value) = self.before_play(|it| it.scalar(&scalar))
        {
            // A piece on a fixed square is still a piece on the board.
            return if matches!(scalar, Scalar::PieceOn(_)) { scalar } else { Scalar::Constant(value) };
        }
        match scalar {
            Scalar::KindOf(piece) if let Some(code) = constant_piece(&piece) => {
                Scalar::Constant(or_none(code.exists().then(|| code.kind())))
            }
            Scalar::SideOf(piece) if let Some(code) = constant_piece(&piece) => {
                Scalar::Constant(code.side().map_or(NONE, i32::from))
            }
            Scalar::CodeOf(piece) if let Some(code) = constant_piece(&piece) => Scalar::Constant(coded(code)),
            Scalar::SquareOf(piece) if constant_piece(&piece).is_some() => Scalar::Constant(NONE),
            Scalar::SquareOf(piece) => piece.square(),
            Scalar::Arithmetic { operator, left, right } => arithmetic(operator, *left, *right),
            Scalar::If { condition, then, otherwise } => match *condition {
                Condition::Known(holds) => {
                    if holds {
                        *then
                    } else {
                        *otherwise
                    }
                }
                Condition::Not(condition) => Scalar::If { condition, then: otherwise, otherwise: then },
                _ => Scalar::If { condition, then, otherwise },
            },
            Scalar::Select { index, mut options } if let Some(index) = index.constant() => {
                options.swap_remove(index.max(0) as usize)
            }
            other => other,
        }
    }
}

fn arithmetic(operator: Arithmetic, left: Scalar, right: Scalar) -> Scalar {
    match (operator, &left, &right) {
        (Arithmetic::Subtract, _, &Scalar::Constant(taken)) if taken != i32::MIN => {
            arithmetic(Arithmetic::Add, Scalar::Constant(-taken), left)
        }
        (Arithmetic::Subtract, Scalar::Constant(0), Scalar::Call(function))
            if let ScalarFunction::Direction { from, to } = &**function =>
        {
            ScalarFunction::Direction { from: to.clone(), to: from.clone() }.into()
        }
        (Arithmetic::Subtract, ..) => left.apply(operator, right),
        _ if right < left => arithmetic(operator, right, left),
        (Arithmetic::Add, Scalar::Constant(0), _) | (Arithmetic::Multiply, Scalar::Constant(1), _) => right,
        _ => left.apply(operator, right),
    }
}
