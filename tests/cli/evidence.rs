//! Audits, reports and plans for a record attempt.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use super::*;

const FINISHED: &str = include_str!("../fixtures/format-1/12-finished.nq");

/// The first `lines` of a file, with the subtotal of the last raised by 3.
fn falsified(text: &str, lines: usize) -> String {
    let seal = text.lines().find_map(|line| line.strip_prefix("end ")).unwrap();
    let mut lines: Vec<&str> = text.lines().take(lines).collect();
    let old: Vec<&str> = lines.pop().unwrap().split(' ').collect();
    let thirds = old[1].parse::<u64>().unwrap() + 3;
    let fields = format!("{} {thirds} {}", old[0], old[2..old.len() - 1].join(" "));
    let checksum = crc32fast::hash(format!("{seal} {fields}").as_bytes());
    format!("{}\n{fields} {checksum:08x}\n", lines.join("\n"))
}

#[track_caller]
fn assert_has(text: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{phrases:?} in {text}");
}

/// Two shards of 168 units in all, on a board that has no published count to give a fault away.
fn shards_with_a_wrong_record_in_the_second() -> TempDir {
    let folder = tempdir().unwrap();
    for shard in [1, 2] {
        let count = format!("12 --block 0,0 --grid 99 --shard {shard}/2 --checkpoint {shard}.nq");
        run_in(folder.path(), &count).out(0);
    }
    let second = read(&folder, "2.nq");
    fs::write(folder.path().join("2.nq"), falsified(&second, second.lines().count())).unwrap();
    folder
}

#[test]
fn a_wrong_record_fails_the_audit_and_later_merges_even_if_nobody_reads() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    fs::write(folder.path().join("q.nq"), falsified(FINISHED, 11)).unwrap();
    let out = run("audit q.nq --out a.json").says(1, &["1 wrong unit"]);
    assert!(out.contains("q.nq line 11") && out.contains("cannot be trusted"), "{out}");
    run("merge q.nq --audit a.json").says(1, &["is recorded as", "a.json"]);

    for (arguments, status) in [("audit q.nq", 1), ("merge q.nq", 3)] {
        run_unread(folder.path(), arguments).out(status);
    }
}

#[cfg(unix)]
#[test]
fn a_conflict_with_a_record_in_a_pipe_does_not_name_one_line_twice() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("right.nq"), FINISHED).unwrap();
    fs::write(folder.path().join("wrong.nq"), falsified(FINISHED, 11)).unwrap();
    in_shell(folder.path(), r#"cat right.nq | "$0" merge /dev/stdin wrong.nq"#)
        .says(1, &["wrong or disputed", "is a pipe"]);
}

