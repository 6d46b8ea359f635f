//! A side's captures, grouped so that kinds which capture alike are asked about together.

use std::collections::HashMap;
use std::sync::Arc;

use wazir_model::board::{Bits, Kinds, Side};
use wazir_model::rules::{Guard, Path, Rulebook};

use super::component::{Component, Shape};
use super::kind::KindTables;
use super::moveset::Guards;
use crate::plan::Upset;

pub struct Threat<B> {
    pub component: Arc<Component<B>>,
    /// The component's own, kept at hand.
    pub sources: Arc<[B]>,
    pub sources_around: Arc<[B]>,
    pub kinds: Kinds,
    pub guards: Guards,
    pub shoots: bool,
    /// If a move by another side can change what its guards say of a royal piece: which moves.
    pub upset: Option<Upset>,
    /// It has guards or an upset.
    pub is_conditional: bool,
    /// It has neither, and is not walked.
    pub is_plain: bool,
}

pub(super) fn threats<B: Bits>(kinds: &[KindTables<B>], side: Side, rules: &Rulebook) -> Vec<Threat<B>> {
    let mut threats: Vec<Threat<B>> = Vec::new();
    let mut known = HashMap::new();
    let mut add = |kind: usize, component: &Arc<Component<B>>, guards: Guards, shoots: bool| {
        let index = *known.entry((Arc::as_ptr(component), guards, shoots)).or_insert(threats.len());
        if index == threats.len() {
            let upset = match &component.shape {
                Shape::Walk(paths) => walks_upset(paths, side, rules),
                _ if guards.hurdles.is_some() => Some(Upset::default()),
                _ => Upset::of_guards(guards.origins.as_slice(), guards.targets.as_slice(), side, rules),
            };
            let is_conditional = guards.any() || upset.is_some();
            threats.push(Threat {
                component: Arc::clone(component),
                sources: Arc::clone(&component.sources),
                sources_around: Arc::clone(&component.sources_around),
                kinds: Kinds::default(),
                guards,
                shoots,
                is_conditional,
                is_plain: !is_conditional && !matches!(component.shape, Shape::Walk(_)),
                upset,
            });
        }
        threats[index].kinds.push(kind);
    };
    for tables in kinds {
        for part in tables.moveset.parts.iter().filter(|part| part.captures || part.shoots) {
            add(tables.kind, &part.component, part.guards, part.shoots);
        }
        if let Some(walked) = &tables.moveset.walked {
            add(tables.kind, walked, Guards::default(), false);
        }
    }
    threats
}

/// A walk asks its guards about other squares than its first and the royal piece's.
fn walks_upset(paths: &[Path], side: Side, rules: &Rulebook) -> Option<Upset> {
    let is_open = |guard: &Guard| rules.fixed_guard(*guard).is_none();
    paths.iter().filter(|path| path.can_capture()).find_map(|path| {
        let asks_on_the_way = path.legs.iter().flat_map(|leg| &leg.zones).any(is_open)
            || path.chain.is_some() && path.origins.iter().any(is_open);
        asks_on_the_way.then(Upset::default).or_else(|| Upset::of_guards(&path.origins, &[], side, rules))
    })
}
