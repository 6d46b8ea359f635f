//! The one state of a game. Every change is logged, so any step is undone by the same code.

use std::sync::Arc;

use smallvec::SmallVec;
use wazir_compile::tables::Tables;
use wazir_grammar::tree::Span;
use wazir_model::board::{Bits, ByKind, Kinds, MAX_SIDES, Owners, PieceCode, Side};
use wazir_model::random::mix;
use wazir_model::step::Step;

use crate::covers::CoverCache;
use crate::fault::{Failure, Fault};
use crate::setup::Setup;

/// How many loop turns and trial steps one question may take.
const FUEL: i64 = 366 * POLL_INTERVAL;
/// How deep triggers and questions may nest.
const MAX_NESTING: u32 = 40;
/// After so much work the caller is asked whether to go on.
const POLL_INTERVAL: i64 = 1 << 13;

/// Says whether to give up.
pub type Interrupt = Arc<dyn Fn() -> bool + Send + Sync>;

pub(crate) type Victims = SmallVec<[u16; 4]>;

/// A piece that can be taken en passant, and where.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Passer<B> {
    pub square: usize,
    pub passed: B,
}

/// The lines to one side's royal pieces, whatever the rules' conditions say.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sightlines<B> {
    /// The pieces that may be royal.
    pub royals: B,
    /// Nothing reaches them now.
    pub is_calm: bool,
    /// The pieces whose going, alone, might let something reach them.
    pub pinned: B,
    /// Those whose going with others might.
    pub exposing: B,
    /// The squares whose filling might.
    pub fragile: B,
}

/// The small part of the state, which is saved whole before each step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Head<B> {
    /// The kings and partners that may still castle.
    pub castling: B,
    /// The sides that have a piece which can be taken en passant.
    pub passing: Owners,
    /// Those rights as they count for repetition: 0 if none can be used.
    pub passing_key: u64,
    pub turn: Side,
    /// A step of this turn has been made.
    pub begun: bool,
    /// Whether these pieces are enough, wherever they stand, if that has been asked.
    pub has_enough_material: Option<bool>,
    pub moves_made: i32,
    /// Turns since progress; -1 in a turn that made some.
    pub clock: i32,
    pub number: i32,
    /// Of the pieces and the state that counts for repetition, then of the other state.
    pub hashes: [u64; 2],
}

impl<B: Bits> Head<B> {
    /// Equal for states that repeat one another.
    pub fn repetition_key(&self) -> u64 {
        let fold = |key, set: B| (0..B::WORDS).fold(key, |key, index| mix(key ^ set.word(index)));
        let turn = (self.moves_made as u64) << 4 | u64::from(self.begun) << 3 | self.turn as u64;
        self.hashes[0] ^ self.passing_key ^ fold(mix(turn), self.castling)
    }
}

#[derive(Debug, Clone, Copy)]
enum Change {
    Square(u16, PieceCode),
    Move(u16, u16),
    Corner(u16, u16),
    Cell(u32, i32),
    Mark(u32, u16),
    Passer(Side),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Saved<B> {
    pub head: Head<B>,
    log_length: usize,
    /// It is a position of the game at the start of a turn.
    pub starts_turn: bool,
}

/// A piece as a step found it, with its state by index into the game's piece rows.
#[derive(Debug, Clone)]
pub(crate) struct Carried {
    pub code: PieceCode,
    pub square: usize,
    pub values: SmallVec<[(u16, i32); 4]>,
    /// What it is on its square, if it stands there still.
    pub standing: PieceCode,
}

impl Carried {
    pub fn new(code: PieceCode, square: usize) -> Self {
        Carried { code, square, values: SmallVec::new(), standing: PieceCode::NONE }
    }
}

#[derive(Clone)]
pub(crate) struct State<B> {
    pub head: Head<B>,
    pub squares: Vec<PieceCode>,
    /// With a power of two, an index needs a mask and no test of its bounds.
    by_owner: [B; 16],
    pub by_kind: ByKind<B>,
    pub occupied: B,
    /// By square, in a game with large pieces: the corner of the piece that covers it.
    pub corners: Vec<u16>,
    /// Values less their type's blank, so that unset is 0.
    pub cells: Vec<i32>,
    pub marks: Vec<B>,
    pub setup: Arc<Setup<B>>,
    /// By side, for those that are `passing`.
    pub passers: [Passer<B>; MAX_SIDES],
    seat_count: usize,
    log: Vec<Change>,
    replaced_passers: Vec<Passer<B>>,
    pub history: Vec<Saved<B>>,

