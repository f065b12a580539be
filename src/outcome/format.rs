//! The versions of the checkpoint format.

/// A version of the checkpoint format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// That of nq-par 0.1. It has no constraints, and does not say which run made a record.
    V1 = 1,
    /// The current one.
    #[default]
    V2 = 2,
}

impl Format {
    /// The number in a file's first line.
    pub fn version(self) -> u32 {
        self as u32
    }
}
