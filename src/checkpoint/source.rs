//! Reading that gives way to a stop, however long the file or silent the pipe.
//!
//! A stop travels up as an [`io::Error`] that holds an [`Error`](crate::Error), and `Fault::at` takes it
//! out again.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::run::StopCheck;

/// So much of a file is read whatever the time, so that a stop can tell how far its count has come.
const ALWAYS_READ: u64 = 4 << 20;

const POLL: Duration = Duration::from_millis(20);

pub type Source<'a> = Box<dyn Read + 'a>;

pub fn open<'a>(path: &Path, stop: StopCheck<'a>) -> io::Result<Source<'a>> {
    if fs::metadata(path)?.is_file() {
        Ok(watched(File::open(path)?, stop))
    } else {
        Ok(Box::new(Pipe { chunks: drain(path.to_owned())?, held: VecDeque::new(), stop }))
    }
}

pub fn watched<'a>(file: impl Read + 'a, stop: StopCheck<'a>) -> Source<'a> {
    Box::new(Watched { file, read: 0, stop })
}

struct Watched<'a, R> {
    file: R,
    read: u64,
    stop: StopCheck<'a>,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read > ALWAYS_READ {
            (self.stop)().map_err(io::Error::other)?;
        }
        self.file.read(buffer).inspect(|&bytes| self.read += bytes as u64)
    }
}

/// Opening or reading a pipe can block for ever, so a thread of its own does both.
fn drain(path: PathBuf) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, chunks) = mpsc::sync_channel(4);
    std::thread::Builder::new().spawn(move || {
        let outcome = File::open(path).and_then(|mut pipe| {
            let mut buffer = [0; 1 << 14];
            loop {
                match pipe.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Ok(bytes @ 1..) if sender.send(Ok(buffer[..bytes].to_vec())).is_ok() => {}
                    outcome => return outcome,
                }
            }
        });
        outcome.map_err(|error| sender.send(Err(error)))
    })?;
    Ok(chunks)
}

struct Pipe<'a> {
    chunks: Receiver<io::Result<Vec<u8>>>,
    held: VecDeque<u8>,
    stop: StopCheck<'a>,
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.held.is_empty() {
            (self.stop)().map_err(io::Error::other)?;
            match self.chunks.recv_timeout(POLL) {
                Ok(chunk) => self.held = chunk?.into(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.held.read(buffer)
    }
}
