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
        let audit = audit_units(&files, &[unit, unit], &options().method(asked)).unwrap();
        let found = audit.recomputed.into_iter().exactly_one().unwrap();
        assert_eq!((found.unit, found.method), (unit, taken));
        assert_eq!((found.made_by, audit.wrong), (vec![Method::ColorStars], vec![]));
    }
    let missing = audit_units(&files, &[u64::MAX], &options());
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
