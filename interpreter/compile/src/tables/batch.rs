//! Groups the ordinary pieces by how they move, so that the generator runs one tight loop for each way.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use wazir_model::board::{Bits, Kinds, Offset, Side};
use wazir_model::rules::{Guard, Leg, Length, Path, Reads, Rulebook};

use super::component::{Component, fixed};
use super::kind::KindTables;
use super::moveset::{Guards, Part};

/// A kind with at most this many leaps moves all its pieces with one shift for each.
const MAX_SHIFTS: usize = 4;
/// A kind with more gated parts than this mostly has them shut, and none is worth a batch.
const MAX_GATED: usize = 4;

pub struct Batches<B> {
    pub shifted: Vec<Shifted<B>>,
    pub tabled: Vec<Batch<B>>,
    /// The kinds that are in no batch, and are taken a piece at a time.
    pub irregular: Kinds,
    /// The other kinds that promote, and from where. Pieces there leave their batch.
    pub promoting: Vec<(usize, B)>,
    /// The gates of the parts that are in no batch. A piece for which one is open leaves its batch too.
    pub gates: Vec<(Guard, Kinds)>,
    /// The kinds all of whose gates are among those.
    pub wholly_gated: Kinds,
}

/// A component that several kinds share, and that overlaps none of their others.
pub struct Batch<B> {
    pub component: Arc<Component<B>>,
    pub kinds: Kinds,
    pub landings: Landings<B>,
    /// They are the same for every piece.
    pub guards: Option<Guards>,
}

/// The leaps of one kind that share a guard, each of which moves all its pieces at once.
pub struct Shifted<B> {
    pub kind: usize,
    pub origins: Option<Guard>,
    pub shifts: Vec<Shift<B>>,
}

pub struct Shift<B> {
    pub delta: i32,
    pub from: B,
    origins: Option<Guard>,
    /// For a double step: the distance to its end from the square that must be empty. Else 0.
    pub last_step: i32,
    pub landings: Landings<B>,
}

/// Whether a move may end on an empty square and on an enemy, each as all squares or none.
pub struct Landings<B>([B; 2]);

impl<B: Bits> Landings<B> {
    fn new(moves: bool, captures: bool) -> Self {
        Landings([moves, captures].map(|may| if may { !B::EMPTY } else { B::EMPTY }))
    }

    #[inline(always)]
    pub fn among(&self, open: B, prey: B) -> B {
        open & self.0[0] | prey & self.0[1]
    }
}

impl<B: Bits> Batches<B> {
    pub(crate) fn new(kinds: &[KindTables<B>], side: Side, rules: &Rulebook) -> Self {
        let mut batches = Batches {
            shifted: Vec::new(),
            tabled: Vec::new(),
            irregular: Kinds::default(),
            promoting: Vec::new(),
            gates: Vec::new(),
            wholly_gated: Kinds::default(),
        };
        let mut gates = BTreeMap::<_, Kinds>::new();
        let mut known = HashMap::new();
        // A piece that may be royal is always taken with care.
        let royal_kinds = rules.side(side).royal_kinds();
        for tables in kinds.iter().filter(|it| !it.moveset.parts.is_empty() || it.moveset.walked.is_some()) {
            let kind = tables.kind;
            let may_be_batched = !royal_kinds.has(kind) && !tables.is_block && tables.moveset.walked.is_none();
            if may_be_batched && let Some(shifts) = shifts(kind, side, rules) {
                for shift in shifts {
                    match batches.shifted.iter_mut().find(|it| (it.kind, it.origins) == (kind, shift.origins)) {
                        Some(group) => group.shifts.push(shift),
                        None => batches.shifted.push(Shifted { kind, origins: shift.origins, shifts: vec![shift] }),
                    }
                }
            } else if may_be_batched && let Some((batched, gated)) = split(&tables.moveset.parts) {
                if !gated.is_empty() && batched.iter().all(|part| part.guards.origins.is_none()) {
                    batches.wholly_gated.push(kind);
                }
                gated.into_iter().for_each(|gate| gates.entry(gate).or_default().push(kind));
                for part in batched {
                    let key = (Arc::as_ptr(&part.component), part.moves, part.captures, part.guards);
                    let index = *known.entry(key).or_insert_with(|| {
                        batches.tabled.push(Batch::new(part));
                        batches.tabled.len() - 1
                    });
                    batches.tabled[index].kinds.push(kind);
                }
            } else {
                batches.irregular.push(kind);
                for gate in tables.moveset.parts.iter().filter_map(|part| part.guards.gate()) {
                    gates.entry(gate).or_default().push(kind);
                    batches.wholly_gated.push(kind);
                }
                continue;
            }
            batches.promoting.extend(tables.promotion.as_ref().map(|promotion| (kind, promotion.from)));
        }
        Batches { gates: gates.into_iter().collect(), ..batches }
    }
}

