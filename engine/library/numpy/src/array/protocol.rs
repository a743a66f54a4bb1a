//! An array's attributes, and its conversions and iteration.

use tpulab_python::{BoxFuture, Iterate, Maybe, Next, Property, Slot};

use super::{NdArray, Step, assign::assign, index::get_item};
use crate::{
    Operation, convert::nested_lists, dim_value, dtype::Descriptor, functions::reshape, math,
    prelude::*, print, scalar_types, shape::size, shape_value,
};

fn spec_of(this: &Value) -> Res<Spec> {
    this.to::<Rc<NdArray>>()?.spec()
}

fn dtype_of(this: &Value) -> Res<DType> {
    spec_of(this)?.dtype.ok_or(Signal::Unknown)
}

pub(super) static SHARED: &[Member] = &[
    Member::Property(Property {
        name: "shape",
        get: |vm, this| Ok(shape_value(vm, &spec_of(this)?.shape)),
        set: Some(|vm, this, _| {
            this.to::<Rc<NdArray>>()?.forget_shape(vm);
            Err(not_emulated("assigning to `ndarray.shape`"))
        }),
    }),
    Member::getter("ndim", |_, this| {
        Ok(spec_of(this)?.shape.rank().ok_or(Signal::Unknown)?.into())
    }),
    Member::getter("size", |vm, this| Ok(dim_value(vm, size(&spec_of(this)?.shape)))),
    Member::getter("itemsize", |_, this| Ok(item_size(this)?.into())),
    Member::getter("nbytes", |vm, this| {
        Ok(dim_value(vm, size(&spec_of(this)?.shape).times(Dim::Known(item_size(this)?))))
    }),
    Member::getter("dtype", |vm, this| {
        Ok(Descriptor::new(dtype_of(this)?, this.to::<Rc<NdArray>>()?.objects).value(vm))
    }),
    Member::getter("T", |vm, this| reshape::transposed(&Numpy::new(vm), this, None)),
    function!("astype(self, dtype, *, copy=True)", astype),
    function!("copy(self, !order='C')", |vm, args| {
        let (np, this) = (Numpy::new(vm), args.this::<NdArray>()?);
        let copy = || Ok(np.array_of(this.read_as_numbers()?, this.objects));
        if this.is_scalar { Ok(args[0].clone()) } else { copy() }
    }),
    function!("dot(a, b)", math::linear::dot),
    function!("tolist(self)", |vm, args| {
        let this = args.this::<NdArray>()?;
        nested_lists(vm, &this.read_cells(vm)?, this.objects)
    }),
    function!("item(self)", |_, args| match args.this::<NdArray>()?.item() {
        Err(signal) if signal.is_exception() => {
            Err(value_error("can only convert an array of size 1 to a Python scalar"))
        }
        item => item,
    }),
    function!("__float__(self)", |_, args| Ok(args.this::<NdArray>()?.item()?.to::<f64>()?.into())),
    function!("__int__(self)", async to_int),
    function!("__bool__(self)", async truth),
    function!("__format__(self, spec)", async format),
    function!("__str__(self)", |vm, args| print::str_of(vm, &*args.this()?).map(Value::from)),
    function!("__repr__(self)", |vm, args| print::repr_of(vm, &*args.this()?).map(Value::from)),
    function!("__getitem__(self, index)", get_item),
];

pub(super) static SCALAR: &[Member] = &[
    Member::Static(native!("__new__(cls, value=0)", |vm, args| {
        let np = Numpy::new(vm);
        Ok(np.result(np.tensor_as(&args["value"], &args["cls"])?))
    })),
    function!("__init__(self, value=0)", |_, _| Ok(Value::None)),
    function!("__index__(self)", |_, args| Ok(args[0].to::<i64>()?.into())),
    function!("__round__(self, ndigits=None)", async round),
    function!("__iter__(self)", |_, args| {
        let name = scalar_types::class_of(dtype_of(&args[0])?).name;
        Err(type_error(format!("'numpy.{name}' object is not iterable")))
    }),
];

