//! Solves problems in any game: finds every solution, and writes them out as problemists do.
//!
//! ```
//! use wazir_core::{Rules, Settings};
//! use wazir_solver::{Limits, Problem};
//!
//! let game = Rules::shipped("chess").unwrap().compile(&Settings::new())?;
//! let position = game.position("white Kc8 Ra1 Pb6 black Ka8 Bb8 Pa7b7")?;
//! let solved = Problem::new(position, "#2".parse()?)?.solve(Limits::default())?;
//! assert_eq!(solved.solutions(), ["a1a6"]);
//! assert!(solved.report()?.text.contains("1. Ra6! zugzwang"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate serves wazir's own tools, and may change in any release. Programs use `wazir-core`.
#![doc(hidden)]

pub mod input;
mod layout;
mod limits;
mod lines;
mod ordering;
mod problem;
mod report;
mod search;
mod stipulation;
mod table;
mod task;
mod variations;
mod writing;

pub use limits::{Incomplete, Limits, Progress};
pub use problem::{Problem, Solved};
pub use report::Report;
pub use stipulation::Stipulation;
