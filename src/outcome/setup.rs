//! How a count runs.

use std::fmt;

use crate::method::Method;
use crate::simd::Simd;

/// The most threads that may be asked for.
pub const MAX_THREADS: usize = 4096;

/// How a count runs, with every automatic choice made. It displays as `bitmask, avx2, 2 threads`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The method.
    pub method: Method,
    /// The back end: [`Simd::Portable`] for the methods that use no vectors.
    pub simd: Simd,
    /// The threads asked for, or the CPUs.
    pub threads: usize,
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.threads == 1 { "" } else { "s" };
        write!(f, "{}, {}, {} thread{plural}", self.method, self.simd, self.threads)
    }
}
