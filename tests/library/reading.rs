//! The reader of a solver's output.

use itertools::Itertools;
use nq_par::check::{CheckError, Checker, Flaw, Report};
use nq_par::{Constraints, Options, Square};
use proptest::prelude::*;

fn check(n: u32, text: &str) -> Report {
    Checker::new(n).read(text.as_bytes(), &Options::new()).expect(text)
}

fn flaws(n: u32, text: &str) -> Vec<(u32, Flaw)> {
    check(n, text).first_invalid.iter().map(|invalid| (invalid.line, invalid.flaw)).collect()
}

/// Both solutions of n=4.
const OUTPUTS: [&str; 34] = [
    "1 3 0 2\n2 0 3 1",
    "[2, 4, 1, 3]\r\n[3, 1, 4, 2]\r\n",
    "(1,3,0,2) (2,0,3,1)\r",
    "1;3;0;2;\r2;0;3;1;\r",
    "1\t3\t0\t2\r2\t0\t3\t1\r",
    "[[1,3,0,2],[2,0,3,1]]",
    "[\n [\n  1,\n  3,\n  0,\n  2\n ],\n [\n  2,\n  0,\n  3,\n  1\n ]\n]\n",
    "Solutions for n=4:\nSolution 1: 2 4 1 3\nSolution 2: 3 1 4 2\nTotal: 2\nNodes: 1234\n2\n",
    "1. 1 3 0 2\n2) 2 0 3 1\nFound 2 solutions in 0.003 s",
    "Solution 1 1 3 0 2\nSolution 2 2 0 3 1 (valid)",
    "SOLN  COLUMN\n #      1 2 3 4\n\n 1      2 4 1 3\n 2      3 1 4 2\n",
    "2413\n3142\n",
    "1.000e+00 3.000e+00 0.000e+00 2.000e+00\n2.000e+00 0.000e+00 3.000e+00 1.000e+00",
    "1.0,3.0,0.0,2.0\n2.0,0.0,3.0,1.0",
    "#1 1302\nx = 2031\n",
    "１ ３ ０ ２\n２ ０ ３ １\n",
    ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n",
    ".Q..\n\n...Q\nQ...\n..Q.\n----\n..Q.\nQ...\n...Q\n.Q..\n",
    "- Q - -\n- - - Q\nQ - - -\n- - Q -\n* * Q *\nQ * * *\n* * * Q\n* Q * *\n",
    ". X . .\n. . . X\nX . . .\n. . X .\n\nO O X O\nX O O O\nO O O X\nO X O O\n",
    "-*--\n---*\n*---\n--*-\n\n--*-\n*---\n---*\n-*--\n",
    "XQXX\nXXXQ\nQXXX\nXXQX\n****\nXXQX\nQXXX\nXXXQ\nXQXX\n",
    "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0\n",
    "0100\n0001\n1000\n0010\n\n0010\n1000\n0001\n0100\n",
    "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]\n2 0 3 1\n1 3 0 2",
    r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#,
    "[[.Q.., ...Q, Q..., ..Q.], [..Q., Q..., ...Q, .Q..]]",
    "[\n[\n\".Q..\",\n\"...Q\",\n\"Q...\",\n\"..Q.\"\n],\n[\n\"..Q.\",\n\"Q...\",\n\"...Q\",\n\".Q..\"\n]\n]",
    "['.', 'Q', '.', '.']\n['.', '.', '.', 'Q']\n['Q', '.', '.', '.']\n['.', '.', 'Q', '.']\n. . Q .\nQ . . .\n. . . Q\n. Q . .",
    "  0 1 2 3\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .\n\n  0 1 2 3\n0 . . Q .\n1 Q . . .\n2 . . . Q\n3 . Q . .",
    "┌─┬─┬─┬─┐\n│ │♛│ │ │\n│ │ │ │♛│\n│♛│ │ │ │\n│ │ │♛│ │\n└─┴─┴─┴─┘\n| | |Q| |\n|Q| | | |\n| | | |Q|\n| |Q| | |",
    "|.Q..|\n|...Q|\n|Q...|\n|..Q.|\n|..Q.|\n|Q...|\n|...Q|\n|.Q..|",
    "queen(1,2) queen(2,4) queen(4,3) queen(3,1)\nqueen(1,3) queen(2,1) queen(3,4) queen(4,2)\nModels: 2",
    "a2 b4 c1 d3\na3 b1 c4 d2\n解は2通り",
];

#[test]
fn solutions_are_read_as_solvers_print_them() {
    for text in OUTPUTS {
        let report = check(4, text);
        assert_eq!((report.valid, report.invalid, report.missing), (2, 0, Some(0)), "{text}");
    }
    assert_eq!(check(4, OUTPUTS[7]).skipped_lines, 4);
    assert_eq!(check(8, "15863724\n92\nQ(12) = 14,200\nNodes: 15720\n").read(), 1);
}

