//! `datetime`'s dates, and the calendar functions of `time`. A check sees neither.

mod calendar;
mod delta;

use std::rc::Rc;

pub(crate) use calendar::Moment;
use calendar::{DAY, FIELDS};
use delta::Delta;
use tpulab_python::{
    Args, ClassDef, Member, ModuleDef, Object, Payload, Res, Value, Vm, function, native,
    not_emulated, str_repr, value_error,
};

use crate::{first_argument, named_tuple, no_effect, time};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "datetime",
    members: &[&[Member::run_only(&[
        Member::Class(&DATE),
        Member::Class(&DATETIME),
        Member::Class(&delta::TIMEDELTA),
    ])]],
};

pub(crate) const TIME: &[Member] = &[
    function!("gmtime(seconds=None)", broken_down),
    Member::Alias("localtime", "gmtime"),
    function!("ctime(seconds=None)", |vm, args| at(vm, &args[0])?.format("%c").map(Value::from)),
    function!("strftime(format, t=None)", |vm, args| {
        let moment = match args[1].to::<Option<Vec<i64>>>()?.as_deref() {
            None => at(vm, &Value::None)?,
            Some(&[year, month, day, hour, minute, second, ..]) => {
                Moment::from_fields([year, month, day, hour, minute, second, 0])?
            }
            Some(_) => {
                return Err(tpulab_python::type_error("strftime(): illegal time tuple argument"));
            }
        };
        format(vm, moment, &args[0])
    }),
];

impl Payload for Moment {
    fn key(&self) -> Option<Res<Value>> {
        Some(Ok(Value::tuple([Value::NotImplemented, self.0.into()])))
    }
}

/// What a date, a time and a duration all do.
static IMMUTABLE: &[Member] = &[
    function!("__init__(self, *args, **kwargs)", no_effect),
    function!("__copy__(self)", first_argument),
    function!("__deepcopy__(self, memo)", first_argument),
    function!("__eq__(self, other)", async compare),
    function!("__lt__(self, other)", async compare),
    function!("__le__(self, other)", async compare),
];

static DATE: ClassDef = ClassDef::new(
    "datetime",
    "date",
    &[
        IMMUTABLE,
        &[
            Member::Static(native!("__new__(cls, year, month, day)", from_fields)),
            Member::ClassMethod(native!("today(cls, ~tz=None)", from_seconds)),
            Member::ClassMethod(native!("fromtimestamp(cls, timestamp, ~tz=None)", from_seconds)),
            Member::ClassMethod(native!("fromisoformat(cls, date_string)", from_iso)),
            function!(
                "replace(self, year=None, month=None, day=None, hour=None, minute=None, \
                 second=None, microsecond=None)",
                from_fields
            ),
            function!("weekday(self)", |_, args| Ok(this(args)?.weekday().into())),
            function!("isoweekday(self)", |_, args| Ok((this(args)?.weekday() + 1).into())),
            function!("strftime(self, format)", |vm, args| format(vm, this(args)?, &args[1])),
            function!("isoformat(self, sep='T')", |_, args| iso(args, &args[1].to::<Rc<str>>()?)),
            function!("__str__(self)", |_, args| iso(args, " ")),
            function!("__format__(self, spec)", |vm, args| match args[1].as_str() {
                Some("") => iso(args, " "),
                _ => format(vm, this(args)?, &args[1]),
            }),
            function!("__repr__(self)", repr),
            function!("__add__(self, other)", shift),
            function!("__radd__(self, other)", shift),
            function!("__sub__(self, other)", shift),
        ],
    ],
);

static DATETIME: ClassDef = ClassDef::new(
    "datetime",
    "datetime",
    &[&[
        Member::Static(native!(
            "__new__(cls, year, month, day, hour=0, minute=0, second=0, microsecond=0, \
             ~tzinfo=None)",
            from_fields
        )),
        Member::ClassMethod(native!("now(cls, ~tz=None)", from_seconds)),
        Member::Alias("utcnow", "now"),
        Member::ClassMethod(native!("utcfromtimestamp(cls, timestamp)", from_seconds)),
        Member::ClassMethod(native!("strptime(cls, date_string, format)", |vm, args| {
            let (text, layout): (Rc<str>, Rc<str>) = (args[1].to()?, args[2].to()?);
            vm.spend(layout.len() as u64)?;
            new(vm, &args[0], Moment::parse(&text, &layout)?)
        })),
        function!("date(self)", |vm, args| new(vm, &Value::Class(vm.class(&DATE)), this(args)?)),
        function!("timestamp(self)", |_, args| Ok((this(args)?.0 as f64 / 1e6).into())),
    ]],
)
.extends(&DATE);

fn this(args: &Args) -> Res<Moment> {
    args.this::<Moment>().map(|moment| *moment)
}

