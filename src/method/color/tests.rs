use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::*;
use crate::board::{Board, free, published_count};
use crate::method::Method::{self, ColorJoin, ColorSearch, ColorStars};
use crate::method::{TrackerState, WorkError};
use crate::simd::Backend;

const AMPLE: Budget = Budget { batch: 1 << 27, thread: 1 << 27 };

/// A plan like those of nq-par 0.1.
fn spread(board: Board, cells: usize) -> Plan {
    Plan::with_cells(board, Order::Spread, |_| [cells, cells, 1, 1])
}

fn within(budget: Budget, plan: &Plan, method: Method) -> ColorSplit {
    let means = Means { backend: Backend::fastest(), budget };
    ColorSplit::new(plan.clone(), method.kernel().unwrap(), means)
}

fn work(plan: &Plan, method: Method) -> ColorSplit {
    within(AMPLE, plan, method)
}

/// Both fast kernels on every back end, with their names.
fn fast_kernels(plan: &Plan) -> impl Iterator<Item = (String, ColorSplit)> {
    let named = |(backend, method)| {
        let means = Means { backend, budget: AMPLE };
        (format!("{method} {backend:?}"), ColorSplit { means, ..work(plan, method) })
    };
    iproduct!(Backend::available().collect_vec(), [ColorJoin, ColorStars]).map(named)
}

/// Each unit's subtotal, from the bundles that a count would make. Also checks that their progress
/// adds up to the whole.
fn subtotals(work: &ColorSplit) -> Vec<u128> {
    let (state, all) = (TrackerState::default(), work.total_cost());
    let bundles = work.bundles((0..work.units()).collect()).into_iter().flat_map(|bundle| {
        let subtotals = work.subtotals(&bundle, state.tracker(work.cost_of_all(&bundle) / all));
        bundle.into_iter().zip_eq(subtotals.unwrap())
    });
    let subtotals = bundles.sorted().map(|(_, subtotal)| subtotal).collect_vec();
    assert!(all == 0.0 || (state.done() - 1.0).abs() < 1e-6, "{}", state.done());
    subtotals
}

/// Each unit's subtotal, term by term from the reference.
fn by_reference(plan: &Plan) -> Vec<u128> {
    let subtotal = |terms: Terms| {
        let mut sum = 0;
        for (a, b, c, d) in iproduct!(terms.a, terms.b, terms.c, terms.d) {
            let rows = a.lines(Parity::Even) | b.lines(Parity::Even);
            let columns = c.lines(Parity::Even) | d.lines(Parity::Even);
            if let thirds @ 1.. = u128::from(weight(a, b, c, d)) {
                sum += thirds * reference::term(&plan.board, rows.bits(), columns.bits());
            }
        }
        sum
    };
    (0..plan.units()).map(|unit| plan.terms(unit).map_or(0, subtotal)).collect()
}

/// Plans of every order that the board has, with coarse grids and with fine ones.
fn plans(board: Board) -> Vec<Plan> {
    let mut plans = vec![Join.plan(board, 1), Stars::default().plan(board, 1)];
    plans.extend([0, 12].map(|cells| Plan::for_saving(board, cells)));
    plans.extend(board.is_free().then(|| spread(board, 8)));
    plans
}

/// Checks each unit by each kernel against the reference, and returns the total.
fn checked_total(plan: &Plan) -> u128 {
    let expected = by_reference(plan);
    assert_eq!(subtotals(&work(plan, ColorSearch)), expected, "{plan:?}");
    for (name, work) in fast_kernels(plan) {
        assert_eq!(subtotals(&work), expected, "{plan:?} {name}");
    }
    expected.iter().sum()
}

/// Up to n=12 the sets are of every kind: their own reverses, periodic, and their own complements.
#[test]
fn every_unit_has_the_reference_subtotal_by_every_kernel_on_every_back_end() {
    for n in 0..=12 {
        for plan in plans(free(n)) {
            assert_eq!(checked_total(&plan), 3 * published_count(n).unwrap(), "{plan:?}");
        }
    }
}

