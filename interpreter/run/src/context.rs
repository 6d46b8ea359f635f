//! A state together with its game, and the rules as code that can be run on it.

use wazir_compile::plan::TurnPlan;
use wazir_compile::tables::{SideTables, Tables};
use wazir_model::board::{Bits, KindSet, Kinds, Owners, Side};
use wazir_model::rules::{BlockId, ConditionId, Frame, Guard, Rulebook, ScalarId, SetId, SideRules};

use crate::sink::Sink;
use crate::state::State;

/// It lasts for one call of a [`Machine`](crate::Machine).
pub(crate) struct Run<'a, B> {
    pub game: &'a Tables<B>,
    pub code: &'a Program<B>,
    pub rules: &'a Rulebook,
    pub state: &'a mut State<B>,
}

/// Which moves a generator is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<B> {
    pub movers: B,
    /// Where they may end. Moves that capture elsewhere are given wherever they end.
    pub onto: B,
    pub with_drops: bool,
    /// Moves also come with each piece that may enter behind them.
    pub with_gating: bool,
}

impl<B: Bits> Request<B> {
    #[inline(always)]
    pub fn everything() -> Self {
        Request { with_drops: true, ..Request::moves_of(!B::EMPTY) }
    }

    #[inline(always)]
    pub fn moves_of(movers: B) -> Self {
        Request { movers, onto: !B::EMPTY, with_drops: false, with_gating: true }
    }
}

pub(crate) type Closure<B, T> = Box<dyn Fn(&mut Run<B>, &mut Frame<B>) -> T + Send + Sync>;

// The commonest forms of each sort of value are spelt out, which saves a call.
pub(crate) enum Test<B> {
    Known(bool),
    Closure(Closure<B, bool>),
}

#[repr(u8)]
pub(crate) enum Number<B> {
    Constant(i32),
    Local(usize),
    Closure(Closure<B, i32>),
}

#[repr(u8)]
pub(crate) enum Region<B> {
    Fixed(B),
    Local(usize),
    /// One owner's pieces, or with none all, that are of these kinds or, where `others` has every square, of any other.
    /// They are cut to those `within` some squares, and then the `flipped` squares are changed.
    Pieces {
        owner: Option<u8>,
        kinds: Kinds,
        others: B,
        within: B,
        flipped: B,
    },
    Marks(usize),
    Closure(Closure<B, B>),
}

/// Each statement gives false if it makes the step illegal.
pub(crate) struct Block<B>(pub Vec<Closure<B, bool>>);

/// A game's trees by their numbers, and the generator that goes with them.
pub(crate) struct Program<B> {
    pub conditions: Vec<Test<B>>,
    pub scalars: Vec<Number<B>>,
    pub sets: Vec<Region<B>>,
    pub blocks: Vec<Block<B>>,
    pub moves: fn(&mut Run<B>, &Request<B>, &mut Sink),
    pub is_attacked: fn(&mut Run<B>, usize, Side) -> bool,
}

impl<B: Bits> Test<B> {
    #[inline(always)]
    pub fn get(&self, run: &mut Run<B>, frame: &mut Frame<B>) -> bool {
        match self {
            Test::Known(value) => *value,
            Test::Closure(closure) => closure(run, frame),
        }
    }
}

impl<B: Bits> Number<B> {
    #[inline(always)]
    pub fn get(&self, run: &mut Run<B>, frame: &mut Frame<B>) -> i32 {
        match self {
            Number::Constant(value) => *value,
            Number::Local(slot) => frame.scalars[*slot],
            Number::Closure(closure) => closure(run, frame),
        }
    }
}

impl<B: Bits> Region<B> {
    /// Wide sets take too much code to be copied into every closure.
    #[inline(always)]
    pub fn get(&self, run: &mut Run<B>, frame: &mut Frame<B>) -> B {
        if B::WORDS <= 2 { self.inlined(run, frame) } else { self.called(run, frame) }
    }

    #[inline(never)]
    fn called(&self, run: &mut Run<B>, frame: &mut Frame<B>) -> B {
        self.inlined(run, frame)
    }

    #[inline(always)]
    fn inlined(&self, run: &mut Run<B>, frame: &mut Frame<B>) -> B {
        match self {
            Region::Local(slot) => frame.sets[*slot],
            Region::Closure(closure) => closure(run, frame),
            frameless => frameless.read(run.state),
        }
    }

    #[inline(always)]
    fn read(&self, state: &State<B>) -> B {
        match self {
            Region::Fixed(squares) => *squares,
            Region::Pieces { owner, kinds, others, within, flipped } => {
                let owned = owner.map_or(state.occupied, |owner| state.of_owner(owner.into()));
                owned & (state.of_kinds(kinds) ^ *others) & *within ^ *flipped
            }
            Region::Marks(row) => state.marks[*row],
            Region::Local(_) | Region::Closure(_) => B::EMPTY,
        }
    }
}

impl<B: Bits> Block<B> {
    #[inline]
    pub fn run(&self, run: &mut Run<B>, frame: &mut Frame<B>) -> bool {
        self.0.iter().all(|statement| statement(run, frame))
    }
}

