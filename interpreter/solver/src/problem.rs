//! A position with its stipulation, and the finding of all its solutions.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

use wazir_core::layers::{HasMachine, HasRulebook, HasSource};
use wazir_core::{Diagnostic, Game, Position};
use wazir_model::diagnostic::{self, Code};
use wazir_model::rules::{ConditionId, Counter, Node, Scalar, Visit};

use crate::limits::{Halt, Incomplete, Limits, MOST_STEPS, Progress};
use crate::lines::{Extent, Line, keep};
use crate::search::{Answer, Search, Shared};
use crate::table::Table;
use crate::task::Task;
use crate::{Stipulation, writing};

/// A position, and what is asked of it. The side to move starts.
#[derive(Debug, Clone)]
pub struct Problem {
    pub(crate) position: Position,
    pub(crate) stipulation: Stipulation,
}

/// A problem with the solutions that were found.
pub struct Solved<'l> {
    pub(crate) problem: Problem,
    pub(crate) limits: Limits<'l>,
    pub(crate) table: Table,
    /// Each with its text, and in the order of that.
    pub(crate) lines: Vec<(String, Line)>,
    pub(crate) incomplete: Option<Incomplete>,
}

fn unsolvable(game: &Game, message: &str) -> Diagnostic {
    let source = game.rules().source();
    source.locate(diagnostic::Problem::new(Code::NotSolvable, source.heading(), message))
}

/// Why no stipulation has a meaning in a game, if none has.
fn meaningless(game: &Game) -> Option<&'static str> {
    let rules = game.rulebook();
    let reasons = [
        (!rules.seats.is_duel(), "a stipulation speaks of two sides, and does not say whom the others help"),
        (rules.has_chance(), "no player can force or arrange what chance does"),
        (game.has_hidden_information(), "a player cannot plan on what is hidden"),
        (rules.next_side.is_some(), "its moves are counted in pairs of turns, and here a side may have two in a row"),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Problem {
    /// The error says why a stipulation has no meaning here.
    pub fn new(mut position: Position, stipulation: Stipulation) -> Result<Problem, Diagnostic> {
        if let Some(reason) = meaningless(position.game()) {
            return Err(unsolvable(position.game(), &format!("a problem has no meaning in this game: {reason}")));
        }
        if !stipulation.has_lines() && position.actor() != position.turn() {
            let message = "this position has no key: the side to move does not choose its own step";
            return Err(unsolvable(position.game(), message));
        }
        Ok(Problem { position, stipulation })
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn stipulation(&self) -> Stipulation {
        self.stipulation
    }

    pub(crate) fn task(&self) -> Task {
        Task::new(self.stipulation, self.position.turn(), &self.position.game().rulebook().seats)
    }

    pub(crate) fn search<'s>(&self, table: &'s Table, goes_on: &'s (dyn Fn() -> bool + Sync)) -> Search<'s> {
        let reads_counters = reads_counters(self.position.game());
        Search::new(self.position.machine().duplicate(), Shared { table, reads_counters, goes_on })
    }

    /// What is left of an answer that was cut short, unless that is an error.
    pub(crate) fn explain(&self, halt: Halt) -> Result<Incomplete, Diagnostic> {
        let game = self.position.game();
        match halt {
            Halt::Incomplete(why) => Ok(why),
            Halt::Fault(fault) => Err(game.rules().source().locate((*fault).into())),
            Halt::Endless => {
                let message =
                    format!("not every line can be searched: a turn goes on for more than {MOST_STEPS} steps");
                Err(unsolvable(game, &message))
            }
        }
    }

    /// Finds every solution. The error is a rule that went wrong.
    pub fn solve(self, limits: Limits<'_>) -> Result<Solved<'_>, Diagnostic> {
        let table = Table::new(limits.megabytes);
        let found = Mutex::new(Vec::new());
        let incomplete = self.find(&table, limits, &found).err().map(|halt| self.explain(halt)).transpose()?;
        let mut machine = self.position.machine().duplicate();
        let found = std::mem::take(&mut *locked(&found));
        let mut lines: Vec<_> = found.into_iter().map(|it| (writing::coordinates(&mut *machine, &it), it)).collect();
        lines.sort_unstable();
        // Two steps that have one name have one effect.
        lines.dedup_by(|one, other| one.0 == other.0);
        Ok(Solved { problem: self, limits, table, lines, incomplete })
    }

    fn find(&self, table: &Table, limits: Limits, found: &Mutex<Vec<Line>>) -> Answer<()> {
        let task = self.task();
        let extent = if self.stipulation.has_lines() { Extent::Whole } else { Extent::Choice(task.first) };
        let mut first = self.search(table, &|| true);
        let beginnings = if first.settled_by_reflex(task)?.is_some() { Vec::new() } else { first.beginnings(task)? };

        let [next, done] = [0, 0].map(AtomicUsize::new);
        let halt = Mutex::new(None);
        let has_halted = AtomicBool::new(false);
        let goes_on = || {
            let solutions = locked(found).len();
            let progress = Progress { done: done.load(Relaxed), total: beginnings.len(), solutions };
            !has_halted.load(Relaxed) && (limits.goes_on)(progress)
        };
        let share = || -> Answer<()> {
            let mut search = self.search(table, &goes_on);
            while let Some(beginning) = beginnings.get(next.fetch_add(1, Relaxed)) {
                search.along(beginning, task, &mut |search, task| {
                    let mut line = beginning.clone();
                    search.complete(task, extent, true, &mut line, &mut |line| keep(&mut locked(found), line))
                })?;
                done.fetch_add(1, Relaxed);
                search.poll()?;
            }
            Ok(())
        };
        let work = || {
            if let Err(why) = share() {
                locked(&halt).get_or_insert(why);
                has_halted.store(true, Relaxed);
            }
        };
        std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            for _ in 1..limits.threads.min(beginnings.len()) {
                drop(std::thread::Builder::new().spawn_scoped(scope, work));
            }
            work();
        });
        locked(&halt).take().map_or_else(|| first.poll(), Err)
    }
}

/// Whether some rule besides an adjudication may read a counter that a position's hash leaves out.
fn reads_counters(game: &Game) -> bool {
    let rules = game.rulebook();
    let is_counter =
        |node: Node| matches!(node, Node::Scalar(Scalar::Counter(Counter::TurnNumber | Counter::QuietTurns)));
    let adjudicates = |id| rules.ends.iter().any(|end| end.adjudicated && end.conditions.contains(&ConditionId(id)));
    let trees = &rules.trees;
    (0..).zip(&trees.conditions).any(|(id, condition)| !adjudicates(id) && condition.has(&is_counter))
        || trees.scalars.has(&is_counter)
        || trees.sets.has(&is_counter)
        || trees.blocks.iter().any(|block| block.has(&is_counter))
}

impl Solved<'_> {
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Each key, or each whole line of help and series play: steps in coordinates, with blanks between them.
    pub fn solutions(&self) -> Vec<&str> {
        self.lines.iter().map(|(text, _)| text.as_str()).collect()
    }

    /// The places among [`Solved::solutions`] of those that are typed so, in SAN or coordinates.
    pub fn meant_by(&self, typed: &str) -> Vec<usize> {
        let is_meant =
            |line: &Line| writing::is_typed_as(&mut *self.problem.position.machine().duplicate(), line, typed);
        (0..self.lines.len()).filter(|&index| is_meant(&self.lines[index].1)).collect()
    }

    pub fn incomplete(&self) -> Option<Incomplete> {
        self.incomplete
    }
}
