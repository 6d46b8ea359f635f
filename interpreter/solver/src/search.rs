//! The one question that all solving rests on: is the goal reached from here within so many turns?
//!
//! The search is depth first. It leaves out only steps that the rules show cannot win, and positions that the table
//! has the answer for.

use wazir_core::{Side, Step};
use wazir_model::random::mix;
use wazir_model::step::Tag;
use wazir_run::{Candidates, Machine, Mates, Mating};

use crate::limits::{Halt, Incomplete, MOST_STEPS};
use crate::ordering::History;
use crate::stipulation::{Goal, Play};
use crate::table::Table;
use crate::task::Task;

/// How many positions are looked at between two looks at the clock and the table.
const POLL_INTERVAL: u32 = 1 << 9;
/// With fewer turns left, searching again costs less than the table does.
const LEAST_TABLED: u8 = 2;
/// With so many turns left, it pays to make every step before choosing the first to search.
const LEAST_SORTED: u8 = 4;

pub(crate) type Answer<T = bool> = Result<T, Halt>;

/// What the threads of one problem share.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'s> {
    pub table: &'s Table,
    /// A rule reads the turn's number or the turns since progress, which a position's hash leaves out.
    pub reads_counters: bool,
    pub goes_on: &'s (dyn Fn() -> bool + Sync),
}

pub(crate) struct Search<'s> {
    pub machine: Box<dyn Machine>,
    shared: Shared<'s>,
    /// By side.
    matings: Vec<Option<Mating>>,
    has_actions: bool,
    history: History,
    /// Lists of steps that are free to be used again.
    spare: Vec<Candidates>,
    /// For each step that has been made: the state's hash, if its turn goes on.
    trail: Vec<Option<u64>>,
    visits: u32,
    added: usize,
}

impl<'s> Search<'s> {
    pub fn new(machine: Box<dyn Machine>, shared: Shared<'s>) -> Search<'s> {
        Search {
            matings: machine.rules().seats.sides().map(|side| machine.mating(side)).collect(),
            has_actions: machine.rules().sides.iter().any(|side| !side.actions.is_empty()),
            machine,
            shared,
            history: History::new(),
            spare: Vec::new(),
            trail: Vec::new(),
            visits: 0,
            added: 0,
        }
    }

    pub fn turn(&self) -> Side {
        self.machine.summary().turn
    }

    pub fn steps(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        self.machine.steps(&mut steps);
        steps
    }

    /// Lends `ask` an empty list.
    #[inline(always)]
    fn with_list<T>(&mut self, ask: impl FnOnce(&mut Self, &mut Candidates) -> T) -> T {
        let mut list = self.spare.pop().unwrap_or_default();
        let answer = ask(self, &mut list);
        list.steps.clear();
        list.doubtful.clear();
        self.spare.push(list);
        answer
    }

    /// Makes a step, asks about the task as it then stands, and takes the step back. None for an action that only
    /// leads back to an earlier state of its turn.
    #[inline(always)]
    pub fn after<T>(
        &mut self,
        step: Step,
        task: Task,
        ask: impl FnOnce(&mut Self, Task) -> Answer<T>,
    ) -> Answer<Option<T>> {
        self.machine.play(step);
        self.ask_and_undo(step, task, ask)
    }

    /// The same for a candidate, with none too if it proves illegal.
    #[inline(always)]
    fn after_candidate<T>(
        &mut self,
        (step, doubtful): (Step, &[Step]),
        task: Task,
        ask: impl FnOnce(&mut Self, Task) -> Answer<T>,
    ) -> Answer<Option<T>> {
        if !doubtful.contains(&step) {
            self.machine.play(step);
        } else if !self.machine.play_if_legal(step) {
            return Ok(None);
        }
        self.ask_and_undo(step, task, ask)
    }

    #[inline(always)]
    fn ask_and_undo<T>(
        &mut self,
        step: Step,
        task: Task,
        ask: impl FnOnce(&mut Self, Task) -> Answer<T>,
    ) -> Answer<Option<T>> {
        let hash = self.machine.summary().begun.then(|| self.machine.hash());
        let answer = match hash {
            Some(hash) if self.goes_round(step, hash)? => Ok(None),
            _ => {
                self.trail.push(hash);
                let answer = ask(self, task.within(task.turns - u8::from(hash.is_none())));
                self.trail.pop();
                answer.map(Some)
            }
        };
        self.machine.undo();
        answer
    }

    fn goes_round(&self, step: Step, hash: u64) -> Answer {
        let mut earlier = self.trail.iter().rev().map_while(|&hash| hash);
        if earlier.clone().count() >= MOST_STEPS {
            return Err(Halt::Endless);
        }
        Ok(step.tag() == Tag::Action && earlier.any(|it| it == hash))
    }

    /// Asks about the position in which the side to move has left out its turn.
    pub fn after_pass<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.machine.leave_out_turn();
        let answer = ask(self);
        self.machine.undo();
        answer
    }

