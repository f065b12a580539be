//! The words in which another solver's output is judged.

use nq_par::check::{CheckError, Doubt, Invalid, Repeat, Report, Stated, Total};

use crate::cli::files::input;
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

/// The first thing that is surely wrong: in a few words, and as a sentence with its line.
pub fn of_fault(report: &Report) -> Option<(&'static str, String)> {
    if let Some(Invalid { line, flaw, .. }) = report.first_invalid.first() {
        Some(("not every solution is valid", format!("In the solution on line {line}, {flaw}.")))
    } else if let Some(Repeat { line, first_line, .. }) = report.first_repeated.first() {
        let sentence = format!("Line {line} repeats the solution on line {first_line}.");
        Some(("not every solution is different", sentence))
    } else {
        (!report.stated?.is_right).then_some(("the total is wrong", of_total(report)?))
    }
}

/// Why a report in which nothing is surely wrong does not show the count, and what to do about it.
pub fn of_doubt(report: &Report, place: &Total, offers_no_total: bool) -> String {
    let Doubt { number, right_line, .. } = report.doubt.unwrap_or_default();
    let is_named = matches!(place, Total::Named(_));
    let offers = offers_no_total && report.read() > 0;
    let no_total = if offers { " If your solver prints none, give --no-total." } else { "" };
    let if_total = number.map_or(String::new(), |number| {
        let (value, line) = (signed(number.value), number.line);
        format!(" If {value} on line {line} is your total, it is wrong.{}", cause(number))
    });
    let objection = match &report.pattern {
        _ if is_named => "--total fits other numbers too.",
        Some(text) => &format!("perhaps by chance. If it is your total, give --total \"{text}\"."),
        None => {
            "perhaps by chance. Give --total with the text around your total, and {} in its place."
        }
    };
    let why = match (report.total.map(grouped), right_line) {
        (None, _) => {
            format!("The total of this board is not known, so no count can be judged.{no_total}")
        }
        (Some(total), Some(line)) => {
            format!("Line {line} has the right total, {total}, but {objection}{if_total}")
        }
        (Some(total), None) if is_named => format!(
            "No line has a number with the text of --total around it. The total is {total}."
        ),
        (Some(total), None) if number.is_none() && report.read() > 0 => {
            let solutions = counted(report.read(), "solution");
            format!("The output has {solutions} of {total}, and no total.{no_total}")
        }
        (Some(total), None) => format!("No line has the total, {total}.{if_total}{no_total}"),
    };
    why + &input::encoding_remark(report.not_utf8)
}

/// What to do about output that was not understood. `None` for any other error.
pub fn advice(error: &CheckError) -> Option<&'static str> {
    match error {
        CheckError::MixedBases { .. } => Some("To check it, choose --zero-based or --one-based."),
        CheckError::Transposed { .. } => Some("Choose --by-column or --by-row."),
        CheckError::NotUtf8 { .. } => Some(input::USE_UTF8),
        CheckError::NotUnderstood { .. } => Some(
            "Print each solution as a list such as [1, 3, 0, 2] or as rows such as \". Q . .\", and \
             the total as \"Total: 2\". Send anything else to standard error.",
        ),
        _ => None,
    }
}
