//! Taking a random part of some work, and timing it.

use std::time::{Duration, Instant};

use super::{Tracker, WorkResult};

/// What a method needs to take a sample.
pub struct Probe<'a> {
    pub random: fastrand::Rng,
    pub tracker: Tracker<'a>,
}

/// The steps in which the system counts a thread's CPU time.
const CPU_TICK: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });

/// The result of `work`, and the CPU seconds it took.
pub fn timed<T>(work: impl FnOnce() -> WorkResult<T>) -> WorkResult<(T, f64)> {
    let (cpu, wall) = (cpu_time::ThreadTime::now(), Instant::now());
    let result = std::hint::black_box(work()?);
    Ok((result, busy_time(wall.elapsed(), cpu.elapsed(), CPU_TICK).as_secs_f64()))
}

/// The wall time is exact, but includes waiting for a CPU. The CPU time leaves that out, but may be
/// a `tick` too short or too long. So short work is timed by the wall, and long work by the CPU.
fn busy_time(wall: Duration, cpu: Duration, tick: Duration) -> Duration {
    wall.min(cpu + tick)
}

#[test]
fn a_coarse_cpu_clock_neither_loses_a_short_sample_nor_blows_it_up() {
    let millis = |clocks: [u64; 3]| {
        let [wall, cpu, tick] = clocks.map(Duration::from_millis);
        busy_time(wall, cpu, tick).as_millis()
    };
    let clocks = [[2, 0, 16], [2, 16, 16], [5000, 1000, 16], [5, 2, 0]];
    assert_eq!(clocks.map(millis), [2, 2, 1016, 2]);
}
