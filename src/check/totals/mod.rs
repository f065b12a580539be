//! Finds the total that a text states among its other numbers, and judges it.
//!
//! Only the numbers that are most surely the total are judged. If they disagree, or if a wrong one
//! may well be about something else, there is no verdict.

mod bugs;
mod claims;
mod figures;
mod tokens;

use std::collections::BTreeMap;

use itertools::Itertools;

use self::claims::Claim;
use self::figures::{PossibleTotal, Weight, figures};
use super::error::{Result, unclear};
use super::lines::Line;
use super::report::Stated;
use super::words::Token::{self, Colon, Distinct, Fraction, Number, Solution, Stop, Total};
use super::words::{asks, denies, words};
use crate::board::{published_count, published_distinct};
use crate::run::Options;

/// No program words its numbers in more ways, so the rest are left out.
const MOST_WORDINGS: usize = 10_000;

#[derive(Default)]
pub struct Totals {
    n: u32,
    /// The size that the text has named last.
    size: u32,
    /// Whether it has spoken of distinct solutions, so that their number is no wrong total.
    has_distinct: bool,
    /// A label that ended the line before, and may be that of a number on this one.
    label: Vec<Token>,
    claims: BTreeMap<Vec<Token>, Claim>,
    /// A line that says there is no solution, or has only n. It is the total if nothing else is.
    last_resort: Option<(u32, i128)>,
}

impl Totals {
    pub fn new(n: u32) -> Self {
        Self { n, size: n, ..Self::default() }
    }

    pub fn is_of_another_size(&self) -> bool {
        self.size != self.n
    }

    /// The first line that numbers a solution, as `Solution 1:` does.
    pub fn first_numbered(&self) -> Option<u32> {
        let is_numbered = |wording: &[Token]| matches!(wording, [Solution, Number(_), ..]);
        self.claims
            .iter()
            .find(|(wording, it)| is_numbered(wording) && it.counted > 0)
            .map(|it| it.1.line)
    }

    /// Reads what stands beside a solution on its line: `Found 2 solutions: [[1, 3, 0, 2], …`.
    pub fn read_label(&mut self, Line { number, text, .. }: &Line) {
        self.label.clear();
        if !words(text).any(Token::may_name_a_total) && !text.contains(" of ") {
            return;
        }
        // The queens are numbers that follow each other, or one number with a digit for each.
        let tokens = tokens::tokens(text, self.n);
        let without_queens = (0..tokens.len()).map(|at| match tokens[at..] {
            [Number(_), Number(_), ..] | [Number(_), Stop, Number(_), ..] => Fraction,
            [Number(value), ..] if value.to_string().len() + 1 >= self.n.max(4) as usize => {
                Fraction
            }
            _ => tokens[at],
        });
        let mut figures = figures(without_queens.collect());
        figures.retain(|figure| figure.wording.iter().any(|it| it.is_counted()));
        self.note(*number, &tokens, figures, false);
    }

    pub fn read_prose(&mut self, Line { number, text, .. }: &Line, has_solutions: bool) {
        let tokens = tokens::tokens(text, self.n);
        let prompt = tokens.iter().position(|it| *it == Colon).filter(|_| asks(text));
        let (mut tokens, size) =
            tokens::without_sizes(&tokens[prompt.map_or(0, |at| at + 1)..], self.n);
        self.size = size.unwrap_or(self.size);
        self.has_distinct |= tokens.contains(&Distinct);
        let label = std::mem::take(&mut self.label);
        match tokens[..] {
            _ if self.size == self.n && denies(text, has_solutions) => {
                self.last_resort = Some((*number, 0));
                tokens = if has_solutions { vec![Number(0)] } else { vec![] };
            }
            [Number(size)]
                if !has_solutions
                    && size == self.n.into()
                    && !label.iter().any(|it| it.may_name_a_total() && *it != Token::Count) =>
            {
                self.last_resort.get_or_insert((*number, size));
                return;
            }
            [Number(_)] => tokens = [label, tokens].concat(),
            [.., Colon] if !tokens.iter().any(|it| matches!(it, Number(_))) => {
                self.label = tokens.clone()
            }
            _ => {}
        }
        self.note(*number, &tokens, figures(tokens.clone()), !has_solutions);
    }

    fn note(&mut self, line: u32, tokens: &[Token], figures: Vec<PossibleTotal>, is_heading: bool) {
        let (says_total, is_wordless) =
            (tokens.contains(&Total), !tokens.iter().any(|it| it.is_word()));
        for PossibleTotal { value, weight, wording } in figures {
            let is = |count: Option<u128>| count.is_some_and(|count| count as i128 == value);
            let (is_ours, is_elsewhere) = (is(published_count(self.n)), self.is_of_another_size());
            let is_distinct = (self.has_distinct || weight == Weight::Unsure)
                && is(published_distinct(self.size));
            let is_another_total = !is_ours && (is_distinct || is(published_count(self.size)));
            if is_another_total
                || is_elsewhere && weight < Weight::Bare
                || self.claims.len() > MOST_WORDINGS
            {
                continue;
            }
            let new = Claim {
                line,
                weight,
                says_total,
                is_wordless,
                is_heading,
                counted: 0,
                first: value,
                other: None,
                is_unclear: false,
            };
            let claim = self.claims.entry(wording).or_insert(new);
            claim.add(value);
            claim.is_unclear |= is_elsewhere && !is_ours;
            claim.line = line;
        }
    }

    /// The stated total, given how many `solutions` were read. A number that is not surely a total is
    /// taken for a wrong one only if it is near the `right` one, or is that of a classic bug.
    pub fn judge(&self, solutions: u64, right: i128, options: &Options) -> Result<Option<Stated>> {
        let cause = |value| bugs::explain(self.n, value, right, options);
        let is_likely = |value| (right / 2..=2 * right).contains(&value) || cause(value).is_some();
        let stated =
            |(line, value)| Stated { line, value, is_right: value == right, cause: cause(value) };
        let claims = self.claims.values().filter_map(|it| Some((it, it.total(solutions, right)?)));
        let heaviest = claims.clone().max_set_by_key(|&(claim, (_, is_unclear))| {
            if is_unclear { claim.weight.min(Weight::Unsure) } else { claim.weight }
        });
        let good = heaviest.iter().find(|it| it.1 == (right, false)).map(|it| it.0);
        for &(claim, (value, is_unclear)) in heaviest.iter().filter(|it| it.1 != (right, false)) {
            let is_total = match claim.weight {
                Weight::Faint => continue,
                Weight::Unsure if !is_likely(value) => continue,
                Weight::Unsure => false,
                // It may only say how many were shown.
                Weight::Bare if solutions > 0 && value == solutions.into() => claim.is_wordless,
                Weight::Bare => solutions == 0 || is_likely(value),
                // With constraints it may be the total of the free board.
                Weight::Sure => published_count(self.n) != Some(value as u128),
            };
            return match is_total && good.is_none() && !is_unclear {
                true => Ok(Some(stated((claim.line, value)))),
                false => unclear(claim.line, "its number may be a wrong total, or something else"),
            };
        }
        let is_alone = solutions == 0 && claims.count() == 1;
        let good = good.filter(|claim| claim.weight > Weight::Faint || is_alone);
        let last_resort =
            self.last_resort.filter(|it| solutions == 0 && (it.1 == 0 || heaviest.is_empty()));
        Ok(good.map(|claim| (claim.line, right)).or(last_resort).map(stated))
    }
}
