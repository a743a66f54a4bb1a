//! `random`, which gives CPython's numbers for an integer seed. A check knows none of them.

use std::{
    cell::{Cell, RefCell},
    f64::consts::TAU,
    rc::Rc,
};

use num_bigint::BigInt;
use rand_mt::Mt;
use tpulab_python::{
    Args, ClassDef, List, Member, ModuleDef, Native, Payload, Range, Res, Source, Value, Vm,
    composed, function, index_error, native, value_error,
};

static SOURCE: Source = Source(include_str!("composed/random.py"));

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "random",
    members: &[FUNCTIONS, &[Member::run_only(&[Member::Class(&GENERATOR)]), composed!(SOURCE)]],
};

static FUNCTIONS: &[Member] = &[
    function!("seed(a=None)", seed),
    function!("random()", |vm, _| Ok(Twister::of(vm)?.unit().into())),
    function!("uniform(a, b)", |vm, args| {
        let (low, high): (f64, f64) = (args[0].to()?, args[1].to()?);
        Ok((low + (high - low) * Twister::of(vm)?.unit()).into())
    }),
    function!("gauss(mu=0.0, sigma=1.0)", |vm, args| {
        Ok((args[0].to::<f64>()? + Twister::of(vm)?.normal() * args[1].to::<f64>()?).into())
    }),
    function!("randint(a, b)", |vm, args| {
        pick(
            vm,
            Range { start: args[0].to()?, stop: args[1].to::<i64>()?.saturating_add(1), step: 1 },
        )
    }),
    function!("randrange(start, stop=None, step=1)", |vm, args| {
        let first = args[0].to()?;
        let (start, stop) = args[1].to::<Option<i64>>()?.map_or((0, first), |stop| (first, stop));
        pick(vm, Range { start, stop, step: args[2].to()? })
    }),
    function!("choice(seq)", async choice),
    function!("choices(population, weights=None, *, cum_weights=None, k=1)", async choices),
    function!("sample(population, k)", async sample),
    function!(mut "shuffle(x)", shuffle),
    Member::run_only(&[
        function!("getrandbits(k)", random_bits),
        function!("getstate()", |vm, _| Ok(vm.object(&STATE, Twister::of(vm)?.as_ref().clone()))),
        function!("setstate(state)", |vm, args| {
            Twister::of(vm)?.restore(args[0].to::<Rc<Twister>>()?.as_ref());
            Ok(Value::None)
        }),
    ]),
];

static STATE: ClassDef = ClassDef::new("random", "state", &[]);

/// Each method is the module's function, called with this generator's state in place.
static GENERATOR: ClassDef = ClassDef::new(
    "random",
    "Random",
    &[&[
        function!("__init__(self, x=None)", |vm, args| {
            let own = Twister::unseeded();
            own.seed(vm, &args[1])?;
            args.object()?.attach(own);
            Ok(Value::None)
        }),
        function!("__getattr__(self, name)", |vm, args| {
            static DRAW: Native =
                native!("draw(generator_, function_, *args, **kwargs)", async draw_with);
            let function = vm.plain_attr(&vm.module(&MODULE), &args[1].to::<Rc<str>>()?)?;
            Ok(Value::method(function, Value::method(args[0].clone(), Value::Native(&DRAW))))
        }),
    ]],
);

/// Only a run uses it, so it need not roll back.
#[derive(Clone)]
struct Twister {
    twister: RefCell<Mt>,
    spare_normal: Cell<Option<f64>>,
}

impl Payload for Twister {}

impl Twister {
    fn unseeded() -> Twister {
        Twister { twister: Mt::new_with_key([0]).into(), spare_normal: Cell::new(None) }
    }

    fn of(vm: &Vm) -> Res<Rc<Twister>> {
        crate::only_in_run(vm).map(|()| vm.extension(Twister::unseeded))
    }

    fn restore(&self, state: &Twister) {
        self.twister.replace(state.twister.borrow().clone());
        self.spare_normal.set(state.spare_normal.get());
    }

    fn seed(&self, vm: &Vm, seed: &Value) -> Res<()> {
        if seed.is_none() {
            return Ok(());
        }
        let number: BigInt =
            seed.to().map_err(|_| tpulab_python::not_emulated("seeds that are not integers"))?;
        let mut key = number.magnitude().to_u32_digits();
        key.resize(key.len().max(1), 0);
        vm.spend(key.len() as u64 + 64)?;
        self.twister.replace(Mt::new_with_key(key));
        self.spare_normal.set(None);
        Ok(())
    }

    fn bits(&self, count: u32) -> u64 {
        let word = u64::from(self.twister.borrow_mut().next_u32());
        if count <= 32 { word >> (32 - count) } else { word | self.bits(count - 32) << 32 }
    }

    fn unit(&self) -> f64 {
        (self.bits(27) << 26 | self.bits(26)) as f64 / (1_u64 << 53) as f64
    }

