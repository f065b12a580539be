//! The count in `records/`, which anyone must be able to merge and audit.

use std::fs;

use tempfile::tempdir;

use super::*;

#[test]
fn the_count_off_the_diagonals_is_whole_and_confirmed_and_has_its_report() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("records/a225740-24");
    let merged = run_in(&folder, "merge count.nq audit.nq --json").json(0);
    assert_eq!(merged["solutions"], "6794514095224");
    assert_eq!([&merged["units"], &merged["units_confirmed"]], [1012, 1012]);

    let audit = run_in(&folder, "audit count.nq --unit 370 --method color-join --json").json(0);
    assert_eq!(audit["recomputed"][0]["thirds"], "84030");

    // The count resumes, and is then finished, only if it is for this very board.
    let copy = tempdir().unwrap();
    for name in ["count.nq", "audit.nq"] {
        fs::copy(folder.join(name), copy.path().join(name)).unwrap();
    }
    let count = "24 --block-sums 23 --block-differences 0 --checkpoint count.nq -q";
    assert_eq!(run_in(copy.path(), count).out(0), "6794514095224\n");

    run_in(copy.path(), "merge count.nq audit.nq --report report.md").out(0);
    let [kept, new] = [&folder, copy.path()].map(|folder| {
        let report = fs::read_to_string(folder.join("report.md")).unwrap();
        let is_total_or_sum =
            |line: &&str| line.starts_with("# ") || line.matches('|').count() == 3;
        Vec::from_iter(report.lines().filter(is_total_or_sum).map(str::to_owned))
    });
    assert!(kept == new && kept.len() == 5, "{kept:?}, {new:?}");
}
