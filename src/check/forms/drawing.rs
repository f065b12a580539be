//! How a solver draws a row of the board: where its cells lie, and what they show.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::check::{CUT, Line, has_words, is_statistic};
use crate::text::cells::{self, EMPTY, QUEENS};

/// The commonest symbols are tried as the queen.
const SYMBOLS_TRIED: usize = 6;

/// A row has no more different cells than a queen, three kinds of square and two labels.
const MOST_SYMBOLS: usize = 6;

/// Where one cell ends and the next begins. `Spaced` takes evenly spaced characters, for a picture
/// whose empty squares are blank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellBorder {
    Characters,
    Fields,
    Words,
    Spaced { first: usize, step: usize },
}

/// `Q` for a queen in any shade and with any number, such as `♕`, `_Q_` or `Q3`.
fn symbol(cell: &str) -> &str {
    if cell.bytes().all(|byte| byte < b'A') {
        return cell;
    }
    let letters = cell.trim_matches(|c: char| !c.is_alphabetic() && !QUEENS.contains(&c));
    if letters.strip_prefix(QUEENS) == Some("") { "Q" } else { cell }
}

/// Whether a word is a figure, such as `0.0001` or `No.0001`, whose digits could pass for squares.
fn has_decimals(word: &str) -> bool {
    word.as_bytes().windows(3).any(|part| matches!(part, [b'.', b'0'..=b'9', b'0'..=b'9']))
}

impl CellBorder {
    /// The cuts by which some character that is alone in its lines takes n evenly spaced places.
    pub fn spaced(sample: &[Line], n: usize) -> Vec<Self> {
        let mut places = BTreeMap::<char, BTreeSet<usize>>::new();
        let is_symbol = |c: char| !c.is_numeric() && c != ' ';
        let texts = sample.iter().map(|line| &line.text);
        for text in texts.filter(|text| text.contains(is_symbol) && !has_words(text)) {
            let firsts = text.chars().enumerate().unique_by(|&(_, c)| c);
            let lone = firsts.filter(|&(_, c)| !c.is_numeric() && text.find(c) == text.rfind(c));
            lone.for_each(|(at, c)| _ = places.entry(c).or_default().insert(at));
        }
        let spacing = |places: BTreeSet<usize>| {
            let step = places.iter().tuple_windows().map(|(a, b)| b - a).all_equal_value().ok()?;
            (places.len() == n).then_some(Self::Spaced { first: *places.first()?, step })
        };
        places.into_values().filter_map(spacing).collect()
    }

