//! Running another program, such as somebody's solver or another build of this one, on any system.
//!
//! This belongs to the program, and uses only the library's public interface. It prints nothing.

pub mod child;
mod group;
pub mod program;
pub mod solver;
