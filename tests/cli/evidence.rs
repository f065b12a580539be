//! Audits, reports and plans for a record attempt.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use super::*;

const FINISHED: &str = include_str!("../fixtures/format-1/12-finished.nq");

/// The first `lines` of the finished file, with the subtotal of the last raised by 3.
fn falsified(lines: usize) -> String {
    let seal = FINISHED.lines().find_map(|line| line.strip_prefix("end ")).unwrap();
    let mut lines: Vec<&str> = FINISHED.lines().take(lines).collect();
    let old: Vec<&str> = lines.pop().unwrap().split(' ').collect();
    let fields = format!("{} {} 0 0", old[0], old[1].parse::<u64>().unwrap() + 3);
    let checksum = crc32fast::hash(format!("{seal} {fields}").as_bytes());
    format!("{}\n{fields} {checksum:08x}\n", lines.join("\n"))
}

#[test]
fn a_wrong_record_fails_the_audit_and_later_merges_even_if_nobody_reads() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    fs::write(folder.path().join("q.nq"), falsified(11)).unwrap();
    let out = run("audit q.nq --out a.json").says(1, &["1 wrong unit"]);
    assert!(out.contains("q.nq line 11") && out.contains("cannot be trusted"), "{out}");
    run("merge q.nq --audit a.json").says(1, &["is recorded as", "a.json"]);

    for (arguments, status) in [("audit q.nq", 1), ("merge q.nq", 3)] {
        run_unread(folder.path(), arguments).out(status);
    }
}

#[test]
fn an_audit_says_what_it_shows_and_whether_it_is_a_second_opinion() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    fs::write(folder.path().join("12.nq"), FINISHED).unwrap();
    run("8 --checkpoint 8.nq --method color-search").out(0);
    for (arguments, words) in [
        ("audit 12.nq --sample 59", "With 95% confidence fewer than 1 unit in 20 is wrong"),
        ("audit 12.nq --sample 99", "Every recorded unit is confirmed, on that assumption"),
        ("audit 12.nq --sample 2", "too few"),
        ("audit 12.nq --unit 3,4 --unit 5", "chosen by hand"),
        ("audit 12.nq --method color-join", "may have been this one"),
        ("audit 12.nq", "unless they were counted with --method color-stars"),
        ("audit 8.nq --unit 0 --method color-search", "the method that made the record"),
        ("audit 8.nq --sample 99", "Every recorded unit is confirmed."),
    ] {
        let out = run(arguments).out(0);
        assert!(out.contains(words), "{arguments}: {out}");
    }
    for same in [
        "audit 8.nq --sample 99 --method color-search",
        "audit 12.nq --sample 99 --method color-join",
    ] {
        let out = run(same).out(0);
        assert!(out.contains("the same subtotal again") && !out.contains("confirmed"), "{out}");
    }
    assert!(!run("audit 8.nq").out(0).contains("the method that made"));
    assert_eq!(run("audit 12.nq --unit 5,3 --json").json(0)["checked"], json!([3, 5]));
    run("audit 12.nq --unit 72").says(1, &["no record of unit 72"]);

    run("2 --checkpoint 2.nq").out(0);
    run("audit 2.nq").out(0);
}

#[test]
fn a_report_names_the_total_the_runs_and_the_audits() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    run("11 --shard 1/2 --checkpoint 1.nq --method color-join").out(0);
    run("11 --shard 2/2 --checkpoint [2].nq --method color-join").out(0);
    run("audit 1.nq [2].nq --sample 5 --method color-search --out a.json").out(0);
    let out = run("merge 1.nq [2].nq --report r.md --audit a.json a.json").out(0);
    assert!(out.contains("by color-join in 2 runs") && out.contains("matches the pub"), "{out}");
    let page = fs::read_to_string(folder.path().join("r.md")).unwrap();
    for words in [
        "# Q(11) = 2,680",
        "\nn 11\n",
        "core-hours",
        "5 more by audits",
        r"| \[2\].nq | 2/2 |",
        "set -- 1.nq '[2].nq'",
        "nq-par 11 --shard 1/2 --checkpoint \"$again/shard.nq\"",
    ] {
        assert!(page.contains(words), "{words} in {page}");
    }

    run("merge 1.nq --audit r.md").says(1, &["r.md", "audit --out"]);
    run("8 --checkpoint 8.nq").out(0);
    run("merge 8.nq --audit a.json").says(1, &["another plan"]);
    assert_eq!(run("merge 1.nq [2].nq --json").json(0)["published"], "matches");
}

#[test]
fn an_estimate_plans_the_units_the_files_and_the_shards() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    let plan = run("estimate 14 --checkpointed --job-time 1h --json").json(0);
    run("14 --checkpoint q.nq").out(0);
    assert_eq!(plan["units"], run("merge q.nq --json").json(0)["units"]);
    let bytes = fs::metadata(folder.path().join("q.nq")).unwrap().len();
    assert!((bytes / 2..bytes * 2).contains(&plan["file_bytes"].as_u64().unwrap()), "{plan}");
    assert_eq!((&plan["shards"], &plan["audit_sampled"]), (&json!(1), &json!(true)));
    assert!(plan["full_audit_core_seconds"].as_f64() > Some(0.0), "{plan}");
    assert!(run("estimate 19 --checkpointed --job-time 0.05 -t 1 --json").json(0)["shards"] != 1);
    assert_eq!(run("estimate 2 --checkpointed -q").out(0), "0.000\n");
}

#[test]
fn an_audit_is_saved_in_shards_and_says_how_much_it_covers() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    run("12 --checkpoint q.nq").out(0);
    let out = run("audit q.nq --all").out(0);
    assert!(
        out.contains("hold 100% of") && out.contains("Every recorded unit is confirmed"),
        "{out}"
    );

    // With a checkpoint the seed is fixed, so the shards part one sample.
    let shards = ["1/2 --checkpoint 1.nq", "2/2 --checkpoint 2.nq"]
        .map(|shard| run_in(folder.path(), &format!("audit q.nq --json --shard {shard}")).json(0));
    let whole = run("audit q.nq --seed 0 --json").json(0);
    let share = |audit: &serde_json::Value| audit["share"].as_f64().unwrap();
    assert!((share(&shards[0]) + share(&shards[1]) - share(&whole)).abs() < 1e-12);
    assert_eq!(run("merge q.nq 1.nq 2.nq --json").json(0)["units_confirmed"], 10);
    assert!(
        run("audit q.nq --shard 1/2 --checkpoint 1.nq").out(0).contains("shard 1/2 of the audit")
    );

    run("12 --checkpoint q.nq --redo 3,4").says(0, &["q.nq.damaged", "with 13 units saved"]);
    run("12 --checkpoint q.nq --redo 15").says(1, &["unit 15"]);
    run("audit q.nq --checkpoint q.nq").says(1, &["save the audit to another"]);
}
