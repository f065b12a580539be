//! Numbers as people read them.

use std::time::{Duration, SystemTime};

use itertools::Itertools;

/// `14,772,512`
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// `1 unit`, `2,000 units`
pub fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A time to two or three figures, in the unit that suits it: `0.031 s`, `9.5 min`, `140 days`.
pub fn rough_time(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let (scale, unit) = match seconds {
        ..100.0 => (1.0, "s"),
        ..6000.0 => (60.0, "min"),
        _ if seconds < 2.0 * DAY => (3600.0, "h"),
        _ if seconds < 730.0 * DAY => (DAY, "days"),
        _ => (365.25 * DAY, "years"),
    };
    match seconds / scale {
        value @ ..0.1 => format!("{value:.3} {unit}"),
        value @ ..1.0 => format!("{value:.2} {unit}"),
        value @ ..10.0 => format!("{value:.1} {unit}"),
        value => format!("{} {unit}", grouped(value.round() as u128)),
    }
}

/// A time as JSON and CSV files give it, in whole microseconds.
pub fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// A number to so many decimals, or nothing.
pub fn fixed(number: Option<f64>, decimals: usize) -> String {
    number.map_or(String::new(), |number| format!("{number:.decimals$}"))
}

/// A share as whole percent, or nothing.
pub fn percent(share: Option<f64>) -> String {
    share.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share))
}

/// A share as percent, rounded down so that only all is 100%, with two digits of however little.
pub fn percent_at_least(share: f64) -> String {
    let percent = 100.0 * share;
    let scale = 10f64.powi((1.0 - percent.log10().floor()).clamp(1.0, 12.0) as i32);
    let shown = (percent * scale).floor() / scale;
    format!("{}%", if share < 1.0 { shown.min(99.9) } else { shown })
}

/// `2026-03-01T12:00:00Z`
pub fn date(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time.max(SystemTime::UNIX_EPOCH)).to_string()
}

/// `213.4 MiB`
pub fn memory(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().iec().to_string()
}

/// Ascending numbers, with runs as ranges: `1-3,7`.
pub fn ranges(numbers: impl Iterator<Item = u32>) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.collect_vec().chunk_by(|&number, &next| number + 1 == next).map(range).join(",")
}

#[test]
fn numbers_read_well() {
    assert_eq!([0u32, 999, 1000, 14_772_512].map(grouped), ["0", "999", "1,000", "14,772,512"]);
    let times = [0.0314, 5.0, 570.0, 9000.0, 1e6, 1e11].map(rough_time);
    assert_eq!(times, ["0.031 s", "5.0 s", "9.5 min", "2.5 h", "12 days", "3,169 years"]);
    let shares = [0.0, 0.000_012_9, 0.8139, 1f64.next_down(), 1.0].map(percent_at_least);
    assert_eq!(shares, ["0%", "0.0012%", "81.3%", "99.9%", "100%"]);
    assert_eq!(ranges([1, 2, 3, 7, 9, 10].into_iter()), "1-3,7,9-10");
}
