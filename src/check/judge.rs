//! Tests each solution of one notation, and keeps the score.

use itertools::Itertools;

use super::error::{CheckError, Result, unclear};
use super::forms::{Candidate, Notation, base_of};
use super::seen::Seen;
use super::totals::Totals;
use super::{Checker, Flaw, Invalid, MOST_LISTED, Repeat, Report, Task};
use crate::board::{Constraints, Square};

const UNSURE: &str =
    "it may be a wrong solution, or something that is not meant as a solution of this board";
const AGAIN: &str =
    "its solution was printed before, so it is either a repeat or part of a second list";

#[derive(Default)]
pub struct Judge {
    notation: Notation,
    has_numbers: bool,
    pub report: Report,
    pub seen: Seen,
    first_valid: Option<u32>,
    /// Whether the first board lacks queens, like the first step of a search.
    starts_empty: bool,
    /// The solutions of the wrong size.
    misshapen: u64,
    /// The solutions that would meet the constraints if they were transposed.
    valid_transposed: u64,
    /// The solution in hand as x[column] = row, and the rows and diagonals that it has taken.
    x: Vec<u32>,
    taken: Vec<bool>,
}

impl Judge {
    pub fn new(notation: Notation, task: &Task) -> Self {
        let has_numbers = matches!(notation, Notation::Arrays | Notation::Pairs);
        let chosen = task.checker.by_row.filter(|_| has_numbers);
        let is_by_row = chosen.unwrap_or(matches!(notation, Notation::Pictures | Notation::Pairs));
        let report = Report { is_by_row, ..Report::default() };
        Self { notation, has_numbers, report, ..Self::default() }
    }

    pub fn judge(&mut self, candidate: Candidate, Task { checker, options, .. }: &Task) -> Result {
        let Candidate { line, array, base, is_sure } = candidate;
        let array = array.as_deref().map_err(|&flaw| flaw);
        if self.report.read() == 0 {
            self.starts_empty = matches!(array, Err(Flaw::EmptyRow(_)))
                || array.is_ok_and(|x| x.iter().all_equal());
        }
        let chosen = checker.one_based.filter(|_| self.has_numbers).map(i64::from);
        let usual = self.first_valid.map(|_| i64::from(self.report.is_one_based));
        let own = || array.map_or(0, |array| base_of(array.iter().copied(), array.len()));
        let base = chosen.or(base).or(usual).unwrap_or_else(own);
        self.report.is_one_based = base == 1;
        let placed = array.and_then(|array| self.place(array, base));
        let fits_other_base = |array| self.place(array, 1 - base).is_ok();
        if placed.is_err() && chosen.is_none() && array.is_ok_and(fits_other_base) {
            let other = self.first_valid.unwrap_or(line);
            let (from_zero, from_one) = if base == 0 { (other, line) } else { (line, other) };
            return Err(CheckError::MixedBases { from_zero, from_one });
        }
        let outcome = placed.and_then(|()| {
            self.first_valid.get_or_insert(line);
            let transposed = self.meets(&options.constraints, Square::transposed);
            self.valid_transposed += u64::from(transposed.is_ok());
            self.meets(&options.constraints, |square| square)
        });
        match outcome {
            // On a board of one square, any 0 or 1 looks like a solution.
            Err(_) if !is_sure || checker.n == 1 => return unclear(line, UNSURE),
            Err(flaw) => {
                self.report.first_invalid.push(Invalid { line, flaw });
                self.report.first_invalid.truncate(MOST_LISTED);
                self.report.invalid += 1;
                self.misshapen += u64::from(flaw.is_of_shape());
            }
            Ok(()) => {
                self.report.valid += 1;
                if let Some(first_line) = self.seen.add(&self.x, line)? {
                    self.report.first_repeated.push(Repeat { line, first_line });
                    self.report.first_repeated.truncate(MOST_LISTED);
                    self.report.repeated += 1;
                }
            }
        }
        Ok(())
    }

    /// Takes the solution in hand, unless a queen is off the board or attacked.
    fn place(&mut self, array: &[i64], base: i64) -> Result<(), Flaw> {
        let n = array.len();
        let square = |index: usize| match ((array[index] - base) as u32, index as u32) {
            (rank, file) if self.notation == Notation::Squares => {
                Square::new(n as u32 - 1 - rank, file)
            }
            (column, row) if self.report.is_by_row => Square::new(row, column),
            (row, column) => Square::new(row, column),
        };
        let (x, taken) = (&mut self.x, &mut self.taken);
        x.resize(n, 0);
        taken.clear();
        taken.resize(5 * n, false);
        for (index, &number) in array.iter().enumerate() {
            let value = usize::try_from(number.saturating_sub(base)).ok();
            let value = value.filter(|&value| value < n).ok_or(Flaw::OffBoard(number))?;
            let (queen, lines) = (square(index), [value, n + value + index, 4 * n + value - index]);
            if lines.iter().any(|&line| taken[line])
                && let Some(earlier) = (0..index).map(square).find(|other| other.attacks(queen))
            {
                return Err(Flaw::Attack(earlier, queen));
            }
            lines.iter().for_each(|&line| taken[line] = true);
            x[queen.column as usize] = queen.row;
        }
        Ok(())
    }

    fn meets(&self, constraints: &Constraints, turn: fn(Square) -> Square) -> Result<(), Flaw> {
        let holds = |square: Square| self.x[square.column as usize] == square.row;
        if constraints.is_empty() {
            return Ok(());
        } else if let Some(queen) = constraints.queens().find(|&queen| !holds(turn(queen))) {
            return Err(Flaw::Absent(queen));
        }
        let mut queens = (0..).zip(&self.x).map(|(column, &row)| turn(Square::new(row, column)));
        queens.find(|&queen| constraints.blocks(queen)).map(Flaw::Blocked).map_or(Ok(()), Err)
    }

    /// The report, unless what is wrong may be meant otherwise. That is likelier if any notation
    /// `has_valid` solutions. One may come again under a title of its own, as the first or the best does.
    pub fn finish(&self, has_valid: bool, totals: &Totals, checker: Checker) -> Result<Report> {
        let mut report = self.report.clone();
        let (as_read, transposed) = (report.valid, self.valid_transposed);
        if self.has_numbers && checker.by_row.is_none() && transposed > as_read {
            let [by_column, by_row] =
                if report.is_by_row { [transposed, as_read] } else { [as_read, transposed] };
            return Err(CheckError::Transposed { by_column, by_row });
        }
        let may_be_steps = self.starts_empty && has_valid;
        let may_be_notes = has_valid && report.valid == 0 && self.notation != Notation::Pictures;
        let is_doubtful = may_be_notes || may_be_steps || 2 * self.misshapen > report.read();
        if let Some(invalid) = report.first_invalid.first().filter(|_| is_doubtful) {
            return unclear(invalid.line, UNSURE);
        }
        let has_title = |repeat: &Repeat| totals.has_title_between(repeat.first_line, repeat.line);
        let may_be_meant = checker.n == 1 || report.first_repeated.iter().all(has_title);
        if let Some(repeat) = report.first_repeated.first().filter(|_| may_be_meant) {
            if report.repeated > 1 || checker.n == 1 {
                return unclear(repeat.line, AGAIN);
            }
            (report.valid, report.repeated, report.first_repeated) = (report.valid - 1, 0, vec![]);
        }
        let order = if report.is_by_row { "x[row] = column" } else { "x[column] = row" };
        let numbers = format!(" from {} ({order})", u8::from(report.is_one_based));
        report.form = self.notation.to_string() + if self.has_numbers { &numbers } else { "" };
        Ok(report)
    }
}
