//! Move tables, on bit sets as wide as the board needs.

mod batch;
mod component;
mod kind;
mod lines;
mod moveset;
mod routes;
mod threat;
mod touched;

use std::sync::Arc;

use wazir_model::board::{Bits, ByKind, Groups, Kinds, MAX_SIDES, Owners, Side};
use wazir_model::rules::{Holder, Rulebook, SetId, Variable};

pub use batch::{Batch, Batches, Shift};
pub use component::{Component, Gap, Shape};
pub use kind::{KindTables, Passing};
pub use moveset::{Guards, Moveset, Part};
pub use threat::Threat;

use crate::plan::{EndPlan, Plan, TurnPlan};
use moveset::Components;

pub struct Tables<B> {
    pub rules: Arc<Rulebook>,
    pub ends: EndPlan,
    pub is_literal: bool,
    /// Each move is a whole turn, and nothing happens between turns.
    pub has_plain_turns: bool,
    pub board: B,
    /// By square: those that touch it.
    pub adjacent: Vec<B>,
    /// By kind, for one that covers several squares: what it covers from each corner, or nothing.
    pub footprints: Vec<Vec<B>>,
    pub has_blocks: bool,
    /// The place in `by_kind` of the pieces that cover several squares.
    pub blocks: usize,
    /// For an empty board. The lists of kinds in the threats and the batches may name its groups.
    pub by_kind: ByKind<B>,
    pub movements: Vec<Moveset<B>>,
    /// The last fills the places that are left, so that no index needs a test of its bounds.
    sides: [Arc<SideTables<B>>; MAX_SIDES],
    /// The variables and rows that move with a piece.
    pub piece_rows: Vec<(usize, usize)>,
    /// For each of those, the number of its set of marks.
    pub piece_marks: Vec<usize>,
    /// The variables and rows that every turn clears.
    pub turn_rows: Vec<(usize, usize)>,
}

pub struct SideTables<B> {
    pub plan: TurnPlan,
    pub enemies: Owners,
    /// The rules' own, kept at hand.
    pub overruns: Option<SetId>,
    pub next: Side,
    /// By kind.
    pub kinds: Vec<KindTables<B>>,
    pub batches: Batches<B>,
    /// The kinds that promote, and all the squares that any may promote from.
    pub promoting_kinds: Kinds,
    pub promoting_from: B,
    /// The kinds that can take en passant.
    pub en_passant_kinds: Vec<usize>,
    /// The kinds that may be royal, and can be taken en passant.
    pub passing_royals: Option<Kinds>,
    /// Each whole line that the side could castle along.
    lines: Vec<B>,
    /// By square, if the side castles: the lines that a king there would castle along, and the squares beside it there.
    pub castling_lines: Vec<(B, B)>,
    /// Every way in which this side can capture.
    pub threats: Vec<Threat<B>>,
    /// All of those are plain leaps and rides.
    pub only_leaps_and_rides: bool,
}

