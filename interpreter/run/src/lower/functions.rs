//! The built-in functions as closures. What each means is in `wazir-model`'s `interpret.rs`.

use std::collections::HashMap;
use std::sync::Arc;

use wazir_model::board::{Bits, Offset, Side, Topology};
use wazir_model::rules::{
    MovementId, NONE, Scalar, ScalarFunction, Set, SetFunction, coded, index, or_none, pack_move, unpack_move,
};

use super::{Lowerer, MAX_TABLED, number, region};
use crate::context::{Number, Region, Run};
use crate::processor::accelerated;

impl<B: Bits> Lowerer<'_, B> {
    /// A function of the displacement between two squares, which is nothing if either is none.
    fn of_offset(
        &mut self,
        name: &'static str,
        squares: [&Scalar; 2],
        function: fn(&Topology, Offset) -> i32,
    ) -> Number<B> {
        let [from, to] = self.scalars(squares);
        let topology = &self.rules.topology;
        let size = topology.size();
        let tabled = 0..if size <= MAX_TABLED { size * size } else { 0 };
        let table = self
            .pair_tables
            .entry(name)
            .or_insert_with(|| tabled.map(|it| function(topology, topology.offset(it / size, it % size))).collect());
        let table = Arc::clone(table);
        number(move |run, frame| {
            let Some((from, to)) = index(from.get(run, frame)).zip(index(to.get(run, frame))) else { return 0 };
            let topology = &run.rules.topology;
            table.get(from * size + to).copied().unwrap_or_else(|| function(topology, topology.offset(from, to)))
        })
    }

    /// A function that is seldom asked, of its arguments' values.
    fn of_values(
        &mut self,
        arguments: &[&Scalar],
        function: impl Fn(&Run<B>, [i32; 4]) -> i32 + Send + Sync + 'static,
    ) -> Number<B> {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.scalar(argument)).collect();
        number(move |run, frame| {
            let mut values = [0; 4];
            values.iter_mut().zip(&arguments).for_each(|(value, argument)| *value = argument.get(run, frame));
            function(run, values)
        })
    }

    pub(super) fn scalar_function(&mut self, function: &ScalarFunction) -> Number<B> {
        use ScalarFunction as F;
        match function {
            F::Distance { one, other } => {
                self.of_offset(function.name(), [one, other], |topology, offset| topology.shape.lattice.length(offset))
            }
            F::Direction { from, to } => {
                self.of_offset(function.name(), [from, to], |_, offset| offset.reduced().packed())
            }
            F::Offset { from, to } => self.of_offset(function.name(), [from, to], |_, offset| offset.packed()),
            F::Abs { number } => self.of_values(&[number], |_, [number, ..]| number.saturating_abs()),
            F::Following { side } => self.of_values(&[side], |run, [side, ..]| {
                Side::from_value(side).map_or(NONE, |side| run.rules.seats.next(side).into())
            }),
            F::Nth { squares, place } => {
                let squares = self.set(squares);
                let place = self.scalar(place);
                number(move |run, frame| {
                    let squares = squares.get(run, frame);
                    or_none(index(place.get(run, frame).saturating_sub(1)).and_then(|skip| squares.iter().nth(skip)))
                })
            }
            F::MakePiece { side, kind } => {
                let [side, kind] = self.scalars([side, kind]);
                number(move |run, frame| run.rules.piece_value(side.get(run, frame), kind.get(run, frame)))
            }
            F::Base { kind } => {
                self.of_values(&[kind], |run, [kind, ..]| or_none(index(kind).map(|kind| run.rules.kinds[kind].base)))
            }
            F::Setup { square } => self.of_values(&[square], |run, [square, ..]| {
                index(square).map_or(NONE, |it| coded(run.state.setup.squares[it]))
            }),
            F::Step { square, direction } => {
                let square = self.scalar(square);
                let heading = self.heading(direction);
                number(move |run, frame| {
                    let Some(square) = index(square.get(run, frame)) else { return NONE };
                    or_none(match heading.ray(square, run, frame) {
                        Some([down, _]) if down.any() => Some(down.highest()),
                        Some([_, up]) => up.iter().next(),
                        None => run.rules.topology.step(square, Offset::unpacked(heading.direction.get(run, frame))),
                    })
                })
            }
            F::SquareAt { side, file, rank, level } => {
                let topology = &self.rules.topology;
                let seen = |side| {
                    topology.squares.iter().map(move |it| {
                        (
                            [
                                i32::from(side),
                                topology.file(side, it),
                                topology.rank(side, it),
                                topology.level(side, it),
                            ],
                            it,
                        )
                    })
                };
                let squares: HashMap<_, _> = self.rules.seats.sides().flat_map(seen).collect();
                self.of_values(&[side, file, rank, level], move |_, lines| or_none(squares.get(&lines).copied()))
            }
            F::MakeMove { from, to, choice } => {
                self.of_values(&[from, to, choice], |_, [from, to, choice, _]| pack_move([from, to, choice]))
            }
            F::MovePart { whole, part } => {
                self.of_values(&[whole, part], |_, [whole, part, ..]| unpack_move(whole)[part as usize])
            }
        }
    }

    /// Only the pieces `among` some squares are asked.
    pub(super) fn attackers(&mut self, targets: &Set, among: Region<B>) -> Region<B> {
        let targets = self.set(targets);
        region(move |run, frame| {
            let among = among.get(run, frame);
            let mut attackers = B::EMPTY;
            for side in run.rules.seats.sides() {
                if (among & run.state.of_side(side)).any() {
                    for target in targets.get(run, frame).iter() {
                        attackers |= run.attackers(target, side, among);
                    }
                }
            }
            attackers
        })
    }

    pub(super) fn set_function(&mut self, function: &SetFunction) -> Region<B> {
        use SetFunction as F;
        match function {
            F::Between { one, other } => {
                let [one, other] = self.scalars([one, other]);
                region(move |run, frame| {
                    let ends = index(one.get(run, frame)).zip(index(other.get(run, frame)));
                    ends.map_or(B::EMPTY, |(one, other)| B::of(run.rules.topology.between(one, other)))
                })
            }
            F::Corners { squares } => {
                let squares = self.set(squares);
                region(move |run, frame| {
                    let squares = squares.get(run, frame);
                    run.corners(squares)
                })
            }
            F::Slide { piece, direction, over } => {
                let piece = self.scalar(piece);
                let heading = self.heading(direction);
                let over = self.set(over);
                region(move |run, frame| {
                    let Some(square) = index(piece.get(run, frame)) else { return B::EMPTY };
                    let over = over.get(run, frame);
                    match heading.ray(square, run, frame) {
                        Some([down, up]) if !run.is_block(square) => {
                            B::span(down & !over, up & !over) & (down | up) & over
                        }
                        _ => {
                            let step = Offset::unpacked(heading.direction.get(run, frame));
                            run.slide(square, step, over)
                        }
                    }
                })
            }
            &F::Reach { movement, ref squares } => {
                let squares = self.set(squares);
                region(move |run, frame| {
                    let squares = squares.get(run, frame);
                    run.reach(movement, squares)
                })
            }
            &F::Spread { movement, ref squares, ref within } => {
                let squares = self.set(squares);
                let within = self.set(within);
                region(move |run, frame| {
                    let within = within.get(run, frame);
                    let mut found = squares.get(run, frame) & within;
                    let mut front = found;
                    while front.any() && run.state.work() {
                        front = run.reach(movement, front) & within & !found;
                        found |= front;
                    }
                    found
                })
            }
            F::Destinations { pieces } => {
                let pieces = self.set(pieces);
                region(move |run, frame| {
                    let pieces = pieces.get(run, frame);
                    run.corners(pieces).iter().fold(B::EMPTY, |all, square| all | run.destinations(square))
                })
            }
            F::Attackers { squares } => self.attackers(squares, Region::Fixed(self.game.board)),
            F::Homes { piece } => {
                let piece = self.scalar(piece);
                region(move |run, frame| {
                    let piece = piece.get(run, frame);
                    run.state.setup.homes(run.code_of(piece)) & run.game.board
                })
            }
            F::Shifted { squares, direction } => {
                let squares = self.set(squares);
                let direction = self.scalar(direction);
                region(move |run, frame| {
                    let step = Offset::unpacked(direction.get(run, frame));
                    B::of(squares.get(run, frame).iter().filter_map(|square| run.rules.topology.step(square, step)))
                })
            }
        }
    }
}

impl<B: Bits> Run<'_, B> {
    /// The squares that a named movement covers, as though every piece were an enemy.
    #[inline(never)]
    fn reach(&mut self, movement: MovementId, squares: B) -> B {
        let ground = self.ground_of_prey();
        let moveset = &self.game.movements[movement.0 as usize];
        if !moveset.is_simple {
            return squares.iter().fold(B::EMPTY, |all, from| all | self.targets(moveset, from, &ground).all());
        }
        accelerated::<B, _>(
            #[inline(always)]
            || {
                let mut covered = B::EMPTY;
                for from in squares.iter() {
                    covered |= self.state.covers.plain_targets(moveset, from, &ground);
                }
                covered
            },
        )
    }

    /// Where the piece on `square` could move or capture, check and `forbid` aside.
    fn destinations(&mut self, square: usize) -> B {
        let code = self.state.squares[square];
        let Some(side) = code.side() else { return B::EMPTY };
        let ground = self.ground(side);
        self.targets(&self.game.side(side).kinds[code.kind()].moveset, square, &ground).all()
    }
}
