//! Files that were cut, altered or joined, and their repair.

use proptest::prelude::*;

use super::*;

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
    #![proptest_config(ProptestConfig::with_cases(600))]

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
        let runs = merge(&[&path], &options()).unwrap().runs;
        assert_eq!(runs.iter().map(|run| run.units()).collect_vec(), [71, 1]);
    }
}

#[test]
fn a_repair_trusts_neither_side_of_a_conflict() {
    let folder = Folder::new();
    let path = folder.with("a", forged(FINISHED, 11) + FINISHED.lines().nth(10).unwrap() + "\n");
    assert!(matches!(resume(&path, 12), Err(Error::Conflict { .. })));
    assert_eq!(Checkpoint::new(&path).repair(true).count(12, &options()).unwrap().solutions, 14200);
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
