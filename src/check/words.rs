//! The few words that a check knows. A text in other words gets a verdict too, unless it is ambiguous.

use std::sync::LazyLock;

use hashbrown::HashMap;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Word {
    Solutions,
    Solution,
    Total,
    Count,
    Size,
    Unit,
    Statistic,
    /// The number after it is not the solver's own.
    Expected,
    /// It changes nothing about what a number counts.
    Filler,
    Unknown,
    /// A number that came earlier in the clause.
    Numeral,
}

#[rustfmt::skip]
const VOCABULARY: [(Word, &str); 9] = [
    (Word::Solutions, "solutions ways models soluciones soluções soluzioni lösungen решений 通"),
    (Word::Solution, "solution solución solucion solução lösung 解"),
    (Word::Total, "total 総 計 全 共"),
    (Word::Count, "count answer result 個 数 个 种"),
    (Word::Size, "n q x queen size for board ク 皇"),
    (Word::Unit, "s ms us µs μs ns sec second millisecond microsecond nanosecond min minute hour \
        kb mb gb kib mib gib byte segundo milisegundo sekunden сек мс 秒 ミ 毫"),
    (Word::Statistic, "time elapsed memory call node step iteration generation conflict backtrack \
        branches tried score fitness cost depth thread worker 回 時 世 ノ 手"),
    (Word::Expected, "expected known should"),
    (Word::Filler, "a the of is are was there has have found find in to on with after all number num \
        no possible valid problem puzzle per used taken recursive de 合 部 有 イ ー ン 后"),
];

static KNOWN: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    let entries = |(kind, all): (Word, &'static str)| all.split(' ').map(move |word| (word, kind));
    VOCABULARY.into_iter().flat_map(entries).collect()
});

/// A capital begins a word, as in `numSolutions`, and so does each Japanese or Chinese character.
pub fn words(mut text: &str) -> impl Iterator<Item = Word> {
    let parts = |a: char, b: char| {
        !b.is_alphabetic() || a.max(b) > '\u{3000}' || a.is_lowercase() && b.is_uppercase()
    };
    std::iter::from_fn(move || {
        text = &text[text.find(char::is_alphabetic)?..];
        let end = text.char_indices().tuple_windows().find(|&((_, a), (_, b))| parts(a, b));
        let (word, rest) = text.split_at(end.map_or(text.len(), |(_, (at, _))| at));
        let is_hiragana = word.starts_with(|c| ('ぁ'..='ん').contains(&c));
        let word = word.to_lowercase();
        text = rest;
        let known = KNOWN.get(&*word).or_else(|| KNOWN.get(word.strip_suffix('s')?)).copied();
        Some(known.unwrap_or(if is_hiragana { Word::Filler } else { Word::Unknown }))
    })
}

/// Whether a text is about a statistic, and not about a solution.
pub fn is_statistic(text: &str) -> bool {
    words(text).contains(&Word::Statistic) && !words(text).contains(&Word::Solution)
}

pub fn names_a_total(word: Word) -> bool {
    matches!(word, Word::Solutions | Word::Total | Word::Count)
}

/// Whether a text has a word of three different letters, and so is more than a picture or a list.
pub fn has_words(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2);
    let letters = |word: &str| word.bytes().fold(0u64, |set, letter| set | 1 << (letter % 64));
    words.any(|word| !word.is_ascii() || letters(word).count_ones() > 2)
}

/// Whether a line says that there is no solution. After an answer, a bare `false` only ends it.
pub fn denies(text: &str, has_answer: bool) -> bool {
    const BARE: [&str; 7] = ["-1", "unsat", "[]", "none", "no", "false", "false."];
    const IMPOSSIBLE: &str =
        "not poss|impossible|unsatisfiable|infeasible|not be placed|not be solved";
    const NONE: &str = "no sol|no valid|no poss|no hay|keine|t exist|not found|なし|無|无|ません";
    let text = text.trim().to_lowercase();
    let has = |phrases: &str| phrases.split('|').any(|phrase| text.contains(phrase));
    has(NONE) && words(&text).any(|word| matches!(word, Word::Solution | Word::Solutions))
        || !has_answer && (BARE.contains(&&*text) || has(IMPOSSIBLE))
}

/// A line without the prompt at its start. Nobody types a line end, so the answer may follow that.
pub fn without_prompt(text: &str) -> &str {
    const ASKS: [&str; 7] = ["enter", "input", "please", "how many", "ingres", "dig", "请输入"];
    let begins =
        |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let asks = ASKS.into_iter().any(begins) || !text.is_ascii() && text.contains("入力");
    let parts = asks.then(|| text.split_once([':', '?']).or(text.rsplit_once(['=', '>'])));
    let has_total =
        |prompt: &str| prompt.contains(char::is_numeric) && words(prompt).any(names_a_total);
    parts.flatten().filter(|(prompt, _)| !has_total(prompt)).map_or(text, |(_, rest)| rest)
}
