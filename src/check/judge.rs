//! Tests each solution of one notation, and keeps the score.

use itertools::Itertools;

use super::error::{CheckError, Result, unclear};
use super::forms::{Candidate, Notation, base_of};
use super::report::{Flaw, Invalid, Repeat, Report};
use super::seen::Seen;
use super::totals::Totals;
use super::{Checker, MOST_LISTED};
use crate::board::{Constraints, Square};

const UNSURE: &str =
    "it may be a wrong solution, or something that is not meant as a solution of this board";
const AGAIN: &str =
    "its solution was printed before, so it is either a repeat or part of a second list";

fn list<T>(listed: &mut Vec<T>, item: T) {
    listed.extend((listed.len() < MOST_LISTED).then_some(item));
}

pub struct Judge<'a> {
    pub notation: Notation,
    pub report: Report,
    pub seen: Seen,
    checker: Checker,
    constraints: &'a Constraints,
    first_valid: Option<u32>,
    /// Whether the first board lacks queens, like the first step of a search.
    starts_empty: bool,
    /// The solutions that meet the constraints as they are read, and those that would if transposed.
    meeting: [u64; 2],
    /// The solution in hand as x[column] = row, and the rows and diagonals that it has taken.
    x: Vec<u32>,
    taken: Vec<bool>,
}

impl<'a> Judge<'a> {
    pub fn new(notation: Notation, checker: Checker, constraints: &'a Constraints) -> Self {
        let is_by_row = match notation {
            Notation::Arrays => checker.by_row == Some(true),
            Notation::Pairs => checker.by_row != Some(false),
            _ => notation == Notation::Pictures,
        };
        let (report, seen) = (Report { is_by_row, ..Report::default() }, Seen::default());
        Self {
            notation,
            report,
            seen,
            checker,
            constraints,
            first_valid: None,
            starts_empty: false,
            meeting: [0, 0],
            x: vec![],
            taken: vec![],
        }
    }

    fn has_numbers(&self) -> bool {
        matches!(self.notation, Notation::Arrays | Notation::Pairs)
    }

    pub fn judge(&mut self, Candidate { line, array, base, is_sure }: Candidate) -> Result {
        if self.report.read() == 0 {
            self.starts_empty = array
                .as_ref()
                .map_or_else(|flaw| matches!(flaw, Flaw::EmptyRow(_)), |x| x.iter().all_equal());
        }
        let chosen = self.checker.one_based.filter(|_| self.has_numbers()).map(i64::from);
        let usual = self.first_valid.map(|_| i64::from(self.report.is_one_based));
        let own = || array.as_ref().map_or(0, |array| base_of(array.iter().copied(), array.len()));
        let base = chosen.or(base).or(usual).unwrap_or_else(own);
        self.report.is_one_based = base == 1;
        let placed = array.as_deref().map_err(|flaw| *flaw).and_then(|it| self.place(it, base));
        if let (Err(_), Ok(array), None) = (&placed, &array, chosen)
            && self.place(array, 1 - base).is_ok()
        {
            let other = self.first_valid.unwrap_or(line);
            let (from_zero, from_one) = if base == 0 { (other, line) } else { (line, other) };
            return Err(CheckError::MixedBases { from_zero, from_one });
        }
        let outcome = placed.and_then(|()| {
            self.first_valid.get_or_insert(line);
            self.meeting[1] += u64::from(self.meets_constraints(Square::transposed).is_ok());
            self.meets_constraints(|square| square)
        });
        match outcome {
            // On a board of one square, any 0 or 1 looks like a solution.
            Err(_) if !is_sure || self.checker.n == 1 => return unclear(line, UNSURE),
            Err(flaw) => {
                list(&mut self.report.first_invalid, Invalid { line, flaw });
                self.report.invalid += 1;
            }
            Ok(()) => {
                (self.meeting[0], self.report.valid) = (self.meeting[0] + 1, self.report.valid + 1);
                if let Some(first_line) = self.seen.add(&self.x, line)? {
                    list(&mut self.report.first_repeated, Repeat { line, first_line });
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
            let value = usize::try_from(number.saturating_sub(base)).ok().filter(|&it| it < n);
            let value = value.ok_or(Flaw::OffBoard(number))?;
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

    fn meets_constraints(&self, turn: fn(Square) -> Square) -> Result<(), Flaw> {
        let holds = |square: Square| self.x[square.column as usize] == square.row;
        if self.constraints.is_empty() {
            return Ok(());
        } else if let Some(queen) = self.constraints.queens().find(|&queen| !holds(turn(queen))) {
            return Err(Flaw::Absent(queen));
        }
        let mut queens = (0..).zip(&self.x).map(|(column, &row)| turn(Square::new(row, column)));
        queens.find(|&it| self.constraints.blocks(it)).map_or(Ok(()), |it| Err(Flaw::Blocked(it)))
    }

    /// The report, unless what is wrong may be meant otherwise. That is likelier if any notation
    /// `has_valid` solutions. One may come again under a title of its own, as the first or the best does.
    pub fn finish(&self, has_valid: bool, totals: &Totals) -> Result<Report> {
        let (mut report, [as_read, transposed]) = (self.report.clone(), self.meeting);
        if self.has_numbers() && self.checker.by_row.is_none() && transposed > as_read {
            let [by_column, by_row] =
                if report.is_by_row { [transposed, as_read] } else { [as_read, transposed] };
            return Err(CheckError::Transposed { by_column, by_row });
        }
        let misshapen = report.first_invalid.iter().filter(|invalid| invalid.flaw.is_of_shape());
        let may_be_steps = self.starts_empty && has_valid;
        let may_be_notes = has_valid && report.valid == 0 && self.notation != Notation::Pictures;
        let is_doubtful =
            may_be_notes || may_be_steps || 2 * misshapen.count() as u64 > report.read();
        if let Some(invalid) = report.first_invalid.first().filter(|_| is_doubtful) {
            return unclear(invalid.line, UNSURE);
        }
        let has_title = |repeat: &Repeat| totals.has_title_between(repeat.first_line, repeat.line);
        if report.repeated > 0
            && (self.checker.n == 1 || report.first_repeated.iter().all(has_title))
        {
            if report.repeated > 1 || self.checker.n == 1 {
                return unclear(report.first_repeated[0].line, AGAIN);
            }
            (report.valid, report.repeated, report.first_repeated) = (report.valid - 1, 0, vec![]);
        }
        let order = if report.is_by_row { "x[row] = column" } else { "x[column] = row" };
        let numbers = format!("from {} ({order})", u8::from(report.is_one_based));
        report.form = match self.notation {
            Notation::Pictures => "grids".to_owned(),
            Notation::Squares => "chess squares".to_owned(),
            Notation::Pairs => format!("pairs {numbers}"),
            Notation::Arrays => format!("arrays {numbers}"),
        };
        Ok(report)
    }
}
