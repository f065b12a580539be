//! The SHA-256 of each file, by which a referee knows that they have the same one.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::Path;

use itertools::Itertools;
use sha2::{Digest, Sha256};

/// A file that is about to be merged.
pub struct Input<'a> {
    pub path: &'a Path,
    /// `None` for a pipe, which can be read only once.
    length: Option<u64>,
}

impl<'a> Input<'a> {
    pub fn new(path: &'a Path) -> Self {
        let file = path.metadata().ok().filter(Metadata::is_file);
        Self { path, length: file.map(|file| file.len()) }
    }

    /// The SHA-256 of the file as it was merged, or why there is none. A count that runs only adds to its file.
    pub fn sha256(&self) -> io::Result<String> {
        let Some(length) = self.length else { return Ok("none, since it is a pipe".to_owned()) };
        let (mut file, mut hash, mut buffer) = (File::open(self.path)?, Sha256::new(), [0; 8192]);
        while let bytes @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..bytes]);
        }
        if file.stream_position()? != length {
            return Ok("none, since it changed during the merge".to_owned());
        }
        Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).join(""))
    }
}

#[test]
fn a_file_that_grows_has_no_sum() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "abc").unwrap();
    let input = Input::new(file.path());
    std::fs::write(&file, "abcd").unwrap();
    assert!(input.sha256().unwrap().contains("changed"));
}