    /// The movers and victims that triggers are being told of.
    pub lifted: Vec<Carried>,
    /// The `forbid` rules that are being asked, and are off meanwhile.
    pub asking: Vec<Span>,
    /// No one is ever in check, as when a player's tries are listed.
    pub ignores_check: bool,
    /// What a refused try turned into.
    pub retried: Option<Step>,
    pub covers: CoverCache<B>,
    /// By side: the last that were found, with the hash of their position.
    pub sightlines: Vec<Option<(u64, Sightlines<B>)>>,
    /// The moves with several victims that were last looked up, with the hash of their position and piece.
    pub chains: (u64, Vec<(usize, Victims)>),
    /// An empty list whose room can be used again.
    pub spare_steps: Vec<Step>,
    pub interrupt: Option<Interrupt>,
    pub rule: Span,
    pub fault: Option<Fault>,
    fuel: i64,
    nesting: u32,
}

#[inline(always)]
fn piece_key(code: PieceCode, square: usize) -> u64 {
    mix(u64::from(code.0) << 10 | square as u64)
}

impl<B: Bits> State<B> {
    pub fn new(game: &Tables<B>, setup: Arc<Setup<B>>) -> Self {
        let rules = &game.rules;
        let size = rules.topology.size();
        let last = rules.variables.last();
        State {
            head: Head {
                castling: B::EMPTY,
                passing: Owners::EMPTY,
                passing_key: 0,
                turn: rules.seats.first(),
                begun: false,
                has_enough_material: None,
                moves_made: 0,
                clock: 0,
                number: 1,
                hashes: [0; 2],
            },
            squares: vec![PieceCode::NONE; size],
            by_owner: [B::EMPTY; 16],
            by_kind: game.by_kind.clone(),
            occupied: B::EMPTY,
            corners: (0..if game.has_blocks { size as u16 } else { 0 }).collect(),
            cells: vec![0; last.map_or(0, |variable| variable.end_cell())],
            marks: vec![B::EMPTY; last.map_or(0, |variable| variable.end_marks())],
            setup,
            passers: [Passer { square: 0, passed: B::EMPTY }; MAX_SIDES],
            seat_count: rules.seats.count(),
            log: Vec::new(),
            replaced_passers: Vec::new(),
            history: Vec::new(),
            lifted: Vec::new(),
            asking: Vec::new(),
            ignores_check: false,
            retried: None,
            covers: CoverCache::default(),
            sightlines: vec![None; rules.seats.count()],
            chains: (0, Vec::new()),
            spare_steps: Vec::new(),
            interrupt: None,
            rule: Span { file: wazir_model::diagnostic::MAIN_FILE, ..Span::default() },
            fault: None,
            fuel: FUEL,
            nesting: 0,
        }
    }

    #[inline(always)]
    pub fn of_side(&self, side: Side) -> B {
        self.by_owner[side.index()]
    }

    #[inline(always)]
    pub fn of_owner(&self, owner: usize) -> B {
        self.by_owner[owner % 16]
    }

    #[inline(always)]
    pub fn of_sides(&self, sides: Owners) -> B {
        sides.sides().fold(B::EMPTY, |all, side| all | self.of_side(side))
    }

    #[inline(always)]
    pub fn of_kinds(&self, kinds: &Kinds) -> B {
        self.by_kind.gather(kinds)
    }

