//! `nq-par audit FILE...`: recomputes random units by `color-search`.

use std::path::PathBuf;

use nq_par::Error;
use nq_par::checkpoint::{self, Audit, WrongUnit};
use serde::Serialize;

use super::args::{Limits, Style};
use super::output::{self, note, say};
use super::progress::Display;
use super::text::{counted, grouped};
use super::{Status, parse};

#[derive(clap::Args)]
pub struct Args {
    /// The checkpoints, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The number of units to recompute with color-search
    #[arg(long, value_name = "M", default_value = "10", value_parser = parse::positive, allow_negative_numbers = true)]
    sample: u32,
    /// Choose the same units as an earlier audit; random by default
    #[arg(long, value_parser = parse::any_count, allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Serialize)]
struct Json {
    n: u32,
    seed: String,
    complete: bool,
    checked: Vec<u64>,
    wrong: Vec<WrongJson>,
}

#[derive(Serialize)]
struct WrongJson {
    unit: u64,
    file: String,
    line: u64,
    recorded_thirds: String,
    recomputed_thirds: String,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    if args.style.is_text() {
        say!("Auditing with --seed {seed}")?;
    }
    let audit = Display::new("audit", args.style.quiet)
        .during(&args.limits.options()?, |options| {
            checkpoint::audit(&args.files, args.sample as usize, seed, options)
        })?;

    let (wrong, recorded, stopped) = (audit.wrong.len() as u64, audit.recorded, audit.stopped);
    // A wrong unit fails the audit even if nobody reads the output.
    let printed = print(audit, seed, args.style);
    if wrong > 0 {
        note!(
            "error: the audit with seed {seed} found {}; delete the lines named and resume",
            counted(wrong, "wrong unit")
        );
        return Ok(Status::Failure);
    }
    printed?;
    match stopped {
        Some(stop) => Err(Error::Stopped(stop).into()),
        None if recorded == 0 => {
            note!("There is nothing to audit yet: no unit has a record.");
            Ok(Status::Incomplete)
        }
        None => Ok(Status::Done),
    }
}

fn print(audit: Audit, seed: u64, style: Style) -> anyhow::Result<()> {
    let (checked, wrong) = (audit.checked.len() as u64, audit.wrong.len() as u64);
    if style.json {
        let json = |WrongUnit { unit, recorded, thirds, .. }: WrongUnit| WrongJson {
            unit,
            file: recorded.path.display().to_string(),
            line: recorded.line,
            recorded_thirds: recorded.thirds.to_string(),
            recomputed_thirds: thirds.to_string(),
        };
        let (complete, wrong) =
            (audit.stopped.is_none(), audit.wrong.into_iter().map(json).collect());
        output::json(&Json {
            n: audit.n,
            seed: seed.to_string(),
            complete,
            checked: audit.checked,
            wrong,
        })?;
    } else {
        for WrongUnit { unit, recorded, thirds, .. } in &audit.wrong {
            say!("Unit {unit} is wrong: {recorded}, but color-search gives {thirds}")?;
        }
    }
    if style.is_text() {
        let recorded = counted(audit.recorded, "recorded unit");
        say!(
            "Recomputed {} of {recorded} of n={}: {} wrong",
            grouped(checked),
            audit.n,
            grouped(wrong)
        )?;
    }
    Ok(())
}
