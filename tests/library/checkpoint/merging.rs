//! Adding up files, and what they say of their runs.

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
    assert_eq!(merge(&[path, folder.with("b", first)], &options()).unwrap().units_confirmed, 1);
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
fn a_merge_of_many_small_files_can_be_stopped() {
    let (folder, cancel) = (Folder::new(), Cancel::new());
    cancel.trigger();
    let outcome = merge(&vec![folder.with("a", FINISHED); 3], &options().cancel(cancel));
    assert!(matches!(outcome, Err(Error::Stopped(stop)) if !stop.is_saved), "{outcome:?}");
}
