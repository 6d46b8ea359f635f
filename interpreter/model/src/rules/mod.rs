//! Typed rules: names are indices, options are folded, and each side has its own copy of every rule, with `own`,
//! `enemy` and "forward" settled.

mod aid;
mod expression;
mod function;
mod movement;
mod option;
mod relation;
mod rulebook;
mod side;
mod statement;
mod summary;
mod trees;
mod value;
mod variable;
mod visit;

pub use expression::*;
pub use function::*;
pub use movement::*;
pub use option::*;
pub use relation::*;
pub use rulebook::*;
pub use side::*;
pub use statement::*;
pub use summary::*;
pub use trees::*;
pub use value::*;
pub use variable::*;
pub use visit::*;
