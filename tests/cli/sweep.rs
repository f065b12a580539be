use std::fs;

use itertools::Itertools;
use tempfile::{TempDir, tempdir};

use super::*;

/// Made-up times, chosen so that the statistics are easy to check.
const RUNS: &str = "\
n,method,simd,threads,repeat,status,solutions,seconds,cpu_seconds,peak_memory_bytes,version,cores,cpu_model
12,color-search,portable,1,1,ok,14200,4.000000,4.000000,5242880,0.1.0,2,Test CPU
12,color-search,portable,1,2,ok,14200,5.000000,5.000000,5242880,0.1.0,2,Test CPU
12,color-search,portable,1,3,ok,14200,3.500000,3.500000,5242880,0.1.0,2,Test CPU
12,color-search,portable,4,1,ok,14200,2.500000,5.000000,5242880,0.1.0,2,Test CPU
22,color-search,portable,1,1,ok,2691008701644,1234.567000,1234.000000,5242880,0.1.0,2,Test CPU
";

const ONE_MORE: &str = "sweep --sizes 12 --threads 4 --methods color-search --repeats 1 --out .";

fn folder_with(runs: impl AsRef<[u8]>) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("runs.csv"), runs).unwrap();
    folder
}

fn report(runs: impl AsRef<[u8]>) -> Ended {
    run_in(folder_with(runs).path(), "report .")
}

/// The columns from `n` to `status` of each row.
fn runs_in(folder: &Path) -> Vec<String> {
    let text = fs::read_to_string(folder.join("results/runs.csv")).unwrap_or_default();
    text.lines().skip(1).map(|row| row.split(',').take(6).join(" ")).collect()
}

#[test]
fn a_sweep_prints_the_json_of_its_report() {
    let folder = folder_with(RUNS);
    let json = run_in(folder.path(), &format!("{ONE_MORE} --json")).json(0);
    assert_eq!(json, run_in(folder.path(), "report . --json").json(0));
}

#[test]
fn a_report_has_medians_spread_speed_up_and_plots() {
    let folder = folder_with(RUNS);
    let table = run_in(folder.path(), "report .").out(0).replace(' ', "");
    assert!(table.contains("|12|1|3|4.0000|4.0000|38%|1.00|100%|5.0MiB|"), "{table}");
    assert!(table.contains("|12|4*|1|2.5000|5.0000||1.60|40%|5.0MiB|"), "{table}");
    for (name, text) in
        [("report.md", "time.svg"), ("time.svg", "log scale"), ("speedup.svg", "ideal")]
    {
        assert!(fs::read_to_string(folder.path().join(name)).unwrap().contains(text), "{name}");
    }
}

