//! Checkpoint files: old ones, damaged ones and foreign ones.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
#[cfg(unix)]
use nq_par::checkpoint::Change;
use nq_par::checkpoint::{Checkpoint, Fault, Format, Shard, audit, audit_units, merge};
use nq_par::{Cancel, Error, Method, Options};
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

/// The text with a line's fields changed, and a valid checksum made as the manual says.
fn resealed(text: &str, line: usize, change: impl Fn(&mut Vec<String>)) -> String {
    let seal = text.lines().find_map(|line| line.strip_prefix("end ")).unwrap();
    let old = text.lines().nth(line - 1).unwrap();
    let mut fields = old.split(' ').dropping_back(1).map(str::to_owned).collect_vec();
    change(&mut fields);
    let checksum = crc32fast::hash(format!("{seal} {}", fields.join(" ")).as_bytes());
    text.replace(old, &format!("{} {checksum:08x}", fields.join(" ")))
}

/// The text with a line's subtotal raised by 3.
fn forged(text: &str, line: usize) -> String {
    resealed(text, line, |fields| fields[1] = (fields[1].parse::<u64>().unwrap() + 3).to_string())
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
            match merged(&[&path]) {
                Err(Error::NoCheckpoint) => assert_eq!(length, 0),
                total => assert_eq!(total.unwrap(), is_whole.then_some(14200), "{length}"),
            }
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
        refusal("nq-par checkpoint 3\nwho knows", 12),
        Fault::NewerFormat { version: 3, .. }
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
    Checkpoint::new(&finer).format(Format::V1).grid(99).count(12, &options()).unwrap();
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

#[test]
fn a_new_shard_of_format_1_joins_a_count_of_the_first_release() {
    let folder = Folder::new();
    let files = [folder.with("1", SHARDS[0]), folder.with("2", "")];
    let second = Shard::new(2, 2).unwrap();
    Checkpoint::new(&files[1]).format(Format::V1).count_shard(14, second, &options()).unwrap();
    let text = fs::read_to_string(&files[1]).unwrap();
    assert!(text.lines().take(7).eq(SHARDS[1].lines().take(7)), "{text}");
    assert!(text.lines().skip(7).all(|line| line.split(' ').count() == 5), "{text}");
    assert_eq!(merged(&files).unwrap(), Some(365596));
}

#[test]
fn every_record_leads_to_its_run_and_its_kernel() {
    let folder = Folder::new();
    let first = counted(10, "1/1", &options().method(Method::ColorJoin));
    assert!(first.starts_with("nq-par checkpoint 2\n"), "{first}");
    let path = folder.with("a", without_last_line(&first));
    Checkpoint::new(&path).count(10, &options().method(Method::ColorSearch)).unwrap();

    let merged = merge(&[&path], &options()).unwrap();
    let runs = merged.runs.iter().map(|run| {
        let note = run.note.as_ref().unwrap();
        assert_eq!((&*note.release, note.threads), (env!("CARGO_PKG_VERSION"), 1));
        assert!(!note.cpu.is_empty() && note.started.elapsed().is_ok() && run.core_time.is_some());
        (&*note.method, run.records.clone())
    });
    assert_eq!(
        runs.sorted_by_key(|run| run.0).collect_vec(),
        [
            ("color-join", vec![(Some(Method::ColorJoin), merged.units - 1)]),
            ("color-search", vec![(Some(Method::ColorSearch), 1)])
        ]
    );
    assert_eq!(merged.units_confirmed, 0);
    assert_eq!(merge(&[path, folder.with("b", first)], &options()).unwrap().units_confirmed, 1);
}

#[test]
fn a_file_of_format_2_cut_after_its_header_resumes_even_with_a_line_ending_added() {
    let (folder, text) = (Folder::new(), counted(6, "1/1", &options()));
    let records = text.find("\nrun ").unwrap();
    for (length, ending) in (records..text.len().min(records + 220)).cartesian_product(["", "\r\n"])
    {
        let path = folder.with("a", format!("{}{ending}", &text[..length]));
        assert_eq!(resume(&path, 6).unwrap(), 4, "{length}");
    }
}

#[test]
fn an_unknown_order_is_a_newer_format_only_under_a_true_checksum() {
    let folder = Folder::new();
    let altered = FINISHED.replace("spread", "future");
    assert!(matches!(fault(merged(&[folder.with("a", &altered)])), Fault::DamagedHeader { .. }));
    let body = &altered[..altered.find("end ").unwrap()];
    let sealed = format!("{body}end {:08x}\n", crc32fast::hash(body.as_bytes()));
    let fault = fault(merged(&[folder.with("a", sealed)]));
    assert!(matches!(fault, Fault::NewerFormat { order: Some(order), .. } if order == "future"));
}

#[test]
fn joined_files_merge_resume_and_keep_every_sound_record_through_a_repair() {
    let [first, second] = ["1/2", "2/2"].map(|shard| counted(10, shard, &options()));
    let resume = |path: &Path, repair| {
        Checkpoint::new(path).repair(repair).count_shard(10, "1/2".parse().unwrap(), &options())
    };
    let (short, torn) = (without_last_line(&first), &first[..first.len() - 5]);
    for start in [&first, first.trim_end(), short, torn, &format!("{short}oops\n")] {
        let folder = Folder::new();
        let path = folder.with("both", format!("{start}{second}"));
        assert_eq!(resume(&path, false).is_err(), start.contains("oops"), "{start}");
        resume(&path, true).unwrap();
        assert_eq!(merged(&[&path]).unwrap(), Some(724), "{start}");
    }

    let folder = Folder::new();
    let text = first.clone() + &second.replace("nq-par check", "nq-par chuck");
    let path = folder.with("both", &text);
    assert!(matches!(fault(resume(&path, true)), Fault::DamagedHeader { .. }));
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_file_given_twice_or_with_an_older_copy_adds_no_time() {
    for text in [FINISHED, &counted(12, "1/1", &options())] {
        let folder = Folder::new();
        let (path, copy) = (folder.with("a", text), folder.with("b", without_last_line(text)));
        let [once, thrice] =
            [&[&path][..], &[&copy, &path, &path]].map(|files| merge(files, &options()).unwrap());
        assert_eq!((once.time_spent, once.runs), (thrice.time_spent, thrice.runs));
    }
}

/// Counts the rest of a file, which suffers `meddling` once the count has read it.
#[cfg(unix)]
fn meddled_with(path: &Path, meddling: fn(&Path)) -> Fault {
    let own = path.to_owned();
    fault(Checkpoint::new(path).on_resume(move |_| meddling(&own)).count(13, &options()))
}

#[cfg(unix)]
#[test]
fn a_file_that_loses_its_name_fails_the_count_and_is_rescued() {
    let remove: fn(&Path) = |path| fs::remove_file(path).unwrap();
    let replace: fn(&Path) = |path| {
        fs::copy(path, path.with_extension("new")).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    };
    for (meddling, expected) in [(remove, Change::Removed), (replace, Change::Replaced)] {
        let folder = Folder::new();
        let fault = meddled_with(&folder.with("a", HALF_FINISHED), meddling);
        let Fault::Changed { change, rescued: Some(copy), .. } = fault else { panic!("{fault}") };
        assert_eq!(change, expected);
        assert!(fs::read_to_string(&copy).unwrap().starts_with(HALF_FINISHED));
        assert_eq!(resume(&copy, 13).unwrap(), 73712);
    }
}

#[cfg(unix)]
#[test]
fn a_writer_that_ignores_the_lock_is_noticed_and_the_file_still_resumes() {
    let empty: fn(&Path) = |path| fs::write(path, "").unwrap();
    let append: fn(&Path) = |path| {
        let again = HALF_FINISHED.lines().last().unwrap();
        fs::write(path, format!("{HALF_FINISHED}{again}\n")).unwrap();
    };
    let blank: fn(&Path) = |path| {
        let line = HALF_FINISHED.lines().nth(20).unwrap();
        fs::write(path, HALF_FINISHED.replace(line, &" ".repeat(line.len()))).unwrap();
    };
    for (meddling, expected) in
        [(empty, Change::Shortened), (append, Change::Extended), (blank, Change::Overwritten)]
    {
        let folder = Folder::new();
        let path = folder.with("a", HALF_FINISHED);
        let fault = meddled_with(&path, meddling);
        assert!(matches!(fault, Fault::Changed { change, .. } if change == expected), "{fault}");
        assert_eq!(resume(&path, 13).unwrap(), 73712);
    }
}

#[test]
fn an_audit_takes_the_kernel_that_the_record_does_not_name_unless_it_is_told() {
    let (folder, text) = (Folder::new(), counted(10, "1/1", &options()));
    let last = text.lines().count();
    let unit = text.lines().last().unwrap().split(' ').next().unwrap().parse().unwrap();
    let files =
        [folder.with("a", resealed(&text, last, |fields| fields[6] = "color-stars".into()))];
    for (asked, taken) in
        [(Method::Auto, Method::ColorJoin), (Method::ColorSearch, Method::ColorSearch)]
    {
        let audit = audit_units(&files, &[unit, unit], &options().method(asked)).unwrap();
        let found = audit.recomputed.into_iter().exactly_one().unwrap();
        assert_eq!((found.unit, found.method), (unit, taken));
        assert_eq!((found.made_by, audit.wrong), (vec![Method::ColorStars], vec![]));
    }
    let missing = audit_units(&files, &[u64::MAX], &options());
    assert!(matches!(fault(missing), Fault::NoRecord { unit: u64::MAX, .. }));
}

#[test]
fn a_merge_of_many_small_files_can_be_stopped() {
    let (folder, cancel) = (Folder::new(), Cancel::new());
    cancel.trigger();
    let outcome = merge(&vec![folder.with("a", FINISHED); 3], &options().cancel(cancel));
    assert!(matches!(outcome, Err(Error::Stopped(stop)) if !stop.is_saved), "{outcome:?}");
}

/// Files of format 2, in each of its orders. Every release must give their units the same values.
#[test]
fn files_of_format_2_resume_merge_and_pass_every_audit() {
    let blocked =
        [(0, 3), (5, 4), (3, 7)].into_iter().map(|(row, column)| nq_par::Square::new(row, column));
    let blocked = blocked.fold(nq_par::Constraints::new(), nq_par::Constraints::block);
    let folder = Folder::new();
    for (text, n, options, expected) in [
        (include_str!("fixtures/format-2/12-finished.nq"), 12, options(), 14_200),
        (include_str!("fixtures/format-2/11-half-finished.nq"), 11, options(), 2_680),
        (
            include_str!("fixtures/format-2/8-blocked-finished.nq"),
            8,
            options().constraints(blocked),
            50,
        ),
    ] {
        let path = folder.with(&format!("{n}.nq"), text);
        for method in [Method::ColorStars, Method::ColorJoin, Method::ColorSearch] {
            let audit = audit(&[&path], 1000, 1, &Options::new().method(method)).unwrap();
            assert!(audit.checked.len() > 5 && audit.wrong.is_empty(), "n={n} {method}");
        }
        assert_eq!(Checkpoint::new(&path).count(n, &options).unwrap().solutions, expected);
        assert_eq!(merged(&[&path]).unwrap(), Some(expected));
    }
}

#[test]
fn auto_takes_the_kernel_that_a_file_was_planned_for() {
    let folder = Folder::new();
    for (format, method) in [(Format::V1, Method::ColorJoin), (Format::V2, Method::ColorStars)] {
        let checkpoint = Checkpoint::new(folder.with(method.name(), "")).format(format);
        assert_eq!(checkpoint.count(9, &options()).unwrap().setup.method, method);
    }
}
