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
fn an_unknown_order_is_a_newer_format_only_under_a_true_checksum() {
    let folder = Folder::new();
    let altered = FINISHED.replace("spread", "future");
    assert!(matches!(fault(merged(&[folder.with("a", &altered)])), Fault::DamagedHeader { .. }));
    let body = &altered[..altered.find("end ").unwrap()];
    let sealed = format!("{body}end {:08x}\n", crc32fast::hash(body.as_bytes()));
    let fault = fault(merged(&[folder.with("a", sealed)]));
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
fn auto_takes_the_kernel_that_a_file_was_planned_for() {
    let folder = Folder::new();
    for (format, method) in [(Format::V1, Method::ColorJoin), (Format::V2, Method::ColorStars)] {
        let checkpoint = Checkpoint::new(folder.with(method.name(), "")).format(format);
        assert_eq!(checkpoint.count(9, &options()).unwrap().setup.method, method);
    }
}

/// Other weights can give the right total and still change a unit, so that shards would not merge.
#[test]
fn units_keep_their_subtotals_whichever_symmetries_a_board_has() {
    let table = include_str!("../../fixtures/format-2/subtotals.tsv").lines();
    for line in table.filter(|line| line.starts_with(char::is_numeric)) {
        let (n, _, blocked, expected) = line.split('\t').collect_tuple().unwrap();
        let numbers = blocked.split([' ', ',']).map(|number| number.parse().unwrap());
        let blocked = numbers.tuples().map(|(row, column)| Square::new(row, column));
        let options = options().constraints(blocked.fold(Constraints::new(), Constraints::block));
        let text = counted(n.parse().unwrap(), "1/1", &options);
        let records = text.lines().filter_map(|record| {
            let (unit, thirds) = record.split(' ').next_tuple()?;
            Some((unit.parse::<u64>().ok()?, thirds))
        });
        assert_eq!(records.sorted().map(|(_, thirds)| thirds).join(" "), expected, "{line}");
    }
}

#[test]
fn a_merge_gives_the_plan_in_the_current_format_and_the_start_of_each_run() {
    let merged = |text| merge(&[Folder::new().with("a", text)], &options()).unwrap();
    assert_eq!(merged(FINISHED).plan, "n 12\nlayer 2 spread 8 8\nlayer 3 spread 8 8\n");
    let note = merged(FINISHED_2).runs.remove(0).note.unwrap();
    assert_eq!(note.started.duration_since(UNIX_EPOCH).unwrap().as_secs(), 1_798_217_630);
}
