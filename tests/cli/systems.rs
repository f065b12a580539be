//! What each system does in its own way: commands, patterns, children and open files.

use std::fs;
use std::path::MAIN_SEPARATOR;

use tempfile::tempdir;

use super::*;

/// The program's path in quotes. Under Wine, cargo gives it without a drive.
fn nq_par() -> String {
    format!("\"{}\"", std::path::absolute(env!("CARGO_BIN_EXE_nq-par")).unwrap().display())
}

/// Makes a program of these lines, which must mean the same to `sh` and to cmd.exe.
fn script(path: &Path, lines: &str) {
    #[cfg(unix)]
    executable(path, lines);
    #[cfg(windows)]
    fs::write(path.with_extension("bat"), format!("@echo off\n{lines}\n").replace('\n', "\r\n"))
        .unwrap();
}

fn with_solver(folder: &Path, arguments: &str, solver: &str) -> Command {
    let mut command = command(folder, arguments);
    command.args(["--solver", solver]);
    command
}

fn output(command: &mut Command) -> Ended {
    command.output().unwrap().into()
}

#[test]
fn a_path_in_a_command_is_written_as_the_system_writes_it() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("O'Brien & co")).unwrap();
    script(&folder.path().join("queens"), "echo 2");
    script(&folder.path().join("O'Brien & co/queens"), "echo 2");
    for solver in [
        "./queens mode=fast {n}".to_owned(),
        format!(".{MAIN_SEPARATOR}queens {{n}}"),
        format!("mine=\"O'Brien & co{MAIN_SEPARATOR}queens\" {{n}}"),
        nq_par() + " {n} -q",
    ] {
        output(&mut with_solver(folder.path(), "check 4", &solver)).out(0);
    }
    // Only Windows looks in the current folder.
    let here = output(&mut with_solver(folder.path(), "check 4", "queens {n}")).out;
    assert!(
        here.contains(if cfg!(windows) { "1 of 1" } else { "this folder is ./queens" }),
        "{here}"
    );
}

#[test]
fn a_sweep_notices_a_change_to_the_file_that_really_runs() {
    for (file, solver) in
        [("queens", "./queens"), ("bin/queens", "queens"), ("queens4", "./queens{n}")]
    {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("bin")).unwrap();
        let mut sweep =
            with_solver(folder.path(), "sweep --sizes 4 --repeats 1 --methods none", solver);
        sweep.env("PATH", folder.path().join("bin"));
        for (lines, to_do) in
            [("echo 2", "1 run "), ("echo 2", "0 runs"), ("echo Total: 2", "1 run ")]
        {
            script(&folder.path().join(file), lines);
            output(&mut sweep).says(0, &[&format!("Up to {to_do}")]);
        }
    }
}

#[test]
fn a_result_takes_the_place_of_a_file_that_is_being_read() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "8 --checkpoint q.nq").out(0);
    let path = folder.path().join("report.md");
    fs::write(&path, "old").unwrap();
    let _reader = fs::File::open(&path).unwrap();
    run_in(folder.path(), "merge q.nq --report report.md").out(0);
    assert!(fs::read_to_string(&path).unwrap().starts_with("# Q(8)"));
}

#[cfg(windows)]
mod windows {
    use super::*;

    #[test]
    fn a_pattern_names_the_files_that_fit_it() {
        let folder = tempdir().unwrap();
        run_in(folder.path(), "12 --shard 1/2 --checkpoint 1.nq").out(0);
        run_in(folder.path(), "12 --shard 2/2 --checkpoint 2.NQ").out(0);
        assert_eq!(run_in(folder.path(), "merge *.nq -q").out(0), "14200\n");
        run_in(folder.path(), "audit ?.nq --all").out(0);
        run_in(folder.path(), "merge *.typo").says(1, &["*.typo", "No file fits"]);
    }

    #[test]
    fn single_quotes_are_named_as_the_cause() {
        for arguments in ["push --solver './queens {n}'", "check --solver='./queens'"] {
            assert!(run(arguments).err.contains("double quotes in place of single"), "{arguments}");
        }
    }

    #[test]
    fn an_exception_is_a_crash_and_a_negative_status_is_none() {
        let folder = tempdir().unwrap();
        for (code, status, verdict) in [(0xC000_0005_u32 as i32, 1, "crashed"), (-1, 0, "passed")] {
            script(&folder.path().join("queens"), &format!("echo 2\nexit {code}"));
            let out = output(&mut with_solver(folder.path(), "check 4", "./queens")).out(status);
            assert!(out.contains(&format!("./queens  {verdict}")), "{out}");
        }
    }

    /// Nobody else can write to its checkpoint for as long as it lives.
    const LONG_COUNT: &str = "26 -t 1 -q --checkpoint held.nq";

    #[test]
    fn the_children_of_a_solver_end_with_it_even_if_we_are_killed() {
        let folder = tempdir().unwrap();
        let held = folder.path().join("held.nq");
        script(&folder.path().join("queens"), &format!("{} {LONG_COUNT}", nq_par()));
        let mut push = with_solver(folder.path(), "push", "./queens {n}").spawn().unwrap();
        wait_until(|| held.exists());
        push.kill().unwrap();
        wait_until(|| fs::remove_file(&held).is_ok());
        ended(push);
    }

    #[test]
    fn a_child_that_holds_the_output_is_ended_and_not_waited_for() {
        let folder = tempdir().unwrap();
        let lines = format!(
            "start \"\" /b {} {LONG_COUNT}\n:wait\nif not exist held.nq goto wait\necho 2",
            nq_par()
        );
        script(&folder.path().join("queens"), &lines);
        output(&mut with_solver(folder.path(), "check 4", "./queens")).out(0);
        wait_until(|| fs::remove_file(folder.path().join("held.nq")).is_ok());
    }
}
