//! Solutions that are written with numbers: one for each queen, or a pair for each.

use itertools::{Itertools, iproduct};

use super::chains::{Chain, Chains, Scan, is_consecutive, patterns};
use super::{Candidate, FormReader, Notation, base_of, is_orderly, most_of_a_solution};
use crate::check::{CUT, Flaw, Line, is_statistic};

/// What the numbers of a chain stand for.
struct Form {
    n: usize,
    scan: Scan,
    /// Each queen has `period` numbers. Her pair begins at `first` of them, or the whole array does.
    period: usize,
    first: usize,
    /// Whether a pair has only a comma or a space in it, and whether the same is between two pairs.
    is_bare: bool,
    is_flat: bool,
    /// The label and the bracket of the last list that was like a solution.
    own: Option<(String, Option<char>)>,
}

/// Whether a list is the row of a picture, with a single number that is not 0.
fn is_row(list: &[i64]) -> bool {
    list.len() > 2 && list.iter().filter(|&&number| number != 0).exactly_one().is_ok()
}

impl Form {
    fn owns(&self, chain: &Chain) -> bool {
        let own = self.own.as_ref();
        own.is_some_and(|(label, bracket)| *label == chain.label && *bracket == chain.bracket)
    }

    /// The queens that are on the board or just off it.
    fn near(&self, list: &[i64]) -> usize {
        let is_near = |number: &i64| (-1..=self.n as i64 + 1).contains(number);
        list.chunks_exact(self.period).filter(|queen| queen.iter().all(is_near)).count()
    }

    fn array(&self, chain: &Chain, list: &[i64], first_place: i64) -> Result<Vec<i64>, Flaw> {
        let is_closed = chain.gap.is_empty() || chain.gap.contains([']', ')', '}', ';']);
        if list.len() / self.period != self.n {
            return Err(Flaw::Length(list.len() / self.period));
        } else if self.period == 1 && chain.bracket.is_some() && !is_closed {
            return Err(Flaw::Unfinished);
        } else if self.period == 1 {
            return Ok(list.to_vec());
        }
        let mut array = vec![i64::MIN; self.n];
        for queen in list.chunks_exact(self.period) {
            let (place, value) = (queen[self.first], queen[self.first + 1]);
            let index = usize::try_from(place.saturating_sub(first_place)).ok();
            let slot = index.and_then(|index| array.get_mut(index)).ok_or(Flaw::OffBoard(place))?;
            if std::mem::replace(slot, value) != i64::MIN {
                return Err(Flaw::SameLine(place));
            }
        }
        Ok(array)
    }

    /// A list under another label is a solution too if it is a valid one, and else a doubt.
    fn candidate(&mut self, chain: &Chain, list: &[i64]) -> Option<Candidate> {
        let (n, length, near) = (self.n, list.len() / self.period, self.near(list));
        let places = list.iter().copied().skip(self.first).step_by(self.period);
        let has_letters = || !chain.label.is_empty() || chain.gap.contains(char::is_alphabetic);
        // Pairs with nothing to set them apart must come in order. One number is seldom a list.
        if self.is_flat && (length < n.min(16) || !is_consecutive(places.clone()))
            || length < 2 && (n > 1 || chain.bracket.is_none() && has_letters())
        {
            return None;
        }
        let first_place = if self.period == 1 { 0 } else { base_of(places, n) };
        let array = self.array(chain, list, first_place);
        let is_ruler = || is_consecutive(list.iter().copied());

        // The sample may end within a very long list.
        let fits = (n.min(1000)..=n).contains(&length) && near == length;
        let is_digits = self.scan == Scan::Digits;
        if !self.owns(chain) {
            // Pairs with no brackets may be a table, and so may any two or three numbers.
            let has_table_rows = self.period > 1 && length == n && self.scan != Scan::Squares;
            let is_table = match chain.bracket {
                None => has_table_rows || (2..=3).contains(&n),
                Some(bracket) => n == 2 && (bracket != '[' || array.is_err()),
            };
            let may_be_one = !is_digits && !is_row(list) && !is_table;
            let is_first = self.own.is_none() && fits && may_be_one;
            let is_like_one = if is_digits { fits } else { near >= most_of_a_solution(n) };
            if array.as_deref().is_ok_and(is_orderly) && !is_ruler()
                || is_first && !is_statistic(&chain.label)
            {
                self.own = Some((chain.label.clone(), chain.bracket));
            } else if !is_like_one || is_ruler() || is_statistic(&chain.label) {
                return None;
            }
        }
        // `4 2` is a size and its total, and a ruler lacks the counter of the lists below it.
        let is_long = 2 * near > n || chain.bracket.is_some() && near == length;
        let is_scrap = !is_long && (is_digits || near < length || list[0] == n as i64);
        if length != n && (is_scrap || is_ruler()) {
            return None;
        }
        let is_of_another_board = length != n && length > 3 && is_orderly(list);
        let is_sure = self.owns(chain) && is_long && !is_row(list) && !is_of_another_board;
        // In a bare pair both numbers count from the same place, or one of them is off by one.
        let base =
            (self.scan == Scan::Squares).then_some(1).or(self.is_bare.then_some(first_place));
        Some(Candidate { line: chain.line, array, base, is_sure })
    }

