//! A file that something else changes during its count.

use nq_par::checkpoint::Change;

use super::*;

/// Counts the rest of a file, which suffers `meddling` once the count has read it.
fn meddled_with(path: &Path, meddling: fn(&Path)) -> Fault {
    let own = path.to_owned();
    fault(Checkpoint::new(path).on_resume(move |_| meddling(&own)).count(13, &options()))
}

/// Wipes out one record, and leaves the length of the file as it is.
fn blank(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let line = text.lines().nth(20).unwrap();
    fs::write(path, text.replace(line, &" ".repeat(line.len()))).unwrap();
}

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
        let done = |path: &Path| merge(&[path], &options()).unwrap().units_done;
        assert!(done(&copy) >= done(&folder.with("before", HALF_FINISHED)));
        assert_eq!(resume(&copy, 13).unwrap(), 73712);
    }
}

#[test]
fn a_writer_that_ignores_the_lock_is_noticed_and_the_file_still_resumes() {
    let empty: fn(&Path) = |path| fs::write(path, "").unwrap();
    let append: fn(&Path) =
        |path| fs::write(path, fs::read_to_string(path).unwrap() + "\n").unwrap();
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
fn an_audit_notices_that_one_of_its_records_was_overwritten() {
    let folder = Folder::new();
    let (count, path) = (folder.with("count", FINISHED), folder.with("audit", ""));
    let audit = |saved: Checkpoint| saved.audit(&[&count], &Selection::All, None, &options());
    audit(Checkpoint::new(&path)).unwrap();
    let meddled = Checkpoint::new(&path).on_resume(move |_| blank(&path));
    assert!(matches!(fault(audit(meddled)), Fault::Changed { change: Change::Overwritten, .. }));
}
