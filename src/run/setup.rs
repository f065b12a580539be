//! How a count runs, and the names of those choices.

use std::{fmt, str::FromStr};

use strum::VariantNames;

use crate::error::Error;
use crate::method::Method;
use crate::simd::Simd;

/// The most threads that may be asked for.
pub const MAX_THREADS: usize = 4096;

/// How a count runs, with every automatic choice made. It displays as `bitmask, avx2, 2 threads`,
/// and names an unusual choice of the mirror, as in `bitmask:no-mirror` and `array:mirror`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The method.
    pub method: Method,
    /// Whether the mirror symmetry halves the work. Only [`Method::Array`] and [`Method::Bitmask`]
    /// have that choice, so for the others it is `None`.
    pub mirror: Option<bool>,
    /// The back end: [`Simd::Portable`] for the methods that use no vectors.
    pub simd: Simd,
    /// In the result of a count, the threads that ran. Before a count, those that are asked for.
    pub threads: usize,
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, mirror, simd, threads } = *self;
        let mirror = match (method, mirror) {
            (Method::Array, Some(true)) => ":mirror",
            (Method::Bitmask, Some(false)) => ":no-mirror",
            _ => "",
        };
        let plural = if threads == 1 { "" } else { "s" };
        write!(f, "{method}{mirror}, {simd}, {threads} thread{plural}")
    }
}

fn named<T: Copy + VariantNames>(kind: &'static str, all: &[T], name: &str) -> Result<T, Error> {
    let found = T::VARIANTS.iter().position(|known| *known == name).map(|index| all[index]);
    found.ok_or_else(|| Error::UnknownName { kind, name: name.to_owned(), known: T::VARIANTS })
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("method", Self::ALL, name)
    }
}

impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named("back end", Self::ALL, name)
    }
}
