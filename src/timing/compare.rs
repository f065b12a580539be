//! Two sweeps side by side: the ratio of new time to old for each n, method and thread count.

use std::collections::HashSet;
use std::ptr;

use anyhow::{bail, ensure};
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

use super::report::{caveats, machines, median_cell};
use super::{Interval, Page, Point, Series, Summary, Verdict};
use crate::numbers::{counted, fixed};

const LEGEND: &str = "The ratio is the new median divided by the old one, so above 1 is slower. A verdict \
needs the whole interval on one side of 1. It also needs 95% confidence, which takes four runs on \
each side. A run that timed out counts as the slowest.";

const HEADER: [&str; 8] =
    ["n", "threads", "ratio", "interval", "verdict", "confidence", "old s", "new s"];

/// A point, with the series that it is in.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub series: &'a Series,
    pub point: &'a Point,
}

pub struct Pair<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// `None` with too few runs.
    pub interval: Option<Interval>,
}

impl Pair<'_> {
    pub fn ratio(&self) -> Option<f64> {
        Some(self.new.point.seconds? / self.old.point.seconds?)
    }

    /// The least and the most that the ratio can be. Without an interval that is known only where
    /// one side has a timeout: even its fastest run took so long.
    fn bounds(&self) -> (f64, f64) {
        let (old, new) = (self.old.point, self.new.point);
        let over = |timed_out: &Point, other: &Point| {
            let least = timed_out.times.least.first().filter(|_| timed_out.timeouts > 0);
            least.zip(other.times.most.last()).map_or(0.0, |(least, most)| least / most)
        };
        match self.interval {
            Some(interval) => (interval.low, interval.high),
            None => (over(new, old), 1.0 / over(old, new)),
        }
    }

    fn verdict(&self) -> Verdict {
        match self.interval {
            Some(interval) if interval.low > 1.0 => Verdict::Slower,
            Some(interval) if interval.high < 1.0 => Verdict::Faster,
            _ => Verdict::Unclear,
        }
    }

    pub fn label(&self) -> String {
        let (old, new) = (&self.old.series.label, &self.new.series.label);
        if old == new { old.clone() } else { format!("from {old} to {new}") }
    }

    fn cells(&self) -> [String; 8] {
        let interval = match self.bounds() {
            (0.0, f64::INFINITY) => String::new(),
            (low, f64::INFINITY) => format!("over {low:.2}"),
            (0.0, high) => format!("under {high:.2}"),
            (low, high) => format!("{low:.2}-{high:.2}"),
        };
        // Rounded down, so that it never says 100%.
        let percent = self.interval.map(|interval| (100.0 * interval.confidence + 1e-6) as u32);
        [
            self.new.point.n.to_string(),
            self.new.point.threads.to_string(),
            fixed(self.ratio(), 2),
            interval,
            self.verdict().to_string(),
            percent.map_or(String::new(), |percent| format!("{}%", percent.min(99))),
            median_cell(self.old.point),
            median_cell(self.new.point),
        ]
    }
}

