//! Sends each line of a text to the reader that knows it, and what is left of it to be accounted for.

use std::cmp::Reverse;
use std::iter::zip;

use itertools::Itertools;

use super::judge::Judge;
use super::strays::Strays;
use super::totals::{Totals, scan, sizes};
use super::words::{has_words, names_a_total, words};
use super::{Doubt, Line, Report, Result, Task, Total, forms, unclear};
use crate::board::{Solution, Solutions, published_count};

/// The sample has so many bytes, and room for a few pictures of a large board within these limits.
const SAMPLE_BYTES: usize = 1 << 16;
const MOST_SAMPLE_BYTES: usize = 1 << 20;
const MOST_SAMPLE_LINES: usize = 1 << 14;

/// A report names so many missing solutions, if the board has few or the checker is patient.
const MISSING_LISTED: u128 = 5;
const FEW_SOLUTIONS: u128 = 1_000_000;

pub fn sample_bytes(n: usize) -> usize {
    n.saturating_mul(24 * n).saturating_add(SAMPLE_BYTES).min(MOST_SAMPLE_BYTES)
}

fn sample(lines: &mut impl Iterator<Item = Result<Line>>, n: usize) -> Result<Vec<Line>> {
    let (mut sample, mut bytes) = (vec![], 0);
    while bytes < sample_bytes(n)
        && sample.len() < MOST_SAMPLE_LINES
        && let Some(line) = lines.next().transpose()?
    {
        // A long log may come before the solutions, so its lines count for little.
        let is_short = line.text.len() < 200 && line.text.matches(char::is_numeric).count() < n;
        bytes += 1 + if is_short && has_words(&line.text) { 0 } else { line.text.len() };
        sample.push(line);
    }
    Ok(sample)
}

/// If the sample names several sizes, this empties the lines from the name of another to that of `n`.
/// A total that fits neither board stays, and so does a last line such as `n = 1`, which may be one.
fn only_ours(sample: &[Line], n: u32) -> impl FnMut(&mut Line) + use<> {
    let last = sample.last().filter(|line| scan(&line.text, None).count() == 1);
    let lines = &sample[..sample.len() - usize::from(last.is_some())];
    let has_several = !lines.iter().flat_map(|line| sizes(&line.text)).all_equal();
    let mut size = n;
    move |line| {
        let named = if has_several { sizes(&line.text).collect() } else { vec![] };
        size = if named.contains(&n) { n } else { *named.last().unwrap_or(&size) };
        if size != n {
            let totals = [size, n].map(|size| published_count(size).map(|total| total as i128));
            let numbers = scan(&line.text, totals[0]).map(|(value, _)| value).collect_vec();
            let fits =
                numbers.len() <= named.len() || numbers.iter().any(|value| totals.contains(value));
            if fits || !words(&line.text).any(names_a_total) {
                line.text.clear();
            }
        }
    }
}

/// The solutions so far in the notation that has the most, an example included.
fn shown(judges: &[Judge]) -> u64 {
    judges.iter().map(|judge| judge.report.read()).max().unwrap_or(0)
}

pub fn check(mut lines: impl Iterator<Item = Result<Line>>, task: &Task) -> Result<Report> {
    let n = task.checker.n as usize;
    let mut sample = sample(&mut lines, n)?;
    let mut keep_ours = only_ours(&sample, task.checker.n);
    sample.iter_mut().for_each(&mut keep_ours);
    let (mut readers, mut found) = (forms::learn(sample.clone(), n), vec![]);
    let mut judges = readers.iter().map(|reader| Judge::new(reader.notation(), task)).collect_vec();
    let (mut totals, mut strays) = (Totals::new(task), Strays::default());

    let lines = lines.update(|line| line.iter_mut().for_each(&mut keep_ours));
    for line in sample.into_iter().map(Ok).chain(lines) {
        let (mut line, mut is_taken) = (line?, false);
        for (reader, judge) in zip(&mut readers, &mut judges) {
            if let Some(rest) = reader.read(&line, &mut found) {
                (line.text, is_taken) = (rest, true);
            }
            found.drain(..).try_for_each(|candidate| judge.judge(candidate, task))?;
        }
        let has_text = line.text.contains(char::is_alphanumeric);
        if is_taken || !has_text || readers.is_empty() || !forms::is_ruler(&line.text, n) {
            strays.read(&line, n, is_taken, has_text)?;
            totals.read(&line, has_text, shown(&judges));
        }
    }
    for (reader, judge) in zip(&mut readers, &mut judges) {
        reader.end(&mut found);
        found.drain(..).try_for_each(|candidate| judge.judge(candidate, task))?;
    }

    // Where each solution comes in several notations, the one that has the most leads.
    judges.sort_by_key(|judge| Reverse(judge.report.read()));
    let mut report = report(&judges, &totals, &strays, task)?;
    if n <= 1 && report.passes() {
        // There is nothing to such a solution but that there is one.
        report.missing = Some(0);
    }
    let wanted = report.missing.unwrap_or(0).min(MISSING_LISTED) as usize;
    let is_worth_it = task.checker.is_patient || task.total <= Some(FEW_SOLUTIONS);
    if report.read() > 0 && wanted > 0 && is_worth_it {
        let is_missing = |solution: &Solution| !judges[0].seen.contains(solution.rows());
        let all = Solutions::new(task.options.board(task.checker.n)?);
        report.first_missing = all.filter(is_missing).take(wanted).collect();
    }
    Ok(report)
}

fn report(judges: &[Judge], totals: &Totals, strays: &Strays, task: &Task) -> Result<Report> {
    let &Task { checker, options, total, place } = task;
    let shown = shown(judges);
    let has_valid = judges.iter().any(|judge| judge.report.valid > 0);
    let reports = judges.iter().map(|judge| judge.finish(has_valid, totals, checker));
    let mut report = reports.process_results(|all| all.reduce(Report::beside))?.unwrap_or_default();
    let different = u128::from(report.valid - report.repeated);
    report.missing = total.map(|total| total.saturating_sub(different));
    (report.total, report.skipped_lines) = (total, strays.lines);
    let wants_solutions = matches!(place, Total::Absent) && total != Some(0);
    if !wants_solutions || shown == 0 {
        totals.judge(&mut report, shown, options);
    }

    let has_number =
        report.stated.is_some() || report.doubt.is_some_and(|doubt| doubt != Doubt::default());
    let is_unjudged =
        shown == 0 && (wants_solutions || !has_number && !matches!(place, Total::Named(_)));
    let lone_heading = totals.lone_heading(judges.iter().map(|judge| judge.report.read()).sum());
    match (strays.emptied.or(lone_heading), strays.first) {
        (Some(_), _) if checker.n == 0 && !has_number => Ok(Report { doubt: None, ..report }),
        (Some(line), _) if report.passes() && total != Some(0) && checker.n > 0 => {
            unclear(line, "a solution here or under a heading like it may be empty or garbled")
        }
        (_, Some(line)) if is_unjudged => {
            unclear(line, "from here on there is no solution to judge, and no total")
        }
        _ => Ok(report),
    }
}
