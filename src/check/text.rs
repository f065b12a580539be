//! Sends each line of a text to the reader that knows it, and each solution to its judge.

use std::cmp::Reverse;
use std::io::BufRead;

use super::Checker;
use super::error::{Result, unclear};
use super::forms::{self, Candidate, Family, FormReader, TAKEN};
use super::headings::Headings;
use super::judge::Judge;
use super::lines::{Line, OutputLines};
use super::prose::Prose;
use super::report::{Flaw, Report};
use super::totals::Totals;
use super::words::{asks, has_words, is_statistic};
use crate::board::Constraints;
use crate::text::cells::{EMPTY, QUEENS};

/// The sample has so many bytes, and room for a few pictures of a large board within these limits.
const SAMPLE_BYTES: usize = 1 << 16;
const MOST_SAMPLE_BYTES: usize = 1 << 23;
const MOST_SAMPLE_LINES: usize = 1 << 17;

pub struct Text<'a> {
    n: usize,
    pub judges: Vec<Judge<'a>>,
    pub totals: Totals,
    prose: Prose,
    headings: Headings,
    /// How many brackets are open, and the last line that opened one.
    open_brackets: u64,
    last_bracket: u32,
}

fn sample(lines: &mut OutputLines<impl BufRead>, n: usize) -> Result<Vec<Line>> {
    let wanted = n.saturating_mul(24 * n).saturating_add(SAMPLE_BYTES).min(MOST_SAMPLE_BYTES);
    let (mut sample, mut bytes) = (vec![], 0);
    while bytes < wanted
        && sample.len() < MOST_SAMPLE_LINES
        && let Some(line) = lines.next()?
    {
        // A long log may come before the solutions, so its lines count for little.
        let is_log = line.text.len() < 200 && is_statistic(&line.text);
        bytes += 1 + if is_log { 0 } else { line.text.len() };
        sample.push(line);
    }
    Ok(sample)
}

/// Whether a prompt has nothing to end it, and runs on into the row of a picture.
fn has_prompt_in_row(text: &str, n: usize) -> bool {
    let squares =
        || text.chars().rev().take(4 * n).filter(|c| QUEENS.contains(c) || EMPTY.contains(c));
    asks(text) && !text.contains([':', '=', '?', '>']) && squares().count() >= n.max(3) - 1
}

impl<'a> Text<'a> {
    pub fn read(
        input: impl BufRead,
        checker: Checker,
        constraints: &'a Constraints,
    ) -> Result<Self> {
        let (n, mut lines) = (checker.n as usize, OutputLines::new(input, checker.n));
        let sample = sample(&mut lines, n)?;
        let mut readers = forms::learn(&sample, n);
        let mut text = Self {
            n,
            judges: readers
                .iter()
                .map(|it| Judge::new(it.family(), checker, constraints))
                .collect(),
            totals: Totals::new(checker.n),
            prose: Prose::new(n),
            headings: Headings::default(),
            open_brackets: 0,
            last_bracket: 0,
        };
        let rest = std::iter::from_fn(|| lines.next().transpose());
        for line in sample.into_iter().map(Ok).chain(rest) {
            text.read_line(&line?, &mut readers)?;
        }
        for (index, reader) in readers.iter_mut().enumerate() {
            text.judge(index, reader.end())?;
        }
        Ok(text)
    }

    fn read_line(&mut self, line: &Line, readers: &mut [Box<dyn FormReader>]) -> Result {
        let (text, mut is_taken) = (&*line.text, false);
        if has_words(text) {
            self.headings.meet(line);
            if !self.has_solutions() && has_prompt_in_row(text, self.n) {
                return unclear(line.number, "a prompt runs into the picture; end it with a colon");
            }
        }
        for (index, reader) in readers.iter_mut().enumerate() {
            let (candidates, is_its) = reader.read(if is_taken { &TAKEN } else { line });
            is_taken |= is_its;
            self.judge(index, candidates)?;
        }
        // Prose may have a lone round bracket, as in `1)`.
        for byte in text.bytes().filter(|byte| is_taken || !b"()".contains(byte)) {
            match byte {
                b'[' | b'{' | b'(' => {
                    (self.open_brackets, self.last_bracket) = (self.open_brackets + 1, line.number)
                }
                b']' | b'}' | b')' => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
        }
        if is_taken {
            self.totals.read_label(line);
            self.prose.interrupt();
            return self.headings.add_solution(line);
        }
        if text.contains(char::is_alphanumeric) || text == "[]" {
            if !readers.is_empty() && forms::is_ruler(text, self.n) {
                return Ok(());
            }
            self.totals.read_prose(line, self.has_solutions());
            self.headings.add_prose(line);
        }
        self.prose.read(line, self.has_solutions())
    }

    fn has_solutions(&self) -> bool {
        self.judges.iter().any(|judge| judge.report.read() > 0)
    }

    fn judge(&mut self, index: usize, candidates: Vec<Candidate>) -> Result {
        candidates.into_iter().try_for_each(|mut it| {
            let is_misshapen =
                matches!(it.array, Err(Flaw::Length(_) | Flaw::Width(_) | Flaw::Height(_)));
            // On a board of one square, any 0 or 1 looks like a solution.
            it.is_sure &= self.n != 1 && !(is_misshapen && self.totals.is_of_another_size());
            self.judges[index].judge(it, &self.headings)
        })
    }

    /// Fails unless a text that has no solutions is fit for a verdict all the same.
    pub fn check_without_solutions(&self, report: &Report) -> Result {
        let remnant = self.prose.first_remnant.or(self.totals.first_numbered());
        let (line, cause) = match (report.stated, report.total) {
            (Some(stated), Some(total)) if total == 0 || !stated.is_right => return Ok(()),
            (Some(_), _) => (remnant, "it may be an empty or garbled solution"),
            // Where there is no solution, a heading with nothing under it says just that.
            (None, Some(0)) => (
                self.prose.first_statement,
                "this board has no solution, but the line does not clearly say so",
            ),
            (None, _) => {
                (self.prose.first_line, "from here on there is no solution or total to judge")
            }
        };
        line.map_or(Ok(()), |line| unclear(line, cause))
    }

    /// The report on the solutions. Where each comes in several families, the one that has the most
    /// is the list of them, and its judge comes first.
    pub fn report(&mut self) -> Result<Report> {
        self.judges.sort_by_key(|judge| Reverse(judge.report.read()));
        let has_valid = self.judges.iter().any(|judge| judge.report.valid > 0);
        for judge in &self.judges {
            judge.check_direction()?;
            let may_be_notes =
                has_valid && judge.report.valid == 0 && judge.family != Family::Pictures;
            if let Some(it) = judge.report.first_invalid.first().filter(|_| may_be_notes) {
                return unclear(it.line, "it may be a wrong solution, or a note on the right one");
            }
        }
        let reports = self.judges.iter().map(|judge| judge.report.clone());
        let report = reports.reduce(Report::beside).unwrap_or_default();
        if !report.has_wrong_solution() {
            self.headings.finish(report.read())?;
            if self.open_brackets > 0 {
                return unclear(self.last_bracket, "the text ends before its bracket is closed");
            }
        }
        Ok(Report { skipped_lines: self.prose.lines, ..report })
    }
}
