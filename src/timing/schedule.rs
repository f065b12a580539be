//! Which runs a sweep has still to do, in what order, and about how long they will take.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use itertools::Itertools;
use nq_par::{Cancel, cpus};

use super::{Counter, Measured, Outcome, RunRow, Setting, SweepRun};
use crate::numbers::rough_time;

/// The time to sample one board and method, when telling how long the sweep will be.
const FORECAST_TIME: Duration = Duration::from_millis(500);

/// About how much longer each larger board takes, where there is neither a run nor a sample of it.
const GROWTH: f64 = 6.0;

/// A shorter run may be little more than the start of Python or Java, and does not grow so.
const LEAST_SECONDS_THAT_GROW: f64 = 0.1;

/// About the seconds to start a run, notice its end and save its row.
const OVERHEAD: f64 = 0.01;

/// One setting on one board.
struct Task {
    n: u32,
    setting: Setting,
    /// The repeats that are still to do, with the next one last.
    due: Vec<u32>,
    /// What a run took, or else what a sample predicts.
    seconds: Option<f64>,
}

pub struct Schedule {
    /// The seconds that a run may take.
    limit: f64,
    /// The boards of a setting ascend.
    tasks: Vec<Task>,
    /// The runs that are done or begun. Those that are skipped are not among them.
    pub done: usize,
}

impl Schedule {
    /// What the `rows` so far leave to be done.
    pub fn new(round: Vec<(u32, Setting)>, repeats: u32, limit: f64, rows: &[&RunRow]) -> Self {
        let finished = rows.iter().filter(|row| row.is(Outcome::Ok));
        let times: HashMap<_, _> = finished.map(|row| (&row.run, row.measured.seconds)).collect();
        let task = |(n, setting): (u32, Setting)| {
            let seconds_of = |repeat| times.get(&SweepRun { n, setting: setting.clone(), repeat });
            let due = (1..=repeats).rev().filter(|&repeat| seconds_of(repeat).is_none()).collect();
            Task { n, due, seconds: seconds_of(1).copied(), setting }
        };
        let tasks = round.into_iter().unique().map(task).collect_vec();
        let done = tasks.iter().map(|task| repeats as usize - task.due.len()).sum();
        let mut schedule = Self { limit, tasks, done };
        let others = rows.iter().filter(|row| !row.is(Outcome::Ok));
        others.for_each(|row| schedule.note(&row.run, row.measured));
        schedule
    }

    /// The runs come round after round, so that a drift of the machine's speed touches all alike.
    pub fn take_next(&mut self) -> Option<SweepRun> {
        let tasks = self.tasks.iter_mut().filter(|task| !task.due.is_empty());
        let task = tasks.min_by_key(|task| task.due.last().copied())?;
        self.done += 1;
        Some(SweepRun { n: task.n, setting: task.setting.clone(), repeat: task.due.pop()? })
    }

    /// Learns from a run how long its task takes, and which runs it makes pointless.
    pub fn note(&mut self, run: &SweepRun, Measured { outcome, seconds, .. }: Measured) {
        // A timeout under a shorter limit than today's does not count.
        let is_too_long = outcome == Outcome::Timeout && seconds >= 0.99 * self.limit;
        for task in self.tasks.iter_mut().filter(|task| task.setting == run.setting) {
            if is_too_long && task.n >= run.n {
                task.due.clear();
            } else if outcome == Outcome::Ok && task.n == run.n {
                task.seconds = Some(seconds);
            }
        }
        if outcome == Outcome::Wrong {
            self.give_up(&run.setting.counter);
        }
    }

    pub fn give_up(&mut self, counter: &Counter) {
        self.tasks.retain(|task| task.setting.counter != *counter);
    }

    pub fn runs_left(&self) -> usize {
        self.tasks.iter().map(|task| task.due.len()).sum()
    }

    pub fn planned(&self) -> usize {
        self.done + self.runs_left()
    }

    /// Samples the work of our own methods, wherever no run shows how long it takes.
    pub fn forecast(&mut self, cancel: &Cancel) {
        let (mut core_seconds, mut too_long) = (HashMap::new(), HashSet::new());
        for Task { n, setting, due, seconds } in &mut self.tasks {
            let Counter::Ours(variant, simd) = setting.counter else { continue };
            if due.is_empty() || seconds.is_some() || too_long.contains(setting) {
                continue;
            }
            let cost = core_seconds.entry((variant, *n)).or_insert_with(|| {
                let options = variant.options(simd).cancel(cancel.clone());
                Some(nq_par::estimate(*n, &options.time_limit(FORECAST_TIME)).ok()?.core_seconds)
            });
            *seconds = cost.map(|cost| cost / f64::from(setting.threads.min(cpus() as u32)));
            if seconds.is_some_and(|seconds| seconds > self.limit) {
                too_long.insert(setting.clone());
            }
        }
    }

    /// Each task that will be begun, with about the seconds of one run, which may be over the limit.
    fn outlook(&self) -> impl Iterator<Item = (&Task, Option<f64>)> {
        let mut smaller: HashMap<&Setting, (u32, f64)> = HashMap::new();
        self.tasks.iter().filter_map(move |task| {
            let before = smaller.get(&task.setting).copied();
            before.is_none_or(|(_, seconds)| seconds <= self.limit).then_some(())?;
            let before = before.filter(|&(_, seconds)| seconds >= LEAST_SECONDS_THAT_GROW);
            let grown = before.map(|(n, seconds)| seconds * GROWTH.powi((task.n - n) as i32));
            let seconds = task.seconds.or(grown);
            smaller.extend(seconds.map(|seconds| (&task.setting, (task.n, seconds))));
            Some((task, seconds))
        })
    }

    /// About how long this run will take, if anything shows that.
    pub fn time_of(&self, run: &SweepRun) -> Option<Duration> {
        let own = self.outlook().find(|(task, _)| task.n == run.n && task.setting == run.setting);
        Duration::try_from_secs_f64(own?.1?.min(self.limit)).ok()
    }

    /// `about 3.2 h`, or `over 3.2 h` while some runs cannot be foreseen. `None` if none can.
    pub fn time_left(&self) -> Option<String> {
        let of_task = |(task, seconds): (&Task, Option<f64>)| match seconds? {
            // A timeout is not repeated.
            seconds if seconds > self.limit => Some(self.limit),
            seconds => Some((seconds + OVERHEAD) * task.due.len() as f64),
        };
        let due = self.outlook().filter(|(task, _)| !task.due.is_empty());
        let each = due.map(of_task).collect_vec();
        let time = rough_time(each.iter().flatten().copied().sum1()?);
        Some(format!("{} {time}", if each.contains(&None) { "over" } else { "about" }))
    }
}
