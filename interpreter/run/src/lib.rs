//! Plays a compiled game: generates steps, makes them and takes them back. It never knows how rules or steps are
//! written.
//!
//! All of it is written once over a bit set type, and compiled for each width. [`Machine`] hides the width from the
//! other crates.
//!
//! This crate serves wazir's own tools, and may change in any release. Programs use `wazir-core`.

#![doc(hidden)]

// What there is.
mod context;
mod fault;
mod processor;
mod setup;
mod sink;
mod state;

// Changes to it.
mod changes;
mod pieces;
mod variables;

// Where pieces can go.
mod attack;
mod covers;
mod en_passant;
mod flights;
mod safety;
mod sightlines;
mod walk;

// Steps, and whether they are legal.
mod actions;
mod apply;
mod castling;
mod drops;
mod generate;
mod legal;
mod sieve;
mod strikes;
mod threats;
mod triggers;

// Turns and games.
mod ends;
mod hidden;
mod load;
mod mates;
mod offer;
mod perft;
mod questions;
mod turn;
mod why;

// The two evaluators, and the ways in.
mod goals;
mod lower;
mod machine;
mod outcome;
pub mod probe;
mod reference;

pub use fault::{Failure, Fault};
pub use goals::Goals;
pub use load::{Snapshot, Stored};
pub use machine::{Detail, Machine, Summary, interpret, new_machine, new_reference};
pub use mates::{Mates, Mating};
pub use outcome::{Outcome, Score};
pub use processor::Accelerator;
pub use sink::Candidates;
pub use state::Interrupt;
pub use why::{Check, Exposure, Objection};