/// With one position of A to a unit, each kind of set is checked apart. n=16 has bracelets of
/// period 2 and 4, and ones that are their own complements. The join uses no shifts.
#[test]
fn shifts_change_no_unit() {
    for n in [14, 15, 16] {
        let plan = Plan::for_saving(free(n), 9);
        let shifted = subtotals(&work(&plan, ColorStars));
        assert_eq!(shifted, subtotals(&work(&plan, ColorJoin)), "n={n}");
        assert_eq!(shifted.iter().sum::<u128>(), 3 * published_count(n).unwrap());
    }
}

#[test]
fn a_bundle_of_any_units_gives_each_the_subtotal_that_it_has_alone() {
    let mut random = fastrand::Rng::with_seed(22);
    for (n, cells) in iproduct!([13, 14], [0, 9]) {
        let work = work(&Plan::for_saving(free(n), cells), ColorJoin);
        let bundles = work.bundles((0..work.units()).filter(|_| random.bool()).collect());
        assert!(bundles.iter().any(|bundle| bundle.len() > 1), "n={n}, {cells} cells");
        for bundle in bundles {
            let alone = bundle.iter().map(|&unit| work.subtotal(unit, Tracker::idle()));
            assert_eq!(work.subtotals(&bundle, Tracker::idle()), alone.collect(), "n={n}");
        }
    }
}

#[test]
fn sampled_units_of_large_boards_agree_too() {
    for n in [19, 20] {
        for plan in [spread(free(n), 150), Plan::for_saving(free(n), 100)] {
            let unit = plan.units() * 2 / 3;
            let subtotal = |work: ColorSplit| work.subtotal(unit, Tracker::idle()).unwrap();
            let subtotals = fast_kernels(&plan).map(|(_, work)| subtotal(work)).collect_vec();
            assert!(subtotals[0] > 0 && subtotals.iter().all_equal(), "{plan:?} {subtotals:?}");
        }
    }
}

#[test]
fn every_slice_is_the_sum_of_its_terms() {
    for n in 0..=9 {
        let board = free(n);
        for rows in 0..1u32 << n {
            let alike = (0..1u32 << n).filter(|columns| columns.count_ones() == rows.count_ones());
            let expected: u128 = alike.map(|columns| reference::term(&board, rows, columns)).sum();
            for method in [ColorSearch, ColorJoin, ColorStars] {
                let counted = subtotals(&work(&Plan::slice(board.size(), rows), method));
                assert_eq!(counted.iter().sum::<u128>(), 3 * expected, "n={n} rows {rows:b}");
            }
        }
    }
}

/// Other weights can give the right total and still change a unit, so that shards would not merge.
#[test]
fn units_keep_their_subtotals_whichever_symmetries_a_board_has() {
    let table = include_str!("../../../tests/fixtures/format-2/subtotals.tsv").lines();
    for line in table.filter(|line| line.starts_with(char::is_numeric)) {
        let (n, _, blocked, expected) = line.split('\t').collect_tuple().unwrap();
        let is_open = |row, column| !blocked.split(' ').contains(&*format!("{row},{column}"));
        let board = free(n.parse().unwrap()).and(is_open);
        let plan = Plan::cut_along_a(board, 40);
        assert_eq!(subtotals(&work(&plan, ColorStars)).iter().join(" "), expected, "{line}");
    }
}

#[test]
fn default_plans_are_sound_on_every_board() {
    for n in 0..=32 {
        for plan in [Join.plan(free(n), 64), Plan::for_saving(free(n), 0)] {
            assert_eq!(Plan::checked(plan.board, &plan.grids().collect_vec()), Some(plan));
        }
    }
}