    /// Whether the side to move could leave out its turn: as a series goes on, or to show a threat.
    pub fn may_pass(&mut self) -> bool {
        !self.machine.summary().begun && !self.machine.in_check(self.turn()) && !self.machine.has_ended_suddenly()
    }

    pub fn is_over(&mut self) -> bool {
        !self.machine.has_step() || self.machine.has_ended_suddenly()
    }

    /// Whether a game that is over has ended as the task asks.
    fn has_ended_well(&mut self, task: Task) -> bool {
        match task.goal {
            // The series has gone on to a turn in which it has no step.
            _ if task.is_series && self.turn() == task.first && !self.machine.summary().begun => false,
            Goal::Mate => self.machine.winner() == Some(task.winner),
            Goal::Stalemate => self.turn() != task.winner && self.may_pass(),
        }
    }

    #[inline]
    pub fn is_goal(&mut self, task: Task) -> bool {
        let is_over = match task.goal {
            Goal::Mate => self.is_over(),
            Goal::Stalemate => !self.machine.has_step(),
        };
        is_over && self.has_ended_well(task)
    }

    /// Whether a series has ended a turn, and the other side is to move.
    pub fn is_between_turns(&self, task: Task) -> bool {
        task.is_series && self.turn() != task.first
    }

    /// Whether a series that is between turns may have another. A win ends it, but not a stalemate.
    pub fn series_goes_on(&mut self, task: Task) -> bool {
        task.turns > 0 && self.may_pass() && (task.goal == Goal::Stalemate || !self.is_goal(task))
    }

    fn key(&mut self, task: Task) -> u64 {
        let key = self.machine.hash() ^ task.salt();
        if !self.shared.reads_counters {
            return key;
        }
        self.machine.counters().into_iter().fold(key, |key, counter| mix(key ^ counter as u64))
    }

    /// Whether the table may hold the answer. In the middle of a turn, one may rest on which actions lead back.
    fn is_tabled(&self, task: Task) -> bool {
        match task.is_series {
            true if self.is_between_turns(task) => task.turns > 0,
            true if self.trail.last().is_none_or(Option::is_none) => false,
            _ if self.trail.last().is_some_and(Option::is_some) => !self.has_actions,
            _ => task.turns >= LEAST_TABLED,
        }
    }

    /// Stops if a rule has gone wrong, or if the caller says so.
    pub fn poll(&mut self) -> Answer<()> {
        self.shared.table.make_room(std::mem::take(&mut self.added));
        match self.machine.summary().fault {
            Some(fault) => Err(Halt::Fault(Box::new(fault))),
            None if (self.shared.goes_on)() => Ok(()),
            None => Err(Halt::Incomplete(Incomplete::Stopped)),
        }
    }

    /// Whether the goal is reached within the task's turns.
    #[inline]
    pub fn reaches(&mut self, task: Task) -> Answer {
        if task.turns == 0 && !task.is_series { Ok(self.is_goal(task)) } else { self.look_up_or_search(task) }
    }

    fn look_up_or_search(&mut self, task: Task) -> Answer {
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(POLL_INTERVAL) {
            self.poll()?;
        }
        if !self.is_tabled(task) {
            return self.search(task);
        }
        let key = self.key(task);
        if let Some(known) = self.shared.table.get(key, task.turns) {
            return Ok(known);
        }
        let is_reached = self.search(task)?;
        self.shared.table.put(key, task.turns, is_reached);
        self.added += 1;
        Ok(is_reached)
    }

