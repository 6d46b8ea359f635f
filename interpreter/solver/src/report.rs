//! The solution as problemists write it: set play, tries, keys and variations; or the lines of help and series play.

use std::collections::HashSet;
use std::fmt::Write;

use wazir_core::Diagnostic;
use wazir_core::layers::{HasMachine, HasRulebook};

use crate::Solved;
use crate::layout::{INDENT, write_branch, write_replies};
use crate::limits::{Incomplete, Progress};
use crate::lines::{Extent, Line, Link, keep};
use crate::search::{Answer, Search};
use crate::stipulation::Play;
use crate::task::Task;
use crate::variations::{Analyst, Branch, Point};
use crate::writing::algebraic;

/// The most branches that are shown after the keys. Where there are more, the variations are cut short.
const MOST_BRANCHES: usize = 1000;
/// The turns up to the attacker's second.
const TWO_MOVES: u8 = 3;

#[derive(Debug, Clone)]
pub struct Report {
    pub text: String,
    /// Solving was stopped, or else the writing of the report.
    pub incomplete: Option<Incomplete>,
}

/// The parts of a report, as far as they have been worked out.
#[derive(Default)]
struct Sections {
    set_play: String,
    tries: String,
    solution: String,
    remarks: Vec<String>,
}

impl Solved<'_> {
    /// It searches further, within the same limits, for the play that is no solution.
    pub fn report(&self) -> Result<Report, Diagnostic> {
        let progress = Progress { done: 1, total: 1, solutions: self.lines.len() };
        let goes_on = || (self.limits.goes_on)(progress);
        let search = self.problem.search(&self.table, &goes_on);
        let mut analyst = Analyst { search, room: usize::MAX, is_cut: false };
        let mut sections = Sections::default();
        let ending = match self.problem.stipulation.has_lines() {
            true => self.write_lines(&mut analyst, &mut sections),
            false => self.write_keys(&mut analyst, &mut sections),
        };
        let cut_short = ending.and_then(|()| analyst.search.poll()).err();
        let cut_short = cut_short.map(|halt| self.problem.explain(halt)).transpose()?;

        let mut text = String::new();
        let parts = [("Set play", sections.set_play), ("Tries", sections.tries), ("Solution", sections.solution)];
        for (heading, part) in parts.iter().filter(|(_, part)| !part.is_empty()) {
            let _ = writeln!(text, "{heading}\n{part}");
        }
        text += &self.verdict(cut_short);
        sections.remarks.iter().for_each(|remark| text += &format!("\n{remark}"));
        Ok(Report { text, incomplete: self.incomplete.or(cut_short) })
    }

    fn verdict(&self, cut_short: Option<Incomplete>) -> String {
        let has_lines = self.problem.stipulation.has_lines();
        let noun = if has_lines { "solution" } else { "key" };
        let count = match self.lines.len() {
            0 => "No solution".to_owned(),
            1 => format!("1 {noun}"),
            count => format!("{count} {noun}s"),
        };
        let cooks = if self.lines.len() > 1 { ": cooked, unless all are meant" } else { "" };
        let mut position = self.problem.position.clone();
        let seats = &self.problem.position.game().rulebook().seats;
        let waiting = seats.next(position.turn());
        let is_illegal = !position.is_mid_turn() && position.in_check(waiting);
        let warning = if is_illegal {
            format!("\n{} is in check, but is not to move.", seats.title(waiting))
        } else {
            String::new()
        };
        let verdict = match (self.incomplete, cut_short) {
            (Some(why), _) => format!("Incomplete: {why}. {count} so far."),
            (_, Some(why)) => format!("{count}{cooks}.\nIncomplete: no {noun} is missing, but other play is: {why}."),
            _ => format!("{count}{cooks}."),
        };
        verdict + &warning
    }

    fn write_keys(&self, analyst: &mut Analyst, sections: &mut Sections) -> Answer<()> {
        let start = Point { task: self.problem.task(), played: 0, horizon: 0 };
        let keys: Vec<_> = self.lines.iter().map(|(_, key)| key).collect();
        for key in &keys {
            write_branch(&analyst.leaf(key, start), "!", "", &mut sections.solution);
        }
        if self.incomplete.is_some() {
            return Ok(());
        }
        if analyst.search.settled_by_reflex(start.task)? == Some(false) {
            sections.remarks.push("The side to move can reach the goal itself, and so must.".to_owned());
            return Ok(());
        }
        for horizon in (TWO_MOVES..=start.task.turns.max(TWO_MOVES)).step_by(2) {
            analyst.room = if horizon == TWO_MOVES { usize::MAX } else { MOST_BRANCHES };
            analyst.is_cut = false;
            let (text, remarks) = write_variations(analyst, &keys, Point { horizon, ..start })?;
            if analyst.room == 0 {
                break;
            }
            sections.solution = text;
            sections.remarks = remarks;
            if !analyst.is_cut {
                break;
            }
            sections.remarks.push(format!("The variations are shown up to move {}.", horizon.div_ceil(2)));
        }
        analyst.room = usize::MAX;
        let start = Point { horizon: TWO_MOVES, ..start };
        sections.set_play = write_set_play(analyst, start)?;
        for first in analyst.search.choices(start.task, false)? {
            write_try(analyst, &first, start, &mut sections.tries)?;
        }
        Ok(())
    }

    fn write_lines(&self, analyst: &mut Analyst, sections: &mut Sections) -> Answer<()> {
        let task = self.problem.task();
        let mut firsts = HashSet::new();
        let [mut has_short, mut has_dual] = [false; 2];
        let mut lines: Vec<_> = self.lines.iter().map(|(_, line)| turns_of(&mut analyst.search, line)).collect();
        lines.sort_by_key(Vec::len);
        for turns in lines {
            let has_finale = task.is_series && task.play == Play::Help;
            let is_short = turns.len() < usize::from(task.turns) + usize::from(has_finale);
            let is_dual = !is_short && !firsts.insert(turns[0].clone());
            let remark = if is_short {
                " (short)"
            } else if is_dual {
                " (dual)"
            } else {
                ""
            };
            let _ = writeln!(sections.solution, "{INDENT}{}{remark}", numbered(&turns, task));
            has_short |= is_short;
            has_dual |= is_dual;
        }
        sections.remarks.extend(has_short.then(|| SHORT.to_owned()));
        sections.remarks.extend(has_dual.then(|| "Dual: a solution begins as an earlier one does.".to_owned()));
        let is_whole = self.problem.stipulation.shortened().is_some();
        if self.incomplete.is_some() || !is_whole || self.problem.position.machine().summary().begun {
            return Ok(());
        }
        analyst.after_pass(Point { task, played: 0, horizon: 0 }, |analyst, Point { task, .. }| {
            let mut lines = Vec::new();
            analyst.search.complete(task, Extent::Whole, true, &mut Line::new(), &mut |it| keep(&mut lines, it))?;
            for line in lines {
                let turns = turns_of(&mut analyst.search, &line);
                let _ = writeln!(sections.set_play, "{INDENT}{}", numbered(&turns, task));
            }
            Ok(())
        })?;
        Ok(())
    }
}

