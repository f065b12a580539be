//! `check`, on what other solvers print.

use serde_json::json;

use super::*;

#[test]
fn every_sample_gets_the_verdict_that_it_is_owed() {
    let files = [
        include_str!("../fixtures/solver-output/public.txt"),
        include_str!("../fixtures/solver-output/more.txt"),
        include_str!("../fixtures/solver-output/totals.txt"),
    ];
    let mut misjudged = String::new();
    for sample in files.iter().flat_map(|file| file.split("\n=== ").skip(1)) {
        let (header, printed) = sample.split_once('\n').unwrap_or((sample, ""));
        let fields = Vec::from_iter(header.split('|').map(str::trim));
        let Ended { status, out, err } = fed(&format!("check {}", fields[0]), printed);
        let says_it = fields[2].split(", ").all(|words| out.contains(words) || err.contains(words));
        if !says_it || !fields[1].contains(&status.unwrap().to_string()) {
            misjudged += &format!("{header}\nended with {status:?}: {out}{err}\n");
        }
    }
    assert!(misjudged.is_empty(), "{misjudged}");
}

#[test]
fn check_passes_everything_that_list_prints() {
    let formats = ["board", "array", "json", "plain", "grid"];
    let boards = ["1", "3", "6", "8 --queen b4"];
    for (board, format, base) in itertools::iproduct!(boards, formats, ["", "--one-based"]) {
        let listed = run(&format!("list {board} --format {format} {base}")).out(0);
        fed(&format!("check {board} --complete"), listed).out(0);
    }
}

#[test]
fn check_fails_what_is_wrong_repeated_or_incomplete() {
    let out = fed("check 4", "2 4 1 3\n1 2 3 4\n2 4 1 3\n").out(1);
    for line in [
        "arrays from 1",
        "line 2: the queens at 0,0 and 1,1",
        "line 3: the same as line 1",
        "{3, 1, 4, 2}",
    ] {
        assert!(out.contains(line), "{out}");
    }
    fed("check 4", "2 4 1 3").out(0);
    let json = fed("check 4 --complete --json", "2 4 1 3\nTotal: 1").json(1);
    let fields = ["read", "valid", "invalid", "repeated", "missing", "total", "stated_total"];
    assert_eq!(
        (&json["n"], fields.map(|name| json[name].clone())),
        (&json!(4), ["1", "1", "0", "0", "1", "2", "1"].map(|count| json!(count)))
    );
}

#[test]
fn what_is_not_understood_has_its_own_status_and_says_what_to_do() {
    fed("check 4", "\nnothing").says(2, &["line 2", "no solution", "[1, 3, 0, 2]"]);
    fed("check 4", "1 3 0 2\n3 1 4 2").says(2, &["line 1", "line 2", "--one-based"]);
    fed("check 4 --queen 0,1", "1 3 0 2").says(2, &["--by-row"]);
    let solutions = run("list 10 --format json").out(0);
    for lines in [20, 500] {
        // Without its 0 or its 9, an array would be one of a smaller board.
        let arrays = solutions.lines().filter(|array| !["0]", "9]"].contains(&&array[19..]));
        let mut arrays = arrays.take(lines);
        let whole = arrays.next().unwrap();
        let short = String::from_iter(arrays.map(|array| format!("{}]\n", &array[..18])));
        fed("check 10", format!("{whole}\n{short}")).says(2, &["line 2", "not understood"]);
    }
}

#[test]
fn a_large_solution_is_read_in_every_form() {
    let array = run("solve 200000 --format plain").out(0);
    let pair = |(column, row)| format!("({row}, {column})\n");
    let pairs = String::from_iter(array.split_whitespace().enumerate().map(pair));
    let wrong = array.replacen("1 3 5", "1 5 3", 1);
    for (n, text, status) in [
        (200_000, array, 0),
        (200_000, pairs, 0),
        (200_000, wrong, 1),
        (4100, run("solve 4100 --format grid").out(0), 0),
    ] {
        assert!(fed(&format!("check {n}"), text).out(status).starts_with("Read 1 solution"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn repeats_take_no_memory() {
    // Kept, they would need 32 MB. Pairs with nothing between their solutions make one long chain.
    for solution in ["1 3 0 2", r"$'(0,1)\n(1,3)\n(2,0)\n(3,2)'"] {
        let script =
            format!(r#"yes {solution} | head -n 2000000 | (ulimit -v 50000; "$0" check 4)"#);
        assert!(in_shell(Path::new("."), &script).out(1).contains("99,999 repeated"));
    }
}

#[test]
fn the_total_of_a_solver_that_checks_one_diagonal_is_known_as_such() {
    fn ways(n: u32, rows: u32, diagonals: u32) -> u32 {
        let safe = (0..n).map(|row| 1 << row).filter(|queen| (rows | diagonals) & queen == 0);
        let below = safe.map(|queen| ways(n, rows | queen, (diagonals | queen) << 1));
        u32::from(rows.count_ones() == n) + below.sum::<u32>()
    }
    for n in 4..=12 {
        let verdict = fed(&format!("check {n}"), format!("total: {}", ways(n, 0, 0))).out(1);
        assert!(verdict.contains("only one of the two diagonals"), "n={n}: {verdict}");
    }
}
