//! The examples in the manual's `console` blocks print what they show.
//!
//! `[..]` stands for any text within a line. Examples that are mostly times are in `text` blocks.

use std::fs;
use std::path::Path;

use super::{Ended, command};

fn matches(expected: &str, line: &str) -> bool {
    let Some((start, pattern)) = expected.split_once("[..]") else { return expected == line };
    let ends = |rest: &str| {
        (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| matches(pattern, end))
    };
    line.strip_prefix(start).is_some_and(ends)
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let (root, mut examples) = (Path::new(env!("CARGO_MANIFEST_DIR")), 0);
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([root.join("README.md")]) {
        // The examples of a page follow each other in one folder.
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(root.join("docs"), folder.path().join("docs")).unwrap();
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
        for example in blocks.flat_map(|block| block.split("$ nq-par ").skip(1)) {
            let (arguments, shown) = example.split_once('\n').unwrap();
            let Ended { out, .. } = command(folder.path(), arguments).output().unwrap().into();
            let (shown, printed) = (shown.trim_end().lines(), out.trim_end().lines());
            let is_alike = shown.clone().count() == printed.clone().count()
                && shown.zip(printed).all(|(shown, printed)| matches(shown, printed));
            assert!(is_alike, "{}: nq-par {arguments} printed\n{out}", page.display());
            examples += 1;
        }
    }
    assert!(examples >= 15, "{examples}");
}
