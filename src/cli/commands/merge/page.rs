//! The report: one Markdown page for someone who did not run the count. Each claim is about the
//! merged files as they are now, whatever an audit saw.

use std::fs::File;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::{Itertools, chain};
use nq_par::checkpoint::{GOOD_SAMPLE, Merged, Run, Support};

use super::{Input, summary};
use crate::cli::files::{Findings, input, unknown_method};
use crate::numbers::{counted, date, grouped, percent_at_least, rough_time};
use crate::timing::page::Page;

/// The most units in one command. A system limits the length of an argument, and Linux to 128 KiB.
const UNITS_IN_A_COMMAND: usize = 1000;

const WHAT_IS_CHECKED: &str = "A unit is confirmed if two methods gave it the same subtotal, either \
    in the checkpoints or in an audit that is listed here. Each method has a search of its own. But \
    they share the lists of work that make up a unit, and the weights by which a solution stands for \
    its mirror images and rotations. No audit can find a fault in those, so nq-par's tests check them \
    on smaller boards. Nothing here checks that the board is the one that was meant.";

/// The units that an earlier report has, by its heading. One with a total has all that there can be.
pub fn units_in(report: &Path) -> Option<u64> {
    let heading = input::decoded(File::open(report).ok()?).lines().next()?.ok()?;
    let heading = heading.strip_prefix("# n=").or(heading.strip_prefix("# Q("))?;
    let Some((_, rest)) = heading.split_once(" is incomplete: ") else { return Some(u64::MAX) };
    rest.split(' ').next()?.replace(',', "").parse().ok()
}

pub struct Report<'a> {
    pub merged: &'a Merged,
    /// That of the whole count, with the audits.
    pub support: Support,
    pub files: &'a [&'a Path],
    pub audits: &'a [(PathBuf, Findings)],
}

