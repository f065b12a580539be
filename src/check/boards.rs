//! Joins rows into grids, and sees that a solution printed as both grid and array counts once.

use itertools::Itertools;

use super::judge::Judge;
use super::{CheckError, Flaw};
use crate::board::Square;
use crate::grid::Cell;

/// A row of a grid.
pub struct Row {
    line: u32,
    width: usize,
    /// The columns of its first two queens.
    queens: [Option<u32>; 2],
    /// Whether it has no `Q`, so that `queens` are its marks, such as `X`. Those are queens only in a
    /// grid with no `Q` at all.
    is_marked: bool,
    /// Whether a blank line or prose comes before it.
    follows_pause: bool,
}

impl Row {
    pub fn new(line: u32, cells: impl ExactSizeIterator<Item = Cell> + Clone) -> Self {
        let (width, is_marked) = (cells.len(), !cells.clone().contains(&Cell::Queen));
        let queen = if is_marked { Cell::Blocked } else { Cell::Queen };
        let mut columns = cells.positions(|cell| cell == queen).map(|column| column as u32);
        let queens = [columns.next(), columns.next()];
        Self { line, width, queens, is_marked, follows_pause: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Array,
    Grid,
}

pub struct Boards<'a> {
    n: usize,
    judge: Judge<'a>,
    /// The rows of the grid in progress.
    rows: Vec<Row>,
    is_paused: bool,
    /// The last solution, and its form unless it has come in the other form too.
    last: Vec<i64>,
    last_form: Option<Form>,
    /// The line of `last` if it is 0 1 2 … and not yet judged: it may number a grid's columns.
    heading: Option<u32>,
    headings: u64,
}

impl<'a> Boards<'a> {
    pub fn new(n: u32, judge: Judge<'a>) -> Self {
        Self {
            n: n as usize,
            judge,
            rows: vec![],
            is_paused: false,
            last: vec![],
            last_form: None,
            heading: None,
            headings: 0,
        }
    }

    /// The solutions so far.
    pub fn count(&self) -> u64 {
        self.judge.count() + u64::from(self.heading.is_some())
    }

    pub fn is_in_grid(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Notes a blank line or one of prose, which may end a grid that is too short.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    pub fn array(&mut self, line: u32, numbers: &[i64]) -> Result<(), CheckError> {
        self.flush()?;
        if self.last_form.take() == Some(Form::Grid) && agree(&self.last, numbers) {
            return Ok(());
        }
        numbers.clone_into(&mut self.last);
        let is_ascending =
            || numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1));
        if numbers.len() == self.n && self.n > 1 && is_ascending() {
            (self.heading, self.is_paused) = (Some(line), false);
            return Ok(());
        }
        self.last_form = Some(Form::Array);
        self.judge.array(line, numbers)
    }

    pub fn row(&mut self, row: Row) -> Result<(), CheckError> {
        let follows_pause = std::mem::take(&mut self.is_paused);
        if self.heading.is_some() && follows_pause {
            self.flush()?;
        }
        self.headings += u64::from(self.heading.take().is_some());
        self.rows.push(Row { follows_pause, ..row });
        if self.rows.len() < self.n {
            return Ok(());
        }
        // A pause within a grid is harmless, unless the grid makes no sense across it.
        let pause = self.rows.iter().skip(1).position(|row| row.follows_pause);
        let pause = pause.filter(|_| !self.rows.iter().map(|row| row.queens).all_unique());
        self.grid(pause.map_or(self.rows.len(), |before| before + 1))
    }

    /// Judges the first rows as one grid.
    fn grid(&mut self, height: usize) -> Result<(), CheckError> {
        let (line, n) = (self.rows[0].line, self.n);
        let is_marked = self.rows[..height].iter().all(|row| row.is_marked);
        let column = |(index, row): (u32, Row)| match row.queens {
            _ if row.width != n => Err(Flaw::Width(row.width)),
            _ if height != n => Err(Flaw::Height(height)),
            _ if row.is_marked && !is_marked => Err(Flaw::EmptyRow(index)),
            [Some(column), None] => Ok(i64::from(column)),
            [Some(one), Some(other)] => {
                Err(Flaw::Attack(Square::new(index, one), Square::new(index, other)))
            }
            [None, _] => Err(Flaw::EmptyRow(index)),
        };
        let columns: Result<Vec<_>, _> = (0..).zip(self.rows.drain(..height)).map(column).collect();
        let follows_array = self.last_form.take() == Some(Form::Array);
        match columns {
            Err(flaw) => self.judge.reject(line, [flaw; 2]),
            Ok(columns) if follows_array && agree(&columns, &self.last) => {}
            Ok(columns) => {
                self.judge.grid(line, &columns)?;
                (self.last, self.last_form) = (columns, Some(Form::Grid));
            }
        }
        Ok(())
    }

    /// Judges whatever was waiting for more rows.
    fn flush(&mut self) -> Result<(), CheckError> {
        if let Some(line) = self.heading.take() {
            self.last_form = Some(Form::Array);
            self.judge.array(line, &self.last)?;
        }
        if self.is_in_grid() { self.grid(self.rows.len()) } else { Ok(()) }
    }

    /// The judge, and the number of lines that were only headings of grids.
    pub fn finish(mut self) -> Result<(Judge<'a>, u64), CheckError> {
        self.flush()?;
        Ok((self.judge, self.headings))
    }
}

/// Whether an array, read in any of the four ways, has its queens in these columns of a grid.
fn agree(columns: &[i64], array: &[i64]) -> bool {
    let from = |base: i64| {
        let mut queens = (0..).zip(columns);
        queens.clone().all(|(row, &column)| array[row as usize] == column + base)
            || queens.all(|(row, &column): (i64, _)| array[column as usize] == row + base)
    };
    columns.len() == array.len() && (from(0) || from(1))
}
