//! Where generated steps go.

use wazir_model::board::Bits;
use wazir_model::step::{Step, Tag};

/// Takes steps a set at a time, and either lists them or only counts them.
pub(crate) struct Sink<'v> {
    list: Option<&'v mut Vec<Step>>,
    pub count: u64,
    /// The caller only asks whether there is a step.
    wants_one: bool,
    /// If there is this list, a plain move that only making it could prove legal is listed untried, and here too.
    pub doubtful: Option<&'v mut Vec<Step>>,
}

/// Steps of which some may prove illegal when they are made.
#[derive(Default)]
pub struct Candidates {
    pub steps: Vec<Step>,
    pub doubtful: Vec<Step>,
}

impl<'v> Sink<'v> {
    pub fn listing(list: &'v mut Vec<Step>) -> Self {
        Sink { list: Some(list), ..Sink::counting() }
    }

    /// Only for a turn that is one move, in which no step's legality bears on another's.
    pub fn deferring(Candidates { steps, doubtful }: &'v mut Candidates) -> Self {
        Sink { doubtful: Some(doubtful), ..Sink::listing(steps) }
    }

    pub fn counting() -> Self {
        Sink { list: None, count: 0, wants_one: false, doubtful: None }
    }

    pub fn probing() -> Self {
        Sink { wants_one: true, ..Sink::counting() }
    }

    #[inline(always)]
    pub fn is_satisfied(&self) -> bool {
        self.wants_one && self.count > 0
    }

    #[inline(always)]
    pub fn one(&mut self, step: Step) {
        self.count += 1;
        if let Some(list) = &mut self.list {
            list.push(step);
        }
    }

    /// The plain moves of several pieces.
    #[inline(always)]
    pub fn moves_of<B: Bits>(&mut self, pieces: B, mut targets: impl FnMut(usize) -> B) {
        let mut count = 0;
        match &mut self.list {
            None => {
                for from in pieces.iter() {
                    count += targets(from).count();
                }
            }
            Some(list) => {
                for from in pieces.iter() {
                    count += list_moves(list, from, targets(from));
                }
            }
        }
        self.count += u64::from(count);
    }

    #[inline(always)]
    pub fn each<B: Bits>(&mut self, squares: B, step: impl Fn(usize) -> Step) {
        self.count += u64::from(squares.count());
        if let Some(list) = &mut self.list {
            for square in squares.iter() {
                list.push(step(square));
            }
        }
    }
}

/// Kept out of line, so that the loop which only counts stays small.
#[inline(never)]
fn list_moves<B: Bits>(list: &mut Vec<Step>, from: usize, mut targets: B) -> u32 {
    let count = targets.count();
    list.extend((0..count).map(|_| {
        let to = targets.lowest();
        targets = targets.without_lowest();
        Step::new(Tag::Plain, from, to)
    }));
    count
}
