//! Counting a whole board or a slice, and checking the total.

use std::time::Duration;

use super::{Job, Options, Setup, Supervisor, question, setup_for_plan};
use crate::board::{Board, SINGLE_SOURCE, Size, Symmetry, published_count, published_distinct};
use crate::error::Error;
use crate::method::color::Plan;
use crate::method::symmetric::Symmetric;

/// A finished count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of solutions.
    pub solutions: u128,
    /// Those that differ under rotation and reflection, if [`Options::distinct`] asked for them.
    pub distinct: Option<u128>,
    /// The same, by the size of their families.
    pub families: Option<Families>,
    /// How it compares with the published count.
    pub check: Check,
    /// The time it took, including the earlier runs of a checkpoint.
    pub elapsed: Duration,
    /// How it ran.
    pub setup: Setup,
}

/// The families into which rotation and reflection gather the solutions, by their symmetry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Families {
    /// Those with no symmetry, which have 8 members.
    pub asymmetric: u128,
    /// Those that only a half turn leaves unchanged, which have 4.
    pub half_turn: u128,
    /// Those that a quarter turn leaves unchanged, which have 2. Up to n=1 they have 1.
    pub quarter_turn: u128,
}

/// How a finished count compares with the published one.
///
/// A count that contradicts a confirmed value is no result but an [`Error::Mismatch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// It is the published count.
    Matches,
    /// Nothing is published to compare it with.
    Unpublished,
    /// It differs from this published count, which has only been computed once.
    Disputes(u128),
    /// The board has constraints, so the count is not Q(n) and is compared with nothing.
    Constrained,
}

/// Counts the solutions of the n×n board.
///
/// ```
/// let count = nq_par::count(8, &nq_par::Options::new())?;
/// assert_eq!((count.solutions, count.check), (92, nq_par::Check::Matches));
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// [`Error::Stopped`] if it is cancelled or runs out of time, [`Error::OutOfMemory`] if it would
/// not fit, and [`Error::Mismatch`] if the total contradicts a published one.
pub fn count(n: u32, options: &Options) -> Result<Count, Error> {
    let board = options.board(n)?;
    let mut supervisor = Supervisor::new(options, options.setup(n)?);
    let job = supervisor.prepare(|setup| Job::whole(board, setup, options))?;
    Count::checked(&board, supervisor.solutions(&job, 0.0)?, &supervisor)
}

/// Counts the solutions whose queens on even squares (row + column even) stand in exactly these
/// rows, with the kernels of a full count. The slices of all row sets add up to the whole.
///
/// ```
/// let slice = nq_par::count_slice(12, &[1, 2, 4, 7, 9, 10], &nq_par::Options::new())?;
/// assert_eq!(slice.solutions, 45);
/// # Ok::<(), nq_par::Error>(())
/// ```
///
/// # Errors
/// As for [`count`], and if a row is repeated or off the board, the method is no color method,
/// or there are constraints.
pub fn count_slice(n: u32, rows: &[u32], options: &Options) -> Result<Count, Error> {
    let size = question::size(n)?;
    let mask = rows.iter().try_fold(0, |mask, &row| match row {
        _ if row >= n => Err(Error::RowOutOfRange { row, n }),
        _ if mask >> row & 1 == 1 => Err(Error::RowRepeated { row }),
        _ => Ok(mask | 1 << row),
    })?;
    if options.distinct {
        return Err(Error::DistinctOfPart);
    }
    if !options.constraints.is_empty() {
        return Err(Error::SliceWithConstraints);
    }
    let plan = Plan::slice(size, mask);
    let setup = setup_for_plan(options.color_setup("a slice")?, options, &plan);
    let mut supervisor = Supervisor::new(options, setup);
    let job = supervisor.prepare(|setup| Job::of_plan(plan, setup, options))?;
    let solutions = supervisor.solutions(&job, 0.0)?;
    let (check, elapsed, setup) = (Check::Unpublished, supervisor.elapsed(), supervisor.setup);
    Ok(Count { solutions, distinct: None, families: None, check, elapsed, setup })
}

