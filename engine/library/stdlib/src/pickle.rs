//! `pickle`, within one run. What is pickled is deep-copied and kept, and the bytes are a pickle
//! of its number among those copies, so no pickle from outside can be read.

use std::cell::RefCell;

use tpulab_python::{
    Args, ClassDef, Member, ModuleDef, Res, Signal, Stream, Value, Vm,
    exceptions::{EOF_ERROR, EXCEPTION},
    function, not_emulated, type_error,
};

use crate::copy::deep_copy;

/// Protocol 4, and the start of a persistent id.
const OPENING: &[u8] = b"\x80\x04Ptpulab:";
const CLOSING: &[u8] = b"\n.";
const DIGITS: usize = 10;
const LENGTH: usize = OPENING.len() + DIGITS + CLOSING.len();

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "pickle",
    members: &[&[Member::run_only(&[
        function!("dumps(obj, protocol=None)", async dump),
        function!("dump(obj, file, protocol=None)", async dump),
        function!("loads(data)", async load),
        function!("load(file)", async load),
        Member::Constant("DEFAULT_PROTOCOL", |_| Ok(Value::Int(4))),
        Member::Constant("HIGHEST_PROTOCOL", |_| Ok(Value::Int(5))),
        Member::Class(&PICKLING_ERROR),
        Member::Class(&UNPICKLING_ERROR),
    ])]],
};

static PICKLING_ERROR: ClassDef =
    ClassDef::new("_pickle", "PicklingError", &[]).extends(&EXCEPTION);
static UNPICKLING_ERROR: ClassDef =
    ClassDef::new("_pickle", "UnpicklingError", &[]).extends(&EXCEPTION);

#[derive(Default)]
struct Kept(RefCell<Vec<Value>>);

async fn dump(vm: &Vm, args: &Args) -> Res<Value> {
    let hooks = ["__getstate__", "__setstate__", "__reduce__"];
    if hooks.iter().any(|hook| vm.class_of(&args[0]).overrides(hook)) {
        return Err(not_emulated("pickling by an object's own methods"));
    }
    if matches!(&args[0], Value::Function(function) if &*function.def.name == "<lambda>") {
        return Err(Signal::Error(&PICKLING_ERROR, "Can't pickle <function <lambda>>".into()));
    }
    let (copy, kept) = (deep_copy(vm, &args[0]).await?, vm.extension(Kept::default));
    let number = format!("{:0DIGITS$}", kept.0.borrow().len());
    kept.0.borrow_mut().push(copy);
    let bytes = Value::Bytes([OPENING, number.as_bytes(), CLOSING].concat().into());
    match args.find("file").map(Value::payload::<Stream>) {
        None => Ok(bytes),
        Some(Some(file)) => file.write(vm, &bytes).map(|_| Value::None),
        Some(None) if args["file"].as_object().is_some() => Err(args["file"].mismatch("a file")),
        Some(None) => Err(type_error("file must have a 'write' attribute")),
    }
}

async fn load(vm: &Vm, args: &Args) -> Res<Value> {
    let data = match args.find("file") {
        Some(file) => file.to::<std::rc::Rc<Stream>>()?.read(vm, Some(LENGTH))?,
        None => args[0].clone(),
    };
    let bytes: std::rc::Rc<[u8]> = data.to()?;
    if bytes.is_empty() {
        return Err(Signal::Error(&EOF_ERROR, "Ran out of input".into()));
    }
    let digits = bytes.strip_prefix(OPENING).and_then(|rest| rest.get(..DIGITS));
    let number = digits.and_then(|digits| String::from_utf8_lossy(digits).parse::<usize>().ok());
    let kept = number.and_then(|at| vm.extension(Kept::default).0.borrow().get(at).cloned());
    deep_copy(vm, &kept.ok_or_else(|| not_emulated("pickles made outside this run"))?).await
}