#[test]
fn an_audit_says_what_it_shows_and_whether_it_is_a_second_opinion() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    fs::write(folder.path().join("12.nq"), FINISHED).unwrap();
    run("8 --checkpoint 8.nq --method color-search").out(0);
    for (arguments, words) in [
        ("audit 12.nq --sample 59", "1 unit in 20 is wrong, unless the method is at fault"),
        ("audit 12.nq --sample 2", "too few"),
        ("audit 12.nq --unit 3,4 --unit 5", "chosen by hand"),
        ("audit 12.nq", "may have been the same both times: 10 units"),
        ("audit 8.nq --unit 0 --method color-search", "the method that made the record"),
        ("audit 8.nq --sample 99", "Every unit of the count is confirmed."),
    ] {
        let out = run(arguments).out(0);
        assert!(out.contains(words), "{arguments}: {out}");
    }
    for same in ["audit 8.nq --all --method color-search", "audit 12.nq --all"] {
        let out = run(same).out(0);
        assert!(out.contains("the same subtotal again") && !out.contains("is confirmed"), "{out}");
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
    let page = read(&folder, "r.md");
    assert_has(
        &page,
        &[
            "# Q(11) = 2,680\n\nThe total matches the published value, from OEIS A000170.",
            "    n 11\n",
            "core-hours",
            "has confirmed 5 of 28.",
            r"| \[2\].nq |   2/2 |",
            "set -- 1.nq '[2].nq'",
            "nq-par 11 --shard 1/2 --checkpoint \"$again/shard.nq\"",
        ],
    );
    let (opening, _) = page.split_once("## The files").unwrap();
    assert!(!opening.contains("third") && !opening.contains("layer"), "{opening}");
    for name in ["1.nq", "[2].nq", "a.json"] {
        let sum = Sha256::digest(read(&folder, name)).into_iter().map(|byte| format!("{byte:02x}"));
        assert_has(&page, &[&String::from_iter(sum)]);
    }

    run("merge 1.nq --report r.md").says(3, &["r.md is left as it was"]);
    assert_eq!(read(&folder, "r.md"), page);
    run("merge 1.nq [2].nq --report -").out(0);
    run("merge 1.nq --report -").says(3, &["- is left as it was"]);
    let units_of_report = |files: &str| {
        run_in(folder.path(), &format!("merge {files} --report part.md")).out(3);
        read(&folder, "part.md").lines().next().unwrap().to_owned()
    };
    run("11 --shard 1/9 --checkpoint 9.nq").out(0);
    let [few, more, kept] = ["9.nq", "1.nq", "9.nq"].map(units_of_report);
    assert!(few != more && more == kept, "{few}, {more}, {kept}");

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
    assert!(run("estimate 19 --checkpointed --job-time 0.05s -t 1 --json").json(0)["shards"] != 1);
    assert_eq!(run("estimate 2 --checkpointed -q").out(0), "0.000\n");
}

#[test]
fn an_audit_is_saved_in_shards_and_says_how_much_it_covers() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    run("12 --checkpoint q.nq").out(0);
    let out = run("audit q.nq --all").out(0);
    assert!(
        out.contains("hold 100% of") && out.contains("Every unit of the count is confirmed"),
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

#[test]
fn a_report_claims_nothing_for_a_shard_that_no_audit_saw() {
    let folder = shards_with_a_wrong_record_in_the_second();
    let run = |arguments| run_in(folder.path(), arguments);
    for (audit, claims) in [
        ("audit 1.nq --all --out a.json", ["confirmed 84 of 168", "nothing of the other 84"]),
        ("audit 1.nq --sample 59 --out a.json", ["only 84 of the 168", "nothing of the other 84"]),
    ] {
        assert_has(&run(audit).out(0), &claims[1..]);
        run("merge 1.nq 2.nq --audit a.json --report r.md").out(0);
        let page = read(&folder, "r.md");
        assert_has(&page, &claims);
        assert_has(&page, &["# n=12 with 1 closed square has", "    #...........\n", "12 --board"]);
        assert!(!["Every", "100%", "Q("].iter().any(|claim| page.contains(claim)), "{page}");
    }
}

#[test]
fn a_report_says_what_became_of_a_wrong_unit() {
    let folder = shards_with_a_wrong_record_in_the_second();
    let run = |arguments: &str| run_in(folder.path(), arguments);
    let unit = &run("audit 1.nq 2.nq --all --out a.json --json").json(1)["wrong"][0]["unit"];
    run("merge 1.nq 2.nq --audit a.json").says(1, &[&format!("--redo {unit}")]);
    run("merge 1.nq --audit a.json --report r.md").out(3);
    assert_has(&read(&folder, "r.md"), &["1 wrong unit of which the merged files have no record"]);

    run(&format!("12 --block 0,0 --shard 2/2 --checkpoint 2.nq --redo {unit}")).out(0);
    run("merge 1.nq 2.nq --audit a.json --report r.md").out(0);
    let claims =
        ["confirmed 168 of 168", "1 wrong unit for which the merged files now", "\" --all\n"];
    assert_has(&read(&folder, "r.md"), &claims);
}

#[test]
fn both_kinds_of_audit_file_confirm_the_same_units() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments);
    fs::write(folder.path().join("q.nq"), FINISHED).unwrap();
    run("audit q.nq --all --checkpoint a.nq --out a.json").out(0);
    run("audit q.nq --all --checkpoint b.nq --out b.json --method color-join").out(0);
    for one in ["a.nq", "--audit a.json", "a.nq --audit a.json"] {
        let out = run(&format!("merge q.nq {one}")).out(0);
        assert!(out.contains("both times: 72 units") && !out.contains("Confirmed"), "{out}");
    }
    for two in ["a.nq b.nq", "--audit a.json b.json", "b.nq --audit a.json", "a.nq --audit b.json"]
    {
        assert_eq!(run(&format!("merge q.nq {two} --json")).json(0)["units_confirmed"], 72);
    }
}