#[test]
fn a_plan_that_would_lose_or_repeat_terms_is_refused() {
    let board = free(12);
    let [first, last] = spread(board, 8).grids().collect_array().unwrap();
    let is_sound = |grids: &[UnitGrid]| Plan::checked(board, grids).is_some();
    assert!(is_sound(&[first, UnitGrid { order: Order::Bracelets, cells: [2, 1, 2, 3], ..last }]));
    assert!(!is_sound(&[last]) && !is_sound(&[first, last, last]));
    for wrong in [
        UnitGrid { k: 40, ..last },
        UnitGrid { cells: [8, 1, 1, 1], ..last },
        UnitGrid { cells: [0, 0, 1, 1], ..last },
        UnitGrid { cells: [99, 99, 1, 1], ..last },
        UnitGrid { cells: [2, 2, 2, 1], ..last },
        UnitGrid { order: Order::Center, cells: [1; 4], ..last },
        UnitGrid { order: Order::Bracelets, cells: [1, 2, 1, 1], ..last },
        UnitGrid { order: Order::Bracelets, cells: [1, 1, 4, 1], ..last },
    ] {
        assert!(!is_sound(&[first, wrong]), "{wrong:?}");
    }
    let blocked = board.and(|row, column| row != column && row + column != 11);
    assert_eq!(Plan::checked(blocked, &[first, last]), None);
}

#[test]
fn tallies_that_reach_their_limit_are_counted_in_parts() {
    let plan = Stars::default().plan(free(16), 1);
    let limited = |tally_limit| {
        let mut stars = Stars::default();
        stars.tally_limit = Some(tally_limit);
        ColorSplit { kernel: Box::new(stars), ..work(&plan, ColorStars) }
    };
    // Tallies pass 16 at n=16, but no single seed of this plan gives 16 of one.
    assert_eq!(subtotals(&limited(16)), subtotals(&work(&plan, ColorStars)));
    assert_eq!(limited(1).subtotal(0, Tracker::idle()), Err(WorkError::Overflow));
}

/// A board with some closed squares, which has the symmetries that the bits of `maps` name.
fn symmetric_board(n: u32, maps: u8, closed: usize, seed: u64) -> Board {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut squares = (0..closed).map(|_| (random.u32(..n), random.u32(..n))).collect_vec();
    for map in (1..8).filter(|map| maps >> map & 1 == 1).cycle().take(9) {
        let flip = |line, bit: u8| if map & bit == 0 { line } else { n - 1 - line };
        let image = |&(r, c): &(u32, u32)| {
            if map & 4 == 0 { (flip(r, 1), flip(c, 2)) } else { (flip(c, 1), flip(r, 2)) }
        };
        squares = squares.iter().copied().chain(squares.iter().map(image)).unique().collect();
    }
    free(n).and(|row, column| !squares.contains(&(row, column)))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(120))]

    /// This goes up to n=10 because n=8 has no solution outside its middle layer.
    #[test]
    fn closed_squares_count_right_whichever_symmetries_they_leave(
        n in 1..=10u32, maps in [0..8u8, 0..8u8], closed in 1..5usize, seed: u64,
    ) {
        let board = symmetric_board(n, 1 << maps[0] | 1 << maps[1], closed, seed);
        let plan = Plan::for_saving(board, 9 * (seed as usize % 2));
        prop_assert_eq!(checked_total(&plan), 3 * reference::count(&board));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn no_budget_changes_a_subtotal(n in 8..=13u32, batch_bits in 7..20u32, spare in 0..30_000u64) {
        // A batch of the star search needs half a MiB for itself.
        for (method, base) in [(ColorJoin, 0), (ColorStars, 1 << 19)] {
            let plan = method.kernel().unwrap().plan(free(n), 1);
            let tight = Budget { batch: base + (1 << batch_bits), thread: (1 << 20) + spare };
            prop_assert_eq!(subtotals(&within(tight, &plan, method)), subtotals(&work(&plan, method)));
        }
    }
}

#[test]
fn levels_that_outgrow_their_memory_are_searched_in_parts() {
    let plan = Plan::slice(free(22).size(), 0b11_1111_0000_0000_0011_1111);
    let tight = within(Budget { thread: 0, ..AMPLE }, &plan, ColorStars);
    assert_eq!(subtotals(&tight), [3 * 8_234_736]); // See tests/fixtures/slices.tsv.
}
