//! The fast evaluator: each tree in normal form becomes closures, with all that can be settled at load settled.

mod conditions;
mod functions;
mod rays;
mod scalars;
mod sets;
mod statements;

use std::collections::HashMap;
use std::sync::Arc;

use wazir_compile::tables::Tables;
use wazir_model::board::Bits;
use wazir_model::rules::{Frame, Relation, Rulebook, Scalar};

use crate::context::{Number, Program, Region, Run, Test};

/// On a board of up to so many squares, a function of two of them is worth a table.
const MAX_TABLED: usize = 100;

struct Lowerer<'g, B> {
    game: &'g Tables<B>,
    rules: &'g Rulebook,
    /// By relation and then by square.
    related: HashMap<Relation, Arc<[B]>>,
    rays: Option<Arc<rays::Rays<B>>>,
    /// By function, and then by two squares.
    pair_tables: HashMap<&'static str, Arc<[i32]>>,
}

impl<'g, B: Bits> Lowerer<'g, B> {
    fn new(game: &'g Tables<B>) -> Self {
        Lowerer { game, rules: &game.rules, related: HashMap::new(), rays: None, pair_tables: HashMap::new() }
    }
}

pub(crate) fn program<B: Bits>(game: &Tables<B>) -> Program<B> {
    let trees = &game.rules.trees;
    let mut lowerer = Lowerer::new(game);

    Program {
        conditions: trees.conditions.iter().map(|tree| lowerer.condition(tree)).collect(),
        scalars: trees.scalars.iter().map(|tree| lowerer.scalar(tree)).collect(),
        sets: trees.sets.iter().map(|tree| lowerer.set(tree)).collect(),
        blocks: trees.blocks.iter().map(|block| lowerer.block(block)).collect(),
        moves: |run, request, sink| run.fast_moves(request, sink),
        is_attacked: |run, royal, side| run.gives_check(royal, side),
    }
}

/// Code for a number that is no part of the rules.
pub(crate) fn number_of<B: Bits>(game: &Tables<B>, scalar: &Scalar) -> Number<B> {
    Lowerer::new(game).scalar(scalar)
}

fn test<B>(closure: impl Fn(&mut Run<B>, &mut Frame<B>) -> bool + Send + Sync + 'static) -> Test<B> {
    Test::Closure(Box::new(closure))
}

fn number<B>(closure: impl Fn(&mut Run<B>, &mut Frame<B>) -> i32 + Send + Sync + 'static) -> Number<B> {
    Number::Closure(Box::new(closure))
}

fn region<B>(closure: impl Fn(&mut Run<B>, &mut Frame<B>) -> B + Send + Sync + 'static) -> Region<B> {
    Region::Closure(Box::new(closure))
}

/// Visits values in a slot until told to stop, and then gives the slot its old value. False if it stopped.
#[inline(always)]
fn each_in<B: Bits>(
    slot: usize,
    mut values: impl Iterator<Item = i32>,
    run: &mut Run<B>,
    frame: &mut Frame<B>,
    mut visit: impl FnMut(&mut Run<B>, &mut Frame<B>) -> bool,
) -> bool {
    let outer = frame.scalars[slot];
    let is_done = values.all(|value| {
        frame.scalars[slot] = value;
        run.state.work() && visit(run, frame)
    });
    frame.scalars[slot] = outer;
    is_done
}
