//! An array's mutable memory, and the views that share it.

use std::cell::RefCell;

use tpulab_python::{Join, Slot, State};
use tpulab_tensor::Runtime;

use crate::{NDARRAY, context::data, convert::python_items, prelude::*, runtime};

/// Always `Some` while the evaluation lasts.
#[derive(Clone, Default)]
struct Contents(Option<Tensor>);

impl State for Contents {
    fn join(self, other: Contents, join: &Join) -> Contents {
        Contents(match (self.0, other.0) {
            (Some(first), Some(second)) if first.id() != second.id() => {
                let shape = Some(first.shape()).filter(|&shape| shape == second.shape());
                Some(
                    Numpy::new(join.vm)
                        .opaque_like(&first, shape.cloned().unwrap_or(Shape::Opaque)),
                )
            }
            (first, second) => first.or(second),
        })
    }
}

/// How a view's elements come from those of the array that it was taken from.
#[derive(Clone)]
pub(crate) enum Step {
    Slice(Vec<Index>),
    /// The order of the axes.
    Transpose(Vec<i64>),
    Reshape(Vec<i64>),
    /// A reshape that NumPy does by a view or by a copy, depending on strides that are not kept.
    /// It holds the id of the memory's tensor at the time.
    ReshapeOrCopy(Vec<i64>, u64),
    /// A check knows only the shape of the result.
    Opaque(Shape),
}

impl Step {
    fn keeps_contiguity(&self) -> bool {
        let is_run = |item: &Index| matches!(item, Index::Range { step: None, .. });
        let is_whole = |item: &Index| match item {
            Index::Range { start, stop, step } => [start, stop, step].iter().all(|b| b.is_none()),
            other => matches!(other, Index::NewAxis | Index::Ellipsis),
        };
        match self {
            Step::Slice(items) => {
                let mut rest = items.iter().skip_while(|item| matches!(item, Index::At(_)));
                rest.next().is_none_or(|item| is_run(item) || is_whole(item)) && rest.all(is_whole)
            }
            other => matches!(other, Step::Reshape(_)),
        }
    }

    fn apply(&self, rt: &Runtime, x: &Tensor) -> Res<Tensor> {
        match self {
            Step::Slice(items) => rt.slice(x, items),
            Step::Transpose(order) => rt.transpose(x, Some(order)),
            Step::Reshape(shape) | Step::ReshapeOrCopy(shape, _) => rt.reshape_to(x, shape),
            Step::Opaque(shape) => {
                let here = rt.site();
                rt.set_site(x.dtype_origin());
                let result = rt.abstract_tensor(Spec::new(x.dtype(), shape.clone()));
                rt.set_site(here);
                Ok(result)
            }
        }
        .or_raise()
    }

    /// `whole` with `part` in the place of what this step takes from it.
    fn put_back(&self, np: &Numpy, whole: &Tensor, part: &Tensor) -> Res<Tensor> {
        if whole.data().is_none() || part.data().is_none() {
            return Ok(np.opaque_like(whole, whole.shape().clone()));
        }
        match self {
            Step::Slice(items) => np.slice_update(whole, items, part),
            Step::Transpose(order) => {
                let mut inverse: Vec<i64> = (0..order.len() as i64).collect();
                inverse.sort_by_key(|&axis| order.get(axis as usize));
                np.transpose(part, Some(&inverse))
            }
            _ => np.reshape_like(part, whole),
        }
        .or_raise()
    }
}

struct View {
    rt: Rc<Runtime>,
    steps: Vec<Step>,
    /// The id of the memory's tensor when it was last read, and what that gave.
    last_read: RefCell<(u64, Tensor)>,
}

/// The payload of an ndarray or a NumPy scalar.
pub(crate) struct NdArray {
    memory: Rc<Slot<Contents>>,
    view: Option<View>,
    pub objects: Objects,
    pub is_scalar: bool,
}

fn ambiguous_view() -> Signal {
    not_emulated("writing to memory that a reshaped, non-contiguous NumPy array may share")
}

impl NdArray {
    pub fn new(tensor: Tensor, objects: Objects) -> NdArray {
        let memory = Rc::new(Slot::new(Contents(Some(tensor))));
        NdArray { memory, view: None, objects, is_scalar: false }
    }

    pub fn scalar(tensor: Tensor) -> NdArray {
        NdArray { is_scalar: true, ..NdArray::new(tensor, Objects::default()) }
    }

    fn whole(&self) -> Res<Tensor> {
        self.memory.get().0.ok_or(Signal::Unknown)
    }

    fn steps(&self) -> &[Step] {
        self.view.as_ref().map_or(&[], |view| &view.steps)
    }

    /// The dtype and the shape, without computing a view.
    pub fn spec(&self) -> Res<Spec> {
        match &self.view {
            Some(view) => Ok(view.last_read.borrow().1.spec().clone()),
            None => Ok(self.whole()?.spec().clone()),
        }
    }

    pub fn read(&self) -> Res<Tensor> {
        if self.objects == Objects::Mixed {
            return Err(not_emulated("computing with a NumPy array of dtype `object`"));
        }
        self.read_as_numbers()
    }

    /// Reads an object array too, for a cast.
    pub fn read_as_numbers(&self) -> Res<Tensor> {
        let whole = self.whole()?;
        let Some(view) = &self.view else { return Ok(whole) };
        let (read_from, last) = view.last_read.borrow().clone();
        if read_from == whole.id() {
            return Ok(last);
        }
        let _eager = view.rt.eagerly();
        let tensor = view.steps.iter().try_fold(whole.clone(), |x, step| match step {
            Step::ReshapeOrCopy(_, taken_from) if *taken_from != whole.id() => {
                Err(ambiguous_view())
            }
            _ => step.apply(&view.rt, &x),
        })?;
        view.last_read.replace((whole.id(), tensor.clone()));
        Ok(tensor)
    }

