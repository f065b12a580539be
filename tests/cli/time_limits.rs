//! `--time-limit` covers the whole command.

use tempfile::tempdir;

use super::*;

#[test]
fn a_time_limit_ends_a_command_that_waits_for_its_board_or_for_its_reader() {
    for arguments in ["--board -", "solve --board -", "estimate --board -", "solve 100000000"] {
        let mut command = command(Path::new("."), &format!("{arguments} --time-limit 0.05"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let _open_and_silent = (child.stdin.take(), child.stdout.take());
        ended(child).says(3, &["time limit reached"]);
    }
}

#[test]
fn a_count_that_had_no_time_left_for_its_first_solution_is_printed_but_incomplete() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "12 --block a1 --checkpoint q.nq").out(0);
    let late = run_in(folder.path(), "12 --block a1 --checkpoint q.nq --time-limit 1ns");
    assert!(late.says(3, &["first solution"]).starts_with("13,700 solutions"));
}

#[test]
fn a_push_that_its_time_limit_ends_is_incomplete() {
    let json = run("push --budget 100h --time-limit 0.3 --json").json(3);
    assert!(json["runs"].is_array(), "{json}");
}
