//! Python's iterators over datasets, and what a check knows of their elements.

use std::rc::Rc;

use tpulab_python::{BoxFuture, ClassDef, Iterate, Next, Value, Vm};
use tpulab_tensor::{Dim, Shape, Spec, Tensor};

use super::{DISTRIBUTED_ITERATOR, Dataset, Source};
use crate::{Out, Tf};

/// Turns one of an element's tensors into what the program sees.
pub(super) type Present = Box<dyn Fn(&Tf, &Tensor) -> Out<Value>>;

struct Elements {
    dataset: Rc<Dataset>,
    present: Present,
    /// A check gives elements the sizes that they have in eager code, not those of their spec.
    is_concrete: bool,
}

impl Dataset {
    pub(crate) fn iterator(
        self: &Rc<Self>,
        tf: &Tf,
        class: &'static ClassDef,
        present: Present,
    ) -> Out<Value> {
        self.announce(tf)?;
        let dataset = self.clone();
        if !tf.is_check() {
            return Source { class, dataset, present, replicas: None, on_step: None }.open(tf);
        }
        let is_concrete = !std::ptr::eq(class, &DISTRIBUTED_ITERATOR);
        Ok(Value::iterator(Elements { dataset, present, is_concrete }))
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
        let fetched = self.dataset.element.to_value(&tf.vm, |like| {
            let tf = tf.at(tpulab_events::span_of(like.dtype_origin()));
            let is_concrete = self.is_concrete && !tf.is_tracing();
            let spec = if is_concrete { self.concrete(like) } else { like.spec().clone() };
            (self.present)(&tf, &tf.opaque_op("IteratorGetNext", &[], spec)?)
        });
        fetched.map(Next::Unknown)
    }
}

impl Iterate for Elements {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        let tf = Tf::new(vm);
        Box::pin(std::future::ready(tf.settle(self.advance(&tf))))
    }
}
