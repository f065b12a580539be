//! What a caller may ask of a count, and what that comes to on this machine.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Progress;
use crate::board::{Board, Size};
use crate::simd::Backend;
use crate::{Error, Method, Simd};

/// The most threads that may be asked for.
pub const MAX_THREADS: usize = 4096;

/// The largest board on which `bitmask` is as fast as `color-join`: both take about a millisecond.
const LARGEST_FOR_BITMASK: u32 = 12;

type Callback = dyn Fn(&Progress) + Send + Sync;

/// How to count. The defaults are the fastest method, on every CPU, with no limits.
///
/// ```
/// use std::time::Duration;
///
/// let options = nq_par::Options::new()
///     .threads(2)
///     .time_limit(Duration::from_secs(90))
///     .on_progress(|progress| eprintln!("{:.0}%", 100.0 * progress.fraction));
/// assert_eq!(nq_par::count(10, &options)?.solutions, 724);
/// # Ok::<(), nq_par::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) method: Method,
    simd: Simd,
    threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) memory: Option<u64>,
    pub(super) no_mirror: bool,
    pub(crate) distinct: bool,
    pub(super) cancel: Cancel,
    pub(super) on_progress: Option<Arc<Callback>>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts by this method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Uses these vector instructions.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Uses so many threads, up to [`MAX_THREADS`]. 0 means every CPU that the process may use.
    ///
    /// Threads far beyond the CPUs only take memory, so at most 64 are started, or four for each
    /// CPU if that is more. A tight memory budget may also leave some unused.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Gives up after so long, with [`Error::Stopped`].
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Keeps within so many bytes, by working in smaller pieces or on fewer at once.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Whether [`Method::Bitmask`] halves its work by the mirror symmetry, as it does by default.
    /// Without it, [`Method::Auto`] takes that method on every board.
    pub fn mirror(self, mirror: bool) -> Self {
        Self { no_mirror: !mirror, ..self }
    }

    /// Whether to also count the solutions that differ under rotation and reflection.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Gives up, with [`Error::Stopped`], once `cancel` is triggered.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `callback` about ten times a second, on the thread that started the count.
    pub fn on_progress(self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    /// What these options come to for a [`count`](crate::count) of this board on this machine.
    ///
    /// # Errors
    /// Those for which [`Error::is_usage`] holds.
    pub fn setup(&self, n: u32) -> Result<Setup, Error> {
        let is_small = Size::new(n)?.get() <= LARGEST_FOR_BITMASK;
        self.setup_with(match self.method {
            Method::Auto if is_small || self.no_mirror => Method::Bitmask,
            Method::Auto => Method::ColorJoin,
            method => method,
        })
    }

    /// The n×n board, as these options constrain it.
    pub(crate) fn board(&self, n: u32) -> Result<Board, Error> {
        Ok(Board::free(Size::new(n)?))
    }

    /// The setup for a `task` that only the color methods can do.
    pub(crate) fn color_setup(&self, task: &'static str) -> Result<Setup, Error> {
        match self.method {
            Method::Auto => self.setup_with(Method::ColorJoin),
            Method::ColorJoin | Method::ColorStars | Method::ColorSearch => {
                self.setup_with(self.method)
            }
            method => Err(Error::WrongMethod {
                method,
                task,
                methods: "color-stars, color-join or color-search",
            }),
        }
    }

    pub(crate) fn setup_with(&self, method: Method) -> Result<Setup, Error> {
        if self.no_mirror && !matches!(method, Method::Array | Method::Bitmask) {
            return Err(Error::WrongMethod {
                method,
                task: "a count without the mirror",
                methods: "bitmask",
            });
        }
        let threads = match self.threads {
            0 => num_cpus::get(),
            threads @ ..=MAX_THREADS => threads,
            threads => return Err(Error::TooManyThreads { threads }),
        };
        let available = Backend::new(self.simd)?.simd();
        let has_vectors =
            matches!(method, Method::Bitmask | Method::ColorJoin | Method::ColorStars);
        Ok(Setup { method, simd: if has_vectors { available } else { Simd::Portable }, threads })
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("method", &self.method)
            .field("simd", &self.simd)
            .field("threads", &self.threads)
            .field("time_limit", &self.time_limit)
            .field("memory", &self.memory)
            .field("mirror", &!self.no_mirror)
            .field("distinct", &self.distinct)
            .finish_non_exhaustive()
    }
}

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

/// Stops counts from another thread. Clones share one switch.
///
/// ```
/// use nq_par::{Cancel, Error, Options};
///
/// let cancel = Cancel::new();
/// let options = Options::new().cancel(cancel.clone()).on_progress(move |_| cancel.trigger());
/// assert!(matches!(nq_par::count(24, &options), Err(Error::Stopped(_))));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every count that has this switch, now or later.
    pub fn trigger(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been triggered.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A switch that is triggered by setting the flag, as a signal handler can.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}
