//! The headings of the solutions. One that stands alone shows an emptied solution, and a new one
//! begins a section, in which an earlier solution may come again.

use std::collections::HashMap;

use super::error::{Result, unclear};
use super::lines::Line;
use super::words::{Token, is_statistic, words};

/// So many different headings are remembered.
const MOST_HEADINGS: usize = 1000;

struct Heading {
    /// The line on which it first stands.
    line: u32,
    /// Whether it announces an example, such as the first solution.
    is_example: bool,
    /// How often no solution has followed it, and the last such line.
    times_alone: u64,
    last_alone: u32,
}

#[derive(Default)]
pub struct Headings {
    all: HashMap<String, Heading>,
    /// The last line of prose, until it is known whether a solution follows.
    above: Option<(String, u32)>,
    /// The headings of the first solution: above it, and on its own line.
    of_first: Option<Vec<String>>,
}

/// What it means that a solution comes again.
pub enum Return {
    Repeat,
    /// It was shown as an example, and is also in the list.
    Example,
    Unclear,
}

/// How a line begins, up to its first number or mark: `Solution` for `Solution 3: [1, 3, 0, 2]`.
fn heading(text: &str) -> &str {
    let text = &text[text.find(char::is_alphabetic).unwrap_or(text.len())..];
    let end = text.find(|c: char| c.is_ascii_digit() || ":=[({\t".contains(c));
    text[..end.unwrap_or(text.len())].trim_end()
}

impl Headings {
    /// Notes any line that has words, before its solutions are judged.
    pub fn meet(&mut self, line: &Line) {
        self.entry(heading(&line.text), line);
    }

    fn entry(&mut self, key: &str, Line { number, text, .. }: &Line) {
        if !self.all.contains_key(key) && self.all.len() < MOST_HEADINGS {
            let has = |token| words(text).any(|word| word == token);
            let is_example = has(Token::Example) && !has(Token::Solutions);
            let new = Heading { line: *number, is_example, times_alone: 0, last_alone: 0 };
            self.all.insert(key.to_owned(), new);
        }
    }

    pub fn of_return(&self, first_line: u32, line: u32) -> Return {
        let titles = self.all.iter().filter(|(key, _)| key.len() > 2 && !is_statistic(key));
        let section = |line| {
            titles.clone().map(|it| it.1).filter(|it| it.line <= line).max_by_key(|it| it.line)
        };
        let (first, second) = (section(first_line), section(line));
        let is_one_section = first.map(|it| it.line) == second.map(|it| it.line);
        match (is_one_section, first.into_iter().chain(second).any(|it| it.is_example)) {
            (true, false) => Return::Repeat,
            (false, true) => Return::Example,
            _ => Return::Unclear,
        }
    }

    /// Notes a line of prose. One without words, such as `3)`, is known by its marks.
    pub fn add_prose(&mut self, line: &Line) {
        let marks = || line.text.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "");
        let key =
            Some(heading(&line.text).to_owned()).filter(|it| !it.is_empty()).unwrap_or_else(marks);
        self.leave_alone();
        self.entry(&key, line);
        self.above = Some((key, line.number));
    }

    fn leave_alone(&mut self) {
        if let Some((key, line)) = self.above.take()
            && let Some(heading) = self.all.get_mut(&key)
        {
            (heading.times_alone, heading.last_alone) = (heading.times_alone + 1, line);
        }
    }

    /// Notes a line that belongs to a solution.
    pub fn add_solution(&mut self, line: &Line) -> Result {
        if self.above.is_none() && self.of_first.is_some() {
            return Ok(());
        }
        let own = Some(heading(&line.text).to_owned()).filter(|it| !it.is_empty());
        // A line that has its own label does not belong to the same label above it.
        if self.above.as_ref().map(|it| &it.0) == own.as_ref() {
            self.leave_alone();
        }
        let (above, line) = self.above.take().unzip();
        let of_first =
            self.of_first.get_or_insert_with(|| above.iter().cloned().chain(own).collect());
        let is_stray =
            above.is_some_and(|it| !it.contains(char::is_alphabetic) && !of_first.contains(&it));
        line.filter(|_| is_stray)
            .map_or(Ok(()), |it| unclear(it, "a number stands between the solutions"))
    }

    /// Fails if a heading of the solutions also stands alone. If it does so more often than there
    /// are solutions, it belongs to a log of the search.
    pub fn finish(&mut self, solutions: u64) -> Result {
        self.leave_alone();
        let keys = self.of_first.iter().flatten().filter(|key| !key.is_empty());
        match keys
            .filter_map(|key| self.all.get(key))
            .find(|it| (1..=solutions).contains(&it.times_alone))
        {
            Some(it) => unclear(
                it.last_alone,
                "it is like the headings of the solutions, but no solution follows it",
            ),
            None => Ok(()),
        }
    }
}