    /// Adds the lists of a chain, and tells if it had any. It has several if nothing parts them.
    fn take(&mut self, chain: &Chain, found: &mut Vec<Candidate>) -> bool {
        let numbers = &chain.numbers[if self.period == 1 { self.first } else { 0 }..];
        let (whole, known) = (self.n * self.period, found.len());
        let length = if whole > 1 && numbers.len() >= 2 * whole { whole } else { usize::MAX };
        found.extend(numbers.chunks(length).filter_map(|list| self.candidate(chain, list)));
        found.len() > known
    }
}

/// The short path for the lines of a long list, which differ only in their numbers. This gives a line
/// with `0` in place of each number, and those numbers. `None` if one of them is above n.
fn frame_and_numbers(text: &str, n: usize) -> Option<(Vec<u8>, Vec<i64>)> {
    let mut frame = Vec::with_capacity(text.len());
    let mut numbers = Vec::with_capacity(n.min(text.len()));
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_digit() {
            let mut number = i64::from(byte - b'0');
            while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
                number = number.min(n as i64) * 10 + i64::from(digit - b'0');
            }
            numbers.push((number <= n as i64).then_some(number)?);
        }
        frame.push(if byte.is_ascii_digit() { b'0' } else { byte });
    }
    Some((frame, numbers))
}

pub struct Lists {
    chains: Chains,
    form: Form,
    /// The frame of the last line that was just one array with no other number, and its rest.
    known: Option<(Vec<u8>, String)>,
}

impl Lists {
    /// The forms that the sample may have, among those with so many numbers for each queen.
    pub fn all(sample: &[Line], n: usize, periods: &[usize]) -> Vec<Self> {
        let scans = [(Scan::Squares, 2..=26), (Scan::Digits, 4..=10), (Scan::Numbers, 1..=n)];
        let scans = scans.into_iter().filter(|(_, sizes)| sizes.contains(&n)).map(|(scan, _)| scan);
        let mut all = vec![];
        for (scan, &period) in iproduct!(scans, periods) {
            // A board of one square has too few gaps to go by.
            let usual = [",", "],[", ""].map(String::from)[..period].to_vec();
            let patterns = if n == 1 { vec![usual] } else { patterns(sample, scan, period) };
            for (pattern, &first) in iproduct!(patterns, [&[1, 0][..], &[0], &[0, 1]][period - 1]) {
                let is_bare = period == 2 && [",", " "].contains(&&*pattern[0]);
                let is_flat = period > 1 && pattern.iter().all_equal();
                let form = Form { n, scan, period, first, is_bare, is_flat, own: None };
                let longest = (1 << 16).max(2 * n).next_multiple_of(n * period);
                let chains = Chains { scan, pattern, longest, open: Chain::default() };
                all.push(Self { chains, form, known: None });
            }
        }
        all
    }

    /// The long path, which any line can take.
    fn read_chains(&mut self, line: &Line, found: &mut Vec<Candidate>) -> Option<String> {
        let (mut rest, mut end, form) = (String::new(), 0, &mut self.form);
        let (period, is_numbered) = (form.period, form.period == 1 && form.first == 1);
        let mut cut = |chain: &Chain| {
            if let Some(place) = chain.place.clone().filter(|place| place.start >= end) {
                // A counter before an array is left to be accounted for.
                let digits = line.text[place.start..].bytes().take_while(u8::is_ascii_digit);
                let kept = place.start + if is_numbered { digits.count() } else { 0 };
                rest.push_str(&line.text[end..kept]);
                rest.push(CUT);
                end = place.end.max(kept);
            }
        };
        self.chains.read(line, |chain| {
            if form.take(chain, found) && chain.numbers.len().is_multiple_of(period) {
                cut(chain);
            }
        });
        // The pairs of a list may be spread over several lines.
        let Chains { open, pattern, .. } = &self.chains;
        let is_whole = open.numbers.len().is_multiple_of(period) || pattern[0].contains('\n');
        if line.goes_on || is_whole && (form.owns(open) || open.line < line.number) {
            cut(open);
        }
        (!rest.is_empty()).then(|| rest + &line.text[end..])
    }
}

impl FormReader for Lists {
    fn notation(&self) -> Notation {
        match self.form {
            Form { scan: Scan::Squares, .. } => Notation::Squares,
            Form { period: 1, .. } => Notation::Arrays,
            _ => Notation::Pairs,
        }
    }

    fn read(&mut self, line: &Line, found: &mut Vec<Candidate>) -> Option<String> {
        let is_between_lists = self.chains.open.numbers.is_empty() && !line.goes_on;
        let may_be_array = is_between_lists && self.form.period == 1;
        let framed = may_be_array.then(|| frame_and_numbers(&line.text, self.form.n)).flatten();
        let Some((frame, numbers)) = framed else { return self.read_chains(line, found) };
        if let Some((known, rest)) = &self.known
            && *known == frame
            && !is_row(&numbers)
        {
            let array = Ok(numbers);
            found.push(Candidate { line: line.number, array, base: None, is_sure: true });
            return Some(rest.clone());
        }
        let before = found.len();
        let rest = self.read_chains(line, found)?;
        if let [Candidate { array: Ok(array), is_sure: true, .. }] = &found[before..]
            && *array == numbers
        {
            self.known = Some((frame, rest.clone()));
        }
        Some(rest)
    }

    fn end(&mut self, found: &mut Vec<Candidate>) {
        self.chains.end(|chain| _ = self.form.take(chain, found));
    }
}
