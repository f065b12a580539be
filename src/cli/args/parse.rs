//! Values as people type them. Each error says what is allowed, and clap adds the value.

use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::{Itertools, chain};
use nq_par::MAX_N;
use nq_par::text::narrow;

/// Without surrounding spaces, and with what a Japanese input method types turned into ASCII.
pub fn plain(text: &str) -> String {
    text.trim().chars().map(narrow).collect()
}

/// Reads a whole number that is within these bounds.
pub fn number<T>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Copy
where
    T: Copy + FromStr + PartialOrd + std::fmt::Display,
{
    move |text| {
        let number = plain(text).parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or(format!("expected a whole number from {least} to {most}"))
    }
}

pub fn size(text: &str) -> Result<u32, String> {
    let is_larger = large_size(text, u32::MAX).is_ok_and(|n| n > MAX_N);
    let tip = "\n\n  tip: 'nq-par solve N' gives one solution of a larger board";
    number(0, MAX_N)(text).map_err(|error| if is_larger { error + tip } else { error })
}

/// A size that may be written with its thousands apart: `1,000,000` or `1_000_000`.
pub fn large_size(text: &str, largest: u32) -> Result<u32, String> {
    let text = plain(text);
    let is_grouped = text.split([',', '_']).skip(1).all(|group| group.len() == 3);
    number(0, largest)(&if is_grouped { text.replace([',', '_'], "") } else { text })
}

/// A bare number is seconds. Units may be in either case, so that `5M` is not five months.
/// Slurm's forms are read too, if they can mean only one thing: `12:00:00`, and with days in front
/// `2-12`, `2-12:30` and `2-12:30:00`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let text = plain(text).to_lowercase();
    let (days, clock) = text.split_once('-').unwrap_or(("0", &text));
    let fields = chain([days], clock.split(':')).collect_vec();
    let is_slurm = fields.iter().all(|field| field.parse::<u32>().is_ok());
    let text = match fields[1..] {
        [first, second] if is_slurm && !text.contains('-') => {
            let meanings = format!("{first}h{second}m or {first}m{second}s");
            return Err(format!("that could be hours or minutes: write {meanings}"));
        }
        [_] | [_, _] | [_, _, _] if is_slurm && text.contains(['-', ':']) => {
            fields.iter().zip("dhms".chars()).map(|(field, unit)| format!("{field}{unit}")).join("")
        }
        _ => text,
    };
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // `humantime` panics on a sum just short of 2⁶⁴ seconds, which takes a longer text.
        Err(_) if text.len() > 20 => None,
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    let duration = duration.filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "expected a time above zero, such as 90s, 5m or 1h30m".to_owned())
}

/// A [`duration`] that may have been copied from a job script, where a bare number is minutes.
pub fn job_time(text: &str) -> Result<Duration, String> {
    let (time, number) = (duration(text)?, plain(text));
    let doubt = "Slurm reads a bare number as minutes, and nq-par as seconds";
    let is_bare = number.parse::<f64>().is_ok();
    if is_bare { Err(format!("{doubt}: write {number}m or {number}s")) } else { Ok(time) }
}

pub fn bytes(text: &str) -> Result<u64, String> {
    let bytes = plain(text).parse().ok().map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected a size above zero, such as 500M, 4G or 2GiB".to_owned())
}

/// `10`, `2.5` or `2.5%`.
pub fn percent(text: &str) -> Result<f64, String> {
    let percent = plain(text).trim_end_matches('%').parse().ok();
    let percent = percent.filter(|percent| (0.0..=1000.0).contains(percent));
    percent.ok_or_else(|| "expected a percentage from 0 to 1000, such as 10 or 2.5".to_owned())
}

/// One of the `values`, which the help and the completions also list.
pub fn one_of<T>(
    values: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + FromStr<Err = nq_par::Error> + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.into_iter().map(name)).try_map(|text| text.parse())
}

/// Values with commas between them. It is a type of its own, or clap would expect many arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Values<T>(pub Vec<T>);

fn list<T>(text: &str, item: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    let item = |part: &str| item(part).map_err(|error| format!("at '{}': {error}", part.trim()));
    plain(text).split(',').map(item).collect()
}

/// The numbers of rows or diagonals, of which there may be none. The library checks them against the board.
pub fn numbers<T: FromStr>(text: &str) -> Result<Values<T>, String> {
    let number = |text: &str| text.trim().parse().or(Err("expected a whole number".into()));
    if plain(text).is_empty() { Ok(Values(vec![])) } else { list(text, number).map(Values) }
}

/// Numbers and ranges such as `8,14-20`, in ascending order and without repeats.
pub fn ranges(text: &str, most: u32) -> Result<Values<u32>, String> {
    let range = |text: &str| {
        let (first, last) = text.split_once(['-', '~']).unwrap_or((text, text));
        let (first, last) = (number(0, most)(first)?, number(0, most)(last)?);
        let backward = format!("the range runs backward; write {last}-{first}");
        if first <= last { Ok(first..=last) } else { Err(backward) }
    };
    Ok(Values(list(text, range)?.into_iter().flatten().sorted().dedup().collect()))
}

#[test]
fn durations_are_read_as_typed() {
    for (text, seconds) in [
        ("300", 300.0),
        ("90s", 90.0),
        ("5M", 300.0),
        ("1h30m", 5400.0),
        ("０．５", 0.5),
        ("1.5h", 5400.0),
        ("12:00:30", 43_230.0),
        ("2-01:00:00", 176_400.0),
        ("2-12", 216_000.0),
        ("2-12:30", 217_800.0),
        ("0-0:30", 1800.0),
        ("1e-3", 0.001),
    ] {
        assert_eq!(duration(text), Ok(Duration::from_secs_f64(seconds)), "{text}");
    }
    let enormous = ["inf", "1e99", "18446744073709551615s 1000ms", "999999999999999y"];
    let senseless = ["", "0", "0s", "-5", "soon", "nan", "5 parsecs", "1:30", "-1:00:00"];
    for text in chain(enormous, senseless) {
        assert!(duration(text).is_err(), "{text}");
    }
}

#[test]
fn a_time_with_two_meanings_is_refused_with_both() {
    assert!(duration("12:30").unwrap_err().ends_with("12h30m or 12m30s"));
    assert!(job_time("90").unwrap_err().ends_with("90m or 90s"));
    assert_eq!(job_time("2-12"), duration("60h"));
    for text in ["2-", "2-12:", "1-2-3", "1:2:3:4", "1-2:3:4:5", "0-0"] {
        assert!(job_time(text).is_err(), "{text}");
    }
}

#[test]
fn ranges_are_sorted_and_checked() {
    assert_eq!(ranges("１４ー１６、8, 15", 32), Ok(Values(vec![8, 14, 15, 16])));
    for text in ["", "20-14", "14-", "8,,9", "30-33"] {
        assert!(ranges(text, 32).is_err(), "{text}");
    }
}
