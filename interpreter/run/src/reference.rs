//! The reference: the rules as they were written, run by the model's interpreter, and a generator that uses no table and
//! no pin, walks every path and tries every move. The fast code is tested against it.

use wazir_compile::tables::Tables;
use wazir_grammar::tree::Span;
use wazir_model::board::{Bits, Offset, PieceCode, Side, Squares};
use wazir_model::interpret::{Change, Interpreter, Trial, World};
use wazir_model::rules::{Counter, Frame, MovementId, Outlook, Path, Question};

use wazir_model::step::Step;

use crate::context::{Block, Closure, Number, Program, Region, Request, Run, Test};
use crate::fault::Failure;
use crate::legal::each_move;
use crate::sink::Sink;
use crate::walk::{Ground, Targets};

fn interpreted<T: Clone + Send + Sync + 'static, V: 'static + Copy + Send + Sync>(
    tree: &T,
    ask: fn(&mut Interpreter, &T) -> Option<V>,
    after_fault: V,
) -> Closure<Squares, V> {
    let tree = tree.clone();
    Box::new(move |run, frame| ask(&mut Interpreter::new(run.rules, run, frame), &tree).unwrap_or(after_fault))
}

pub(crate) fn program(game: &Tables<Squares>) -> Program<Squares> {
    let trees = &game.rules.trees;
    let statement = |statement| interpreted(statement, |it, tree| it.execute(std::slice::from_ref(tree)), false);
    Program {
        conditions: trees
            .conditions
            .iter()
            .map(|tree| Test::Closure(interpreted(tree, |it, tree| it.holds(tree), false)))
            .collect(),
        scalars: trees
            .scalars
            .iter()
            .map(|tree| Number::Closure(interpreted(tree, |it, tree| it.scalar(tree), 0)))
            .collect(),
        sets: trees
            .sets
            .iter()
            .map(|tree| Region::Closure(interpreted(tree, |it, tree| it.set(tree), Squares::EMPTY)))
            .collect(),
        blocks: trees.blocks.iter().map(|block| Block(block.iter().map(statement).collect())).collect(),
        moves: |run, request, sink| run.plain_moves(*request, sink),
        is_attacked: |run, royal, side| {
            run.plain_attacks(royal, side).into_iter().any(|step| run.is_enabled(step, side))
        },
    }
}

impl<'a> Run<'a, Squares> {
    fn paths_from(&self, square: usize) -> &'a [Path] {
        let code = self.state.squares[square];
        code.side().map_or(&[], |side| &self.rules.kinds[code.kind()].paths[side.index()])
    }

    fn walked_targets(&mut self, paths: &[Path], from: usize, ground: &Ground<Squares>) -> Targets<Squares> {
        let mut targets = Targets::none();
        self.add_walked(paths, from, ground, &mut targets);
        targets.plain &= !targets.en_passant;
        targets
    }

    fn plain_moves(&mut self, request: Request<Squares>, sink: &mut Sink) {
        let ground = self.ground(self.turn());
        let mut candidates = if request.with_drops { self.offered_drops() } else { Vec::new() };
        for from in self.corners(request.movers & self.state.of_side(self.turn())).iter() {
            let mut targets = self.walked_targets(self.paths_from(from), from, &ground);
            targets.plain &= request.onto;
            each_move(from, &targets, |step| self.each_promotion(step, &mut |_, step| candidates.push(step)));
        }
        if request.onto == !Squares::EMPTY {
            self.castlings(request.movers, None, &mut Sink::listing(&mut candidates));
        }
        let gates = self.open_gates();
        for step in candidates {
            if self.is_legal(step) {
                sink.one(step);
                self.each_gating(step, &gates, Run::is_legal, sink);
            }
        }
    }

    fn plain_attacks(&mut self, target: usize, side: Side) -> Vec<Step> {
        let ground = self.ground_against(side, target);
        let topology = &self.rules.topology;
        let mut attacks = Vec::new();
        for from in self.corners(self.state.of_side(side) & !self.body(target)).iter() {
            let paths = self.paths_from(from);
            // Walking is slow, and most pieces only go along lines that miss the target.
            let misses =
                |path: &Path| path.is_straight() && topology.ray(from, path.heading()).all(|square| square != target);
            if self.game.has_blocks || !paths.iter().all(misses) {
                attacks.extend(self.walked_captures(paths, from, target, &ground));
            }
        }
        attacks
    }
}

