//! One interface to a running game, whatever the width of its bit sets.

use std::sync::Arc;

use smallvec::SmallVec;
use wazir_compile::plan::Plan;
use wazir_compile::tables::Tables;
use wazir_grammar::tree::Span;
use wazir_model::board::{Bits, Owners, PieceCode, Side, Squares, Squares256};
use wazir_model::interpret::Interpreter;
use wazir_model::rules::{Frame, Rulebook, Spelt, Type};
use wazir_model::step::{Step, Tag};

use crate::context::{Program, Run};
use crate::fault::{Failure, Fault};
use crate::goals::Goals;
use crate::legal::each_move;
use crate::load::Snapshot;
use crate::probe::Probe;
use crate::processor::{accelerated, can_run};
use crate::setup::Setup;
use crate::sink::Sink;
use crate::state::{Interrupt, State};
use crate::why::Objection;
use crate::{lower, reference};

/// What a step's own bits do not say.
#[derive(Debug, Default)]
pub struct Detail {
    pub victims: SmallVec<[u16; 4]>,
    /// How many of the victims are taken before the last leg.
    pub taken_on_the_way: usize,
    /// For an action with a spelling of its own: the values in it.
    pub spelt: Vec<(Type, i32)>,
    /// For castling: the king's move alone would not tell it from an ordinary one.
    pub looks_ordinary: bool,
}

/// The parts of a state that need no rule to read.
pub struct Summary<'s> {
    pub squares: &'s [PieceCode],
    pub corners: &'s [u16],
    pub cells: &'s [i32],
    pub turn: Side,
    pub begun: bool,
    pub number: i32,
    pub fault: Option<Fault>,
}

pub trait Machine: Probe + Goals + Send + Sync {
    fn duplicate(&self) -> Box<dyn Machine>;
    /// In normal form.
    fn rules(&self) -> &Rulebook;
    fn summary(&self) -> Summary<'_>;
    fn hash(&self) -> u64;
    fn repetitions(&mut self) -> usize;

    fn start(&mut self, written: &Snapshot, grants_castling: bool) -> Option<(Span, String)>;
    fn load(&mut self, snapshot: &Snapshot);
    fn snapshot(&mut self) -> Snapshot;

    /// Who chooses the next step, unless that is chance's.
    fn actor(&mut self) -> Side;
    fn is_chance(&mut self) -> bool;
    /// How likely chance is to make one of its steps, against the others.
    fn odds(&mut self, step: Step) -> u32;
    /// The sides that have not dropped out.
    fn playing(&mut self) -> Owners;
    /// Each side's points, if the rules give any.
    fn points(&mut self) -> Option<Vec<i32>>;
    /// While one is set, long work on one step asks it whether to give up with a fault. Taking it away forgets that fault.
    fn set_interrupt(&mut self, interrupt: Option<Interrupt>);
    fn steps(&mut self, steps: &mut Vec<Step>);

    fn has_step(&mut self) -> bool;
    fn detail(&mut self, step: Step) -> Detail;
    /// The steps that are on offer but not legal, each with what the rules have against it.
    fn objections(&mut self) -> Vec<(Step, Objection)>;
    fn play(&mut self, step: Step);
    fn undo(&mut self) -> bool;
    fn perft(&mut self, depth: u32) -> u64;
    fn ending(&mut self) -> Option<(usize, Side)>;
    fn in_check(&mut self, side: Side) -> bool;
    fn royals(&mut self, side: Side) -> Squares;
    /// The moves of the piece on a square, whosever turn it is, before check and `forbid` and promotion.
    fn movement_of(&mut self, square: usize) -> Vec<Step>;

    fn hidden_from(&mut self, viewer: Side) -> Squares;
    fn view(&mut self, viewer: Side) -> Snapshot;
    fn plausible_steps(&mut self) -> Vec<Step>;
    fn refuse(&mut self, tried: Step) -> Option<Step>;
}

impl dyn Machine + '_ {
    /// How many pieces of a kind a side holds in hand.
    pub fn in_hand(&self, side: Side, kind: usize) -> i32 {
        let rules = self.rules();
        let cell = |hand: usize| rules.variables[hand].cell(side.index() * rules.kinds.len() + kind, 0);
        rules.hand.map_or(0, |hand| self.summary().cells[cell(hand)])
    }
}

/// A machine with an empty board, in the narrowest bit set that holds it.
pub fn new_machine(rules: &Rulebook) -> Box<dyn Machine> {
    fn sized<B: Bits>(plan: Plan) -> Box<dyn Machine> {
        Running::<B>::boxed(plan, lower::program)
    }
    let plan = Plan::new(rules);
    match rules.topology.size() {
        _ if !can_run::<u64>() => sized::<Squares>(plan),
        ..=64 => sized::<u64>(plan),
        65..=128 => sized::<u128>(plan),
        129..=256 => sized::<Squares256>(plan),
        _ => sized::<Squares>(plan),
    }
}

/// A machine that plays the rules as they were written, by the plainest means. The other is tested against it.
pub fn new_reference(rules: &Rulebook) -> Box<dyn Machine> {
    Running::boxed(Plan::literal(rules), reference::program)
}

/// Lets `ask` put its own questions about a state to the model's interpreter.
pub fn interpret(rules: &Rulebook, snapshot: &Snapshot, ask: &mut dyn FnMut(&mut Interpreter)) {
    let mut running = Running::new(Plan::literal(rules), reference::program);
    let mut run = running.run();
    run.load(snapshot);
    ask(&mut Interpreter::new(rules, &mut run, &mut Frame::default()));
}