pub(super) static CONTAINER: &[Member] = &[
    function!("__len__(self)", |vm, args| match spec_of(&args[0])?.shape {
        shape if shape.rank() == Some(0) => Err(type_error("len() of unsized object")),
        shape => Ok(dim_value(vm, shape.dim(0))),
    }),
    function!("__iter__(self)", |_, args| match spec_of(&args[0])?.shape.rank() {
        Some(0) => Err(type_error("iteration over a 0-d array")),
        _ => Ok(Value::iterator(Rows { array: args.this()?, position: Slot::default() })),
    }),
    function!("__contains__(self, item)", |vm, args| {
        let np = Numpy::new(vm);
        let equal = np.apply(Operation::Equal, &np.operand(&args[0])?, &np.operand(&args[1])?)?;
        Ok(np.result(np.any(&equal, None, false).or_raise()?))
    }),
    function!(mut "__setitem__(self, index, value)", |vm, args| {
        assign(vm, &*args.this()?, &args["index"], &args["value"])
    }),
    function!(mut "fill(self, value)", |vm, args| {
        assign(vm, &*args.this()?, &Value::Ellipsis, &args["value"])
    }),
];

fn item_size(this: &Value) -> Res<i64> {
    match (dtype_of(this)?, this.to::<Rc<NdArray>>()?.objects) {
        (DType::String, Objects::Unicode(width)) => Ok(4 * width as i64),
        (dtype, _) => Ok(dtype.size() as i64),
    }
}

fn astype(vm: &Vm, args: &Args) -> Res<Value> {
    let (np, this) = (Numpy::new(vm), args.this::<NdArray>()?);
    if !this.is_scalar && args.get::<bool>("copy")? {
        return np.converted(&args[0], &args["dtype"]);
    }
    let converted = np.tensor_as(&args[0], &args["dtype"])?;
    if this.is_scalar {
        return Ok(np.result(converted));
    }
    let is_unchanged = converted.id() == this.read_as_numbers()?.id();
    if is_unchanged && this.objects != Objects::Mixed && !args.get::<bool>("copy")? {
        return Ok(args[0].clone());
    }
    Ok(np.array(converted))
}

async fn to_int(vm: &Vm, args: &Args) -> Res<Value> {
    let int = Value::Class(vm.class(&tpulab_python::types::INT));
    vm.call(&int, [args.this::<NdArray>()?.item()?]).await
}

async fn truth(vm: &Vm, args: &Args) -> Res<Value> {
    match spec_of(&args[0])?.shape.element_count() {
        Some(0) => Ok(false.into()),
        Some(2..) => Err(value_error(
            "The truth value of an array with more than one element is ambiguous. Use a.any() or \
             a.all()",
        )),
        _ => Ok(vm.truth(&args.this::<NdArray>()?.item()?).await?.into()),
    }
}

async fn format(vm: &Vm, args: &Args) -> Res<Value> {
    let (this, spec) = (args.this::<NdArray>()?, args.get::<Rc<str>>("spec")?);
    Ok(match this.spec()?.shape.rank().ok_or(Signal::Unknown)? {
        0 => vm.format(&this.item()?, &spec).await?,
        _ if spec.is_empty() => print::str_of(vm, &this)?,
        _ => {
            return Err(type_error("unsupported format string passed to numpy.ndarray.__format__"));
        }
    }
    .into())
}

async fn round(vm: &Vm, args: &Args) -> Res<Value> {
    let rounded = {
        let np = Numpy::new(vm);
        let digits = args.get::<Option<i64>>("ndigits")?.unwrap_or(0);
        np.result(np.round_to(&np.tensor(&args[0])?, digits)?)
    };
    if args["ndigits"].is_none() {
        return Ok(vm.special(&rounded, "__int__", []).await?.unwrap_or_default());
    }
    Ok(rounded)
}

struct Rows {
    array: Rc<NdArray>,
    position: Slot<Maybe<i64>>,
}

impl Rows {
    fn advance(&self, vm: &Vm) -> Res<Next> {
        let (np, shape) = (Numpy::new(vm), self.array.spec()?.shape);
        match (self.position.get(), shape.dim(0)) {
            (Maybe::Known(at), Dim::Known(length)) if at >= length => Ok(Next::Done),
            (Maybe::Known(at), Dim::Known(_)) => {
                self.position.set(vm, Maybe::Known(at + 1));
                self.array.basic_item(&np, vec![Index::at(at)]).map(Next::Item)
            }
            _ if shape.rank().is_none() => {
                self.array.view(&np, Step::Opaque(Shape::Opaque)).map(Next::Unknown)
            }
            _ => {
                let anywhere = Index::At(np.opaque(DType::I64, Shape::scalar()).into());
                self.array.basic_item(&np, vec![anywhere]).map(Next::Unknown)
            }
        }
    }
}

impl Iterate for Rows {
    fn next<'a>(&'a self, vm: &'a Vm) -> BoxFuture<'a, Next> {
        Box::pin(std::future::ready(self.advance(vm)))
    }
}
