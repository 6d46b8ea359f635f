//! The `.rules` files that ship with wazir, as text.
//!
//! This crate serves wazir's own tools, and may change in any release. Programs use `wazir-core`.
#![doc(hidden)]

/// One shipped file.
#[derive(Debug, Clone, Copy)]
pub struct File {
    /// The file's name without `.rules`: what `extends` and `use` call it.
    pub name: &'static str,
    /// Empty for the featured games, `library` for the well-known ones, `parts` for what games `use`.
    pub folder: &'static str,
    /// The source.
    pub text: &'static str,
}

/// Every shipped file, by folder and then by name.
pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The shipped file of this name.
pub fn find(name: &str) -> Option<&'static File> {
    FILES.iter().find(|file| file.name == name)
}
