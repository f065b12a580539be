//! No result takes the place of a file that the user would miss.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use tempfile::{TempDir, tempdir};

use super::*;

/// Each is completed by the name of the file for its result.
const NAMING: [&str; 3] =
    ["audit q.nq --out", "merge q.nq --report", "regress ./old ./old --count 8 --out"];

/// A folder with a checkpoint, a program, some notes, and the sweeps of two releases.
fn folder() -> TempDir {
    let folder = tempdir().unwrap();
    executable(&folder.path().join("old"), r#"echo '{"solutions":"92","seconds":1}'"#);
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    let copy = format!(
        "cp '{fixtures}/format-2/12-finished.nq' q.nq && cp -R '{fixtures}/results-0.1' a && \
         cp -R '{fixtures}/results-0.2' b && echo mine >notes.md"
    );
    in_shell(folder.path(), &copy).out(0);
    folder
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files(&path),
    };
    paths.flat_map(within).collect()
}

/// Asserts that after the `preparation` the `script` fails with these `words`, and changes no file.
#[track_caller]
fn refused(preparation: &str, script: &str, words: &str) -> String {
    let folder = folder();
    in_shell(folder.path(), preparation).out(0);
    let before = files(folder.path());
    let out = in_shell(folder.path(), script).says(1, &[words]);
    assert!(files(folder.path()) == before, "{script}");
    out
}

