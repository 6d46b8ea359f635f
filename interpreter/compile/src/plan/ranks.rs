//! Works out a `prefer` rule before play, where a move's two squares decide it.

use wazir_model::interpret::Interpreter;
use wazir_model::rules::{Event, Frame, Preference, Reads, Steps, slot};
use wazir_model::step::{Step, Tag};

use super::Planner;
use super::screen::Sort;

/// On a larger board the table would take too long to fill.
const MAX_SQUARES: usize = 144;

/// What one rule makes of each plain move: its score, if the rule picks it out.
pub struct Ranks {
    size: usize,
    scores: Vec<Option<i32>>,
}

impl Ranks {
    /// None if the step is no plain move.
    #[inline]
    pub fn of(&self, step: Step) -> Option<Option<i32>> {
        (step.tag() == Tag::Plain).then(|| self.scores[step.origin() * self.size + step.target()])
    }
}

impl Planner<'_> {
    pub(super) fn ranks(&self, Preference { filter, score }: &Preference) -> Option<Ranks> {
        let rules = self.rules;
        let size = rules.topology.size();
        let is_any_move = matches!(filter.steps, Steps { event: Event::Move | Event::Step, by: None, of: None });
        let is_fixed = |reads: Reads| reads.is_static() && !reads.has_slot(slot::CHOICE);
        let bindings = Sort::plain_move().bindings;
        let condition = bindings.applied(&rules[filter.condition]);
        let score = bindings.applied(&rules[*score]);
        let fits = is_any_move && size <= MAX_SQUARES && !self.is_literal;
        (fits && is_fixed(Reads::of(&condition)) && is_fixed(Reads::of(&score))).then_some(())?;
        let (condition, score) = (self.normaliser.normal(condition), self.normaliser.normal(score));
        let mut frame = Frame::default();
        let mut interpreter = Interpreter::before_play(rules, &mut frame);
        let rank = |it: &mut Interpreter| if it.holds(&condition)? { it.scalar(&score).map(Some) } else { Some(None) };
        let scores = (0..size * size).map(|pair| {
            interpreter.at(slot::FROM, (pair / size) as i32, |it| it.at(slot::TO, (pair % size) as i32, rank))
        });
        Some(Ranks { size, scores: scores.collect::<Option<_>>()? })
    }
}