pub struct Comparison<'a> {
    old: &'a Summary<'a>,
    new: &'a Summary<'a>,
    /// Those of one label stand together, by size and threads.
    pub pairs: Vec<Pair<'a>>,
    only_old: Vec<Side<'a>>,
    only_new: Vec<Side<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn of(old: &'a Summary, new: &'a Summary) -> Self {
        // No time of a solver that has been wrong is compared.
        let is_right = |series: &&Series| series.points.iter().all(|point| point.wrong == 0);
        let sides = |summary: &'a Summary| {
            let right = summary.series.iter().filter(is_right);
            right.flat_map(|series| series.points.iter().map(move |point| Side { series, point }))
        };
        let key = |side: &Side<'a>| (side.series.counter.order(), side.point.n, side.point.threads);
        // Where a sweep has several CPUs or back ends, like is compared with like.
        let likeness = |(Side { series: old, .. }, Side { series: new, .. }): &(&Side, &Side)| {
            (old.name.provenance.cpu == new.name.provenance.cpu, old.counter == new.counter)
        };
        let olds = sides(old).into_group_map_by(key);
        let mut pairs = vec![];
        for (key, news) in sides(new).into_group_map_by(key) {
            let candidates = iproduct!(olds.get(&key).into_iter().flatten(), &news);
            for (&old, &new) in candidates.max_set_by_key(likeness) {
                let interval = Interval::of_samples(&old.point.times, &new.point.times);
                pairs.push(Pair { old, new, interval });
            }
        }
        pairs.sort_by_cached_key(|pair| {
            (pair.new.series.counter.order(), pair.label(), key(&pair.new))
        });
        let paired = pairs.iter().flat_map(|pair| [pair.old.point, pair.new.point]);
        let paired: HashSet<_> = paired.map(ptr::from_ref).collect();
        let is_alone = |side: &Side| !paired.contains(&ptr::from_ref(side.point));
        let [only_old, only_new] = [old, new].map(|all| sides(all).filter(is_alone).collect());
        Self { old, new, pairs, only_old, only_new }
    }

    /// The pairs of each label in turn.
    pub fn sections(&self) -> impl Iterator<Item = &[Pair<'a>]> {
        self.pairs.chunk_by(|a, b| a.label() == b.label())
    }

    pub fn write(&self, page: &mut Page) {
        page.heading(1, "nq-par sweeps compared");
        for (name, summary) in [("Old: ", self.old), ("New: ", self.new)] {
            let (path, machines) = (summary.runs.path.display(), machines(&summary.runs.rows));
            page.paragraph(format!("{name}{path}. {machines}").trim_end());
            caveats(page, name, summary);
        }
        page.paragraph(LEGEND);
        for section in self.sections() {
            page.heading(2, &section[0].label());
            page.table(&HEADER, section.iter().map(Pair::cells));
        }
        for (name, sides) in [("old", &self.only_old), ("new", &self.only_new)] {
            if !sides.is_empty() {
                page.heading(2, &format!("Only in the {name} sweep"));
            }
            for sides in sides.chunk_by(|a, b| a.series.label == b.series.label) {
                let points = sides.iter().map(|side| (side.point.threads, side.point.n));
                let lists = points.into_group_map().into_iter().sorted().map(|(count, sizes)| {
                    format!("n={} on {}", sizes.iter().join(", "), counted(count, "thread"))
                });
                page.paragraph(&format!("{}: {}.", sides[0].series.label, lists.format("; ")));
            }
        }
        let count = |verdict| self.pairs.iter().filter(|pair| pair.verdict() == verdict).count();
        let [faster, slower, unclear] =
            [Verdict::Faster, Verdict::Slower, Verdict::Unclear].map(count);
        page.paragraph(&format!("In all: {faster} faster, {slower} slower, {unclear} unclear."));
    }

    /// Fails if the new sweep is clearly more than so many percent slower anywhere. It also fails
    /// where that cannot be told, since a check that cannot fail must not pass for one that held.
    pub fn check(&self, percent: f64) -> anyhow::Result<()> {
        let place = |Side { series, point }: Side| {
            format!("{} at n={} on {}", series.label, point.n, counted(point.threads, "thread"))
        };
        let crashes = |side: Side| side.point.failures > 0;
        if let Some(pair) = self.pairs.iter().find(|pair| crashes(pair.new) && !crashes(pair.old)) {
            bail!("{} failed in the new sweep", place(pair.new));
        }
        // The least ratio also catches a timeout, which a sweep does not repeat, and which may
        // therefore never get an interval.
        let slower = self.pairs.iter().filter(|pair| pair.bounds().0 > 1.0 + percent / 100.0);
        if let Some(first) = slower.clone().next() {
            let share = format!("{} of {} compared", slower.count(), self.pairs.len());
            let first = place(first.new);
            bail!("clearly more than {percent}% slower: {share}, beginning with {first}");
        }
        let judged = self.pairs.iter().filter(|pair| pair.interval.is_some());
        let olds = self.pairs.iter().map(|pair| &pair.old).chain(&self.only_old);
        for name in olds.filter_map(|side| side.series.counter.solver()).unique() {
            ensure!(
                judged.clone().any(|pair| pair.old.series.counter.solver() == Some(name)),
                "there is nothing to judge for {name}: both sweeps need a solver of that name that is right, with four runs of one board. Name it as in --solver \"mine=COMMAND\""
            );
        }
        ensure!(
            judged.count() > 0,
            "there is nothing to judge: some board, method and thread count needs four runs in each sweep. Finish both sweeps with --repeats 5, and with a longer --time-limit if runs timed out"
        );
        Ok(())
    }

    pub fn json(&self) -> Value {
        let side = |Side { series, point }: &Side| {
            let (mut json, point) = (json!(series.name), json!(point));
            for field in ["n", "threads", "runs", "seconds", "timeouts", "failures"] {
                json[field] = point[field].clone();
            }
            json
        };
        let pair = |pair: &Pair| {
            json!({
                "n": pair.new.point.n,
                "method": pair.new.series.name.method,
                "threads": pair.new.point.threads,
                "ratio": pair.ratio(),
                "interval": pair.interval,
                // Scripts that read this field know an unclear verdict by this word.
                "verdict": pair.verdict().to_string().replace("unclear", "undecided"),
                "old": side(&pair.old),
                "new": side(&pair.new),
            })
        };
        json!({
            "comparisons": self.pairs.iter().map(pair).collect_vec(),
            "only_old": self.only_old.iter().map(side).collect_vec(),
            "only_new": self.only_new.iter().map(side).collect_vec(),
        })
    }
}
