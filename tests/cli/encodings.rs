//! Text in a code page. No encoding is guessed, and where that matters the message says so.

use std::fs;

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1252};
use tempfile::tempdir;

use super::*;

fn encoded(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn output_that_gets_no_verdict_has_its_encoding_named() {
    let utf16 = "Total: 92\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (arguments, printed) in [
        ("8", encoded(SHIFT_JIS, "解の個数：９２\n")),
        ("8 --total Lösungen:{}", encoded(WINDOWS_1252, "Lösungen: 92\n")),
        ("4", encoded(SHIFT_JIS, "□■□□\n□□□■\n■□□□\n□□■□\n")),
        ("4", encoded(WINDOWS_1252, "Es gibt 4 Lösungen für 4 Damen\n1 3 0 2\n")),
        ("8", utf16),
    ] {
        fed(&format!("check {arguments}"), printed).says(2, &["ine 1 is not UTF-8"]);
    }
    let list = encoded(SHIFT_JIS, "２ ４ １ ３\n３ １ ４ ２\nTotal: 2\n");
    assert!(fed("check 4 --complete", list).out(1).contains("Line 1 is not UTF-8"));
}

#[test]
fn an_encoding_that_does_not_matter_is_not_blamed() {
    let titled = |text: &str| encoded(WINDOWS_1252, &format!("Lösungen für n=4\n{text}\n"));
    fed("check 4", titled("1 3 0 2\nTotal: 2")).out(0);
    fed("check 4", "1 3 0 2\0").out(0);
    fed("check 4 --no-total", titled("1 3 0 2")).out(0);
    assert!(!fed("check 4", titled("1 3 0 2\nTotal: 3")).out(1).contains("UTF-8"));
    assert_eq!(fed("--board - -q", titled(".Q..\n....\n....\n....")).out(0), "1\n");
}

#[test]
fn a_board_that_cannot_be_read_has_its_encoding_named() {
    for board in ["....\n.Ｑ..\n....\n....\n", "\n．Ｑ\n．．\n"] {
        fed("--board -", encoded(SHIFT_JIS, board)).says(2, &["Line 2 is not UTF-8"]);
    }
}

fn runs(name: &str, note: &str) -> String {
    format!(
        "n;method;simd;threads;repeat;status;solutions;seconds;note\n8;{name};external;1;1;ok;92;1,5;{note}\n"
    )
}

const SWEEP: &str = "sweep --sizes 4 -t 1 --methods array --repeats 1 --out .";

#[test]
fn the_name_of_a_solver_in_a_code_page_is_refused_and_the_file_kept() {
    for (encoding, name) in [(WINDOWS_1252, "Lösung"), (SHIFT_JIS, "自作")] {
        let (folder, bytes) = (tempdir().unwrap(), encoded(encoding, &runs(name, "")));
        fs::write(folder.path().join("runs.csv"), &bytes).unwrap();
        for arguments in [SWEEP, "report ."] {
            run_in(folder.path(), arguments).says(1, &["line 2 is not UTF-8", "CSV UTF-8"]);
        }
        assert_eq!(fs::read(folder.path().join("runs.csv")).unwrap(), bytes);
    }
}

#[test]
fn a_name_that_lost_a_letter_under_an_earlier_release_still_opens() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("runs.csv"), runs("L\u{fffd}sung", "")).unwrap();
    assert_eq!(
        run_in(folder.path(), "report . --json").json(0)["series"][0]["method"],
        "L\u{fffd}sung"
    );
}

#[test]
fn notes_in_a_code_page_are_kept_in_the_original() {
    let (folder, bytes) = (tempdir().unwrap(), encoded(WINDOWS_1252, &runs("mine", "früh")));
    fs::write(folder.path().join("runs.csv"), &bytes).unwrap();
    run_in(folder.path(), SWEEP).says(0, &["not UTF-8", "runs.csv.original"]);
    assert_eq!(fs::read(folder.path().join("runs.csv.original")).unwrap(), bytes);
}

#[test]
fn an_audit_that_powershell_has_redirected_reads_the_same() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "10 --checkpoint q.nq").out(0);
    let json = format!("\u{feff}{}", run_in(folder.path(), "audit q.nq --all --json").out(0));
    let utf16 = Vec::from_iter(json.encode_utf16().flat_map(u16::to_le_bytes));
    fs::write(folder.path().join("a.json"), utf16).unwrap();
    let merged = run_in(folder.path(), "merge q.nq --audit a.json --json").json(0);
    assert_eq!(merged["units_confirmed"], merged["units"]);
}
