//! Follows paths leg by leg. This is what a path means; the tables are shortcuts to the same answers.

use smallvec::SmallVec;
use wazir_compile::tables::{Component, Moveset, Part, Shape};
use wazir_model::board::{Bits, PieceCode, Side};
use wazir_model::rules::{Guard, Landing, Length, Path};

use crate::context::Run;
use crate::state::Victims;

/// The board as one side's pieces meet it.
#[derive(Clone, Copy)]
pub(crate) struct Ground<B> {
    pub occupied: B,
    /// Where a move that does not capture may end.
    pub open: B,
    /// What a capture may take.
    pub prey: B,
    /// Where a capture en passant may end.
    pub passed: B,
    /// Pieces whose gates are known to be shut.
    pub shut_out: B,
}

impl<B: Bits> Ground<B> {
    pub const BARE: Self =
        Ground { occupied: B::EMPTY, open: B::EMPTY, prey: B::EMPTY, passed: B::EMPTY, shut_out: B::EMPTY };

    #[inline(always)]
    pub fn limited_to(&self, squares: B) -> Self {
        Ground { open: self.open & squares, prey: self.prey & squares, ..*self }
    }

    /// Where a move may end that does, or does not, capture.
    #[inline(always)]
    pub fn landings(&self, moves: bool, captures: bool) -> B {
        (if moves { self.open } else { B::EMPTY }) | if captures { self.prey } else { B::EMPTY }
    }
}

/// The end of one way to move.
pub(crate) struct Arrival<'w, B> {
    pub to: usize,
    /// Those taken on the way, in order.
    pub victims: &'w [u16],
    pub en_passant: bool,
    /// The empty squares that it went over.
    pub trail: B,
}

/// A piece's moves before any question of legality.
pub(crate) struct Targets<B> {
    pub plain: B,
    pub shots: B,
    pub en_passant: B,
    /// The moves that capture on the way: where each ends, and its victims.
    pub sweeps: Vec<(usize, Victims)>,
}

impl<B: Bits> Targets<B> {
    #[inline(always)]
    pub fn none() -> Self {
        Targets { plain: B::EMPTY, shots: B::EMPTY, en_passant: B::EMPTY, sweeps: Vec::new() }
    }

    pub fn all(&self) -> B {
        self.plain | self.shots | self.en_passant | B::of(self.sweeps.iter().map(|(to, _)| *to))
    }
}

/// A hopper's lines, up to the first piece on each that it may not hop over.
#[inline(always)]
pub(crate) fn short_of<B: Bits>(hopper: &Component<B>, from: usize, barred: B) -> B {
    match &hopper.shape {
        Shape::Hop { lines, .. } => lines.slide(from, barred),
        _ => !B::EMPTY,
    }
}

struct Walk<'w, B> {
    paths: &'w [Path],
    /// The piece that walks, and the square that this walk starts on.
    piece: usize,
    start: usize,
    victims: Victims,
    /// For a large piece: the last zones that were asked about, and their squares.
    zone: (&'w [Guard], B),
    visit: &'w mut dyn FnMut(Arrival<B>),
}

#[derive(Clone, Copy)]
struct Stop<B> {
    square: usize,
    /// How many steps the last leg took.
    length: u8,
    trail: B,
}

