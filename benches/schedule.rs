//! Simulates how busy `color-join` keeps many cores:
//!
//!     cargo bench --target-dir target/profile --features profile --bench schedule -- [N [THREADS...]]
//!
//! For each thread count (default 16 and 64) it runs the plan for the N×N board (default 21) on
//! one thread, records the time of every job, and replays the jobs on that many ideal cores. It
//! knows nothing of shared caches, memory bandwidth or the cost of stealing.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use itertools::Itertools;
use nq_par::profile::{Log, record};

fn main() -> Result<(), nq_par::Error> {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let n = numbers.next().unwrap_or(21);
    let threads = Some(numbers.collect_vec()).filter(|threads| !threads.is_empty());
    for threads in threads.unwrap_or(vec![16, 64]) {
        let (logs, at_once) = record(n, threads as usize, u64::MAX)?;
        let work: u64 = logs.iter().flat_map(phases).flatten().sum();
        let span = simulate(&logs, at_once, threads as usize);
        println!(
            "n={n}, {threads} threads: {} units, {at_once} at once, {:.1} core-s in {:.2} s, {:.1}% busy",
            logs.len(),
            work as f64 / 1e9,
            span as f64 / 1e9,
            100.0 * work as f64 / (span * u64::from(threads)) as f64,
        );
    }
    Ok(())
}

/// A unit's phases in order, each with the nanoseconds of its jobs. Time outside any job is taken
/// as a phase that only one thread can work on.
fn phases(log: &Log) -> VecDeque<Vec<u64>> {
    let nanoseconds = |seconds: f64| (seconds * 1e9) as u64;
    let by_phase =
        log.jobs.iter().map(|job| (job.phase, nanoseconds(job.seconds))).into_group_map();
    let outside = nanoseconds(log.seconds - log.jobs.iter().map(|job| job.seconds).sum::<f64>());
    [vec![outside]].into_iter().chain(by_phase.into_iter().sorted().map(|(_, jobs)| jobs)).collect()
}

/// The nanoseconds until all is done, if a free thread takes a ready job of a random unit.
fn simulate(logs: &[Log], at_once: usize, threads: usize) -> u64 {
    let mut waiting = logs.iter().sorted_by_key(|log| log.turn).map(phases);
    // Each unit in progress, with the number of its jobs that are running.
    let mut units = waiting.by_ref().take(at_once).map(|unit| (unit, 0)).collect_vec();
    let (mut now, mut running, mut random) = (0, BinaryHeap::new(), fastrand::Rng::with_seed(1));
    loop {
        while running.len() < threads {
            let ready = units
                .iter()
                .positions(|(unit, _)| unit.front().is_some_and(|jobs| !jobs.is_empty()));
            let Some(slot) = random.choice(ready.collect_vec()) else { break };
            let (unit, busy) = &mut units[slot];
            running.push(Reverse((now + unit[0].pop().unwrap_or(0), slot)));
            *busy += 1;
        }
        let Some(Reverse((end, slot))) = running.pop() else { return now };
        now = end;
        let (unit, busy) = &mut units[slot];
        *busy -= 1;
        if *busy == 0 && unit[0].is_empty() {
            unit.pop_front();
            if unit.is_empty() {
                *unit = waiting.next().unwrap_or_default();
            }
        }
    }
}