/// An instance of `like`, if that is a class, or else of its class.
fn new(vm: &Vm, like: &Value, moment: Moment) -> Res<Value> {
    let class = if let Value::Class(class) = like { class.clone() } else { vm.class_of(like) };
    let has_time = class.inherits(&DATETIME);
    let object = Object::new(vm, class);
    for (field, value) in FIELDS.iter().zip(moment.fields()).take(if has_time { 7 } else { 3 }) {
        object.attrs.set(vm, field.0, value.into());
    }
    object.attach(if has_time { moment } else { Moment(moment.0.div_euclid(DAY) * DAY) });
    Ok(object.into())
}

fn from_fields(vm: &Vm, args: &Args) -> Res<Value> {
    let mut fields = args[0].payload::<Moment>().map_or([0; 7], |moment| moment.fields());
    for (value, (name, ..)) in fields.iter_mut().zip(FIELDS) {
        *value = args.find(name).unwrap_or(&Value::None).to::<Option<i64>>()?.unwrap_or(*value);
    }
    new(vm, &args[0], Moment::from_fields(fields)?)
}

fn at(vm: &Vm, seconds: &Value) -> Res<Moment> {
    Moment::from_seconds(seconds.to::<Option<f64>>()?.map_or_else(|| time::now(vm), Ok)?)
}

fn from_seconds(vm: &Vm, args: &Args) -> Res<Value> {
    new(vm, &args[0], at(vm, args.find("timestamp").unwrap_or(&Value::None))?)
}

fn from_iso(vm: &Vm, args: &Args) -> Res<Value> {
    let text: Rc<str> = args[1].to()?;
    if text.ends_with('Z') || text.get(10..).is_some_and(|time| time.contains(['+', '-'])) {
        return Err(not_emulated("time zones"));
    }
    let (spaced, times) = (text.replace('T', " "), ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f"]);
    let parsed =
        times.iter().find_map(|time| Moment::parse(&spaced, &format!("%Y-%m-%d{time}")).ok());
    let invalid = || value_error(format!("Invalid isoformat string: {}", str_repr(&text)));
    new(vm, &args[0], parsed.ok_or_else(invalid)?)
}

fn format(vm: &Vm, moment: Moment, layout: &Value) -> Res<Value> {
    let layout: Rc<str> = layout.to()?;
    vm.reserve(layout.len() as u64, 12)?;
    moment.format(&layout).map(Value::from)
}

fn iso(args: &Args, separator: &str) -> Res<Value> {
    let moment = this(args)?;
    let mut text = moment.format("%F")?;
    if args[0].is_instance(&DATETIME) {
        text += separator;
        text += &moment.format(if moment.fields()[6] == 0 { "%T" } else { "%T.%f" })?;
    }
    Ok(text.into())
}

fn repr(_: &Vm, args: &Args) -> Res<Value> {
    let fields = this(args)?.fields();
    let least = if args[0].is_instance(&DATETIME) { 5 } else { 3 };
    let count = fields.iter().rposition(|field| *field != 0).map_or(0, |at| at + 1).max(least);
    let listed = Vec::from_iter(fields.iter().take(count).map(i64::to_string)).join(", ");
    Ok(format!("datetime.{}({listed})", args[0].type_name()).into())
}

/// Both in microseconds, if they are of one kind.
fn comparable(left: &Value, right: &Value) -> Option<(i64, i64)> {
    let micros = |value: &Value| {
        let moment = value.payload::<Moment>().map(|moment| moment.0);
        moment.or_else(|| value.payload::<Delta>().map(|delta| delta.0))
    };
    let are_alike =
        [&DATE, &DATETIME].iter().all(|kind| left.is_instance(kind) == right.is_instance(kind));
    micros(left).zip(micros(right)).filter(|_| are_alike)
}

async fn compare(vm: &Vm, args: &Args) -> Res<Value> {
    let Some((left, right)) = comparable(&args[0], &args[1]) else {
        return Ok(Value::NotImplemented);
    };
    vm.compare(crate::comparison(args), &left.into(), &right.into()).await
}

fn shift(vm: &Vm, args: &Args) -> Res<Value> {
    let subtracts = args.callee() == "__sub__";
    if let Some((left, right)) = comparable(&args[0], &args[1]).filter(|_| subtracts) {
        return delta::new(vm, i128::from(left - right));
    }
    let Some(delta) = args[1].payload::<Delta>() else { return Ok(Value::NotImplemented) };
    let micros =
        if args[0].is_instance(&DATETIME) { delta.0 } else { delta.0 - delta.0.rem_euclid(DAY) };
    let moved = this(args)?.0.saturating_add(if subtracts { -micros } else { micros });
    new(vm, &args[0], Moment::new(moved)?)
}

fn broken_down(vm: &Vm, args: &Args) -> Res<Value> {
    let moment = at(vm, &args[0])?;
    let names = "year mon mday hour min sec wday yday isdst".split(' ');
    let names = names.map(|name| format!("tm_{name}").into()).collect();
    let class = named_tuple::class(vm, "time.struct_time".into(), names, Vec::new())?;
    let values =
        moment.fields().into_iter().take(6).chain([moment.weekday(), moment.day_of_year(), 0]);
    named_tuple::instance(vm, &class, values.map(Value::Int).collect())
}
