//! `report --against`, on sweeps with made-up times.

use std::fs;

use itertools::Itertools;

use super::*;

/// Rows of n=8 on so many threads. A negative time stands for a timeout.
fn rows(threads: u32, times: &[i32]) -> String {
    let row = |(repeat, seconds): (u32, &i32)| {
        let outcome = if *seconds < 0 { "timeout," } else { "ok,92" };
        format!("8,array,portable,{threads},{repeat},{outcome},{}\n", seconds.abs())
    };
    (1..).zip(times).map(row).join("")
}

fn compare(old: &str, new: &str, options: &str) -> Ended {
    let folder = tempfile::tempdir().unwrap();
    for (name, rows) in [("old.csv", old), ("new.csv", new)] {
        let header = "n,method,simd,threads,repeat,status,solutions,seconds";
        fs::write(folder.path().join(name), format!("{header}\n{rows}")).unwrap();
    }
    let ended = run_in(folder.path(), &format!("report old.csv --against new.csv {options}"));
    assert!(fs::read_to_string(folder.path().join("compare.svg")).unwrap().contains("no change"));
    ended
}

fn verdict(old: &[i32], new: &[i32]) -> serde_json::Value {
    compare(&rows(1, old), &rows(1, new), "--json").json(0)["comparisons"][0]["verdict"].take()
}

#[test]
fn two_sweeps_are_compared_point_by_point() {
    let around = |(threads, median)| rows(threads, &[median - 1, median, median, median + 1]);
    let old = [(1, 10), (2, 10), (3, 10), (4, 10)].map(around).concat();
    let new = [(1, 20), (2, 5), (3, 11), (5, 10)].map(around).concat();
    let out = compare(&old, &new, "").out(0).replace(' ', "");
    for text in [
        "|8|1|2.00|1.73-2.33|slower|97%|10.0000|20.0000|",
        "|8|2|0.50|0.36-0.67|faster|",
        "|8|3|1.10|0.91-1.33|unclear|",
        "oldsweep\n\narray(portable):n=8on4threads",
        "newsweep\n\narray(portable):n=8on5threads",
        "Inall:1faster,1slower,1unclear",
    ] {
        assert!(out.contains(text), "{text} in {out}");
    }
    let json = compare(&old, &new, "--json --fail-above 72.5").json(1);
    assert!(
        json["comparisons"][0]["ratio"] == 2.0 && json["only_new"][0]["threads"] == 5,
        "{json}"
    );
    compare(&old, &new, "--fail-above 73").out(0);
}

#[test]
fn a_back_end_is_compared_with_itself_where_both_sweeps_have_it() {
    let avx2 = |seconds| rows(1, &[seconds; 4]).replace("portable", "avx2");
    let out = compare(&(rows(1, &[10; 4]) + &avx2(4)), &avx2(2), "").out(0).replace(' ', "");
    assert!(out.contains("|8|1|0.50|") && out.contains("1faster,0slower,0unclear"), "{out}");
}

#[test]
fn a_verdict_needs_95_percent_confidence() {
    assert_eq!(verdict(&[10; 3], &[20; 3]), "undecided");
    assert_eq!(verdict(&[10; 3], &[20; 5]), "slower");
    compare(&rows(1, &[10; 3]), &rows(1, &[20; 3]), "--fail-above 5")
        .says(1, &["nothing to judge"]);
}

#[test]
fn a_timeout_counts_as_the_slowest_run() {
    assert_eq!(verdict(&[10; 6], &[9, 9, 9, 9, 9, -900]), "undecided");
    assert_eq!(verdict(&[9, 9, 9, 9, 9, -900], &[10; 6]), "undecided");
    assert_eq!(verdict(&[10; 6], &[20, 20, 20, -900]), "slower");
    assert_eq!(verdict(&[-900; 5], &[10; 5]), "faster");
    assert_eq!(verdict(&[10; 5], &[-5; 5]), "undecided");
    // A sweep does not repeat a timeout. One is too few for a verdict, but must not pass the check.
    let out =
        compare(&rows(1, &[10; 5]), &rows(1, &[-900]), "--fail-above 10").says(1, &["slower"]);
    assert!(out.replace(' ', "").contains("|over90.00|unclear|"), "{out}");
    let json =
        compare(&rows(1, &[10; 5]), &rows(1, &[100, -900]), "--fail-above 10 --json").json(1);
    assert_eq!(json["comparisons"][0]["new"]["timeouts"], 1);
}

#[test]
fn a_timeout_that_was_run_again_under_a_longer_limit_no_longer_counts() {
    // The second time it may end sooner than it was stopped the first time.
    for limit in [2, 12] {
        let new = rows(1, &[-limit]) + &rows(1, &[9; 5]);
        let json = compare(&rows(1, &[10; 5]), &new, "--json").json(0);
        assert_eq!(json["comparisons"][0]["verdict"], "faster");
        assert_eq!(json["comparisons"][0]["new"]["timeouts"], 0);
    }
}

#[test]
fn a_solver_that_crashes_or_was_not_compared_does_not_pass_the_check() {
    let named = |name| rows(1, &[10; 5]).replace("array,portable", &format!("{name},external"));
    let check = |new: String| {
        compare(
            &(rows(1, &[10; 5]) + &named("mine")),
            &(rows(1, &[10; 5]) + &new),
            "--fail-above 10",
        )
    };
    check(named("mine")).out(0);
    let with_a_wrong_run = named("mine") + "9,mine,external,1,1,wrong,,1\n";
    check(with_a_wrong_run).says(1, &["nothing to judge for mine"]);
    check(named("other")).says(1, &["nothing to judge for mine"]);
    check(named("mine").replace("ok,92", "failed,")).says(1, &["mine at n=8 on 1 thread failed"]);
}
