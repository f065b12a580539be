//! `nq-par regress`, with small shell programs standing in for builds and solvers.

use std::fs;

use tempfile::{TempDir, tempdir};

use super::*;

fn answer(solutions: u32, seconds: f64) -> String {
    format!(r#"echo '{{"solutions":"{solutions}","seconds":{seconds}}}'"#)
}

fn with_programs(programs: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    programs.iter().for_each(|(name, body)| executable(&folder.path().join(name), body));
    folder
}

fn regress(folder: &TempDir, arguments: &str) -> Ended {
    in_shell(folder.path(), &format!(r#"GITHUB_STEP_SUMMARY=summary.md "$0" regress {arguments}"#))
}

#[test]
fn it_fails_for_a_clear_slowdown_or_another_count_but_not_for_a_missing_method() {
    let folder = with_programs(&[
        ("old", &format!("case $* in *color-stars*) exit 2; esac; {}", answer(92, 1.0))),
        ("slow", &answer(92, 1.03)),
        ("wrong", &answer(93, 1.0)),
        ("garbled", r#"printf "no 'caf\351'" >&2; exit 1"#),
        ("miscounts", r#"echo '{"miscounted":"91"}'; echo it is 91 >&2; exit 1"#),
    ]);
    let regress = |arguments: &str| regress(&folder, arguments);
    let table = regress("./old ./slow --threshold 2.5 --out table.md").says(1, &["5 of 6", "2.5%"]);
    assert!(table.contains("1.03 to 1.03 |  slower") && table.contains("skipped |"), "{table}");
    for name in ["table.md", "summary.md"] {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap().trim(), table.trim());
    }
    let json = regress("./old ./slow --count 8 --threshold 3.5 --json").json(0);
    assert!(json["counts"][0]["verdict"] == "ok" && json["counts"][0]["ratio"] == 1.03, "{json}");
    assert!(
        regress("./old ./slow --count 8 --threshold 1 --report-only").out(0).contains("slower |")
    );
    regress("./old ./wrong --report-only").says(1, &["93", "92"]);
    regress("./old ./garbled").says(1, &["no 'caf"]);
    regress("./miscounts ./old --count 8").says(1, &["error: ./miscounts 8 failed", "it is 91"]);
    regress("./missing ./slow").says(1, &["cannot start ./missing"]);
    for options in ["", "--report-only"] {
        regress(&format!("true ./slow --count 12 {options}")).says(1, &["nothing was compared"]);
    }
}

#[test]
fn a_count_that_is_unclear_gets_more_pairs_than_one_that_is_clear() {
    // At n=9 its first two runs that count are slow.
    let noisy = format!(
        "[ $1 = 9 ] && echo >>runs && [ $(wc -l <runs) -le 3 ] && {} || {}",
        answer(92, 2.0),
        answer(92, 1.0)
    );
    let folder = with_programs(&[("old", &answer(92, 1.0)), ("noisy", &noisy)]);
    let json = regress(&folder, "./old ./noisy --count 9 --count 8 --json").json(0);
    let rows = [0, 1]
        .map(|row| (json["counts"][row]["pairs"].clone(), json["counts"][row]["verdict"].clone()));
    assert_eq!(rows, [(19.into(), "ok".into()), (11.into(), "ok".into())]);
}

#[test]
fn the_budget_ends_a_program_that_hangs_and_that_does_not_pass() {
    let folder = with_programs(&[("old", "echo 92"), ("hangs", "sleep 600")]);
    let arguments = "--solver ./old --solver ./hangs --sizes 8 --budget 0.2 --json";
    let json =
        regress(&folder, arguments).says(1, &["had not ended", "too short for './hangs at n=8'"]);
    assert!(json.contains(r#""interval":null,"verdict":"unclear""#), "{json}");
}

#[test]
fn the_board_is_the_largest_on_which_the_base_fits_the_budget() {
    // A run may take an eightieth of the budget.
    let base = "case $1 in 8) echo 92;; 9) echo 352;; *) sleep 600;; esac";
    let folder = with_programs(&[("base", base), ("new", "[ $1 = 9 ] && sleep 0.6; echo 1")]);
    let arguments = "--solver './base {n}' --solver './new {n}' --budget 40s";
    regress(&folder, arguments).says(1, &["./new is wrong at n=9"]);
}

#[test]
fn a_program_that_fails_or_hangs_after_some_pairs_does_not_pass() {
    let after = |runs: u32, then: &str| {
        format!("echo >>$0.runs; [ $(wc -l <$0.runs) -le {runs} ] || {then}; {}", answer(92, 1.0))
    };
    // Every other run is slow, so that the count stays unclear.
    let noisy = format!(
        "[ -e slow ] && rm slow && {} || {{ : >slow; {}; }}",
        answer(92, 2.0),
        answer(92, 0.5)
    );
    let folder = with_programs(&[
        ("noisy", &noisy),
        ("fails", &after(4, "exit 9")),
        ("hangs", &after(13, "sleep 600")),
    ]);
    regress(&folder, "./fails ./noisy --count 8").says(1, &["error: ./fails 8 failed"]);
    // On a very slow machine the pairs are too few, which fails too.
    regress(&folder, "./noisy ./hangs --count 8 --budget 5s").says(1, &["'8'"]);
}

#[test]
fn solvers_are_checked_and_the_first_is_the_base() {
    let folder = with_programs(&[
        ("right", "echo 92"),
        ("slow", "sleep 0.05; echo 92"),
        ("wrong", "echo 91"),
        ("crashes", "kill -SEGV $$"),
        ("vague", "echo kosuu = 92; echo Total: 17"),
    ]);
    let both = |old: &str, new: &str, more: &str| {
        regress(&folder, &format!("--sizes 8 --solver ./{old} --solver ./{new} {more}"))
    };
    both("right", "slow", "").says(1, &["1 of 1 counts are clearly more than 10% slower"]);
    both("slow", "right", "").out(0);
    both("right", "wrong", "--report-only").says(1, &["./wrong is wrong at n=8"]);
    both("wrong", "right", "").says(1, &["./wrong is wrong at n=8"]);
    both("right", "crashes", "").says(1, &["./crashes crashed at n=8"]);
    both("crashes", "right", "").says(1, &["SIGSEGV", "nothing was compared"]);
    both("right", "vague", "").says(2, &["--total \"kosuu = {}\""]);
    both("vague", "vague", "--total 'kosuu = {}' --threshold 1000").out(0);
    both("right", "slow", "--out slow").says(1, &["an input of this command"]);
    regress(&folder, "--solver ./right").says(2, &["give --solver twice"]);
    regress(&folder, "./right --sizes 8").says(2, &["--sizes"]);
}

#[test]
fn it_shows_what_it_is_timing_and_takes_it_along_however_it_is_stopped() {
    use rustix::process::Signal;

    for (sent, words) in [(Signal::TERM, "stopped: interrupted before"), (Signal::KILL, "")] {
        // The pipe stays open for as long as the wrapper or its child lives.
        let folder =
            with_programs(&[("wrapper", "exec 3>alive; sleep 600 & echo begun >&3; wait")]);
        in_shell(folder.path(), "mkfifo alive").out(0);
        let child = command(folder.path(), "regress true ./wrapper --count 8").spawn().unwrap();
        let mut alive = BufReader::new(fs::File::open(folder.path().join("alive")).unwrap());
        alive.read_line(&mut String::new()).unwrap();
        signal(&child, sent);
        ended(child).says(128 + sent.as_raw(), &["Timing count 1 of 1: 8", words]);
        let end = std::thread::spawn(|| std::io::read_to_string(alive));
        wait_until(|| end.is_finished());
    }
}
