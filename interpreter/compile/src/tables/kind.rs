//! What one side's pieces of one kind need beyond their tables: promotion and en passant.

use std::sync::Arc;

use wazir_model::board::{Bits, KindSet, Side};
use wazir_model::rules::{Leg, Length, Path, Promotion, Rulebook, SetId};

use super::component::{Component, Shape, fixed};
use super::moveset::{Components, Moveset, Part};
use super::touched::touched;
use crate::plan::TurnPlan;

pub struct KindTables<B> {
    pub kind: usize,
    pub moveset: Moveset<B>,
    /// Tables alone give its moves and its promotions.
    pub is_simple: bool,
    pub is_simple_if_shut: bool,
    /// By square: where it could take en passant from. Empty if it never can.
    pub en_passant_from: Vec<B>,
    pub passing: Option<Passing<B>>,
    pub promotion: Option<PromotionTables<B>>,
    pub is_progress: bool,
    /// A trigger may follow or replace any move of it, or it is large.
    pub is_watched: bool,
    pub is_block: bool,
}

pub struct Passing<B> {
    pub paths: Vec<Path>,
    /// By square: at least all that such a move could pass, and all that it could land on.
    pub ways: Vec<B>,
    pub ends: Vec<B>,
    pub is_straight: bool,
    /// They are rides along one line, under no condition, which may end on an empty square.
    pub is_plain: bool,
}

impl<B: Bits> Passing<B> {
    fn new(paths: Vec<Path>, rules: &Rulebook) -> Self {
        let topology = &rules.topology;
        let is_straight = paths.iter().all(|path| path.is_straight() && topology.is_straight(path.heading()));
        let ride = |path: &Path| match path.legs[..] {
            [Leg { step, length: Length::Between(least, most), landing, ref zones }]
                if step == paths[0].heading() && landing.moves() && zones.is_empty() && path.chain.is_none() =>
            {
                path.guards().all(|guard| rules.fixed_guard(guard).is_some()).then_some((least, most))
            }
            _ => None,
        };
        let Some(lengths) = paths.iter().map(ride).collect::<Option<Vec<_>>>().filter(|_| is_straight) else {
            let ways = touched(&paths, rules);
            return Passing { paths, ends: ways.clone(), ways, is_straight, is_plain: false };
        };
        let mut ways = vec![B::EMPTY; topology.size()];
        let mut ends = ways.clone();
        for (path, (least, most)) in paths.iter().zip(lengths) {
            for from in fixed::<B>(&path.origins, rules).iter() {
                for (length, square) in (1..=most).zip(topology.ray(from, path.heading())) {
                    ways[from] |= B::bit(square);
                    ends[from] |= B::of((length >= least).then_some(square));
                }
            }
        }
        Passing { paths, ways, ends, is_straight, is_plain: true }
    }
}

pub struct PromotionTables<B> {
    /// The squares from which a move may promote.
    pub from: B,
    /// By square: where a move from it may promote. A superset, where the rules depend on the position.
    pub onto: Vec<B>,
    /// The whole answer, if masks alone decide it.
    pub fixed: Option<FixedPromotion<B>>,
    /// It can change what is royal, or what attacks.
    pub is_risky: bool,
}

pub struct FixedPromotion<B> {
    /// By square: where a move from it must promote.
    pub compulsory: Vec<B>,
    /// Kinds that are offered on the same moves, and by square where those land.
    pub choices: Vec<(Vec<usize>, Vec<B>)>,
}

