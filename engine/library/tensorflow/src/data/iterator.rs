//! Python's iterators over datasets.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{BoxFuture, Iterate, Next, Value, Vm};
use tpulab_tensor::{Dim, Shape, Spec, Tensor};

use super::{Dataset, Stream};
use crate::{Out, Tf, lacks};

/// Turns one of an element's tensors into what the program sees.
type Present = Box<dyn Fn(&Tf, &Tensor) -> Out<Value>>;

struct Elements {
    dataset: Rc<Dataset>,
    /// A check never reads it, so it need not roll back.
    stream: RefCell<Stream>,
    present: Present,
    /// A check gives elements the sizes that they have in eager code, not those of their spec.
    is_concrete: bool,
}

impl Dataset {
    pub(crate) fn iterator(
        self: &Rc<Self>,
        tf: &Tf,
        is_concrete: bool,
        present: Present,
    ) -> Out<Value> {
        self.announce(tf)?;
        Ok(Value::iterator(Elements {
            dataset: self.clone(),
            stream: Stream::new(self).into(),
            present,
            is_concrete,
        }))
    }
}

impl Elements {
    /// An eager tensor has no dynamic sizes. Its first is that of a full batch, as all but the last are.
    fn concrete(&self, like: &Tensor) -> Spec {
        let rows = self
            .dataset
            .pipeline()
            .batching
            .map(|batching| batching.samples.unwrap_or(u64::MAX).min(batching.size));
        let size = |(axis, &dim): (usize, &Dim)| match dim {
            Dim::Dynamic => {
                rows.filter(|_| axis == 0).map_or(Dim::Opaque, |rows| Dim::Known(rows as i64))
            }
            dim => dim,
        };
        let dims =
            like.shape().dims().map(|dims| dims.iter().enumerate().map(size).collect::<Vec<_>>());
        Spec::new(like.dtype(), dims.map_or(Shape::Opaque, Shape::from))
    }

    fn advance(&self, tf: &Tf) -> Out<Next> {
        let element = &self.dataset.element;
        if tf.is_check() {
            let fetched = element.to_value(&tf.vm, |like| {
                let tf = tf.at(tpulab_events::span_of(like.dtype_origin()));
                (self.present)(
                    &tf,
                    &tf.opaque_op(
                        "IteratorGetNext",
                        &[],
                        if self.is_concrete && !tf.is_tracing() {
                            self.concrete(like)
                        } else {
                            like.spec().clone()
                        },
                    )?,
                )
            });
            return fetched.map(Next::Unknown);
        }
        if tf.is_tracing() {
            return Err(lacks("reading a dataset inside a `tf.function`"));
        }
        let Some(tensors) = self.stream.borrow_mut().next_tensors(tf)? else {
            return Ok(Next::Done);
        };
        super::packing::unpack(tf, element, tensors, &self.present).map(Next::Item)
    }
}

impl Iterate for Elements {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        let tf = Tf::new(vm);
        Box::pin(std::future::ready(tf.settle(self.advance(&tf))))
    }
}