#[test]
fn a_file_saved_by_a_spreadsheet_reads_the_same_and_takes_new_rows() {
    let german = RUNS.replace(',', ";").replace('.', ",").replace("0,1,0", "0.1.0");
    let quoted = |row: &str| row.split(';').map(|cell| format!("\"{cell}\"")).join(",") + "\n";
    let commas = RUNS.lines().next().unwrap().to_owned() + "\n";
    let commas = commas + &german.lines().skip(1).map(quoted).join("");
    let reordered = RUNS.lines().map(|row| row.split(',').rev().join(",") + ",note\n").join("");
    let utf16 = format!("\u{feff}{}", RUNS.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants: [Vec<u8>; 11] = [
        RUNS.replace("cpu_model", "cpu_model,note").trim_end().into(),
        format!("\u{feff}sep=;\r\nMy sweep;;\r\n;;\r\n{}", german.replace('\n', "\r\n\r\n")).into(),
        reordered.into(),
        utf16,
        RUNS.trim_end().into(),
        RUNS.replace("14200", "\"14,200\"").replace("000,", ",").into(),
        format!("{RUNS}12,color-search,portable,4,2,ok,14200,0.0").into(),
        [b"Messung f\xfcr heute\n", RUNS.as_bytes()].concat(),
        commas.into(),
        format!("{RUNS},,,,\n").into(),
        format!("{RUNS}12,color-search,portable,4,2,ok,14200,1,1,5,0.1.0,2,\"Test").into(),
    ];
    let original = report(RUNS).out(0);
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(report(variant).out(0), original, "variant {index}");
        let folder = folder_with(variant);
        let resumed = run_in(folder.path(), ONE_MORE).says(0, &["Up to 1 run to do"]);
        // The new run is from this CPU, so it gets a table of its own.
        let runs = resumed.replace(' ', "").matches("|12|4*|1|").count();
        assert_eq!(runs, 2, "variant {index}: {resumed}");
        assert_eq!(run_in(folder.path(), "report .").out(0), resumed, "variant {index}");

        run_in(folder.path(), &ONE_MORE.replace("--repeats 1", "--repeats 2")).out(0);
        let read = |name| fs::read(folder.path().join(name)).ok();
        let is_plain = [0, 4, 5, 6, 9, 10].contains(&index);
        assert_eq!(read("runs.csv.original").as_ref(), Some(variant).filter(|_| !is_plain));
        assert!(read("runs.csv").unwrap().starts_with(b"n,method,simd,"), "variant {index}");
        assert_eq!(read("runs.csv.original-2"), None);
    }
}

#[test]
fn a_rewritten_file_keeps_the_added_columns_and_every_digit() {
    let folder = folder_with(
        "Title\r\nMy note;N;method;simd;threads;repeat;status;solutions;seconds\r\n\
         \"für\n1,2,3,4,5,6,7 \"\"x\"\"\";12;Array;portable;1;1;ok;14.200;1,23456789\r\n",
    );
    run_in(folder.path(), ONE_MORE).says(0, &["rewritten", "runs.csv.original"]);
    let text = fs::read_to_string(folder.path().join("runs.csv")).unwrap();
    let start = "n,method,simd,threads,repeat,status,solutions,seconds,My note\n\
                 12,array,portable,1,1,ok,14200,1.23456789,\"für\n1,2,3,4,5,6,7 \"\"x\"\"\"\n12,color-search,";
    assert!(text.starts_with(start) && text.ends_with(",\n"), "{text}");
}

#[test]
fn what_is_lost_or_ambiguous_is_named_by_line_and_cause() {
    for (runs, words) in [
        (RUNS.replace("2691008701644", "2.69E+12"), ["line 6", "scientific notation"]),
        (RUNS.replace("2691008701644", "2691008700000"), ["line 6", "2691008701644"]),
        (RUNS.replace("3.500000,", "3,500000,"), ["line 4", "more cells"]),
        (RUNS.replace("2.500000", "0.00"), ["line 5", "rounded"]),
        (RUNS.replace("2.500000", "fast"), ["line 5", "seconds is 'fast'"]),
        (RUNS.replace("2,ok,14200", "2,wrong,14201"), ["line 3", "wrong count"]),
        (RUNS.replacen("Test CPU", "\"Test CPU", 1), ["line 2", "quotation mark"]),
        (RUNS.replace(",status", ",state"), ["line 1", "lacks status"]),
        (RUNS.lines().sorted().join("\n"), ["line 1", "above the header"]),
    ] {
        report(&runs).says(1, &words);
        let folder = folder_with(&runs);
        run_in(folder.path(), ONE_MORE).says(1, &words);
        assert_eq!(fs::read_to_string(folder.path().join("runs.csv")).unwrap(), runs);
    }
}

#[test]
fn a_last_row_that_may_be_cut_short_gets_a_warning() {
    let short =
        "n,method,simd,threads,repeat,status,solutions,seconds\n8,array,portable,1,1,ok,92,1.5";
    report(short).says(0, &["line 2 has no line ending"]);
    report(format!("{short}\n8,arr")).says(0, &["line 3 was cut short"]);
    assert_eq!(report(format!("{short}\n")).err.find("line"), None);
    report("n,method,si").says(1, &["no runs yet"]);
}