    /// Reads an object array too, in a run, for what only moves or shows the elements.
    pub fn read_cells(&self, vm: &Vm) -> Res<Tensor> {
        if vm.is_check() { self.read() } else { self.read_as_numbers() }
    }

    /// Replaces the elements with those of `tensor`, which has this array's dtype and shape.
    pub fn write(&self, np: &Numpy, tensor: Tensor) -> Res<()> {
        let is_ambiguous = self.steps().iter().any(|step| matches!(step, Step::ReshapeOrCopy(..)));
        if is_ambiguous && Rc::strong_count(&self.memory) > 1 {
            return Err(ambiguous_view());
        }
        let whole = self.whole()?;
        let mut sources = vec![whole.clone()];
        for (position, step) in self.steps().iter().enumerate().rev().skip(1).rev() {
            sources.push(step.apply(np, &sources[position])?);
        }
        let mut updated = tensor.clone();
        for (step, source) in self.steps().iter().zip(&sources).rev() {
            updated = step.put_back(np, source, &updated)?;
        }
        // A write changes neither the dtype nor the place that is to blame for it.
        let updated = np.inheriting(&whole, || match updated.data() {
            Some(data) => np.constant(data.clone()),
            None => np.abstract_tensor(whole.spec().clone()),
        });
        if let Some(view) = self.view.as_ref().filter(|_| is_ambiguous) {
            view.last_read.replace((updated.id(), tensor));
        }
        self.memory.set(np.vm, Contents(Some(updated)));
        Ok(())
    }

    /// An ndarray that shares this one's memory.
    pub fn view(&self, np: &Numpy, step: Step) -> Res<Value> {
        let tensor = step.apply(np, &self.read_as_numbers()?)?;
        if self.is_scalar {
            return Ok(np.array(tensor));
        }
        crate::shape::check_rank(tensor.rank().unwrap_or(0))?;
        np.vm.spend(self.steps().len() as u64)?;
        let view = View {
            rt: runtime(np.vm),
            steps: [self.steps(), &[step]].concat(),
            last_read: RefCell::new((self.whole()?.id(), tensor)),
        };
        let (memory, objects) = (self.memory.clone(), self.objects);
        Ok(np.vm.object(&NDARRAY, NdArray { memory, view: Some(view), objects, is_scalar: false }))
    }

    /// A view of the same elements under `shape`.
    pub fn reshaped(&self, np: &Numpy, shape: Shape) -> Res<Value> {
        let own = self.spec()?.shape;
        let known = shape.dims().and_then(|dims| dims.iter().map(|dim| dim.known()).collect());
        let Some(lengths) = known.filter(|_| own.is_fully_known()) else {
            return self.view(np, Step::Opaque(shape));
        };
        let without_ones = |shape: &Shape| -> Vec<Dim> {
            let dims = shape.dims().unwrap_or_default();
            dims.iter().copied().filter(|&dim| dim != Dim::Known(1)).collect()
        };
        let is_view = self.steps().iter().all(Step::keeps_contiguity)
            || without_ones(&own) == without_ones(&shape);
        let step = match is_view {
            true => Step::Reshape(lengths),
            false if np.vm.is_check() => Step::Opaque(shape),
            false => Step::ReshapeOrCopy(lengths, self.whole()?.id()),
        };
        self.view(np, step)
    }

    pub fn forget_shape(&self, vm: &Vm) {
        if let Ok(whole) = self.whole() {
            let forgotten = Numpy::new(vm).opaque_like(&whole, Shape::Opaque);
            self.memory.set(vm, Contents(Some(forgotten)));
        }
    }

    /// The only element, as Python's own number or string.
    pub fn item(&self) -> Res<Value> {
        let tensor = self.read()?;
        match tensor.shape().element_count() {
            Some(1) | None => Ok(python_items(data(&tensor)?, self.objects)?.remove(0)),
            _ => Err(type_error("only length-1 arrays can be converted to Python scalars")),
        }
    }
}

impl Payload for NdArray {
    fn scalar(&self) -> Option<Res<Value>> {
        self.spec().ok()?.shape.rank().is_none_or(|rank| rank == 0).then(|| self.item())
    }

    fn sequence(&self, vm: &Vm) -> Option<Res<Vec<Value>>> {
        let rows = |length: i64| {
            vm.reserve(length as u64, 16 * size_of::<Value>())?;
            let np = Numpy::new(vm);
            (0..length).map(|row| self.basic_item(&np, vec![Index::at(row)])).collect()
        };
        let shape = self.spec().ok()?.shape;
        (shape.rank() != Some(0)).then(|| rows(shape.dim(0).known().ok_or(Signal::Unknown)?))
    }

    fn key(&self) -> Option<Res<Value>> {
        Some(match self.is_scalar {
            true => self.item(),
            false if self.spec().ok()?.shape.rank().is_none() => Err(Signal::Unknown),
            false => Err(type_error("unhashable type: 'numpy.ndarray'")),
        })
    }

    fn forget(&self, vm: &Vm) {
        if let Ok(whole) = self.whole()
            && !self.is_scalar
            && (whole.data().is_some() || whole.partial_value().is_some())
        {
            let forgotten = Numpy::new(vm).opaque_like(&whole, whole.shape().clone());
            self.memory.set(vm, Contents(Some(forgotten)));
        }
    }
}
