//! Each limit and rule of `docs/checkpoints.md` from both sides, and the line that is named.

use super::*;

/// The line at which a merge refuses the text, or `None` if it reads to the end.
fn damaged_line(text: &str) -> Option<usize> {
    match merged(&[Folder::new().with("a", text)]) {
        Err(Error::Checkpoint {
            fault: Fault::DamagedRecord { line, .. } | Fault::DamagedHeader { line, .. },
            ..
        }) => Some(line as usize),
        Ok(_) | Err(Error::Mismatch { .. } | Error::Indivisible { .. }) => None,
        Err(other) => panic!("{other}"),
    }
}

/// The number of the first line that starts so.
fn line_of(text: &str, start: &str) -> usize {
    1 + text.lines().position(|line| line.starts_with(start)).unwrap()
}

#[test]
fn a_damaged_header_is_named_by_its_line_in_the_file() {
    let [body, body_2] = [FINISHED, FINISHED_2].map(|text| &text[..text.find("end ").unwrap()]);
    let with_checksum =
        |body: String| format!("{body}end {:08x}\n", crc32fast::hash(body.as_bytes()));
    let end = line_of(FINISHED, "end");
    for (header, line) in [
        ("nq-par checkpoint 1\nn 12\n".to_owned(), 2),
        (body.to_owned(), end - 1),
        (format!("{body}end 00000000\n"), end),
        (with_checksum(body.replace("shard 1/1", "shard 2/1")), end - 1),
        (with_checksum(body.replace("shard 1/1", "shard 1/1000001")), end - 1),
        (with_checksum(body_2.replace("shard 1/1", "shard 01/1")), line_of(FINISHED_2, "end")),
        (with_checksum(body.replace("n 12", "n 33")), 2),
        (with_checksum(body.replace("order", "odour")), 3),
        (with_checksum(body.replace("layer 3 ", "layer x ")), line_of(body, "layer 3")),
    ] {
        assert_eq!(damaged_line(&header), Some(line), "{header}");
        // Joined to a file with a final line ending, and to one without.
        let before = FINISHED.lines().count();
        assert_eq!(damaged_line(&format!("{FINISHED}{header}")), Some(before + line));
        let unended = FINISHED.trim_end();
        assert_eq!(damaged_line(&format!("{unended}{header}")), Some(before - 1 + line));
    }
}

#[test]
fn a_header_that_never_ends_is_given_up_after_the_longest_there_can_be() {
    // The format, the size, 32 rows, 17 layers, the shard and the checksum.
    let longest = 1 + 1 + 32 + 17 + 1 + 1;
    assert_eq!(
        damaged_line(&format!("nq-par checkpoint 2\n{}", "n 8\n".repeat(999))),
        Some(longest)
    );
}

#[test]
fn a_line_has_at_most_256_bytes() {
    let line = FINISHED.lines().nth(9).unwrap();
    let padded = |width| FINISHED.replace(line, &format!("{line:width$}"));
    assert_eq!([255, 256].map(|width| damaged_line(&padded(width))), [None, Some(10)]);
    assert_eq!(damaged_line(&FINISHED.replace(line, &" ".repeat(300))), Some(10));
}

#[test]
fn a_line_with_a_true_checksum_is_still_refused_for_a_field_out_of_range() {
    let units = merge(&[Folder::new().with("a", FINISHED)], &options()).unwrap().units;
    let (record, note) = (line_of(FINISHED, "end") + 1, line_of(FINISHED_2, "run"));
    for (text, line, field, value, is_sound) in [
        (FINISHED, record, 0, units.to_string(), false),
        (FINISHED, record, 1, i64::MAX.to_string(), true),
        (FINISHED, record, 1, (1u64 << 63).to_string(), false),
        (FINISHED, record, 3, "5 5".to_owned(), false),
        (FINISHED, record, 0, "run 1 1 0.2.0 color-join avx2 1".to_owned(), false),
        (FINISHED_2, note, 2, "253402300799".to_owned(), true),
        (FINISHED_2, note, 2, "253402300800".to_owned(), false),
        (FINISHED_2, note, 7, "\x1b[2J".to_owned(), false),
        (FINISHED_2, note + 1, 6, "color-future".to_owned(), true),
    ] {
        let text = with_fields(text, line, |fields| fields[field].clone_from(&value));
        assert_eq!(damaged_line(&text), (!is_sound).then_some(line), "{value}");
    }

    let record = line_of(SHARDS[0], "end") + 1;
    let of_shard_2 = SHARDS[1].lines().last().unwrap().split(' ').next().unwrap();
    let strayed = with_fields(SHARDS[0], record, |fields| fields[0] = of_shard_2.to_owned());
    assert_eq!(damaged_line(&strayed), Some(record));
}

#[test]
fn a_last_line_with_its_ending_is_torn_only_if_it_begins_a_sound_one() {
    for (text, last, is_torn) in [
        (FINISHED, "1 2 3", true),
        (FINISHED, "1 2 3 4 abcdef0", true),
        (FINISHED, "1 2 3 4 abcdef01", false),
        (FINISHED, "1 2 3 4 xyz", false),
        (FINISHED, "1 2 3 a", false),
        (FINISHED, "1 2 3 4 a b", false),
        (FINISHED, "run", false),
        (FINISHED_2, "ru", true),
        (FINISHED_2, "run 0000", true),
        (FINISHED_2, "rub", false),
        (FINISHED_2, "1 2 3 4 5 0000000a color-j", true),
        (FINISHED_2, "1 2 3 4 5 0000000a color-join abc", true),
        (FINISHED_2, "1 2 3 4 5 0000000a color-join abcdef01", false),
        (FINISHED_2, "1 2 3 4 5 0000000a color-join abc d", false),
    ] {
        let line = text.lines().count() + 1;
        assert_eq!(
            damaged_line(&format!("{text}{last}\n \n")),
            (!is_torn).then_some(line),
            "{last}"
        );
        assert_eq!(damaged_line(&format!("{text}{last}\n \nmore")), Some(line), "{last}");
    }
}

#[test]
fn a_repair_keeps_the_record_after_a_line_that_looks_torn() {
    let (folder, last) = (Folder::new(), FINISHED.lines().last().unwrap());
    let path = folder.with("a", format!("{}1 2\n\n{last}\n", without_last_line(FINISHED)));
    Checkpoint::new(&path).repair(true).count(12, &options()).unwrap();
    // A unit that was counted again would have left the note of a run.
    assert!(!fs::read_to_string(&path).unwrap().contains("\nrun "));
}

#[test]
fn blank_lines_count_toward_the_line_that_is_named() {
    let (folder, lines) = (Folder::new(), FINISHED.lines().count() as u64);
    let wrong = forged(FINISHED, 11).lines().nth(10).unwrap().to_owned();
    let path = folder.with("a", format!("{FINISHED}\n\r\n{wrong}\n"));
    let Err(Error::Conflict { first, second, .. }) = merged(&[path]) else { panic!("no conflict") };
    assert_eq!((first.line, second.line), (11, lines + 3));

    // A repair reads on past the damage, up to the header that it cannot mend.
    let path = folder.with("b", format!("{FINISHED}1 2\n \n\nnq-par checkpoint 1\n"));
    let fault = fault(Checkpoint::new(path).repair(true).count(12, &options()));
    assert!(matches!(fault, Fault::DamagedHeader { line, .. } if line == lines + 4), "{fault}");
}
