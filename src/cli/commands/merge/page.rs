//! The report: one Markdown page for someone who did not run the count.

use std::fmt::{self, Write};
use std::path::Path;

use itertools::Itertools;
use nq_par::checkpoint::{Merged, Run};

use super::audits::Audits;
use super::{MergeArgs, summary};
use crate::cli::findings::sample_for;
use crate::numbers::{counted, date, grouped, rough_time};
use crate::timing::page::escaped;

pub fn page(
    args: &MergeArgs,
    merged: &Merged,
    audits: &Audits,
    confirmed: u64,
) -> Result<String, fmt::Error> {
    let mut page = String::new();
    total(&mut page, merged)?;
    makers(&mut page, merged)?;
    confirmation(&mut page, merged, audits, confirmed)?;
    commands(&mut page, args, merged, audits)?;
    runs(&mut page, merged)?;
    Ok(page)
}

fn total(page: &mut String, merged: &Merged) -> fmt::Result {
    writeln!(page, "# {}\n", summary::headline(merged))?;
    if let Some(distinct) = merged.count.and_then(|count| count.distinct) {
        writeln!(page, "{} are distinct under rotation and reflection.", grouped(distinct))?;
    }
    let verdict = summary::verdict(merged).map(|(_, line)| line);
    let unfinished = summary::unfinished(merged).map(|line| line + ".");
    verdict.into_iter().chain(unfinished).try_for_each(|line| writeln!(page, "{line}"))?;
    writeln!(page, "Merged by nq-par {}.\n\n## The plan\n", env!("CARGO_PKG_VERSION"))?;
    writeln!(
        page,
        "The total is a third of the sum over {}, which these lines define.\n\n```text\n{}```\n",
        counted(merged.units, "unit"),
        merged.plan
    )
}

fn makers(page: &mut String, merged: &Merged) -> fmt::Result {
    writeln!(page, "## Who computed what\n")?;
    for group in summary::groups(merged) {
        writeln!(page, "- {}", text(&group.to_string()))?;
    }
    let wall = rough_time(merged.time_spent.as_secs_f64());
    write!(page, "\nThe wall times of the runs add up to {wall}. ")?;
    match summary::core_seconds(merged) {
        Some(seconds) => {
            let hours = seconds / 3600.0;
            writeln!(page, "Their CPU time is {hours:.2} core-hours ({}).\n", rough_time(seconds))
        }
        None => writeln!(page, "Their core-hours are not all on record.\n"),
    }
}

fn confirmation(page: &mut String, merged: &Merged, audits: &Audits, all: u64) -> fmt::Result {
    writeln!(
        page,
        "## What was confirmed twice\n\n{} of {} got the same subtotal from two methods: {} in the \
         checkpoints, and {} more by audits.\n",
        grouped(all),
        counted(merged.units, "unit"),
        grouped(merged.units_confirmed),
        grouped(all - merged.units_confirmed)
    )?;
    for (path, audit) in &audits.0 {
        let line = format!(
            "{}: {} by {}, with nq-par {} on {}, at {}. It found then: {}",
            path.display(),
            counted(audit.recomputed.len() as u64, "unit"),
            audit.methods(),
            audit.release,
            audit.cpu,
            audit.ended,
            audit.conclusions().into_iter().chain(audit.coverage()).join(" ")
        );
        writeln!(page, "- {}", text(&line))?;
    }
    match audits.0[..] {
        [] => writeln!(page, "No audit was given.\n"),
        _ => writeln!(
            page,
            "\nAll merged records agree with what these audits computed. If an audit found a wrong unit, that unit has since been counted again.\n"
        ),
    }
}

