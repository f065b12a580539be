//! The forms in which solutions are printed. Each is learned from a sample, and then reads lines.
//!
//! A form is chosen by how much of the sample it cuts into boards of the right size, with queens in
//! different lines. Whether they attack each other along a diagonal has no say, as that could hide a bug.

mod drawing;
mod lists;
mod numbers;
mod pictures;

pub use numbers::{Scan, is_ruler};

use self::lists::Lists;
use self::pictures::Pictures;
use super::lines::Line;
use super::report::Flaw;

/// How solutions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Pictures,
    Pairs { is_one_based: bool },
    Squares,
    Arrays { is_one_based: bool },
}

/// What a reader took for a solution.
pub struct Candidate {
    pub line: u32,
    pub array: Result<Vec<i64>, Flaw>,
    /// Whether it is surely meant as one, so that a flaw in it is the solver's fault.
    pub is_sure: bool,
}

pub trait FormReader {
    fn family(&self) -> Family;
    /// The candidates that end with a line, and whether the line is part of any.
    fn read(&mut self, line: &Line) -> (Vec<Candidate>, bool);
    fn end(&mut self) -> Vec<Candidate>;
}

/// So many queens are too many to be a size, a date or a statistic.
pub fn most_of_a_solution(n: usize) -> usize {
    (n / 2 + 1).max(3)
}

/// What a reader sees in place of a line that one before it has taken.
pub static TAKEN: Line = Line { number: 0, text: String::new(), goes_on: false };

/// A reader for each family that the sample has, in the order in which they are to get a line.
pub fn learn(sample: &[Line], n: usize) -> Vec<Box<dyn FormReader>> {
    fn take_from(lines: &mut [&Line], reader: &mut impl FormReader) {
        lines.iter_mut().filter(|it| reader.read(it).1).for_each(|it| *it = &TAKEN);
        reader.end();
    }
    let mut lines = Vec::from_iter(sample);
    let mut pictures = Pictures::learn(&lines, n);
    pictures.iter_mut().for_each(|it| take_from(&mut lines, it));
    let mut pairs = Lists::learn(&lines, n, &[3, 2]);
    pairs.iter_mut().filter(|it| !it.is_a_guess()).for_each(|it| take_from(&mut lines, it));
    let arrays = Lists::learn(&lines, n, &[1]);
    let pairs = pairs.filter(|it| !it.is_a_guess() || arrays.is_none());
    let lists = pairs.into_iter().chain(arrays).map(|it| Box::new(it) as Box<dyn FormReader>);
    pictures.into_iter().map(|it| Box::new(it) as _).chain(lists).collect()
}