    /// Those of some pieces that are of these kinds. There are mostly none to ask about.
    #[inline(always)]
    pub fn among(&self, kinds: &Kinds, pieces: B) -> B {
        if pieces.is_empty() { pieces } else { pieces & self.of_kinds(kinds) }
    }

    /// The square that names the piece on `square`.
    #[inline(always)]
    pub fn corner(&self, square: usize) -> usize {
        self.corners.get(square).map_or(square, |&corner| corner.into())
    }

    #[inline(always)]
    fn flip(&mut self, bit: B, code: PieceCode) {
        self.by_owner[code.owner()] ^= bit;
        self.by_kind.flip(code.kind(), bit);
        self.occupied ^= bit;
    }

    #[inline(always)]
    fn replace(&mut self, square: usize, code: PieceCode) -> PieceCode {
        let old = std::mem::replace(&mut self.squares[square], code);
        if old.exists() {
            self.flip(B::bit(square), old);
        }
        if code.exists() {
            self.flip(B::bit(square), code);
        }
        old
    }

    #[inline]
    pub fn set_square(&mut self, square: usize, code: PieceCode) {
        let old = self.replace(square, code);
        let key = |code: PieceCode| if code.exists() { piece_key(code, square) } else { 0 };
        self.head.hashes[0] ^= key(old) ^ key(code);
        self.head.has_enough_material = None;
        if !self.head.passing.is_empty() {
            self.lapse(B::bit(square), if code.exists() { code } else { old });
        }
        self.log.push(Change::Square(square as u16, old));
    }

    #[inline(always)]
    fn carry(&mut self, from: usize, to: usize) -> PieceCode {
        let code = std::mem::replace(&mut self.squares[from], PieceCode::NONE);
        self.squares[to] = code;
        self.flip(B::bit(from) | B::bit(to), code);
        code
    }

    /// Moves a piece to an empty square.
    #[inline(always)]
    pub fn move_piece(&mut self, from: usize, to: usize) {
        let code = self.carry(from, to);
        self.head.hashes[0] ^= piece_key(code, from) ^ piece_key(code, to);
        if !self.head.passing.is_empty() {
            self.lapse(B::bit(from) | B::bit(to), code);
        }
        self.log.push(Change::Move(from as u16, to as u16));
    }

    /// A piece can be taken en passant until it changes. A neutral piece only takes up a square.
    #[cold]
    fn lapse(&mut self, squares: B, changed: PieceCode) {
        if changed.side().is_some() {
            self.end_passing();
        }
        for side in self.head.passing.sides() {
            let Passer { square, passed } = self.passers[side.index()];
            if squares.has(square) {
                self.set_passer(side, Passer { square, passed: B::EMPTY });
            } else if changed.side().is_none() && (passed & squares).any() {
                self.set_passer(side, Passer { square, passed: passed & !squares });
            }
        }
    }

    /// A move ends the right against its own side, and that against the next to play, which had its last chance.
    #[inline]
    pub fn end_passing(&mut self) {
        let turn = self.head.turn.index();
        let next = if turn + 1 == self.seat_count { 0 } else { turn + 1 };
        self.head.passing = self.head.passing - Owners(1 << turn | 1 << next);
        self.key_passers();
    }

    /// With no squares passed, the side has none.
    pub fn set_passer(&mut self, side: Side, passer: Passer<B>) {
        self.replaced_passers.push(std::mem::replace(&mut self.passers[side.index()], passer));
        self.log.push(Change::Passer(side));
        let others = self.head.passing - Owners::of(side);
        self.head.passing = if passer.passed.any() { others | Owners::of(side) } else { others };
        self.key_passers();
    }

    fn key_passers(&mut self) {
        let key = |passer: &Passer<B>| {
            (0..B::WORDS).fold(mix(passer.square as u64 + 1), |key, index| mix(key ^ passer.passed.word(index)))
        };
        self.head.passing_key = self.head.passing.sides().fold(0, |all, side| all ^ key(&self.passers[side.index()]));
    }

