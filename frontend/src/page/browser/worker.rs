//! The Web Worker that reviews games and makes puzzles.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WorkerOptions, WorkerType};
use yew::Callback;

use crate::{app::Action, shell::JobId};

/// A worker that starts on first use, and again after it has failed.
#[derive(Default)]
pub struct Worker(Option<Running>);

struct Running {
    worker: web_sys::Worker,
    /// The jobs that have no answer yet, oldest first. It is `None` once the worker has failed.
    pending: Rc<RefCell<Option<VecDeque<JobId>>>>,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// Downloads the worker ahead of need, so that it is there even if the relay then goes away.
    pub fn warm_up(&mut self, on_action: &Callback<Action>) {
        if self.0.is_none() {
            self.0 = Running::start(on_action);
        }
    }

    pub fn send(&mut self, id: JobId, job: &str, on_action: &Callback<Action>) {
        self.0.take_if(|running| running.pending.borrow().is_none());
        self.warm_up(on_action);
        match &self.0 {
            Some(running) if running.worker.post_message(&job.into()).is_ok() => {
                running.pending.borrow_mut().get_or_insert_default().push_back(id);
            }
            _ => on_action.emit(Action::Computed(id, String::new())),
        }
    }
}

impl Running {
    fn start(on_action: &Callback<Action>) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options("worker.js", &options).ok()?;
        let pending = Rc::new(RefCell::new(Some(VecDeque::new())));
        let listen = |name| {
            let pending = Rc::clone(&pending);
            let on_action = on_action.clone();
            EventListener::new(&worker, name, move |event| {
                let answer = event.dyn_ref::<MessageEvent>().and_then(|it| it.data().as_string());
                let answer = answer.unwrap_or_default();
                // A failure is the answer to every job, because the worker is then replaced.
                let answered = if answer.is_empty() {
                    pending.take().unwrap_or_default()
                } else {
                    pending.borrow_mut().iter_mut().filter_map(VecDeque::pop_front).collect()
                };
                for id in answered {
                    on_action.emit(Action::Computed(id, answer.clone()));
                }
            })
        };
        Some(Self { _listeners: ["message", "error"].map(listen), worker, pending })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
