//! Running futures on the browser's event loop.
//!
//! Each future is boxed first, so that the page holds one copy of the executor's generic code.

use futures_util::{
    FutureExt,
    future::{AbortHandle, abortable},
};

pub fn spawn(future: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(future.boxed_local());
}

/// Runs `future` until it ends or is aborted through the returned handle.
pub fn spawn_abortable(future: impl Future<Output = ()> + 'static) -> AbortHandle {
    let (future, handle) = abortable(future.boxed_local());
    spawn(future.map(drop));
    handle
}
