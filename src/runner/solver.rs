//! Somebody else's solver: a command that is run for a board, and whose output is checked.

use std::fs::{self, Metadata};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, bail};
use itertools::Itertools;
use nq_par::check::{CheckError, Checker, Report, Total, TotalPattern};
use nq_par::disk::is_same_file;
use nq_par::{MAX_N, Options};

use super::child::{self, Ended};
use super::program;
use crate::timing::csv::cell;
use crate::timing::row::{Counter, Setting, Variant};

/// A larger file is data, and is left out of a solver's checksum.
const LARGEST_PROGRAM: u64 = 256 << 20;

#[derive(Clone)]
pub struct Solver {
    pub name: String,
    /// The program and its arguments.
    words: Vec<String>,
}

/// A solver with its board, how to read its output, and what is asked of that.
pub struct Trial<'a> {
    pub solver: &'a Solver,
    pub n: u32,
    pub threads: u32,
    pub checker: Checker,
    pub total: &'a Total,
    /// Whether it must print every solution.
    pub is_complete: bool,
    /// A timed run passes its standard error on. Any other keeps that for a message.
    pub is_timed: bool,
}

/// What a run printed.
pub struct Printed {
    pub report: Result<Report, CheckError>,
    pub checksum: u32,
    /// Whether the size was on its standard input, and is still there.
    pub left_size_unread: bool,
}

/// A reader that takes the checksum of what passes through.
struct Summed<R>(R, crc32fast::Hasher);

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.update(&buffer[..length]))
    }
}

fn filled(word: &str, n: u32, threads: u32) -> String {
    word.replace("{n}", &n.to_string()).replace("{threads}", &threads.to_string())
}

/// The files that a word of a command may stand for. Java and Python leave out a file's ending.
fn files_named(word: String) -> impl Iterator<Item = PathBuf> {
    let program = program::file(&word).filter(|file| !is_same_file(file, word.as_ref()));
    ["", ".class", ".py"].map(|ending| format!("{word}{ending}").into()).into_iter().chain(program)
}

/// Why a program may not have started.
fn advice(name: &str) -> String {
    let python = if cfg!(windows) { "py" } else { "python3" };
    if program::file(name).is_none() && program::file(format!("./{name}")).is_some() {
        format!(" (a program in this folder is ./{name})")
    } else if Path::new(name).is_file() {
        format!(" (a script needs its language before it, as in {python})")
    } else if name.contains(['=', '~']) {
        " (no shell runs the command)".to_owned()
    } else {
        String::new()
    }
}

/// Whether what stands before an equals sign is a name, and not the beginning of the command, as in
/// `queens --size=8`, `python3 queens.py mode=fast` or `env THREADS={threads} queens`.
fn is_a_name(before: &str, after: &str) -> bool {
    let is_a_file =
        |word: &str| Path::new(word).is_file() || program::file(format!("./{word}")).is_some();
    let is_of_a_command = |word: &str| word.starts_with('-') || word == "env" || is_a_file(word);
    let is_value = after.starts_with(|c: char| c == '{' || c.is_ascii_digit());
    let is_quoted = before.starts_with(['"', '\'']);
    !is_value && !is_quoted && (!before.contains(' ') || !before.split(' ').any(is_of_a_command))
}

impl FromStr for Solver {
    type Err = anyhow::Error;

    /// `NAME=COMMAND`, or a command alone, which is then its own name.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let start = text.len() - text.trim_start_matches('=').len();
        let named = text[start..].split_once('=');
        let named = named.map(|(name, command)| (&text[..start + name.len()], command));
        let (name, command) = match named.filter(|&(name, command)| is_a_name(name, command)) {
            Some((name, command)) => (name.to_owned(), command),
            None => (text.replace(" {n}", "").replace(" {threads}", ""), text),
        };
        let (name, words) = (cell::text(&name), program::words(command)?);
        if words.is_empty() || name.is_empty() {
            bail!(r#"expected a command, such as "./queens {{n}}" or "mine=./queens {{n}}""#);
        } else if name.to_lowercase().parse::<Variant>().is_ok() {
            bail!(
                "{name} is one of our methods; begin with another name, as in \"mine={command}\""
            );
        }
        let operators = ["|", "<", ">", "&&", "||", ";", "2>&1"];
        if let Some(word) = words.iter().find(|word| operators.contains(&word.as_str())) {
            let way =
                if cfg!(windows) { "put it in a .bat file" } else { "write it as sh -c '...'" };
            bail!("no shell runs the command, so {word} would do nothing; {way}");
        }
        Ok(Self { name, words })
    }
}

