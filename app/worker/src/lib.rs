//! The engine, as a web worker: it answers each request on the port that came with it.
#![cfg(target_arch = "wasm32")]

#[cfg(feature = "run")]
mod classroom;
#[cfg(feature = "run")]
mod exercise;
mod port;
#[cfg(feature = "run")]
mod run;

use tpulab_engine::{self as engine, AfterSetup, InputError};
use tpulab_protocol::{Document, Reply, Request};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

#[wasm_bindgen(start)]
fn start() {
    // Otherwise the page would learn nothing of a panic but "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
pub async fn answer(request: JsValue, port: MessagePort) -> Result<(), JsValue> {
    let request = match serde_wasm_bindgen::from_value(request.clone()) {
        Ok(request) => request,
        #[cfg(feature = "run")]
        Err(_) if let Ok(request) = serde_wasm_bindgen::from_value(request) => {
            port::post(&port, &exercise::reply_to(request).await);
            return Ok(());
        }
        Err(error) => return Err(error.into()),
    };
    let reply = match reply_to(request, &port).await {
        Ok(reply) => reply,
        Err(InputError::Target(error)) => Reply::BadTarget(error.to_string()),
        Err(error) => Reply::BadInput(error.to_string()),
    };
    port::post(&port, &reply);
    Ok(())
}

#[cfg_attr(not(feature = "run"), expect(unused_variables))]
async fn reply_to(request: Request, port: &MessagePort) -> Result<Reply, InputError> {
    Ok(match request {
        Request::Check(Document { path, source, settings, setup }) => {
            Reply::Checked(engine::check_in(&AfterSetup(&setup), &path, &source, &settings)?)
        }
        #[cfg(not(feature = "run"))]
        Request::Run(_) | Request::Hover(..) | Request::Fix(..) => {
            Reply::BadInput("this engine only checks".into())
        }
        #[cfg(feature = "run")]
        Request::Run(job) => Reply::Finished(run::run(job, port).await?),
        #[cfg(feature = "run")]
        Request::Hover(Document { path, source, settings, setup }, at) => {
            Reply::Hovered(engine::hover_in(&AfterSetup(&setup), &path, &source, &settings, at))
        }
        Request::Cells(source) => Reply::Cells(engine::notebook_cells(&source)?),
        #[cfg(feature = "run")]
        Request::Fix(Document { path, source, .. }, fix) => {
            Reply::Fixed(engine::apply_fix(&path, &source, &fix)?)
        }
        Request::Decode(log) => Reply::Decoded(engine::explain_log(&log)),
    })
}
