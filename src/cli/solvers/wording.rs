//! The words in which another solver's output is judged.

use nq_par::check::{CheckError, Doubt, Report, Stated};

use crate::cli::files::USE_UTF8;
use crate::numbers::{counted, grouped};

fn signed(value: i128) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, grouped(value.unsigned_abs()))
}

fn cause(stated: Stated) -> String {
    stated.cause.map_or(String::new(), |cause| format!(" It seems that {cause}."))
}

/// `Line 2 gives the total as 406, but it is 352. It seems that …`
pub fn of_total(report: &Report) -> Option<String> {
    let (stated, total) = report.stated.zip(report.total)?;
    let start = format!("Line {} gives the total as {}", stated.line, signed(stated.value));
    Some(match stated.is_right {
        true => format!("{start}, which is right."),
        false => format!("{start}, but it is {}.{}", grouped(total), cause(stated)),
    })
}

/// Whether the count could be judged, by a total or by a full list.
pub fn has_count(report: &Report) -> bool {
    report.stated.is_some() || report.missing == Some(0)
}

/// The first thing that is surely wrong.
pub fn of_fault(report: &Report) -> Option<String> {
    match (report.first_invalid.first(), report.first_repeated.first()) {
        (Some(invalid), _) => {
            Some(format!("In the solution on line {}, {}.", invalid.line, invalid.flaw))
        }
        (_, Some(repeat)) => Some(format!(
            "Line {} repeats the solution on line {}.",
            repeat.line, repeat.first_line
        )),
        _ => of_total(report).filter(|_| report.stated.is_some_and(|stated| !stated.is_right)),
    }
}

/// Why a report in which nothing is surely wrong does not show the count, and what to do about it.
pub fn of_doubt(report: &Report, is_named: bool, offers_no_total: bool) -> String {
    let Doubt { number, right_line, .. } = report.doubt.unwrap_or_default();
    let no_total = match offers_no_total && report.read() > 0 {
        true => " If your solver prints none, give --no-total.",
        false => "",
    };
    let Some(total) = report.total.map(grouped) else {
        return format!(
            "The total of this board is not known, so no count can be judged.{no_total}"
        );
    };
    let if_total = number.map_or(String::new(), |number| {
        let (value, line) = (signed(number.value), number.line);
        format!(" If {value} on line {line} is your total, it is wrong.{}", cause(number))
    });
    match (right_line, number) {
        (Some(line), _) if is_named => {
            format!(
                "Line {line} has the right total, {total}, but --total fits other numbers too.{if_total}"
            )
        }
        (Some(line), _) => {
            let advice = match &report.pattern {
                Some(text) => format!("If it is your total, give --total \"{text}\"."),
                None => {
                    "Give --total with the text around your total, and {} in its place.".to_owned()
                }
            };
            format!(
                "Line {line} has the right total, {total}, but perhaps by chance. {advice}{if_total}"
            )
        }
        _ if is_named => format!(
            "No line has a number with the text of --total around it. The total is {total}."
        ),
        (None, None) if report.read() > 0 => format!(
            "The output has {} of {total}, and no total.{no_total}",
            counted(report.read(), "solution")
        ),
        (None, _) => format!("No line has the total, {total}.{if_total}{no_total}"),
    }
}

/// What to do about output that was not understood. `None` for any other error.
pub fn advice(error: &CheckError) -> Option<&'static str> {
    match error {
        CheckError::MixedBases { .. } => Some("To check it, choose --zero-based or --one-based."),
        CheckError::Transposed { .. } => Some("Choose --by-column or --by-row."),
        CheckError::NotUtf8 { .. } => Some(USE_UTF8),
        CheckError::NotUnderstood { .. } => Some(
            "Print each solution as a list such as [1, 3, 0, 2] or as rows such as \". Q . .\", and \
             the total as \"Total: 2\". Send anything else to standard error.",
        ),
        _ => None,
    }
}
