//! Solutions that are drawn: one below the other, side by side, or each flat on a line.

use hashbrown::HashMap;
use itertools::{Itertools, iproduct};

use super::drawing::{CellBorder, Drawing, DrawnRow};
use super::{Candidate, FormReader, Notation, is_orderly, is_ruler};
use crate::board::Square;
use crate::check::{Flaw, Line};

/// The same few lines make up all pictures, so this many short ones are remembered.
const MOST_KNOWN: usize = 1000;

/// A row of each of the boards that stand side by side.
struct Band {
    line: u32,
    rows: Vec<DrawnRow>,
    /// Whether it may as well be a rule between boards.
    is_rule: bool,
}

pub struct Pictures {
    drawing: Drawing,
    /// Whether the rows on one line belong to one board.
    is_flat: bool,
    /// Whether the queen has a usual symbol, or has been seen in every line of a board.
    is_sure: bool,
    bands: Vec<Band>,
    known: HashMap<String, (Vec<DrawnRow>, Option<String>)>,
}

impl Pictures {
    /// The ways in which the sample may be drawn, with the likeliest last.
    pub fn all(sample: &[Line], n: usize) -> Vec<Self> {
        // A picture takes a character for each square. Of a large one, the sample has a few rows.
        if n == 0 || sample.iter().map(|line| line.text.len()).sum::<usize>() / n < n.min(32) / 2 {
            return vec![];
        }
        let cuts = [CellBorder::Characters, CellBorder::Fields, CellBorder::Words];
        let cuts = iproduct!(CellBorder::spaced(sample, n).into_iter().chain(cuts), [true, false]);
        let drawings =
            cuts.flat_map(|(cut, is_numbered)| Drawing::candidates(sample, n, cut, is_numbered));
        let reader = |(drawing, is_flat): (Drawing, bool)| {
            // A small board has no solution, and may be shown empty to say so.
            let is_sure = n > 3 && ["Q", "1", "X"].contains(&&*drawing.queen);
            Self { drawing, is_flat, is_sure, bands: vec![], known: HashMap::new() }
        };
        iproduct!(drawings.collect_vec(), [true, false]).map(reader).collect()
    }

    /// Makes boards of the first bands.
    fn make_boards(&mut self, height: usize, boards: &mut Vec<Candidate>) {
        let (n, bands) = (self.drawing.n, self.bands.drain(..height).collect_vec());
        for place in 0..bands.iter().map(|band| band.rows.len()).max().unwrap_or(0) {
            let rows = bands.iter().filter_map(|band| band.rows.get(place)).collect_vec();
            let column = |(row, &&DrawnRow { width, queens }): (u32, &&DrawnRow)| match queens {
                _ if width != n => Err(Flaw::Width(width)),
                _ if rows.len() != n => Err(Flaw::Height(rows.len())),
                [Some(column), None] => Ok(i64::from(column)),
                [Some(a), Some(b)] => Err(Flaw::Attack(Square::new(row, a), Square::new(row, b))),
                [None, _] => Err(Flaw::EmptyRow(row)),
            };
            let array: Result<Vec<_>, _> = (0..).zip(&rows).map(column).collect();
            self.is_sure = self.is_sure || array.as_deref().is_ok_and(is_orderly);
            // With no row of the right length, it may be a board of another size.
            let has_row = rows.iter().any(|row| row.width == n);
            // One row again and again may be a stamp on every line, such as `pid 11011`.
            let is_stamp =
                self.drawing.queen != "Q" && array.as_ref().is_ok_and(|x| x.iter().all_equal());
            // Rows that lie far apart may be all that was read of several boards.
            let is_close = bands.iter().tuple_windows().all(|(a, b)| b.line - a.line <= 4);
            let is_sure = self.is_sure && has_row && is_close && !is_stamp;
            boards.push(Candidate { line: bands[0].line, array, base: Some(0), is_sure });
        }
    }

    /// Forgets a rule or two. More of them in a row are an emptied board.
    fn drop_rules(&mut self) {
        if self.bands.len() <= 2 && self.bands.iter().all(|band| band.is_rule) {
            self.bands.clear();
        }
    }

    fn push(&mut self, band: Band, boards: &mut Vec<Candidate>) {
        if !band.is_rule {
            self.drop_rules();
        }
        self.bands.push(band);
        if self.bands.len() == self.drawing.n {
            // A wider space between two rows ends a board, if the board makes no sense across it.
            let spaces = self.bands.iter().tuple_windows().map(|(a, b)| b.line - a.line);
            let is_one =
                spaces.clone().all_equal() || self.bands.iter().map(|band| &band.rows).all_unique();
            let widest = spaces.position_max().filter(|_| !is_one);
            self.make_boards(widest.map_or(self.bands.len(), |above| above + 1), boards);
        }
    }
}

impl FormReader for Pictures {
    fn notation(&self) -> Notation {
        Notation::Pictures
    }

    fn read(&mut self, line: &Line, boards: &mut Vec<Candidate>) -> Option<String> {
        let n = self.drawing.n;
        let (rows, rest) = self.known.get(&line.text).cloned().unwrap_or_else(|| {
            let (rows, rest) = self.drawing.rows(line);
            let rest = rest.or_else(|| is_ruler(&line.text, n).then(String::new));
            if self.known.len().max(line.text.len()) < MOST_KNOWN {
                self.known.insert(line.text.clone(), (rows.clone(), rest.clone()));
            }
            (rows, rest)
        });
        if rows.is_empty() {
            if !self.bands.is_empty() && line.text.contains(char::is_alphanumeric) {
                self.drop_rules();
            }
            return rest;
        }
        let is_empty = rows.iter().all(|row| row.queens[0].is_none());
        let is_rule = is_empty && line.text.chars().all(|c| "-_=+*#~| ".contains(c));
        for rows in rows.chunks(if self.is_flat { 1 } else { rows.len() }) {
            self.push(Band { line: line.number, rows: rows.to_vec(), is_rule }, boards);
        }
        // A row may have its number beside it, from the top or from the bottom.
        let row = (self.bands.len() + n - 1) % n;
        let is_label = |part: &&str| {
            !self.is_flat
                && part.parse().is_ok_and(|label| [row, row + 1, n - row].contains(&label))
        };
        let parts =
            rest.as_ref()?.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        Some(parts.flat_map(str::from_utf8).filter(|part| !is_label(part)).collect())
    }

    fn end(&mut self, boards: &mut Vec<Candidate>) {
        self.drop_rules();
        self.make_boards(self.bands.len(), boards);
    }
}
