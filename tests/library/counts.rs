//! Counts, slices and estimates, and how a count is followed and stopped.

use std::time::Duration;

use itertools::{Itertools, iproduct};
use nq_par::{Check, Error, Method, Options, Simd, StopCause, count, count_slice};

/// OEIS A000170 and A002562, kept apart from the table that the library checks itself against.
const SOLUTIONS: [u128; 20] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512,
    95815104, 666090624, 4968057848,
];
const DISTINCT: [u128; 15] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752];

fn back_ends() -> Vec<Simd> {
    Simd::ALL.iter().copied().filter(|&simd| simd != Simd::Auto && simd.is_available()).collect()
}

#[test]
fn every_method_and_back_end_gives_the_published_counts_at_any_thread_count() {
    for (&method, simd, threads) in iproduct!(Method::ALL, back_ends(), [1, 2, 7]) {
        let largest = match method {
            Method::Array | Method::TightestLine => 11,
            Method::Bitmask | Method::ColorSearch => 13,
            _ if simd == Simd::Portable => 14,
            _ => 16,
        };
        for n in 0..=largest {
            let count =
                count(n, &Options::new().method(method).simd(simd).threads(threads)).unwrap();
            assert_eq!(count.solutions, SOLUTIONS[n as usize], "n={n} {method} {simd} {threads}");
            assert_eq!((count.check, count.setup.threads), (Check::Matches, threads));
        }
    }
}

#[test]
fn totals_past_32_bits_are_exact() {
    for n in 17..=19 {
        assert_eq!(count(n, &Options::new()).unwrap().solutions, SOLUTIONS[n as usize]);
    }
}

#[test]
fn the_mirror_changes_no_count() {
    for n in 0..=13 {
        let count = count(n, &Options::new().mirror(false)).unwrap();
        assert_eq!((count.solutions, count.setup.method), (SOLUTIONS[n as usize], Method::Bitmask));
    }
}

#[test]
fn solutions_are_valid_complete_and_in_order() {
    for n in 0..=10 {
        let all = nq_par::solutions(n).unwrap().collect_vec();
        assert_eq!(all.len() as u128, SOLUTIONS[n as usize]);
        assert!(all.is_sorted_by(|a, b| a.rows() < b.rows()));
        assert!(all.iter().all(|solution| is_valid(solution.rows(), n)));
    }
}

fn is_valid(rows: &[u32], n: u32) -> bool {
    let queens = || rows.iter().zip(0..);
    rows.iter().copied().sorted().eq(0..n)
        && queens().map(|(row, column)| row + column).all_unique()
        && queens().map(|(row, column)| row + n - column).all_unique()
}

#[test]
fn every_board_from_four_up_has_a_first_solution() {
    for n in 4..=32 {
        assert!(is_valid(nq_par::first_solution(n).unwrap().unwrap().rows(), n), "n={n}");
    }
}

#[test]
fn counting_and_listing_agree_on_the_distinct_solutions() {
    for (n, expected) in (0..).zip(DISTINCT) {
        assert_eq!(count(n, &Options::new().distinct(true)).unwrap().distinct, Some(expected));
        if n <= 11 {
            let listed = nq_par::solutions(n).unwrap().filter(|x| x.is_smallest_of_family());
            assert_eq!(listed.count() as u128, expected);
        }
    }
}

#[test]
fn the_reference_slices_come_out_right() {
    let lines = include_str!("../fixtures/slices.tsv").lines();
    for line in lines.filter(|line| line.starts_with(char::is_numeric)) {
        let (n, rows, expected) = line.split('\t').collect_tuple().unwrap();
        let (n, rows) =
            (n.parse().unwrap(), rows.split(',').map(|row| row.parse().unwrap()).collect_vec());
        let is_quick = |&simd: &Simd| n <= if simd == Simd::Portable { 20 } else { 23 };
        let fast = iproduct!(back_ends(), [Method::ColorJoin, Method::ColorStars]);
        let fast = fast.filter(|(simd, _)| is_quick(simd));
        let fast = fast.map(|(simd, method)| Options::new().simd(simd).method(method));
        let search = (n <= 22).then(|| Options::new().method(Method::ColorSearch));
        for options in fast.chain(search) {
            assert_eq!(
                count_slice(n, &rows, &options).unwrap().solutions.to_string(),
                expected,
                "{line}"
            );
        }
    }
}