impl<'a, B: Bits> Run<'a, B> {
    #[inline(always)]
    pub fn new(game: &'a Tables<B>, code: &'a Program<B>, state: &'a mut State<B>) -> Self {
        state.refuel();
        Run { game, code, rules: &game.rules, state }
    }

    /// Whose turn it is.
    #[inline(always)]
    pub fn turn(&self) -> Side {
        self.state.head.turn
    }

    /// The rules that hold in this turn.
    #[inline(always)]
    pub fn own_rules(&self) -> &'a SideRules {
        self.rules.side(self.turn())
    }

    #[inline(always)]
    pub fn tables(&self) -> &'a SideTables<B> {
        self.game.side(self.turn())
    }

    #[inline(always)]
    pub fn plan(&self) -> &'a TurnPlan {
        &self.tables().plan
    }

    /// The sides that have not dropped out.
    #[inline]
    pub fn playing(&self) -> Owners {
        let seats = &self.rules.seats;
        let Some(retired) = self.rules.retired else { return seats.all() };
        seats
            .sides()
            .filter(|side| self.state.cells[self.rules.variables[retired].cell(side.index(), 0)] == 0)
            .collect()
    }

    /// The sides whose pieces can give check to this one.
    #[inline(always)]
    pub fn foes(&self, side: Side) -> Owners {
        let enemies = self.game.side(side).enemies;
        if self.rules.retired.is_none() { enemies } else { enemies & self.playing() }
    }

    /// Every legal move that is asked for, castling included.
    #[inline(always)]
    pub fn moves(&mut self, request: Request<B>, sink: &mut Sink) {
        (self.code.moves)(self, &request, sink);
    }

    #[inline(always)]
    pub fn holds(&mut self, condition: ConditionId, frame: &mut Frame<B>) -> bool {
        self.code.conditions[condition.0 as usize].get(self, frame)
    }

    /// For a condition that is about no step.
    #[inline(never)]
    pub fn holds_now(&mut self, condition: ConditionId) -> bool {
        match &self.code.conditions[condition.0 as usize] {
            Test::Known(value) => *value,
            Test::Closure(closure) => closure(self, &mut Frame::default()),
        }
    }

    pub fn scalar(&mut self, scalar: ScalarId, frame: &mut Frame<B>) -> i32 {
        self.code.scalars[scalar.0 as usize].get(self, frame)
    }

    #[inline]
    pub fn set(&mut self, set: SetId, frame: &mut Frame<B>) -> B {
        self.code.sets[set.0 as usize].get(self, frame)
    }

    /// For a set that is about no step.
    #[inline]
    pub fn set_now(&mut self, set: SetId) -> B {
        self.set_for(set, 0)
    }

    /// For a set that is about the piece on a square, and no step.
    #[inline(never)]
    pub fn set_for(&mut self, set: SetId, square: usize) -> B {
        match &self.code.sets[set.0 as usize] {
            Region::Closure(closure) => closure(self, &mut Frame::at(square)),
            frameless => frameless.read(self.state),
        }
    }

    /// The squares that a guard, if there is one, allows to the piece on `square`.
    #[inline(always)]
    pub fn allowed(&mut self, guard: Option<Guard>, square: usize) -> B {
        guard.map_or(!B::EMPTY, |guard| self.set_for(guard, square))
    }

    #[inline]
    pub fn allowed_by_all(&mut self, guards: &[Guard], square: usize) -> B {
        guards.iter().fold(!B::EMPTY, |allowed, &guard| allowed & self.set_for(guard, square))
    }

    /// False if a `require` fails, which makes the step illegal.
    #[inline]
    pub fn execute(&mut self, block: BlockId, frame: &mut Frame<B>) -> bool {
        self.code.blocks[block.0 as usize].run(self, frame)
    }

    #[inline(never)]
    pub fn of_kinds(&self, kinds: &KindSet) -> B {
        let mut squares = B::EMPTY;
        for word in 0..self.rules.kinds.len().div_ceil(64) {
            kinds.word(word).iter().for_each(|kind| squares |= self.state.by_kind[64 * word + kind]);
        }
        squares
    }

    /// Runs `trial`, and takes back all that it did.
    #[inline]
    pub fn supposing<T: Default>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        self.state.save();
        let result = if self.state.enter() { trial(self) } else { T::default() };
        self.state.leave();
        self.state.restore();
        result
    }

    /// Runs `task` under the rules of another side's turn.
    pub fn in_turn_of<T>(&mut self, side: Side, task: impl FnOnce(&mut Self) -> T) -> T {
        let turn = std::mem::replace(&mut self.state.head.turn, side);
        let result = task(self);
        self.state.head.turn = turn;
        result
    }

    /// Runs `task` with no one ever in check.
    pub fn ignoring_check<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> T {
        let ignored = std::mem::replace(&mut self.state.ignores_check, true);
        let result = task(self);
        self.state.ignores_check = ignored;
        result
    }
}
