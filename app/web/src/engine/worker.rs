//! Loads each build of the engine once, and starts any number of workers from it.

use std::rc::Rc;

use futures::{
    FutureExt, StreamExt,
    channel::mpsc::{self, UnboundedReceiver},
    future::{LocalBoxFuture, Shared, try_join},
};
use gloo::{
    events::EventListener,
    file::{Blob, ObjectUrl},
    net::http,
};
use js_sys::{Array, Object, Reflect, Uint8Array, WebAssembly};
use leptos::prelude::{GetValue, LocalStorage, ReadValue, StoredValue, WriteValue};
use tpulab_protocol::{Reply, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ErrorEvent, MessageChannel, MessageEvent, MessagePort, WorkerOptions};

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

struct Assets {
    module: JsValue,
    /// A blob URL, because a worker cannot start from a script of another origin.
    script: ObjectUrl,
}

type Loading = Shared<LocalBoxFuture<'static, Result<Rc<Assets>, Failure>>>;

/// The engine comes in two builds, so that the first finding waits only for the small one. The
/// other also checks, and gives findings their fixes.
#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Check,
    Run,
}

impl Build {
    fn folder(self) -> &'static str {
        match self {
            Build::Check => "",
            Build::Run => "run/",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Engine {
    site_url: StoredValue<String>,
    loadings: StoredValue<[Option<Loading>; 2], LocalStorage>,
}

impl Engine {
    /// `site_url` is the folder of the built site, with its last slash.
    pub fn new(site_url: String) -> Engine {
        let loadings = StoredValue::new_local([None, None]);
        Engine { site_url: StoredValue::new(site_url), loadings }
    }

    /// Another file of the site.
    pub async fn download(self, file: &str) -> Result<Vec<u8>, Failure> {
        download(&self.site_url.get_value(), file).await
    }

    /// A failure is not kept, so that the next try downloads again.
    async fn assets(self, build: Build) -> Result<Rc<Assets>, Failure> {
        let start = || load(self.site_url.get_value(), build).boxed_local().shared();
        let loading = self.loadings.write_value()[build as usize].get_or_insert_with(start).clone();
        loading.await.inspect_err(|_| self.loadings.write_value()[build as usize] = None)
    }

    /// Whether the build could be loaded. If not, the worker that needs it will say why.
    pub async fn preload(self, build: Build) -> bool {
        self.assets(build).await.is_ok()
    }

    /// The best build that a check need not wait for.
    pub fn best_for_checks(self) -> Build {
        let run = &self.loadings.read_value()[Build::Run as usize];
        if matches!(run.as_ref().and_then(Shared::peek), Some(Ok(_))) {
            Build::Run
        } else {
            Build::Check
        }
    }

    /// `name` is what the browser's developer tools call the worker.
    pub async fn start_worker(self, build: Build, name: &str) -> Result<Worker, Failure> {
        let assets = self.assets(build).await?;
        let options = WorkerOptions::new();
        options.set_name(name);
        Ok(Worker { thread: web_sys::Worker::new_with_options(&assets.script, &options)?, assets })
    }
}

async fn load(site_url: String, build: Build) -> Result<Rc<Assets>, Failure> {
    let folder = build.folder();
    let [wasm, script] = ["engine.wasm", "worker.js"].map(|file| format!("{folder}{file}"));
    let (wasm, script) = try_join(download(&site_url, &wasm), download(&site_url, &script)).await?;
    let module = JsFuture::from(WebAssembly::compile(&Uint8Array::from(&*wasm))).await?;
    let script = Blob::new_with_options(&*script, Some("text/javascript")).into();
    Ok(Rc::new(Assets { module, script }))
}

async fn download(site_url: &str, file: &str) -> Result<Vec<u8>, Failure> {
    let failure =
        |cause: String| Failure(format!("{file} did not load ({cause}); reload the page"));
    let response = http::Request::get(&format!("{site_url}{file}")).send().await;
    let response = response.map_err(|error| failure(error.to_string()))?;
    if !response.ok() {
        return Err(failure(format!("status {}", response.status())));
    }
    response.binary().await.map_err(|error| failure(error.to_string()))
}

/// Dropping it ends the worker, whatever it is doing.
pub struct Worker {
    thread: web_sys::Worker,
    assets: Rc<Assets>,
}

impl Worker {
    pub fn ask(&self, request: &Request) -> Result<Replies, Failure> {
        let channel = MessageChannel::new()?;
        let envelope = Object::new();
        let request = serde_wasm_bindgen::to_value(request).map_err(JsValue::from)?;
        Reflect::set(&envelope, &"module".into(), &self.assets.module)?;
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
    queue: UnboundedReceiver<Result<Reply, Failure>>,
    port: MessagePort,
    _listeners: [EventListener; 2],
}

impl Replies {
    fn new(port: MessagePort, thread: &web_sys::Worker) -> Replies {
        let (replies, queue) = mpsc::unbounded();
        let failures = replies.clone();
        let on_message = EventListener::new(&port, "message", move |event| {
            let reply =
                serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data());
            let _ = replies.unbounded_send(reply.map_err(|error| Failure(error.to_string())));
        });
        let on_error = EventListener::new(thread, "error", move |event| {
            let message = event.dyn_ref().map(ErrorEvent::message);
            let message = message.unwrap_or_else(|| "the worker could not start".into());
            let _ = failures.unbounded_send(Err(Failure(message)));
        });
        port.start();
        Replies { queue, port, _listeners: [on_message, on_error] }
    }

    pub async fn next(&mut self) -> Result<Reply, Failure> {
        self.queue.next().await.unwrap_or_else(|| Err(Failure("the worker has gone".into())))
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        self.port.close();
    }
}
