//! Solutions that are written with numbers: one for each queen, or a pair for each.

use itertools::{Itertools, iproduct};

use super::numbers::{Chain, Chains, Scan, is_consecutive, patterns};
use super::{Candidate, Family, FormReader, most_of_a_solution};
use crate::board::published_count;
use crate::check::lines::Line;
use crate::check::report::Flaw;
use crate::check::words::{Token, is_statistic, words};

/// What the numbers of a chain stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ChainLayout {
    Array,
    /// A counter, and then an array.
    Numbered,
    /// Each queen has `period` numbers, and its two coordinates begin at `first`.
    Pairs {
        period: usize,
        first: usize,
    },
}

/// For each queen, its place in the array and its number there.
type Queens = Vec<[i64; 2]>;

impl ChainLayout {
    /// The lists in a chain. It has several if nothing parts them, as in a matrix.
    fn lists(self, numbers: &[i64], n: usize) -> impl Iterator<Item = Queens> {
        let (skipped, period) = match self {
            Self::Array => (0, 1),
            Self::Numbered => (numbers.len().min(1), 1),
            Self::Pairs { period, .. } => (0, period),
        };
        let is_cut = self != Self::Numbered && n > 1 && numbers.len().is_multiple_of(n * period);
        let lists = numbers.chunks(if is_cut { n * period } else { numbers.len().max(1) });
        let queen = move |(index, group): (i64, &[i64])| match self {
            Self::Pairs { first, .. } => [group[first], group[first + 1]],
            _ => [index, group[0]],
        };
        let lists = lists.chain(numbers.is_empty().then_some(numbers));
        lists.map(move |list| (0..).zip(list[skipped..].chunks(period)).map(queen).collect())
    }
}

fn coordinates(queens: &Queens, which: usize) -> Vec<i64> {
    queens.iter().map(|queen| queen[which]).collect()
}

/// The queens that are on the board or just off it.
fn near(queens: &Queens, n: usize) -> usize {
    queens.iter().filter(|queen| queen.iter().all(|it| (-1..=n as i64 + 1).contains(it))).count()
}

/// Whether a list can hardly be anything but a solution, and so shows the form of them.
fn is_telling(chain: &Chain, queens: &Queens, chains: &Chains, n: usize) -> bool {
    if queens.len() != n || near(queens, n) < n {
        return false;
    }
    let [places, values] =
        [0, 1].map(|it| coordinates(queens, it).into_iter().sorted_unstable().dedup().count());
    let is_array = chains.pattern.len() == 1;
    match n {
        0 | 1 => chain.bracket.is_some() || chain.label.is_empty() && chain.stands_alone,
        // Pairs with nothing to set them apart must come in order.
        _ if !is_array && chains.pattern.iter().all_equal() => {
            is_consecutive(&coordinates(queens, 0))
        }
        _ if chains.scan == Scan::Digits => values == n,
        // "2 0" is a size and its total.
        2 | 3 if is_array && chain.numbers.starts_with(&[n as i64, 0]) => false,
        // A solver that keeps one array for all its solutions prints the same number everywhere.
        _ if values == 1 && n > 3 && chains.pattern.len() < 3 => {
            places == n
                && (chain.label.is_empty()
                    || words(&chain.label).any(|it| it == Token::Solution)
                    || chain.bracket.is_some())
        }
        // The row of a picture has hardly two different numbers. A solver that lets neighbors
        // attack each other prints few too, but more than two.
        _ => 2 * places > n && (2 * values > n || values > 2 && chain.bracket.is_some()),
    }
}

struct Form {
    n: usize,
    layout: ChainLayout,
    scan: Scan,
    label: String,
    bracket: Option<char>,
    /// Where the places in the array count from, and where the numbers in them do.
    first_place: i64,
    first_value: i64,
    /// How much of the sample it explains.
    score: usize,
    /// Whether the sample shows it so well that what breaks it is a fault.
    is_sure: bool,
}