impl<B: Bits> Batch<B> {
    fn new(part: &Part<B>) -> Self {
        Batch {
            component: Arc::clone(&part.component),
            kinds: Kinds::default(),
            landings: Landings::new(part.moves, part.captures),
            guards: part.guards.any().then_some(part.guards),
        }
    }
}

/// The parts that batches can give, no two of which ever give the same move, and the gates of all the others.
fn split<B: Bits>(parts: &[Part<B>]) -> Option<(Vec<&Part<B>>, Vec<Guard>)> {
    let overlap = |one: &Part<B>, other: &Part<B>| {
        (one.moves && other.moves || one.captures && other.captures)
            && one.component.reach.iter().zip(&other.component.reach).any(|(one, other)| (*one & *other).any())
    };
    let (gated, ungated): (Vec<&Part<B>>, Vec<_>) = parts.iter().partition(|part| part.guards.gate().is_some());
    let mut batched: Vec<&Part<B>> = Vec::new();
    let mut gates = Vec::new();
    for (index, part) in ungated.iter().chain(&gated).enumerate() {
        let is_plain = !part.shoots && !part.passes && !part.guards.are_personal;
        let is_worth_it = index < ungated.len() || gated.len() <= MAX_GATED;
        if is_plain && is_worth_it && !batched.iter().any(|other| overlap(part, other)) {
            batched.push(*part);
        } else {
            gates.push(part.guards.gate()?);
        }
    }
    Some((batched, gates))
}

/// A kind's paths as shifts, if they are few, of fixed length, and give different moves.
fn shifts<B: Bits>(kind: usize, side: Side, rules: &Rulebook) -> Option<Vec<Shift<B>>> {
    let mut shifts = Vec::<(Offset, Shift<B>)>::new();
    for path in &rules.kinds[kind].paths[side.index()] {
        let (leap, new) = shift(path, rules)?;
        match shifts.iter_mut().find(|(known, _)| *known == leap) {
            // It is the same leap from further squares.
            Some((_, old))
                if (old.origins, old.last_step, old.landings.0) == (new.origins, new.last_step, new.landings.0) =>
            {
                old.from |= new.from;
            }
            Some(_) => return None,
            None => shifts.push((leap, new)),
        }
        (shifts.len() <= MAX_SHIFTS).then_some(())?;
    }
    Some(shifts.into_iter().map(|(_, shift)| shift).collect())
}

fn shift<B: Bits>(path: &Path, rules: &Rulebook) -> Option<(Offset, Shift<B>)> {
    let topology = &rules.topology;
    let [Leg { step, length: Length::Between(least, most), landing, ref zones }] = path.legs[..] else {
        return None;
    };
    let leap = step * least.into();
    let is_open = |guard: &Guard| rules.fixed_guard(*guard).is_none();
    let origins = path.origins.iter().copied().find(is_open);
    let is_shared = origins.is_none_or(|guard| Reads::of(&rules[guard]).is_closed()) && !zones.iter().any(is_open);
    let fits_board = topology.is_straight(step) && topology.steppers(leap).resized::<B>().any();
    (least == most && least <= 2 && is_shared && fits_board).then_some(())?;
    let on_board =
        (1..=i32::from(least)).fold(!B::EMPTY, |all, times| all & topology.steppers(step * times).resized::<B>());
    let delta = topology.delta(leap);
    let from = on_board & fixed(&path.origins, rules) & fixed::<B>(zones, rules).shifted(-delta);
    let last_step = delta - topology.delta(step);
    Some((
        leap,
        Shift { delta, from, origins, last_step, landings: Landings::new(landing.moves(), landing.captures()) },
    ))
}
