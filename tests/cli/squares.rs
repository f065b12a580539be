//! `squares`, as a table, as data and as a picture.

use itertools::Itertools;
use serde_json::json;
use tempfile::tempdir;

use super::*;

#[test]
fn json_csv_and_quiet_have_the_same_table() {
    // The one solution with a queen on b4 is {2, 0, 3, 1}.
    let json = run("squares 4 --queen b4 --json").json(0);
    let rows = ["0100", "0001", "1000", "0010"].map(|row| row.chars().collect_vec());
    assert_eq!((&json["squares"], &json["solutions"]), (&json!(rows), &json!("1")));
    assert_eq!(run("squares 4 --queen b4 --csv").out(0), "0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0\n");
    assert_eq!(run("squares 8 --row 7 -q").out(0), "4 8 16 18 18 16 8 4\n");
    let json = run("squares 4 --row 1 --json").json(0);
    assert_eq!((&json["row"], &json["squares"]), (&json!(1), &json!([["1", "0", "0", "1"]])));
}

#[test]
fn a_wide_table_fits_80_columns_and_loses_no_digit() {
    let (text, csv) = (run("squares 14").out(0), run("squares 14 --csv").out(0));
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    for (row, counts) in csv.lines().enumerate() {
        let lines = text.lines().filter_map(|line| line.strip_prefix(&format!("{row:2} ")));
        let numbers = lines.flat_map(|line| line.split(|c: char| !c.is_ascii_digit()));
        assert_eq!(numbers.filter(|number| !number.is_empty()).join(","), counts, "{text}");
    }
}

#[test]
fn a_fixed_queen_does_not_flatten_the_shades_and_color_changes_no_text() {
    let plain = run("squares 8 --queen b4 --block d5").out(0);
    for text in [" 6Q", " 0#", "Shades: 1 ··░░▒▒▓▓██ 3\nQ is a fixed queen. # is blocked.\n"]
    {
        assert!(plain.contains(text), "{text} in {plain}");
    }
    let mut command = command(Path::new("."), "squares 8 --queen b4 --block d5");
    let colored = command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let colored = String::from_utf8(colored.stdout).unwrap();
    assert!(colored != plain && anstream::adapter::strip_str(&colored).to_string() == plain);
    assert_eq!(Ended::from(command.env("NO_COLOR", "1").output().unwrap()).out(0), plain);
}

#[test]
fn a_picture_is_saved_for_every_board_even_if_nobody_reads_the_table() {
    let folder = tempdir().unwrap();
    for (n, shown) in [(0, "Q(0) = 1"), (1, "Q(1) = 1"), (3, "Q(3) = 0"), (9, "\n54\n")] {
        run_unread(folder.path(), &format!("squares {n} --out map.svg")).says(0, &["Saved"]);
        let svg = std::fs::read_to_string(folder.path().join("map.svg")).unwrap();
        assert!(svg.starts_with("<svg") && svg.contains(shown), "{svg}");
    }
}

#[test]
fn what_cannot_be_done_is_refused_before_the_work() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("board"), "....\n".repeat(4)).unwrap();
    for (arguments, status, words) in [
        ("30 --row 30", 2, "row 30 is not on the board"),
        ("30 --out map.png", 2, "map.svg"),
        ("30 --out missing/map.svg", 1, "cannot write to"),
        ("--board board --out board", 1, "an input of this command"),
    ] {
        let ended = run_in(folder.path(), &format!("squares {arguments}"));
        assert_eq!(ended.says(status, &[words]), "");
    }
}

#[test]
fn a_stop_gives_no_counts_and_leaves_the_earlier_picture() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("map.svg"), "earlier").unwrap();
    let json = run_in(folder.path(), "squares 22 --time-limit 0.05 --json --out map.svg").json(3);
    assert_eq!((&json["complete"], &json["squares"]), (&json!(false), &json!(null)));
    assert_eq!(std::fs::read_to_string(folder.path().join("map.svg")).unwrap(), "earlier");
}
