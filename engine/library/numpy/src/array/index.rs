//! Reads a subscript, and the items that it picks.

use tpulab_tensor::Bound;

use super::{NdArray, Step};
use crate::{is_array_like, prelude::*};

/// The items between the brackets.
fn items(index: &Value) -> &[Value] {
    if let Value::Tuple(items) = index { items } else { std::slice::from_ref(index) }
}

/// A subscript of integers, slices, `None` and `...`. `as_tensor` may supply a tensor for any
/// number in it, and a number that a check lacks becomes a scalar without data.
pub fn parse_index(
    vm: &Vm,
    index: &Value,
    as_tensor: &dyn Fn(&Value) -> Option<Tensor>,
) -> Res<Vec<Index>> {
    let bound = |value: &Value| -> Res<Bound> {
        if let Some(tensor) = as_tensor(value) {
            return Ok(tensor.into());
        }
        let unknown = || crate::runtime(vm).abstract_tensor(Spec::new(DType::I32, Vec::new()));
        Ok(vm.if_known(value.to())?.map_or_else(|| unknown().into(), Bound::Fixed))
    };
    let optional = |value: &Value| (!value.is_none()).then(|| bound(value)).transpose();
    let parse = |item: &Value| {
        Ok(match item {
            Value::None => Index::NewAxis,
            Value::Ellipsis => Index::Ellipsis,
            Value::Slice(slice) => Index::Range {
                start: optional(&slice.start)?,
                stop: optional(&slice.stop)?,
                step: optional(&slice.step)?,
            },
            _ => Index::At(bound(item)?),
        })
    };
    items(index).iter().map(parse).collect()
}

pub(super) enum Item {
    Basic(Index),
    /// Integers, or a mask.
    Listed(Tensor),
}

impl Item {
    /// How many of the array's axes it stands for.
    pub fn axes(&self) -> usize {
        match self {
            Item::Basic(Index::NewAxis | Index::Ellipsis) => 0,
            Item::Listed(mask) if mask.dtype() == Some(DType::Bool) => mask.rank().unwrap_or(1),
            _ => 1,
        }
    }
}

pub(super) enum Subscript {
    Basic(Vec<Index>),
    Fancy(Vec<Item>),
    /// A check cannot tell what kind of index it is, or the rank of the array.
    Opaque,
}

impl Numpy<'_> {
    pub(super) fn subscript(&self, index: &Value, shape: &Shape) -> Res<Subscript> {
        let Some(rank) = shape.rank() else { return Ok(Subscript::Opaque) };
        crate::shape::check_rank(items(index).len())?;
        let parsed = items(index).iter().map(|item| self.index_item(item)).collect::<Res<Vec<_>>>();
        let Some(parsed) = self.vm.if_known(parsed)? else { return Ok(Subscript::Opaque) };
        let indexed: usize = parsed.iter().map(Item::axes).sum();
        if indexed > rank {
            return Err(index_error(format!(
                "too many indices for array: array is {rank}-dimensional, but {indexed} were \
                 indexed"
            )));
        }
        let basic = |item: &Item| if let Item::Basic(i) = item { Some(i.clone()) } else { None };
        let all_basic: Option<Vec<Index>> = parsed.iter().map(basic).collect();
        Ok(all_basic.map_or(Subscript::Fancy(parsed), Subscript::Basic))
    }

    fn index_item(&self, item: &Value) -> Res<Item> {
        let invalid = || {
            index_error(
                "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and \
                 integer or boolean arrays are valid indices",
            )
        };
        if matches!(item, Value::Int(_) | Value::Slice(_) | Value::None | Value::Ellipsis) {
            return Ok(Item::Basic(parse_index(self.vm, item, &|_| None)?.remove(0)));
        }
        let listed = self.tensor(item)?;
        match listed.dtype().zip(listed.rank()).ok_or(Signal::Unknown)? {
            (DType::Bool, 0) => Err(not_emulated("a single bool as a NumPy index")),
            (dtype, 0) if dtype.is_integer() => Ok(Item::Basic(Index::At(listed.into()))),
            (dtype, _) if dtype.is_integer() || dtype.is_bool() => Ok(Item::Listed(listed)),
            _ if !is_array_like(item) && listed.shape().element_count() == Some(0) => {
                Ok(Item::Listed(self.astype(&listed, DType::I64)?))
            }
            (_, 1..) if is_array_like(item) => {
                Err(index_error("arrays used as indices must be of integer (or boolean) type"))
            }
            _ => Err(invalid()),
        }
    }

    /// `x[index]`, as a copy.
    pub fn pick(&self, x: &Tensor, index: &Value) -> Res<Tensor> {
        match self.subscript(index, x.shape())? {
            Subscript::Basic(items) => self.slice(x, &items).or_raise(),
            Subscript::Fancy(items) => self.fancy(x, &items),
            Subscript::Opaque => Ok(self.opaque_like(x, Shape::Opaque)),
        }
    }
}

impl NdArray {
    /// A scalar if every axis is given a position, and else a view.
    pub(crate) fn basic_item(&self, np: &Numpy, items: Vec<Index>) -> Res<Value> {
        let is_element = Some(items.len()) == self.spec()?.shape.rank()
            && items.iter().all(|item| matches!(item, Index::At(_)));
        if is_element {
            return Ok(
                np.result_of(np.slice(&self.read_cells(np.vm)?, &items).or_raise()?, self.objects)
            );
        }
        self.view(np, Step::Slice(items))
    }
}

pub(super) fn get_item(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, this) = (Numpy::new(vm), args.this::<NdArray>()?);
    match np.subscript(&args["index"], &this.spec()?.shape)? {
        Subscript::Basic(items) => this.basic_item(&np, items),
        Subscript::Fancy(items) => {
            Ok(np.array_of(np.fancy(&this.read_as_numbers()?, &items)?, this.objects))
        }
        // An array of unknown origin may be a pandas frame, or have named fields.
        Subscript::Opaque if args["index"].as_str().is_some() => Err(Signal::Unknown),
        Subscript::Opaque => this.view(&np, Step::Opaque(Shape::Opaque)),
    }
}
