//! Signals and time limits, where files and pipes are involved.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use tempfile::tempdir;

use super::*;

fn has_begun(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text.contains("\nrun "))
}

#[test]
fn a_count_saves_and_then_dies_by_the_signal() {
    for which in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = tempdir().unwrap();
        let child = command(folder.path(), "24 --checkpoint q.nq -t 1").spawn().unwrap();
        wait_until(|| has_begun(&folder.path().join("q.nq")));
        signal(&child, which);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(which.as_raw()));
        Ended::from(output)
            .says(128 + which.as_raw(), &["the checkpoint holds ", " of 1,012 units"]);
    }
    run("24 --time-limit 0.01 -t 1").says(3, &["no checkpoint was written"]);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_and_a_hangup_stay_ignored_if_they_were_at_the_start() {
    let folder = tempdir().unwrap();
    let script = "trap '' HUP INT; exec \"$0\" 24 --checkpoint q.nq -t 1 -q";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_nq-par")]).current_dir(&folder);
    let mut child = shell.stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| has_begun(&folder.path().join("q.nq")));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 3, 3, "{ignored}");
}

#[test]
fn a_silent_pipe_gives_way_to_a_time_limit_and_to_a_signal() {
    let folder = tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    run_in(folder.path(), "merge pipe --time-limit 0.05").says(3, &["time limit"]);
    run_in(folder.path(), "8 --checkpoint pipe").says(1, &["not an nq-par checkpoint"]);

    let mut child = command(folder.path(), "audit pipe").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    signal(&child, Signal::TERM);
    ended(child).says(143, &["interrupted"]);
}

#[test]
fn a_checkpoint_merges_from_a_pipe() {
    let mut merge = command(Path::new("."), "merge /dev/stdin -q");
    let mut child = merge.stdin(Stdio::piped()).spawn().unwrap();
    let finished = include_bytes!("../fixtures/format-1/12-finished.nq");
    child.stdin.take().unwrap().write_all(finished).unwrap();
    assert_eq!(ended(child).out(0), "14200\n");
}

#[test]
fn a_command_that_is_stuck_still_dies_by_the_signal() {
    let folder = tempdir().unwrap();
    assert!(Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    std::fs::write(folder.path().join("q.nq"), include_str!("../fixtures/format-1/12-finished.nq"))
        .unwrap();
    // Nobody opens the pipe that it is to write to, once it has printed its findings.
    let mut child = command(folder.path(), "audit q.nq --out pipe --json").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    signal(&child, Signal::INT);
    ended(child).says(130, &["interrupted at once"]);
}

#[test]
fn a_time_limit_ends_a_command_that_is_stuck() {
    let folder = tempdir().unwrap();
    let script =
        r#"mkfifo pipe; "$0" 8 --checkpoint q.nq; "$0" merge q.nq --report pipe --time-limit 0.2"#;
    in_shell(folder.path(), script).says(3, &["time limit reached"]);
}
