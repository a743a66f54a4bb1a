//! `keras.optimizers.schedules`: the learning rate as a function of the step.

use std::f64::consts::PI;

use tpulab_python::{Args, ClassDef, Member, ModuleDef, Value, function, value_error};
use tpulab_tensor::DType;
use tpulab_tensorflow::{Out, Tf, tf};

use crate::{
    formula::{Term, term},
    settings::{CONFIGURABLE, own, remember},
};

pub(super) static SCHEDULE: ClassDef = ClassDef::new(
    "keras.optimizers.schedules",
    "LearningRateSchedule",
    &[&[function!("__init__(self)", |_, _| Ok(Value::None))], CONFIGURABLE],
);

macro_rules! schedules {
    ($($class:ident $name:literal $parameters:literal => $formula:ident;)*) => {
        $(static $class: ClassDef = ClassDef::new("keras.optimizers.schedules", $name, &[&[
            tf!(concat!("__init__(self, ", $parameters, ")"), initialise),
            tf!("__call__(self, step)", |tf, args| {
                let step = term(tf, &tf.tensor(&args["step"])?).cast(DType::F32);
                Ok(tf.wrap($formula(&Settings(&args[0]), step)?.get()?))
            }),
        ]]).extends(&SCHEDULE);)*

        pub(super) static SCHEDULES: ModuleDef = ModuleDef {
            name: "keras.optimizers.schedules",
            members: &[&[Member::Class(&SCHEDULE), $(Member::Class(&$class)),*]],
        };
    };
}

schedules! {
    EXPONENTIAL "ExponentialDecay" "initial_learning_rate, decay_steps, decay_rate, staircase=False, name=None" => exponential;
    INVERSE_TIME "InverseTimeDecay" "initial_learning_rate, decay_steps, decay_rate, staircase=False, name=None" => inverse_time;
    PIECEWISE "PiecewiseConstantDecay" "boundaries, values, name=None" => piecewise;
    POLYNOMIAL "PolynomialDecay" "initial_learning_rate, decay_steps, end_learning_rate=0.0001, \
        power=1.0, cycle=False, name=None" => polynomial;
    COSINE "CosineDecay" "initial_learning_rate, decay_steps, alpha=0.0, name=None, \
        warmup_target=None, warmup_steps=0" => cosine;
    RESTARTS "CosineDecayRestarts" "initial_learning_rate, first_decay_steps, t_mul=2.0, m_mul=1.0, alpha=0.0, name=None" => restarts;
}

fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    if let Some(boundaries) = args.find("boundaries")
        && tf.vm.sequence(boundaries)?.len() + 1 != tf.vm.sequence(&args["values"])?.len()
    {
        return Err(value_error(
            "The length of boundaries should be 1 less than the length of values.",
        )
        .into());
    }
    remember(tf, args)?;
    if tf.has_keras3() && args["name"].is_none() {
        let name = match args[0].type_name() {
            "PiecewiseConstantDecay" => "PiecewiseConstant",
            "CosineDecayRestarts" => "SGDRDecay",
            class => class,
        };
        args.object()?.attrs.set(&tf.vm, "name", name.into());
    }
    Ok(Value::None)
}

struct Settings<'a>(&'a Value);

impl Settings<'_> {
    fn get(&self, name: &str) -> Out<f64> {
        Ok(own(self.0, name).to()?)
    }

    fn initial(&self) -> Out<f64> {
        self.get("initial_learning_rate")
    }

    fn periods<'a>(&self, step: Term<'a>) -> Out<Term<'a>> {
        let periods = step / self.get("decay_steps")?;
        Ok(if own(self.0, "staircase").to()? { periods.floor() } else { periods })
    }

    /// Falls from `height` to 0 as `progress` goes from 0 to 1, above a floor of `alpha`.
    fn wave<'a>(&self, progress: Term<'a>, height: Term<'a>) -> Out<Term<'a>> {
        let alpha = self.get("alpha")?;
        Ok((1.0 - alpha) * (0.5 * height * (1.0 + (progress * PI).cos())) + alpha)
    }
}

fn exponential<'a>(settings: &Settings, step: Term<'a>) -> Out<Term<'a>> {
    Ok(settings.initial()? * step.number(settings.get("decay_rate")?).pow(settings.periods(step)?))
}

fn inverse_time<'a>(settings: &Settings, step: Term<'a>) -> Out<Term<'a>> {
    Ok(settings.initial()? / (1.0 + settings.get("decay_rate")? * settings.periods(step)?))
}

fn piecewise<'a>(settings: &Settings, step: Term<'a>) -> Out<Term<'a>> {
    let [boundaries, values] =
        ["boundaries", "values"].map(|name| own(settings.0, name).to::<Vec<f64>>());
    let mut values = values?.into_iter().map(|value| step.number(value));
    let first = values.next().ok_or_else(|| value_error("A schedule needs at least one value."))?;
    Ok(boundaries?
        .into_iter()
        .zip(values)
        .fold(first, |earlier, (boundary, later)| step.greater(boundary).select(&later, earlier)))
}

fn polynomial<'a>(settings: &Settings, step: Term<'a>) -> Out<Term<'a>> {
    let (periods, end) = (settings.periods(step)?, settings.get("end_learning_rate")?);
    let progress = match own(settings.0, "cycle").to()? {
        true => &periods / periods.ceil().maximum(1.0),
        false => periods.minimum(1.0),
    };
    Ok((settings.initial()? - end) * (1.0 - progress).pow(settings.get("power")?) + end)
}

fn cosine<'a>(settings: &Settings, step: Term<'a>) -> Out<Term<'a>> {
    let (initial, one) = (settings.initial()?, step.number(1.0));
    let decayed = |step: Term<'a>| settings.wave(settings.periods(step)?.minimum(1.0), one.clone());
    let Some(peak) = own(settings.0, "warmup_target").to::<Option<f64>>()? else {
        return Ok(initial * decayed(step)?);
    };
    let warmup = settings.get("warmup_steps")?;
    let rising = (peak - initial) * (&step / warmup) + initial;
    Ok(step.number(warmup).greater(&step).select(&rising, peak * decayed(&step - warmup)?))
}

fn restarts<'a>(settings: &Settings, step: Term<'a>) -> Out<Term<'a>> {
    let (periods, stretch) = (step / settings.get("first_decay_steps")?, settings.get("t_mul")?);
    let (round, progress) = if stretch == 1.0 {
        (periods.floor(), &periods - periods.floor())
    } else {
        let round =
            ((1.0 - &periods * (1.0 - stretch)).log() / periods.number(stretch).log()).floor();
        let length = periods.number(stretch).pow(&round);
        (round, (periods - (1.0 - &length) / (1.0 - stretch)) / length)
    };
    Ok(settings.initial()?
        * settings.wave(progress, round.number(settings.get("m_mul")?).pow(round))?)
}
