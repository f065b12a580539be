//! The options that fix queens and block squares, for every command that takes them.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use itertools::Itertools;
use nq_par::grid::{self, GridError, Symbols};
use nq_par::text::{is_garbled, narrow};
use nq_par::{Constraints, MAX_N, Square};

use super::{Limits, Values, parse, usage};
use crate::cli::files::input;
use crate::cli::print::note;

const CONSTRAINTS: &str = "Constraints";

/// The most bytes of a grid. One of n=500 with a frame around every square has about half as many.
const LONGEST_GRID: u64 = 4 << 20;

const ABOUT_A_STAR: &str = "'*' is a blocked square, a free one or a queen, depending on the \
    source. Give the characters for queen, free and blocked: \
    --symbols=\"Q.*\", \"Q*#\" or \"*.#\"";
const ABOUT_DIGITS: &str = "Give --symbols Q10 if 1 is a free square and 0 a blocked one, or \
    --symbols Q01 for the reverse";

/// A board of at most 32 rows, with its constraints.
#[derive(clap::Args)]
pub struct Question {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", required_unless_present = "board", value_parser = parse::size, allow_negative_numbers = true)]
    n: Option<u32>,
    #[command(flatten)]
    pub flags: ConstraintArgs,
}

impl Question {
    pub fn read(&self) -> anyhow::Result<(u32, Constraints)> {
        self.flags.read(self.n, MAX_N)
    }

    /// Reads it within the time limit, since a board may come from a pipe that stalls.
    pub fn read_within(&self, limits: &Limits) -> anyhow::Result<(u32, Constraints)> {
        if self.flags.board.is_some() {
            limits.start();
        }
        self.read()
    }
}

#[derive(clap::Args)]
pub struct ConstraintArgs {
    /// Fix a queen: row,column from 0 with row 0 at the top, or a chess square such as b4
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true, help_heading = CONSTRAINTS)]
    queen: Vec<String>,
    /// Keep queens off a square. It does not stop an attack that passes over it
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true, help_heading = CONSTRAINTS)]
    block: Vec<String>,
    /// Keep queens off the diagonals where row + column has these values, such as 2,4,8
    #[arg(long, value_name = "LIST", value_parser = parse::numbers::<u32>, allow_hyphen_values = true, help_heading = CONSTRAINTS)]
    block_sums: Vec<Values<u32>>,
    /// Keep queens off the diagonals where row - column has these values, such as -2,5
    #[arg(long, value_name = "LIST", value_parser = parse::numbers::<i32>, allow_hyphen_values = true, help_heading = CONSTRAINTS)]
    block_differences: Vec<Values<i32>>,
    /// Read the board from a file with rows such as .Q.#, where Q is a queen and # is blocked.
    /// Give - for standard input
    #[arg(long, value_name = "FILE", help_heading = CONSTRAINTS)]
    pub board: Option<PathBuf>,
    /// The three characters in that file for a queen, a free square and a blocked one, as in --symbols="Q.*"
    #[arg(long, value_name = "QFB", value_parser = symbols, requires = "board", allow_hyphen_values = true, help_heading = CONSTRAINTS)]
    symbols: Option<Symbols>,
}

/// Ranks count from the bottom, so a chess square cannot be read before n is known.
fn square(typed: &str, n: u32) -> anyhow::Result<Square> {
    let text = parse::plain(typed).to_ascii_lowercase();
    let text = text.trim_matches(['(', ')', '[', ']']);
    let parts = text.split_once([',', ';']).or(text.trim().split_once([' ', '\t']));
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let read = || match (parts, text.bytes().next()?) {
        (Some((row, column)), _) => Some(Square::new(number(row)?, number(column)?)),
        (None, file @ b'a'..=b'z') => {
            let (row, column) = (n.checked_sub(number(&text[1..])?)?, u32::from(file - b'a'));
            (row < n && column < n).then(|| Square::new(row, column))
        }
        (None, _) => None,
    };
    let forms = "give row,column from 0, such as 4,1, or a chess square from a1, such as b4";
    read().ok_or_else(|| usage(format!("square '{typed}' is not on the board of n={n}: {forms}")))
}

fn symbols(text: &str) -> Result<Symbols, &'static str> {
    let symbols = text.chars().collect_tuple().and_then(|(q, free, b)| Symbols::new(q, free, b));
    symbols.ok_or(
        "expected three different characters, for queen, free and blocked, as in --symbols=\"Q.*\"",
    )
}

impl ConstraintArgs {
    /// The size of the board, which may be up to `largest`, and its constraints.
    pub fn read(&self, n: Option<u32>, largest: u32) -> anyhow::Result<(u32, Constraints)> {
        let (n, constraints) = match &self.board {
            None => (n.ok_or_else(|| usage("N is required without --board"))?, Constraints::new()),
            Some(path) => {
                let (side, constraints) = self.grid(path)?;
                let size = format!("{} has {side} rows", input::name(path));
                ensure!(side <= largest, usage(format!("{size}, but the limit is {largest}")));
                let advice = "give that as N, or leave N out";
                ensure!(n.is_none_or(|n| n == side), usage(format!("{size}: {advice}")));
                (side, constraints)
            }
        };
        let read = |typed: &String| square(typed, n);
        let constraints = self.queen.iter().map(read).fold_ok(constraints, Constraints::queen)?;
        let constraints = self.block.iter().map(read).fold_ok(constraints, Constraints::block)?;
        let sums = self.block_sums.iter().flat_map(|Values(sums)| sums.clone());
        let differences = self.block_differences.iter().flat_map(|Values(list)| list.clone());
        let constraints = sums.fold(constraints, Constraints::block_sum);
        let constraints = differences.fold(constraints, Constraints::block_difference);
        constraints.check(n)?;
        if let Some((one, other)) = constraints.attacking_pair() {
            note!(
                "The queens at {one} and {other} attack each other, so there is no solution. (Squares are row,column from 0.)"
            );
        } else if let Some(queen) = constraints.queens().find(|&queen| constraints.blocks(queen)) {
            note!("The queen at {queen} is on a blocked square, so there is no solution.");
        }
        Ok((n, constraints))
    }

    fn grid(&self, path: &Path) -> anyhow::Result<(u32, Constraints)> {
        let (name, symbols) = (input::name(path), self.symbols.unwrap_or_default());
        let (mut text, mut bytes) = (input::open(path)?.take(LONGEST_GRID + 1), vec![]);
        text.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        if bytes.len() as u64 > LONGEST_GRID {
            return Err(usage(format!("{name} is too long for a grid: the limit is 4 MiB")));
        }
        let narrow = |character| if self.symbols.is_some() { character } else { narrow(character) };
        let text: String = String::from_utf8_lossy(&bytes).chars().map(narrow).collect();
        grid::read(&text, &symbols).map_err(|error| {
            let garbled =
                (1..).zip(text.lines()).find_map(|(at, line)| is_garbled(line).then_some(at));
            let complaint = match error {
                GridError::UnknownSymbol { line, symbol: '*' } if self.symbols.is_none() => {
                    format!("line {line}: {ABOUT_A_STAR}")
                }
                GridError::UnknownSymbol { .. } if garbled.is_none() => {
                    format!("{error}. Name the characters for those three, as in --symbols=\"Q.#\"")
                }
                GridError::TooManyOnes { .. } => format!("{error}. {ABOUT_DIGITS}"),
                _ => error.to_string(),
            };
            usage(format!("{name}: {complaint}\n{}", input::encoding_remark(garbled).trim()).trim())
        })
    }
}
