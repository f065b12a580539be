use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::json;

use super::*;

const FIRST_OF_4: &str = "\
+---+---+---+---+
|   |   | q |   |
+---+---+---+---+
| q |   |   |   |
+---+---+---+---+
|   |   |   | q |
+---+---+---+---+
|   | q |   |   |
+---+---+---+---+
x = {1, 3, 0, 2}
";

#[test]
fn a_count_shows_the_first_solution_the_total_and_the_time() {
    for arguments in
        ["4 -t 2 --simd portable", "count 4 -t 2 --simd portable", "-t 2 --simd portable 4"]
    {
        let out = run(arguments).out(0);
        let timing = out.strip_prefix(&format!("{FIRST_OF_4}\nQ(4) = 2\n")).expect(&out);
        let seconds = timing.strip_suffix(" s (bitmask, portable, 2 threads)\n").expect(&out);
        assert!(seconds.parse::<f64>().is_ok(), "{out}");
    }
    let out = run("16 --threads 8").out(0);
    assert!(out.contains("\nQ(16) = 14,772,512\n") && out.contains("(color-join, "), "{out}");
}

#[test]
fn the_smallest_boards_are_no_errors() {
    assert!(run("3").out(0).starts_with("There is no solution for n=3.\n\nQ(3) = 0\n"));
    assert!(run("0").out(0).starts_with("x = {}\n\nQ(0) = 1\n"));
    assert_eq!(run("2 --json").json(0)["first"], json!(null));
}

#[test]
fn quiet_and_json_print_only_the_result() {
    assert_eq!(run("10 -q -t 4096").out(0), "724\n");
    assert_eq!(run("8 -q --distinct").out(0), "12\n");
    let mut json = run("4 --json --distinct --method color-join --simd portable -t 3").json(0);
    assert!(json["seconds"].take().is_f64());
    let memory = json.as_object_mut().unwrap().remove("peak_memory_bytes");
    assert_eq!(memory.is_some_and(|bytes| bytes.is_u64()), cfg!(target_os = "linux"));
    let expected = json!({
        "n": 4, "solutions": "2", "complete": true, "distinct": "1", "first": [1, 3, 0, 2],
        "families": {"asymmetric": "0", "half_turn": "0", "quarter_turn": "1"},
        "method": "color-join", "simd": "portable", "threads": 3, "seconds": null,
    });
    assert_eq!(json, expected);
}

#[test]
fn the_threads_that_are_reported_are_those_that_ran() {
    let (folder, most) = (tempfile::tempdir().unwrap(), (4 * nq_par::cpus()).max(64));
    for command in ["10", "10 --checkpoint q.nq", "tree 8", "slice 8 --rows 0,1", "estimate 8"] {
        let json = run_in(folder.path(), &format!("{command} -t 4096 --json")).json(0);
        assert!(
            (1..=most as u64).contains(&json["threads"].as_u64().unwrap()),
            "{command}: {json}"
        );
    }
    let tight = "16 -t 8 --memory 16MiB --method color-join";
    assert!(run(tight).out(0).ends_with(" 1 thread)\n"));
    assert_eq!(run("24 -t 4096 --method array --time-limit 0.01 --json").json(3)["threads"], most);
    // A finished checkpoint shows the time of its earlier runs, and so their threads.
    run_in(folder.path(), "8 --checkpoint 8.nq -t 3").out(0);
    assert_eq!(run_in(folder.path(), "8 --checkpoint 8.nq -t 9 --json").json(0)["threads"], 3);
}

#[test]
fn a_count_says_whether_it_used_the_mirror() {
    for (arguments, name, mirror) in [
        ("8", "bitmask", true),
        ("8 --no-mirror", "bitmask:no-mirror", false),
        ("8 --method bitmask --block a1", "bitmask:no-mirror", false),
        ("8 --method array", "array", false),
        ("8 --method array --mirror", "array:mirror", true),
    ] {
        assert!(run(arguments).out(0).contains(&format!(" s ({name}, ")), "{arguments}");
        assert_eq!(run(&format!("{arguments} --json")).json(0)["mirror"], mirror, "{arguments}");
    }
}

#[test]
fn full_width_digits_and_spaces_are_accepted() {
    let output =
        command(Path::new("."), "-q").args(["　１０ ", "--threads", "２"]).output().unwrap();
    assert_eq!(Ended::from(output).out(0), "724\n");
}

#[test]
fn bad_input_names_the_value_and_what_is_allowed() {
    let absent = if cfg!(target_arch = "aarch64") { "8 --simd avx2" } else { "8 --simd neon" };
    for (arguments, words) in [
        ("-1", ["'-1'", "0 to 32"]),
        ("33", ["'33'", "0 to 32"]),
        ("2²", ["'2²'", "0 to 32"]),
        ("sweep --sizes 0-32 -t 1-99 --repeats 99", ["1293732 runs", "limit of 500000"]),
        ("8.5", ["'8.5'", "0 to 32"]),
        ("eight", ["'eight'", "0 to 32"]),
        ("123456789012345678901234567890", ["'123456789012345678901234567890'", "0 to 32"]),
        ("8 --threads x", ["'x'", "0 to 4096"]),
        ("8 --threads 4097", ["'4097'", "0 to 4096"]),
        ("8 --time-limit soon", ["'soon'", "90s"]),
        ("8 --memory lots", ["'lots'", "500M"]),
        ("8 --method quick", ["'quick'", "color-join"]),
        ("8 --no-mirror --method color-join", ["mirror", "bitmask"]),
        (absent, ["does not support", "portable"]),
        ("8 9", ["'9'", "one board size"]),
        ("lsit 4", ["'lsit'", "did you mean 'list'"]),
        ("list 33", ["'33'", "0 to 32"]),
        ("slice 8 --rows 1,8", ["row 8", "below 8"]),
        ("slice 8 --rows 1,1", ["row 1", "twice"]),
        ("slice 8 --rows 1 --method array", ["array", "color-search"]),
        ("8 --checkpoint x --method bitmask", ["bitmask", "color-join"]),
        ("8 --checkpoint x --shard 0/4", ["'0/4'", "from 1 to K"]),
        ("8 --shard 1/4", ["required", "--checkpoint"]),
        ("push --budget 0", ["'0'", "above zero"]),
        ("sweep --sizes 20-14", ["'20-14'", "backward"]),
        ("sweep --methods quick", ["'quick'", "color-join"]),
    ] {
        assert_eq!(run(arguments).says(2, &words), "", "{arguments}");
    }
    Ended::from(command(Path::new("."), "").arg("").output().unwrap()).says(2, &["''", "0 to 32"]);
}

