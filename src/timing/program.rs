//! What a user's command means on this system: its words, and the file that runs.

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::process::Command;

/// How a command begins that is to run in a shell.
pub const SHELL: &str = if cfg!(windows) { "cmd /c" } else { "sh -c" };

/// On Windows a backslash parts folders, and only double quotes are quotes.
pub fn words(command: &str) -> anyhow::Result<Vec<String>> {
    #[cfg(windows)]
    return Ok(winsplit::split(command));
    #[cfg(not(windows))]
    Ok(shell_words::split(command)?)
}

/// The text as one word, for a user to type.
pub fn quoted(text: &str) -> String {
    match shell_words::quote(text) {
        word if cfg!(windows) && word != text => format!("\"{text}\""),
        word => word.into_owned(),
    }
}

/// The file that runs under this name. It may be on the PATH, or end in `.exe` or `.bat`.
pub fn file(name: impl AsRef<OsStr>) -> io::Result<PathBuf> {
    which::which(name).map_err(|_| io::Error::other("there is no such program"))
}

/// A command that runs the [`file`] of this name, and no other.
pub fn command(name: impl AsRef<OsStr>) -> io::Result<Command> {
    let mut command = Command::new(file(name)?);
    // On Windows Python would write to a pipe in the local code page, which lacks most characters.
    command.env("PYTHONIOENCODING", "utf-8");
    Ok(command)
}