#[test]
fn the_audits_of_earlier_releases_still_confirm_their_units() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/audits");
    for audit in ["--audit 0.2.json", "--audit 0.3.json", "0.3.nq"] {
        let merge = format!("merge ../format-2/12-finished.nq {audit} --json");
        assert_eq!(run_in(&fixtures, &merge).json(0)["units_confirmed"], 5, "{audit}");
    }
}

#[test]
fn a_sample_gives_no_bound_for_units_that_were_not_merged() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    fs::write(folder.path().join("q.nq"), FINISHED).unwrap();
    assert_has(&run("audit q.nq --checkpoint a.nq --out a.json").out(0), &["95%"]);
    run("merge a.nq --audit a.json --report r.md").out(3);
    let page = read(&folder, "r.md");
    assert!(page.contains("gives no bound") && !page.contains("95%"), "{page}");
}

#[test]
fn a_saved_audit_refuses_a_shard_of_the_count_as_its_file() {
    let folder = shards_with_a_wrong_record_in_the_second();
    let run = |arguments: &str| run_in(folder.path(), arguments);
    let first = read(&folder, "1.nq");
    fs::write(folder.path().join("copy.nq"), &first).unwrap();
    for files in ["1.nq 2.nq", "2.nq", "1.nq 2.nq copy.nq", "1.nq 2.nq --redo 0"] {
        run(&format!("audit {files} --all --shard 1/2 --checkpoint 1.nq"))
            .says(1, &["1.nq: this is a count's own file"]);
        assert_eq!(read(&folder, "1.nq"), first);
    }
    run("audit 2.nq --all --shard 1/2 --checkpoint a.nq").says(3, &["no unit of shard 1/2"]);
}

#[test]
fn a_stopped_audit_replaces_only_what_it_carries_on() {
    let folder = tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), arguments);
    // The third method would take many seconds for these units.
    let stopped =
        |more| run(&format!("audit q.nq --all --method color-search --time-limit 1ms {more}"));
    run("20 --shard 1/10 --checkpoint q.nq").out(0);
    stopped("--out a.json").out(3);
    assert_has(&read(&folder, "a.json"), &["\"complete\":false"]);

    run("audit q.nq --sample 1 --method color-stars --out a.json").out(0);
    let finished = read(&folder, "a.json");
    stopped("--out a.json").says(3, &["a.json is left as it was"]);
    stopped("--out a.json --checkpoint a.nq").says(3, &["left as it was", "holds 0 of "]);
    assert_eq!(read(&folder, "a.json"), finished);
}

#[cfg(target_os = "linux")]
#[test]
fn the_script_of_a_report_runs_after_an_audit_of_very_many_units() {
    let folder = tempdir().unwrap();
    let run = |arguments| run_in(folder.path(), arguments);
    run("13 --block 0,0 --grid 99 --shard 1/2 --checkpoint 1.nq").out(0);
    run("13 --block 0,0 --grid 99 --shard 2/2 --checkpoint 2.nq").out(0);
    run("audit 1.nq --all --out a.json").out(0);
    run("merge 1.nq 2.nq --audit a.json --report r.md").out(0);
    let script = "sed -n '/^## To repeat/,/^## The runs/s/^    //p' r.md >again.sh
        TMPDIR=$PWD PATH=${0%/*}:$PATH sh -e again.sh";
    assert!(in_shell(folder.path(), script).out(0).matches("Recomputed").count() > 2);
    assert!(read(&folder, "again.sh").lines().all(|line| line.len() < 10_000));
}
