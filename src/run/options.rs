//! What a caller may ask of a count, and what that comes to on this machine.

use std::sync::LazyLock;
use std::time::Duration;

use itertools::Itertools;

use super::{Callback, Cancel, Job, MAX_THREADS, Progress, Setup, auto, cpus};
use crate::board::{Board, Constraints, Symmetry};
use crate::error::Error;
use crate::method::Method;
use crate::simd::{Backend, Simd};

/// The names of the methods that have a kernel, for a message.
static KERNELS: LazyLock<String> = LazyLock::new(|| {
    Method::ALL.iter().rev().filter(|method| method.kernel().is_some()).join(" or ")
});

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
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) method: Method,
    simd: Simd,
    threads: usize,
    pub(super) time_limit: Option<Duration>,
    pub(super) memory: Option<u64>,
    mirror: Option<bool>,
    pub(crate) constraints: Constraints,
    pub(crate) distinct: bool,
    pub(super) cancel: Cancel,
    pub(super) on_progress: Callback<Progress>,
    pub(super) on_start: Callback<()>,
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
    /// CPU if that is more. A tight memory budget may also start fewer. The
    /// [`Setup`] of a result has the number that ran.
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

    /// Whether to halve the work by the mirror symmetry, where the board has it. By default
    /// [`Method::Bitmask`] does and [`Method::Array`] does not. Without it, [`Method::Auto`] takes
    /// [`Method::Bitmask`] on every board.
    pub fn mirror(self, mirror: bool) -> Self {
        Self { mirror: Some(mirror), ..self }
    }

    /// Counts only the solutions that meet these constraints.
    pub fn constraints(self, constraints: Constraints) -> Self {
        Self { constraints, ..self }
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
        Self { on_progress: Callback::new(callback), ..self }
    }

    /// Calls `callback` as each stage of a count begins, on the thread that started the count. By
    /// the first call, the options, the memory and any checkpoint have been accepted.
    pub fn on_start(self, callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self { on_start: Callback::new(move |()| callback()), ..self }
    }

    /// What these options come to for a [`count`](crate::count) of this board on this machine.
    ///
    /// # Errors
    /// Those for which [`Error::is_usage`] holds.
    pub fn setup(&self, n: u32) -> Result<Setup, Error> {
        let board = self.board(n)?;
        let setup = self.setup_with(match self.method {
            Method::Auto if self.mirror == Some(false) => Method::Bitmask,
            Method::Auto => auto::method_for(&board, self.backend()?),
            method => method,
        })?;
        let mirror = setup.mirror.map(|wanted| wanted && board.has(Symmetry::RowMirror));
        Ok(Setup { mirror, ..setup })
    }

    /// The threads that a [`count`](crate::count) of this board would start now.
    ///
    /// # Errors
    /// As for [`setup`](Self::setup), and [`Error::OutOfMemory`].
    pub fn threads_for(&self, n: u32) -> Result<usize, Error> {
        Ok(Job::whole(self.board(n)?, self.setup(n)?, self)?.allotment.threads)
    }

    /// The n×n board, as these options constrain it.
    pub(crate) fn board(&self, n: u32) -> Result<Board, Error> {
        let board = self.constraints.board(n)?;
        if self.distinct && !board.is_free() {
            return Err(Error::DistinctWithConstraints);
        }
        Ok(board)
    }

    /// The setup for a `task` that only the color methods can do.
    pub(crate) fn color_setup(&self, task: &'static str) -> Result<Setup, Error> {
        let method = if self.method == Method::Auto { Method::ColorStars } else { self.method };
        method.kernel().ok_or_else(|| Error::WrongMethod { method, task, methods: &KERNELS })?;
        self.setup_with(method)
    }

    /// The back end that was asked for, or the fastest.
    pub(super) fn backend(&self) -> Result<Backend, Error> {
        let simd = self.simd;
        Backend::new(simd).ok_or_else(|| Error::SimdUnavailable { simd, missing: simd.missing() })
    }

    pub(crate) fn setup_with(&self, method: Method) -> Result<Setup, Error> {
        let kernel = method.kernel();
        if kernel.is_some() && self.mirror == Some(false) {
            let task = "a count without the mirror";
            return Err(Error::WrongMethod { method, task, methods: "bitmask" });
        }
        let has_vectors = kernel.map_or(method == Method::Bitmask, |kernel| kernel.has_vectors());
        let threads = if self.threads == 0 { cpus() } else { self.threads };
        if self.threads > MAX_THREADS {
            return Err(Error::TooManyThreads { threads });
        }
        let available = self.backend()?.simd();
        let simd = if has_vectors { available } else { Simd::Portable };
        let mirror = matches!(method, Method::Array | Method::Bitmask)
            .then_some(self.mirror.unwrap_or(method == Method::Bitmask));
        Ok(Setup { method, mirror, simd, threads })
    }
}
