//! Errors for a command that is misspelt, out of place or wrongly quoted.
//!
//! A count needs no command, so clap takes a command that is misspelt or misplaced for a bad N, and
//! a second N for a command. Its tips would then lead the wrong way.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, Parser};
use itertools::Itertools;
use nq_par::MAX_N;

const MERGE_DISTINCT: &str =
    "count the shards without --distinct, and then give their files to nq-par merge --distinct";

/// What to say in place of the `error` that `Cli` found in the `words`.
pub fn reword<Cli: Parser>(mut error: clap::Error, words: &[OsString]) -> clap::Error {
    // An unknown option is hardly ever meant as a value, so clap's tip on passing one misleads.
    if error.get(ContextKind::Suggested).is_some_and(|tip| tip.to_string().contains("as a value")) {
        error.remove(ContextKind::Suggested);
    }
    let names_both = ["--distinct", "--shard"].iter().all(|name| error.to_string().contains(name));
    if error.kind() == ErrorKind::ArgumentConflict && names_both {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![MERGE_DISTINCT.into()]));
    }
    let cli = Cli::command();
    let is_command = |word: &OsString| word == "help" || cli.find_subcommand(word).is_some();
    let Some(first) = words.get(1).filter(|first| error.use_stderr() && !is_command(first)) else {
        return error;
    };
    let told = |error: &clap::Error, kind| error.get(kind).map(ToString::to_string);
    let stray = told(&error, ContextKind::InvalidSubcommand);
    // Clap reports a stray word even if the N before it is bad too.
    let before_stray = words.iter().take_while(|word| word.to_str() != stray.as_deref());
    let is_of_n = |error: &_| told(error, ContextKind::InvalidArg).as_deref() == Some("[N]");
    let size = Cli::try_parse_from(before_stray).err().filter(is_of_n);
    let size = size.and_then(|error| told(&error, ContextKind::InvalidValue));
    // Otherwise a command's name may be the value of an option, as in `--checkpoint list`.
    let is_out_of_place =
        stray.is_some() || size.is_some() || error.kind() == ErrorKind::UnknownArgument;
    let command = words.iter().skip(1).position(is_command).filter(|_| is_out_of_place);
    let mut names = size.into_iter().chain([first.to_string_lossy().into_owned()]);
    let message = match (command, names.find(|word| word.starts_with(char::is_alphabetic)), stray) {
        (Some(at), ..) => misplaced::<Cli>(words, at + 1),
        (_, Some(word), _) => unknown(&cli, &word),
        (.., Some(word)) => {
            format!("unexpected '{word}': a count takes one board size, and a command comes first")
        }
        (None, None, None) => return error,
    };
    Cli::command().error(ErrorKind::InvalidSubcommand, message)
}

/// Whether a quotation begins with a single quote that is still there. On Windows it was meant as a
/// quote, but neither cmd.exe nor the rule by which a command is cut into words takes it for one.
pub fn has_single_quotes(words: &[OsString]) -> bool {
    let line = words.iter().map(|word| word.display()).join(" ");
    line.contains(" '") || line.contains("='")
}

fn misplaced<Cli: Parser>(words: &[OsString], at: usize) -> String {
    let (command, mut moved) = (words[at].display(), words.to_vec());
    moved[1..=at].rotate_right(1);
    let tip = match Cli::try_parse_from(&moved) {
        Ok(_) => format!("try 'nq-par {}'", moved[1..].iter().map(|word| word.display()).join(" ")),
        Err(_) => format!("'nq-par {command} --help' says what may follow it"),
    };
    format!("'{command}' is a command, and must come first\n\n  tip: {tip}")
}

fn unknown(cli: &Command, word: &str) -> String {
    let names = cli.get_subcommands().map(Command::get_name).join(", ");
    // Where no N could be meant, clap finds the similar commands, and puts the likeliest last.
    let bare = Command::new("nq-par").subcommands(cli.get_subcommands().cloned());
    let error = bare.try_get_matches_from(["nq-par", &word.to_lowercase()]).err();
    let tips = error.as_ref().and_then(|error| error.get(ContextKind::SuggestedSubcommand));
    let similar = match tips {
        Some(ContextValue::Strings(names)) => names.last().map(String::as_str),
        _ => cli.find_subcommand(word.to_lowercase()).map(Command::get_name),
    };
    let tip = similar.map_or(String::new(), |name| format!("\n\n  tip: did you mean '{name}'?"));
    format!("'{word}' is neither a board size from 0 to {MAX_N} nor a command ({names}){tip}")
}
