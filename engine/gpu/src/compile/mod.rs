//! Turns a [`Flow`] into dispatches over one buffer. Knows nothing of tensors or of wgpu.

mod fusion;
mod layout;
mod shader;

use self::{
    fusion::Role,
    shader::{Place, Shader, Store, Writer},
};
use crate::{
    cause::{Cause, Result},
    flow::{Flow, Id, Source},
};
pub use layout::Layout;

/// How many words a dispatch can see, as in `prelude.wgsl`.
pub const VISIBLE_WORDS: usize = 4096;
/// A dispatch's words begin at a multiple of this, which suits every device.
const WORD_ALIGNMENT: usize = 64;
/// Enough for a weight and its optimizer's slots, which share most of their terms.
const STORES_PER_DISPATCH: usize = 4;
const MOST_DISPATCHES: usize = 4096;

pub struct Dispatch {
    pub shader: String,
    pub groups: usize,
    /// Where its words begin in [`Program::words`], in a step that reads each bank.
    pub words: [usize; 2],
}

pub struct Program {
    pub dispatches: Vec<Dispatch>,
    pub words: Vec<u32>,
    pub layout: Layout,
    /// The most loop iterations that a lane makes in one dispatch.
    pub laps: usize,
}

pub fn compile(flow: &Flow) -> Result<Program> {
    let roles = fusion::roles(flow);
    let shaders = shaders(flow, &roles);
    if shaders.len() > MOST_DISPATCHES || shaders.iter().any(|it| it.words.len() > VISIBLE_WORDS) {
        return Err(Cause::Limit(format!("the step has too many ops ({})", flow.values.len())));
    }
    let layout = Layout::new(flow, &roles, &shaders);
    let mut words = Vec::new();
    let dispatch = |shader: Shader| {
        let starts = [0, 1].map(|bank| {
            let start = words.len();
            words.extend(shader.words.iter().map(|&word| layout.resolve(flow, word, bank)));
            words.resize(words.len().next_multiple_of(WORD_ALIGNMENT), 0);
            start
        });
        Dispatch { shader: shader.text, groups: shader.groups, words: starts }
    };
    let dispatches = shaders.into_iter().map(dispatch).collect();
    words.resize(words.len() + VISIBLE_WORDS, 0);
    let laps = flow.values.iter().filter_map(|value| match &value.source {
        Source::Kernel(kernel) => Some(kernel.laps),
        _ => None,
    });
    Ok(Program { dispatches, words, layout, laps: laps.max().unwrap_or(0) })
}

fn shaders(flow: &Flow, roles: &[Role]) -> Vec<Shader> {
    let write = |stores: Vec<Store>, making: Option<Id>| -> Vec<Shader> {
        let alike = stores.chunk_by(|a, b| flow.count(a.value) == flow.count(b.value));
        let groups = alike.flat_map(|alike| alike.chunks(STORES_PER_DISPATCH));
        groups.map(|stores| Writer::new(flow, roles, making).stores(stores)).collect()
    };
    let mut shaders = Vec::new();
    for (id, value) in flow.values.iter().enumerate() {
        let place = Place::Value(id);
        match (roles[id], &value.source) {
            (Role::Finishes(head), _) => {
                if let Source::Kernel(kernel) = &flow.values[head].source {
                    shaders.push(Writer::new(flow, roles, Some(id)).kernel(head, kernel, id));
                }
            }
            (Role::Stored, Source::Join(parts)) => {
                shaders.extend(write(side_by_side(flow, parts, place), None));
            }
            (Role::Stored, _) => shaders.extend(write(side_by_side(flow, &[id], place), Some(id))),
            _ => {}
        }
    }
    let update = |&(variable, value)| Store { value, place: Place::Updated(variable), offset: 0 };
    let results = flow.updates.iter().map(update);
    let results = results.chain(side_by_side(flow, &flow.outputs, Place::Outputs));
    shaders.extend(write(results.collect(), None));
    shaders
}

fn side_by_side(flow: &Flow, values: &[Id], place: Place) -> Vec<Store> {
    let store = |end: &mut usize, &value: &Id| {
        let offset = std::mem::replace(end, *end + flow.count(value));
        Some(Store { value, place, offset })
    };
    values.iter().scan(0, store).collect()
}
