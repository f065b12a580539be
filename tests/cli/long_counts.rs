use std::fs;

use serde_json::json;
use tempfile::tempdir;

use super::*;

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

#[test]
fn a_count_that_is_killed_again_and_again_reaches_the_exact_total() {
    let folder = tempdir().unwrap();
    let (path, mut random) = (folder.path().join("q.nq"), fastrand::Rng::with_seed(8));
    let mut kills = 0;
    for round in 0..40 {
        let method = ["color-join", "color-search", "color-stars"][round % 3];
        let arguments =
            format!("15 --checkpoint q.nq --grid 40 -t {} --method {method}", random.u32(1..4));
        let mut child = command(folder.path(), &arguments).spawn().unwrap();
        // Some are killed as they start, and the others once the file has grown by so much.
        let goal = length(&path) + random.u64(0..3000).saturating_sub(500);
        wait_until(|| length(&path) >= goal || child.try_wait().unwrap().is_some());
        std::thread::sleep(Duration::from_micros(random.u64(0..5000)));
        child.kill().unwrap();
        kills += u32::from(!child.wait().unwrap().success());
    }
    assert!(kills > 1);
    assert_eq!(run_in(folder.path(), "15 --checkpoint q.nq -q").out(0), "2279184\n");
    assert_eq!(run_in(folder.path(), "merge q.nq -q").out(0), "2279184\n");
}

#[test]
fn shards_give_subtotals_and_only_a_whole_merge_gives_a_count() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    let out = run("14 --shard 2/4 --checkpoint 2.nq").out(0);
    assert!(out.contains("subtotal") && !out.contains("Q("), "{out}");
    let shard = run("14 --shard 1/4 --checkpoint 1.nq --json").json(0);
    assert_eq!((&shard["solutions"], &shard["shard_complete"]), (&json!(null), &json!(true)));

    let out = run("merge 1.nq 2.nq").out(3);
    assert!(out.contains("Unfinished shards, of 4: 3-4") && !out.contains("Q("), "{out}");
    assert_eq!(run("merge 1.nq 2.nq -q").out(3), "");
    assert_eq!(run("merge 2.nq --json").json(3)["unfinished_shards"], json!([1, 3, 4]));

    assert!(run("14 --shard 3/4 --checkpoint 3.nq -q").out(0).ends_with("/3\n"));
    run("14 --shard 4/4 --checkpoint 4.nq").out(0);
    assert!(run("merge 1.nq 2.nq 3.nq 4.nq 1.nq").out(0).starts_with("Q(14) = 365,596\n"));
    assert_eq!(run("merge 1.nq 2.nq 3.nq 4.nq --distinct -q").out(0), "45752\n");
    let audit = run("audit 1.nq 2.nq --sample 7 --seed 5").out(0);
    assert!(
        audit.contains("--seed 5")
            && audit.contains("Recomputed 7 of")
            && audit.contains("0 wrong"),
        "{audit}"
    );
    run("merge 1.nq 5.nq").says(1, &["5.nq", "cannot open"]);
}

#[test]
fn damage_is_reported_with_a_way_on() {
    let folder = tempdir().unwrap();
    let finished = include_str!("../fixtures/format-1/12-finished.nq");
    fs::write(
        folder.path().join("q.nq"),
        finished.replace(finished.lines().nth(8).unwrap(), "oops"),
    )
    .unwrap();
    assert_eq!(
        run_in(folder.path(), "12 --checkpoint q.nq -q").says(1, &["q.nq", "line 9", "--repair"]),
        ""
    );
    let repaired = run_in(folder.path(), "12 --checkpoint q.nq --repair");
    assert!(repaired.says(0, &["q.nq.damaged", "format 2", "Resuming"]).contains("Q(12) = 14,200"));
}

#[test]
fn a_shard_begun_on_another_grid_is_explained() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    assert_eq!(run("14 --shard 1/2 --checkpoint 1.nq --grid 20").err.find("Resuming"), None);
    run("14 --shard 2/2 --checkpoint 2.nq").out(0);
    run("14 --shard 2/2 --checkpoint 2.nq --grid 20").says(0, &["keeps its own grid"]);
    run("merge 1.nq 2.nq")
        .says(1, &["2.nq: its plan differs", "new file, and add --plan-from 1.nq"]);
    fs::write(folder.path().join("empty.nq"), "").unwrap();
    run("14 --shard 1/2 --checkpoint other.nq").out(0);
    run("audit empty.nq 1.nq --shard 1/2 --checkpoint other.nq").says(1, &["--plan-from 1.nq"]);
    run("14 --shard 2/2 --checkpoint new.nq --plan-from 1.nq").out(0);
    assert_eq!(run("merge 1.nq new.nq -q").out(0), "365596\n");
}