impl Form {
    /// The form that `all` the chains of a sample have, if they are read by this layout.
    fn of(all: &[Chain], chains: &Chains, layout: ChainLayout, n: usize) -> Option<Self> {
        let period = chains.pattern.len();
        // It takes two lists to see that their first numbers count up.
        if layout == ChainLayout::Numbered && all.len() < 2 {
            return None;
        }
        let lists = all
            .iter()
            .flat_map(|chain| layout.lists(&chain.numbers, n).map(move |it| (chain, it)))
            .collect_vec();
        let telling = lists
            .iter()
            .filter(|(chain, queens)| is_telling(chain, queens, chains, n))
            .collect_vec();
        let counters = telling.iter().map(|(chain, _)| chain.numbers.first());
        if layout == ChainLayout::Numbered
            && (telling.len() < 2 || !counters.is_sorted_by(|a, b| a < b))
        {
            return None;
        }
        // The numbers above the columns of a table do not show how its solutions are labelled.
        let uses = telling
            .iter()
            .filter(|it| !is_consecutive(&it.0.numbers))
            .counts_by(|it| (&it.0.label, it.0.bracket));
        let usual = telling.iter().copied().max_by_key(|it| uses.get(&(&it.0.label, it.0.bracket)));
        // Pairs on several lines are noticed only here, even if each solution lacks one.
        let is_close = |queens: &Queens| near(queens, n) >= most_of_a_solution(n).max(queens.len());
        let guess =
            || lists.iter().find(|it| !chains.pattern.iter().all_equal() && is_close(&it.1));
        let Chain { label, bracket, .. } = usual.or_else(guess)?.0.clone();
        let base = |which: usize| {
            let with = |number| {
                telling.iter().filter(|it| it.1.iter().any(|queen| queen[which] == number)).count()
            };
            i64::from(with(n as i64) > with(0))
        };
        // In a bare pair both numbers count from the same place, or one of them is off by one.
        let is_bare = period == 2 && [",", " "].contains(&&*chains.pattern[0]);
        let (first_place, first_value) = (base(0), base(usize::from(!is_bare)));
        let (scan, score) = (chains.scan, telling.len() * period);
        let form = Self {
            n,
            layout,
            scan,
            label,
            bracket,
            first_place,
            first_value,
            score,
            is_sure: false,
        };
        let own = lists.iter().filter(|(chain, queens)| form.owns(chain, queens));
        let (mut good, bad): (Vec<_>, Vec<_>) =
            own.partition(|it| it.1.len() == n && near(&it.1, n) == n);
        good.retain(|it| bad.is_empty() || !is_consecutive(&it.0.numbers));
        let is_sure =
            score > 0 && good.len() >= bad.len() && (good.len() > 1 || !is_statistic(&form.label));
        Some(Self { is_sure, ..form })
    }

    /// Whether a list is written as the solutions are, whatever its length.
    fn owns(&self, chain: &Chain, queens: &Queens) -> bool {
        let is_bracketed = chain.bracket.is_some();
        let is_long =
            2 * queens.len() > self.n && (queens.len() > 1 || is_bracketed || chain.stands_alone);
        let is_cut_short = chain.stands_alone
            && (is_bracketed || chain.numbers.len() > 1 && self.scan != Scan::Digits);
        let is_heading = match chain.numbers[..] {
            [size, total] if !is_bracketed && size == self.n as i64 => {
                published_count(size as u32) == Some(total as u128)
            }
            _ => {
                self.layout == ChainLayout::Numbered
                    && chain.numbers.len() == self.n
                    && is_consecutive(&chain.numbers)
            }
        };
        let is_alike = chain.label.bytes().eq(self.label.bytes()) && chain.bracket == self.bracket;
        is_alike && (is_long || is_cut_short) && !is_heading
            || chain.numbers.is_empty() && chain.label.is_empty()
    }

