//! The report: one Markdown page for someone who did not run the count. Each claim is about the
//! merged files as they are now, whatever an audit saw.

use std::path::Path;

use anyhow::Context;
use itertools::{Itertools, chain};
use nq_par::checkpoint::{Merged, Run};

use super::digest::Input;
use super::summary;
use crate::cli::findings::{Findings, sample_for, unknown_method};
use crate::numbers::{counted, date, grouped, percent_at_least, rough_time};
use crate::timing::page::Page;

/// The most units in one command. A system limits the length of an argument, and Linux to 128 KiB.
const UNITS_IN_A_COMMAND: usize = 1000;

const WHAT_IS_SHARED: &str = "A unit is confirmed if two methods gave it the same subtotal. Each \
    searches for solutions with code of its own. But they share the board, the lists of work that \
    make up a unit, and the weights by which a solution stands for its mirror images and rotations. \
    So an audit cannot find a fault in those. They are checked by counting smaller boards whose \
    counts are published.";

/// Whether a report that begins with this line has a total.
pub fn has_total(heading: &str) -> bool {
    heading.starts_with("# Q(") || heading.starts_with("# n=") && heading.contains(" has ")
}

pub struct Report<'a> {
    pub merged: &'a Merged,
    /// The checkpoints, with those of saved audits.
    pub files: &'a [&'a Path],
    pub audits: &'a [(&'a Path, Findings)],
}

impl Report<'_> {
    pub fn page(&self, inputs: &[Input]) -> anyhow::Result<String> {
        let sum = |input: &Input| {
            input.sha256().with_context(|| format!("cannot read {}", input.path.display()))
        };
        let sums: Vec<String> = inputs.iter().map(sum).try_collect()?;
        Ok(Page::render(None, |page| {
            self.opening(page);
            self.checks(page);
            page.heading(2, "The files");
            let rows = inputs.iter().zip(&sums);
            let rows =
                rows.map(|(input, sum)| [page.cell(&input.path.to_string_lossy()), sum.clone()]);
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
            "No queen may stand on a closed square, and the plan at the end draws them. nq-par \
             compares the count of such a board with no published value."
                .to_owned()
        });
        let verdict = summary::verdict(merged).map(|(_, line)| line);
        let unfinished = summary::unfinished(merged).map(|line| line + ".");
        page.paragraph(&chain!(distinct, closed, verdict, unfinished).join(" "));

        let (support, units) = (merged.support(), counted(merged.units, "unit"));
        let confirmed = match support.confirmed {
            0 => "None of them is confirmed by a second method.".to_owned(),
            all if all == merged.units => {
                "All of them are confirmed by a second method.".to_owned()
            }
            some => {
                let share = support.confirmed_share.map_or(String::new(), |share| {
                    format!(
                        " The confirmed ones hold {} of the recorded solutions.",
                        percent_at_least(share)
                    )
                });
                let (some, others) = (grouped(some), grouped(merged.units - some));
                format!(
                    "A second method has confirmed {some} of them, but not the other {others}.{share}"
                )
            }
        };
        page.paragraph(&format!("The count is cut into {units} of work. {confirmed}"));
    }

    fn checks(&self, page: &mut Page) {
        let merged = self.merged;
        page.heading(2, "What was checked");
        page.paragraph(WHAT_IS_SHARED);
        page.paragraph(&unknown_method(merged.support()).unwrap_or_default());
        for (path, audit) in self.audits {
            let Findings { release, cpu, ended, wrong, .. } = audit;
            let (path, units) = (path.display(), counted(audit.units().count() as u64, "unit"));
            let by = Some(audit.methods()).filter(|methods| !methods.is_empty());
            let by = by.map_or(String::new(), |methods| format!(" by {methods}"));
            let made = format!(
                "The audit {path} recomputed {units}{by}, with nq-par {release} on {cpu}, at {ended}."
            );
            // A record that is still wrong would have failed the merge.
            let mended = wrong.iter().filter(|wrong| merged.has_record(wrong.unit)).count();
            let wrong = (!wrong.is_empty()).then(|| {
                format!(
                    "It found {}. The merged files have the audit's subtotal for {mended}, and no \
                     record for {}.",
                    counted(wrong.len() as u64, "wrong unit"),
                    wrong.len() - mended
                )
            });
            let conclusions = audit.conclusions(merged.units, merged.support_of(audit.units()));
            page.item(&chain!([made], wrong, conclusions).join(" "));
        }
    }

    fn makers(&self, page: &mut Page) {
        page.heading(2, "Who computed what");
        summary::groups(self.merged).iter().for_each(|group| page.item(&group.to_string()));
        let core_time = match summary::core_seconds(self.merged) {
            Some(seconds) => {
                let (hours, time) = (seconds / 3600.0, rough_time(seconds));
                format!("Their CPU time is {hours:.2} core-hours ({time}).")
            }
            None => "Their core-hours are not all on record.".to_owned(),
        };
        page.paragraph(&format!(
            "The wall times of the runs add up to {}. {core_time} They were merged by nq-par {}.",
            rough_time(self.merged.time_spent.as_secs_f64()),
            env!("CARGO_PKG_VERSION")
        ));
    }

    fn script(&self) -> String {
        let Merged { n, units_done, ref closed_squares, ref runs, .. } = *self.merged;
        let audit = |choice: String| format!("nq-par audit \"$@\" {choice}");
        let mut steps = vec![
            format!(
                "set -- {}\nagain=$(mktemp -d)",
                self.files.iter().map(|path| word(path)).join(" ")
            ),
            "# The total\nnq-par merge \"$@\"".to_owned(),
            format!("# A new random sample\n{}", audit(format!("--sample {}", sample_for(20)))),
        ];
        for (_, findings) in self.audits {
            let units = findings.units().filter(|&unit| self.merged.has_record(unit)).collect_vec();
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
