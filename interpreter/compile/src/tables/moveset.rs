//! Splits a movement into parts that tables answer, and a rest that is walked.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use wazir_model::board::Bits;
use wazir_model::rules::{Bend, Guard, Landing, Length, Path, Reads, Relation, Rulebook, normalised};

use super::component::{Class, Component};
use super::touched::touched;

pub struct Moveset<B> {
    /// Those with no gate come first.
    pub parts: Vec<Part<B>>,
    pub ungated: usize,
    /// Its tables alone give its moves: nothing is guarded, walked, or ends where it began.
    pub is_simple: bool,
    /// The same is so of a piece for which all its gates are shut.
    pub is_simple_if_shut: bool,
    pub walked: Option<Arc<Component<B>>>,
    /// By square, if every walked path starts with a capture: where that could be.
    pub first_victims: Vec<B>,
}

/// A component, and what a piece may do on the squares that it covers.
pub struct Part<B> {
    pub component: Arc<Component<B>>,
    pub moves: bool,
    pub captures: bool,
    /// It captures without moving.
    pub shoots: bool,
    /// It goes to an empty square and back, or stays where it is.
    pub passes: bool,
    pub en_passant: bool,
    pub guards: Guards,
    /// For a large piece's leaps: where they lead from all of it, by its corner.
    pub by_corner: Vec<B>,
}

/// The guards that depend on the position. The fixed ones are in the tables.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Guards {
    pub origins: Option<Guard>,
    pub targets: Option<Guard>,
    /// What a hopper may hop over.
    pub hurdles: Option<Guard>,
    /// One of them reads `self`, and so must be asked for each piece.
    pub are_personal: bool,
}

impl Guards {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.origins.is_some() || self.targets.is_some() || self.hurdles.is_some()
    }

    /// The origins, if they can be asked once for all the pieces.
    #[inline(always)]
    pub fn gate(&self) -> Option<Guard> {
        self.origins.filter(|_| !self.are_personal)
    }
}

impl<B> Part<B> {
    #[inline]
    pub fn is_simple(&self) -> bool {
        !self.guards.any() && !self.shoots && !self.passes
    }
}

/// What paths must share to be one part.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartKey {
    class: Class,
    landing: Landing,
    returns: bool,
    en_passant: bool,
    guards: Guards,
}

/// The components built so far. Pieces that share lines share their tables, and one query for attacks.
pub(crate) struct Components<'r, B> {
    rules: &'r Rulebook,
    /// By square: those that touch it.
    pub adjacent: Vec<B>,
    tabled: HashMap<Vec<Path>, Option<Arc<Component<B>>>>,
    walked: HashMap<(Vec<Path>, bool), Arc<Component<B>>>,
    /// How many the components so far take.
    slots: usize,
}

impl<'r, B: Bits> Components<'r, B> {
    pub fn new(rules: &'r Rulebook) -> Self {
        let topology = &rules.topology;
        let neighbours = Relation::Leaps(topology.neighbours());
        let adjacent = (0..topology.size()).map(|square| topology.related(&neighbours, square)).collect();
        Components { rules, adjacent, tabled: HashMap::new(), walked: HashMap::new(), slots: 0 }
    }

    pub fn moveset(&mut self, paths: &[Path], is_block: bool) -> Moveset<B> {
        let (groups, mut walked) = grouped(paths, is_block, self.rules);
        let mut parts: Vec<Part<B>> = Vec::new();
        for Group { key, bare, whole } in groups {
            let tabled = self.tabled.entry(bare);
            let Some(component) = tabled.or_insert_with_key(|bare| {
                let component = Component::tabled(key.class, bare, self.rules, &self.adjacent)?;
                let first_slot = self.slots;
                self.slots += if key.class == Class::Leap { 0 } else { component.reach.len() };
                Some(Arc::new(Component { first_slot, ..component }))
            }) else {
                walked.extend(whole.into_iter().cloned());
                continue;
            };
            parts.push(Part {
                component: Arc::clone(component),
                moves: key.landing.moves() && !key.returns,
                captures: key.landing.captures() && !key.returns,
                shoots: key.landing.captures() && key.returns,
                passes: key.landing.moves() && key.returns,
                en_passant: key.en_passant && key.landing.captures() && !key.returns,
                guards: key.guards,
                by_corner: Vec::new(),
            });
        }
        let first_victims = first_captures(&walked).filter(|_| !is_block);
        let first_victims = first_victims.map_or_else(Vec::new, |legs| touched(&legs, self.rules));
        let walked = (!walked.is_empty()).then(|| {
            let known = self.walked.entry((normalised(walked), is_block));
            Arc::clone(known.or_insert_with_key(|(paths, _)| {
                Arc::new(Component::walked(paths.clone(), is_block, self.rules, &self.adjacent))
            }))
        });
        let (mut parts, gated): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.guards.gate().is_none());
        let ungated = parts.len();
        parts.extend(gated);
        let is_simple_if_shut = walked.is_none() && parts[..ungated].iter().all(Part::is_simple);
        let is_simple = is_simple_if_shut && ungated == parts.len();
        Moveset { parts, ungated, is_simple, is_simple_if_shut, walked, first_victims }
    }
}

