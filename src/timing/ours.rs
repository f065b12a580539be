//! Tells the pages and plots that any release has saved from a user's files of the same name.
//!
//! Each carries a checksum, so one to which the user has added notes is theirs. Those of nq-par 0.1
//! and 0.2 have none. They are known by their titles, but nothing shows whether they were edited.

const MARK: &str = "<!-- nq-par checksum ";

const OLD_TITLES: [&str; 7] = [
    "# nq-par sweep",
    "# nq-par sweeps compared",
    "Median time against board size",
    "Speed-up against threads",
    "Median time, with bars from the fastest run to the slowest",
    "Speed-up, with bars from the slowest run to the fastest",
    "New time over old, with bars for the intervals",
];

/// A page or a plot with its checksum, in a comment that neither Markdown nor SVG shows.
pub fn marked(text: &str) -> String {
    let (body, end) = text.split_at(text.strip_suffix("</svg>\n").unwrap_or(text).len());
    format!("{body}{MARK}{:08x} -->\n{end}", crc32fast::hash(text.as_bytes()))
}

pub fn is_ours(text: &str) -> bool {
    // Git may have changed the line endings.
    let text = text.replace("\r\n", "\n");
    match text.split_once(MARK).and_then(|(body, rest)| Some((body, rest.split_once('\n')?.1))) {
        Some((body, end)) => marked(&[body, end].concat()) == text,
        None => is_old(&text),
    }
}

pub fn is_old(text: &str) -> bool {
    !text.contains(MARK) && text.lines().any(|line| OLD_TITLES.contains(&line))
}
