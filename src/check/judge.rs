//! Tests each solution of one family, and keeps the score.

use super::error::{CheckError, Result, unclear};
use super::forms::{Candidate, Family};
use super::headings::{Headings, Return};
use super::report::{Flaw, Invalid, Repeat, Report};
use super::seen::Seen;
use super::{Checker, MOST_LISTED};
use crate::board::{Constraints, Square};

/// Beside a list there may be a first, a last and a best solution, but no more.
const MOST_EXAMPLES: usize = 3;

const AGAIN: &str =
    "its solution was printed before, so it is either a repeat or part of a second list";

fn list<T>(listed: &mut Vec<T>, item: T) {
    listed.extend((listed.len() < MOST_LISTED).then_some(item));
}

pub struct Judge<'a> {
    pub family: Family,
    pub report: Report,
    pub seen: Seen,
    checker: Checker,
    constraints: &'a Constraints,
    /// The lines of the examples that have come again. Each may do so once.
    examples: Vec<u32>,
    first_valid: Option<u32>,
    /// The solutions that meet the constraints as they are read, and those that would if transposed.
    meeting: u64,
    meeting_transposed: u64,
}

impl<'a> Judge<'a> {
    pub fn new(family: Family, checker: Checker, constraints: &'a Constraints) -> Self {
        let base = |is_one_based| checker.one_based.unwrap_or(is_one_based);
        let (form, is_one_based, is_by_row) = match family {
            Family::Pictures => ("grids", false, true),
            Family::Squares => ("chess squares", true, false),
            Family::Pairs { is_one_based } => {
                ("pairs", base(is_one_based), checker.by_row != Some(false))
            }
            Family::Arrays { is_one_based } => {
                ("arrays", base(is_one_based), checker.by_row == Some(true))
            }
        };
        let form = match (family, u8::from(is_one_based), is_by_row) {
            (Family::Pictures | Family::Squares, ..) => form.to_owned(),
            (_, base, true) => format!("{form} from {base} (x[row] = column)"),
            (_, base, false) => format!("{form} from {base} (x[column] = row)"),
        };
        let report = Report { form, is_one_based, is_by_row, ..Report::default() };
        let (seen, examples) = (Seen::default(), vec![]);
        Self {
            family,
            report,
            seen,
            checker,
            constraints,
            examples,
            first_valid: None,
            meeting: 0,
            meeting_transposed: 0,
        }
    }

    pub fn judge(
        &mut self,
        Candidate { line, array, is_sure }: Candidate,
        headings: &Headings,
    ) -> Result {
        let base = i64::from(self.report.is_one_based);
        let placed = array.as_deref().map_err(|flaw| *flaw).and_then(|it| self.place(it, base));
        if let (Err(_), Ok(array), None) = (&placed, &array, self.checker.one_based)
            && self.place(array, 1 - base).is_ok()
        {
            let other = self.first_valid.unwrap_or(line);
            let (from_zero, from_one) = if base == 0 { (other, line) } else { (line, other) };
            return Err(CheckError::MixedBases { from_zero, from_one });
        }
        let x = placed.and_then(|x| {
            self.first_valid.get_or_insert(line);
            self.meeting_transposed +=
                u64::from(self.meets_constraints(&x, Square::transposed).is_ok());
            self.meets_constraints(&x, |square| square).map(|()| x)
        });
        let x = match x {
            Ok(x) => x,
            Err(_) if !is_sure => {
                return unclear(
                    line,
                    "it may be a wrong solution, or something that is not meant as a solution of this board",
                );
            }
            Err(flaw) => {
                list(&mut self.report.first_invalid, Invalid { line, flaw });
                self.report.invalid += 1;
                return Ok(());
            }
        };
        self.meeting += 1;
        match self.seen.add(&x, line)? {
            None => {}
            // Once one is a fault, so are the others.
            Some(first_line) if self.report.repeated > 0 => self.repeat(line, first_line),
            Some(first_line) => match headings.of_return(first_line, line) {
                Return::Example if !self.examples.contains(&first_line) => {
                    self.examples.push(first_line);
                    return if self.examples.len() > MOST_EXAMPLES {
                        unclear(line, AGAIN)
                    } else {
                        Ok(())
                    };
                }
                Return::Repeat if is_sure => self.repeat(line, first_line),
                _ => return unclear(line, AGAIN),
            },
        }
        self.report.valid += 1;
        Ok(())
    }

    fn repeat(&mut self, line: u32, first_line: u32) {
        list(&mut self.report.first_repeated, Repeat { line, first_line });
        self.report.repeated += 1;
    }

    /// The solution as x[column] = row, unless a queen is off the board or attacked.
    fn place(&self, array: &[i64], base: i64) -> Result<Vec<u32>, Flaw> {
        let n = array.len();
        let square = |index: usize| match ((array[index] - base) as u32, index as u32) {
            (rank, file) if self.family == Family::Squares => {
                Square::new(n as u32 - 1 - rank, file)
            }
            (column, row) if self.report.is_by_row => Square::new(row, column),
            (row, column) => Square::new(row, column),
        };
        let (mut x, mut taken) = (vec![0; n], vec![false; 5 * n]);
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
        Ok(x)
    }

    fn meets_constraints(&self, x: &[u32], turn: fn(Square) -> Square) -> Result<(), Flaw> {
        let holds = |square: Square| x[square.column as usize] == square.row;
        if self.constraints.is_empty() {
            return Ok(());
        } else if let Some(queen) = self.constraints.queens().find(|&queen| !holds(turn(queen))) {
            return Err(Flaw::Absent(queen));
        }
        let mut queens = (0..).zip(x).map(|(column, &row)| turn(Square::new(row, column)));
        queens.find(|&it| self.constraints.blocks(it)).map_or(Ok(()), |it| Err(Flaw::Blocked(it)))
    }

    /// Fails if the solver seems to mean its numbers the other way round, and nobody has said.
    pub fn check_direction(&self) -> Result {
        let (as_read, transposed) = (self.meeting, self.meeting_transposed);
        let is_open = matches!(self.family, Family::Arrays { .. } | Family::Pairs { .. });
        if is_open && self.checker.by_row.is_none() && transposed > as_read {
            let [by_column, by_row] =
                if self.report.is_by_row { [transposed, as_read] } else { [as_read, transposed] };
            return Err(CheckError::Transposed { by_column, by_row });
        }
        Ok(())
    }
}
