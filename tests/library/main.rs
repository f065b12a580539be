//! The library, through its public interface.

mod checkpoint;
mod counts;
mod grids;
mod printing;
mod questions;
mod reading;
mod squares;