#[test]
fn a_checkpoint_and_the_runs_of_a_sweep_are_refused_before_the_work() {
    let preparation = r"cat notes.md q.nq >other; ln -s other link; tail -n 2 b/runs.csv >headless
        { echo 'My night'; tr , ';' <b/runs.csv; } | iconv -t UTF-16 >night.txt";
    for command in NAMING {
        for (name, words) in [
            ("q.nq", "is a checkpoint"),
            ("link", "is a checkpoint"),
            ("b/runs.csv", "runs of a sweep"),
            ("night.txt", "runs of a sweep"),
            ("headless", "runs of a sweep"),
            ("b", "is a folder"),
            ("missing/file", "no file can be created"),
        ] {
            assert_eq!(refused(preparation, &format!("\"$0\" {command} {name}"), words), "");
        }
    }
    refused("", r#""$0" merge /dev/stdin --report /dev/stdin <q.nq"#, "is a checkpoint");
    refused("", r#"GITHUB_STEP_SUMMARY=q.nq "$0" regress ./old"#, "is a checkpoint");
}

#[test]
fn an_input_is_never_replaced() {
    for (preparation, script) in [
        ("", r#""$0" regress ./old --out old"#),
        ("ln old new", r#""$0" regress true ./old --out new"#),
        ("", r#"PATH=$PWD:$PATH; cd a; "$0" regress old --out ../old"#),
        ("", r#""$0" regress ./old --count='--board=notes.md' --out notes.md"#),
        (r#""$0" audit q.nq --out a.json"#, r#""$0" merge q.nq --audit a.json --report a.json"#),
        ("cp b/runs.csv b/report.md", r#""$0" report b/report.md"#),
        ("cp b/runs.csv b/compare.md", r#""$0" report b/compare.md --against b"#),
    ] {
        refused(preparation, script, "an input of this command");
    }
}

#[test]
fn a_failure_leaves_the_earlier_file_whole_and_nothing_else() {
    refused("", r#""$0" regress ./typo --out notes.md"#, "cannot start");
    for command in NAMING {
        refused("", &format!("ulimit -f 0; \"$0\" {command} notes.md"), "cannot write to notes.md");
    }
    refused("ln notes.md twin", r#"ulimit -f 0; "$0" audit q.nq --out twin"#, "cannot write");
    refused("", r#"ulimit -f 0; "$0" report b"#, "cannot write to b/report.md");
}

#[test]
fn a_named_file_is_replaced_and_keeps_its_links_and_permissions() {
    for command in NAMING {
        let folder = folder();
        let script = format!(
            "set -e; umask 022; chmod 640 notes.md; ln -s ../notes.md a/soft; ln -s made dangling
            seq 9999 >one; ln one two
            for name in a/soft a/soft dangling two; do \"$0\" {command} $name; done
            test -L a/soft -a -L dangling -a one -ef two"
        );
        in_shell(folder.path(), &script).out(0);
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        for text in ["notes.md", "made", "one"].map(read) {
            assert!(text.len() > 100 && !text.contains("9998\n"), "{command}: {text}");
        }
        let mode = |name| folder.path().join(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(["notes.md", "made"].map(mode), [0o640, 0o644]);
    }
}

#[test]
fn a_stream_gets_the_result_along_with_what_else_it_has() {
    for script in [
        r#""$0" merge q.nq --report /dev/stdout | cat >>notes.md"#,
        r#""$0" merge q.nq --report /dev/stdout >>notes.md"#,
        r#"{ echo mine; "$0" merge q.nq --report /dev/stdout; } >notes.md"#,
        r#""$0" merge q.nq --report /dev/fd/3 3>>notes.md >&3"#,
        r#""$0" merge q.nq --report /dev/fd/3 3>>notes.md >out; cat out >>notes.md"#,
    ] {
        let folder = folder();
        in_shell(folder.path(), script).out(0);
        let text = fs::read_to_string(folder.path().join("notes.md")).unwrap();
        assert!(
            text.starts_with("mine\n# Q(12)") && text.contains("\nQ(12) = 14,200\n"),
            "{script}"
        );
    }
}

#[test]
fn a_result_for_a_reader_that_has_gone_is_no_failure() {
    run_unread(folder().path(), "audit q.nq --out /dev/stdout").out(0);
}

#[test]
fn a_name_that_the_program_chose_keeps_what_the_user_wrote() {
    let sweep = r#""$0" sweep --sizes 6 -t 1 --methods array --repeats 1 --out b"#;
    let (report, compare) = (r#""$0" report b"#, r#""$0" report a --against b"#);
    for (change, commands) in [
        ("cp notes.md b/report.md", &[sweep, report][..]),
        (r#""$0" report b; echo 'So it scales well.' >>b/report.md"#, &[sweep, report]),
        ("echo '<svg width=\"9\"></svg>' >b/time.svg", &[sweep, report]),
        ("ln -sf ../notes.md b/speedup.svg", &[sweep, report]),
        (r#""$0" report b; sed -i.old '3s/$/ A backup ran./' b/report.md"#, &[report]),
        (r#""$0" report b; sed -i.old 's/log scale/logarithmic/' b/time.svg"#, &[report]),
        ("cp notes.md b/compare.md", &[compare]),
        ("cp notes.md b/compare.svg", &[compare]),
    ] {
        commands.iter().for_each(|command| _ = refused(change, command, "Rename or move it"));
    }
    refused("printf 'ran on Monday' >>b/runs.csv", sweep, "n is 'ran on Monday'");
}

#[test]
fn the_results_of_every_release_are_made_again_and_those_without_a_checksum_are_kept() {
    let folder = folder();
    in_shell(folder.path(), r"sed -i.old 's/^## .*/& ran while the fan was off/' b/report.md")
        .out(0);
    let before = files(folder.path());
    for _ in 0..2 {
        for arguments in ["report a", "report b", "report a --against b", "report b --against a"] {
            run_in(folder.path(), arguments).out(0);
        }
    }
    let after = files(folder.path());
    for name in ["a/report.md", "a/time.svg", "a/speedup.svg", "b/report.md", "b/compare.md"] {
        let [path, kept, again] =
            ["", ".original", ".original-2"].map(|end| folder.path().join(format!("{name}{end}")));
        assert!(after[&path] != before[&path] && after[&kept] == before[&path], "{name}");
        assert!(!again.exists(), "{name}");
    }
}
