//! The signals of Linux and macOS.

use std::io;
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

use super::{Status, signals::Flags};

const SIGNALS: [(i32, Status); 3] =
    [(SIGINT, Status::Interrupted), (SIGTERM, Status::Terminated), (SIGHUP, Status::HungUp)];

pub(super) fn listen(flags: &'static Flags) -> io::Result<()> {
    for (signal, status) in SIGNALS {
        if signal != SIGTERM && is_ignored(signal) {
            continue;
        }
        flag::register_usize(signal, Arc::clone(&flags.received), status as usize)?;
        flag::register(signal, Arc::clone(&flags.cancel))?;
        if signal == SIGINT {
            flag::register(signal, Arc::clone(&flags.ctrl_c))?;
        }
    }
    // This makes a write past `ulimit -f` fail like one to a full disk, instead of killing the program.
    flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// Whether the program was started to ignore a signal, as under `nohup` or in the background of a
/// script. A handler would undo that.
#[expect(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: Zeros are a valid `sigaction`. Given no new action, the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Ends the program with this status, or by the signal that it stands for. A shell ends its loop
/// only if the program died by the signal, and not if it exited with 130.
pub fn exit(status: Status) -> ! {
    // The first process of a container is immune to that.
    if let Some((signal, _)) = SIGNALS.into_iter().find(|&(_, its)| its == status)
        && std::process::id() != 1
    {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(status as i32)
}