#[test]
fn a_file_past_64_mib_is_refused() {
    let folder = tempdir().unwrap();
    fs::File::create(folder.path().join("runs.csv")).unwrap().set_len((64 << 20) + 1).unwrap();
    run_in(folder.path(), "report .").says(1, &["larger than 64 MiB"]);
}

#[test]
fn text_from_the_file_stays_text() {
    let out = report(RUNS.replace("Test CPU", "<b>[a](b)|*c*\x1b\u{202e}d")).out(0);
    assert!(out.contains(r"&lt;b&gt;\[a\](b)\|\*c\* d"), "{out}");
}

#[test]
fn a_killed_sweep_carries_on_in_interleaved_order_and_repeats_nothing() {
    let folder = tempdir().unwrap();
    let sweep =
        "sweep --sizes 8-9 --threads 1,2 --methods array,bitmask --simd portable --repeats 2";
    for rows in [1, 6] {
        let mut child = command(folder.path(), sweep).spawn().unwrap();
        wait_until(|| runs_in(folder.path()).len() >= rows);
        child.kill().unwrap();
        ended(child);
    }
    run_in(folder.path(), sweep)
        .says(0, &[Path::new("results").join("runs.csv").to_str().unwrap()]);
    let all = itertools::iproduct!(1..=2, 8..=9, ["array", "bitmask"], 1..=2);
    let expected = all
        .map(|(repeat, n, method, threads)| format!("{n} {method} portable {threads} {repeat} ok"));
    assert_eq!(runs_in(folder.path()), expected.collect_vec());
}

#[test]
fn a_timeout_is_recorded_and_larger_boards_are_skipped() {
    let folder = tempdir().unwrap();
    for _ in 0..2 {
        run_in(folder.path(), "sweep --sizes 24-26 --threads 1 --methods array --time-limit 0.2")
            .out(0);
        assert_eq!(runs_in(folder.path()), ["24 array portable 1 1 timeout"]);
    }
    // The row has the limit, however long the sweep was paused.
    let runs = fs::read_to_string(folder.path().join("results/runs.csv")).unwrap();
    assert!(runs.contains(",timeout,,0.200000,"), "{runs}");
}

#[test]
fn a_run_that_is_in_the_file_twice_gets_a_warning() {
    let twice = format!("{RUNS}{}\n", RUNS.lines().last().unwrap());
    report(twice).says(0, &["warning", "has 1 run twice"]);
}

#[test]
fn an_unwritable_folder_fails_before_any_work() {
    run_in(folder_with(RUNS).path(), "sweep --out runs.csv/below")
        .says(1, &["cannot write", "runs.csv/below"]);
}

#[test]
fn stray_bytes_between_thousands_or_in_the_name_of_a_cpu_do_not_matter() {
    let runs = RUNS.replace("14200", "14\u{a0}200").replacen("Test CPU", "Test® CPU", 1);
    let bytes = runs.chars().map(|letter| letter as u8).collect_vec();
    assert_eq!(report(bytes).out(0), report(RUNS).out(0));
}

#[test]
fn a_control_character_in_a_cell_is_shown_escaped() {
    for cell in ["color-search", "portable", "ok"] {
        report(RUNS.replacen(cell, "\x1b[31mx", 1)).says(1, &["runs.csv: line 2", r"\u{1b}[31mx"]);
    }
}

#[test]
fn other_cpus_and_releases_are_kept_apart_and_labeled() {
    let folder =
        folder_with(RUNS.replacen("Test CPU", "<A>", 1).replacen("0.1.0,2,T", "0.2.0,2,T", 1));
    let out = run_in(folder.path(), "report .").out(0);
    for label in
        ["&lt;A&gt;, version 0.1.0)", "Test CPU, version 0.1.0)", "Test CPU, version 0.2.0)"]
    {
        assert!(out.contains(label), "{out}");
        assert!(fs::read_to_string(folder.path().join("time.svg")).unwrap().contains(label));
    }
    assert!(out.replace(' ', "").contains("|12|1|1|3.5000|"), "{out}");
}

