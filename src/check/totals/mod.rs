//! Accounts for the numbers of a text that are no part of a solution.
//!
//! A number is *explained* if it is the size, a time or a memory, or if it comes with every solution,
//! as a counter does. The others are *left over*, and any of them may be the total. So a text passes
//! only if none is left over, or if the right total is among them and no other is as likely meant.

mod bugs;
mod labels;
mod numbers;
mod pattern;
mod wording;

use hashbrown::HashMap;
use itertools::Itertools;

use self::labels::{Label, numbers};
pub use self::numbers::{scan, sizes};
pub use self::pattern::TotalPattern;
use self::wording::{Leftover, Leftovers, SMALL, Wording, is_near, key};
use super::words::{denies, without_prompt};
use super::{Doubt, Line, Report, Stated, Task, Total};
use crate::run::Options;

/// So many wordings are told apart. Any others count as one.
const MOST_WORDINGS: usize = 10_000;

#[derive(Default)]
pub struct Totals<'a> {
    n: u32,
    total: Option<i128>,
    wordings: HashMap<Vec<u8>, Wording>,
    /// The last line, if it has no number and ends in a colon.
    heading: String,
    /// The text that names the total, how often it was found, and with which numbers.
    pattern: Option<&'a TotalPattern>,
    matches: i128,
    named: Leftovers,
    /// Whether the right total has come. A bare `None` after it is only what a function returned.
    has_right: bool,
}

impl<'a> Totals<'a> {
    pub fn new(&Task { checker, total, place, .. }: &Task<'a>) -> Self {
        let pattern = if let Total::Named(pattern) = place { Some(pattern) } else { None };
        Self { n: checker.n, total: total.map(|total| total as i128), pattern, ..Self::default() }
    }

    /// Reads what is left of a line, after so many `solutions`.
    pub fn read(&mut self, line: &Line, has_text: bool, solutions: u64) {
        let (n, total, heading) = (self.n, self.total, std::mem::take(&mut self.heading));
        if !has_text && line.text != "[]" {
            return;
        }
        for value in self.pattern.iter().flat_map(|pattern| pattern.find(&line.text, total)) {
            // A running count replaces the numbers before it.
            self.matches += 1;
            let earlier = if value == self.matches { Leftovers::default() } else { self.named };
            self.named = earlier.and(Leftovers::of(value, Label::Plain, true, line.number, total));
        }
        let text = without_prompt(&line.text);
        let key = Some(key(text))
            .filter(|key| self.wordings.len() < MOST_WORDINGS || self.wordings.contains_key(key));
        let wording = self.wordings.entry(key.unwrap_or_default()).or_default();
        let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
        // The counters of a long list take a short path.
        let is_counter =
            wording.is_heading && wording.run > 2 && digits.parse() == Ok(wording.times + 1);
        let has_none = digits.is_empty() || is_counter || solutions == 0 && text.trim() == "-1";
        let mut all = if has_none { vec![] } else { numbers(text, &heading, n, total, solutions) };
        let is_numbered = all.extract_if(.., |number| number.is_first_counter).count() > 0;
        let is_open = text.trim_end().ends_with([':', '=']);
        if is_open && digits.is_empty() {
            self.heading = text.to_owned();
        }
        if wording.times == 0 {
            (wording.line, wording.is_heading) =
                (line.number, is_numbered && all.is_empty() || is_open);
            wording.denies = denies(text, solutions > 0 || self.has_right);
        }
        let each = all.iter().map(|number| {
            Leftovers::of(number.value, number.label, number.is_likely, line.number, total)
        });
        wording.add(each.fold(Leftovers::default(), Leftovers::and), solutions);
        self.has_right |= all.iter().any(|number| Some(number.value) == total);
        if let Ok(right) = all.iter().filter(|number| Some(number.value) == total).exactly_one() {
            wording.pattern = Some(TotalPattern::around(text, right.place.clone()));
        }
    }

