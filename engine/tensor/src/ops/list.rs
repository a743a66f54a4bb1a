//! A list of tensors of one shape, held as their stack. Until the first is written, that shape is
//! not known, and the stack is one of empty vectors.

use super::prelude::*;
use crate::Index;

/// From a list, an item and perhaps an index, it gives the list with room for the item there.
struct MakeRoom {
    may_grow: bool,
}

impl Op for MakeRoom {
    fn name(&self) -> &str {
        "TensorListResize"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.expect_dtype(1, inputs.dtype(0))?;
        for index in 2..inputs.tensors.len() {
            inputs.dtype_where(index, DType::is_integer)?;
            inputs.dims::<0>(index)?;
        }
        Ok(vec![Spec::new(inputs.dtype(0), Shape::Dynamic)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (list, item, size) = (&call.inputs[0], &call.inputs[1], rows(&call.inputs[0]));
        let with_rows = |count: usize| [&[count], item.shape()].concat();
        let Some(index) = call.inputs.get(2).and_then(Array::item_i64) else {
            let zeros =
                (list.shape() == [size, 0]).then(|| Array::zeros(call.dtype(), &with_rows(size)));
            return Ok(vec![zeros.unwrap_or_else(|| list.clone())]);
        };
        let needed = usize::try_from(index).ok().filter(|&index| self.may_grow || index < size);
        let needed = needed.map(|index| size.max(index.saturating_add(1))).ok_or_else(|| {
            let message =
                format!("Trying to modify element {index} in a list with {size} elements.");
            Error::invalid(call.op, message)
        })?;
        if list.element_count() == 0 {
            return Ok(vec![Array::zeros(call.dtype(), &with_rows(needed))]);
        }
        if list.shape() != with_rows(size) {
            return Err(Error::NotEmulated(
                "a `TensorArray` of tensors that differ in shape".into(),
            ));
        }
        if needed == size {
            return Ok(vec![list.clone()]);
        }
        let more = Array::zeros(call.dtype(), &with_rows(needed - size));
        Ok(vec![Array::join(&[list.clone(), more], 0, &with_rows(needed))?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let inputs = [backward.incoming(), &backward.inputs[0]];
        Ok(vec![Some(rt.apply_one(Rc::new(ShrinkLike), &inputs)?)])
    }
}

fn rows(list: &Array) -> usize {
    list.shape().first().copied().unwrap_or_default()
}

/// As much of the first list as the second has room for.
struct ShrinkLike;

impl Op for ShrinkLike {
    fn name(&self) -> &str {
        "TensorListResize"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![inputs.tensors[1].spec().clone()])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (list, like) = (&call.inputs[0], &call.inputs[1]);
        Ok(vec![if like.element_count() == 0 {
            like.clone()
        } else {
            list.narrow(0, 0, rows(like))?
        }])
    }
}

impl Runtime {
    /// A list of `size` tensors, of which none is written yet.
    pub fn new_list(&self, dtype: DType, size: &Tensor) -> Result<Tensor> {
        let shape = self.stack(&[size.clone(), self.scalar_like(0.0, size)], 0)?;
        self.fill(&shape, &self.scalar(dtype, 0.0))
    }

    /// The list as a stack. If nothing has been written, its items are zeros like `like`.
    pub fn list_of(&self, list: &Tensor, like: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(MakeRoom { may_grow: false }), &[list, like])
    }

    /// The list with `item` at `index`. What has not been written is zeros.
    pub fn list_with(
        &self,
        list: &Tensor,
        index: &Tensor,
        item: &Tensor,
        may_grow: bool,
    ) -> Result<Tensor> {
        let roomy = self.apply_one(Rc::new(MakeRoom { may_grow }), &[list, item, index])?;
        self.slice_update(&roomy, &[Index::At(index.clone().into())], item)
    }
}
