//! The examples in the manual print what they show.
//!
//! A `console` block shows all of standard output, and only its times and its machine may differ.
//! A `console varies` block shows measurements. Each of its lines, but for `...`, must come on
//! standard output or standard error, with any numbers and verdicts. Examples that take more than
//! a second or two are in `text` blocks, and are not run.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::{Ended, in_shell};

const UNITS: [&str; 9] = ["s", "min", "h", "days", "KiB", "MiB", "GiB", "thread", "threads"];
const BACK_ENDS: [&str; 4] = ["avx512", "avx2", "neon", "portable"];
const VERDICTS: [&str; 3] = ["faster", "slower", "unclear"];

fn is_among(word: &str, words: &[&str]) -> bool {
    words.contains(&word.trim_matches(['(', ')', ',', '.']))
}

/// The line with a `#` for each word that depends on the machine, and without the name of its CPU.
fn on_any_machine(line: &str) -> String {
    let words = line.split(", on ").next().unwrap().split(' ').chain([""]);
    let masked = words.tuple_windows().map(|(word, next)| {
        let is_amount = word.contains(char::is_numeric) && is_among(next, &UNITS);
        if is_amount || is_among(word, &UNITS) || is_among(word, &BACK_ENDS) { "#" } else { word }
    });
    masked.collect_vec().join(" ")
}

/// The same without what is measured, and without the padding of tables.
fn form(line: &str) -> String {
    let is_measured = |word: &str| word.contains(char::is_numeric) || is_among(word, &VERDICTS);
    let line = on_any_machine(line).replace('-', "");
    line.split_whitespace().map(|word| if is_measured(word) { "#" } else { word }).join(" ")
}

fn is_as_shown(shown: &str, Ended { out, err, .. }: &Ended, varies: bool) -> bool {
    let shown = shown.trim_end().lines();
    if varies {
        let printed = out.lines().chain(err.lines()).map(form).collect_vec();
        shown.filter(|&line| line != "...").all(|line| printed.contains(&form(line)))
    } else {
        shown.map(on_any_machine).eq(out.trim_end().lines().map(on_any_machine))
    }
}

/// A command goes on past the end of a line that ends in a backslash, or within double quotes.
fn command_and_output(example: &str) -> (&str, &str) {
    let is_whole =
        |command: &str| !command.ends_with('\\') && command.matches('"').count().is_multiple_of(2);
    let mut ends = example.match_indices('\n').map(|(end, _)| end);
    ends.find(|&end| is_whole(&example[..end]))
        .map_or((example, ""), |end| (&example[..end], &example[end + 1..]))
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let (root, mut commands) = (Path::new(env!("CARGO_MANIFEST_DIR")), vec![]);
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([root.join("README.md")]) {
        // The examples of a page follow each other in one folder.
        let folder = tempfile::tempdir().unwrap();
        for name in ["docs", "records"] {
            std::os::unix::fs::symlink(root.join(name), folder.path().join(name)).unwrap();
        }
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```").filter_map(|block| block.strip_prefix("console")) {
            for example in format!("{block}\n").split("\n$ ").skip(1) {
                let (line, shown) = command_and_output(example);
                let ended = in_shell(folder.path(), &format!("PATH=${{0%/*}}:$PATH; {line}"));
                assert!(
                    is_as_shown(shown, &ended, block.starts_with(" varies")),
                    "{}: {line} printed\n{}{}",
                    page.display(),
                    ended.err,
                    ended.out
                );
                commands.extend(line.split(' ').nth(1).map(str::to_owned));
            }
        }
    }
    for command in
        "list solve squares check tree push estimate slice merge audit sweep report".split(' ')
    {
        assert!(commands.iter().any(|shown| shown == command), "{command} has no example");
    }
}

#[test]
fn an_example_with_another_count_or_wording_is_refused() {
    let out = "Q(4) = 2\n0.001 s (bitmask, neon, 1 thread)\n".to_owned();
    let ended = Ended { status: Some(0), out, err: String::new() };
    for (shown, exactly, in_form) in [
        ("Q(4) = 2\n1.5 min (bitmask, avx2, 8 threads)", true, true),
        ("Q(4) = 3\n0.001 s (bitmask, neon, 1 thread)", false, true),
        ("Q(4) = 2\n...", false, true),
        ("Q(4) = 2\n0.001 s (array, neon, 1 thread)", false, false),
    ] {
        let verdicts = [false, true].map(|varies| is_as_shown(shown, &ended, varies));
        assert_eq!(verdicts, [exactly, in_form], "{shown}");
    }
}
