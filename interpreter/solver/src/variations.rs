//! The play after a key or a try, where one side defends: threats, defences and continuations.

use crate::lines::{Line, steps_of};
use crate::search::{Answer, Search};
use crate::stipulation::Play;
use crate::task::Task;
use crate::writing::algebraic;

/// One side's choice, and what follows it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Branch {
    /// `2.` or `2...`
    pub number: String,
    pub written: String,
    pub is_attack: bool,
    pub threats: Vec<Branch>,
    /// The defender is not in check, and nothing is threatened.
    pub is_zugzwang: bool,
    /// After an attack, the defences that parry every threat. After a defence, the shortest continuations.
    pub replies: Vec<Branch>,
}

impl Branch {
    /// Whether it is a defence that can be met in several ways.
    pub fn has_dual(&self) -> bool {
        !self.is_attack && self.replies.len() > 1 && self.replies[0].is_attack
    }

    pub fn has_duals(&self) -> bool {
        self.has_dual() || self.replies.iter().any(Branch::has_duals)
    }
}

/// A point of the play.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub task: Task,
    /// The turns that have been played.
    pub played: u8,
    /// Nothing is shown that begins after so many turns.
    pub horizon: u8,
}

impl Point {
    /// The point to which a line has led, given the task there.
    pub fn moved_to(self, task: Task) -> Point {
        Point { task, played: self.played + (self.task.turns - task.turns), ..self }
    }

    /// After a turn that is left out.
    pub fn passed(self) -> Point {
        self.moved_to(self.task.within(self.task.turns - 1))
    }
}

/// Builds branches, and counts them.
pub(crate) struct Analyst<'s> {
    pub search: Search<'s>,
    /// How many more branches may be built. With none left, the result is not whole.
    pub room: usize,
    /// The horizon has cut some play short.
    pub is_cut: bool,
}

impl<'s> Analyst<'s> {
    /// Asks something at the end of one side's choice.
    pub fn at_end<T>(
        &mut self,
        line: &Line,
        point: Point,
        ask: impl FnOnce(&mut Self, Point) -> Answer<T>,
    ) -> Answer<T> {
        let steps = steps_of(line);
        steps.iter().for_each(|&step| self.search.machine.play(step));
        let has_ended = !self.search.machine.summary().begun;
        let answer = ask(self, point.moved_to(point.task.within(point.task.turns - u8::from(has_ended))));
        for _ in &steps {
            self.search.machine.undo();
        }
        answer
    }

    /// Asks something as if the side to move had left out its turn. None if it cannot.
    pub fn after_pass<T>(
        &mut self,
        point: Point,
        ask: impl FnOnce(&mut Self, Point) -> Answer<T>,
    ) -> Answer<Option<T>> {
        if point.task.turns < 2 || !self.search.may_pass() {
            return Ok(None);
        }
        self.search.machine.leave_out_turn();
        let answer = ask(self, point.passed());
        self.search.machine.undo();
        answer.map(Some)
    }

    pub fn reaches_after(&mut self, line: &Line, point: Point) -> Answer {
        self.at_end(line, point, |analyst, point| analyst.search.reaches(point.task))
    }

    /// The same point with only as many turns left as are needed. None if all are too few.
    pub fn shortest(&mut self, point: Point) -> Answer<Option<Point>> {
        for turns in (point.task.turns % 2..=point.task.turns).step_by(2) {
            let task = point.task.within(turns);
            if self.search.reaches(task)? {
                return Ok(Some(Point { task, ..point }));
            }
        }
        Ok(None)
    }

    /// A choice alone.
    pub fn leaf(&mut self, line: &Line, point: Point) -> Branch {
        self.room = self.room.saturating_sub(1);
        let dots = if self.search.turn() == point.task.first { "." } else { "..." };
        Branch {
            number: format!("{}{dots}", point.played / 2 + 1),
            written: algebraic(&mut *self.search.machine, &steps_of(line)),
            is_attack: self.search.machine.actor() == point.task.first,
            threats: Vec::new(),
            is_zugzwang: false,
            replies: Vec::new(),
        }
    }

