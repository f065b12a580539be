//! Checkpoint files, and what their tests share.

mod audits;
mod damage;
mod formats;
mod limits;
#[cfg(unix)]
mod meddling;
mod merging;

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use nq_par::checkpoint::{Checkpoint, Fault, Selection, Shard, audit, merge};
use nq_par::{Cancel, Error, Method, Options};
use tempfile::TempDir;

/// Files of format 1. Every release must resume and merge them.
const FINISHED: &str = include_str!("../../fixtures/format-1/12-finished.nq");
const HALF_FINISHED: &str = include_str!("../../fixtures/format-1/13-half-finished.nq");
const SHARDS: [&str; 2] = [
    include_str!("../../fixtures/format-1/14-shard-1-of-2-finished.nq"),
    include_str!("../../fixtures/format-1/14-shard-2-of-2-half-finished.nq"),
];

/// A file of format 2, to which the same applies.
const FINISHED_2: &str = include_str!("../../fixtures/format-2/12-finished.nq");

fn options() -> Options {
    Options::new().threads(1)
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, content).unwrap();
        path
    }
}

fn resume(path: &Path, n: u32) -> Result<u128, Error> {
    Checkpoint::new(path).count(n, &options()).map(|count| count.solutions)
}

fn merged(paths: &[impl AsRef<Path>]) -> Result<Option<u128>, Error> {
    merge(paths, &options()).map(|merged| merged.count.map(|count| count.solutions))
}

fn fault<T: std::fmt::Debug>(outcome: Result<T, Error>) -> Fault {
    match outcome {
        Err(Error::Checkpoint { fault, .. }) => fault,
        other => panic!("{other:?}"),
    }
}

/// The text with a line's fields changed, and a valid checksum made as the manual says.
fn with_fields(text: &str, line: usize, change: impl Fn(&mut Vec<String>)) -> String {
    let header = text.lines().find_map(|line| line.strip_prefix("end ")).unwrap();
    let old = text.lines().nth(line - 1).unwrap();
    let mut fields = old.split(' ').dropping_back(1).map(str::to_owned).collect_vec();
    change(&mut fields);
    let checksum = crc32fast::hash(format!("{header} {}", fields.join(" ")).as_bytes());
    text.replace(old, &format!("{} {checksum:08x}", fields.join(" ")))
}

/// The text with a line's subtotal raised by 3.
fn forged(text: &str, line: usize) -> String {
    with_fields(text, line, |fields| {
        fields[1] = (fields[1].parse::<u64>().unwrap() + 3).to_string()
    })
}

/// The text of a new, finished shard.
fn counted(n: u32, shard: &str, options: &Options) -> String {
    let folder = Folder::new();
    let path = folder.with("a", "");
    Checkpoint::new(&path).count_shard(n, shard.parse().unwrap(), options).unwrap();
    fs::read_to_string(path).unwrap()
}

fn without_last_line(text: &str) -> &str {
    &text[..=text.trim_end().rfind('\n').unwrap()]
}
