//! What a user's command means on this system: its words, and the file that runs.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

/// On Windows a backslash belongs to a path, and only double quotes are quotes.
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

/// The file that runs under this name, which may be on the PATH. On Windows it may also end in
/// `.exe` or `.bat`, and the current folder comes first, as in cmd.exe.
pub fn file(name: impl AsRef<Path>) -> Option<PathBuf> {
    let here = cfg!(windows).then(|| Path::new(".").join(&name));
    here.into_iter().chain([name.as_ref().to_owned()]).find_map(|name| which::which(name).ok())
}

/// A command that runs the [`file`] of this name, and no other.
pub fn command(name: impl AsRef<Path>) -> io::Result<Command> {
    // Left to itself, the standard library would look elsewhere on Windows, and only for `.exe`.
    let mut command = Command::new(match cfg!(windows) {
        true => file(name).ok_or(io::Error::other("no program has that name"))?,
        false => name.as_ref().to_owned(),
    });
    // On Windows Python would write to a pipe in the local code page, which lacks most characters.
    command.env("PYTHONIOENCODING", "utf-8");
    Ok(command)
}