impl World for Run<'_, Squares> {
    fn counter(&mut self, counter: Counter) -> i32 {
        self.count(counter)
    }

    fn piece(&self, value: i32) -> PieceCode {
        self.code_of(value)
    }

    fn square_of(&self, piece: i32) -> i32 {
        Run::square_of(self, piece)
    }

    fn setup(&self, square: usize) -> PieceCode {
        self.state.setup.squares[square]
    }

    fn read(&self, variable: usize, row: usize, holder: i32, is_height: bool) -> i32 {
        Run::read(self, variable, row, holder, is_height)
    }

    fn castlers(&self) -> Squares {
        self.state.head.castling
    }

    fn royals(&mut self, side: Side) -> Squares {
        Run::royals(self, side)
    }

    fn hidden_from(&mut self, viewer: Side) -> Squares {
        Run::hidden_from(self, viewer)
    }

    fn corners(&self, squares: Squares) -> Squares {
        Run::corners(self, squares)
    }

    fn slide(&self, square: usize, step: Offset, over: Squares) -> Squares {
        Run::slide(self, square, step, over)
    }

    fn reach(&mut self, movement: MovementId, square: usize) -> Squares {
        let ground = self.ground_of_prey();
        self.walked_targets(&self.rules.movements[movement.0 as usize], square, &ground).all()
    }

    fn destinations(&mut self, square: usize) -> Squares {
        let Some(side) = self.state.squares[square].side() else { return Squares::EMPTY };
        let ground = self.ground(side);
        self.walked_targets(self.paths_from(square), square, &ground).all()
    }

    fn attackers(&mut self, square: usize, side: Side) -> Squares {
        self.plain_attacks(square, side).into_iter().fold(Squares::EMPTY, |all, step| all | self.body(step.origin()))
    }

    fn in_check(&mut self, side: Side) -> bool {
        Run::in_check(self, side)
    }

    fn has_step(&mut self) -> bool {
        Run::has_step(self)
    }

    fn after(&mut self, frame: &mut Frame<Squares>, trial: Trial) -> i32 {
        Run::after(self, frame, &mut |run, frame| trial(run, frame))
    }

    fn suppose(&mut self, frame: &mut Frame<Squares>, trial: Trial) -> i32 {
        self.supposing(|run| trial(run, frame))
    }

    fn can(&mut self, side: Side, question: &Question, frame: &mut Frame<Squares>, trial: Trial) -> bool {
        let steps = &question.steps;
        match question.outlook {
            Outlook::Legal => Run::can(self, side, steps, frame, Some(&mut |run, frame| trial(run, frame) != 0)),
            outlook => self.could(side, steps, outlook, frame, &mut |run, frame| trial(run, frame) != 0),
        }
    }

    fn throughout(&mut self, frame: &mut Frame<Squares>, trial: Trial) -> bool {
        Run::throughout(self, frame, &mut |run, frame| trial(run, frame) != 0)
    }

    fn change(&mut self, change: Change, frame: &mut Frame<Squares>) -> bool {
        match change {
            Change::Write { variable, row, holder, value } => self.write(variable, row, holder, value),
            Change::Stack { variable, row, holder, value } => self.stack_on(variable, row, holder, value),
            Change::Unstack { variable, row, holder } => self.unstack_from(variable, row, holder),
            Change::Put { piece, square } => self.put(piece, square),
            Change::Relocate { from, to } => self.relocate(from, to),
            Change::Swap { one, other } => self.swap(one, other),
            Change::Become { square, piece } => self.transform(square, piece),
            Change::Remove(squares) => self.remove_all(squares),
            Change::Capture(squares) => return self.capture(squares, frame),
            Change::Play(kept) => return self.play_kept(kept),
            Change::Reorder(pieces, number) => self.reorder(pieces, number),
            Change::Renew(pieces) => self.renew(pieces),
            Change::Retry(squares) => return !self.retry(frame.step, squares),
            Change::Progress => self.state.head.clock = -1,
        }
        true
    }

    fn work(&mut self) -> bool {
        self.state.work()
    }

    fn divide_by_zero(&mut self, span: Span) {
        self.state.rule = span;
        self.state.fail(Failure::DivisionByZero);
    }
}