    fn below(&self, limit: u64) -> u64 {
        let limit = limit.max(1);
        let mut draws = std::iter::repeat_with(|| self.bits(limit.ilog2() + 1));
        draws.find(|draw| *draw < limit).unwrap_or(0)
    }

    fn normal(&self) -> f64 {
        self.spare_normal.take().unwrap_or_else(|| {
            let (angle, radius) = (self.unit() * TAU, (-2.0 * (1.0 - self.unit()).ln()).sqrt());
            self.spare_normal.set(Some(angle.sin() * radius));
            angle.cos() * radius
        })
    }
}

fn seed(vm: &Vm, args: &Args) -> Res<Value> {
    if vm.is_check() {
        Ok(Value::None)
    } else {
        Twister::of(vm)?.seed(vm, &args[0]).map(Value::from)
    }
}

async fn draw_with(vm: &Vm, args: &Args) -> Res<Value> {
    let (own, shared) = (args.this::<Twister>()?, Twister::of(vm)?);
    let exchange = || {
        shared.twister.swap(&own.twister);
        shared.spare_normal.swap(&own.spare_normal);
    };
    exchange();
    let result = vm.invoke(&args[1], args.extra.clone()).await;
    exchange();
    result
}

fn random_bits(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, count) = (Twister::of(vm)?, args[0].to::<u64>()?);
    vm.reserve(count, 1)?;
    let words =
        (0..count).step_by(32).map(|done| source.bits((count - done).min(32) as u32) as u32);
    Ok(BigInt::new(num_bigint::Sign::Plus, words.collect()).into())
}

fn pick(vm: &Vm, range: Range) -> Res<Value> {
    if range.step == 0 || range.count() == 0 {
        let Range { start, stop, .. } = range;
        return Err(value_error(format!(
            "empty range for randrange() ({start}, {stop}, {})",
            stop.saturating_sub(start)
        )));
    }
    Ok(range.get(Twister::of(vm)?.below(range.count())).into())
}

async fn choice(vm: &Vm, args: &Args) -> Res<Value> {
    match vm.len(&args[0]).await? {
        0 => Err(index_error("Cannot choose from an empty sequence")),
        length => vm.get_item(&args[0], &Twister::of(vm)?.below(length).into()).await,
    }
}

async fn choices(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, length, count) =
        (Twister::of(vm)?, vm.len(&args[0]).await?, args.get::<u64>("k")?);
    let (mut totals, mut total) = (Vec::new(), 0.0);
    let are_summed = args[1].is_none();
    if let Some(weights) = Some(&args[1 + usize::from(are_summed)]).filter(|given| !given.is_none())
    {
        for weight in vm.collect(weights).await? {
            total = vm.float(&weight).await? + if are_summed { 0.0 } else { total };
            totals.push(total);
        }
        if totals.len() as u64 != length {
            return Err(value_error("The number of weights does not match the population"));
        }
    }
    vm.reserve(count, size_of::<Value>())?;
    let mut chosen = Vec::new();
    for _ in 0..count {
        vm.spend(1)?;
        let unit = source.unit();
        let index = match totals.split_last() {
            Some((_, earlier)) => {
                earlier.partition_point(|reached| *reached <= unit * total) as u64
            }
            None => (unit * length as f64) as u64,
        };
        chosen.push(vm.get_item(&args[0], &index.into()).await?);
    }
    Ok(Value::list(chosen))
}

async fn sample(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, length) = (Twister::of(vm)?, vm.len(&args[0]).await?);
    let count = u64::try_from(args[1].to::<i64>()?).ok().filter(|count| *count <= length);
    let count = count.ok_or_else(|| value_error("Sample larger than population or is negative"))?;
    vm.reserve(count, 4 * size_of::<Value>())?;
    // CPython draws from a shrinking pool if that is smaller than a set of the drawn indices.
    let set_size = 21 + if count > 5 { 4_u64.pow((count * 3 - 1).ilog(4) + 1) } else { 0 };
    let mut pool = Vec::from_iter(0..if length <= set_size { length } else { 0 });
    let (mut drawn, mut chosen) = (std::collections::BTreeSet::new(), Vec::new());
    while (chosen.len() as u64) < count {
        vm.spend(1)?;
        let index = match pool.len() as u64 {
            0 => source.below(length),
            left => pool.swap_remove(source.below(left) as usize),
        };
        if drawn.insert(index) {
            chosen.push(vm.get_item(&args[0], &index.into()).await?);
        }
    }
    Ok(Value::list(chosen))
}

fn shuffle(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, list) = (Twister::of(vm)?, args[0].to::<List>()?);
    vm.spend(list.read(<[Value]>::len)? as u64)?;
    list.update(vm, |items| {
        (1..items.len()).rev().for_each(|at| items.swap(at, source.below(at as u64 + 1) as usize));
    })
    .map(Value::from)
}