impl<B: Bits> KindTables<B> {
    pub(crate) fn new(
        kind: usize,
        side: Side,
        plan: &TurnPlan,
        rules: &Rulebook,
        components: &mut Components<B>,
    ) -> Self {
        let paths = if rules.kinds[kind].neutral { &[][..] } else { &rules.kinds[kind].paths[side.index()] };
        let mut moveset = components.moveset(paths, rules.kinds[kind].is_block());
        let is_large_leap =
            |part: &&mut Part<B>| rules.kinds[kind].is_block() && matches!(part.component.shape, Shape::Leap);
        for part in moveset.parts.iter_mut().filter(is_large_leap) {
            let body = |corner| rules.topology.block(corner, rules.kinds[kind].size).unwrap_or(B::EMPTY);
            let reach = |corner| body(corner).iter().fold(B::EMPTY, |all, square| all | part.component.reach[square]);
            part.by_corner = (0..rules.topology.size()).map(reach).collect();
        }
        let takers = en_passant_components(paths, components);
        let squares = 0..if takers.is_empty() { 0 } else { rules.topology.size() };
        let passing: Vec<_> = paths.iter().filter(|path| path.passing).cloned().collect();
        let promotions: Vec<_> = rules.side(side).promotions.iter().filter(|rule| rule.kinds.has(kind)).collect();

        let promotion = (!promotions.is_empty())
            .then(|| PromotionTables::new(kind, &promotions, &moveset, plan.risky_kinds, rules));
        let is_promotion_safe = promotion.as_ref().is_none_or(|it| !it.is_risky);
        KindTables {
            kind,
            is_simple: moveset.is_simple && is_promotion_safe,
            is_simple_if_shut: moveset.is_simple_if_shut && is_promotion_safe,
            en_passant_from: squares
                .map(|square| takers.iter().fold(B::EMPTY, |all, it| all | it.sources[square]))
                .collect(),
            passing: (!passing.is_empty()).then(|| Passing::new(passing, rules)),
            promotion,
            is_progress: plan.progress_kinds.has(kind),
            is_watched: plan.watched_movers.has(kind) || rules.kinds[kind].is_block(),
            is_block: rules.kinds[kind].is_block(),
            moveset,
        }
    }
}

/// The captures en passant without their guards, so that a FEN's field does not depend on how those are written.
fn en_passant_components<B: Bits>(paths: &[Path], components: &mut Components<B>) -> Vec<Arc<Component<B>>> {
    let unguarded = |path: &Path| {
        let legs = path.legs.iter().map(|leg| Leg::new(leg.step, leg.length, leg.landing));
        Path { legs: legs.collect(), origins: Vec::new(), ..path.clone() }
    };
    let paths: Vec<_> = paths.iter().filter(|path| path.en_passant && path.can_capture()).map(unguarded).collect();
    let moveset = components.moveset(&paths, false);
    moveset.parts.into_iter().map(|part| part.component).chain(moveset.walked).collect()
}

impl<B: Bits> PromotionTables<B> {
    fn new(
        kind: usize,
        promotions: &[&Promotion],
        moveset: &Moveset<B>,
        risky_kinds: KindSet,
        rules: &Rulebook,
    ) -> Self {
        let squares_of = |set: &SetId| rules[*set].fixed();
        let bound = |set: &SetId| squares_of(set).unwrap_or(rules.topology.squares).resized::<B>();
        let table = |wanted: &dyn Fn(&Promotion) -> bool| {
            let mut table = vec![B::EMPTY; rules.topology.size()];
            for rule in promotions.iter().filter(|rule| wanted(rule)) {
                bound(&rule.from).iter().for_each(|from| table[from] |= bound(&rule.onto));
            }
            table
        };
        let all_choices = promotions.iter().fold(KindSet::EMPTY, |all, rule| all | rule.choices);
        let by_masks = || {
            let mut choices: Vec<(Vec<usize>, Vec<B>)> = Vec::new();
            for choice in all_choices.iter() {
                let goes_with =
                    |other: usize| promotions.iter().all(|rule| rule.choices.has(other) == rule.choices.has(choice));
                match choices.iter_mut().find(|(kinds, _)| goes_with(kinds[0])) {
                    Some((kinds, _)) => kinds.push(choice),
                    None => choices.push((vec![choice], table(&|rule| rule.choices.has(choice)))),
                }
            }
            FixedPromotion { compulsory: table(&|rule| !rule.optional), choices }
        };
        let is_fixed = |it: &&Promotion| {
            rules[it.condition].is_true()
                && rules[it.allows].is_true()
                && squares_of(&it.from).and(squares_of(&it.onto)).is_some()
        };
        let onto = table(&|_| true);
        let may_promote = |&from: &usize| {
            let lands_there = moveset.parts.iter().any(|part| (part.component.reach[from] & onto[from]).any());
            lands_there || onto[from].any() && !moveset.is_simple
        };
        PromotionTables {
            from: B::of((0..rules.topology.size()).filter(may_promote)),
            fixed: promotions.iter().all(is_fixed).then(by_masks),
            is_risky: risky_kinds.has(kind) || (risky_kinds & all_choices).any(),
            onto,
        }
    }
}