impl<B: Bits> Tables<B> {
    pub fn new(Plan { rules, turns, ends, is_literal }: Plan) -> Self {
        let topology = &rules.topology;
        let squares = 0..topology.size();
        let mut components = Components::new(&rules);
        let footprints = rules.kinds.iter().map(|kind| {
            let corners = squares.clone().filter(|_| kind.is_block());
            corners.map(|corner| topology.block(corner, kind.size).unwrap_or(B::EMPTY)).collect()
        });
        let piece_rows = rows_of(&rules, |variable| variable.holder == Holder::Piece);
        let movements = rules.movements.iter().map(|paths| components.moveset(paths, false)).collect();
        let mut groups = Groups::new(rules.kinds.len());
        let blocks = groups.place_of((0..rules.kinds.len()).filter(|&kind| rules.kinds[kind].is_block()).collect());
        let of_side = |(side, plan)| {
            let mut tables = SideTables::new(side, plan, &rules, &mut components);
            tables.batches.tabled.iter_mut().for_each(|batch| groups.shorten(&mut batch.kinds));
            tables.threats.iter_mut().for_each(|threat| groups.shorten(&mut threat.kinds));
            Arc::new(tables)
        };
        let sides: Vec<_> = rules.seats.sides().zip(turns).map(of_side).collect();
        let turn_rows = rows_of(&rules, |variable| variable.per_turn);
        let is_plain = |plan: &TurnPlan| !plan.goes_on && plan.on_turn_end.is_empty() && plan.on_turn_start.is_empty();
        Tables {
            has_plain_turns: sides.iter().all(|side| is_plain(&side.plan))
                && ends.is_order_fixed
                && !ends.watches_rounds
                && !ends.has_dropouts
                && ends.fleeting.is_none()
                && turn_rows.is_empty()
                && !is_literal,
            ends,
            is_literal,
            board: topology.squares.resized(),
            adjacent: components.adjacent.clone(),
            footprints: footprints.collect(),
            has_blocks: rules.has_blocks(),
            blocks,
            by_kind: ByKind::new(&groups),
            movements,
            sides: std::array::from_fn(|index| Arc::clone(&sides[index.min(sides.len() - 1)])),
            piece_marks: piece_rows
                .iter()
                .map(|&(variable, row)| rules.variables[variable].first_marks + row)
                .collect(),
            piece_rows,
            turn_rows,
            rules: Arc::new(rules),
        }
    }

    #[inline(always)]
    pub fn side(&self, side: Side) -> &SideTables<B> {
        &self.sides[side.index()]
    }
}

fn rows_of(rules: &Rulebook, wanted: fn(&Variable) -> bool) -> Vec<(usize, usize)> {
    let variables = rules.variables.iter().enumerate().filter(|(_, variable)| wanted(variable));
    variables.flat_map(|(index, variable)| (0..variable.rows).map(move |row| (index, row))).collect()
}

impl<B: Bits> SideTables<B> {
    /// The whole line that a king and its partner are on.
    #[inline]
    pub fn castling_line(&self, king: usize, partner: usize) -> B {
        self.lines.iter().copied().find(|line| line.has(king) && line.has(partner)).unwrap_or(B::EMPTY)
    }

    fn new(side: Side, plan: TurnPlan, rules: &Rulebook, components: &mut Components<B>) -> Self {
        let topology = &rules.topology;
        let own = rules.side(side);
        let kinds: Vec<_> =
            (0..rules.kinds.len()).map(|kind| KindTables::new(kind, side, &plan, rules, components)).collect();
        let mut passing_royals = own.royal_kinds().iter().filter(|&kind| kinds[kind].passing.is_some()).peekable();
        let steps = if own.castlings.is_empty() { Vec::new() } else { topology.castling_steps(side) };
        let mut lines: Vec<B> = Vec::new();
        for &step in &steps {
            let mut rest = rules.topology.squares.resized::<B>();
            while rest.any() {
                lines.push(topology.line(rest.lowest(), step));
                rest &= !lines[lines.len() - 1];
            }
        }
        let through = |square| {
            let through =
                lines.iter().filter(|line| line.has(square)).fold(B::EMPTY, |all, &line| all | line) & !B::bit(square);
            (through, through & components.adjacent[square])
        };
        let threats = threat::threats(&kinds, side, rules);
        SideTables {
            enemies: rules.seats.enemies(side),
            overruns: own.overruns,
            next: rules.seats.next(side),
            only_leaps_and_rides: threats
                .iter()
                .all(|it| !it.is_conditional && matches!(it.component.shape, Shape::Leap | Shape::Slide(_))),
            threats,
            batches: Batches::new(&kinds, side, rules),
            promoting_kinds: kinds.iter().filter(|it| it.promotion.is_some()).map(|it| it.kind).collect(),
            promoting_from: kinds.iter().flat_map(|it| &it.promotion).fold(B::EMPTY, |all, it| all | it.from),
            en_passant_kinds: kinds.iter().filter(|it| !it.en_passant_from.is_empty()).map(|it| it.kind).collect(),
            passing_royals: passing_royals.peek().is_some().then(|| passing_royals.collect()),
            castling_lines: (0..topology.size()).map(through).collect(),
            lines,
            kinds,
            plan,
        }
    }
}
