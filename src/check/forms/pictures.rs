//! Solutions that are drawn: one below the other, side by side, or each flat on a line.

use itertools::{Itertools, iproduct};

use super::drawing::{CellBorder, Drawing, DrawnRow};
use super::{Candidate, Family, FormReader, is_ruler};
use crate::board::Square;
use crate::check::lines::Line;
use crate::check::report::Flaw;

/// A row of each of the boards that stand side by side.
#[derive(Clone)]
struct Band {
    line: u32,
    rows: Vec<DrawnRow>,
    /// Whether it may as well be a rule between boards.
    is_rule: bool,
}

#[derive(Clone)]
pub struct Pictures {
    n: usize,
    drawing: Drawing,
    /// Whether the rows on one line belong to one board.
    is_flat: bool,
    is_sure: bool,
    bands: Vec<Band>,
}

/// How well a reader does on the sample. The fields are in the order of their importance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    has_full_board: bool,
    /// The boards of the right size, and those whose queens are in different rows and columns.
    square: usize,
    orderly: usize,
    has_queen: bool,
    is_usual_queen: bool,
}

impl Pictures {
    pub fn learn(sample: &[&Line], n: usize) -> Option<Self> {
        // A picture takes a character for each square.
        if n == 0 || sample.iter().map(|line| line.text.len()).sum::<usize>() / n < n / 2 {
            return None;
        }
        let best =
            |cuts: Vec<CellBorder>| {
                let drawings = iproduct!(cuts, [true, false]).flat_map(|(cut, is_numbered)| {
                    Drawing::candidates(sample, n, cut, is_numbered)
                });
                let readers =
                    iproduct!(drawings.collect_vec(), [true, false]).map(|(drawing, is_flat)| {
                        Self { n, drawing, is_flat, is_sure: true, bands: vec![] }
                    });
                readers.filter_map(|reader| reader.tried(sample)).max_by_key(|(score, _)| *score)
            };
        match best(vec![CellBorder::Characters, CellBorder::Fields, CellBorder::Words]) {
            Some((score, pictures)) if score.has_full_board => Some(pictures),
            // Spacing does not show that a row is too long, so it comes last.
            poor => best(CellBorder::spaced(sample, n)).or(poor).map(|(_, pictures)| pictures),
        }
    }

    /// `None` unless the sample has a board in this form.
    fn tried(self, sample: &[&Line]) -> Option<(Score, Self)> {
        let (n, queen, mut trial) = (self.n, &*self.drawing.queen, self.clone());
        let mut lines = sample.iter().map(|line| self.drawing.rows(&line.text));
        let first = lines.find(|rows| rows.iter().any(|row| row.width == n))?;
        if self.is_flat && first.len() < 2 {
            return None;
        }
        let mut boards = sample.iter().flat_map(|line| trial.read(line).0).collect_vec();
        boards.extend(trial.end());
        let is_square =
            |it: &&Candidate| !matches!(it.array, Err(Flaw::Width(_) | Flaw::Height(_)));
        let mut full = boards.iter().flat_map(|board| &board.array);
        let score = Score {
            has_full_board: full.clone().next().is_some(),
            square: boards.iter().filter(is_square).count(),
            orderly: full.clone().filter(|array| array.iter().all_unique()).count(),
            has_queen: first[0].queens[0].is_some(),
            is_usual_queen: queen == "Q",
        };
        // Without a full board, only a usual symbol shows what the queen is. A small board has no
        // solution, and may be shown empty to say so.
        let is_emptied = score.square > 0 && ["Q", "1", "X"].contains(&queen);
        let is_cut_short = boards.len() == 1 && score.has_queen && score.is_usual_queen;
        // One row again and again may be a stamp on every line, such as `pid 11011`.
        let is_stamp = queen != "Q" && score.has_full_board && full.all(|it| it.iter().all_equal());
        let is_sure = !is_stamp && 2 * score.square >= boards.len() || is_cut_short;
        (score.has_full_board || n > 3 && (is_emptied || is_cut_short))
            .then_some((score, Self { is_sure, ..self }))
    }

    /// Makes boards of the first bands.
    fn make_boards(&mut self, height: usize, boards: &mut Vec<Candidate>) {
        let (n, bands) = (self.n, self.bands.drain(..height).collect_vec());
        for place in 0..bands.iter().map(|band| band.rows.len()).max().unwrap_or(0) {
            let rows = bands.iter().filter_map(|band| band.rows.get(place)).collect_vec();
            let column = |(row, &&DrawnRow { width, queens }): (u32, &&DrawnRow)| match queens {
                _ if width != n => Err(Flaw::Width(width)),
                _ if rows.len() != n => Err(Flaw::Height(rows.len())),
                [Some(column), None] => Ok(i64::from(column)),
                [Some(a), Some(b)] => Err(Flaw::Attack(Square::new(row, a), Square::new(row, b))),
                [None, _] => Err(Flaw::EmptyRow(row)),
            };
            let array = (0..).zip(&rows).map(column).collect();
            boards.push(Candidate { line: bands[0].line, array, is_sure: self.is_sure });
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
        if self.bands.len() == self.n {
            // A wider space between two rows ends a board, if the board makes no sense across it.
            let spaces = self.bands.iter().tuple_windows().map(|(a, b)| b.line - a.line);
            let is_one =
                spaces.clone().all_equal() || self.bands.iter().map(|it| &it.rows).all_unique();
            let widest = spaces.position_max().filter(|_| !is_one);
            self.make_boards(widest.map_or(self.n, |above| above + 1), boards);
        }
    }
}

impl FormReader for Pictures {
    fn family(&self) -> Family {
        Family::Pictures
    }

    fn read(&mut self, line: &Line) -> (Vec<Candidate>, bool) {
        let (rows, mut boards) = (self.drawing.rows(&line.text), vec![]);
        if rows.is_empty() {
            let is_text = line.text.contains(char::is_alphanumeric);
            if is_text {
                self.drop_rules();
            }
            return (boards, is_text && is_ruler(&line.text, self.n));
        }
        let is_empty = rows.iter().all(|row| row.queens[0].is_none());
        let is_rule = is_empty && line.text.chars().all(|c| "-_=+*#~| ".contains(c));
        for rows in rows.chunks(if self.is_flat { 1 } else { rows.len() }) {
            self.push(Band { line: line.number, rows: rows.to_vec(), is_rule }, &mut boards);
        }
        (boards, true)
    }

    fn end(&mut self) -> Vec<Candidate> {
        let mut boards = vec![];
        self.drop_rules();
        self.make_boards(self.bands.len(), &mut boards);
        boards
    }
}
