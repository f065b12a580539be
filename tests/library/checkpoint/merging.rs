//! Adding up files, and what they say of their runs.

use std::time::Duration;

use super::*;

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

    assert!(matches!(fault(merged(&[shard(1, 2, 0), shard(2, 2, 9)])), Fault::OtherPlan { .. }));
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
    let last = first.lines().last().unwrap().split(' ').take(2);
    let (unit, thirds) = last.map(|field| field.parse::<u64>().unwrap()).collect_tuple().unwrap();
    let both = merge(&[path, folder.with("b", &first)], &options()).unwrap();
    assert_eq!((both.units_confirmed, both.ledger.thirds(unit)), (1, Some(thirds.into())));
    assert_eq!(both.ledger.methods(unit), [Method::ColorSearch, Method::ColorJoin]);
    assert_eq!((both.ledger.thirds(u64::MAX), both.ledger.methods(u64::MAX)), (None, vec![]));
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

#[test]
fn a_merge_of_many_small_files_or_a_large_one_can_be_stopped() {
    let (folder, cancel) = (Folder::new(), Cancel::new());
    cancel.trigger();
    let large = folder.with("large", FINISHED.repeat((5 << 20) / FINISHED.len()));
    for files in [vec![folder.with("small", FINISHED); 3], vec![large]] {
        let outcome = merge(&files, &options().cancel(cancel.clone()));
        assert!(matches!(outcome, Err(Error::Stopped(stop)) if !stop.is_saved), "{outcome:?}");
    }
}

#[test]
fn a_count_of_another_board_or_plan_is_refused_even_within_a_joined_file() {
    let joined = |second: &str| merged(&[Folder::new().with("a", format!("{FINISHED}{second}"))]);
    assert!(matches!(fault(joined(HALF_FINISHED)), Fault::OtherBoard { found: 13, .. }));
    assert!(matches!(fault(joined(FINISHED_2)), Fault::OtherPlan { .. }));
}

#[test]
fn distinct_solutions_are_refused_for_a_shard_and_for_closed_squares() {
    let (folder, distinct) = (Folder::new(), options().distinct(true));
    let blocked = folder.with("a", include_str!("../../fixtures/format-2/8-blocked-finished.nq"));
    assert!(matches!(merge(&[blocked], &distinct), Err(Error::DistinctWithConstraints)));
    let shard =
        Checkpoint::new(folder.with("b", "")).count_shard(8, "1/2".parse().unwrap(), &distinct);
    assert!(matches!(shard, Err(Error::DistinctOfPart)));
}

#[test]
fn a_resumed_count_starts_from_the_time_and_the_progress_of_its_file() {
    let (folder, cancel) = (Folder::new(), Cancel::new());
    let text = without_last_line(FINISHED_2);
    let text = with_fields(text, text.lines().count(), |fields| fields[3] = "3600000".into());
    let (path, hour) = (folder.with("a", text), Duration::from_secs(3600));
    assert_eq!(merge(&[&path], &options()).unwrap().time_spent, hour);

    cancel.trigger();
    let checkpoint = Checkpoint::new(&path).on_resume(|resumed| assert!(!resumed.is_migrated));
    let Err(Error::Stopped(stop)) = checkpoint.count(12, &options().cancel(cancel)) else {
        panic!("it did not stop")
    };
    assert!((0.5..1.0).contains(&stop.progress.fraction), "{stop:?}");
    assert!(checkpoint.count(12, &options()).unwrap().elapsed >= hour);
}