const SHORT: &str = "Short: a solution needs fewer moves than are asked for.";

/// The keys with their play, and the remarks on it.
fn write_variations(analyst: &mut Analyst, keys: &[&Line], start: Point) -> Answer<(String, Vec<String>)> {
    let mut text = String::new();
    let [mut has_short, mut has_dual] = [false; 2];
    for key in keys {
        let spare = analyst.at_end(key, start, |analyst, point| {
            Ok(analyst.shortest(point)?.map_or(0, |short| point.task.turns - short.task.turns))
        })?;
        let task = start.task.within((start.task.turns - spare).max(1));
        let branch = analyst.branch(key, Point { task, ..start })?;
        let remark = if spare > 0 { format!(" (short: in {})", task.turns.div_ceil(2)) } else { String::new() };
        write_branch(&branch, "!", &remark, &mut text);
        has_short |= spare > 0;
        has_dual |= branch.has_duals();
    }
    let dual = has_dual.then_some("Dual: after a defence there is more than one shortest way to go on.");
    Ok((text, has_short.then_some(SHORT).into_iter().chain(dual).map(str::to_owned).collect()))
}

/// The defences that are provided for already, were the defender to move first.
fn write_set_play(analyst: &mut Analyst, start: Point) -> Answer<String> {
    let defences = analyst.after_pass(start, |analyst, point| {
        let is_reflex = point.task.play == Play::Reflex;
        let at_once = point.task.at_once(point.task.winner);
        if is_reflex && analyst.search.reaches(at_once)? {
            let lines = analyst.search.choices(at_once, true)?;
            return analyst.branches(&lines, Point { task: point.task.within(1), ..point });
        }
        let lines = analyst.search.choices(point.task, true)?;
        analyst.branches(&lines, point)
    })?;
    let mut text = String::new();
    write_replies(&defences.unwrap_or_default(), 1, &mut text);
    Ok(text)
}

/// Writes a first move if just one defence refutes it.
fn write_try(analyst: &mut Analyst, first: &Line, start: Point, text: &mut String) -> Answer<()> {
    let refutation = analyst.at_end(first, start, |analyst, point| {
        let refutation = if analyst.search.reaches(point.task)? { None } else { analyst.sole_refutation(point)? };
        Ok(refutation.map(|line| analyst.leaf(&line, point)))
    })?;
    if let Some(Branch { number, written, .. }) = refutation {
        let mut branch = analyst.branch(first, start)?;
        // It cannot be said that every defence fails.
        branch.is_zugzwang &= !branch.replies.is_empty();
        write_branch(&branch, "?", "", text);
        let _ = writeln!(text, "{}but {number} {written}!", INDENT.repeat(2));
    }
    Ok(())
}

/// A line's turns in SAN, each with whether the side that starts plays it.
fn turns_of(search: &mut Search, line: &Line) -> Vec<(String, bool)> {
    let machine = &mut *search.machine.duplicate();
    let first = machine.summary().turn;
    let mut turns = Vec::new();
    let mut steps = Vec::new();
    for (index, &link) in line.iter().enumerate() {
        match link {
            Link::Step(step) => {
                machine.play(step);
                steps.push(step);
            }
            Link::Pass => machine.leave_out_turn(),
            Link::Finale => {}
        }
        if !steps.is_empty() && (!machine.summary().begun || index + 1 == line.len()) {
            for _ in &steps {
                machine.undo();
            }
            turns.push((algebraic(machine, &steps), machine.summary().turn == first));
            steps.drain(..).for_each(|step| machine.play(step));
        }
    }
    turns
}

/// `1. Kd4 Qc2 2. Ke5 Qf5#`. Help play of an odd number of turns starts with `1...`.
fn numbered(turns: &[(String, bool)], task: Task) -> String {
    let starts_late = !task.is_series && task.turns % 2 == 1;
    let mut words = Vec::new();
    let mut number = usize::from(starts_late);
    words.extend(starts_late.then(|| "1...".to_owned()));
    for (written, is_starters) in turns {
        if *is_starters != starts_late {
            number += 1;
            words.push(format!("{number}."));
        }
        words.push(written.clone());
    }
    words.join(" ")
}
