//! Signals and the time limit. The command is asked to stop, and a thread that watches for both
//! ends the program if the command takes too long over that.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use nq_par::Cancel;

pub use super::system::exit;
use super::{Status, system};
use crate::cli::print::note;

/// The time that a command gets to wind up. It may be stuck in a pipe or on a dead file server.
const GRACE: Duration = Duration::from_millis(1800);

const POLL: Duration = Duration::from_millis(25);

/// What the handlers set.
#[derive(Default)]
pub(super) struct Flags {
    /// The exit status of the last signal, or 0.
    pub received: Arc<AtomicUsize>,
    pub cancel: Arc<AtomicBool>,
    pub ctrl_c: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(Flags::default);
static WINDS_UP: AtomicBool = AtomicBool::new(false);

/// When the time limit began, and its length.
static TIME_LIMIT: OnceLock<(Instant, Duration)> = OnceLock::new();

/// From here on a signal ends the program at once, until the command asks for [`cancel`].
pub fn install() -> io::Result<()> {
    system::listen(&FLAGS)?;
    thread::Builder::new().stack_size(1 << 16).spawn(enforce).map(drop)
}

/// A switch that the signals trigger, so that a count can save and say how far it got. From here
/// on the command gets time to wind up.
pub fn cancel() -> Cancel {
    WINDS_UP.store(true, SeqCst);
    Arc::clone(&FLAGS.cancel).into()
}

/// Starts the time limit of the whole command, unless it is running already.
pub fn limit_time(limit: Duration) {
    TIME_LIMIT.get_or_init(|| (Instant::now(), limit));
}

/// `None` if there is no limit.
pub fn time_left() -> Option<Duration> {
    TIME_LIMIT.get().map(|(start, limit)| limit.saturating_sub(start.elapsed()))
}

pub fn received() -> Option<Status> {
    Status::from_repr(FLAGS.received.load(SeqCst)).filter(|&status| status != Status::Done)
}

/// Makes the signals and the time limit end the program at once again, when nothing is left to wind up.
pub fn exit_at_once() {
    WINDS_UP.store(false, SeqCst);
}

/// Waits for a signal or the time limit, and ends the program if the command has nothing to wind
/// up, overstays, or gets Ctrl-C again.
fn enforce() {
    let status = loop {
        match (received(), time_left()) {
            (Some(status), _) => break status,
            (None, Some(Duration::ZERO)) => break Status::Incomplete,
            (None, _) => sleep(POLL),
        }
    };
    let winds_up = WINDS_UP.load(SeqCst);
    if winds_up {
        let since = Instant::now();
        // `timeout` sends its signal twice in a row, which is one request.
        sleep(POLL);
        FLAGS.ctrl_c.store(false, SeqCst);
        while since.elapsed() < GRACE && !FLAGS.ctrl_c.load(SeqCst) {
            sleep(POLL);
        }
    }
    let is_late = status == Status::Incomplete;
    if winds_up || is_late {
        let cause = if is_late { "time limit reached" } else { "interrupted at once" };
        let kept = if winds_up { "; a checkpoint keeps the records written so far" } else { "" };
        // On a thread of its own, since standard error may be what is stuck.
        let _ = thread::Builder::new().spawn(move || note!("stopped: {cause}{kept}"));
        sleep(2 * POLL);
    }
    exit(received().unwrap_or(status))
}