impl<B: Bits> Run<'_, B> {
    #[inline(never)]
    pub(crate) fn ground(&mut self, side: Side) -> Ground<B> {
        self.ground_inlined(side)
    }

    #[inline(always)]
    pub(crate) fn ground_inlined(&mut self, side: Side) -> Ground<B> {
        let occupied = self.state.occupied;
        let tables = self.game.side(side);
        let enemies = self.state.of_sides(tables.enemies);
        let overrun = tables.overruns.map_or(B::EMPTY, |squares| {
            self.set_now(squares) & occupied & !self.state.of_sides(self.rules.seats.team(side))
        });
        let prey = enemies & !overrun;
        let passed = if self.state.head.passing.is_empty() { B::EMPTY } else { self.open_to_en_passant(prey) };
        Ground { occupied, open: !occupied | overrun, prey, passed, ..Ground::BARE }
    }

    /// Where one part of a movement lets the piece on `from` land, whatever stands there.
    #[inline(always)]
    pub(crate) fn covered(&mut self, part: &Part<B>, from: usize, ground: &Ground<B>) -> B {
        let guards = &part.guards;
        if !self.allowed(guards.origins, from).has(from) {
            return B::EMPTY;
        }
        let mut covered = self.state.covers.covers(&part.component, from, ground.occupied);
        if part.shoots && self.is_block(from) {
            covered |= self.covered_by_body(part, from, ground.occupied);
        }
        if let Some(hurdles) = guards.hurdles.filter(|_| covered.any()) {
            covered &= short_of(&part.component, from, ground.occupied & !self.set_for(hurdles, from));
        }
        if covered.any() { covered & self.allowed(guards.targets, from) } else { covered }
    }

    #[inline(never)]
    fn covered_by_body(&mut self, part: &Part<B>, from: usize, occupied: B) -> B {
        part.by_corner.get(self.state.corner(from)).copied().unwrap_or_else(|| {
            self.body(from)
                .iter()
                .fold(B::EMPTY, |all, it| all | self.state.covers.covers(&part.component, it, occupied))
        })
    }

    /// Everything that a movement offers from a square.
    #[inline(always)]
    pub(crate) fn inlined_targets(&mut self, moveset: &Moveset<B>, from: usize, ground: &Ground<B>) -> Targets<B> {
        // These stay in registers, which a `Targets` that is handed to the walk cannot.
        let [mut plain, mut shots, mut en_passant] = [B::EMPTY; 3];
        let mut sweeps = Vec::new();
        let open = if ground.shut_out.has(from) { moveset.ungated } else { moveset.parts.len() };
        for part in &moveset.parts[..open] {
            let covered = self.covered(part, from, ground);
            let only = |wanted: bool, squares: B| if wanted { covered & squares } else { B::EMPTY };
            plain |= covered & ground.landings(part.moves, part.captures);
            shots |= only(part.shoots, ground.prey);
            en_passant |= only(part.en_passant, ground.passed);
            if only(part.passes, !ground.occupied | B::bit(from)).any() {
                plain |= B::bit(from);
            }
        }
        if let Some(Shape::Walk(paths)) = moveset.walked.as_ref().map(|walked| &walked.shape)
            && moveset.first_victims.get(from).is_none_or(|&victims| (victims & ground.prey).any())
        {
            let mut walked = Targets::none();
            self.add_walked(paths, from, ground, &mut walked);
            plain |= walked.plain;
            shots |= walked.shots;
            en_passant |= walked.en_passant;
            sweeps = walked.sweeps;
        }
        Targets { plain: plain & !en_passant, shots, en_passant, sweeps }
    }

    #[inline(never)]
    pub(crate) fn targets(&mut self, moveset: &Moveset<B>, from: usize, ground: &Ground<B>) -> Targets<B> {
        self.inlined_targets(moveset, from, ground)
    }

    #[inline(never)]
    pub(crate) fn add_walked(&mut self, paths: &[Path], from: usize, ground: &Ground<B>, targets: &mut Targets<B>) {
        self.walk(paths, from, ground, &mut |arrival| match *arrival.victims {
            [] if arrival.en_passant => targets.en_passant |= B::bit(arrival.to),
            [] => targets.plain |= B::bit(arrival.to),
            [victim] if arrival.to == from => targets.shots |= B::bit(victim.into()),
            _ => targets.sweeps.push((arrival.to, arrival.victims.into())),
        });
        if targets.sweeps.len() > 1 {
            targets.sweeps.sort_unstable();
            targets.sweeps.dedup();
        }
    }

    /// Visits every way in which the piece on `from` can follow these paths. One move may come twice.
    #[inline(never)]
    pub(crate) fn walk(&mut self, paths: &[Path], from: usize, ground: &Ground<B>, visit: &mut dyn FnMut(Arrival<B>)) {
        let code = self.state.squares[from];
        let body = self.body(from);
        let ground = Ground {
            occupied: ground.occupied & !body,
            open: ground.open | body,
            prey: ground.prey & !body,
            ..*ground
        };
        let is_block = body != B::bit(from);
        let mut walk =
            Walk { paths, piece: from, start: from, victims: SmallVec::new(), zone: (&[], !B::EMPTY), visit };
        for path in paths {
            if !path.origins.is_empty() && !self.allowed_by_all(&path.origins, from).has(from) {
                continue;
            }
            if is_block && !path.is_rifle() {
                self.walk_block(path, code, &ground, &mut walk);
                continue;
            }
            // A large piece shoots from each of its squares, and is in its own way.
            let ground = if is_block { Ground { occupied: ground.occupied | body, ..ground } } else { ground };
            for start in body.iter() {
                walk.start = start;
                self.follow(path, 0, Stop { square: start, length: 0, trail: B::EMPTY }, &ground, &mut walk);
            }
        }
    }

    /// A large piece moves as a whole, and captures all that it lands on.
    fn walk_block<'w>(&mut self, path: &'w Path, code: PieceCode, ground: &Ground<B>, walk: &mut Walk<'w, B>) {
        let leg = path.last();
        let Length::Between(least, most) = leg.length else { return };
        // All of a piece's paths mostly share their zones.
        if walk.zone.0 != leg.zones {
            walk.zone = (&leg.zones, self.allowed_by_all(&leg.zones, walk.piece) | self.body(walk.piece));
        }
        let zone = walk.zone.1;
        let footprints = &self.game.footprints[code.kind()];
        let start = self.state.corner(walk.piece);
        let mut corner = start;
        for length in 1..u16::from(most) + 1 {
            let Some(next) = self.rules.topology.step(corner, leg.step).filter(|&next| next != start) else { break };
            corner = next;
            let footprint = footprints[corner];
            let met = footprint & ground.occupied;
            let lands = if met.is_empty() {
                leg.landing.moves()
            } else {
                leg.landing.captures() && (met & !ground.prey).is_empty()
            };
            if footprint.any() && length >= least.into() && lands && (footprint & !zone).is_empty() {
                (walk.visit)(Arrival { to: corner, victims: &[], en_passant: false, trail: B::EMPTY });
            }
            if footprint.is_empty() || met.any() {
                break;
            }
        }
    }

    /// Goes on from `stop` with the path's leg of this number.
    fn follow(&mut self, path: &Path, number: usize, stop: Stop<B>, ground: &Ground<B>, walk: &mut Walk<B>) {
        let leg = &path.legs[number];
        let rules = self.rules;
        let (least, most) = match leg.length {
            Length::Between(least, most) => (least, most),
            Length::Same => (stop.length, stop.length),
            Length::Jump => {
                // A jump to the piece's own square is a way to start from there, not a move.
                let own = if number + 1 == path.legs.len() { B::bit(stop.square) } else { B::EMPTY };
                let squares = self.allowed_by_all(&leg.zones, walk.piece) & self.game.board & !own;
                return squares
                    .iter()
                    .for_each(|square| self.land(path, number, Stop { square, length: 1, ..stop }, ground, walk));
            }
            Length::Stay if !self.allowed_by_all(&leg.zones, walk.piece).has(walk.piece) => return,
            Length::Stay => {
                return (walk.visit)(Arrival { to: walk.piece, victims: &[], en_passant: false, trail: B::EMPTY });
            }
            Length::Home if number + 1 == path.legs.len() && path.chain.is_none() => {
                return (walk.visit)(Arrival {
                    to: walk.piece,
                    victims: &walk.victims,
                    en_passant: false,
                    trail: stop.trail,
                });
            }
            Length::Home => return self.land(path, number, Stop { square: walk.start, ..stop }, ground, walk),
        };
        let mut trail = stop.trail;
        for (length, square) in (1..=most).zip(rules.topology.ray(stop.square, leg.step)) {
            if length >= least {
                self.land(path, number, Stop { square, length, trail }, ground, walk);
            }
            if ground.occupied.has(square) {
                break;
            }
            trail |= B::bit(square);
        }
    }

    #[inline]
    fn land(&mut self, path: &Path, number: usize, stop: Stop<B>, ground: &Ground<B>, walk: &mut Walk<B>) {
        let leg = &path.legs[number];
        let square = stop.square;
        let is_last = number + 1 == path.legs.len();
        let is_empty = !ground.occupied.has(square);
        let takes = leg.landing.captures() && ground.prey.has(square);
        let en_passant = is_last
            && path.en_passant
            && leg.landing.captures()
            && ground.passed.has(square)
            && walk.victims.is_empty();
        let fits = match leg.landing {
            Landing::Over => true,
            Landing::Hurdle => !is_empty,
            landing => {
                takes || en_passant || landing.moves() && if is_last { ground.open.has(square) } else { is_empty }
            }
        };
        if !fits || !self.allowed_by_all(&leg.zones, walk.piece).has(square) || !self.state.work() {
            return;
        }
        if is_last {
            (walk.visit)(Arrival { to: square, victims: &walk.victims, en_passant, trail: stop.trail });
            if path.chain.is_none() || en_passant {
                return;
            }
        }
        let here = if takes { self.body(square) } else { B::EMPTY };
        let before = walk.victims.len();
        let ground = Ground {
            occupied: ground.occupied & !here,
            open: ground.open | here,
            prey: ground.prey & !here,
            ..*ground
        };
        let stop = Stop { trail: if is_empty { stop.trail | B::bit(square) } else { stop.trail }, ..stop };
        walk.victims.extend(takes.then_some(square as u16));
        if !is_last {
            self.follow(path, number + 1, stop, &ground, walk);
        } else if takes || is_empty {
            for next in walk.paths.iter().filter(|next| next.chain == path.chain) {
                if self.allowed_by_all(&next.origins, walk.piece).has(square) {
                    self.follow(next, 0, stop, &ground, walk);
                }
            }
        }
        walk.victims.truncate(before);
    }
}
