//! Sends each line of a text to the reader that knows it, and what is left of it to be accounted for.

use std::cmp::Reverse;
use std::io::BufRead;

use itertools::Itertools;

use super::error::{Result, unclear};
use super::forms::{self, Candidate};
use super::judge::Judge;
use super::lines::{Garbled, Line, lines};
use super::report::{Doubt, Report};
use super::sections::only_ours;
use super::strays::Strays;
use super::totals::Totals;
use super::words::has_words;
use super::{Checker, Total};
use crate::board::Constraints;
use crate::run::Options;

/// The sample has so many bytes, and room for a few pictures of a large board within these limits.
const SAMPLE_BYTES: usize = 1 << 16;
const MOST_SAMPLE_BYTES: usize = 1 << 20;
const MOST_SAMPLE_LINES: usize = 1 << 14;

pub struct Text<'a> {
    n: usize,
    /// Where each solution comes in several notations, the one that has the most comes first.
    pub judges: Vec<Judge<'a>>,
    totals: Totals<'a>,
    strays: Strays,
}

fn sample(
    lines: &mut impl Iterator<Item = Result<Line>>,
    n: usize,
    wanted: usize,
) -> Result<Vec<Line>> {
    let (mut sample, mut bytes) = (vec![], 0);
    while bytes < wanted
        && sample.len() < MOST_SAMPLE_LINES
        && let Some(line) = lines.next().transpose()?
    {
        // A long log may come before the solutions, so its lines count for little.
        let is_short = line.text.len() < 200 && line.text.matches(char::is_numeric).count() < n;
        bytes += 1 + if is_short && has_words(&line.text) { 0 } else { line.text.len() };
        sample.push(line);
    }
    Ok(sample)
}

impl<'a> Text<'a> {
    pub fn read(
        input: impl BufRead,
        checker: Checker,
        constraints: &'a Constraints,
        totals: Totals<'a>,
        garbled: &mut Garbled,
    ) -> Result<Self> {
        let n = checker.n as usize;
        let bytes = n.saturating_mul(24 * n).saturating_add(SAMPLE_BYTES).min(MOST_SAMPLE_BYTES);
        let mut lines =
            lines(input, bytes).inspect(|line| line.iter().for_each(|line| garbled.note(line)));
        let mut found = vec![];
        let mut sample = sample(&mut lines, n, bytes)?;
        let mut keep_ours = only_ours(&sample, checker.n);
        sample.iter_mut().for_each(&mut keep_ours);
        let mut readers = forms::learn(sample.clone(), n);
        let judges =
            readers.iter().map(|reader| Judge::new(reader.notation(), checker, constraints));
        let mut text = Self { n, judges: judges.collect(), totals, strays: Strays::default() };
        let lines = lines.update(|line| line.iter_mut().for_each(&mut keep_ours));
        for line in sample.into_iter().map(Ok).chain(lines) {
            let (mut line, mut is_taken) = (line?, false);
            for (index, reader) in readers.iter_mut().enumerate() {
                if let Some(rest) = reader.read(&line, &mut found) {
                    (line.text, is_taken) = (rest, true);
                }
                text.judge(index, &mut found)?;
            }
            let has_text = line.text.contains(char::is_alphanumeric);
            if is_taken || !has_text || readers.is_empty() || !forms::is_ruler(&line.text, n) {
                text.strays.read(&line, n, is_taken, has_text)?;
                text.totals.read(&line, has_text, text.shown());
            }
        }
        for (index, reader) in readers.iter_mut().enumerate() {
            reader.end(&mut found);
            text.judge(index, &mut found)?;
        }
        text.judges.sort_by_key(|judge| Reverse(judge.report.read()));
        Ok(text)
    }

    /// The solutions so far in the notation that has the most, an example included.
    fn shown(&self) -> u64 {
        self.judges.iter().map(|judge| judge.report.read()).max().unwrap_or(0)
    }

    fn judge(&mut self, index: usize, found: &mut Vec<Candidate>) -> Result {
        found.drain(..).try_for_each(|candidate| self.judges[index].judge(candidate))
    }

    /// The report on all of the text, for a board with this `total`.
    pub fn report(&self, total: Option<u128>, place: &Total, options: &Options) -> Result<Report> {
        let has_valid = self.judges.iter().any(|judge| judge.report.valid > 0);
        let reports = self.judges.iter().map(|judge| judge.finish(has_valid, &self.totals));
        let mut report =
            reports.process_results(|all| all.reduce(Report::beside))?.unwrap_or_default();
        let different = u128::from(report.valid - report.repeated);
        report.missing = total.map(|total| total.saturating_sub(different));
        (report.total, report.skipped_lines) = (total, self.strays.lines);
        let shown = self.shown();
        let wants_solutions = matches!(place, Total::Absent) && total != Some(0);
        if !wants_solutions || shown == 0 {
            self.totals.judge(&mut report, shown, options);
        }

        let has_number =
            report.stated.is_some() || report.doubt.is_some_and(|doubt| doubt != Doubt::default());
        let is_unjudged =
            shown == 0 && (wants_solutions || !has_number && !matches!(place, Total::Named(_)));
        let lone_heading =
            self.totals.lone_heading(self.judges.iter().map(|judge| judge.report.read()).sum());
        match (self.strays.emptied.or(lone_heading), self.strays.first) {
            (Some(_), _) if self.n == 0 && !has_number => Ok(Report { doubt: None, ..report }),
            (Some(line), _) if report.passes() && total != Some(0) && self.n > 0 => {
                unclear(line, "a solution here or under a heading like it may be empty or garbled")
            }
            (_, Some(line)) if is_unjudged => {
                unclear(line, "from here on there is no solution to judge, and no total")
            }
            _ => Ok(report),
        }
    }
}
