//! Text from a file or from standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const USE_UTF8: &str = "Print or save it as UTF-8, or use only ASCII characters.";

/// What to add to a complaint about a text, if it has a `line` whose characters were lost.
pub fn encoding_remark(line: Option<u32>) -> String {
    let remark = |line| format!(" Line {line} is not UTF-8, which may be the cause. {USE_UTF8}");
    line.map_or(String::new(), remark)
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What to call it in a message.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// The text of a file, or of standard input for `-`.
pub fn open(path: &Path) -> anyhow::Result<impl BufRead + use<>> {
    let bytes: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?)
    };
    Ok(decoded(bytes))
}

/// The bytes as UTF-8, whichever byte order mark they have.
pub fn decoded(bytes: impl Read) -> impl BufRead {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(1 << 16, text)
}