    fn array(&self, chain: &Chain, queens: Queens) -> Result<Vec<i64>, Flaw> {
        if chain.is_unfinished {
            return Err(Flaw::Unfinished);
        } else if queens.len() != self.n {
            return Err(Flaw::Length(queens.len()));
        }
        let mut array = vec![i64::MIN; self.n];
        for [place, value] in queens {
            let index = usize::try_from(place.saturating_sub(self.first_place)).ok();
            let slot = index.and_then(|index| array.get_mut(index)).ok_or(Flaw::OffBoard(place))?;
            if std::mem::replace(slot, value) != i64::MIN {
                return Err(Flaw::SameLine(place));
            }
        }
        Ok(array)
    }

    /// A list under another label is a solution too if it is a valid one, and else a doubt.
    fn place(&self, chain: &Chain, candidates: &mut Vec<Candidate>) {
        let n = self.n;
        for queens in self.layout.lists(&chain.numbers, n) {
            let is_own = self.owns(chain, &queens);
            let fewest = if self.scan == Scan::Digits { n } else { most_of_a_solution(n) };
            let is_stray = || near(&queens, n) >= fewest && !is_consecutive(&chain.numbers);
            if is_own || is_stray() && !is_statistic(&chain.label) {
                let is_sure = self.is_sure && is_own;
                candidates.push(Candidate {
                    line: chain.line,
                    array: self.array(chain, queens),
                    is_sure,
                });
            }
        }
    }
}

pub struct Lists {
    chains: Chains,
    form: Form,
}

impl Lists {
    /// The best form of the sample, among those with so many numbers for each queen.
    pub fn learn(sample: &[&Line], n: usize, periods: &[usize]) -> Option<Self> {
        let scans = [(Scan::Squares, 2..=26), (Scan::Digits, 4..=10), (Scan::Numbers, 0..=n)];
        let mut found = vec![];
        for ((scan, _), &period) in
            iproduct!(scans, periods).filter(|((_, sizes), _)| sizes.contains(&n))
        {
            let layouts = match period {
                1 => [ChainLayout::Numbered, ChainLayout::Array],
                _ => [0, period - 2].map(|first| ChainLayout::Pairs { period, first }),
            };
            for chains in
                patterns(sample, scan, period, n).into_iter().map(|it| Chains::new(scan, it, n))
            {
                let (mut trial, mut all) = (chains.clone(), vec![]);
                sample
                    .iter()
                    .for_each(|line| _ = trial.read(line, |chain| all.push(chain.clone())));
                trial.end(|chain| all.push(chain.clone()));
                // The sample may end in the middle of one of many lists that nothing parts.
                let whole = (n * period).max(1);
                if let Some(last) = all.last_mut().filter(|it| it.numbers.len() > 100 * whole) {
                    last.numbers.truncate(last.numbers.len() / whole * whole);
                }
                let forms =
                    layouts.into_iter().dedup().filter_map(|it| Form::of(&all, &chains, it, n));
                found.extend(forms.map(|form| Self { chains: chains.clone(), form }));
            }
        }
        found.into_iter().max_by_key(|lists| lists.form.score)
    }

    /// Whether it has seen no list of the right length, and can only say where its doubt is.
    pub fn is_a_guess(&self) -> bool {
        self.form.score == 0
    }
}

impl FormReader for Lists {
    fn family(&self) -> Family {
        let is_one_based = self.form.first_value == 1;
        match self.form.layout {
            _ if self.form.scan == Scan::Squares => Family::Squares,
            ChainLayout::Pairs { .. } => Family::Pairs { is_one_based },
            _ => Family::Arrays { is_one_based },
        }
    }

    fn read(&mut self, line: &Line) -> (Vec<Candidate>, bool) {
        let mut candidates = vec![];
        let is_spread = self.chains.read(line, |chain| self.form.place(chain, &mut candidates));
        let is_taken = is_spread || candidates.last().is_some_and(|it| it.line == line.number);
        (candidates, is_taken)
    }

    fn end(&mut self) -> Vec<Candidate> {
        let mut candidates = vec![];
        self.chains.end(|chain| self.form.place(chain, &mut candidates));
        candidates
    }
}
