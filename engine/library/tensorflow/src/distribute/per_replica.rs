//! Values with one tensor for each replica.

use std::rc::Rc;

use tpulab_events::Event;
use tpulab_python::{Args, ClassDef, Member, Payload, Value, attribute_error};
use tpulab_tensor::{Spec, Tensor};

use crate::{Out, Tf, getter, lost, tf};

pub struct PerReplica(pub Vec<Tensor>);

impl Payload for PerReplica {}

/// The attribute that holds the values which the program gave, where it did.
pub(super) const ORIGINALS: &str = "_values";

pub(crate) struct PerReplicaSpec(pub(crate) Vec<Spec>);

impl Payload for PerReplicaSpec {}

static PER_REPLICA_SPEC: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "PerReplicaSpec",
    &[&[tf!("__repr__(self)", |tf, args| {
        let text = |spec: &Spec| tf.vm.run_now(tf.vm.repr(&tf.spec_value(spec.clone())));
        let each =
            args.this::<PerReplicaSpec>()?.0.iter().map(text).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("PerReplicaSpec({})", each.join(", ")).into())
    })]],
);

pub(super) fn spec_value(tf: &Tf, mut each: Vec<Spec>) -> Value {
    if each.len() == 1 {
        tf.spec_value(each.remove(0))
    } else {
        tf.vm.object(&PER_REPLICA_SPEC, PerReplicaSpec(each))
    }
}

fn values(tf: &Tf, value: &Value) -> Out<Vec<Value>> {
    (0..value.to::<Rc<PerReplica>>()?.0.len())
        .map(|replica| tf.as_given_to(value, replica))
        .collect()
}

async fn text(tf: &Tf, args: &Args) -> Out<Value> {
    let mut lines = Vec::new();
    for (replica, value) in values(tf, &args[0])?.iter().enumerate() {
        let text = if args.callee() == "__str__" {
            tf.vm.str(value).await?
        } else {
            tf.vm.repr(value).await?
        };
        lines.push(format!("  {replica}: {text}"));
    }
    Ok(format!("PerReplica:{{\n{}\n}}", lines.join(",\n")).into())
}

macro_rules! refused {
    ($($name:literal)*) => {
        &[$(tf!(concat!("__", $name, "__(self, *args)"), |tf, args| misuse(tf, args, None))),*]
    };
}

static PER_REPLICA: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "PerReplica",
    &[
        &[
            getter!("values", |tf, this| values(tf, this).map(Value::tuple)),
            Member::run_only(&[tf!("__str__(self)", async text), tf!("__repr__(self)", async text)]),
            tf!("__getattr__(self, name)", |tf, args| match &*args.get::<Rc<str>>("name")? {
                private if private.starts_with('_') => Err(attribute_error(format!(
                    "'PerReplica' object has no attribute '{private}'"
                ))
                .into()),
                name => misuse(tf, args, Some(name)),
            }),
        ],
        refused!("add" "radd" "sub" "rsub" "mul" "rmul" "truediv" "rtruediv" "getitem" "float" "int" "len" "iter" "lt" "gt" "le" "ge" "neg" "pow" "matmul"),
    ],
)
.complete();

fn misuse(tf: &Tf, args: &Args, attribute: Option<&str>) -> Out<Value> {
    tf.emit(&Event::PerReplicaMisused { made_at: args.object()?.made_at, attribute })?;
    Err(lost())
}

impl Tf {
    pub(crate) fn per_replica(&self, mut each: Vec<Tensor>) -> Value {
        if each.len() == 1 {
            self.wrap(each.remove(0))
        } else {
            self.vm.object(&PER_REPLICA, PerReplica(each))
        }
    }
}
