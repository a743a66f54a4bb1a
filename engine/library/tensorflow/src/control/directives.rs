//! What a program says about tracing: `tf.autograph` and `tf.init_scope`.

use std::cell::RefCell;

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Payload, Value, function};
use tpulab_tensor::EagerGuard;

use crate::{Out, Tf, inert::ignored, tf};

pub(crate) static OF_TENSORFLOW: &[Member] = &[
    Member::Module("autograph", &AUTOGRAPH),
    Member::run_only(&[
        Member::Class(&super::list::TENSOR_ARRAY),
        tf!("init_scope()", |tf, _| Ok(tf.vm.object(&INIT_SCOPE, InitScope::default()))),
        tf!("inside_function()", |tf, _| Ok(tf.is_tracing().into())),
    ]),
];

static AUTOGRAPH: ModuleDef = ModuleDef {
    name: "tensorflow.autograph",
    members: &[ignored!("set_verbosity"), &[Member::Module("experimental", &EXPERIMENTAL)]],
};

static EXPERIMENTAL: ModuleDef = ModuleDef {
    name: "tensorflow.autograph.experimental",
    members: &[&[
        tf!("do_not_convert(func)", |tf, args| Ok(unconverted(tf, &args[0]))),
        function!(
            "set_loop_options(parallel_iterations=None, swap_memory=None, maximum_iterations=None, \
             shape_invariants=None)",
            |_, args| Ok(Value::tuple([
                args["shape_invariants"].clone(),
                args["maximum_iterations"].clone()
            ]))
        ),
    ]],
};

static UNCONVERTED: ClassDef = ClassDef::new(
    "tensorflow.autograph",
    "Unconverted",
    &[&[Member::run_only(&[
        tf!("__call__(self, *args, **kwargs)", async call_unconverted),
        function!("__get__(self, instance, owner)", |_, args| Ok(Value::method(
            args["instance"].clone(),
            args[0].clone()
        ))),
    ])]],
);

async fn call_unconverted(tf: &Tf, args: &Args) -> Out<Value> {
    let _plain = tf.with_autograph(false);
    Ok(tf.vm.invoke(&tf.vm.plain_attr(&args[0], "__wrapped__")?, args.extra.clone()).await?)
}

/// `function`, with its control flow left to Python. A check follows it either way.
pub(crate) fn unconverted(tf: &Tf, function: &Value) -> Value {
    match tf.is_check() {
        true => function.clone(),
        false => tf.vm.object_with(&UNCONVERTED, [("__wrapped__", function.clone())]),
    }
}

#[derive(Default)]
struct InitScope(RefCell<Option<EagerGuard>>);

impl Payload for InitScope {}

static INIT_SCOPE: ClassDef = ClassDef::new(
    "tensorflow",
    "_InitScope",
    &[&[
        tf!("__enter__(self)", |tf, args| {
            args.this::<InitScope>()?.0.replace(Some(tf.eagerly()));
            Ok(Value::None)
        }),
        tf!("__exit__(self, *exception)", |_, args| {
            args.this::<InitScope>()?.0.take();
            Ok(Value::None)
        }),
    ]],
);
