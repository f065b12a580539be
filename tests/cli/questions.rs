use serde_json::json;

use super::*;

#[test]
fn a_constrained_count_is_never_called_q_of_n() {
    let out = run("8 --queen b4 --queen D5").out(0);
    assert!(out.contains("\n2 solutions for n=8 with these constraints\n") && !out.contains("Q("));
    assert_eq!(run("8 --block 0,3 --block 5,4 --block 3,7 -q").out(0), "50\n");
    assert_eq!(run("10 --block-sums 2,4,8 --block-differences=-2,-1,5 -q").out(0), "2\n");
    assert_eq!(run("5 --queen 2,0 --json").json(0)["first"], json!([2, 0, 3, 1, 4]));
    assert_eq!(run("8 --queen a1 --queen h8 -q").says(0, &["0,7 and 7,0 attack"]), "0\n");
    assert!(run("estimate 10 --queen b4").out(0).contains("tightest-line"));
}

#[test]
fn a_board_gives_the_size_and_the_constraints() {
    let starred =
        "........\n........\n..*.....\n........\n........\n.....**.\n...*....\n........\n";
    fed("--board - -q", starred).says(2, &["line 3", "'*'", "--symbols"]);
    assert_eq!(fed("--board - --symbols Q.* -q", starred).out(0), "65\n");
    fed("9 --board - --symbols Q.*", starred).says(2, &["has 8 rows"]);
    let wide = "\u{feff}.Q..\r\n....\r\n....\r\n....\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(fed("list --board - --format plain", Vec::from_iter(wide)).out(0), "2 0 3 1\n");
}

#[test]
fn a_grid_with_too_many_ones_for_queens_must_say_what_they_are() {
    let grid = format!("1 0 1 1 1 1\n{}", "1 1 1 1 1 1\n".repeat(5));
    fed("--board - -q", &grid).says(2, &["35 of them in 6 rows", "--symbols Q10"]);
    assert_eq!(fed("--board - --symbols Q10 -q", &grid).out(0), "3\n");
    assert_eq!(fed("--board - -q", "0100\n0001\n1000\n0010\n").out(0), "1\n");
}

#[test]
fn a_question_that_cannot_be_put_says_why() {
    for (arguments, words) in [
        ("8 --queen 8,0", ["8,0", "below 8"]),
        ("8 --block i1", ["i1", "not on the board"]),
        ("8 --queen 1,,2", ["'1,,2'", "row,column"]),
        ("8 --queen 4", ["'4'", "b4"]),
        ("8 --block-sums 15", ["row + column = 15", "below 8"]),
        ("8 --queen b4 --distinct", ["distinct", "need not meet"]),
        ("list 8 --queen b4 --distinct", ["distinct", "need not meet"]),
        ("300", ["'300'", "nq-par solve"]),
        ("list 300", ["'300'", "nq-par solve"]),
        ("solve 33 --queen a1", ["n=33", "32"]),
        ("solve 100000001", ["'100000001'", "100000000"]),
        ("check 10000001", ["'10000001'", "10000000"]),
        ("-q lsit 4", ["'lsit'", "did you mean 'list'"]),
        ("4 list", ["must come first", "'nq-par list 4'"]),
        ("-t 2 list 4", ["must come first", "nq-par list --help"]),
    ] {
        assert_eq!(run(arguments).says(2, &words), "", "{arguments}");
    }
}

#[test]
fn a_count_that_does_not_fit_draws_no_board() {
    assert_eq!(run("30 --memory 1M").says(1, &["needs at least"]), "");
}

#[test]
fn solve_gives_one_solution_or_says_that_there_is_none() {
    let large = run("solve 100,000").out(0);
    assert!(large.starts_with("x = {"));
    assert_eq!(fed("check 100000 --json", large).json(0)["missing"], json!(null));
    assert_eq!(run("solve 4 --format grid").out(0), "..Q.\nQ...\n...Q\n.Q..\n");
    assert_eq!(run("solve 4 --format plain --one-based").out(0), "2 4 1 3\n");
    assert_eq!(run("solve 3").out(0), "There is no solution for n=3.\n");
    fed("check 32 --queen p16", run("solve 32 --queen p16").out(0)).out(0);
}

#[test]
fn list_and_solve_each_print_one_json_object() {
    for (arguments, expected) in [
        ("list 4", json!({ "n": 4, "solutions": [[1, 3, 0, 2], [2, 0, 3, 1]] })),
        ("list 4 --one-based --limit 1", json!({ "n": 4, "solutions": [[2, 4, 1, 3]] })),
        ("list 3", json!({ "n": 3, "solutions": [] })),
        ("list 0", json!({ "n": 0, "solutions": [[]] })),
        ("solve 4 --queen b4", json!({ "n": 4, "complete": true, "solution": [2, 0, 3, 1] })),
        ("solve 3", json!({ "n": 3, "complete": true, "solution": null })),
    ] {
        assert_eq!(run(&format!("{arguments} --json")).json(0), expected, "{arguments}");
    }
    let large = run("solve 1000 --json").json(0)["solution"].to_string();
    assert_eq!(large + "\n", run("solve 1000 --format json").out(0));
    assert!(!run("squares 4 --format csv").err.contains("as a value"));
    run("list 4 --json --format grid").says(2, &["--json", "--format"]);
}

#[test]
fn a_square_may_have_any_usual_separator() {
    for square in ["0,3", "0 3", "0;3", "0\t3\r", "(0 , 3)"] {
        let output = command(Path::new("."), "8 -q --queen").arg(square).output().unwrap();
        assert_eq!(Ended::from(output).out(0), "18\n", "{square:?}");
    }
}

#[test]
fn the_tree_and_the_families_come_as_text_and_as_json() {
    assert!(run("tree 8").out(0).contains("2,057 in all\n2,056 without the empty board\n1,965 "));
    let tree = run("tree 4 --json").json(0);
    assert_eq!((&tree["nodes"], &tree["total"]), (&json!(["1", "4", "6", "4", "2"]), &json!("17")));
    // Rows 0 and 1 begin four of the solutions of n=5, and the middle row two.
    assert_eq!(
        run("tree 5 --mirror --json").json(0)["nodes"],
        json!(["1", "3", "7", "8", "7", "6"])
    );
    let out = run("10 --distinct --method array --mirror").out(0);
    assert!(out.contains("89 with 8 members, 3 with 4, 0 with 2"), "{out}");
}
