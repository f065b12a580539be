//! `push` and `sweep` with somebody else's solver.

use std::fs;

use rustix::process::{Pid, Signal, test_kill_process};
use serde_json::json;
use tempfile::TempDir;

use super::*;

/// A folder whose `./solver` is this script. `$total` is the right one for the size in `$1`.
fn with_solver(script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let total = r#"total=$(echo 1 0 0 2 10 4 40 92 352 | cut -d' ' -f"${1:-1}")"#;
    executable(&folder.path().join("solver"), &format!("{total}\n{script}"));
    folder
}

fn nq_par(folder: &TempDir, arguments: &str) -> Ended {
    in_shell(folder.path(), &format!(r#""$0" {arguments}"#))
}

/// It hangs at n=6 in a child, whose id it saves.
const HANGS: &str =
    r#"[ "$1" -lt 6 ] || { sleep 600 & echo $! >new && mv new child; wait; }; echo $total"#;

fn wait_until_the_child_is_gone(folder: &TempDir) {
    let id = fs::read_to_string(folder.path().join("child")).unwrap().trim().parse().unwrap();
    // A container may have nobody to bury it.
    let is_dead =
        || fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    wait_until(|| test_kill_process(Pid::from_raw(id).unwrap()).is_err() || is_dead());
}

#[test]
fn a_push_ends_the_solver_and_its_children_at_the_budget() {
    let folder = with_solver(HANGS);
    let json =
        nq_par(&folder, "push --from 4 --budget 2s --json --solver './solver {n}' --out lab")
            .json(0);
    assert_eq!((&json["largest"], &json["runs"][1]["solutions"]), (&json!(5), &json!("10")));
    wait_until_the_child_is_gone(&folder);
    assert_eq!(nq_par(&folder, "report lab --json").json(0)["series"][0]["method"], "./solver");
}

#[test]
fn a_signal_ends_the_solver_and_its_children() {
    for (start, signal_sent, status) in [
        ("push --from 5", Signal::INT, 130),
        ("check", Signal::INT, 130),
        ("check", Signal::HUP, 129),
        ("sweep --sizes 6 --methods array", Signal::TERM, 143),
    ] {
        let folder = with_solver(HANGS);
        let child =
            command(folder.path(), start).args(["--solver", "./solver {n}"]).spawn().unwrap();
        wait_until(|| folder.path().join("child").exists());
        signal(&child, signal_sent);
        ended(child).says(status, &["stopped"]);
        wait_until_the_child_is_gone(&folder);
    }
}

#[test]
fn a_child_that_leaves_the_group_and_holds_the_output_is_not_waited_for() {
    let leave = "import subprocess as s; print(s.Popen(['sleep', '600'], start_new_session=True).pid, file=open('child', 'w'))";
    for (answer, status, words) in [("echo 2", 0, "passed"), ("echo Oops >&2; exit 9", 1, "Oops")] {
        let folder = with_solver(&format!("python3 -c \"{leave}\"; {answer}"));
        let out = nq_par(&folder, "check 4 --solver ./solver").out(status);
        // It is still there to be killed.
        in_shell(folder.path(), "kill $(cat child)").out(0);
        assert!(out.contains(words), "{out}");
    }
}

#[test]
fn python_is_asked_for_utf8_whatever_the_local_code_page() {
    let folder =
        with_solver(r#"python3 -c "print('・♛・・\n・・・♛\n♛・・・\n・・♛・\n解の個数: 2')""#);
    in_shell(folder.path(), r#"PYTHONIOENCODING=cp1252 "$0" check 4 --solver ./solver"#).out(0);
}

#[test]
fn each_way_to_fail_has_its_own_message() {
    for (script, status, words) in [
        ("echo 406", 1, &["wrong at n=9", "406", "352", "middle row"][..]),
        ("echo 0 2 4 6 8 1 3 7 5; echo $total", 1, &["wrong at n=9", "line 1", "attack"]),
        ("echo $total; kill -SEGV $$", 1, &["crashed at n=9", "SIGSEGV"]),
        ("exit 3", 1, &["failed at n=9", "exit status: 3", "as an argument"]),
        ("", 2, &["no verdict at n=9", "No line has the total, 352"]),
        ("echo done", 2, &["line 1 was not understood", "no total"]),
    ] {
        nq_par(&with_solver(script), "push --from 9 --solver './solver {n}'").says(status, words);
    }
    let folder = with_solver("");
    nq_par(&folder, "push --solver 'solver {n}'").says(1, &["cannot start solver", "./solver"]);
    nq_par(&folder, "push --solver \"'./solver\"").says(2, &["closing quote"]);
    nq_par(&folder, "push --solver 'echo {n} | ./solver'").says(2, &["no shell", "sh -c"]);
    for command in ["push", "sweep"] {
        assert!(nq_par(&folder, &format!("{command} --help")).out(0).contains("{n}\""));
    }
    nq_par(&folder, "sweep --solver a=./solver --solver a=true").says(2, &["two solvers"]);
    nq_par(&folder, "sweep --solver bitmask=./solver").says(2, &["one of our methods"]);
}

#[test]
fn a_right_answer_counts_whatever_the_status_after_it() {
    let folder = with_solver(r#"[ "$1" -lt 6 ] && echo $total; exit 3"#);
    let pushed = nq_par(&folder, "push --from 4 --solver './solver {n}'");
    // It has shown that it gets the size.
    assert!(!pushed.err.contains("argument"), "{pushed:?}");
    assert_eq!(pushed.err.matches("The answer is right").count(), 1, "{pushed:?}");
    pushed.says(1, &["failed at n=6"]);
    let sweep = "sweep --sizes 5 --repeats 1 --methods none --solver 'a=./solver {n}'";
    nq_par(&folder, sweep).says(0, &["exit status: 3"]);
    assert_eq!(rows(&folder), ["a 1 ok"]);
}

#[test]
fn push_and_sweep_take_the_text_around_the_total() {
    let folder = with_solver(r#"[ "$1" -lt 6 ] || sleep 600; echo kosuu = $total; echo Total: 17"#);
    let solver = "--solver './solver {n}'";
    nq_par(&folder, &format!("push --from 4 {solver}")).says(2, &["--total \"kosuu = {}\""]);
    let push = format!("push --from 4 --budget 2s --total 'kosuu = {{}}' --total {solver}");
    assert!(nq_par(&folder, &push).out(0).contains("2s in total is n=5"));
    nq_par(&folder, &format!("sweep --sizes 4 --methods none --total 'kosuu = {{}}' {solver}"))
        .out(0);
    nq_par(&folder, "push --total 'kosuu = {}'").says(2, &["--solver"]);
    nq_par(&folder, &format!("push --total kosuu {solver}")).says(2, &["one {}"]);
}

#[test]
fn check_grades_each_program_and_carries_on() {
    let folder = with_solver(
        r#"case $2 in
        right) echo $total;;
        void) echo $total; exit 7;;
        unknown) echo kosuu = $total; echo yobidashi = 17;;
        odd) echo kosuu = $((total + $1 % 2));;
        eight) echo 0 4 7 5 2 6 1 3; echo Total: 92;;
        first) "$NQ_PAR" solve $1;;
        throws) "$NQ_PAR" solve $1; printf 'Traceback\n  here\nIndexError: 9\n' >&2; exit 1;;
        signal) echo $total; kill -SEGV $$;;
        late) [ $1 -lt 9 ] && echo $total || echo 1;;
        esac"#,
    );
    let programs = [
        ("right", "passed", json!(null), ""),
        ("void", "passed", json!(null), "exit status: 7"),
        ("unknown", "passed", json!(null), ""),
        ("odd", "wrong", json!(5), "wrong on odd boards only"),
        ("eight", "wrong", json!(4), "the same for every n, which is right only for n=8"),
        ("first", "unclear", json!(4), "--no-total"),
        ("throws", "failed", json!(4), "after it said: IndexError: 9."),
        ("signal", "crashed", json!(4), "SIGSEGV"),
        ("late", "wrong", json!(9), "passes only at n=4-8"),
    ];
    let check = |names: &[&str], options: &str| {
        let solvers = String::from_iter(
            names.iter().map(|name| format!(" --solver '{name}=./solver {{n}} {name}'")),
        );
        in_shell(folder.path(), &format!(r#"NQ_PAR=$0 "$0" check --sizes 4-9 {options}{solvers}"#))
    };
    let json =
        check(&programs.clone().map(|program| program.0), "--json --solver ./absent").json(1);
    let rows = json["programs"].as_array().unwrap();
    assert!(rows[0]["why"].as_str().unwrap().contains("cannot start"), "{json}");
    for (row, (name, verdict, n, why)) in itertools::zip_eq(&rows[1..], programs) {
        assert_eq!([&row["name"], &row["verdict"], &row["n"]], [&json!(name), &json!(verdict), &n]);
        assert!(row["why"].as_str().unwrap_or("").contains(why), "{row}");
    }
    assert!(check(&["right", "first"], "").out(2).contains("1 of 2 passed at n=4-9."));
    check(&["first"], "--no-total").out(0);
    check(&["right"], "--complete").out(1);
}

#[test]
fn check_ends_a_program_at_its_time_limit_and_tells_one_that_missed_the_size() {
    let folder = with_solver(HANGS);
    let out = nq_par(&folder, "check --time-limit 2s --solver './solver {n}'").out(3);
    assert!(out.contains("timeout  n=6"), "{out}");
    wait_until_the_child_is_gone(&folder);
    assert!(
        nq_par(&with_solver("echo $total"), "check --solver ./solver").out(1).contains("add {n}")
    );
    assert!(
        !nq_par(&folder, "check --solver \"sh -c 'read n; echo 1'\"").out(1).contains("add {n}")
    );
}

/// The method, the threads and the status of each row.
fn rows(folder: &TempDir) -> Vec<String> {
    let mut rows = csv::Reader::from_path(folder.path().join("results/runs.csv")).unwrap();
    rows.records().flatten().map(|row| format!("{} {} {}", &row[1], &row[3], &row[5])).collect()
}

#[test]
fn a_sweep_gives_each_solver_the_size_and_the_threads_as_it_asks_for_them() {
    let folder = with_solver(r#"[ "$2" = "two words" ] && [ "$3" -le 2 ] && echo "Total: $total""#);
    fs::rename(folder.path().join("solver"), folder.path().join("my solver")).unwrap();
    let sweep = r#"sweep --sizes 6 -t 1,2 --repeats 1 --methods array --solver 'a="./my solver" {n} "two words" {threads}' --solver "b=sh -c 'read n; \"$0\" list \$n'""#;
    let report = nq_par(&folder, sweep).out(0);
    assert_eq!(rows(&folder), ["a 1 ok", "a 2 ok", "b 1 ok", "array 1 ok", "array 2 ok"]);
    let table = Vec::from_iter(report.lines().skip(4).take(3).map(|line| line.replace(' ', "")));
    assert_eq!(table[0], "|n|a|b|array(portable)|solutions|");
    assert!(table[2].starts_with("|6|0.") && table[2].contains("(1.0x)"), "{report}");
    nq_par(&folder, sweep).says(0, &["Up to 0 runs"]);
}

#[test]
fn a_mended_solver_is_timed_anew() {
    let (folder, sweep) = (
        with_solver("echo 5"),
        "sweep --sizes 6 -t 1 --repeats 1 --methods array --solver 'mine=/bin/sh solver {n}'",
    );
    nq_par(&folder, sweep).says(1, &["mine is wrong at n=6"]);
    for (script, status) in [("exit 1", 1), ("echo 4", 0), ("echo Total: 4", 0)] {
        executable(&folder.path().join("solver"), script);
        nq_par(&folder, sweep).out(status);
    }
    assert_eq!(
        rows(&folder),
        ["mine 1 wrong", "array 1 ok", "mine 1 failed", "mine 1 ok", "mine 1 ok"]
    );
    assert!(
        nq_par(&folder, sweep).says(0, &["keeps its earlier times"]).contains("## mine (build 4)")
    );
}

#[test]
fn a_sweep_carries_on_without_a_solver_that_is_wrong_or_gets_no_verdict() {
    let folder =
        with_solver(r#"case $2$1 in bad5) echo 11;; vague*) echo done;; *) echo $total;; esac"#);
    let sweep = |names: &[&str]| {
        let solvers = names.iter().map(|name| format!(" --solver '{name}=./solver {{n}} {name}'"));
        nq_par(
            &folder,
            &format!("sweep --sizes 4-6 --repeats 2 --methods none{}", String::from_iter(solvers)),
        )
    };
    let report =
        sweep(&["bad", "vague", "good"]).says(1, &["error: vague got no verdict; bad is wrong"]);
    assert_eq!(rows(&folder)[..4], ["bad 1 ok", "vague 1 failed", "good 1 ok", "bad 1 wrong"]);
    assert_eq!(rows(&folder)[4..], ["good 1 ok"; 5]);
    assert!(
        report.contains("bad gave a wrong answer at n=5") && report.contains(" wrong |"),
        "{report}"
    );
    sweep(&["bad", "good"]).says(1, &["Up to 0 runs", "bad was wrong at n=5"]);
    sweep(&["vague"]).out(2);
    sweep(&["good"]).out(0);
}

#[test]
fn a_solver_that_was_read_wrongly_is_timed_anew_with_another_total() {
    let folder = with_solver("echo steps: 7; echo found: 4");
    for (label, status) in [("steps", 1), ("found", 0)] {
        let sweep = "sweep --sizes 6 --repeats 1 --methods none --solver ./solver";
        nq_par(&folder, &format!("{sweep} --total '{label}: {{}}'")).out(status);
    }
}

#[test]
fn a_solver_that_begins_a_group_of_its_own_is_ended_too() {
    let folder = with_solver(HANGS);
    let script = "import os, sys; os.setpgid(0, 0); os.execv('./solver', ['solver', '6'])";
    let mut check = command(folder.path(), "check 6 --solver");
    let child = check.arg(format!("python3 -c \"{script}\"")).spawn().unwrap();
    wait_until(|| folder.path().join("child").exists());
    signal(&child, Signal::TERM);
    ended(child).out(143);
    wait_until_the_child_is_gone(&folder);
}

#[test]
fn a_sweep_notices_a_change_to_any_file_that_the_command_names() {
    for (file, words) in [
        ("Queens.class", "Queens"),
        ("queens.py", "-m queens"),
        ("code", "--file=code"),
        ("code6", "code{n}"),
        ("code1", "code{threads}"),
    ] {
        let folder = with_solver("echo 4");
        let sweep = format!(
            "sweep --sizes 6 --repeats 1 --methods none -t 1 --solver './solver 1 {words}'"
        );
        for (text, to_do) in [("old", "1 run "), ("old", "0 runs"), ("new", "1 run ")] {
            fs::write(folder.path().join(file), text).unwrap();
            nq_par(&folder, &sweep).says(0, &[&format!("Up to {to_do}")]);
        }
    }
}

#[test]
fn a_sweep_can_time_a_solver_alone_and_then_shows_no_plot_of_threads() {
    let (folder, sweep) = (with_solver("echo 4"), "sweep --sizes 6 --repeats 1 --methods none");
    nq_par(&folder, sweep).says(2, &["nothing to time"]);
    nq_par(&folder, &format!("{sweep} --solver ./solver")).says(0, &["Up to 1 run "]);
    let page = std::fs::read_to_string(folder.path().join("results/report.md")).unwrap();
    assert!(page.contains("time.svg") && !page.contains("speedup.svg"), "{page}");
}

#[test]
fn the_name_of_a_solver_stays_text() {
    let (folder, name) = (with_solver("echo $total"), "=ソルバー, \"<b>\" | *A*");
    let sweep = format!(
        "sweep --sizes 4-5 -t 1 --repeats 1 --methods array --solver '{name}=./solver {{n}}'"
    );
    nq_par(&folder, &sweep).out(0);
    assert_eq!(rows(&folder)[0], format!("'{name} 1 ok"));
    assert_eq!(nq_par(&folder, "report --json").json(0)["series"][0]["method"], name);
    let saved = |file: &str| fs::read_to_string(folder.path().join("results").join(file)).unwrap();
    assert_eq!(saved("report.md").matches(r#"=ソルバー, "&lt;b&gt;" \| \*A\*"#).count(), 2);
    assert!(saved("time.svg").contains("=ソルバー, &quot;&lt;b&gt;&quot; | *A*"));
}
