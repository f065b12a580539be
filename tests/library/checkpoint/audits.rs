//! Recomputing units.

use super::*;

#[test]
fn an_audit_follows_its_seed() {
    let folder = Folder::new();
    let files = [folder.with("a", FINISHED)];
    let checked = |seed| audit(&files, 5, seed, &options()).unwrap().checked;
    assert_eq!((checked(1).len(), checked(1)), (5, checked(1)));
    assert_ne!(checked(1), checked(2));
}

#[test]
fn an_audit_takes_the_kernel_that_the_record_does_not_name_unless_it_is_told() {
    let (folder, text) = (Folder::new(), counted(10, "1/1", &options()));
    let last = text.lines().count();
    let unit = text.lines().last().unwrap().split(' ').next().unwrap().parse().unwrap();
    let files =
        [folder.with("a", with_fields(&text, last, |fields| fields[6] = "color-stars".into()))];
    for (asked, taken) in
        [(Method::Auto, Method::ColorJoin), (Method::ColorSearch, Method::ColorSearch)]
    {
        let audit =
            Selection::Units(vec![unit, unit]).audit(&files, &options().method(asked)).unwrap();
        let found = audit.recomputed.into_iter().exactly_one().unwrap();
        assert_eq!((found.unit, found.method), (unit, taken));
        assert_eq!((found.made_by, audit.wrong), (vec![Method::ColorStars], vec![]));
    }
    let missing = Selection::Units(vec![u64::MAX]).audit(&files, &options());
    assert!(matches!(fault(missing), Fault::NoRecord { unit: u64::MAX, .. }));
}

#[test]
fn an_audit_runs_the_kernel_that_it_names() {
    let (folder, cancel) = (Folder::new(), Cancel::new());
    cancel.trigger();
    for (made_by, auditor) in [
        (&[Method::ColorStars][..], Method::ColorJoin),
        (&[Method::ColorJoin], Method::ColorStars),
        (&[Method::ColorStars, Method::ColorJoin], Method::ColorStars),
    ] {
        let text = made_by.iter().map(|&method| counted(10, "1/1", &options().method(method)));
        let files = [folder.with("a", text.collect::<String>())];
        // Only a stop tells what was really running.
        let stopped = audit(&files, 9, 1, &options().cancel(cancel.clone())).unwrap().stopped;
        assert_eq!(stopped.unwrap().setup.method, auditor);
    }
}

#[test]
fn a_saved_audit_resumes_and_its_shards_confirm_every_unit_in_a_merge() {
    let folder = Folder::new();
    let count = folder.with("count", counted(13, "1/1", &options().method(Method::ColorStars)));
    let files = [count, folder.with("1", ""), folder.with("2", "")];
    let audit = |index: u32| {
        let (own, shard) = (&files[index as usize], Shard::new(index, 2).ok());
        Checkpoint::new(own).audit(&[&files[0], own], &Selection::All, shard, &options()).unwrap()
    };
    let [first, second] = [1, 2].map(audit);
    assert!(first.checked.iter().merge(&second.checked).copied().eq(0..first.units));
    assert!((first.share.unwrap() + second.share.unwrap() - 1.0).abs() < 1e-12);

    // As after a kill: the one missing record is made again, and no other.
    let whole = fs::read_to_string(&files[1]).unwrap();
    fs::write(&files[1], without_last_line(&whole)).unwrap();
    assert_eq!(audit(1), first);
    let merged = merge(&files, &options()).unwrap();
    assert_eq!(merged.units_confirmed, merged.units);
    let records = merged.runs.iter().flat_map(|run| &run.records).map(|&(_, records)| records);
    assert_eq!(records.sum::<u64>(), 2 * merged.units);
}

#[test]
fn a_saved_audit_takes_neither_the_count_nor_another_plan_for_its_file() {
    let (folder, text) = (Folder::new(), counted(10, "1/1", &options()));
    let (count, other) = (folder.with("count", &text), folder.with("other", ""));
    let audit = |own| Checkpoint::new(own).audit(&[&count], &Selection::All, None, &options());
    assert!(matches!(fault(audit(&count)), Fault::AuditOfItself));
    Checkpoint::new(&other).grid(30).count(10, &options()).unwrap();
    assert!(matches!(fault(audit(&other)), Fault::OtherPlan { .. }));
    assert_eq!(fs::read_to_string(&count).unwrap(), text);
}

#[test]
fn an_audit_that_is_saved_to_a_finished_file_of_format_1_leaves_it_readable() {
    let folder = Folder::new();
    let (count, saved) = (folder.with("count", ""), folder.with("saved", FINISHED));
    Checkpoint::new(&count).plan_from(&saved).count(12, &options()).unwrap();
    Checkpoint::new(&saved).audit(&[&count], &Selection::All, None, &options()).unwrap();
    assert_eq!(merged(&[saved]).unwrap(), Some(14200));
}

#[test]
fn a_wrong_unit_stays_found_when_the_audit_resumes_and_is_mended_by_a_redo() {
    let (folder, text) = (Folder::new(), counted(10, "1/2", &options()));
    let wrong = forged(&text, text.lines().count());
    let (count, saved) = (folder.with("count", &wrong), Checkpoint::new(folder.with("audit", "")));
    let shard = Shard::new(1, 2).unwrap();
    let found = || saved.audit(&[&count], &Selection::All, None, &options()).unwrap().wrong;
    let unit = found().into_iter().exactly_one().unwrap().unit;
    assert_eq!(found().len(), 1);

    let redo = |unit| Checkpoint::new(&count).redo([unit]).count_shard(10, shard, &options());
    for foreign in [unit ^ 1, u64::MAX] {
        assert!(matches!(fault(redo(foreign)), Fault::OtherUnit { .. }));
    }
    redo(unit).unwrap();
    assert_eq!(found(), []);
    assert_eq!(fs::read_to_string(count.with_extension("damaged")).unwrap(), wrong);
}