    fn search(&mut self, task: Task) -> Answer {
        if self.is_between_turns(task) {
            return Ok(self.reaches(task.finale())?
                || self.series_goes_on(task) && self.after_pass(|search| search.reaches(task))?);
        }
        if let Some(settled) = self.settled_by_reflex(task)? {
            return Ok(settled);
        }
        let is_defending = !task.is_series && task.play != Play::Help && self.machine.actor() != task.first;
        // A short way is much cheaper to find than a long one.
        let is_attacking = !is_defending && !task.is_series && task.play != Play::Help;
        if is_attacking && task.turns > 2 && self.reaches(task.within(task.turns - 2))? {
            return Ok(true);
        }
        self.with_list(|search, list| {
            if search.lists_only_goals(task, is_defending, list) {
                return if list.steps.is_empty() { Ok(false) } else { search.choose(task, list, !is_defending) };
            }
            search.machine.candidates(list);
            if list.steps.is_empty() || list.steps.len() == list.doubtful.len() && !search.machine.has_step() {
                return Ok(search.has_ended_well(task));
            }
            search.choose(task, list, !is_defending)
        })
    }

    /// In a last turn that must reach the goal, lists only the steps that can, if the rules allow them to be told.
    #[inline]
    fn lists_only_goals(&mut self, task: Task, is_defending: bool, list: &mut Candidates) -> bool {
        let wanted = if is_defending { Mates::AllOrNone } else { Mates::Some };
        task.is_last()
            && self.turn() == task.winner
            && self.matings[task.winner.index()].is_some_and(|mating| match task.goal {
                Goal::Mate => self.machine.possible_mates(mating, wanted, list),
                Goal::Stalemate => self.machine.possible_stalemates(mating, wanted, list),
            })
    }

    /// In reflex play, the answer where the side to move must reach the goal at once, or must have done so.
    pub fn settled_by_reflex(&mut self, task: Task) -> Answer<Option<bool>> {
        if task.play != Play::Reflex || self.machine.summary().begun {
            return Ok(None);
        }
        let turn = self.turn();
        if self.reaches(task.at_once(turn))? {
            return Ok(Some(turn == task.winner));
        }
        Ok((task.turns == 1 && turn == task.winner).then_some(false))
    }

    /// The answer is `wanted` if some step makes it so.
    fn choose(&mut self, task: Task, list: &mut Candidates, wanted: bool) -> Answer {
        // Where most positions have no good step, the order of the steps matters little.
        let is_ordered = !task.is_series && task.play != Play::Help && !(task.is_last() && wanted);
        if is_ordered && task.turns >= LEAST_SORTED && self.sort_by_replies(task, list, wanted)? {
            return Ok(wanted);
        }
        let Candidates { steps, doubtful } = list;
        for index in 0..steps.len() {
            if is_ordered && task.turns < LEAST_SORTED {
                self.history.bring_forward(task.turns, steps, index);
            }
            if self.after_candidate((steps[index], doubtful), task, Self::reaches)? == Some(wanted) {
                if is_ordered {
                    self.history.reward(task.turns, steps, index);
                }
                return Ok(wanted);
            }
        }
        Ok(!wanted)
    }

    /// Puts first the steps that leave the fewest replies. True if the table knows of a step that gives `wanted`.
    fn sort_by_replies(&mut self, task: Task, list: &mut Candidates, wanted: bool) -> Answer {
        let mut ranked = Vec::with_capacity(list.steps.len());
        for &step in &list.steps {
            let replies = self.after_candidate((step, &list.doubtful), task, |search, task| {
                let key = search.is_tabled(task).then(|| search.key(task));
                if key.is_some_and(|key| search.shared.table.get(key, task.turns) == Some(wanted)) {
                    return Ok(None);
                }
                Ok(Some(search.count_replies()))
            })?;
            match replies {
                Some(Some(replies)) => ranked.push((self.history.rank(task.turns, step, replies), step)),
                Some(None) => return Ok(true),
                None => {}
            }
        }
        ranked.sort_unstable();
        list.steps.clear();
        list.steps.extend(ranked.into_iter().map(|(_, step)| step));
        Ok(false)
    }

    /// Doubtful ones count too, except in check, where few of them are legal.
    fn count_replies(&mut self) -> usize {
        self.with_list(|search, list| {
            search.machine.candidates(list);
            if !list.doubtful.is_empty() && search.machine.in_check(search.turn()) {
                list.steps.clear();
                search.machine.steps(&mut list.steps);
            }
            list.steps.len()
        })
    }
}
