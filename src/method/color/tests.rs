use proptest::prelude::*;

use super::*;
use crate::board::{ones, published_count};
use crate::method::Meter;
use crate::solutions::solutions;
use crate::testing::seeded;

const AMPLE: Budget = Budget { block: 1 << 27, thread: 1 << 27 };

/// Each unit's subtotal. Also checks that the units' progress adds up to the whole.
fn subtotals(units: Units, kernel: Kernel) -> Vec<u128> {
    let (work, meter) = (ColorSplit::new(units, kernel), Meter::default());
    let subtotal =
        |unit| work.subtotal(unit, meter.watch(work.cost(unit) / work.total_cost())).unwrap();
    let subtotals: Vec<u128> = (0..work.units()).map(subtotal).collect();
    assert!(subtotals.is_empty() || (meter.done() - 1.0).abs() < 1e-6, "{}", meter.done());
    subtotals
}

#[test]
fn every_unit_has_one_subtotal_by_either_method_on_every_back_end() {
    for n in 0..=15 {
        let size = Board::free(Size::new(n).unwrap());
        for plan in
            [Plan::for_speed(size, 1), Plan::for_saving(size, 0), Plan::for_saving(size, 1000)]
        {
            let searched = subtotals(Units::new(plan.clone()), Kernel::Search);
            assert_eq!(searched.iter().sum::<u128>(), 3 * published_count(n).unwrap(), "{plan:?}");
            for backend in Backend::available() {
                let joined = subtotals(Units::new(plan.clone()), Kernel::Join(backend, AMPLE));
                assert_eq!(joined, searched, "{plan:?} {backend:?}");
            }
        }
    }
}

#[test]
fn sampled_units_of_large_boards_agree_too() {
    for n in 19..=22 {
        let plan = Plan::for_saving(Board::free(Size::new(n).unwrap()), 150);
        let meter = Meter::default();
        let subtotal = |unit, kernel| {
            ColorSplit::new(Units::new(plan.clone()), kernel).subtotal(unit, meter.watch(0.0))
        };
        for unit in plan.layer_units().map(|units| (units.start + 3 * units.end) / 4) {
            let searched = subtotal(unit, Kernel::Search);
            for backend in Backend::available() {
                assert_eq!(
                    subtotal(unit, Kernel::Join(backend, AMPLE)),
                    searched,
                    "n={n} unit {unit}"
                );
            }
        }
    }
}

#[test]
fn every_slice_holds_the_listed_solutions_with_its_rows() {
    for n in 0..=10 {
        let mut listed = vec![0; 1 << n];
        for solution in solutions(n).unwrap() {
            let even = (0..).zip(solution.rows()).filter(|(column, row)| (column + *row) % 2 == 0);
            listed[even.map(|(_, row)| 1 << row).sum::<usize>()] += 3;
        }
        let kernels = [Kernel::Search, Kernel::Join(Backend::available().next().unwrap(), AMPLE)];
        for (rows, kernel) in itertools::iproduct!(0..1u32 << n, kernels) {
            let counted: u128 =
                subtotals(Units::slice(Size::new(n).unwrap(), rows), kernel).iter().sum();
            assert_eq!(
                counted,
                listed[rows as usize],
                "n={n} rows {:?}",
                ones(rows).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn default_plans_are_sound_on_every_board() {
    for n in 0..=32 {
        let size = Board::free(Size::new(n).unwrap());
        for plan in [Plan::for_speed(size, 64), Plan::for_saving(size, 0)] {
            assert_eq!(Plan::checked(size, plan.grids.clone()), Some(plan));
        }
    }
}

#[test]
fn a_plan_that_would_lose_or_repeat_terms_is_refused() {
    let Plan { board: size, grids } = Plan::for_saving(Board::free(Size::new(12).unwrap()), 0);
    let with_last = |last| [&grids[..grids.len() - 1], &[last]].concat();
    let last = grids[grids.len() - 1];
    assert_eq!(Plan::checked(size, grids[1..].to_vec()), None);
    assert_eq!(Plan::checked(size, [&grids[..], &[last]].concat()), None);
    assert_eq!(Plan::checked(size, with_last(Grid { k: 40, ..last })), None);
    assert_eq!(Plan::checked(size, with_last(Grid { b_cells: 1, ..last })), None);
    assert_eq!(Plan::checked(size, with_last(Grid { a_cells: 0, b_cells: 0, ..last })), None);
    assert_eq!(Plan::checked(size, with_last(Grid { a_cells: 99, b_cells: 99, ..last })), None);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_budget_changes_a_subtotal(n in 8..=14u32, block_bits in 7..20u32, spare in 0..30_000u64) {
        let plan = Plan::for_speed(Board::free(Size::new(n).unwrap()), 1);
        let backend = Backend::available().next().unwrap();
        let tight = Budget { block: 1 << block_bits, thread: (1 << 20) + spare };
        prop_assert_eq!(
            subtotals(Units::new(plan.clone()), Kernel::Join(backend, tight)),
            subtotals(Units::new(plan), Kernel::Join(backend, AMPLE))
        );
    }
}
