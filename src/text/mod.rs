//! Reading what people type and draw: boards as grids, and the characters of other keyboards.

pub(crate) mod cells;
mod full_width;
pub mod grid;

pub use full_width::narrow;

/// What is left of the characters of another encoding when they are read as UTF-8. The second is
/// half of most letters in UTF-16.
pub const LOST: [char; 2] = [char::REPLACEMENT_CHARACTER, '\0'];