#[test]
fn a_time_limit_gives_no_partial_sum() {
    assert!(!run("24 --time-limit 0.3").says(3, &["time limit", "% done"]).contains("Q("));
    assert_eq!(run("24 --time-limit 0.3 -q").out(3), "");
    let json = run("24 --time-limit 0.3 --json").json(3);
    assert_eq!((&json["solutions"], &json["complete"]), (&json!(null), &json!(false)));
}

#[test]
fn a_long_count_logs_plain_lines_and_suggests_a_checkpoint() {
    let mut child = command(Path::new("."), "26 -t 1").spawn().unwrap();
    let lines: Vec<_> =
        BufReader::new(child.stderr.take().unwrap()).lines().take(2).flatten().collect();
    child.kill().unwrap();
    ended(child);
    assert!(lines[0].contains("--checkpoint"), "{lines:?}");
    assert!(lines[1].starts_with("n=26: ") && lines[1].ends_with(" left"), "{lines:?}");
}

#[test]
fn too_little_memory_is_refused_with_the_need() {
    run("30 --memory 500 -q").says(1, &["needs at least", "only 0.0 MiB (500 bytes)"]);
    let refusal = run("15 --method color-stars --memory 1M -q").err;
    let need = refusal.split("at least ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(run(&format!("15 --method color-stars --memory {need}MiB -q")).out(0), "2279184\n");
}

#[cfg(unix)]
#[test]
fn signals_stop_every_method() {
    use rustix::process::Signal;
    let signals = [(Signal::INT, 130), (Signal::TERM, 143)];
    for (method, (which, status)) in itertools::iproduct!(nq_par::Method::ALL, signals) {
        let mut child = command(Path::new("."), &format!("27 --method {method}")).spawn().unwrap();
        // The handlers are in place once the board is drawn.
        let mut out = BufReader::new(child.stdout.take().unwrap());
        out.read_line(&mut String::new()).unwrap();
        signal(&child, which);
        ended(child).says(status, &["interrupted", "% done"]);
        assert!(!std::io::read_to_string(out).unwrap().contains("Q("));
    }
}

#[test]
fn lists_come_in_three_formats() {
    let boards = run("list 4").out(0);
    assert!(boards.starts_with(FIRST_OF_4) && boards.ends_with("x = {2, 0, 3, 1}\n"), "{boards}");
    assert_eq!(run("list 4 --format array").out(0), "{1, 3, 0, 2}\n{2, 0, 3, 1}\n");
    assert_eq!(run("list 8 --format json --limit 1").out(0), "[0,4,7,5,2,6,1,3]\n");
    assert_eq!(run("list 8 --format json --distinct").out(0).lines().count(), 12);
    assert_eq!(run("list 3 --format json").out(0), "");
}

#[test]
fn a_reader_that_leaves_ends_the_list_quietly() {
    let mut child = command(Path::new("."), "list 20").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let Ended { status, err, .. } = ended(child);
    assert_eq!((status, err.as_str()), (Some(0), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in ["8", "8 --json", "list 8", "--help", "completions bash"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = command(Path::new("."), arguments).stdout(full).output().unwrap();
        Ended::from(output).says(1, &["cannot write to standard output", "No space"]);
    }
}

#[test]
fn a_slice_is_counted_or_is_zero() {
    assert_eq!(run("slice 12 --rows 1,2,4,7,9,10 -q").out(0), "45\n");
    assert_eq!(run("slice 12 --rows 0,2,4 --json --method color-search").json(0)["solutions"], "0");
    let fields = |arguments| run(arguments).json(0).as_object().unwrap().clone();
    let (count, slice) = (fields("13 --json"), fields("slice 13 --rows 0 --json"));
    assert!(count.keys().all(|field| field == "first" || slice.contains_key(field)), "{slice:?}");
}

#[test]
fn the_help_the_completions_and_the_man_page_cover_the_commands() {
    let help = run("--help").out(0);
    assert!(help.find("Examples:") < help.find("Usage:") && help.contains("Tuning:"), "{help}");
    let short = run("-h").out(0);
    for rare in ["--redo", "--repair", "--plan-from", "--grid"] {
        assert!(help.contains(rare) && !short.contains(rare), "{rare}");
    }
    assert!(short.ends_with("--help\n"), "{short}");
    assert!(help.lines().any(|line| line.contains("--json") && line.contains("JSON")), "{help}");
    assert!(run("man").out(0).contains("Keep what is intact in a damaged checkpoint"));
    assert!(run("completions fish").out(0).contains("color-join"));
    assert!(run("man").out(0).contains("NQ-PAR SWEEP"));
}
