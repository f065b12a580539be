//! The solutions through each square, against a tally of the listed solutions.

use itertools::iproduct;
use nq_par::{Constraints, Error, Method, Options, Square, squares, squares_in_row};
use proptest::prelude::*;

fn tallied(n: u32, constraints: &Constraints) -> Vec<Vec<u128>> {
    let mut rows = vec![vec![0; n as usize]; n as usize];
    for solution in nq_par::solutions_with(n, constraints).unwrap() {
        for (column, &row) in solution.rows().iter().enumerate() {
            rows[row as usize][column] += 1;
        }
    }
    rows
}

#[test]
fn a_free_board_has_the_squares_of_its_list() {
    for (n, method) in iproduct!(0..=11, [Method::Auto, Method::ColorStars]) {
        let squares = squares(n, &Options::new().threads(2).method(method)).unwrap();
        assert_eq!(squares.rows, tallied(n, &Constraints::new()), "n={n} by {method}");
        assert_eq!(Some(squares.solutions), nq_par::published_count(n));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    /// The holes are closed under some of the board's symmetries, so that squares share counts.
    #[test]
    fn a_constrained_board_has_the_squares_of_its_list(n in 5..=9u32, symmetries: [bool; 6], has_queen: bool, seed: u64) {
        let (mut random, last) = (fastrand::Rng::with_seed(seed), n - 1);
        let mut holes = vec![(random.u32(..n), random.u32(..n))];
        for which in (0..6).filter(|&which| symmetries[which] && random.bool()).collect::<Vec<_>>().repeat(3) {
            let image = |&(r, c): &(u32, u32)| {
                [(last - r, c), (r, last - c), (last - r, last - c), (c, last - r), (c, r), (last - c, last - r)][which]
            };
            holes.extend(Vec::from_iter(holes.iter().map(image).filter(|hole| !holes.contains(hole))));
        }
        let constraints = holes.iter().map(|&(r, c)| Square::new(r, c)).fold(Constraints::new(), Constraints::block);
        let line = random.u32(..n);
        let constraints = if has_queen { constraints.queen(Square::new(line, line)) } else { constraints };

        let (expected, options) = (tallied(n, &constraints), Options::new().threads(1).constraints(constraints));
        prop_assert_eq!(&squares_in_row(n, line, &options)?.rows[0], &expected[line as usize]);
        prop_assert_eq!(squares(n, &options)?.rows, expected);
    }
}

#[test]
fn progress_and_a_stop_are_measured_against_all_counts_together() {
    let (options, fractions) = super::cancelled_when(|fraction| fraction >= 0.5);
    let Err(Error::Stopped(stop)) = squares(13, &options) else { panic!("it was not stopped") };
    assert!((0.5..1.0).contains(&stop.progress.fraction), "{stop}");
    assert!(fractions.lock().unwrap().is_sorted());
}
