//! Where the time of `color-join` goes, by layer and by stage, on one thread:
//!
//!     cargo bench --target-dir target/profile --features profile --bench breakdown -- [N [UNITS]]
//!
//! It runs `UNITS` units of each layer (default 2) of the N×N board (default 21), and scales them
//! up to the whole layer. A step tests one stream placement against one tile of 256.

use itertools::Itertools;
use nq_par::profile::{Log, Stage, record};

const STAGES: [(&str, &[Stage]); 7] = [
    ("streams", &[Stage::ListStream, Stage::GroupStream]),
    ("tables", &[Stage::ListTable]),
    ("narrow", &[Stage::Narrow]),
    ("slice", &[Stage::Slice]),
    ("fill", &[Stage::Fill]),
    ("meet", &[Stage::Meet]),
    ("weigh", &[Stage::Weigh]),
];

fn main() -> Result<(), nq_par::Error> {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let (n, units) = (numbers.next().unwrap_or(21), numbers.next().unwrap_or(2));
    let (logs, _) = record(n, 2, u64::from(units).max(1))?;

    let stages = STAGES.iter().map(|(name, _)| name).join(" | ");
    println!(
        "| queens | core-s | model | {stages} | ns/term | tiles/item | ns/step | steps/pair |"
    );
    println!("{}|", "|--:".repeat(STAGES.len() + 7));
    for layer in logs.chunk_by(|a, b| a.k == b.k) {
        let even = 2 * layer[0].k - n % 2;
        print_row(&format!("{even} + {}", n - even), layer);
    }
    print_row("all", &logs);
    Ok(())
}

fn print_row(name: &str, logs: &[Log]) {
    let sum = |value: &dyn Fn(&Log) -> f64| {
        logs.iter().map(|log| value(log) * log.stands_for).sum::<f64>()
    };
    let in_stages = |stages: &[Stage]| {
        sum(&|log| stages.iter().filter_map(|stage| log.stages.get(stage)).sum())
    };
    let (seconds, steps) = (sum(&|log| log.seconds), sum(&|log| log.steps as f64));
    println!(
        "| {name} | {seconds:.1} | {:.1} | {} | {:.1} | {:.2} | {:.2} | {:.2} |",
        sum(&|log| log.predicted_seconds),
        STAGES
            .iter()
            .map(|(_, stages)| format!("{:.0}%", 100.0 * in_stages(stages) / seconds))
            .join(" | "),
        1e9 * seconds / sum(&|log| log.terms as f64),
        steps / sum(&|log| log.items as f64),
        1e9 * in_stages(&[Stage::Meet]) / steps,
        steps / sum(&|log| log.pairs as f64),
    );
}
