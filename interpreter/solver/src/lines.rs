//! Lists the ways to the goal, by going only where the search says that there is one.

use wazir_core::{Side, Step};

use crate::limits::{Halt, Incomplete, MOST_SOLUTIONS};
use crate::search::{Answer, Search};
use crate::stipulation::Play;
use crate::task::Task;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Link {
    Step(Step),
    /// The other side leaves out its turn, and the series goes on.
    Pass,
    /// The series is over.
    Finale,
}

pub(crate) type Line = Vec<Link>;

/// How far a line goes.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Extent {
    /// To the goal; or to the end of a series that forces it.
    Whole,
    /// Through one side's run of steps in one turn.
    Choice(Side),
}

impl Search<'_> {
    fn is_complete(&mut self, task: Task, extent: Extent, line: &[Link]) -> bool {
        match extent {
            _ if line.is_empty() => false,
            Extent::Choice(side) => !self.machine.summary().begun || self.machine.actor() != side || self.is_over(),
            Extent::Whole if self.is_between_turns(task) => false,
            Extent::Whole => !task.is_series && (task.turns == 0 || task.play != Play::Help) || self.is_over(),
        }
    }

    pub fn links(&mut self, task: Task) -> Vec<Link> {
        if self.is_between_turns(task) {
            return [Link::Finale].into_iter().chain(self.series_goes_on(task).then_some(Link::Pass)).collect();
        }
        self.steps().into_iter().map(Link::Step).collect()
    }

    /// Does something at the end of some links.
    pub fn along(
        &mut self,
        links: &[Link],
        task: Task,
        act: &mut dyn FnMut(&mut Self, Task) -> Answer<()>,
    ) -> Answer<()> {
        match links.split_first() {
            None => act(self, task),
            Some((&Link::Step(step), rest)) => self.after(step, task, |it, task| it.along(rest, task, act)).map(drop),
            Some((Link::Pass, rest)) => self.after_pass(|search| search.along(rest, task, act)),
            Some((Link::Finale, rest)) => self.along(rest, task.finale(), act),
        }
    }

    /// Hands over each way to complete `line`, which has been played; with `must_reach`, only the ways to the goal.
    pub fn complete(
        &mut self,
        task: Task,
        extent: Extent,
        must_reach: bool,
        line: &mut Line,
        found: &mut dyn FnMut(&Line) -> Answer<()>,
    ) -> Answer<()> {
        if must_reach && !line.is_empty() && !self.reaches(task)? {
            return Ok(());
        }
        if self.is_complete(task, extent, line) {
            return self.poll().and_then(|()| found(line));
        }
        for link in self.links(task) {
            line.push(link);
            self.along(&[link], task, &mut |search, task| search.complete(task, extent, must_reach, line, found))?;
            line.pop();
        }
        Ok(())
    }

    /// The actor's choices; with `must_reach`, only those after which the goal is reached.
    pub fn choices(&mut self, task: Task, must_reach: bool) -> Answer<Vec<Line>> {
        let mut lines = Vec::new();
        let extent = Extent::Choice(self.machine.actor());
        self.complete(task, extent, must_reach, &mut Line::new(), &mut |line| keep(&mut lines, line))?;
        Ok(lines)
    }

    /// The beginnings of lines, to share out among threads. In help play they have two steps, since a side that
    /// helps often has few.
    pub fn beginnings(&mut self, task: Task) -> Answer<Vec<Line>> {
        let mut beginnings = Vec::new();
        for first in self.links(task) {
            self.along(&[first], task, &mut |search, task| {
                if task.play == Play::Help && !task.is_series && !search.is_complete(task, Extent::Whole, &[first]) {
                    beginnings.extend(search.links(task).into_iter().map(|second| vec![first, second]));
                } else {
                    beginnings.push(vec![first]);
                }
                Ok(())
            })?;
        }
        Ok(beginnings)
    }
}

/// Adds a line, if there is room.
pub(crate) fn keep(lines: &mut Vec<Line>, line: &Line) -> Answer<()> {
    if lines.len() >= MOST_SOLUTIONS {
        return Err(Halt::Incomplete(Incomplete::TooManySolutions));
    }
    lines.push(line.clone());
    Ok(())
}

pub(crate) fn steps_of(line: &[Link]) -> Vec<Step> {
    line.iter().filter_map(|link| if let Link::Step(step) = link { Some(*step) } else { None }).collect()
}