    /// The runs of cells in a line, without the number or letter of a row that `is_numbered`.
    fn runs(self, text: &str, n: usize, is_numbered: bool) -> Vec<Vec<&str>> {
        let is_label = |c: char| c.is_ascii_alphanumeric();
        let text = if is_numbered { text.trim_start().trim_start_matches(is_label) } else { text };
        let characters = |text| str::split_inclusive(text, |_| true).map(str::trim);
        // A row cannot reach across a label, a bar or a bracket.
        let stretches = text.split(|c| cells::BARS.contains(&c) || "]});:=?>/".contains(c));
        match self {
            Self::Characters => {
                let words = stretches.flat_map(cells::words).filter(|word| !has_decimals(word));
                words.map(|word| characters(word).collect()).collect()
            }
            Self::Fields => Vec::from_iter(cells::fields(text)),
            Self::Words => stretches.map(|stretch| cells::words(stretch).collect()).collect(),
            Self::Spaced { .. } if has_words(text) || text.trim().is_empty() => vec![],
            Self::Spaced { first, step } => {
                let run = characters(text).skip(first).step_by(step).take(n);
                // The blanks after the queen are often left out.
                let length = if run.clone().all(str::is_empty) { 0 } else { n };
                vec![run.pad_using(length, |_| "").collect()]
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Queen,
    Empty,
    /// A square of another kind, such as a blocked one.
    Other,
    /// It stands beside a row, or between two.
    Label,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DrawnRow {
    pub width: usize,
    /// The columns of its first two queens.
    pub queens: [Option<u32>; 2],
}

#[derive(Clone)]
pub struct Drawing {
    pub n: usize,
    cut: CellBorder,
    /// Whether each row begins with its number or letter, which could pass for a cell if it is 1 or Q.
    is_numbered: bool,
    pub queen: String,
    empty: Vec<String>,
}

impl Drawing {
    /// One for each symbol that may be the queen. The empty squares are those that outnumber it.
    pub fn candidates(sample: &[Line], n: usize, cut: CellBorder, is_numbered: bool) -> Vec<Self> {
        // Short words would pass for the rows of a small board.
        let lines =
            sample.iter().filter(|line| n > 3 || !has_words(&line.text) || line.text.contains('.'));
        let runs = lines.flat_map(|line| cut.runs(&line.text, n, is_numbered));
        let runs = runs.map(|run| run.into_iter().map(symbol).collect_vec());
        let is_row =
            |run: &Vec<&str>| run.len() >= n && run.iter().unique().nth(MOST_SYMBOLS).is_none();
        let runs = runs.filter(is_row).collect_vec();
        let is_blank = |cell: &&str| cell.is_empty() || cell.strip_prefix(EMPTY) == Some("");
        let with_queen = |queen: &str| {
            // A rule of stars says nothing about the rows, even if a star is the queen.
            let is_own =
                |run: &&Vec<&str>| run.contains(&queen) && (n == 1 || !run.iter().all_equal());
            let mut own = runs.iter().filter(is_own).collect_vec();
            if own.is_empty() {
                own.extend(runs.iter().filter(|run| run.len() == n && run.iter().all(is_blank)));
            }
            let counts = own.into_iter().flatten().copied().counts();
            let is_empty = |cell: &&&str| {
                counts.get(*cell) > counts.get(queen) || n < 3 && is_blank(cell) && **cell != queen
            };
            let empty = counts.keys().filter(is_empty).map(|cell| cell.to_string()).collect_vec();
            let letters = empty.iter().filter(|cell| cell.contains(char::is_alphabetic)).count();
            let digits = empty.iter().filter(|cell| cell.contains(char::is_numeric)).count();
            let is_possible = match cut {
                _ if is_numbered => queen == "1" && empty == ["0"] || queen == "Q" && n > 16,
                CellBorder::Spaced { .. } => empty.contains(&String::new()),
                _ if n == 1 => queen == "Q",
                // The word "array" is no row of five squares.
                CellBorder::Characters if letters > 1 && queen != "Q" => false,
                // Arrays have different digits too.
                _ if digits > 1 => false,
                _ => empty.len() > if n > 3 { 0 } else { letters },
            };
            is_possible.then(|| Self { n, cut, is_numbered, queen: queen.to_owned(), empty })
        };
        let counts = runs.iter().flatten().copied().counts().into_iter();
        let common = counts.sorted_by_key(|&(symbol, count)| (usize::MAX - count, symbol));
        let common = common.map(|(symbol, _)| symbol).take(SYMBOLS_TRIED);
        // An emptied picture has no queen. If the sample has a Q, that comes last, and wins a tie.
        let all = common.sorted_by_key(|symbol| *symbol != "Q").chain(["Q"]).unique().collect_vec();
        all.into_iter().rev().filter_map(with_queen).collect()
    }

    fn cell(&self, text: &str) -> Cell {
        let symbol = symbol(text);
        // These are a byte or two, for which a call to compare memory is slow.
        let is = |other: &str| symbol.bytes().eq(other.bytes());
        match symbol {
            _ if is(&self.queen) => Cell::Queen,
            _ if self.empty.iter().any(|empty| is(empty)) => Cell::Empty,
            "x" | "X" => Cell::Other,
            _ if symbol.is_empty() || symbol.contains(char::is_alphanumeric) => Cell::Label,
            _ => Cell::Other,
        }
    }

    /// The rows in a line, of the right width or not, and the rest of it if it has any.
    pub fn rows(&self, line: &Line) -> (Vec<DrawnRow>, Option<String>) {
        let (n, text, mut rows, mut place) = (self.n, &*line.text, vec![], line.text.len()..0);
        let count = |run: &[(Cell, _)], kind| run.iter().filter(|(cell, _)| *cell == kind).count();
        let (mut cells, mut has_labels) = (Vec::with_capacity(text.len()), false);
        for run in self.cut.runs(text, n, self.is_numbered) {
            let start = cells.len();
            cells.extend(run.into_iter().map(|text| (self.cell(text), text)));
            let labels = count(&cells[start..], Cell::Label);
            // The dots after a word are no squares.
            if labels > 2 && self.cut == CellBorder::Characters {
                cells.truncate(start);
            }
            cells.push((Cell::Label, ""));
            has_labels |= labels > 0;
        }
        // Neither "--- 1 ---" nor "Time: 1000" nor "Solution 0001" has a row.
        let is_of_digits = self.queen == "1";
        let is_heading = || {
            count(&cells, Cell::Empty) < n * n
                && (has_words(text) || text.starts_with(['-', '*', '#', '_']))
        };
        let is_figure = || {
            is_statistic(text) || self.cut == CellBorder::Characters && !text.contains([':', '['])
        };
        let queens = count(&cells, Cell::Queen);
        let is_prose = has_labels
            && (queens == 0 && is_heading() || is_of_digits && has_words(text) && is_figure());
        // A line of stars is a rule, even if a star is the queen.
        let has_only_queens = queens > 2 && count(&cells, Cell::Empty) == 0;
        if is_prose || has_only_queens && text.is_ascii() && !text.contains(char::is_alphanumeric) {
            return (rows, None);
        }
        for run in cells.split(|(cell, _)| *cell == Cell::Label).filter(|run| !run.is_empty()) {
            // A prompt may end in a dash.
            let has_dash = run.len() == n + 1 && matches!(run[0], (_, "-")) && has_words(text);
            let run = if has_dash { &run[1..] } else { run };
            let (width, has_queen) = (run.len(), count(run, Cell::Queen) > 0);
            // A long line of one character is a rule, and not many empty rows.
            let is_whole =
                width == n || width % n == 0 && (has_queen || self.cut == CellBorder::Words);
            let is_broken =
                has_queen && width > 1 && (2 * width > n || !has_labels && !is_of_digits);
            if (is_whole || is_broken) && 2 * count(run, Cell::Other) <= width {
                rows.extend(run.chunks(if is_whole { n } else { width }).map(|row| {
                    let mut queens = row.iter().positions(|(cell, _)| *cell == Cell::Queen);
                    let mut next = || queens.next().map(|at| at as u32);
                    DrawnRow { width: row.len(), queens: [next(), next()] }
                }));
                let ((_, first), (_, last)) = (run[0], run[width - 1]);
                place = place.start.min(line.place_of(first))..line.place_of(last) + last.len();
            }
        }
        let rest = (!rows.is_empty())
            .then(|| format!("{}{CUT}{}", &text[..place.start], &text[place.end..]));
        (rows, rest)
    }
}
