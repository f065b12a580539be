//! Files of every format that a release has written, and of those to come.

use std::time::UNIX_EPOCH;

use nq_par::{Constraints, Square};

use super::*;

#[test]
fn files_of_format_1_resume_merge_and_pass_an_audit() {
    let folder = Folder::new();
    let (finished, half) = (folder.with("a", FINISHED), folder.with("b", HALF_FINISHED));
    assert_eq!(merged(&[&finished]).unwrap(), Some(14200));
    assert_eq!(resume(&finished, 12).unwrap(), 14200);
    assert_eq!(fs::read_to_string(&finished).unwrap(), FINISHED);

    assert_eq!(merged(&[&half]).unwrap(), None);
    assert_eq!(Checkpoint::new(&half).grid(99).count(13, &options()).unwrap().solutions, 73712);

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
fn a_file_of_format_1_migrates_with_its_plan_its_records_and_their_times() {
    let (folder, cancel) = (Folder::new(), Cancel::new());
    let joined = format!("{}{}", SHARDS[1], SHARDS[0]);
    let (old, path) = (folder.with("old", &joined), folder.with("a", &joined));
    let summary = |paths: &[&PathBuf]| {
        let merged = merge(paths, &options()).unwrap();
        let runs = merged.runs.into_iter().map(|run| (run.shard, run.records, run.core_time));
        (merged.plan, merged.units_done, merged.time_spent, runs.collect_vec())
    };
    cancel.trigger();
    let resume = |options| Checkpoint::new(&path).count_shard(14, "2/2".parse()?, &options);
    assert!(matches!(resume(options().cancel(cancel)), Err(Error::Stopped(_))));
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.starts_with("nq-par checkpoint 2\n") && !text.contains("checkpoint 1"), "{text}");
    assert_eq!([summary(&[&path]), summary(&[&old, &path])], [summary(&[&old]), summary(&[&old])]);

    assert_eq!(resume(options()).unwrap().setup.method, Method::ColorJoin);
    assert_eq!(merged(&[&old, &path]).unwrap(), Some(365596));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn a_file_of_format_1_migrates_even_behind_one_of_format_2() {
    let folder = Folder::new();
    let path = folder.with("a", format!("{}{FINISHED}", without_last_line(FINISHED_2)));
    assert_eq!(resume(&path, 12).unwrap(), 14200);
    assert_eq!(fs::read_to_string(path).unwrap().find("checkpoint 1"), None);
}

#[test]
fn a_new_shard_takes_the_plan_of_any_release_but_only_for_the_same_board() {
    let folder = Folder::new();
    let (old, new) = (folder.with("old", SHARDS[0]), folder.0.path().join("new"));
    let count = |other: &Path, n, options: Options| {
        Checkpoint::new(&new).plan_from(other).count_shard(n, "2/2".parse()?, &options)
    };
    let blocked = options().constraints(Constraints::new().block(Square::new(0, 1)));
    assert!(matches!(
        fault(count(&old, 14, blocked)),
        Fault::OtherConstraints { has_any: false, .. }
    ));
    assert!(matches!(fault(count(&old, 13, options())), Fault::OtherBoard { found: 14, .. }));
    assert!(matches!(
        fault(count(&folder.with("empty", ""), 14, options())),
        Fault::NotACheckpoint
    ));
    assert!(count(&folder.0.path().join("gone"), 14, options()).is_err() && !new.exists());

    for other in [&old, &new, &folder.0.path().join("gone")] {
        count(other, 14, options()).unwrap();
        assert_eq!(merged(&[&old, &new]).unwrap(), Some(365596));
    }
    let other = folder.with("other", counted(14, "1/2", &options()));
    assert!(matches!(fault(count(&other, 14, options())), Fault::OtherPlan { .. }));
}

#[test]
fn an_unknown_order_is_a_newer_format_only_under_a_true_checksum() {
    let folder = Folder::new();
    let altered = FINISHED.replace("spread", "future");
    assert!(matches!(fault(merged(&[folder.with("a", &altered)])), Fault::DamagedHeader { .. }));
    let body = &altered[..altered.find("end ").unwrap()];
    let intact = format!("{body}end {:08x}\n", crc32fast::hash(body.as_bytes()));
    let fault = fault(merged(&[folder.with("a", intact)]));
    assert!(matches!(fault, Fault::NewerFormat { order: Some(order), .. } if order == "future"));
}

/// Files of format 2, in each of its orders. Every release must give their units the same values.
#[test]
fn files_of_format_2_resume_merge_and_pass_every_audit() {
    let blocked =
        [(0, 3), (5, 4), (3, 7)].into_iter().map(|(row, column)| Square::new(row, column));
    let blocked = blocked.fold(Constraints::new(), Constraints::block);
    let folder = Folder::new();
    for (text, n, options, expected) in [
        (FINISHED_2, 12, options(), 14_200),
        (include_str!("../../fixtures/format-2/11-half-finished.nq"), 11, options(), 2_680),
        (
            include_str!("../../fixtures/format-2/8-blocked-finished.nq"),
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
fn a_merge_gives_the_plan_in_the_current_format_and_the_start_of_each_run() {
    let merged = |text| merge(&[Folder::new().with("a", text)], &options()).unwrap();
    assert_eq!(merged(FINISHED).plan, "n 12\nlayer 2 spread 8 8\nlayer 3 spread 8 8\n");
    let note = merged(FINISHED_2).runs.remove(0).note.unwrap();
    assert_eq!(note.started.duration_since(UNIX_EPOCH).unwrap().as_secs(), 1_798_217_630);
}