impl Count {
    /// Checks the total of a whole board, and adds the distinct solutions if they are wanted. The
    /// caller has refused those unless the board is free.
    pub(crate) fn checked(
        board: &Board,
        solutions: u128,
        supervisor: &Supervisor,
    ) -> Result<Self, Error> {
        let check = verify(board, solutions)?;
        let families = || families(board.size(), solutions, supervisor);
        let families = supervisor.options.distinct.then(families).transpose()?;
        let distinct = families.map(|all| all.asymmetric + all.half_turn + all.quarter_turn);
        let (elapsed, setup) = (supervisor.elapsed(), supervisor.setup);
        Ok(Self { solutions, distinct, families, check, elapsed, setup })
    }
}

pub(super) fn verify(board: &Board, counted: u128) -> Result<Check, Error> {
    let n = board.size().get();
    match published_count(n) {
        _ if !board.is_free() => Ok(Check::Constrained),
        None => Ok(Check::Unpublished),
        Some(published) if published == counted => Ok(Check::Matches),
        Some(published) if n == SINGLE_SOURCE => Ok(Check::Disputes(published)),
        Some(published) => Err(Error::Mismatch { n, counted, published }),
    }
}

/// By Burnside's lemma, the number of families is the mean number of solutions that a symmetry
/// fixes. Beyond n=1 a reflection fixes none, since a queen would attack her own image.
fn families(size: Size, solutions: u128, supervisor: &Supervisor) -> Result<Families, Error> {
    if size.get() <= 1 {
        return Ok(Families { asymmetric: 0, half_turn: 0, quarter_turn: solutions });
    }
    let fixed_by = |turn| {
        let work = |_| Box::new(Symmetric::new(size, turn));
        let job = Job::backtracking(supervisor.setup, supervisor.options, work)?;
        supervisor.solutions(&job, 0.99)
    };
    let (quarter, half) = (fixed_by(Symmetry::QuarterTurn)?, fixed_by(Symmetry::HalfTurn)?);
    let all = exact_quotient(solutions + 2 * quarter + half, 8)?;
    if let Some(published) = published_distinct(size.get()).filter(|&published| published != all) {
        return Err(Error::Mismatch { n: size.get(), counted: all, published });
    }
    // What a quarter turn fixes, a half turn fixes too.
    let quarter_turn = exact_quotient(quarter, 2)?;
    let half_turn = exact_quotient(half - quarter, 4)?;
    Ok(Families { asymmetric: all - half_turn - quarter_turn, half_turn, quarter_turn })
}

pub(crate) fn exact_quotient(sum: u128, divisor: u32) -> Result<u128, Error> {
    let wide = u128::from(divisor);
    if sum.is_multiple_of(wide) { Ok(sum / wide) } else { Err(Error::Indivisible { sum, divisor }) }
}

#[test]
fn a_total_that_gives_no_number_of_families_or_the_wrong_one_is_a_failure() {
    let options = Options::new();
    let supervisor = Supervisor::new(&options, options.setup(8).unwrap());
    let [odd, wrong] = [94, 100].map(|total| families(Size::new(8).unwrap(), total, &supervisor));
    assert!(matches!(odd, Err(Error::Indivisible { sum: 98, divisor: 8 })), "{odd:?}");
    assert!(matches!(wrong, Err(Error::Mismatch { counted: 13, .. })), "{wrong:?}");
}

#[test]
fn a_wrong_count_fails_with_both_numbers_unless_only_one_source_disputes_it() {
    use crate::board::{free, published_source};
    let error = verify(&free(8), 91).unwrap_err();
    assert!(error.to_string().contains("counted 91, but the published value is 92"));
    assert!(!error.is_usage());
    assert_eq!(verify(&free(29), 1).ok(), published_count(29).map(Check::Disputes));
    assert_eq!(verify(&free(30), 1).unwrap(), Check::Unpublished);
    assert!((0..=32).all(|n| published_source(n).is_some() == published_count(n).is_some()));
}

#[cfg(target_arch = "aarch64")]
#[test]
fn a_count_on_arm_takes_neon() {
    let count = count(13, &Options::new()).unwrap();
    assert_eq!((count.solutions, count.setup.simd), (73_712, crate::simd::Simd::Neon));
}