    /// A choice with the play that follows it.
    pub fn branch(&mut self, line: &Line, point: Point) -> Answer<Branch> {
        let mut branch = self.leaf(line, point);
        self.at_end(line, point, |analyst, point| analyst.follow(point, &mut branch))?;
        Ok(branch)
    }

    pub fn branches(&mut self, lines: &[Line], point: Point) -> Answer<Vec<Branch>> {
        let mut branches = lines.iter().map(|line| self.branch(line, point)).collect::<Answer<Vec<_>>>()?;
        branches.sort_by(|one, other| one.written.cmp(&other.written));
        branches.dedup();
        Ok(branches)
    }

    /// The shortest ways for the attacker to go on, and the point with just their turns left.
    fn continuations(&mut self, point: Point) -> Answer<(Vec<Line>, Point)> {
        match self.shortest(point)?.filter(|short| short.task.turns > 0) {
            Some(short) => Ok((self.search.choices(short.task, true)?, short)),
            None => Ok((Vec::new(), point)),
        }
    }

    fn follow(&mut self, point: Point, branch: &mut Branch) -> Answer<()> {
        if point.task.turns == 0 || self.room == 0 || self.search.is_over() {
            return Ok(());
        }
        // A defence that ends the play is shown with the attack that forces it.
        if point.played >= point.horizon && !(point.task.turns == 1 && point.task.play != Play::Direct) {
            self.is_cut = true;
            return Ok(());
        }
        if self.search.machine.actor() == point.task.first {
            let (lines, short) = self.continuations(point)?;
            branch.replies = self.branches(&lines, short)?;
            return Ok(());
        }
        let at_once = point.task.at_once(point.task.winner);
        if point.task.play == Play::Reflex && self.search.reaches(at_once)? {
            let lines = self.search.choices(at_once, true)?;
            branch.replies = self.branches(&lines, Point { task: point.task.within(1), ..point })?;
            return Ok(());
        }
        let threatened = self.after_pass(point, |analyst, point| {
            let (lines, short) = analyst.continuations(point)?;
            Ok((analyst.branches(&lines, short)?, lines, short.task.turns))
        })?;
        branch.is_zugzwang = threatened.as_ref().is_some_and(|(threats, ..)| threats.is_empty());
        let (threats, lines, turns) = threatened.unwrap_or_default();
        branch.threats = threats;
        let mut defences = Vec::new();
        for defence in self.search.choices(point.task, true)? {
            if self.at_end(&defence, point, |analyst, point| analyst.is_parried(&lines, turns, point))? {
                defences.push(defence);
            }
        }
        branch.replies = self.branches(&defences, point)?;
        Ok(())
    }

    /// Whether none of the threats still reaches the goal within its turns.
    fn is_parried(&mut self, threats: &[Line], turns: u8, point: Point) -> Answer {
        let point = Point { task: point.task.within(turns), ..point };
        for threat in threats {
            if self.is_legal(threat) && self.reaches_after(threat, point)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_legal(&mut self, line: &Line) -> bool {
        let steps = steps_of(line);
        let mut played = 0;
        while steps.get(played).is_some_and(|step| self.search.steps().contains(step)) {
            self.search.machine.play(steps[played]);
            played += 1;
        }
        for _ in 0..played {
            self.search.machine.undo();
        }
        played == steps.len()
    }

    /// The one defence against which the goal is not reached, if there is just one.
    pub fn sole_refutation(&mut self, point: Point) -> Answer<Option<Line>> {
        if point.task.turns == 0 || self.search.machine.actor() == point.task.first {
            return Ok(None);
        }
        let mut refutation = None;
        for defence in self.search.choices(point.task, false)? {
            if !self.reaches_after(&defence, point)? && refutation.replace(defence).is_some() {
                return Ok(None);
            }
        }
        Ok(refutation)
    }
}
