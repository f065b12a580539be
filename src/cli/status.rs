//! Exit statuses.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Failure = 1,
    Usage = 2,
    Incomplete = 3,
    HungUp = 129,
    Interrupted = 130,
    Terminated = 143,
}
