//! Checkpoint files: old ones, damaged ones and foreign ones.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use nq_par::checkpoint::{Checkpoint, Fault, Shard, audit, merge};
use nq_par::{Error, Method, Options};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

/// Files of format 1. Every release must resume and merge them as they are.
const FINISHED: &str = include_str!("fixtures/format-1/12-finished.nq");
const HALF_FINISHED: &str = include_str!("fixtures/format-1/13-half-finished.nq");
const SHARDS: [&str; 2] = [
    include_str!("fixtures/format-1/14-shard-1-of-2-finished.nq"),
    include_str!("fixtures/format-1/14-shard-2-of-2-half-finished.nq"),
];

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

/// The text with a line's subtotal raised by 3 and a valid checksum, made as the manual says.
fn forged(text: &str, line: usize) -> String {
    let seal = text.lines().find_map(|line| line.strip_prefix("end ")).unwrap();
    let old = text.lines().nth(line - 1).unwrap();
    let (unit, thirds, took, clock, _) = old.split(' ').collect_tuple().unwrap();
    let fields = format!("{unit} {} {took} {clock}", thirds.parse::<u64>().unwrap() + 3);
    let checksum = crc32fast::hash(format!("{seal} {fields}").as_bytes());
    text.replace(old, &format!("{fields} {checksum:08x}"))
}

#[test]
fn files_of_format_1_resume_merge_and_pass_an_audit() {
    let folder = Folder::new();
    let (finished, half) = (folder.with("a", FINISHED), folder.with("b", HALF_FINISHED));
    assert_eq!(merged(&[&finished]).unwrap(), Some(14200));
    assert_eq!(resume(&finished, 12).unwrap(), 14200);
    assert_eq!(fs::read_to_string(&finished).unwrap(), FINISHED);

    assert_eq!(merged(&[&half]).unwrap(), None);
    assert_eq!(Checkpoint::new(&half).grid(99).count(13, &options()).unwrap().solutions, 73712);
    assert!(fs::read_to_string(&half).unwrap().starts_with(HALF_FINISHED));

    let shards = [folder.with("1", SHARDS[0]), folder.with("2", SHARDS[1])];
    let second = Shard::new(2, 2).unwrap();
    assert_eq!(merge(&shards, &options()).unwrap().unfinished, [second]);
    Checkpoint::new(&shards[1])
        .count_shard(14, second, &options().method(Method::ColorSearch))
        .unwrap();
    assert_eq!(merged(&shards).unwrap(), Some(365596));

    for files in [&[finished][..], &[half], &shards] {
        let audit = audit(files, usize::MAX, 0, &options()).unwrap();
        assert_eq!((audit.checked.len() as u64, audit.wrong), (audit.recorded, vec![]));
    }
}

#[test]
fn every_small_board_can_be_saved_from_an_empty_file() {
    for (n, expected) in (0..).zip([1, 1, 0, 0, 2, 10, 4, 40, 92]) {
        let folder = Folder::new();
        let path = folder.with("a", "");
        assert_eq!(resume(&path, n).unwrap(), expected);
        assert_eq!(merged(&[path]).unwrap(), Some(expected));
    }
}