    pub fn set_corner(&mut self, square: usize, corner: usize) {
        let old = std::mem::replace(&mut self.corners[square], corner as u16);
        self.log.push(Change::Corner(square as u16, old));
    }

    #[inline]
    pub fn set_cell(&mut self, cell: usize, stored: i32, counts_for_repetition: bool) {
        let old = std::mem::replace(&mut self.cells[cell], stored);
        let key = |stored: i32| if stored == 0 { 0 } else { mix((cell as u64 + 1) << 32 | u64::from(stored as u32)) };
        self.head.hashes[usize::from(!counts_for_repetition)] ^= key(old) ^ key(stored);
        self.log.push(Change::Cell(cell as u32, old));
    }

    #[inline]
    pub fn toggle_mark(&mut self, marks: usize, square: usize) {
        self.marks[marks].toggle(square);
        self.log.push(Change::Mark(marks as u32, square as u16));
    }

    /// Marks the point that [`State::restore`] returns to.
    #[inline]
    pub fn save(&mut self) {
        self.history.push(Saved { head: self.head, log_length: self.log.len(), starts_turn: !self.head.begun });
    }

    #[inline(never)]
    pub fn restore(&mut self) -> bool {
        self.restore_inlined()
    }

    #[inline(always)]
    pub fn restore_inlined(&mut self) -> bool {
        let Some(saved) = self.history.pop() else { return false };
        while self.log.len() > saved.log_length {
            match self.log.pop() {
                Some(Change::Square(square, old)) => drop(self.replace(square.into(), old)),
                Some(Change::Move(from, to)) => drop(self.carry(to.into(), from.into())),
                Some(Change::Corner(square, old)) => self.corners[usize::from(square)] = old,
                Some(Change::Cell(cell, old)) => self.cells[cell as usize] = old,
                Some(Change::Mark(marks, square)) => self.marks[marks as usize].toggle(square.into()),
                Some(Change::Passer(side)) => self.restore_passer(side),
                None => {}
            }
        }
        self.head = saved.head;
        true
    }

    #[cold]
    fn restore_passer(&mut self, side: Side) {
        if let Some(passer) = self.replaced_passers.pop() {
            self.passers[side.index()] = passer;
        }
    }

    /// Keeps what was done since the last [`State::save`], as part of what came before it.
    pub fn commit(&mut self) {
        self.history.pop();
    }

    /// Makes this state the first of its game.
    pub fn forget(&mut self) {
        self.log.clear();
        self.replaced_passers.clear();
        self.history.clear();
    }

    #[inline(always)]
    pub fn refuel(&mut self) {
        self.fuel = if self.fault.is_some() { 0 } else { FUEL };
    }

    /// Counts one unit of work. False once there has been too much, or any other fault.
    #[inline(always)]
    pub fn work(&mut self) -> bool {
        self.fuel -= 1;
        if self.fuel % POLL_INTERVAL == 0 {
            self.poll();
        }
        self.fuel > 0
    }

    #[cold]
    fn poll(&mut self) {
        if self.fuel <= 0 {
            self.fail(Failure::TooMuchWork);
        } else if self.interrupt.as_ref().is_some_and(|is_due| is_due()) {
            self.fail(Failure::Interrupted);
        }
    }

    /// Goes one level into a trigger or a question, if there is room. Pair it with [`State::leave`].
    #[inline]
    pub fn enter(&mut self) -> bool {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            self.fail(Failure::Runaway);
        }
        self.work()
    }

    #[inline]
    pub fn leave(&mut self) {
        self.nesting -= 1;
    }

    #[cold]
    pub fn fail(&mut self, failure: Failure) {
        self.fault.get_or_insert(Fault { failure, span: self.rule });
        self.fuel = -1;
    }
}
