//! Windows has no signals. Its console reports Ctrl-C and Ctrl-Break, which are taken alike.

use std::io;
use std::sync::atomic::Ordering::SeqCst;

use super::{Status, signals::Flags};

pub(super) fn listen(flags: &'static Flags) -> io::Result<()> {
    let interrupt = || {
        flags.received.store(Status::Interrupted as usize, SeqCst);
        flags.cancel.store(true, SeqCst);
        flags.ctrl_c.store(true, SeqCst);
    };
    ctrlc::set_handler(interrupt).map_err(io::Error::other)
}

pub fn exit(status: Status) -> ! {
    std::process::exit(status as i32)
}
