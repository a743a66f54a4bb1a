//! Work of which only the latest matters. It ends with the view that it was made in.

use futures::{
    FutureExt,
    future::{AbortHandle, abortable},
};
use leptos::prelude::*;

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Clone, Copy, Default)]
pub struct LatestTask(StoredValue<Option<AbortOnDrop>>);

impl LatestTask {
    /// Starts `work`, and drops the work before it along with all that it owns.
    pub fn replace(self, work: impl Future<Output = ()> + 'static) {
        let (work, handle) = abortable(work);
        self.0.set_value(Some(AbortOnDrop(handle)));
        wasm_bindgen_futures::spawn_local(work.map(drop));
    }

    pub fn cancel(self) {
        self.0.set_value(None);
    }
}
