//! Constraints, the tree and the families, against published answers and a naive filter.

use itertools::{Itertools, iproduct};
use nq_par::{Check, Constraints, Error, Method, Options, Solution, Square, count};
use proptest::prelude::*;

/// The rows of a table in `fixtures/published`, whose head says where it comes from.
fn table<const CELLS: usize>(name: &str) -> Vec<[String; CELLS]> {
    let path = format!("{}/tests/fixtures/published/{name}.tsv", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    let rows = lines.map(|line| line.split('\t').map(str::to_owned).collect_array().unwrap());
    Some(rows.collect_vec()).filter(|rows| !rows.is_empty()).unwrap()
}

/// The numbers in a cell. A lone `-` has none.
fn numbers<T: std::str::FromStr<Err: std::fmt::Debug>>(cell: &str) -> Vec<T> {
    cell.split([',', ' ']).filter(|&word| word != "-").map(|word| word.parse().unwrap()).collect()
}

fn size(cell: &str) -> u32 {
    cell.parse().unwrap()
}

fn squares(queens: &str, blocked: &str) -> Constraints {
    let each =
        |cell| numbers(cell).into_iter().tuples().map(|(row, column)| Square::new(row, column));
    each(blocked)
        .fold(each(queens).fold(Constraints::new(), Constraints::queen), Constraints::block)
}

fn with(constraints: Constraints) -> Options {
    Options::new().threads(2).constraints(constraints)
}

/// Checks whether there is a solution, and how many unless that is `-`.
#[track_caller]
fn assert_answer(n: u32, constraints: Constraints, solvable: &str, solutions: &str) {
    let options = with(constraints);
    assert_eq!(nq_par::solve(n, &options).unwrap().is_some(), solvable == "1", "{options:?}");
    let counted = count(n, &options).unwrap().solutions;
    assert_eq!(counted > 0, solvable == "1", "{options:?}");
    assert!(solutions == "-" || solutions == counted.to_string(), "{counted} {options:?}");
}

#[test]
fn every_method_gives_the_published_completions() {
    for (&method, [source, n, queens, blocked, solutions]) in
        iproduct!(Method::ALL, table("completions"))
    {
        let count = count(size(&n), &with(squares(&queens, &blocked)).method(method)).unwrap();
        assert_eq!(count.solutions.to_string(), solutions, "{source} by {method}");
        assert_eq!(count.check == Check::Constrained, queens != "-" || blocked != "-");
    }
}

#[test]
fn fixed_queens_and_blocked_squares_are_solvable_where_published() {
    for [_, n, queens, solvable] in table("completions-solvable") {
        assert_answer(size(&n), squares(&queens, "-"), &solvable, "-");
    }
    for [_, n, blocked, solvable, solutions] in table("blocked") {
        assert_answer(size(&n), squares("-", &blocked), &solvable, &solutions);
    }
}

/// The larger boards are in `.ci/references`.
#[test]
fn excluded_diagonals_have_the_published_answers() {
    for [_, n, sums, differences, solvable, solutions] in table("excluded-diagonals") {
        let constraints =
            numbers(&sums).into_iter().fold(Constraints::new(), Constraints::block_sum);
        let constraints =
            numbers(&differences).into_iter().fold(constraints, Constraints::block_difference);
        if size(&n) <= 18 {
            assert_answer(size(&n), constraints, &solvable, &solutions);
        }
    }
}

#[test]
fn a_queen_in_the_first_column_has_the_published_completions() {
    for [n, solutions] in table("first-column") {
        let (n, published, options) =
            (size(&n), numbers::<u128>(&solutions), with(Constraints::new()));
        let rows = nq_par::squares(n, &options).unwrap().rows;
        assert_eq!(rows.iter().map(|row| row[0]).collect_vec(), published, "n={n}");
        assert_eq!(nq_par::squares_in_row(n, 0, &options).unwrap().rows, [published], "n={n}");
    }
}

#[test]
fn solutions_off_the_main_diagonals_are_as_many_as_published() {
    for [n, solutions] in table("off-diagonals") {
        let options = with(Constraints::new().block_sum(size(&n) - 1).block_difference(0));
        assert_eq!(count(size(&n), &options).unwrap().solutions.to_string(), solutions, "n={n}");
    }
}

#[test]
fn first_solutions_are_the_published_ones() {
    for [n, first, _] in table("first-solutions") {
        let rows = |solution: Option<Solution>| solution.map_or(vec![], |x| x.rows().to_vec());
        assert_eq!(rows(nq_par::first_solution(size(&n)).unwrap()), numbers::<u32>(&first));
        if size(&n) <= 20 {
            let found = nq_par::solve_first(size(&n), &with(Constraints::new())).unwrap();
            assert_eq!(rows(found), numbers::<u32>(&first));
        }
    }
}

#[test]
fn trees_have_the_published_nodes() {
    let tree = |n: &str| nq_par::tree(size(n), &with(Constraints::new())).unwrap();
    for [n, nodes] in table("tree-profiles").into_iter().filter(|[n, _]| size(n) <= 13) {
        assert_eq!(tree(&n).nodes, numbers::<u128>(&nodes));
    }
    for [n, total] in table("tree-sizes").into_iter().filter(|[n, _]| size(n) <= 13) {
        assert_eq!(tree(&n).total().to_string(), total);
    }
}

#[test]
fn families_have_the_published_symmetries() {
    for [n, published @ ..] in
        table::<4>("symmetry-classes").into_iter().filter(|[n, ..]| size(n) <= 15)
    {
        let found = count(size(&n), &Options::new().distinct(true)).unwrap().families.unwrap();
        let found = [found.quarter_turn, found.half_turn, found.asymmetric];
        assert_eq!(found.map(|families| families.to_string()), published, "n={n}");
    }
}

#[test]
fn the_construction_solves_every_board_that_has_a_solution() {
    for n in (0..300).chain(10_000..10_006) {
        let Some(x) = nq_par::construct(n) else {
            assert!(n == 2 || n == 3);
            continue;
        };
        assert!(x.len() == n as usize && x.clone().all(|row| row < n), "n={n}");
        for slope in [-1, 0, 1] {
            assert!(
                (0..)
                    .zip(x.clone())
                    .map(|(column, row)| i64::from(row) + slope * column)
                    .all_unique(),
                "n={n}"
            );
        }
    }
}

#[test]
fn a_list_of_a_large_tight_board_does_not_wander() {
    let [_, n, blocked, _, solutions] = &table("blocked")[1];
    let listed = nq_par::solutions_with(size(n), &squares("-", blocked)).unwrap().collect_vec();
    assert!(listed.is_sorted() && listed.len().to_string() == *solutions);
}

#[test]
fn auto_takes_the_join_for_a_few_fixed_queens_and_backtracks_around_many() {
    for (n, queens, blocked, method) in [
        (18, "3,5", "-", Method::ColorJoin),
        (24, "3,5 10,1 15,12 7,18", "-", Method::ColorJoin),
        (26, "3,5", "-", Method::ColorStars),
        (28, "3,5 10,1 15,12 7,18 20,9 12,21 1,14", "-", Method::TightestLine),
        (24, "-", "3,5", Method::ColorStars),
        (20, "3,5 10,1 15,12 7,18 1,14 18,3 0,0 12,16 19,9", "-", Method::TightestLine),
    ] {
        assert_eq!(with(squares(queens, blocked)).setup(n).unwrap().method, method, "{queens}");
    }
}

#[test]
fn the_mirror_is_used_only_where_the_board_has_it() {
    for (method, mirror) in iproduct!([Method::Array, Method::Bitmask], [false, true]) {
        for (blocked, expected) in [("-", 352), ("0,0", 324), ("0,0 8,0", 296), ("4,0", 298)] {
            let options = with(squares("-", blocked)).method(method).mirror(mirror);
            assert_eq!(count(9, &options).unwrap().solutions, expected, "{options:?}");
            assert_eq!(nq_par::tree(9, &options).unwrap().setup.mirror, Some(blocked != "0,0"));
        }
    }
}

#[test]
fn what_constraints_rule_out_is_bad_usage() {
    let corner = || with(squares("0,0", "-"));
    let errors = [
        count(8, &corner().distinct(true)),
        nq_par::count_slice(8, &[0, 1], &corner()),
        count(8, &with(squares("-", "0,8"))),
        count(8, &with(Constraints::new().block_difference(-8))),
    ];
    let errors = errors.map(Result::unwrap_err);
    assert!(errors.iter().all(Error::is_usage));
    assert!(matches!(
        errors,
        [
            Error::DistinctWithConstraints,
            Error::SliceWithConstraints,
            Error::SquareOffBoard { .. },
            Error::DiagonalOffBoard { .. }
        ]
    ));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn every_method_agrees_with_a_naive_filter(n in 1..=10u32, seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let [queens, blocked, sums, differences] = [3, 2 * n, 3, 3].map(|most| {
            (0..random.u32(..most)).map(|_| Square::new(random.u32(..n), random.u32(..n))).collect_vec()
        });
        let (sum, difference) = (|at: &Square| at.row + at.column, |at: &Square| at.row as i32 - at.column as i32);
        let constraints = queens.iter().copied().fold(Constraints::new(), Constraints::queen);
        let constraints = blocked.iter().copied().fold(constraints, Constraints::block);
        let constraints = sums.iter().map(sum).fold(constraints, Constraints::block_sum);
        let constraints = differences.iter().map(difference).fold(constraints, Constraints::block_difference);
        let is_allowed = |at: &Square| {
            !blocked.contains(at) && !sums.iter().map(sum).contains(&sum(at)) && !differences.iter().map(difference).contains(&difference(at))
        };
        let expected = nq_par::solutions(n)?.filter(|x| {
            let placed = (0..).zip(x.rows()).map(|(column, &row)| Square::new(row, column)).collect_vec();
            queens.iter().all(|queen| placed.contains(queen)) && placed.iter().all(is_allowed)
        }).collect_vec();

        prop_assert_eq!(&nq_par::solutions_with(n, &constraints)?.collect_vec(), &expected);
        let options = with(constraints);
        prop_assert_eq!(nq_par::solve_first(n, &options)?, expected.first().cloned());
        prop_assert!(nq_par::solve(n, &options)?.map_or(expected.is_empty(), |x| expected.contains(&x)));
        for method in Method::ALL.iter().copied() {
            prop_assert_eq!(count(n, &options.clone().method(method))?.solutions, expected.len() as u128, "{}", method);
        }
    }

    /// `.ci/references` goes on to n=18.
    #[test]
    fn a_square_holds_a_queen_or_does_not(n in 1..=10u32, row in 0..2520u32, column in 0..2520u32, method in prop::sample::select(Method::ALL)) {
        let square = Square::new(row % n, column % n);
        let counted = |constraints| count(n, &with(constraints).method(method)).map(|count| count.solutions);
        let sum = counted(Constraints::new().queen(square))? + counted(Constraints::new().block(square))?;
        prop_assert_eq!(Some(sum), nq_par::published_count(n), "{}", method);
    }
}

/// So many `columns` of n=32 are open only in so many `rows`, in each of the eight turns of the board.
/// The time limit is against a hang, and measures nothing.
#[test]
fn a_crowded_corner_is_decided_however_the_board_is_turned() {
    let corners =
        [(5, 4, false), (8, 7, false), (16, 15, false), (6, 6, true), (8, 8, true), (8, 9, true)];
    for ((columns, rows, is_solvable), turn) in iproduct!(corners, 0..8) {
        let flip = |line: u32, bit: u32| if turn & bit == 0 { line } else { 31 - line };
        let blocked = iproduct!(rows..32, 32 - columns..32).map(|(row, column)| {
            let (row, column) = (flip(row, 1), flip(column, 2));
            if turn & 4 == 0 { Square::new(row, column) } else { Square::new(column, row) }
        });
        let constraints = blocked.fold(Constraints::new(), Constraints::block);
        let options = with(constraints.clone()).time_limit(std::time::Duration::from_secs(120));
        let solution = nq_par::solve(32, &options).unwrap();
        assert_eq!(solution.is_some(), is_solvable, "{columns} in {rows}, turn {turn}");
        assert_eq!(nq_par::solve(32, &options.clone().threads(5)).unwrap(), solution);
        if let Some(solution) = solution {
            let queens = (0..).zip(solution.rows()).map(|(column, &row)| Square::new(row, column));
            let queens = queens.fold(Constraints::new(), Constraints::queen);
            assert!(
                queens.attacking_pair().is_none()
                    && !queens.queens().any(|queen| constraints.blocks(queen))
            );
        } else {
            assert_eq!(count(32, &options).unwrap().solutions, 0);
            assert_eq!(nq_par::solutions_with(32, &constraints).unwrap().next(), None);
        }
    }
}