impl Report<'_> {
    pub fn page(&self, inputs: &[Input]) -> anyhow::Result<String> {
        let summed = |input: &Input| {
            let name = input.path.display().to_string();
            input.sha256().with_context(|| format!("cannot read {name}")).map(|sum| (name, sum))
        };
        let sums: Vec<_> = inputs.iter().map(summed).try_collect()?;
        Ok(Page::render(None, |page| {
            self.opening(page);
            self.checks(page);
            page.heading(2, "The files");
            let rows = sums.iter().map(|(name, sum)| [page.cell(name), sum.clone()]);
            page.table(&["file", "SHA-256"], rows.collect_vec());
            self.makers(page);
            page.heading(2, "To repeat any part");
            page.code(&self.script());
            self.runs(page);
            page.heading(2, "The plan");
            page.paragraph(
                "These lines define the units, as nq-par's manual explains under \"Plans and units\". \
                 A subtotal is in thirds of a solution, so the total is a third of their sum.",
            );
            page.code(&self.merged.plan);
        }))
    }

    fn opening(&self, page: &mut Page) {
        let merged = self.merged;
        page.heading(1, &summary::headline(merged));
        let distinct = merged.count.and_then(|count| count.distinct).map(|distinct| {
            format!("{} are distinct under rotation and reflection.", grouped(distinct))
        });
        let closed = (!merged.closed_squares.is_empty()).then(|| {
            "No queen may stand on a closed square, and the plan at the end draws each as #. nq-par \
             compares the count of such a board with no published value."
                .to_owned()
        });
        let verdict = summary::verdict(merged).map(|(_, line)| line);
        let unfinished = summary::unfinished(merged).map(|line| line + ".");
        page.paragraph(&chain!(distinct, closed, verdict, unfinished).join(" "));

        let Support { confirmed, confirmed_share, .. } = self.support;
        let share = confirmed_share.filter(|_| confirmed > 0).map(percent_at_least);
        let share = share.map_or(String::new(), |share| {
            format!(" The confirmed ones hold {share} of the recorded solutions.")
        });
        let (confirmed, units) = (grouped(confirmed), grouped(merged.units));
        page.paragraph(&format!(
            "The count is cut into units of work, and a second method has confirmed {confirmed} \
             of {units}.{share}"
        ));
    }

    fn checks(&self, page: &mut Page) {
        let merged = self.merged;
        page.heading(2, "What was checked");
        page.paragraph(WHAT_IS_CHECKED);
        page.paragraph(&unknown_method(self.support).unwrap_or_default());
        for (path, audit) in self.audits {
            let Findings { release, cpu, ended, wrong, .. } = audit;
            let (path, units) = (path.display(), counted(audit.units().count() as u64, "unit"));
            let methods = audit.methods();
            let by = if methods.is_empty() { methods } else { format!(" by {methods}") };
            let circumstances = format!("with nq-par {release} on {cpu}, at {ended}");
            let made = format!("The audit {path} recomputed {units}{by}, {circumstances}.");
            // A record that is still wrong would have failed the merge.
            let mended = wrong.iter().filter(|wrong| merged.ledger.has(wrong.unit)).count();
            let fates = [
                (mended, "for which the merged files now have the audit's subtotal"),
                (wrong.len() - mended, "of which the merged files have no record"),
            ];
            let wrong = fates.into_iter().filter(|&(units, _)| units > 0).map(|(units, fate)| {
                format!("It found {} {fate}.", counted(units as u64, "wrong unit"))
            });
            let support = merged.ledger.support_of(audit.units());
            let conclusion = audit.conclusion(merged.units_done, merged.units, support);
            page.item(&chain!([made], wrong, [conclusion]).join(" "));
        }
    }

    fn makers(&self, page: &mut Page) {
        page.heading(2, "Who computed what");
        summary::groups(self.merged).iter().for_each(|group| page.item(&group.to_string()));
        let core_time = summary::core_seconds(self.merged).map(|seconds| {
            format!("CPU time is {:.2} core-hours ({})", seconds / 3600.0, rough_time(seconds))
        });
        page.paragraph(&format!(
            "The wall times of the runs add up to {}. Their {}. They were merged by nq-par {}.",
            rough_time(self.merged.time_spent.as_secs_f64()),
            core_time.as_deref().unwrap_or("core-hours are not all on record"),
            env!("CARGO_PKG_VERSION")
        ));
    }

    fn script(&self) -> String {
        let Merged { n, units_done, ref closed_squares, ref runs, .. } = *self.merged;
        let audit = |choice: String| format!("nq-par audit \"$@\" {choice}");
        let files = self.files.iter().map(|path| word(path)).join(" ");
        let mut steps = vec![
            format!("set -- {files}\nagain=$(mktemp -d)"),
            "# The total\nnq-par merge \"$@\"".to_owned(),
            format!("# A new random sample\n{}", audit(format!("--sample {GOOD_SAMPLE}"))),
        ];
        for (_, findings) in self.audits {
            let units = findings.units().filter(|&unit| self.merged.ledger.has(unit)).collect_vec();
            let list = |units: &[u64]| audit(format!("--unit {}", units.iter().format(",")));
            let commands = match units.len() as u64 {
                0 => continue,
                all if all == units_done => audit("--all".to_owned()),
                _ => units.chunks(UNITS_IN_A_COMMAND).map(list).join("\n"),
            };
            steps.push(format!("# The units of an audit above\n{commands}"));
        }
        let mut board = "";
        if !closed_squares.is_empty() {
            let square = |at| if closed_squares.contains(&at) { '#' } else { '.' };
            let rows =
                (0..n).map(|row| (0..n).map(|column| square((row, column))).join("")).join("\n");
            steps.push(format!("# The board\ncat >\"$again/board.txt\" <<'END'\n{rows}\nEND"));
            board = r#" --board "$again/board.txt""#;
        }
        if let Some(Run { path, shard, .. }) = runs.first() {
            steps.push(format!(
                "# A whole shard again, and likewise any other\n\
                 nq-par {n}{board} --shard {shard} --checkpoint \"$again/shard.nq\" --plan-from {}\n\
                 nq-par merge \"$@\" \"$again/shard.nq\"",
                word(path)
            ));
        }
        steps.join("\n\n")
    }

    fn runs(&self, page: &mut Page) {
        let row = |Run { path, shard, note, records, core_time, .. }: &Run| {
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
            chain(cells, noted).map(|cell| page.cell(&cell)).collect_vec()
        };
        let rows = self.merged.runs.iter().map(row).collect_vec();
        let header =
            ["file", "shard", "records", "core time", "run", "began", "release", "setup", "CPU"];
        page.heading(2, "The runs");
        page.table(&header, rows);
    }
}

/// A path as one word of a shell, which no program takes for an option.
fn word(path: &Path) -> String {
    let name = path.to_string_lossy();
    let folder = if name.starts_with('-') { "./" } else { "" };
    shell_words::quote(&format!("{folder}{name}")).into_owned()
}
