//! Concrete functions: single traces, which a run can ask for, call and print.

use std::rc::Rc;

use tpulab_python::{Args, ClassDef, Member, Payload, Value, type_error};

use super::{FunctionObject, name_of, signature};
use crate::{
    Nest, Out, Tf, Traced, getter, invalid_argument, lacks, lost, parts::Part, tf,
    trace::argument_names,
};

struct Concrete {
    function: Rc<FunctionObject>,
    traced: Rc<Traced>,
}

impl Payload for Concrete {}

pub(super) static OF_FUNCTION: &[Member] = &[
    tf!("get_concrete_function(self, *args, **kwargs)", async get),
    tf!("pretty_printed_concrete_signatures(self)", all_signatures),
    getter!("input_signature", |_, this| {
        let given = this
            .to::<Rc<FunctionObject>>()?
            .shared
            .settings
            .input_signature
            .to::<Option<Vec<Value>>>()?;
        Ok(given.map(Value::tuple).into())
    }),
    getter!("__name__", |_, this| Ok(name_of(this).into())),
];

static CONCRETE_FUNCTION: ClassDef = ClassDef::new(
    "tensorflow",
    "ConcreteFunction",
    &[&[
        tf!("__call__(self, *args, **kwargs)", call),
        tf!("__str__(self)", text),
        tf!("pretty_printed_signature(self)", own_signature),
        getter!("structured_input_signature", |tf, this| {
            let this = this.to::<Rc<Concrete>>()?;
            let names = argument_names(&this.traced.arguments, &this.function.parameters());
            specs(tf, &this.traced.arguments, names)
        }),
        getter!("output_shapes", |tf, this| {
            this.to::<Rc<Concrete>>()?.results(tf, |like| Ok(tf.shape_value(like.shape().clone())))
        }),
        getter!("output_dtypes", |tf, this| {
            this.to::<Rc<Concrete>>()?.results(tf, |like| tf.known_dtype_value(like.dtype()))
        }),
    ]],
);

/// The concrete function of each trace, so that asking twice gives one object.
#[derive(Default)]
struct Objects(std::cell::RefCell<Vec<Value>>);

async fn get(tf: &Tf, args: &Args) -> Out<Value> {
    let function = args.this::<FunctionObject>()?;
    let mut call = function.by_position(args.extra.clone());
    let declared = function.shared.settings.input_signature.to::<Option<Vec<Value>>>()?;
    for (position, spec) in declared.into_iter().flatten().enumerate() {
        call.positional.resize(call.positional.len().max(position + 1), Value::None);
        call.positional[position] = spec;
    }
    let mut call = function.completed(tf, call);
    for value in call.values_mut() {
        *value = signature::described_by(tf, value)?;
    }
    let traced = function.traced(tf, &call, false).await?;
    let objects = tf.vm.extension(Objects::default);
    let is_its = |object: &&Value| {
        object.payload::<Concrete>().is_some_and(|it| Rc::ptr_eq(&it.traced, &traced))
    };
    let known = objects.0.borrow().iter().find(is_its).cloned();
    Ok(known.unwrap_or_else(|| {
        let object = tf.vm.object(&CONCRETE_FUNCTION, Concrete { function, traced });
        objects.0.borrow_mut().push(object.clone());
        object
    }))
}

/// The Python values that it was traced for may be left out.
fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let Concrete { function, traced } = &*args.this::<Concrete>()?;
    let (given, names) = (function.by_position(args.extra.clone()), function.parameters());
    let mut call = tf.call_of(&traced.arguments, traced.arguments.tensors())?;
    if given.positional.len() > call.positional.len() {
        return Err(type_error("too many positional arguments").into());
    }
    let keywords = Vec::from_iter(call.keywords.iter().map(|(name, _)| Some(name.clone())));
    let positional =
        (0..call.positional.len()).map(|at| (given.positional.get(at), names.get(at).cloned()));
    let places = Vec::from_iter(positional.chain(keywords.into_iter().map(|name| (None, name))));
    for (expected, (by_position, name)) in call.values_mut().zip(places) {
        let (name, like) = (name.unwrap_or_default(), tf.disassemble(expected, false)?);
        match by_position.or_else(|| given.keyword(&name)) {
            Some(value) => *expected = matching(tf, &name, &like, value)?,
            None if like.tensors().is_empty() => {}
            None => return Err(type_error(format!("missing a required argument: '{name}'")).into()),
        }
    }
    function.run(tf, traced, &call)
}