#[test]
fn a_second_process_on_the_same_file_is_refused() {
    let folder = tempdir().unwrap();
    let mut first = command(folder.path(), "25 --checkpoint q.nq -t 1").spawn().unwrap();
    wait_until(|| length(&folder.path().join("q.nq")) > 0);
    let (second, status) =
        (run_in(folder.path(), "25 --checkpoint q.nq"), run_in(folder.path(), "merge q.nq"));
    first.kill().unwrap();
    ended(first);
    second.says(1, &["another process is writing"]);
    assert!(status.out(3).contains("incomplete"));
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_grow_stops_the_run_and_still_resumes() {
    let folder = tempdir().unwrap();
    let script = "ulimit -f 1; exec \"$0\" 15 --checkpoint q.nq -q";
    assert_eq!(in_shell(folder.path(), script).says(1, &["q.nq", "cannot write", "resumes"]), "");
    assert_eq!(run_in(folder.path(), "15 --checkpoint q.nq -q").out(0), "2279184\n");
}

#[cfg(unix)]
#[test]
fn a_push_whose_file_cannot_grow_does_not_promise_to_resume() {
    let ended = in_shell(tempdir().unwrap().path(), "ulimit -f 0; exec \"$0\" push --out runs -q");
    assert!(!ended.err.contains("resumes"), "{}", ended.err);
    ended.says(1, &["runs.csv", "cannot write"]);
}

#[cfg(unix)]
#[test]
fn a_repair_or_a_migration_on_a_full_disk_leaves_the_file_as_it_was_and_nothing_else() {
    let folder = tempdir().unwrap();
    let old = include_str!("../fixtures/format-1/13-half-finished.nq");
    // The second has room for the repaired file, but not for the copy of the damaged one.
    let damaged = old.replace(old.lines().nth(12).unwrap(), &"oops".repeat(9000));
    for (text, kibibytes) in [(old, 1), (&damaged, 16)] {
        fs::write(folder.path().join("q.nq"), text).unwrap();
        let script = format!("ulimit -f {kibibytes}; exec \"$0\" 13 --checkpoint q.nq --repair");
        in_shell(folder.path(), &script).says(1, &["q.nq", "cannot write"]);
        assert_eq!(fs::read_to_string(folder.path().join("q.nq")).unwrap(), text);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_file_deleted_under_a_running_count_ends_it() {
    let folder = tempdir().unwrap();
    let child = command(folder.path(), "24 --shard 1/2 --checkpoint s.nq -t 1").spawn().unwrap();
    let path = folder.path().join("s.nq");
    wait_until(|| fs::read_to_string(&path).is_ok_and(|text| text.contains("\nrun ")));
    fs::remove_file(path).unwrap();
    ended(child).says(1, &["s.nq: it was deleted", "s.nq.rescued"]);
}

#[test]
fn a_list_of_a_million_unfinished_shards_is_cut_short() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    run("20 --grid 5000 --shard 1/1000000 --checkpoint 1.nq -t 1").out(0);
    let out = run("merge 1.nq --json").out(3);
    let json: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(out.len() < 100_000 && json["unfinished_count"].as_u64().unwrap() > 10_000);
    assert_eq!(json["unfinished_shards"].as_array().unwrap().len(), 10_000);
}

#[test]
fn work_that_is_saved_is_finished_even_if_nobody_reads() {
    let folder = tempdir().unwrap();
    run_unread(folder.path(), "14 --checkpoint q.nq").out(0);
    assert_eq!(run_in(folder.path(), "merge q.nq -q").out(0), "365596\n");
    for style in ["", "--json"] {
        run_unread(folder.path(), &format!("24 --checkpoint 24.nq --time-limit 0.1 {style}"))
            .out(3);
    }
    run_unread(folder.path(), "push --budget 0.2 --total --from 4 --out a").out(0);
    assert_eq!(run_in(folder.path(), "report a --json").json(0)["series"][0]["points"][0]["n"], 4);
}

#[test]
fn a_stop_says_how_many_units_are_saved() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    run("24 --shard 2/4 --checkpoint a.nq --method color-search --time-limit 1ms")
        .says(3, &["holds 0 of 253 units", "starts from the beginning"]);
    for _ in 0..2 {
        let stopped = run("24 --checkpoint b.nq --grid 30 --time-limit 0.5");
        let merged = run("merge b.nq").out(3);
        let (_, rest) = merged.split_once("incomplete: ").unwrap();
        stopped.says(3, &[&format!("holds {}", rest.split_once(" (").unwrap().0)]);
    }
}

#[test]
fn distinct_solutions_of_shards_are_left_to_the_merge() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    for refused in ["8 --shard 1/1 --checkpoint 1.nq --distinct", "count 8 --distinct --shard 1/2"]
    {
        run(refused).says(2, &["nq-par merge --distinct"]);
    }
    assert!(!folder.path().join("1.nq").exists());
    run("8 --shard 1/1 --checkpoint 1.nq").out(0);
    assert_eq!(run("merge 1.nq --distinct -q").out(0), "12\n");
}
