//! `nq-par audit FILE...`: recomputes recorded units by another kernel.

use std::path::PathBuf;

use itertools::Itertools;
use nq_par::checkpoint::{Audit, Selection, WrongUnit};
use nq_par::{Error, Method};

use crate::cli::args::{Limits, Style};
use crate::cli::findings::Findings;
use crate::cli::output::{self, note, say};
use crate::cli::progress::Display;
use crate::cli::save::Destination;
use crate::cli::saved::FileArgs;
use crate::cli::{Status, parse};
use crate::numbers::{counted, grouped};

const METHODS: &[Method] =
    &[Method::Auto, Method::ColorStars, Method::ColorJoin, Method::ColorSearch];

#[derive(clap::Args)]
pub struct AuditArgs {
    /// The checkpoints, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The number of units of work to count again, chosen at random
    #[arg(long, value_name = "M", default_value = "10", value_parser = parse::positive, allow_negative_numbers = true)]
    sample: u32,
    /// The same seed chooses the same units [default: random, or 0 with --checkpoint]
    #[arg(long, value_parser = parse::any_count, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Count these units again, such as 7,12, instead of random ones
    #[arg(long = "unit", value_name = "U", value_parser = parse::any_count, value_delimiter = ',', allow_negative_numbers = true, conflicts_with_all = ["sample", "seed"])]
    units: Vec<u64>,
    /// Count every unit again
    #[arg(long, conflicts_with_all = ["sample", "seed", "units"])]
    all: bool,
    /// How to count them; auto takes a fast method other than the one that first counted the unit
    #[arg(long, default_value = "auto", value_parser = parse::one_of(METHODS, Method::name))]
    method: Method,
    /// Keep the findings in this file, for merge --report
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    saved: FileArgs,
}

pub fn run(args: &AuditArgs) -> anyhow::Result<Status> {
    let options = args.limits.options()?.method(args.method);
    let inputs = args.files.iter().chain(&args.saved.path).cloned().collect_vec();
    let out = args.out.as_deref().map(|path| Destination::named(path, &inputs)).transpose()?;
    let (checkpoint, shard) = (args.saved.checkpoint(args.style, ""), args.saved.shard);
    // An audit that is saved must draw the same units when it resumes, and in each of its shards.
    let usual_seed = if checkpoint.is_some() { 0 } else { fastrand::u32(..).into() };
    let seed = (args.units.is_empty() && !args.all).then(|| args.seed.unwrap_or(usual_seed));
    let selection = match seed {
        Some(seed) => Selection::Sample { units: args.sample as usize, seed },
        None if args.all => Selection::All,
        None => Selection::Units(args.units.clone()),
    };
    if let Some(seed) = seed.filter(|_| args.style.is_text()) {
        output::even_if_unread(say!("Auditing with --seed {seed}"))?;
    }
    let display = Display::new("audit", args.style.quiet);
    let audit = display.during(&options, |options| match &checkpoint {
        Some(checkpoint) => checkpoint.audit(&args.files, &selection, shard, options),
        None => selection.audit(&args.files, options),
    })?;

    let findings = Findings::new(&audit, seed, shard);
    let printed = output::even_if_unread(print(&audit, &findings, args.style));
    if !audit.wrong.is_empty() {
        let seed = seed.map_or(String::new(), |seed| format!(" with seed {seed}"));
        let wrong = counted(audit.wrong.len() as u64, "wrong unit");
        note!("error: the audit{seed} found {wrong}");
        for (path, wrong) in &audit
            .wrong
            .iter()
            .sorted_by_key(|wrong| &wrong.recorded.path)
            .chunk_by(|wrong| &wrong.recorded.path)
        {
            let units = wrong.map(|wrong| wrong.unit).join(",");
            note!(
                "To count again, repeat the command that made {} with --redo {units}",
                path.display()
            );
        }
    }
    if let Some(out) = out {
        out.write(&(serde_json::to_string(&findings)? + "\n"))?;
    }
    printed?;
    match audit.stopped {
        _ if !audit.wrong.is_empty() => Ok(Status::Failure),
        Some(stop) => Err(Error::Stopped(stop).into()),
        None if audit.recorded == 0 && audit.units > 0 => {
            note!("There is nothing to audit yet: no unit has a record.");
            Ok(Status::Incomplete)
        }
        None => Ok(Status::Done),
    }
}

fn print(audit: &Audit, findings: &Findings, style: Style) -> anyhow::Result<()> {
    if style.json {
        return output::json(findings);
    }
    for WrongUnit { unit, recorded, thirds, method, .. } in &audit.wrong {
        say!("Unit {unit} is wrong: {recorded}, but {method} gives {thirds}")?;
    }
    if style.is_text() {
        let [checked, wrong] = [audit.checked.len(), audit.wrong.len()].map(|n| grouped(n as u64));
        let recorded = counted(audit.recorded, "recorded unit");
        say!("Recomputed {checked} of {recorded} of n={}: {wrong} wrong", audit.n)?;
        if !audit.checked.is_empty() {
            findings.coverage().iter().try_for_each(|coverage| say!("{coverage}"))?;
            say!("By {}. {}", findings.methods(), findings.conclusions().join("\n"))?;
        }
    }
    Ok(())
}
