//! What a solver of problems asks of a running game for two: who has won by the rules, and which steps could win.

use wazir_model::board::{Bits, Side};
use wazir_model::rules::{Condition, Event, Fate, Scalar, Writes};
use wazir_model::step::Step;

use crate::machine::Running;
use crate::mates::{Mates, Mating};
use crate::outcome::Outcome;
use crate::sink::{Candidates, Sink};

pub trait Goals {
    /// Whether the game has ended although steps remain. No adjudication counts.
    fn has_ended_suddenly(&mut self) -> bool;
    /// In a game that is over: who has won. No adjudication counts.
    fn winner(&mut self) -> Option<Side>;
    /// Ends the turn without a step. It is undone as a step is.
    fn leave_out_turn(&mut self);
    /// The turn's number and the turns since progress, which the hash leaves out.
    fn counters(&self) -> [i32; 2];
    /// Lists every legal step. A search that stops early is spared trying those that it never comes to.
    fn candidates(&mut self, found: &mut Candidates);
    /// For a doubtful candidate. If it is illegal, nothing has changed.
    fn play_if_legal(&mut self, step: Step) -> bool;
    /// None if the side can win in other ways.
    fn mating(&self, side: Side) -> Option<Mating>;
    /// Lists the steps that may give mate; it errs toward more. False if a royal enemy may be attacked already,
    /// and nothing is listed.
    fn possible_mates(&mut self, mating: Mating, wanted: Mates, found: &mut Candidates) -> bool;
    /// Lists the steps that may take every flight from the enemy's king; it errs toward more. False if it has no
    /// sure flight, and nothing is listed.
    fn possible_stalemates(&mut self, mating: Mating, wanted: Mates, found: &mut Candidates) -> bool;
}

impl<B: Bits> Goals for Running<B> {
    fn has_ended_suddenly(&mut self) -> bool {
        self.run().has_ended_suddenly()
    }

    fn winner(&mut self) -> Option<Side> {
        let ending = self.run().first_end(|end| !end.adjudicated);
        let rules = &self.game.rules;
        let counts_points = rules.sides.iter().any(|side| side.score.is_some());
        match ending.map(|(index, side)| (&rules.ends[index], side)) {
            // By far the commonest, and an `Outcome` takes longer to make than a mate to find.
            Some((end, side)) if end.fate == Fate::Lose && end.worth.is_none() && !counts_points => {
                rules.seats.enemies(side).sole()
            }
            _ => Outcome::by(ending, self).winner,
        }
    }

    fn leave_out_turn(&mut self) {
        let mut run = self.run();
        run.state.save();
        run.state.end_passing();
        run.end_turn();
    }

    fn counters(&self) -> [i32; 2] {
        [self.state.head.number, self.state.head.clock]
    }

    fn candidates(&mut self, found: &mut Candidates) {
        let mut run = self.run();
        run.steps(&mut if run.plan().only_moves { Sink::deferring(found) } else { Sink::listing(&mut found.steps) });
    }

    fn play_if_legal(&mut self, step: Step) -> bool {
        self.run().play_if_legal(step)
    }

    fn mating(&self, side: Side) -> Option<Mating> {
        let rules = &self.game.rules;
        let enemy = rules.seats.enemies(side).sole()?;
        let wins_need = |needed: &Condition| {
            let has_it = |condition: &Condition| condition.is_false() || condition.conjuncts().contains(&needed);
            rules.ends.iter().filter(|end| !end.adjudicated).all(|end| match end.fate {
                _ if end.worth.is_some() => false,
                Fate::Win => has_it(&rules[end.conditions[side.index()]]),
                Fate::Lose | Fate::Retire => has_it(&rules[end.conditions[enemy.index()]]),
                Fate::Draw => true,
            })
        };
        let changes_board = |side: Side, events: &[Event]| {
            let mut triggers = rules.side(side).triggers.iter().filter(|it| events.contains(&it.filter.steps.event));
            triggers.any(|it| it.instead || Writes::of(&rules[it.body]).changes_board())
        };
        let holds = wins_need(&Condition::InCheck(Scalar::side(enemy).into()))
            && self.game.ends.is_order_fixed
            && rules.sides.iter().all(|side| side.score.is_none() && side.strikes.is_empty())
            && rules.side(enemy).checks.is_empty()
            && self.game.side(enemy).passing_royals.is_none()
            && !self.game.has_blocks
            && !self.game.side(side).plan.goes_on
            && !changes_board(side, &[Event::Move, Event::Step, Event::TurnEnd, Event::RoundEnd])
            && !changes_board(enemy, &[Event::TurnStart, Event::RoundEnd]);
        holds.then(|| Mating {
            has_odd_captures: changes_board(side, &[Event::Capture]),
            needs_no_moves: wins_need(&Condition::NoMoves),
        })
    }

    fn possible_mates(&mut self, mating: Mating, wanted: Mates, found: &mut Candidates) -> bool {
        self.run().last_steps(mating, true, wanted, found)
    }

    fn possible_stalemates(&mut self, mating: Mating, wanted: Mates, found: &mut Candidates) -> bool {
        self.run().last_steps(mating, false, wanted, found)
    }
}