    /// Whether a line that comes only once stands after line `first`, and no later than `second`.
    pub fn has_title_between(&self, first: u32, second: u32) -> bool {
        let mut titles = self.wordings.values().filter(|wording| wording.times == 1);
        titles.any(|title| first < title.line && title.line <= second)
    }

    /// A heading that comes more often than the `solutions` under it, so that some were emptied.
    pub fn lone_heading(&self, solutions: u64) -> Option<u32> {
        let is_lone = |&&Wording { is_heading, times, .. }: &&Wording| {
            let is_one_each = times <= 2 * solutions || Some(times.into()) == self.total;
            is_heading && times > solutions.max(1) && is_one_each
        };
        self.wordings.values().filter(is_lone).map(|wording| wording.line).min()
    }

    /// All that is left over, and what of it is no chance. `No solution` states a total of 0.
    fn leftovers(&self, report: &mut Report, shown: u64) -> [Leftovers; 2] {
        let ([mut all, mut sure], mut patterns) = ([Leftovers::default(); 2], vec![]);
        for wording in self.wordings.values() {
            let [its_all, its_sure] = wording.leftovers(report.read(), shown, self.total);
            (all, sure) = (all.and(its_all), sure.and(its_sure));
            patterns.extend(its_all.right.map(|_| wording.pattern.clone()));
        }
        report.pattern = patterns.into_iter().exactly_one().ok().flatten();
        (all, sure) = if self.pattern.is_some() { (self.named, self.named) } else { (all, sure) };
        let denials =
            self.wordings.values().filter(|wording| wording.denies && wording.last_after >= shown);
        let has_plain_wrong = all.wrong.is_some_and(|wrong| wrong.label == Label::Plain);
        let line = denials.map(|wording| wording.line).min().filter(|_| !has_plain_wrong);
        // If the right total is there as well, this is a doubt and no fault.
        let label = if shown == 0 && self.total != Some(0) { Label::Plain } else { Label::Unknown };
        let zero = line.map(|line| Leftovers::of(0, label, true, line, self.total));
        [all, sure].map(|found| found.and(zero.unwrap_or_default()))
    }

    /// Gives the report its stated total or its doubt. So many solutions were `shown`, examples too.
    pub fn judge(&self, report: &mut Report, shown: u64, options: &Options) {
        let (total, [all, sure]) = (self.total, self.leftovers(report, shown));
        let stated = |Leftover { line, value, .. }| {
            let cause = total.and_then(|total| bugs::explain(self.n, value, total, options));
            Stated { line, value, is_right: Some(value) == total, cause }
        };
        let is_rival = |right: Leftover, wrong: Leftover| {
            wrong.label > right.label.min(Label::Unknown)
                || wrong.label == right.label && (wrong.is_likely || total < Some(SMALL))
        };
        if sure.right.is_some_and(|right| all.wrong.is_none_or(|wrong| !is_rival(right, wrong))) {
            report.stated = sure.right.map(stated);
            return;
        }
        // Beside a solution, a bare number may as well be its score or its time.
        let number = all.wrong.map(stated);
        let is_total = all.wrong.zip(number).is_some_and(|(wrong, number)| {
            let is_likely =
                shown == 0 || self.n > 1 && (is_near(wrong.value, total) || number.cause.is_some());
            wrong.label == Label::Plain || wrong.label == Label::Bare && is_likely
        });
        let is_accounted_for = match all.greatest() {
            Some(greatest) => greatest.label == Label::Statistic && report.missing == Some(0),
            None => report.read() == 1 || report.missing == Some(0),
        };
        if is_total && total.is_some() && all.right.is_none() && all.wrong == sure.wrong {
            report.stated = number;
        } else if !is_accounted_for || self.pattern.is_some() {
            report.doubt = Some(Doubt { number, right_line: all.right.map(|right| right.line) });
        }
    }
}