#[derive(Clone)]
pub(crate) struct Running<B> {
    pub game: Arc<Tables<B>>,
    code: Arc<Program<B>>,
    pub state: State<B>,
}

impl<B: Bits> Running<B> {
    fn boxed(plan: Plan, program: fn(&Tables<B>) -> Program<B>) -> Box<dyn Machine> {
        Box::new(Running::new(plan, program))
    }

    fn new(plan: Plan, program: fn(&Tables<B>) -> Program<B>) -> Self {
        assert!(can_run::<B>());
        let game = Arc::new(Tables::new(plan));
        let setup = Setup::new(vec![PieceCode::NONE; game.rules.topology.size()]);
        let state = State::new(&game, setup.into());
        Running { code: Arc::new(program(&game)), game, state }
    }

    #[inline]
    pub fn run(&mut self) -> Run<'_, B> {
        Run::new(&self.game, &self.code, &mut self.state)
    }
}

impl<B: Bits> Machine for Running<B> {
    fn duplicate(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn rules(&self) -> &Rulebook {
        &self.game.rules
    }

    fn summary(&self) -> Summary<'_> {
        let State { squares, corners, cells, head, fault, .. } = &self.state;
        Summary { squares, corners, cells, turn: head.turn, begun: head.begun, number: head.number, fault: *fault }
    }

    fn hash(&self) -> u64 {
        self.state.head.repetition_key() ^ self.state.head.hashes[1]
    }

    fn repetitions(&mut self) -> usize {
        self.run().occurrences().count() + 1
    }

    fn start(&mut self, written: &Snapshot, grants_castling: bool) -> Option<(Span, String)> {
        self.run().start(written, grants_castling)
    }

    fn load(&mut self, snapshot: &Snapshot) {
        self.run().load(snapshot);
    }

    fn snapshot(&mut self) -> Snapshot {
        self.run().snapshot()
    }

    fn actor(&mut self) -> Side {
        self.run().actor()
    }

    fn is_chance(&mut self) -> bool {
        self.run().chance_due().is_some()
    }

    fn odds(&mut self, step: Step) -> u32 {
        self.run().odds(step)
    }

    fn playing(&mut self) -> Owners {
        self.run().playing()
    }

    fn points(&mut self) -> Option<Vec<i32>> {
        self.run().points()
    }

    fn set_interrupt(&mut self, interrupt: Option<Interrupt>) {
        self.state.fault.take_if(|fault| fault.failure == Failure::Interrupted);
        self.state.interrupt = interrupt;
    }

    fn steps(&mut self, steps: &mut Vec<Step>) {
        self.run().steps(&mut Sink::listing(steps));
    }

    fn has_step(&mut self) -> bool {
        self.run().has_step()
    }

    fn detail(&mut self, step: Step) -> Detail {
        let mut run = self.run();
        let mut detail = Detail::default();
        match step.tag() {
            Tag::Action => {
                let mut frame = Frame::default();
                for part in run.own_rules().actions[step.action_index()].spelling.iter().flatten() {
                    if let Spelt::Value(value_type, value) = part {
                        run.recall_picks(step, &mut frame);
                        detail.spelt.push((*value_type, run.scalar(*value, &mut frame)));
                    }
                }
            }
            Tag::Castle => {
                let from = step.origin();
                let ground = run.ground(run.turn());
                let king = &run.tables().kinds[run.state.squares[from].kind()];
                detail.looks_ordinary =
                    from == step.target() || run.targets(&king.moveset, from, &ground).plain.has(step.target());
            }
            _ => {
                detail.taken_on_the_way = run.victims_on_the_way(step).len();
                detail.victims = run.victims(step);
            }
        }
        detail
    }

    fn objections(&mut self) -> Vec<(Step, Objection)> {
        self.run().objections()
    }

    fn play(&mut self, step: Step) {
        let mut run = self.run();
        accelerated::<B, _>(
            #[inline(always)]
            || run.play(step),
        );
        run.is_endless();
    }

    fn undo(&mut self) -> bool {
        self.state.restore()
    }

    fn perft(&mut self, depth: u32) -> u64 {
        self.run().perft(depth, &mut Vec::new())
    }

    fn ending(&mut self) -> Option<(usize, Side)> {
        self.run().ending()
    }

    fn in_check(&mut self, side: Side) -> bool {
        self.run().in_check(side)
    }

    fn royals(&mut self, side: Side) -> Squares {
        self.run().royals(side).resized()
    }

    fn movement_of(&mut self, square: usize) -> Vec<Step> {
        let mut run = self.run();
        let mut steps = Vec::new();
        let code = run.state.squares[square];
        let from = run.state.corner(square);
        if let Some(side) = code.side() {
            let ground = run.ground(side);
            let kind = &run.game.side(side).kinds[code.kind()];
            each_move(from, &run.targets(&kind.moveset, from, &ground), |step| steps.push(step));
        }
        steps
    }

    fn hidden_from(&mut self, viewer: Side) -> Squares {
        self.run().hidden_from(viewer).resized()
    }

    fn view(&mut self, viewer: Side) -> Snapshot {
        self.run().view(viewer)
    }

    fn plausible_steps(&mut self) -> Vec<Step> {
        self.run().plausible_steps()
    }

    fn refuse(&mut self, tried: Step) -> Option<Step> {
        self.run().refuse(tried)
    }
}
