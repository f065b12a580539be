//! The reader of the grids that give a board its constraints.

use nq_par::grid::{self, GridError, Symbols};
use nq_par::{Constraints, Square};
use proptest::prelude::*;

use crate::reading::mangled;

const GRIDS: [&str; 10] = [
    "0. 1. 0. 0.\n0.0,0.0,0.0,0.0\n# 0.00E+00 0 0\n0 0 0 0",
    ".Q..\n....\n#...\n....",
    "4\r\n0 1 0 0\r\n0 0 0 0\r\n\r\nx 0 0 0\r\n0 0 0 0\r\n",
    "My board\n4 4\n-q--\n----\nX---\n----\n",
    "_,Q,_,_,\n_,_,_,_,\n,,,,\n#,_,_,_,\n_,_,_,_,",
    ";Q;;\n;;;\n#;;;\n;;;\n",
    "+-+-+-+-+\n| |q| | |\n| | | | |\n|#| | | |\n| | | | |\n+-+-+-+-+\nx = {1}",
    "------\n|.Q..|\n|....|\n|#...|\n|....|\n------",
    "----\n.Q..\n....\n#...\n....\n----",
    "[[0, 1, 0, 0],\n [0, 0, 0, 0],\n [\"x\", 0, 0, 0],\n [0, 0, 0, 0]]",
];

#[test]
fn grids_are_read_as_people_draw_them() {
    let expected = Ok((4, Constraints::new().queen(Square::new(0, 1)).block(Square::new(2, 0))));
    for text in GRIDS {
        assert_eq!(grid::read(text, &Symbols::default()), expected, "{text}");
    }
    assert_eq!(
        grid::read(".Q..\n....\n*...\n....", &Symbols::new('Q', '.', '*').unwrap()),
        expected
    );
    // The size shows that the edge is no frame.
    assert_eq!(grid::read("3\n###\n#.#\n###", &Symbols::default()).unwrap().0, 3);
    let ten = format!("10\n{}", "0000000000\n".repeat(10));
    assert_eq!(grid::read(&ten, &Symbols::default()), Ok((10, Constraints::new())));
}

#[test]
fn a_grid_that_is_no_board_says_why() {
    for (text, error) in [
        ("", GridError::Empty),
        ("A title\n.Q.\n.*.\n...", GridError::UnknownSymbol { line: 3, symbol: '*' }),
        (".Q.\n..\n...", GridError::Ragged { line: 2, squares: 2, width: 3 }),
        (".Q.\n...", GridError::NotSquare { rows: 2, width: 3 }),
        ("3\n.Q\n..", GridError::WrongSize { stated: 3, rows: 2 }),
        ("######\n#.Q..#\n#....#\n#....#\n#....#\n######", GridError::Framed { inner: 4 }),
        ("x x x\nx . x\nx x x", GridError::Framed { inner: 1 }),
    ] {
        assert_eq!(grid::read(text, &Symbols::default()), Err(error), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(5000))]

    #[test]
    fn a_mangled_grid_is_refused_or_fits_its_board(text in prop::sample::select(&GRIDS[..]), seed: u64) {
        if let Ok((n, constraints)) = grid::read(&String::from_utf8_lossy(&mangled(text, seed)), &Symbols::default()) {
            prop_assert!(constraints.check(n).is_ok());
        }
    }
}
