//! Reading that gives way to a stop, however long the file.
//!
//! A stop travels up as an [`io::Error`] that holds an [`Error`](crate::Error), and `Fault::at` takes
//! it out again.

use std::io::{self, Read};

use crate::run::StopCheck;

/// So much of a file is read whatever the time, so that a stop can tell how far its count has come.
const ALWAYS_READ: u64 = 4 << 20;

pub struct Source<'a> {
    file: Box<dyn Read + 'a>,
    read: u64,
    stop: StopCheck<'a>,
}

impl<'a> Source<'a> {
    pub fn new(file: impl Read + 'a, stop: StopCheck<'a>) -> Self {
        Self { file: Box::new(file), read: 0, stop }
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read > ALWAYS_READ {
            (self.stop)().map_err(io::Error::other)?;
        }
        self.file.read(buffer).inspect(|&bytes| self.read += bytes as u64)
    }
}