#[test]
fn the_least_memory_gives_the_same_count() {
    let Err(Error::OutOfMemory { needed, .. }) = count(17, &Options::new().memory(1)) else {
        panic!("one byte was enough");
    };
    assert_eq!(count(17, &Options::new().memory(needed)).unwrap().solutions, SOLUTIONS[17]);
}

#[test]
fn a_time_limit_stops_every_method_on_the_largest_boards() {
    for (&method, n) in iproduct!(Method::ALL, [25, 32]) {
        let options =
            Options::new().method(method).threads(2).time_limit(Duration::from_millis(200));
        match count(n, &options) {
            Err(Error::Stopped(stop)) => assert_eq!(stop.cause, StopCause::TimeLimit),
            other => panic!("n={n} {method}: {other:?}"),
        }
    }
}

#[test]
fn progress_rises_until_the_count_is_cancelled() {
    let (options, seen) = super::cancelled_when(|fraction| fraction > 0.002);
    let Err(Error::Stopped(stop)) = count(21, &options) else { panic!("it was not stopped") };
    assert_eq!(stop.cause, StopCause::Cancelled);
    assert!((0.002..1.0).contains(&stop.progress.fraction));
    assert!(seen.lock().unwrap().is_sorted());
}

#[test]
fn estimates_are_finite_for_every_method() {
    for (&method, n) in iproduct!(Method::ALL, [0, 2, 10]) {
        let estimate = nq_par::estimate(n, &Options::new().method(method)).unwrap();
        assert!(estimate.seconds.is_finite() && estimate.seconds_range.contains(&estimate.seconds));
        assert!(estimate.memory_bytes > 0 && estimate.extrapolated_from.is_none());
    }
}

#[test]
fn a_board_with_a_closed_row_is_estimated_to_take_no_time() {
    let methods = [Method::ColorSearch, Method::ColorJoin, Method::ColorStars];
    for (method, row) in iproduct!(methods, [0, 1]) {
        let row = (0..8).map(|column| nq_par::Square::new(row, column));
        let closed = row.fold(nq_par::Constraints::new(), nq_par::Constraints::block);
        let options = Options::new().method(method).threads(4).constraints(closed);
        let estimate = nq_par::estimate(8, &options).unwrap();
        assert_eq!((estimate.seconds_range, estimate.threads), (0.0..=0.0, 4), "{method}");
    }
}

#[test]
fn bad_arguments_give_typed_errors() {
    let options = Options::new;
    assert!(matches!(count(33, &options()), Err(Error::BoardTooLarge { n: 33, .. })));
    assert!(matches!(count(8, &options().threads(4097)), Err(Error::TooManyThreads { .. })));
    assert!(matches!(count_slice(8, &[8], &options()), Err(Error::RowOutOfRange { row: 8, .. })));
    assert!(matches!(count_slice(8, &[1, 1], &options()), Err(Error::RowRepeated { row: 1, .. })));
    assert!(matches!(count_slice(8, &[], &options().distinct(true)), Err(Error::DistinctOfPart)));
    assert!(matches!(
        count_slice(8, &[], &options().method(Method::Array)),
        Err(Error::WrongMethod { .. })
    ));
}

#[test]
fn the_global_thread_pool_is_left_alone() {
    count(14, &Options::new().distinct(true)).unwrap();
    nq_par::estimate(14, &Options::new()).unwrap();
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
}
