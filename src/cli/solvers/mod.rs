//! Running somebody's solver, or another build of this program: how it is timed and judged.

mod stopwatch;
mod trial;
pub mod wording;

pub use self::stopwatch::{Contender, Timed};
pub use self::trial::{Demand, Failure, Shortfall, remark, watch};
