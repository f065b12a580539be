//! A function of the caller's, to be told of an event.

use std::sync::Arc;

/// By default it does nothing.
#[derive(Clone, derive_more::Debug)]
#[debug("Callback")]
pub struct Callback<Event>(Arc<dyn Fn(&Event) + Send + Sync>);

impl<Event> Callback<Event> {
    pub fn new(function: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(function))
    }

    pub fn call(&self, event: &Event) {
        self.0(event);
    }
}

impl<Event> Default for Callback<Event> {
    fn default() -> Self {
        Self::new(|_| {})
    }
}