impl Solver {
    pub fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// A command that is not told of the threads is taken to have one.
    pub fn setting(&self, threads: u32) -> Setting {
        let threads = if self.has("{threads}") { threads } else { 1 };
        Setting { counter: Counter::Theirs(Rc::from(&*self.name)), threads }
    }

    /// The files that the command may name. Most of them do not exist.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        // `sh -c` has its command in one word, and a program may be built for each size or thread count.
        let gaps = [' ', '=', '<', '|', '&', ';'];
        let names = self.words.iter().flat_map(move |word| word.split(gaps).chain([word.as_str()]));
        // A number alone is no file, and a search of the PATH for each is slow on Windows.
        let names = names.filter(|&name| name != "{n}" && name != "{threads}");
        let names = names.flat_map(|name| (0..=MAX_N).map(|any| filled(name, any, any)).dedup());
        names.flat_map(files_named)
    }

    /// Its name, and a checksum of its command, its files and the text around its `total`, so that a
    /// change to any of them is timed anew.
    pub fn name_and_version(&self, total: &Option<TotalPattern>) -> (String, String) {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(self.words.join("\0").as_bytes());
        total.iter().for_each(|total| checksum.update(total.to_string().as_bytes()));
        let is_small = |found: Metadata| found.is_file() && found.len() < LARGEST_PROGRAM;
        let files = self.files().filter(|file| file.metadata().is_ok_and(is_small));
        files.flat_map(fs::read).for_each(|bytes| checksum.update(&bytes));
        (self.name.clone(), format!("build {:08x}", checksum.finalize()))
    }
}

impl Trial<'_> {
    /// The check of what the solver prints. `None` if the `limit` or `keep_waiting` ends it first.
    pub fn run(
        &self,
        limit: Duration,
        keep_waiting: impl FnMut() -> bool,
    ) -> anyhow::Result<Option<Ended<Printed>>> {
        let Self { solver, n, threads, checker, is_timed, .. } = *self;
        let filled = |word: &String| filled(word, n, threads);
        let (mut input, mut typed) = io::pipe()?;
        if !solver.has("{n}") {
            writeln!(typed, "{n}")?;
        }
        drop(typed);
        let name = filled(&solver.words[0]);
        let failure = || format!("cannot start {name}{}", advice(&name));
        let mut command = program::command(&name).with_context(failure)?;
        command.args(solver.words[1..].iter().map(filled)).stdin(input.try_clone()?);
        let total = self.total.clone();
        let read = move |output| {
            let mut output = Summed(output, crc32fast::Hasher::new());
            let text = BufReader::with_capacity(1 << 16, &mut output);
            let report = checker.read_with(text, &Options::new(), &total);
            // Left unread, it would die of a broken pipe, and that would pass for a crash.
            let _ = io::copy(&mut output, &mut io::sink());
            let left_size_unread = input.read(&mut [0; 16]).unwrap_or(0) > n.to_string().len();
            Printed { report, checksum: output.1.finalize(), left_size_unread }
        };
        child::run(command, limit, read, !is_timed, keep_waiting).with_context(failure)
    }
}

#[test]
fn a_name_is_told_from_an_argument_with_an_equals_sign() {
    for (text, name, program) in [
        ("mine=./queens {n}", "mine", "./queens"),
        ("my solver=python3 q.py --size={n}", "my solver", "python3"),
        ("python3 q.py {n}", "python3 q.py", "python3"),
        ("queens --mode=fast {n}", "queens --mode=fast", "queens"),
        ("python3 README.md mode=fast", "python3 README.md mode=fast", "python3"),
        ("==1+1=queens", "==1+1", "queens"),
        ("env LANG=C queens", "env LANG=C queens", "env"),
    ] {
        let solver: Solver = text.parse().unwrap();
        assert_eq!([&*solver.name, &*solver.words[0]], [name, program]);
    }
}
