//! The real program, run as a user would.

mod checking;
mod comparing;
mod count;
mod encodings;
mod evidence;
#[cfg(target_os = "linux")]
mod limits;
mod long_counts;
#[cfg(unix)]
mod manual;
mod questions;
mod records;
#[cfg(unix)]
mod saving;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod solvers;
mod squares;
#[cfg(unix)]
mod stopping;
mod sweep;
mod systems;
mod time_limits;
mod timing;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

/// The program with these arguments, separated by spaces.
fn command(folder: &Path, arguments: &str) -> Command {
    // Tests that are run in the background or by `nohup` ignore these signals, and so would the
    // program. A handler of their own is not inherited.
    #[cfg(unix)]
    {
        static HANDLE_SIGNALS: std::sync::Once = std::sync::Once::new();
        HANDLE_SIGNALS.call_once(|| {
            for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGHUP] {
                let always = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(true));
                signal_hook::flag::register_conditional_default(signal, always).unwrap();
            }
        });
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_nq-par"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command.env_remove("GITHUB_STEP_SUMMARY");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// How a run ended.
#[derive(Debug)]
struct Ended {
    status: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Ended {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let (out, err) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert!(!err.contains("panicked") && !err.contains('\x1b'), "{err}");
        // A shell shows a death by a signal so.
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        #[cfg(not(unix))]
        let signal = None::<i32>;
        Self { status: status.code().or(signal.map(|signal| 128 + signal)), out, err }
    }
}

impl Ended {
    /// Its standard output, given that it had this status.
    #[track_caller]
    fn out(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self:?}");
        self.out
    }

    #[track_caller]
    fn json(self, status: i32) -> serde_json::Value {
        serde_json::from_str(&self.out(status)).unwrap()
    }

    /// Asserts the status, and that standard error has all the `words`.
    #[track_caller]
    fn says(self, status: i32, words: &[&str]) -> String {
        assert!(words.iter().all(|word| self.err.contains(word)), "{words:?} in {self:?}");
        self.out(status)
    }
}

fn run_in(folder: &Path, arguments: &str) -> Ended {
    command(folder, arguments).output().unwrap().into()
}

fn run(arguments: &str) -> Ended {
    run_in(&std::env::temp_dir(), arguments)
}

fn read(folder: &tempfile::TempDir, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

/// The program with this on its standard input.
fn fed(arguments: &str, input: impl AsRef<[u8]>) -> Ended {
    let mut child = command(Path::new("."), arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    ended(child)
}

/// Runs a script whose `$0` is the program.
#[cfg(unix)]
fn in_shell(folder: &Path, script: &str) -> Ended {
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_nq-par")];
    let mut shell = Command::new("bash");
    shell
        .args(arguments)
        .current_dir(folder)
        .env_remove("GITHUB_STEP_SUMMARY")
        .output()
        .unwrap()
        .into()
}

/// Runs the program with a standard output that nobody reads.
fn run_unread(folder: &Path, arguments: &str) -> Ended {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    command(folder, arguments).stdout(writer).output().unwrap().into()
}

/// Makes a shell script.
#[cfg(unix)]
fn executable(path: &Path, body: &str) {
    // Written by another process: a file that one of our threads has open to write cannot be run.
    let write = r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod 755 "$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(path).arg(body).status().unwrap().success());
}

fn ended(child: Child) -> Ended {
    child.wait_with_output().unwrap().into()
}

/// Waits for something to happen. The minutes allowed are against a hang, and measure nothing.
#[track_caller]
fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let mut polls = (0..120_000).inspect(|_| std::thread::sleep(Duration::from_millis(1)));
    assert!(polls.any(|_| has_happened()), "it never happened");
}

#[cfg(unix)]
fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}
