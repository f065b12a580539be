//! The library, through its public interface.

mod checkpoint;
mod counts;
mod grids;
mod printing;
mod questions;
mod reading;
mod squares;

use std::sync::{Arc, Mutex};

use nq_par::{Cancel, Options};

/// Options that cancel once the progress is `far_enough`, and the fractions that were reported.
fn cancelled_when(far_enough: fn(f64) -> bool) -> (Options, Arc<Mutex<Vec<f64>>>) {
    let (cancel, seen) = (Cancel::new(), Arc::new(Mutex::new(vec![])));
    let log = Arc::clone(&seen);
    let options = Options::new().cancel(cancel.clone()).on_progress(move |progress| {
        log.lock().unwrap().push(progress.fraction);
        if far_enough(progress.fraction) {
            cancel.trigger();
        }
    });
    (options, seen)
}
