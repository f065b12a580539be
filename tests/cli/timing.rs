//! `push` and `estimate`. Only what holds on a machine of any speed is asserted.

#[cfg(unix)]
mod regress;
mod reports;
#[cfg(unix)]
mod scripts;

#[cfg(unix)]
use std::io::{BufRead, BufReader};

use super::*;

#[test]
fn push_counts_board_after_board_and_names_the_largest() {
    let json = run("push --budget 1s --total --from 4 --json").json(0);
    let (runs, largest) = (json["runs"].as_array().unwrap(), json["largest"].as_u64().unwrap());
    assert!(runs.iter().map(|run| run["n"].as_u64().unwrap()).eq(4..=largest));
    assert!(runs[0]["solutions"] == "2" && runs.iter().all(|run| run["complete"] == true));
    assert!(json["next_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn push_succeeds_even_if_no_board_fits() {
    let out = run("push --budget 1s --from 30").out(0);
    assert!(out.contains("No board was counted") && out.contains("n=30 would take about"), "{out}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_push_keeps_its_rows() {
    let mut child = command(Path::new("."), "push").spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.nth(1).unwrap();
    assert!(
        first.starts_with(" 8 ") && first.contains(" 92 ") && first.ends_with("matches"),
        "{first}"
    );
    signal(&child, rustix::process::Signal::INT);
    assert!(lines.last().unwrap().contains("before the interruption is n="));
    ended(child).says(130, &["interrupted"]);
}

#[test]
fn an_estimate_has_a_range_and_says_when_it_extrapolates() {
    let json = run("estimate 15 -t 1 --json").json(0);
    let times = ["seconds_low", "seconds", "seconds_high"].map(|name| json[name].as_f64().unwrap());
    assert!(times.is_sorted() && json["core_seconds"].as_f64().unwrap() >= times[1], "{json}");
    // The range is as documented: the same factor either way, of at least 15%. It comes from real
    // samples, and the wall time is the core time shared among the threads.
    let (below, above) = (times[1] / times[0], times[2] / times[1]);
    assert!((below / above - 1.0).abs() < 1e-6 && above >= 1.15, "{json}");
    let threads = json["core_seconds"].as_f64().unwrap() / times[1];
    assert!((threads - json["threads"].as_f64().unwrap()).abs() < 1e-6, "{json}");
    assert!(json["samples"].as_u64().unwrap() >= 24, "{json}");
    assert!(json["memory_bytes"].is_u64() && json["extrapolated"] == false, "{json}");
    assert!(
        run("estimate 30 --method color-search --time-limit 2.5").out(0).contains("Extrapolated")
    );
}

#[test]
fn an_estimate_of_a_saved_count_takes_the_methods_that_a_checkpoint_does() {
    let json = run("estimate 10 --checkpointed --json").json(0);
    assert!(json["method"] == "color-stars" && json["seconds"].as_f64().unwrap() > 0.0, "{json}");
    run("estimate 10 --checkpointed --method bitmask").says(2, &["checkpoint", "bitmask"]);
}

#[test]
fn push_names_its_method_and_saves_rows_that_a_report_reads() {
    let folder = tempfile::tempdir().unwrap();
    let out =
        run_in(folder.path(), "push --budget 0.5 --total --from 4 -t 1 --no-mirror --out a").out(0);
    assert!(out.contains(": bitmask:no-mirror, "), "{out}");
    assert!(out.lines().all(|row| !(row.contains(" 0.000 ") && row.contains("x "))), "{out}");
    let series = &run_in(folder.path(), "report a --json").json(0)["series"][0];
    assert!(series["method"] == "bitmask:no-mirror" && series["points"][0]["n"] == 4, "{series}");
}