/// The paths of one part: their geometry alone, and as they are.
struct Group<'p> {
    key: PartKey,
    bare: Vec<Path>,
    whole: Vec<&'p Path>,
}

/// The groups that tables may hold, and the paths that are left.
fn grouped<'p>(paths: &'p [Path], is_block: bool, rules: &Rulebook) -> (Vec<Group<'p>>, Vec<Path>) {
    let mut groups: BTreeMap<PartKey, (Vec<Path>, Vec<&Path>)> = BTreeMap::new();
    let mut walked = Vec::new();
    for path in paths.iter().filter(|path| !path.is_part_of_a_ride(paths)) {
        match bare(path, rules).filter(|_| !is_block || path.is_rifle() && path.origins.is_empty()) {
            Some((key, bare)) => groups.entry(key).or_default().extend([(bare, path)]),
            None => walked.push(path.clone()),
        }
    }
    (groups.into_iter().map(|(key, (bare, whole))| Group { key, bare: normalised(bare), whole }).collect(), walked)
}

/// The first legs of some paths, if every one of them captures.
fn first_captures(paths: &[Path]) -> Option<Vec<Path>> {
    let first = |path: &Path| {
        let leg = &path.legs[0];
        (leg.landing == Landing::Enemy && leg.length != Length::Jump && !path.en_passant)
            .then(|| Path::new(vec![leg.clone()]))
    };
    paths.iter().map(first).collect::<Option<Vec<_>>>().filter(|legs| !legs.is_empty()).map(normalised)
}

/// A path's geometry alone, and all else about it. `None` if no table can hold it.
fn bare(path: &Path, rules: &Rulebook) -> Option<(PartKey, Path)> {
    let mut bare = Path { is_line: false, bend: Bend::Free, passing: false, en_passant: false, ..path.clone() };
    let turns_back = path.turns_back().is_some();
    bare.legs.truncate(bare.legs.len() - usize::from(turns_back));
    // In normal form there is at most one at each stop.
    let take_open = |guards: &mut Vec<Guard>| {
        guards.iter().position(|&guard| rules.fixed_guard(guard).is_none()).map(|index| guards.remove(index))
    };
    let origins = take_open(&mut bare.origins);
    let targets = take_open(&mut bare.last_mut().zones);
    let is_one_hop = matches!(&bare.legs[..], [first, _] if first.landing == Landing::Hurdle);
    let hurdles = if is_one_hop { take_open(&mut bare.legs[0].zones) } else { None };
    let are_personal =
        [origins, targets, hurdles].into_iter().flatten().any(|guard| !Reads::of(&rules[guard]).is_closed());
    let landing = std::mem::replace(&mut bare.last_mut().landing, Landing::EmptyOrEnemy);
    let class = Class::of(&bare.legs, &rules.topology);
    let way = &bare.legs[..bare.legs.len() - 1];
    let fits = bare.chain.is_none()
        && !bare.jumps()
        && way.iter().all(|leg| !leg.landing.captures())
        && bare.legs.iter().all(|leg| leg.length != Length::Home)
        && bare.guards().all(|guard| rules.fixed_guard(guard).is_some())
        && (hurdles.is_none() || matches!(class, Class::Hop(..)));
    let guards = Guards { origins, targets, hurdles, are_personal };
    fits.then_some((
        PartKey { class, landing, returns: turns_back || path.stays(), en_passant: path.en_passant, guards },
        bare,
    ))
}
