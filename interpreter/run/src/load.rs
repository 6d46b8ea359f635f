//! A state as plain data, which is what a FEN holds.

use wazir_grammar::tree::Span;
use wazir_model::board::{Bits, Owners, PieceCode, Side, Squares};
use wazir_model::rules::{Event, Holder};

use crate::context::Run;
use crate::setup::Setup;
use crate::state::{Carried, Passer, State};

#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    pub squares: Vec<PieceCode>,
    pub turn: Side,
    /// The kings and partners that may castle.
    pub castling: Squares,
    /// The pieces that can be taken en passant, each with where.
    pub passing: Vec<(usize, Squares)>,
    pub clock: i32,
    pub number: i32,
    pub moves_made: i32,
    pub begun: bool,
    /// The state that differs from what the board alone would start with.
    pub values: Vec<Stored>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub variable: usize,
    pub row: usize,
    pub place: usize,
    /// One value, or a stack from the bottom up.
    pub values: Vec<i32>,
}

impl Snapshot {
    /// The first side to move on this board, with no rights.
    pub fn of(squares: Vec<PieceCode>) -> Self {
        Snapshot {
            squares,
            turn: Side::White,
            castling: Squares::EMPTY,
            passing: Vec::new(),
            clock: 0,
            number: 1,
            moves_made: 0,
            begun: false,
            values: Vec::new(),
        }
    }
}

impl<B: Bits> Run<'_, B> {
    /// Replaces the state, and its history. Large pieces must tile their squares.
    pub(crate) fn load(&mut self, snapshot: &Snapshot) {
        self.set_out(snapshot);
        if self.game.ends.has_dropouts {
            self.settle_dropouts();
        }
        self.state.forget();
    }

    fn set_out(&mut self, snapshot: &Snapshot) {
        let interrupt = self.state.interrupt.take();
        *self.state = State::new(self.game, self.state.setup.clone());
        self.state.interrupt = interrupt;
        for (square, &code) in snapshot.squares.iter().enumerate() {
            if code.exists() && !self.state.squares[square].exists() {
                self.set_down(&Carried::new(code, square), square);
            }
        }
        self.state.head.castling = snapshot.castling.resized::<B>() & self.state.of_sides(self.rules.seats.all());
        let head = &mut self.state.head;
        head.turn = snapshot.turn;
        head.clock = snapshot.clock;
        head.number = snapshot.number;
        head.moves_made = snapshot.moves_made;
        head.begun = snapshot.begun;

        for (index, variable) in self.rules.initialised_variables() {
            let places = match variable.holder {
                Holder::Game => B::bit(0),
                Holder::Square => self.game.board,
                Holder::Piece => self.corners(self.game.board),
            };
            (0..variable.rows).for_each(|row| places.iter().for_each(|place| self.initialise(index, row, place)));
        }
        for &Stored { variable, row, place, ref values } in &snapshot.values {
            let declared = &self.rules.variables[variable];
            let place = if declared.holder == Holder::Piece { self.state.corner(place) } else { place };
            self.clear(variable, row, place);
            for stored in values.iter().map(|value| value - declared.value_type.blank()) {
                if declared.is_stack {
                    self.stack(variable, row, place, stored)
                } else {
                    self.store(variable, row, place, stored)
                }
            }
        }
        // Gates depend on the hands.
        self.rules.seats.sides().for_each(|side| self.tidy_castling(side));
        for &(square, passed) in &snapshot.passing {
            if let Some(side) = self.state.squares[square].side() {
                self.state.set_passer(side, Passer { square, passed: passed.resized() });
            }
        }
        if !snapshot.passing.is_empty() {
            self.weigh_en_passant();
        }
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let head = self.state.head;
        let is_of_use = |passer: &Passer<B>| {
            self.state.squares[passer.square].side().is_some_and(|side| self.is_watched(passer.passed, side))
        };
        let mut snapshot = Snapshot {
            turn: head.turn,
            castling: head.castling.resized(),
            passing: self.passers(Owners::ALL).filter(is_of_use).map(|it| (it.square, it.passed.resized())).collect(),
            clock: head.clock,
            number: head.number,
            moves_made: head.moves_made,
            begun: head.begun,
            ..Snapshot::of(self.state.squares.clone())
        };
        if self.rules.variables.is_empty() {
            return snapshot;
        }
        let mut fresh = State::new(self.game, self.state.setup.clone());
        Run::new(self.game, self.code, &mut fresh).set_out(&snapshot);
        for (index, variable) in self.rules.variables.iter().enumerate() {
            for (row, place) in (0..variable.rows).flat_map(|row| (0..variable.places).map(move |place| (row, place))) {
                let values = variable.values(&self.state.cells, row, place);
                if !values.clone().eq(variable.values(&fresh.cells, row, place)) {
                    snapshot.values.push(Stored { variable: index, row, place, values: values.collect() });
                }
            }
        }
        snapshot
    }

    /// Starts a game from the file's set-up. The result is where the rules refuse it and why, if they do.
    pub(crate) fn start(&mut self, written: &Snapshot, grants_castling: bool) -> Option<(Span, String)> {
        self.state.setup = Setup::new(written.squares.clone()).into();
        self.set_out(written);
        let mut start = written.clone();
        let mut unmet = None;
        for side in self.rules.seats.sides() {
            if !self.in_turn_of(side, |run| run.fire_all(&run.triggers_on(Event::Setup))) {
                unmet = unmet.or(Some(self.state.rule));
            }
        }
        if self.state.squares != written.squares {
            // The pieces start where the triggers left them, as new ones.
            start = Snapshot {
                values: self.snapshot().values,
                ..Snapshot { squares: self.state.squares.clone(), ..start }
            };
            start.values.retain(|stored| self.rules.variables[stored.variable].holder != Holder::Piece);
            self.state.setup = Setup::new(start.squares.clone()).into();
        } else {
            start.values = self.snapshot().values;
        }
        if grants_castling {
            start.castling =
                self.rules.seats.sides().fold(Squares::EMPTY, |all, side| all | self.starting_rights(side).resized());
        }
        let fault = self.state.fault;
        self.set_out(&start);
        self.state.fault = self.state.fault.or(fault);
        if !self.begin_turn() {
            unmet = unmet.or(Some(self.state.rule));
        }
        if self.game.ends.has_dropouts {
            self.settle_dropouts();
        }
        self.state.forget();
        let refusal = self.rules.refusals.iter().find(|refusal| self.holds_now(refusal.condition));
        let refused = refusal.map(|refusal| (refusal.span, refusal.reason.clone()));
        refused.or(unmet.map(|span| (span, "a `require` here fails at the start".to_owned())))
    }
}
