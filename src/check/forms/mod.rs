//! The forms in which solutions are printed. Each is learned from a sample, and then reads lines.
//!
//! A form is chosen by how much of the sample it cuts into boards of the right size, with queens in
//! different lines. Whether they attack each other along a diagonal has no say, as that could hide a bug.

mod chains;
mod drawing;
mod lists;
mod pictures;

pub use chains::{Scan, is_ruler};

use self::lists::Lists;
use self::pictures::Pictures;
use super::{Flaw, Line};

/// How solutions are written.
#[derive(Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Notation {
    #[strum(to_string = "grids")]
    Pictures,
    Pairs,
    #[strum(to_string = "chess squares")]
    Squares,
    #[default]
    Arrays,
}

/// What a reader took for a solution.
pub struct Candidate {
    pub line: u32,
    pub array: Result<Vec<i64>, Flaw>,
    /// Where its numbers count from, if its form settles that.
    pub base: Option<i64>,
    /// Whether it is surely meant as one, so that a flaw in it is the solver's fault.
    pub is_sure: bool,
}

pub trait FormReader {
    fn notation(&self) -> Notation;
    /// Adds the candidates that end with a line. If the line is part of any, it gives the rest of it.
    fn read(&mut self, line: &Line, found: &mut Vec<Candidate>) -> Option<String>;
    fn end(&mut self, found: &mut Vec<Candidate>);
}

type Reader = Box<dyn FormReader>;

/// So many queens are too many to be a size, a date or a statistic.
pub fn most_of_a_solution(n: usize) -> usize {
    (n / 2 + 1).clamp(3, 16)
}

/// Where numbers count from: 1 if they reach n and have no 0.
pub fn base_of(mut numbers: impl Iterator<Item = i64> + Clone, n: usize) -> i64 {
    i64::from(numbers.clone().all(|number| number != 0) && numbers.any(|number| number == n as i64))
}

/// Whether an array has each line of its board once.
fn is_orderly(array: &[i64]) -> bool {
    let base = base_of(array.iter().copied(), array.len());
    itertools::sorted_unstable(array.iter().copied()).eq((base..).take(array.len()))
}

/// How well a reader does on the sample: by its orderly boards, then by those of the right size, and
/// then by the queens of its partial ones, since the sample has only the beginning of a large board.
fn score(reader: &mut impl FormReader, sample: &[Line], n: usize) -> [usize; 3] {
    let mut found = vec![];
    sample.iter().for_each(|line| _ = reader.read(line, &mut found));
    reader.end(&mut found);
    let [mut orderly, mut whole, mut queens] = [0; 3];
    for Candidate { array, is_sure, .. } in found {
        orderly += usize::from(array.as_deref().is_ok_and(is_orderly));
        match array {
            Err(Flaw::Length(part)) if part >= most_of_a_solution(n) => queens += part,
            Err(Flaw::Height(part)) if part >= most_of_a_solution(n) && is_sure => queens += part,
            Err(flaw) if flaw.is_of_shape() => {}
            _ => whole += usize::from(is_sure),
        }
    }
    [orderly, whole, queens]
}

/// The reader that does best on the sample, which loses what that reads. Of equals it takes the last.
fn best<R: FormReader + 'static>(all: Vec<R>, sample: &mut [Line], n: usize) -> Option<Reader> {
    let scored = all.into_iter().map(|mut reader| (score(&mut reader, sample, n), reader));
    let (_, mut reader) =
        scored.filter(|(score, _)| *score > [0; 3]).max_by_key(|(score, _)| *score)?;
    for line in sample {
        reader.read(line, &mut vec![]).into_iter().for_each(|rest| line.text = rest);
    }
    reader.end(&mut vec![]);
    Some(Box::new(reader))
}

/// Readers for up to two kinds of picture, for pairs and for arrays, in the order in which they get a line.
pub fn learn(mut sample: Vec<Line>, n: usize) -> Vec<Reader> {
    let pictures = (0..2).map_while(|_| best(Pictures::all(&sample, n), &mut sample, n));
    let pictures = Vec::from_iter(pictures);
    let lists =
        [&[3, 2][..], &[1]].map(|periods| best(Lists::all(&sample, n, periods), &mut sample, n));
    pictures.into_iter().chain(lists.into_iter().flatten()).collect()
}
