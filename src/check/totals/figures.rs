//! The numbers of a line, each weighed by how surely the words around it make it the total.

use itertools::Itertools;

use crate::check::words::Token::{self, *};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// `Solution 3`, or a number among unknown words. It counts only if there is nothing else.
    Faint,
    /// `Total layouts: 92`, or a cell of a table. If it is wrong, it may be about something else.
    Unsure,
    /// `92`, `count = 92`
    Bare,
    /// `92 solutions`, `Total: 92`
    Sure,
}

pub struct PossibleTotal {
    pub value: i128,
    pub weight: Weight,
    /// The tokens of its line up to the one after it, with 0 for every number.
    pub wording: Vec<Token>,
}

/// How surely a number is the total, between these tokens. `None` if it is surely something else.
fn weigh(before: &[Token], after: &[Token], is_wordless: bool) -> Option<Weight> {
    let lead = before.iter().rev().take_while(|it| it.is_word());
    let clause = lead.clone().chain(after.iter().take_while(|it| it.is_word())).collect_vec();
    let names_it = lead.clone().any(|it| it.may_name_a_total()) || clause.contains(&&Solutions);
    Some(match (before, after) {
        ([.., Partial | Example], _) | (_, [Partial, ..] | [Colon, Number(_), ..]) => return None,
        (_, [noun, Partial, ..]) if noun.is_counted() => return None,
        // "Thread 0 found 46 solutions"
        ([.., Statistic, Number(_)], [Solutions | Solution, ..]) => Weight::Unsure,
        (_, [Solutions | Solution, ..]) if clause.contains(&&Partial) => Weight::Unsure,
        ([.., Unknown], [Solutions | Solution, ..]) => Weight::Bare,
        (_, [Solutions | Solution, ..]) | ([.., Solution], [Count, ..]) => Weight::Sure,
        ([.., Partial | Example | Statistic, noun], _) if noun.may_name_a_total() => return None,
        ([.., Solutions], _) => Weight::Sure,
        ([.., Distinct], _) | (_, [Distinct, ..]) => Weight::Bare,
        ([.., Statistic], _) | (_, [Statistic, ..]) => return None,
        ([.., Unknown, Total | Count], _) | ([.., Total | Count], [Unknown, ..]) => Weight::Unsure,
        ([.., Total], _) | (_, [Total, ..]) => Weight::Sure,
        ([] | [.., Count], [] | [Count | Stop | Fraction, ..]) => Weight::Bare,
        // "Solution 3 of 92"
        ([.., Solution, Number(_) | Fraction], [] | [Colon | Stop, ..]) => Weight::Unsure,
        _ if is_wordless || names_it => Weight::Unsure,
        _ => Weight::Faint,
    })
}

pub fn figures(tokens: Vec<Token>) -> Vec<PossibleTotal> {
    // "Total number of solutions" becomes one word, and so does "solution count".
    let join = |a: Token, b: Token| match (a.min(b), a.max(b)) {
        _ if !a.is_counted() || !b.is_counted() => Err((a, b)),
        (Solution, Total | Count) => Ok(Solutions),
        (Total, Count) => Ok(Count),
        (name, _) => Ok(name),
    };
    let joined =
        tokens.iter().copied().filter(|it| !matches!(it, Size | Queens | By)).coalesce(join);
    let tokens = joined.skip_while(|it| matches!(it, Colon | Stop)).collect_vec();
    let is_wordless = !tokens.iter().any(|token| token.is_word());
    // A table's row is not a bare number, whichever of its cells comes first.
    let is_row = is_wordless && tokens.iter().filter(|it| matches!(it, Number(_))).count() > 1;
    let (mut figures, mut used) = (vec![], 0);
    for (at, &token) in tokens.iter().enumerate() {
        let Number(value) = token else { continue };
        let before = tokens[used..at].strip_suffix(&[Colon]).unwrap_or(&tokens[used..at]);
        let after = match &tokens[at + 1..] {
            // That word belongs to the next number.
            [word, Colon, Number(_) | Fraction, ..] if word.is_word() => &[],
            [Solution, Number(_), ..] if before.ends_with(&[Solution]) => &[],
            [Statistic, Number(_) | Fraction, ..] if !before.is_empty() => &[],
            after => after,
        };
        used = match after {
            [Solutions | Solution, Partial, ..] => at + 3,
            [Solutions | Statistic, ..] => at + 2,
            _ => used,
        };
        let wording = tokens.iter().take(at + 2).skip(at.saturating_sub(8));
        let wording =
            wording.map(|&it| if matches!(it, Number(_)) { Number(0) } else { it }).collect();
        let weight = if is_row { Some(Weight::Unsure) } else { weigh(before, after, is_wordless) };
        figures.extend(weight.map(|weight| PossibleTotal { value, weight, wording }));
    }
    figures
}
