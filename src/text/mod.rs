//! Reading what people type and draw: boards as grids, and the characters of other keyboards.

pub(crate) mod cells;
mod full_width;
pub mod grid;

pub use full_width::narrow;
