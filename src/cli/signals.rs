//! Ctrl-C and SIGTERM.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use nq_par::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Status;

const SIGNALS: [(i32, Status); 2] = [(SIGINT, Status::Interrupted), (SIGTERM, Status::Terminated)];

/// The exit status of the last signal received, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A switch that the signals trigger, so that a count can say how far it got.
pub fn cancel() -> io::Result<Cancel> {
    let triggered = Arc::new(AtomicBool::new(false));
    for (signal, status) in SIGNALS {
        flag::register_usize(signal, Arc::clone(&RECEIVED), status as usize)?;
        flag::register(signal, Arc::clone(&triggered))?;
    }
    Ok(triggered.into())
}

pub fn received() -> Option<Status> {
    let received = RECEIVED.load(Ordering::SeqCst);
    SIGNALS.into_iter().map(|(_, status)| status).find(|&status| status as usize == received)
}

/// Makes the signals end the program at once, for a command that has nothing to wind up.
pub fn exit_at_once() -> io::Result<()> {
    let always = Arc::new(AtomicBool::new(true));
    for (signal, status) in SIGNALS {
        flag::register_conditional_shutdown(signal, status as i32, Arc::clone(&always))?;
    }
    Ok(())
}

/// Makes a write past `ulimit -f` fail like one to a full disk, instead of killing the program.
pub fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}