#[test]
fn each_flaw_is_named_with_its_line() {
    let at = Square::new;
    assert_eq!(flaws(4, "2 4 1 3\n1 2 3 4\n"), [(2, Flaw::Attack(at(0, 0), at(1, 1)))]);
    assert_eq!(flaws(4, "2 4 1 3\n\n1 3 1 2\n"), [(3, Flaw::Attack(at(0, 0), at(0, 2)))]);
    assert_eq!(flaws(4, "1 3 0 -1\n1 3 0 4"), [(1, Flaw::OffBoard(-1)), (2, Flaw::OffBoard(4))]);
    for (list, length) in [("1 3 0", 3), ("1 3 0 2 2", 5)] {
        assert_eq!(flaws(4, &format!("{list}\n2 0 3 1")), [(1, Flaw::Length(length))]);
    }
    assert_eq!(flaws(8, "15863724\n1586372"), [(2, Flaw::Length(7))]);
    assert_eq!(flaws(4, ".Q..\n...Q\nQ...\n\n.Q..\n...Q\nQ...\n..Q.\n"), [(1, Flaw::Height(3))]);
    assert_eq!(
        flaws(4, ".Q..\n...Q.\nQ...\n..Q.\n\n.Q..\n...Q\nQ...\n..Q."),
        [(1, Flaw::Width(5))]
    );
    assert_eq!(flaws(4, ".Q..\n....\nQ...\n..Q."), [(1, Flaw::EmptyRow(1))]);
    assert_eq!(flaws(4, ".Q..\n...X\nQ...\n..Q."), [(1, Flaw::EmptyRow(1))]);
    assert_eq!(flaws(4, ".X..\n....\nX...\n..X."), [(1, Flaw::EmptyRow(1))]);
    assert_eq!(flaws(4, ".Q.Q\n...Q\nQ...\n..Q."), [(1, Flaw::Attack(at(0, 1), at(0, 3)))]);
}

#[test]
fn repeats_and_gaps_are_found_in_a_shuffled_list() {
    let all = nq_par::solutions(11).unwrap().collect_vec();
    let gaps = [3, 1500, 2679].map(|index| all[index].clone());
    let mut kept = all.iter().filter(|x| !gaps.contains(x)).collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut kept);
    kept.push(kept[6]);
    let report = check(11, &kept.iter().join("\n"));
    assert_eq!((report.valid, report.repeated, report.missing), (2678, 1, Some(3)));
    assert_eq!((report.first_repeated[0].line, report.first_repeated[0].first_line), (2678, 7));
    assert_eq!(report.first_missing, gaps);
}

#[test]
fn solutions_that_differ_only_at_the_end_are_told_apart() {
    let some = nq_par::solutions(20).unwrap().take(40).collect_vec();
    let text = some.iter().skip(1).chain(&some[39..]).join("\n");
    // On a large board the missing ones are not looked for unless they are asked for.
    assert_eq!(check(20, &text).first_missing, []);
    let report = Checker::new(20).patient(true).read(text.as_bytes(), &Options::new()).unwrap();
    assert_eq!((report.valid, report.repeated), (40, 1));
    assert_eq!(report.first_missing[0], some[0]);
    assert!(report.first_missing[1] > some[39]);
}

#[test]
fn two_readings_with_different_verdicts_stop_the_check() {
    let (mixed, free) = (&b"1 3 0 2\n3 1 4 2\n"[..], Options::new());
    let outcome = Checker::new(4).read(mixed, &free);
    assert!(matches!(outcome, Err(CheckError::MixedBases { from_zero: 1, from_one: 2 })));
    assert_eq!(Checker::new(4).one_based(true).read(mixed, &free).unwrap().invalid, 1);

    let fixed = free.constraints(Constraints::new().queen(Square::new(0, 1)));
    let read = |checker: Checker| checker.read(&b"1 3 0 2"[..], &fixed);
    assert!(matches!(read(Checker::new(4)), Err(CheckError::Transposed { .. })));
    assert_eq!(read(Checker::new(4).by_row(true)).unwrap().missing, Some(0));
    let by_column = read(Checker::new(4).by_row(false)).unwrap();
    assert_eq!(by_column.first_invalid[0].flaw, Flaw::Absent(Square::new(0, 1)));
}

#[test]
fn an_endless_line_is_refused() {
    let outcome =
        Checker::new(8).read(std::io::BufReader::new(std::io::repeat(b'7')), &Options::new());
    assert!(matches!(outcome, Err(CheckError::NotUnderstood { line: 1, .. })));
}

/// The text with a few bytes inserted, changed or dropped.
pub fn mangled(text: &str, seed: u64) -> Vec<u8> {
    const BYTES: &[u8] = b"0011223499999Qq..#*-_+|,;:= \t\r\n\n[](){}\"'x\xff\xe2\0";
    let (mut bytes, mut random) = (text.as_bytes().to_vec(), fastrand::Rng::with_seed(seed));
    for _ in 0..random.usize(1..12) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..3));
        let times = random.choice([0, 1, 1, 1, 2, 19]).unwrap();
        bytes.splice(start..end, vec![*random.choice(BYTES).unwrap(); times]);
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn a_mangled_output_gets_a_report_that_adds_up(text in prop::sample::select(&OUTPUTS[..]), n in 2..7u32, seed: u64) {
        let bytes = mangled(text, seed);
        let read = |capacity| Checker::new(n).read(std::io::BufReader::with_capacity(capacity, &bytes[..]), &Options::new()).ok();
        prop_assert_eq!(read(1), read(1000));
        if let Some(report) = read(1000) {
            let (different, missing) = (u128::from(report.valid - report.repeated), report.missing.unwrap());
            prop_assert_eq!(Some(different + missing), nq_par::published_count(n));
            prop_assert_eq!(report.first_missing.len() as u128, missing.min(5) * u128::from(report.read() > 0));
        }
    }
}