#[test]
fn a_report_has_the_growth_and_a_serial_fraction_from_three_thread_counts() {
    let two = RUNS.replace("portable,4", "portable,2").replace(",2,Test", ",4,Test");
    let out = report(two.replace("1234.567000", "4096")).out(0);
    assert!(out.contains("2.0x |") && !out.contains("Amdahl"), "{out}");
    let out =
        report(two + "12,color-search,portable,4,1,ok,14200,1.75,,,0.1.0,4,Test CPU\n").out(0);
    assert!(out.contains("n=12, by Amdahl's law: 25.0%"), "{out}");
}

#[test]
fn a_timeout_moves_the_median() {
    let runs = format!("{RUNS}12,color-search,portable,1,4,timeout,,900,,,0.1.0,2,Test CPU\n");
    let out = report(runs).out(0).replace(' ', "");
    assert!(out.contains("|12|1|3+1timeout|4.5000|4.0000|1.00|"), "{out}");
}

#[test]
fn runs_of_another_release_or_cpu_are_kept_and_timed_anew() {
    let folder = tempdir().unwrap();
    let (sweep, path) =
        ("sweep --sizes 6 -t 1 --methods array", folder.path().join("results/runs.csv"));
    run_in(folder.path(), sweep).says(0, &["Up to 5 runs to do"]);
    let ours = fs::read_to_string(&path).unwrap();
    for part in [env!("CARGO_PKG_VERSION"), ours.trim_end().rsplit(',').next().unwrap()] {
        let theirs = ours.replace(part, "other");
        fs::write(&path, &theirs).unwrap();
        let out = run_in(folder.path(), sweep).says(0, &["5 runs from another", "Up to 5 runs"]);
        assert_eq!(out.matches("## array").count(), 2, "{out}");
        assert!(fs::read_to_string(&path).unwrap().starts_with(&theirs));
        run_in(folder.path(), sweep).says(0, &["Up to 0 runs"]);
    }
}

#[test]
fn a_sweep_times_a_method_with_and_without_the_mirror() {
    let folder = tempdir().unwrap();
    let methods = "bitmask,bitmask:no-mirror,bitmask:mirror";
    let sweep = format!("sweep --sizes 8 -t 1 --repeats 1 --simd portable --methods {methods}");
    run_in(folder.path(), &sweep).out(0);
    assert_eq!(
        runs_in(folder.path()),
        ["8 bitmask portable 1 1 ok", "8 bitmask:no-mirror portable 1 1 ok"]
    );
}

#[cfg(unix)]
#[test]
fn a_file_that_changes_under_a_sweep_is_named() {
    for (change, word) in [
        ("rm runs.csv", "deleted"),
        (": > runs.csv", "cut short"),
        ("cp runs.csv copy && mv copy runs.csv", "replaced"),
        ("echo >> runs.csv", "another process"),
    ] {
        let folder = tempdir().unwrap();
        let sweep = "sweep --sizes 6 -t 1 --methods bitmask --repeats 1000";
        let child = command(folder.path(), sweep).spawn().unwrap();
        wait_until(|| !runs_in(folder.path()).is_empty());
        Command::new("sh")
            .args(["-c", change])
            .current_dir(folder.path().join("results"))
            .status()
            .unwrap();
        ended(child).says(1, &["results/runs.csv: ", word]);
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_is_refused_and_not_waited_for() {
    let folder = tempdir().unwrap();
    Command::new("mkfifo").arg(folder.path().join("runs.csv")).status().unwrap();
    for arguments in ["sweep --out .", "report .", "report runs.csv", "push --out ."] {
        run_in(folder.path(), arguments).says(1, &["runs.csv is not a regular file"]);
    }
}
