//! Starts workers from the builds of the engine, which `app/client/engine.ts` loads.

use futures::{
    StreamExt,
    channel::mpsc::{self, UnboundedReceiver},
};
use gloo::events::EventListener;
use js_sys::{Array, Object, Promise, Reflect};
use tpulab_protocol::{Reply, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ErrorEvent, MessageChannel, MessageEvent, MessagePort, WorkerOptions};

#[wasm_bindgen(module = "tpulab-engine")]
extern "C" {
    fn load(build: &str) -> Promise;
    #[wasm_bindgen(js_name = isLoaded)]
    fn is_loaded(build: &str) -> bool;
}

#[wasm_bindgen]
extern "C" {
    type Assets;

    #[wasm_bindgen(method, getter)]
    fn module(this: &Assets) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn script(this: &Assets) -> String;
}

/// Why the engine gave no answer. It is never the fault of the user's program.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure(pub String);

impl From<JsValue> for Failure {
    fn from(thrown: JsValue) -> Failure {
        match thrown.dyn_ref::<js_sys::Error>() {
            Some(error) => Failure(error.message().into()),
            None => Failure(format!("{thrown:?}")),
        }
    }
}

/// The engine comes in two builds, so that the first finding waits only for the small one. The
/// other also checks, and gives findings their fixes.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Check,
    Run,
}

impl Build {
    fn name(self) -> &'static str {
        match self {
            Build::Check => "check",
            Build::Run => "run",
        }
    }

    async fn assets(self) -> Result<Assets, Failure> {
        Ok(JsFuture::from(load(self.name())).await?.unchecked_into())
    }

    /// Whether it could be loaded. If not, the worker that needs it will say why.
    pub async fn preload(self) -> bool {
        self.assets().await.is_ok()
    }

    pub fn is_loaded(self) -> bool {
        is_loaded(self.name())
    }
}

/// Dropping it ends the worker, whatever it is doing.
pub struct Worker {
    thread: web_sys::Worker,
    assets: Assets,
}

impl Worker {
    /// `name` is what the browser's developer tools call the worker.
    pub async fn start(build: Build, name: &str) -> Result<Worker, Failure> {
        let assets = build.assets().await?;
        let options = WorkerOptions::new();
        options.set_name(name);
        Ok(Worker {
            thread: web_sys::Worker::new_with_options(&assets.script(), &options)?,
            assets,
        })
    }

    pub fn ask(&self, request: &Request) -> Result<Replies, Failure> {
        let channel = MessageChannel::new()?;
        let envelope = Object::new();
        let request = serde_wasm_bindgen::to_value(request).map_err(JsValue::from)?;
        Reflect::set(&envelope, &"module".into(), &self.assets.module())?;
        Reflect::set(&envelope, &"request".into(), &request)?;
        self.thread.post_message_with_transfer(&envelope, &Array::of1(&channel.port2()))?;
        Ok(Replies::new(channel.port1(), &self.thread))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.thread.terminate();
    }
}

/// The replies to one request. Dropping it discards any that are still to come.
pub struct Replies {
    queue: UnboundedReceiver<Result<JsValue, Failure>>,
    port: MessagePort,
    _listeners: [EventListener; 2],
}

impl Replies {
    fn new(port: MessagePort, thread: &web_sys::Worker) -> Replies {
        let (replies, queue) = mpsc::unbounded();
        let failures = replies.clone();
        let on_message = EventListener::new(&port, "message", move |event| {
            let _ = replies.unbounded_send(Ok(event.unchecked_ref::<MessageEvent>().data()));
        });
        let on_error = EventListener::new(thread, "error", move |event| {
            let message = event.dyn_ref().map(ErrorEvent::message);
            let message = message.unwrap_or_else(|| "the worker could not start".into());
            let _ = failures.unbounded_send(Err(Failure(message)));
        });
        port.start();
        Replies { queue, port, _listeners: [on_message, on_error] }
    }

    pub async fn next(&mut self) -> Result<JsValue, Failure> {
        self.queue.next().await.unwrap_or_else(|| Err(Failure("the worker has gone".into())))
    }
}

pub fn parse(message: JsValue) -> Result<Reply, Failure> {
    serde_wasm_bindgen::from_value(message).map_err(|error| Failure(error.to_string()))
}

impl Drop for Replies {
    fn drop(&mut self) {
        self.port.close();
    }
}