fn commands(page: &mut String, args: &MergeArgs, merged: &Merged, audits: &Audits) -> fmt::Result {
    let (n, files) = (merged.n, args.files.iter().unique().map(|path| word(path)).join(" "));
    let mut script = format!(
        "set -- {files}\nagain=$(mktemp -d)\n\n# The total\nnq-par merge \"$@\"\n\n# A new random sample\n\
         nq-par audit \"$@\" --sample {}\n",
        sample_for(20)
    );
    for (_, audit) in audits.0.iter().filter(|(_, audit)| !audit.checked.is_empty()) {
        let units = audit.checked.iter().join(",");
        write!(script, "\n# The units of an audit above\nnq-par audit \"$@\" --unit {units}\n")?;
    }
    let mut board = "";
    if !merged.closed_squares.is_empty() {
        let square = |at| if merged.closed_squares.contains(&at) { '#' } else { '.' };
        let rows = (0..n).map(|row| (0..n).map(|column| square((row, column))).join(""));
        write!(
            script,
            "\n# The board\ncat >\"$again/board.txt\" <<'END'\n{}\nEND\n",
            rows.format("\n")
        )?;
        board = r#" --board "$again/board.txt""#;
    }
    if let Some(Run { path, shard, .. }) = merged.runs.first() {
        let path = word(path);
        write!(
            script,
            "\n# A whole shard again, and likewise any other\n\
             nq-par {n}{board} --shard {shard} --checkpoint \"$again/shard.nq\" --plan-from {path}\n\
             nq-par merge \"$@\" \"$again/shard.nq\"\n"
        )?;
    }
    // Indented, so that no file name can end the block.
    let indent = |line: &str| if line.is_empty() { String::new() } else { format!("    {line}") };
    let script = script.split(['\n', '\r']).map(indent).join("\n");
    writeln!(page, "## To repeat any part\n\n{script}")
}

fn runs(page: &mut String, merged: &Merged) -> fmt::Result {
    writeln!(page, "## The runs\n")?;
    writeln!(page, "| file | shard | records | core time | run | began | release | setup | CPU |")?;
    writeln!(page, "|---|---|---|--:|---|---|---|---|---|")?;
    for Run { path, shard, note, records, core_time, .. } in &merged.runs {
        let records = records.iter().map(|&(method, units)| match method {
            Some(method) => format!("{} by {method}", grouped(units)),
            None => grouped(units),
        });
        let core_time = core_time.map_or(String::new(), |time| rough_time(time.as_secs_f64()));
        let noted = note.as_ref().map_or_else(Default::default, |note| {
            let threads = counted(note.threads, "thread");
            let setup = format!("{}, {}, {threads}", note.method, note.simd);
            let run = format!("{:08x}", note.run);
            [run, date(note.started), note.release.clone(), setup, note.cpu.clone()]
        });
        let records = records.format(", ").to_string();
        let cells = [path.display().to_string(), shard.to_string(), records, core_time];
        writeln!(page, "| {} |", cells.iter().chain(&noted).map(|cell| text(cell)).join(" | "))?;
    }
    Ok(())
}

/// Text that Markdown shows as it is, on one line.
fn text(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    escaped(&text.chars().map(shown).join(""))
}

/// A path as one word of a shell, which no program takes for an option.
fn word(path: &Path) -> String {
    let name = path.to_string_lossy();
    let folder = if name.starts_with('-') { "./" } else { "" };
    shell_words::quote(&format!("{folder}{name}")).into_owned()
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, FromArgMatches};

    use super::*;

    #[test]
    fn a_board_with_closed_squares_is_repeated_and_never_called_q() {
        let folder = tempfile::tempdir().unwrap();
        let (path, options) = (folder.path().join("4.nq"), nq_par::Options::new());
        nq_par::checkpoint::Checkpoint::new(&path).count(4, &options).unwrap();
        let mut merged = nq_par::checkpoint::merge(&[path], &options).unwrap();
        merged.closed_squares = vec![(0, 0), (1, 2)];

        let matches =
            MergeArgs::augment_args(clap::Command::new("merge")).get_matches_from(["", "f"]);
        let args = MergeArgs::from_arg_matches(&matches).unwrap();
        let page = page(&args, &merged, &Audits(vec![]), 0).unwrap();
        assert!(page.starts_with("# n=4 with 2 closed squares has 2 solutions\n"), "{page}");
        assert!(
            page.contains("    #...\n    ..#.\n")
                && page.contains(r#"4 --board "$again/board.txt""#)
        );
        assert!(!page.contains("Q(") && !page.contains("published"), "{page}");
    }
}
