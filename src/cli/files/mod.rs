//! The files that commands read and write. Every result reaches its file through a [`Destination`].

mod audit;
mod destination;
pub mod input;
mod sweep;

pub use self::audit::{Findings, unknown_method};
pub use self::destination::{Destination, Kind};
pub use self::sweep::{ReportFiles, open_to_append, print_page, save_progress};
