//! Posts a reply.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::MessagePort;

pub fn post(port: &MessagePort, reply: &impl Serialize) {
    let message = reply.serialize(&Serializer::json_compatible());
    let posted = port.post_message(&message.expect_throw("a reply is plain data"));
    posted.expect_throw("plain data can be posted");
}