#[test]
fn a_file_cut_at_any_byte_resumes_to_the_total_or_names_its_header() {
    let (folder, header) = (Folder::new(), FINISHED.find("end ").unwrap() + 12);
    for length in 0..=FINISHED.len() {
        let path = folder.with("a", &FINISHED[..length]);
        if length == 0 || length >= header {
            let is_whole = length >= FINISHED.len() - 1;
            assert_eq!(merged(&[&path]).unwrap_or(None), is_whole.then_some(14200), "{length}");
            assert_eq!(resume(&path, 12).unwrap(), 14200, "{length}");
            assert_eq!(merged(&[&path]).unwrap(), Some(14200), "{length}");
        } else {
            assert!(matches!(
                fault(resume(&path, 12)),
                Fault::NotACheckpoint | Fault::DamagedHeader { .. }
            ));
            assert_eq!(fs::read(&path).unwrap().len(), length);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn flipped_bytes_give_the_total_or_an_error_that_names_the_file(
        flips in prop::collection::vec((0..FINISHED.len(), prop_oneof![1..16u8, 1..=255u8]), 1..4),
    ) {
        let mut bytes = FINISHED.as_bytes().to_vec();
        flips.iter().for_each(|&(place, bits)| bytes[place] ^= bits);
        let folder = Folder::new();
        let path = folder.with("a", &bytes);
        // Not the check against the published count: that would hide a wrong number.
        prop_assert!(matches!(merged(&[&path]), Ok(None | Some(14200)) | Err(Error::Checkpoint { .. })), "merge");
        match resume(&path, 12) {
            Ok(total) => prop_assert_eq!(total, 14200),
            outcome => {
                let is_repairable = matches!(fault(outcome), Fault::DamagedRecord { .. });
                prop_assert_eq!(fs::read(&path).unwrap(), bytes);
                let repaired = Checkpoint::new(&path).repair(true).count(12, &options());
                prop_assert_eq!(repaired.ok().map(|count| count.solutions), is_repairable.then_some(14200));
            }
        }
    }
}

#[test]
fn a_copy_through_windows_and_a_power_cut_are_harmless() {
    let windows = HALF_FINISHED.replace('\n', "\r\n");
    let torn = windows.trim_end_matches(|c| c != ' ');
    let zeroed = format!("{HALF_FINISHED}{}", "\0".repeat(4096));
    for text in [format!("\u{feff}{windows}\r\n\r\n"), format!("{torn}\r\n\r\n"), zeroed] {
        let folder = Folder::new();
        let path = folder.with("a", text);
        assert_eq!(resume(&path, 13).unwrap(), 73712);
        assert_eq!(merged(&[path]).unwrap(), Some(73712));
    }
}

#[test]
fn damage_is_named_by_line_and_a_repair_keeps_the_rest() {
    for junk in ["7 7".to_owned(), "x".repeat(100_000)] {
        let folder = Folder::new();
        let text = FINISHED.replace(FINISHED.lines().nth(9).unwrap(), &junk);
        let path = folder.with("a", &text);
        assert!(matches!(fault(resume(&path, 12)), Fault::DamagedRecord { line: 10, .. }));
        assert!(matches!(fault(merged(&[&path])), Fault::DamagedRecord { line: 10, .. }));

        assert_eq!(
            Checkpoint::new(&path).repair(true).count(12, &options()).unwrap().solutions,
            14200
        );
        assert_eq!(fs::read_to_string(path.with_extension("damaged")).unwrap(), text);
        assert!(fs::read_to_string(&path).unwrap().starts_with(&text.replace(&(junk + "\n"), "")));
    }
}

#[test]
fn foreign_files_are_refused_and_left_untouched() {
    let folder = Folder::new();
    let refusal = |text: &str, n| {
        let path = folder.with("a", text);
        let fault = fault(Checkpoint::new(&path).repair(true).count(n, &options()));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        fault
    };
    assert!(matches!(refusal(FINISHED, 13), Fault::OtherBoard { found: 12, expected: 13, .. }));
    assert!(matches!(refusal(SHARDS[0], 14), Fault::OtherShard { .. }));
    assert!(matches!(
        refusal("nq-par checkpoint 2\nwho knows", 12),
        Fault::NewerFormat { version: 2, .. }
    ));
    assert!(matches!(refusal("Dear diary,\n", 12), Fault::NotACheckpoint));
}

#[test]
fn shards_of_different_counts_merge_and_different_plans_do_not() {
    let folder = Folder::new();
    let shard = |index, count, grid| {
        let path = folder.with(&format!("{index}-{count}-{grid}"), "");
        Checkpoint::new(&path)
            .grid(grid)
            .count_shard(9, Shard::new(index, count).unwrap(), &options())
            .unwrap();
        path
    };
    let mut files = vec![shard(1, 2, 0), shard(1, 3, 0)];
    let partial = merge(&files, &options()).unwrap();
    assert_eq!((partial.count, partial.shards), (None, None));
    files.extend([shard(2, 3, 0), shard(3, 3, 0)]);
    assert_eq!(merged(&files).unwrap(), Some(352));

    let more_shards_than_units = (1..=99).map(|index| shard(index, 99, 0)).collect_vec();
    assert_eq!(merged(&more_shards_than_units).unwrap(), Some(352));

    let finer = folder.with("finer", "");
    Checkpoint::new(&finer).grid(99).count(12, &options()).unwrap();
    assert!(matches!(fault(merged(&[finer, folder.with("a", FINISHED)])), Fault::OtherPlan { .. }));
}

#[test]
fn a_wrong_subtotal_with_a_valid_checksum_is_caught_three_ways() {
    let folder = Folder::new();
    let (honest, wrong) =
        (folder.with("honest", FINISHED), folder.with("wrong", forged(FINISHED, 11)));
    assert!(matches!(
        merged(&[&wrong]),
        Err(Error::Mismatch { counted: 14201, published: 14200, .. })
    ));

    let Err(Error::Conflict { first, second, .. }) = merged(&[&honest, &wrong]) else {
        panic!("no conflict")
    };
    assert_eq!((first.path, first.line, &second.path, second.line), (honest, 11, &wrong, 11));

    let found =
        audit(&[&wrong], 1000, 0, &options()).unwrap().wrong.into_iter().exactly_one().unwrap();
    assert_eq!((found.recorded.line, found.recorded.thirds), (11, found.thirds + 3));
}

#[test]
fn a_repair_trusts_neither_side_of_a_conflict() {
    let folder = Folder::new();
    let path = folder.with("a", forged(FINISHED, 11) + FINISHED.lines().nth(10).unwrap() + "\n");
    assert!(matches!(resume(&path, 12), Err(Error::Conflict { .. })));
    assert_eq!(Checkpoint::new(&path).repair(true).count(12, &options()).unwrap().solutions, 14200);
}

#[test]
fn an_audit_follows_its_seed() {
    let folder = Folder::new();
    let files = [folder.with("a", FINISHED)];
    let checked = |seed| audit(&files, 5, seed, &options()).unwrap().checked;
    assert_eq!((checked(1).len(), checked(1)), (5, checked(1)));
    assert_ne!(checked(1), checked(2));
}
