//! `nq-par audit FILE...`: recomputes recorded units by another kernel.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use nq_par::checkpoint::{Audit, Checkpoint, Selection, WrongUnit};
use nq_par::{Error, Method, Options, disk};

use crate::cli::args::{FileArgs, Limits, Style, parse};
use crate::cli::exit::Status;
use crate::cli::files::{Destination, Findings, unknown_method};
use crate::cli::print::{self, Display, note, say};
use crate::numbers::{counted, grouped, percent_at_least};

/// Those that can count a unit of a checkpoint.
fn methods() -> impl Iterator<Item = Method> {
    let can_save = |&method: &Method| Checkpoint::setup(&Options::new().method(method)).is_ok();
    Method::ALL.iter().copied().filter(can_save)
}

#[derive(clap::Args)]
pub struct AuditArgs {
    /// The checkpoints, finished or not
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The number of units of work to count again, chosen at random
    #[arg(long, value_name = "M", default_value = "10", value_parser = parse::number(1, 1_000_000_000u32), allow_negative_numbers = true)]
    sample: u32,
    /// The same seed chooses the same units [default: random, or 0 with --checkpoint]
    #[arg(long, value_parser = parse::number(0, u64::MAX), allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Count these units again, such as 7,12, instead of random ones
    #[arg(long = "unit", value_name = "U", value_parser = parse::number(0, u64::MAX), value_delimiter = ',', allow_negative_numbers = true, conflicts_with_all = ["sample", "seed"])]
    units: Vec<u64>,
    /// Count every unit again
    #[arg(long, conflicts_with_all = ["sample", "seed", "units"])]
    all: bool,
    /// How to count them; auto takes a fast method other than the one that made the record
    #[arg(long, default_value = "auto", value_parser = parse::one_of(methods(), Method::name))]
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

pub fn run(args: &AuditArgs) -> Result<Status> {
    let options = args.limits.options().method(args.method);
    let inputs = args.files.iter().chain(&args.saved.path).cloned().collect_vec();
    let out = args.out.as_deref().map(|path| Destination::named(path, &inputs)).transpose()?;
    let (checkpoint, shard) = (args.saved.checkpoint(args.style, None), args.saved.shard);
    // An audit that is saved must draw the same units when it resumes, and in each of its shards.
    let usual_seed = if checkpoint.is_some() { 0 } else { fastrand::u32(..).into() };
    let seed = (args.units.is_empty() && !args.all).then(|| args.seed.unwrap_or(usual_seed));
    let selection = match seed {
        Some(seed) => Selection::Sample { units: args.sample as usize, seed },
        None if args.all => Selection::All,
        None => Selection::Units(args.units.clone()),
    };
    if let Some(seed) = seed.filter(|_| args.style.is_text()) {
        print::even_if_unread(say!("Auditing with --seed {seed}"))?;
    }
    let display = Display::new("audit", args.style.quiet);
    let audit = display.during(&options, |options| match &checkpoint {
        Some(checkpoint) => checkpoint.audit(&args.files, &selection, shard, options),
        None => selection.audit(&args.files, options),
    })?;

    let findings = Findings::new(&audit, seed, shard);
    let printed = print::even_if_unread(print(&audit, &findings, args.style));
    if !audit.wrong.is_empty() {
        note_wrong_units(&audit.wrong, seed);
    }
    // The count has not reached its units yet. A shard of a sample, though, may have drawn none.
    let has_nothing = audit.checked.is_empty() && (args.all || audit.recorded == 0);
    let is_too_early = has_nothing && audit.recorded < audit.units;
    if let Some(out) = out {
        let is_finished = audit.stopped.is_none() && !is_too_early;
        save(&out, &findings, is_finished, checkpoint.is_some())?;
    }
    printed?;
    match audit.stopped {
        _ if !audit.wrong.is_empty() => Ok(Status::Failure),
        Some(stop) => Err(Error::Stopped(stop).into()),
        None if is_too_early => {
            let of_shard = shard.map_or(String::new(), |shard| format!(" of shard {shard}"));
            note!("There is nothing to audit yet: no unit{of_shard} has a record in these files.");
            Ok(Status::Incomplete)
        }
        None => Ok(Status::Done),
    }
}

fn note_wrong_units(wrong: &[WrongUnit], seed: Option<u64>) {
    let with_seed = seed.map_or(String::new(), |seed| format!(" with seed {seed}"));
    note!("error: the audit{with_seed} found {}", counted(wrong.len() as u64, "wrong unit"));
    let by_file = wrong.iter().map(|wrong| (&wrong.recorded.path, wrong.unit)).into_group_map();
    for (path, units) in by_file.into_iter().sorted() {
        let (path, units) = (path.display(), units.iter().join(","));
        note!("To count again, repeat the command that made {path} with --redo {units}");
    }
    if seed.is_some() {
        note!("Then take another --seed, since a sample that was mended shows nothing.");
    }
}

/// An audit that did not finish replaces only one that it carries on. Otherwise its findings go
/// beside that file, unless it `is_saved` to a checkpoint.
fn save(out: &Destination, findings: &Findings, is_finished: bool, is_saved: bool) -> Result<()> {
    let text = serde_json::to_string(findings)? + "\n";
    let carries_on = |path| Findings::read(path).is_ok_and(|old| findings.carries_on(&old));
    let Some(kept) = out.earlier().filter(|&path| !is_finished && !carries_on(path)) else {
        return out.write(&text);
    };
    note!("{} is left as it was, since this audit did not finish.", kept.display());
    if !is_saved && findings.units().next().is_some() {
        let beside = Destination::named(&disk::free_name(kept, "stopped"), &[])?;
        beside.write(&text)?;
        note!("What it found is in {}", beside.path().display());
    }
    Ok(())
}

fn print(audit: &Audit, findings: &Findings, style: Style) -> Result<()> {
    if style.json {
        return print::json(findings);
    }
    for WrongUnit { unit, recorded, thirds, method, .. } in &audit.wrong {
        say!("Unit {unit} is wrong: {recorded}, but {method} gives {thirds}")?;
    }
    if style.is_text() {
        let [checked, wrong] = [audit.checked.len(), audit.wrong.len()].map(|n| grouped(n as u64));
        let recorded = counted(audit.recorded, "recorded unit");
        say!("Recomputed {checked} of {recorded} of n={}: {wrong} wrong", audit.n)?;
        if let Some(share) = audit.share.filter(|_| !audit.checked.is_empty()) {
            let share = percent_at_least(share);
            say!("The recomputed units hold {share} of the recorded solutions.")?;
        }
        if !audit.wrong.is_empty() {
            say!("By {}. The total cannot be trusted.", findings.methods())?;
        } else if !audit.checked.is_empty() {
            let conclusion = findings.conclusion(audit.recorded, audit.units, audit.support);
            say!("By {}. {conclusion}", findings.methods())?;
            unknown_method(audit.support).iter().try_for_each(|line| say!("{line}"))?;
        }
    }
    Ok(())
}

#[test]
fn a_stopped_audit_loses_neither_its_own_units_nor_those_of_an_earlier_one() {
    let folder = tempfile::tempdir().unwrap();
    let [count, out, beside] = ["q.nq", "a", "a.stopped"].map(|name| folder.path().join(name));
    Checkpoint::new(&count).count(10, &Options::new()).unwrap();
    for units in [vec![1], vec![1, 2], vec![], vec![2, 3, 4]] {
        let audit = Selection::Units(units).audit(&[&count], &Options::new()).unwrap();
        let mut json = serde_json::json!(Findings::new(&audit, None, None));
        json["complete"] = false.into();
        let findings = serde_json::from_value(json).unwrap();
        save(&Destination::named(&out, &[]).unwrap(), &findings, false, false).unwrap();
    }
    let units_in = |path| Findings::read(path).unwrap().units().collect_vec();
    assert_eq!([units_in(&out), units_in(&beside)], [vec![1, 2], vec![2, 3, 4]]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}
