//! Tests each solution, and decides how the arrays are to be read.
//!
//! A valid array holds 0 or n and never both, so it shows by itself where it counts from. An
//! invalid one is invalid either way, and only the wording of its flaw waits for the others.

use super::seen::Seen;
use super::{CheckError, Checker, Flaw, Invalid, MOST_LISTED, Report};
use crate::board::{Constraints, Square};

pub struct Judge<'a> {
    checker: Checker,
    constraints: Option<&'a Constraints>,
    report: Report,
    seen: Seen,
    /// The first invalid solutions, each with its flaw if arrays count from 0, and if from 1.
    invalid: Vec<(u32, [Flaw; 2])>,
    /// For each base, the first array that is right by it, and the arrays that suggest it.
    proofs: [Option<u32>; 2],
    hints: [u64; 2],
    /// The arrays that meet the constraints if read by column, and if by row.
    meeting: [u64; 2],
    /// The solution in hand, as x[column] = row.
    x: Vec<u32>,
    /// Which of its lines and diagonals hold a queen.
    taken: Vec<bool>,
}

impl<'a> Judge<'a> {
    pub fn new(checker: Checker, constraints: &'a Constraints) -> Self {
        Self {
            checker,
            constraints: (!constraints.is_empty()).then_some(constraints),
            report: Report::default(),
            seen: Seen::new(checker.n),
            invalid: vec![],
            proofs: [None; 2],
            hints: [0; 2],
            meeting: [0; 2],
            x: vec![0; checker.n as usize],
            taken: vec![false; 5 * checker.n as usize],
        }
    }

    pub fn count(&self) -> u64 {
        self.report.read()
    }

    pub fn reject(&mut self, line: u32, flaws: [Flaw; 2]) {
        self.report.invalid += 1;
        if self.invalid.len() < MOST_LISTED {
            self.invalid.push((line, flaws));
        }
    }

    /// Judges a grid, given as the column of each row's queen.
    pub fn grid(&mut self, line: u32, columns: &[i64]) -> Result<(), CheckError> {
        let outcome = self.place(columns, 0, true).and_then(|()| self.meets_constraints(false));
        self.record(line, outcome)
    }

    pub fn array(&mut self, line: u32, numbers: &[i64]) -> Result<(), CheckError> {
        self.report.arrays += 1;
        let (has_zero, has_n) = (numbers.contains(&0), numbers.contains(&self.checker.n.into()));
        self.hints[0] += u64::from(has_zero);
        self.hints[1] += u64::from(has_n);
        let base = usize::from(self.checker.one_based.unwrap_or(has_n && !has_zero));
        let by_row = self.checker.by_row == Some(true);
        if let Err(flaw) = self.place(numbers, base, by_row) {
            let other = self.place(numbers, 1 - base, by_row).err().unwrap_or(flaw);
            self.reject(line, if base == 0 { [flaw, other] } else { [other, flaw] });
            return Ok(());
        }
        self.proofs[base].get_or_insert(line);
        let outcome = self.meets_constraints(false);
        self.meeting[0] += u64::from(outcome.is_ok());
        self.meeting[1] += u64::from(self.meets_constraints(true).is_ok());
        self.record(line, outcome)
    }

    fn record(&mut self, line: u32, outcome: Result<(), Flaw>) -> Result<(), CheckError> {
        match outcome {
            Ok(()) => {
                self.report.valid += 1;
                self.seen.push(line, &self.x)?;
            }
            Err(flaw) => self.reject(line, [flaw; 2]),
        }
        Ok(())
    }

    /// Puts the queens into `x`, unless one is off the board or attacked.
    fn place(&mut self, numbers: &[i64], base: usize, by_row: bool) -> Result<(), Flaw> {
        let n = self.x.len();
        if numbers.len() != n {
            return Err(Flaw::Length(numbers.len()));
        }
        let square = |index: usize| {
            let square = Square::new((numbers[index] - base as i64) as u32, index as u32);
            if by_row { square.transposed() } else { square }
        };
        self.taken.fill(false);
        for (index, &number) in numbers.iter().enumerate() {
            let value = usize::try_from(number).ok().and_then(|number| number.checked_sub(base));
            let value = value.filter(|&value| value < n).ok_or(Flaw::OffBoard(number))?;
            let (queen, lines) = (square(index), [value, n + value + index, 4 * n + value - index]);
            if lines.iter().any(|&line| self.taken[line])
                && let Some(earlier) = (0..index).map(square).find(|other| other.attacks(queen))
            {
                return Err(Flaw::Attack(earlier, queen));
            }
            lines.iter().for_each(|&line| self.taken[line] = true);
            self.x[queen.column as usize] = queen.row;
        }
        Ok(())
    }

    /// Whether `x` meets the constraints, or would with its rows and columns swapped.
    fn meets_constraints(&self, is_swapped: bool) -> Result<(), Flaw> {
        let Some(constraints) = self.constraints else { return Ok(()) };
        let turn = |square: Square| if is_swapped { square.transposed() } else { square };
        let holds = |square: Square| self.x[square.column as usize] == square.row;
        if let Some(queen) = constraints.queens().find(|&queen| !holds(turn(queen))) {
            return Err(Flaw::Absent(queen));
        }
        let mut queens = (0..).zip(&self.x).map(|(column, &row)| turn(Square::new(row, column)));
        queens
            .find(|&queen| constraints.blocks(queen))
            .map_or(Ok(()), |queen| Err(Flaw::Blocked(queen)))
    }

    /// The report so far, and the different valid solutions in order.
    pub fn finish(mut self) -> Result<(Report, Seen), CheckError> {
        let is_one_based = match (self.checker.one_based, self.proofs) {
            (Some(is_one_based), _) => is_one_based,
            (None, [Some(from_zero), Some(from_one)]) => {
                return Err(CheckError::MixedBases { from_zero, from_one });
            }
            (None, [None, None]) => self.hints[1] > self.hints[0],
            (None, [_, from_one]) => from_one.is_some(),
        };
        let [by_column, by_row] = self.meeting;
        if self.checker.by_row.is_none() && by_row > by_column {
            return Err(CheckError::Transposed { by_column, by_row });
        }
        let invalid = |(line, flaws): (u32, [Flaw; 2])| Invalid {
            line,
            flaw: flaws[usize::from(is_one_based)],
        };
        let first_repeated = self.seen.sort_and_drop_repeats();
        let report = Report {
            repeated: self.report.valid - self.seen.len() as u64,
            first_invalid: self.invalid.into_iter().map(invalid).collect(),
            first_repeated,
            is_one_based,
            ..self.report
        };
        Ok((report, self.seen))
    }
}
