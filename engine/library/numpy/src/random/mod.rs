//! `np.random`: its functions, `RandomState` and `Generator`. A check never draws a number.

mod distributions;
mod numbers;
mod parametric;
mod sampling;
mod seeding;
mod stream;
mod ziggurat;

use std::cell::{Cell, RefCell};

use tpulab_python::{ModuleDef, composed};

use self::stream::Stream;
use crate::{prelude::*, sources::SAMPLING};

/// A generator's state. Only a run changes it, and a run never rolls back.
struct Source(RefCell<Stream>);

impl Payload for Source {}

/// How many generators were made without a seed. There is no entropy, so each takes the next one.
#[derive(Default)]
struct Unseeded(Cell<u32>);

fn seed(vm: &Vm, value: &Value) -> Res<u64> {
    match value {
        Value::None => {
            let count = vm.extension(Unseeded::default);
            Ok(u64::from(u32::MAX - count.0.replace(count.0.get().wrapping_add(1))))
        }
        _ if vm.is_check() => Ok(0),
        Value::List(_) | Value::Tuple(_) | Value::BigInt(_) => {
            Err(not_emulated("a NumPy seed of more than one word"))
        }
        _ => value.to(),
    }
}

fn legacy_stream(vm: &Vm, value: &Value) -> Res<Stream> {
    let seed = u32::try_from(seed(vm, value)?);
    Ok(Stream::legacy(seed.map_err(|_| value_error("Seed must be between 0 and 2**32 - 1"))?))
}

/// The receiver of a method, or else the generator behind the module's functions.
fn source(vm: &Vm, args: &Args) -> Res<Rc<Source>> {
    match args.find("self") {
        Some(receiver) => receiver.to(),
        None => Ok(global_source(vm)),
    }
}

fn global_source(vm: &Vm) -> Rc<Source> {
    vm.extension(|| Source(RefCell::new(Stream::legacy(u32::MAX / 2))))
}

fn reseed(vm: &Vm, args: &Args) -> Res<Value> {
    source(vm, args)?.0.replace(legacy_stream(vm, &args["seed"])?);
    Ok(Value::None)
}

/// What `RandomState` and `Generator` share, with `self` as its first parameter or without.
macro_rules! shared {
    ($receiver:literal) => {
        &[
            function!(
                concat!("uniform(", $receiver, "low=0.0, high=1.0, size=None)"),
                numbers::uniform
            ),
            function!(
                concat!("normal(", $receiver, "loc=0.0, scale=1.0, size=None)"),
                numbers::normal
            ),
            function!(
                concat!("exponential(", $receiver, "scale=1.0, size=None)"),
                numbers::exponential
            ),
            function!(concat!("binomial(", $receiver, "n, p, size=None)"), numbers::counts),
            Member::run_only(&[
                function!(concat!("poisson(", $receiver, "lam=1.0, size=None)"), parametric::draw),
                function!(
                    concat!("gamma(", $receiver, "shape, scale=1.0, size=None)"),
                    parametric::draw
                ),
                function!(concat!("beta(", $receiver, "a, b, size=None)"), parametric::draw),
                function!(
                    concat!("laplace(", $receiver, "loc=0.0, scale=1.0, size=None)"),
                    parametric::draw
                ),
                function!(concat!("get_state(", $receiver, ")"), |vm, args| {
                    Ok(vm.object(&STATE, Source(source(vm, args)?.0.clone())))
                }),
                function!(concat!("set_state(", $receiver, "state)"), |vm, args| {
                    let state = args.get::<Rc<Source>>("state")?.0.borrow().clone();
                    source(vm, args)?.0.replace(state);
                    Ok(Value::None)
                }),
            ]),
            function!(
                concat!("choice(", $receiver, "a, size=None, replace=True, p=None)"),
                sampling::choice
            ),
            function!(concat!("permutation(", $receiver, "x)"), sampling::permutation),
            function!(concat!("shuffle(", $receiver, "x)"), sampling::shuffle),
        ]
    };
}

macro_rules! legacy {
    ($receiver:literal) => {
        &[
            function!(concat!("seed(", $receiver, "seed=None)"), reseed),
            function!(concat!("rand(", $receiver, "*shape)"), numbers::standard),
            function!(concat!("randn(", $receiver, "*shape)"), numbers::standard),
            function!(concat!("random(", $receiver, "size=None)"), numbers::standard),
            function!(concat!("standard_normal(", $receiver, "size=None)"), numbers::standard),
            function!(
                concat!("randint(", $receiver, "low, high=None, size=None, dtype=None)"),
                numbers::integers
            ),
            Member::Alias("random_sample", "random"),
        ]
    };
}

static SHARED_METHODS: &[Member] = shared!("self, ");
static COMPOSED_METHODS: &[Member] = &[composed!(SAMPLING, "_Methods")];

/// What `get_state` gives. It serves only to be set again.
static STATE: ClassDef = ClassDef::new("numpy.random", "State", &[]);

pub(crate) static RANDOM: ModuleDef = ModuleDef {
    name: "numpy.random",
    members: &[
        shared!(""),
        legacy!(""),
        &[
            composed!(SAMPLING, "_Functions"),
            Member::Class(&RANDOM_STATE),
            Member::Class(&GENERATOR),
            function!("default_rng(seed=None)", |vm, args| {
                if args[0].is_instance(&GENERATOR) {
                    return Ok(args[0].clone());
                }
                Ok(vm.object(&GENERATOR, Source(RefCell::new(Stream::modern(seed(vm, &args[0])?)))))
            }),
        ],
    ],
};

static RANDOM_STATE: ClassDef = ClassDef::new(
    "numpy.random",
    "RandomState",
    &[
        SHARED_METHODS,
        COMPOSED_METHODS,
        legacy!("self, "),
        &[function!("__init__(self, seed=None)", |vm, args| {
            args.object()?.attach(Source(RefCell::new(legacy_stream(vm, &args["seed"])?)));
            Ok(Value::None)
        })],
    ],
);

static GENERATOR: ClassDef = ClassDef::new(
    "numpy.random",
    "Generator",
    &[
        SHARED_METHODS,
        COMPOSED_METHODS,
        &[
            function!("random(self, size=None, dtype=None)", numbers::standard),
            function!("standard_normal(self, size=None, dtype=None)", numbers::standard),
            function!(
                "integers(self, low, high=None, size=None, dtype=None, endpoint=False)",
                numbers::integers
            ),
        ],
    ],
);

impl Numpy<'_> {
    /// A random order of `length` items, from `RandomState(seed)` or else the global generator.
    pub fn random_order(&self, length: Dim, seed: &Value) -> Res<Tensor> {
        let source = match seed {
            Value::None => global_source(self.vm),
            _ if let Some(source) = seed.payload() => source,
            _ => Rc::new(Source(RefCell::new(legacy_stream(self.vm, seed)?))),
        };
        sampling::order(self, &source, length)
    }
}
