//! A report says what it rests on, and leaves out what says nothing.

use std::fs;

use itertools::Itertools;
use tempfile::{TempDir, tempdir};

use super::*;

const HEADER: &str = "n,method,simd,threads,repeat,status,solutions,seconds,cpu_seconds,cores";

fn with_runs(rows: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("runs.csv"), format!("{HEADER}\n{}\n", rows.join("\n"))).unwrap();
    folder
}

#[test]
fn runs_that_did_not_get_their_cores_are_marked() {
    let one = "8,array,portable,1,1,ok,92,3.3,3.3,2";
    // More threads than cores are no sign of it, and a very short run shows nothing.
    let others =
        ["8,array,portable,4,1,ok,92,1.7,3.3,2", "7,array,portable,2,1,ok,40,0.01,0.001,2"];
    let quiet = run_in(with_runs(&[one, others[0], others[1]]).path(), "report .").out(0);
    assert!(!quiet.contains('!'), "{quiet}");
    let folder = with_runs(&[one, "8,array,portable,2,1,ok,92,3.13,2.38,2"]);
    let busy = run_in(folder.path(), "report .").out(0);
    assert!(busy.contains("did not get their cores: they had as little as 38%"), "{busy}");
    assert!(busy.replace(' ', "").contains("|8|2|1|3.1300!|2.3800|1.05|53%|"), "{busy}");
    assert!(run_in(folder.path(), "report . --against .").out(0).contains("New: The runs marked"));
    let point = &run_in(folder.path(), "report . --json").json(0)["series"][0]["points"][1];
    assert!(point["cpu_seconds"] == 2.38 && point["cpu_share"] == 2.38 / 6.26, "{point}");
}

#[test]
fn a_timeout_has_a_mark_and_the_ideal_line_ends_its_climb_at_the_cores() {
    let rows = [1, 2, 4].map(|threads| format!("8,array,portable,{threads},1,ok,92,1,,2"));
    let folder = with_runs(&[&rows.join("\n"), "9,array,portable,1,1,timeout,,900,,2"]);
    run_in(folder.path(), "report .").out(0);
    // One triangle is in the legend.
    assert_eq!(read(&folder, "time.svg").matches("<polygon").count(), 2);
    let plot = read(&folder, "speedup.svg");
    let ideal = plot.lines().find(|line| line.starts_with("<polyline") && line.contains("#B4B4B4"));
    let points = ideal.unwrap().split('"').nth_back(1).unwrap().split_whitespace();
    let heights = points.map(|point| point.split_once(',').unwrap().1).collect_vec();
    assert!(
        heights.len() == 4 && heights[0] != heights[1] && heights[1..].iter().all_equal(),
        "{heights:?}"
    );
}

#[test]
fn one_thread_gets_no_speed_up_and_nothing_unknown_is_shown() {
    let folder = with_runs(&["8,a,external,1,1,ok,92,1,,2", "8,a,external,2,1,ok,92,1,,2"]);
    run_in(folder.path(), "report .").says(0, &["speedup.svg"]);
    fs::write(folder.path().join("runs.csv"), format!("{HEADER}\n8,a,external,1,1,ok,92,1,,2\n"))
        .unwrap();
    run_in(folder.path(), "report .").out(0);
    let page = read(&folder, "report.md").to_lowercase();
    for word in ["speed", "efficiency", "memory", "version", "unknown", "spread", "cpu"] {
        assert!(!page.contains(word), "{word} in {page}");
    }
    assert!(!folder.path().join("speedup.svg").exists());
}

#[test]
fn a_sweep_is_reported_as_unfinished_until_it_ends() {
    let folder = tempdir().unwrap();
    let sweep = "sweep --sizes 4,32 -t 1 --methods array --repeats 3 --out .";
    run_in(folder.path(), "sweep --sizes 4 -t 1 --methods array --repeats 1 --out .")
        .says(0, &["run 1 of 1"]);
    let mut child = command(folder.path(), sweep).spawn().unwrap();
    let progress = folder.path().join("runs.csv.progress");
    wait_until(|| progress.exists());
    child.kill().unwrap();
    ended(child).says(if cfg!(windows) { 1 } else { 137 }, &["Up to 5 runs to do, of 6"]);
    let report = run_in(folder.path(), "report .").out(0);
    assert!(report.contains("The last sweep is unfinished, at 1 of 6 runs."), "{report}");
    let json = run_in(folder.path(), &sweep.replace("4,32", "4 --json")).json(0);
    assert!(json["unfinished"].is_null() && !progress.exists(), "{json}");

    fs::write(&progress, "my notes").unwrap();
    run_in(folder.path(), sweep).says(1, &["runs.csv.progress", "delete it"]);
    assert_eq!(read(&folder, "runs.csv.progress"), "my notes");
}

#[cfg(unix)]
#[test]
fn the_report_of_pushes_opens_with_their_budgets_and_largest_boards() {
    let folder = tempdir().unwrap();
    let push = |name: &str, hangs_at: u32, options: &str| {
        let total = r#"echo 0 0 0 2 10 4 41 | cut -d' ' -f"$1""#;
        executable(
            &folder.path().join(name),
            &format!("[ $1 -lt {hangs_at} ] || sleep 600; {total}"),
        );
        let push = format!("push --out . --solver '{name}=./{name} {{n}}' {options}");
        let push = if options.contains("--from") { push } else { push + " --from 4" };
        in_shell(folder.path(), &format!(r#""$0" {push}"#))
    };
    assert_eq!(
        push("v0", 4, "--budget 0.1 -q").says(0, &["No board was counted within 100ms."]),
        ""
    );
    push("v1", 5, "--budget 2s").out(0);
    // It counts nothing, which takes nothing away from the push before it.
    push("v1", 5, "--budget 2s --from 6 --time-limit 0.05").out(3);
    push("v2", 6, "--time-limit 2s").out(3);
    push("v3", 9, "").says(1, &["v3 is wrong at n=7"]);
    let report = run_in(folder.path(), "report .").out(0);
    let lines = report.lines().map(|line| line.replace(' ', "")).collect_vec();
    assert_eq!(lines[2], "|solver|budget|largestn|solutions|seconds|threads|");
    for (line, start) in
        lines[4..].iter().zip(["|v0|100ms|none|", "|v1|2s|4|2|0.", "|v2|5m|5,thenstopped|10|0."])
    {
        assert!(line.starts_with(start), "{report}");
    }
    assert!(lines[7].starts_with("|v3|5m|6,thenstopped|4|"), "{report}");
    assert!(report.contains("v3 gave a wrong answer at n=7"), "{report}");

    fs::remove_file(folder.path().join("runs.csv")).unwrap();
    push("v3", 9, "").out(1);
    assert_eq!(
        run_in(folder.path(), "report . --json").json(0)["pushes"].as_array().unwrap().len(),
        1
    );
}
