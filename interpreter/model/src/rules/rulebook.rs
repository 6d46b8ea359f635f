//! One game's rules, and those of them that belong to no one side.

use std::collections::HashMap;

use wazir_grammar::tree::{Span, Word};

use super::{
    BlockId, ChosenOption, ConditionId, Event, NONE, Path, SetId, SideRules, Trees, Variable, Writes, coded, index,
};
use crate::board::{Bits, Offset, PieceCode, Seats, Shape, Side, Squares, Topology};
use crate::looks::Looks;

#[derive(Debug, Clone)]
pub struct Rulebook {
    pub title: String,
    pub summary: String,
    pub topology: Topology,
    pub seats: Seats,
    pub kinds: Vec<KindRules>,
    pub options: Vec<ChosenOption>,
    pub setup: Option<Word>,
    pub variables: Vec<Variable>,
    /// The built-in variables, where the game uses them.
    pub hand: Option<usize>,
    pub unmoved: Option<usize>,
    /// A flag for each side that has dropped out.
    pub retired: Option<usize>,
    /// The side that a `next` statement has given the coming turn to.
    pub next_side: Option<usize>,
    /// By side: the rules that hold during its turn.
    pub sides: Vec<SideRules>,
    pub ends: Vec<End>,
    pub refusals: Vec<Refusal>,
    /// A turn's steps are written and counted as one.
    pub joined: bool,
    /// The rules that `apply` put in force.
    pub applied: Vec<Applied>,
    pub action_names: Vec<String>,
    pub looks: Looks,
    /// The named zones, as each side has them, for words.
    pub zone_names: HashMap<Squares, String>,
    pub trees: Trees,
    pub movements: Vec<Vec<Path>>,
}

impl Default for Rulebook {
    fn default() -> Self {
        let seats = Seats::default();
        Rulebook {
            title: String::new(),
            summary: String::new(),
            topology: Topology::new(Shape::rectangle(8, 8)),
            kinds: Vec::new(),
            options: Vec::new(),
            setup: None,
            variables: Vec::new(),
            hand: None,
            unmoved: None,
            retired: None,
            next_side: None,
            sides: vec![SideRules::default(); seats.count()],
            seats,
            ends: Vec::new(),
            refusals: Vec::new(),
            joined: false,
            applied: Vec::new(),
            action_names: Vec::new(),
            looks: Looks::default(),
            zone_names: HashMap::new(),
            trees: Trees::default(),
            movements: Vec::new(),
        }
    }
}

impl Rulebook {
    #[inline]
    pub fn side(&self, side: Side) -> &SideRules {
        &self.sides[side.index()]
    }

    /// The piece of this kind that belongs to `owner`, unless the kind is neutral.
    pub fn code(&self, kind: usize, owner: usize) -> PieceCode {
        PieceCode::new(kind, if self.kinds[kind].neutral { PieceCode::NEUTRAL } else { owner })
    }

    /// `piece(side, kind)`. A neutral kind needs no side.
    #[inline]
    pub fn piece_value(&self, side: i32, kind: i32) -> i32 {
        let is_whole = |&kind: &usize| self.kinds.get(kind).is_some_and(|kind| side != NONE || kind.neutral);
        index(kind).filter(is_whole).map_or(NONE, |kind| coded(self.code(kind, side as usize)))
    }

    /// Those with a starting value, in the order of their declarations, since one may use those before it.
    pub fn initialised_variables(&self) -> Vec<(usize, &Variable)> {
        let mut variables: Vec<_> =
            self.variables.iter().enumerate().filter(|(_, it)| !it.initial.is_empty()).collect();
        variables.sort_by_key(|(_, variable)| (std::cmp::Reverse(variable.span.file), variable.span.start));
        variables
    }

    /// Whether some kind covers several squares.
    pub fn has_blocks(&self) -> bool {
        self.kinds.iter().any(KindRules::is_block)
    }

    /// Whether the game may go on after an end, without the side that it came to.
    pub fn drops_out(&self, end: &End) -> bool {
        let is_loss = end.fate == Fate::Lose && !end.adjudicated && end.worth.is_none();
        end.fate == Fate::Retire || is_loss && self.seats.team_count() > 2
    }

    /// Whether some step is chance's.
    pub fn has_chance(&self) -> bool {
        self.sides.iter().flat_map(|side| &side.actions).any(|action| action.is_chance)
    }

    /// Whether some rule changes a hand in play, so that an empty one may fill again.
    pub fn refills_hands(&self) -> bool {
        let Some(hand) = self.hand else { return false };
        let writes = |body: BlockId| Writes::of(&self[body]).variables.contains(&hand);
        self.sides.iter().any(|side| {
            side.triggers.iter().any(|it| it.filter.steps.event != Event::Setup && writes(it.body))
                || side.actions.iter().any(|it| writes(it.effects))
        })
    }

    /// The squares on which a piece from a side's hand might one day enter.
    pub fn gates(&self, side: Side) -> Squares {
        let bound = |gates: SetId| {
            self[gates].factors().iter().filter_map(|it| it.fixed()).fold(self.topology.squares, |all, it| all & it)
        };
        self.side(side).gatings.iter().fold(Squares::EMPTY, |all, rule| all | bound(rule.gates))
    }

    /// The squares of a guard that is the same in every position.
    pub fn fixed_guard(&self, guard: SetId) -> Option<Squares> {
        self[guard].fixed()
    }

    /// The squares that the fixed ones among `guards` allow.
    pub fn allowed_by_fixed(&self, guards: &[SetId]) -> Squares {
        guards.iter().filter_map(|&guard| self.fixed_guard(guard)).fold(self.topology.squares, |all, zone| all & zone)
    }
}

#[derive(Debug, Clone)]
pub struct KindRules {
    pub name: String,
    /// As White writes it: `N`, `+P`, `AB`, `*`.
    pub letter: String,
    pub description: Option<String>,
    /// The files and ranks that it covers.
    pub size: Offset,
    pub neutral: bool,
    /// The kind whose letter is this one's without the `+`, or else this kind.
    pub base: usize,
    /// The author's value, in hundredths of a pawn.
    pub worth: Option<i32>,
    /// By side: its own paths, then those granted to it.
    pub paths: Vec<Vec<Path>>,
    /// By side: how many of those are its own.
    pub own_paths: Vec<usize>,
}

impl KindRules {
    #[inline]
    pub fn is_block(&self) -> bool {
        self.size != Offset::new(1, 1)
    }
}

#[derive(Debug, Clone)]
pub struct Applied {
    pub name: String,
    pub side: Side,
    pub description: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Win,
    /// Where more than two teams play, the side's team drops out and the others play on.
    Lose,
    Draw,
    /// The side drops out, and its team plays on.
    Retire,
}

#[derive(Debug, Clone)]
pub struct End {
    pub fate: Fate,
    /// Perft plays on past an adjudication.
    pub adjudicated: bool,
    /// By side: when the fate is that side's.
    pub conditions: Vec<ConditionId>,
    /// What the side's team scores, as a fraction, in place of all or nothing. The others have the rest.
    pub worth: Option<(i32, i32)>,
    pub reason: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Refusal {
    pub condition: ConditionId,
    pub reason: String,
    pub span: Span,
}
