//! The squares that paths could touch, for those that no table answers.

use std::collections::BTreeMap;

use wazir_model::board::{Bits, Squares};
use wazir_model::rules::{Length, Path, Rulebook, UNLIMITED};

/// By square: at least all that the paths could pass or land on, in any position.
pub(crate) fn touched<B: Bits>(paths: &[Path], rules: &Rulebook) -> Vec<B> {
    let topology = &rules.topology;
    if paths.iter().flat_map(|path| &path.legs).any(|leg| !topology.is_straight(leg.step)) {
        return vec![topology.squares.resized(); topology.size()];
    }
    let mut touched = vec![B::EMPTY; topology.size()];
    for (delta, origins) in origins_by_delta(paths, rules) {
        origins.iter().for_each(|from| touched[from].insert((from as i32 + delta) as usize));
    }
    touched
}

/// For each change of index: the squares from which some path could get so far. No path may cross a seam.
fn origins_by_delta(paths: &[Path], rules: &Rulebook) -> BTreeMap<i32, Squares> {
    let topology = &rules.topology;
    let mut known_steppers = BTreeMap::new();
    let mut passed = BTreeMap::new();
    let add = |to: &mut BTreeMap<_, _>, delta, origins| *to.entry(delta).or_insert(Squares::EMPTY) |= origins;
    for path in paths {
        let origins = rules.allowed_by_fixed(&path.origins);
        let mut ends = BTreeMap::new();
        ends.insert(0, origins);
        for leg in &path.legs {
            let starts = std::mem::take(&mut ends);
            let (least, most) = match leg.length {
                Length::Home => {
                    ends.insert(0, origins);
                    continue;
                }
                Length::Between(least, most) => (least, most),
                _ => (1, UNLIMITED),
            };
            let steppers = *known_steppers.entry(leg.step).or_insert_with(|| topology.steppers(leg.step));
            for (mut delta, mut origins) in starts {
                for distance in 1..=most {
                    origins &= steppers.shifted(-delta);
                    if origins.is_empty() {
                        break;
                    }
                    delta += topology.delta(leg.step);
                    add(&mut passed, delta, origins);
                    if distance >= least {
                        add(&mut ends, delta, origins);
                    }
                }
            }
        }
    }
    passed
}
