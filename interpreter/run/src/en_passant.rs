//! The right to take a piece on a square that it passed.

use wazir_compile::tables::{KindTables, Passing};
use wazir_model::board::{Bits, Owners, Side};
use wazir_model::step::Tag;

use crate::context::Run;
use crate::legal::each_move;
use crate::sink::Sink;
use crate::state::{Passer, Victims};
use crate::walk::Targets;

impl<B: Bits> Run<'_, B> {
    /// The squares on which a move will leave its piece open to capture en passant, if an enemy is near enough.
    #[inline(always)]
    pub(crate) fn passed_squares(&mut self, kind: &KindTables<B>, from: usize, to: usize) -> B {
        match &kind.passing {
            Some(passing) if passing.ends[from].has(to) => self.trail(passing, from, to),
            _ => B::EMPTY,
        }
    }

    #[inline(never)]
    fn trail(&mut self, passing: &Passing<B>, from: usize, to: usize) -> B {
        let over = passing.ways[from] & if passing.is_straight { B::inside(from, to) } else { !B::bit(to) };
        if !self.is_watched(over, self.turn()) {
            return B::EMPTY;
        }
        if passing.is_plain && ((over | B::bit(to)) & self.state.occupied).is_empty() {
            return over;
        }
        let ground = self.ground(self.turn());
        let mut passed = B::EMPTY;
        self.walk(&passing.paths, from, &ground, &mut |way| passed |= if way.to == to { way.trail } else { B::EMPTY });
        if self.is_watched(passed, self.turn()) { passed } else { B::EMPTY }
    }

    /// Whether an enemy of `side` stands where it might take en passant on one of these squares.
    #[inline(always)]
    pub(crate) fn is_watched(&self, squares: B, side: Side) -> bool {
        let mut takers = B::EMPTY;
        for enemy in self.foes(side).sides() {
            takers |= self.en_passant_takers(squares, enemy);
        }
        takers.any()
    }

    #[inline(always)]
    pub(crate) fn en_passant_takers(&self, squares: B, side: Side) -> B {
        let tables = self.game.side(side);
        let mut takers = B::EMPTY;
        for kind in tables.en_passant_kinds.iter().map(|&kind| &tables.kinds[kind]) {
            squares.iter().for_each(|square| takers |= kind.en_passant_from[square] & self.state.by_kind[kind.kind]);
        }
        takers & self.state.of_side(side)
    }

    /// The pieces of these sides that can be taken en passant.
    pub(crate) fn passers(&self, sides: Owners) -> impl Iterator<Item = Passer<B>> {
        (self.state.head.passing & sides).sides().map(|side| self.state.passers[side.index()])
    }

    /// Where those of the `prey` can be taken.
    #[cold]
    pub(crate) fn open_to_en_passant(&self, prey: B) -> B {
        let passed =
            self.passers(Owners::ALL).filter(|it| prey.has(it.square)).fold(B::EMPTY, |all, it| all | it.passed);
        passed & (!self.state.occupied | prey)
    }

    pub(crate) fn taken_en_passant(&self, to: usize) -> Victims {
        self.passers(self.tables().enemies).filter(|it| it.passed.has(to)).map(|it| it.square as u16).collect()
    }

    /// Whether one of these pieces of `side` has passed a square on which an enemy's movement could take it.
    #[cold]
    pub(crate) fn is_caught_passing(&mut self, side: Side, pieces: B) -> bool {
        let Passer { square, passed } = self.state.passers[side.index()];
        let is_caught_by = |run: &mut Self| {
            let ground = run.ground(run.turn());
            let mut captures = Vec::new();
            for from in run.en_passant_takers(passed, run.turn()).iter() {
                let targets = run.targets(&run.tables().kinds[run.state.squares[from].kind()].moveset, from, &ground);
                each_move(from, &targets, |step| {
                    captures.extend((step.tag() == Tag::EnPassant && passed.has(step.target())).then_some(step))
                });
            }
            captures.into_iter().any(|step| run.is_enabled(step, run.turn()))
        };
        pieces.has(square) && self.foes(side).sides().any(|enemy| self.in_turn_of(enemy, is_caught_by))
    }

    /// Forgets the rights that no one is near enough to use. In a duel, one that cannot be used makes no difference
    /// to a repetition.
    #[inline(never)]
    pub(crate) fn weigh_en_passant(&mut self) {
        for side in self.state.head.passing.sides() {
            let passer = self.state.passers[side.index()];
            if !self.is_watched(passer.passed, side) {
                self.state.set_passer(side, Passer { passed: B::EMPTY, ..passer });
            }
        }
        if self.rules.seats.is_duel() && !self.state.head.begun {
            let ground = self.ground(self.turn());
            let mut sink = Sink::probing();
            for from in self.corners(self.en_passant_takers(ground.passed, self.turn())).iter() {
                let moveset = &self.tables().kinds[self.state.squares[from].kind()].moveset;
                let en_passant = self.targets(moveset, from, &ground).en_passant;
                self.try_each(from, &Targets { en_passant, ..Targets::none() }, &mut sink);
            }
            if sink.count == 0 {
                self.state.head.passing_key = 0;
            }
        }
    }
}