fn matching(tf: &Tf, name: &str, like: &Nest<Part>, given: &Value) -> Out<Value> {
    let mut leaves = crate::data::leaves_like(like, given)?.into_iter();
    like.to_value(&tf.vm, |part| {
        let leaf = leaves.next().ok_or_else(lost)?;
        let Part::Tensor(like) = part else {
            let fits =
                |it: &Nest<Part>| matches!(it, Nest::Leaf(it) if part.is_like(it, |_, _| true));
            let message = || {
                format!(
                    "Binding inputs to tf.function failed: `{name}` was traced for another value."
                )
            };
            return if fits(&tf.disassemble(&leaf, false)?) {
                Ok(leaf)
            } else {
                Err(type_error(message()).into())
            };
        };
        let tensor = tf.tensor_as(&leaf, like.dtype())?;
        if let Some((ours, theirs)) = like.dtype().zip(tensor.dtype()).filter(|(a, b)| a != b) {
            let (ours, theirs) = (ours.core_name(), theirs.core_name());
            return Err(invalid_argument(format!(
                "input `{name}` was expected to be a {ours} tensor but is a {theirs} tensor"
            )));
        }
        signature::require(tf, &tensor, like.spec())
            .map_err(|_| lacks("a concrete function on a shape that it was not traced for"))?;
        Ok(tf.wrap(tensor))
    })
}

/// The structure with a `TensorSpec` for each tensor.
fn specs(tf: &Tf, parts: &Nest<Part>, names: Vec<String>) -> Out<Value> {
    let mut names = names.into_iter();
    parts.to_value(&tf.vm, |part| match part {
        Part::Python(value) => Ok(value.clone()),
        Part::Tensor(like) => {
            let spec = tf.spec_value(like.spec().clone());
            spec.as_object()
                .into_iter()
                .for_each(|it| it.attrs.set(&tf.vm, "name", names.next().into()));
            Ok(spec)
        }
        _ => Err(lacks("the signature of a function of composite values")),
    })
}

impl Concrete {
    fn results(
        &self,
        tf: &Tf,
        describe: impl Fn(&tpulab_tensor::Tensor) -> Out<Value>,
    ) -> Out<Value> {
        let leaves = self.traced.graph.outputs().iter().map(describe).collect::<Out<_>>()?;
        self.traced.pack_with(tf, leaves)
    }
}

/// A type as TensorFlow's `TraceType` prints it.
fn type_text(tf: &Tf, parts: &Nest<Part>) -> Out<String> {
    let all = |items: &[Nest<Part>]| {
        Out::Ok(items.iter().map(|it| type_text(tf, it)).collect::<Out<Vec<_>>>()?.join(", "))
    };
    Ok(match parts {
        Nest::None => "None".into(),
        Nest::Leaf(Part::Tensor(like)) => signature::spec_text(tf, like.spec(), None)?,
        Nest::Leaf(Part::Python(value)) if value.as_object().is_none() => {
            format!("Literal[{}]", tf.vm.run_now(tf.vm.repr(value))?)
        }
        Nest::Tuple(items, None) => format!("Tuple[{}]", all(items)?),
        Nest::List(items) => format!("List[{}]", all(items)?),
        _ => return Err(lacks("printing this signature")),
    })
}

fn signature_text(tf: &Tf, function: &FunctionObject, traced: &Traced) -> Out<String> {
    let (names, arguments) = (function.parameters(), traced.arguments.children());
    let positional = arguments.first().map(|it| it.children()).unwrap_or_default();
    if !traced.graph.variables().is_empty() || positional.len() != names.len() {
        return Err(lacks("printing the signature of a function with captures or defaults"));
    }
    let mut text = String::from("Input Parameters:\n");
    for (name, parts) in names.iter().zip(&positional) {
        let shown = if matches!(parts, Nest::None) {
            "Literal[None]".into()
        } else {
            type_text(tf, parts)?
        };
        text += &format!("  {name} (POSITIONAL_OR_KEYWORD): {shown}\n");
    }
    if names.is_empty() {
        text += "  None\n";
    }
    Ok(format!("{text}Output Type:\n  {}\nCaptures:\n  None", type_text(tf, &traced.results)?))
}

fn own_signature(tf: &Tf, args: &Args) -> Out<Value> {
    let this = args.this::<Concrete>()?;
    Ok(signature_text(tf, &this.function, &this.traced)?.into())
}

fn text(tf: &Tf, args: &Args) -> Out<Value> {
    let this = args.this::<Concrete>()?;
    Ok(format!("ConcreteFunction {}", signature_text(tf, &this.function, &this.traced)?).into())
}

fn all_signatures(tf: &Tf, args: &Args) -> Out<Value> {
    let function = args.this::<FunctionObject>()?;
    let each =
        function.all_traces().into_iter().map(|traced| signature_text(tf, &function, &traced));
    Ok(each.collect::<Out<Vec<_>>>()?.join("\n\n").into())
}
