//! `logging`. A logger's and a handler's settings are its attributes. Only a run emits.

use std::{cell::Cell, rc::Rc};

use tpulab_python::{
    Args, BinaryOp, Call, ClassDef, Dict, List, Member, ModuleDef, Res, Value, Vm, function,
    not_emulated, value_error,
};

use crate::{dates::Moment, no_effect, time};

const LEVELS: [(&str, i64); 6] =
    [("NOTSET", 0), ("DEBUG", 10), ("INFO", 20), ("WARNING", 30), ("ERROR", 40), ("CRITICAL", 50)];
const LAST_RESORT_LEVEL: i64 = 30;
const BASIC_FORMAT: &str = "%(levelname)s:%(name)s:%(message)s";

macro_rules! emitters {
    ($receiver:literal) => {
        emitters!($receiver: "debug" "info" "warning" "warn" "error" "exception" "critical")
    };
    ($receiver:literal: $($level:literal)*) => {&[
        Member::run_only(&[$(function!(concat!($level, "(", $receiver, "msg, *args, exc_info=False)"), async emit)),*]),
        $(function!(concat!($level, "(", $receiver, "msg, *args, **kwargs)"), no_effect)),*
    ]};
}

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "logging",
    members: &[
        emitters!(""),
        &[
            Member::run_only(&[
                function!(
                    "basicConfig(*, level=None, format=None, datefmt=None, stream=None, \
                     filename=None, filemode='a', handlers=None, force=False)",
                    async configure
                ),
                function!("StreamHandler(stream=None)", |vm, args| handler(vm, &args[0])),
                function!("FileHandler(filename, mode='a', encoding=None)", async file_handler),
                function!("Formatter(fmt='%(message)s', datefmt=None)", |vm, args| {
                    Ok(formatter(vm, args[0].clone(), args[1].clone()))
                }),
            ]),
            Member::Constant("NOTSET", |_| level(&"NOTSET".into())),
            Member::Constant("DEBUG", |_| level(&"DEBUG".into())),
            Member::Constant("INFO", |_| level(&"INFO".into())),
            Member::Constant("WARNING", |_| level(&"WARNING".into())),
            Member::Constant("ERROR", |_| level(&"ERROR".into())),
            Member::Constant("CRITICAL", |_| level(&"CRITICAL".into())),
            Member::Alias("WARN", "WARNING"),
            Member::Alias("FATAL", "CRITICAL"),
            function!("getLogger(name=None)", |vm, args| logger(vm, &args[0])),
            function!("basicConfig(**options)", no_effect),
            function!("disable(level=50)", |vm, args| {
                vm.extension(Settings::default).disabled.set(args[0].to()?);
                Ok(Value::None)
            }),
        ],
    ],
};

const SET_LEVEL: Member = function!("setLevel(self, level)", |vm, args| {
    args.object()?.attrs.set(vm, "level", level(&args[1])?);
    Ok(Value::None)
});

static LOGGER: ClassDef = ClassDef::new(
    "logging",
    "Logger",
    &[
        emitters!("self, "),
        &[
            SET_LEVEL,
            Member::run_only(&[function!("addHandler(self, hdlr)", |vm, args| {
                handlers(vm, &args[0])?.push(vm, args[1].clone());
                Ok(Value::None)
            })]),
        ],
    ],
);

static HANDLER: ClassDef = ClassDef::new(
    "logging",
    "StreamHandler",
    &[&[
        SET_LEVEL,
        function!("setFormatter(self, fmt)", |vm, args| {
            args.object()?.attrs.set(vm, "formatter", args[1].clone());
            Ok(Value::None)
        }),
        function!("flush(self)", no_effect),
        function!("close(self)", no_effect),
    ]],
);

static FORMATTER: ClassDef = ClassDef::new("logging", "Formatter", &[]);

/// Only the loggers can be seen in a check, so the rest need not roll back.
#[derive(Default)]
struct Settings {
    loggers: Dict,
    disabled: Cell<i64>,
}

fn level(given: &Value) -> Res<Value> {
    let Some(name) = given.as_str() else { return given.to::<i64>().map(Value::Int) };
    let known = LEVELS.iter().find(|(known, _)| *known == name);
    known
        .map(|(_, number)| Value::Int(*number))
        .ok_or_else(|| value_error(format!("Unknown level: '{name}'")))
}

fn logger(vm: &Vm, name: &Value) -> Res<Value> {
    let is_root = name.is_none() || matches!(name.as_str(), Some("" | "root"));
    let (name, level) =
        if is_root { ("root".into(), LAST_RESORT_LEVEL) } else { (name.clone(), 0) };
    let handlers = if vm.is_check() { vm.unknown() } else { Value::list([]) };
    let fresh = vm.object_with(
        &LOGGER,
        [
            ("name", name.clone()),
            ("level", level.into()),
            ("propagate", true.into()),
            ("handlers", handlers),
        ],
    );
    let loggers = &vm.extension(Settings::default).loggers;
    let logger = loggers.get(&name)?.unwrap_or(fresh);
    loggers.insert(vm, name, logger.clone()).map(|()| logger)
}

fn handlers(vm: &Vm, logger: &Value) -> Res<List> {
    vm.plain_attr(logger, "handlers")?.to()
}

fn handler(vm: &Vm, stream: &Value) -> Res<Value> {
    let stream = if stream.is_none() { vm.import("sys.stderr")?.into() } else { stream.clone() };
    Ok(vm.object_with(
        &HANDLER,
        [("stream", stream), ("level", Value::Int(0)), ("formatter", Value::None)],
    ))
}

async fn file_handler(vm: &Vm, args: &Args) -> Res<Value> {
    let mode = args.find("mode").unwrap_or_else(|| &args["filemode"]);
    let call = Call::new([args["filename"].clone(), mode.clone()])
        .with("encoding", args.find("encoding").cloned());
    handler(vm, &crate::files::open(vm, call).await?)
}

fn formatter(vm: &Vm, layout: Value, date_layout: Value) -> Value {
    vm.object_with(&FORMATTER, [("_fmt", layout), ("datefmt", date_layout)])
}

async fn configure(vm: &Vm, args: &Args) -> Res<Value> {
    let root = logger(vm, &Value::None)?;
    if !args.get::<bool>("force")? && !handlers(vm, &root)?.values()?.is_empty() {
        return Ok(Value::None);
    }
    let chosen = match args.get::<Option<Vec<Value>>>("handlers")? {
        Some(given) => given,
        None if args["filename"].is_none() => vec![handler(vm, &args["stream"])?],
        None => vec![file_handler(vm, args).await?],
    };
    let layout =
        if args["format"].is_none() { BASIC_FORMAT.into() } else { args["format"].clone() };
    for handler in &chosen {
        if vm.plain_attr(handler, "formatter")?.is_none() {
            vm.set_attr(
                handler,
                "formatter",
                formatter(vm, layout.clone(), args["datefmt"].clone()),
            )
            .await?;
        }
    }
    handlers(vm, &root)?.replace(vm, chosen);
    if !args["level"].is_none() {
        vm.set_attr(&root, "level", level(&args["level"])?).await?;
    }
    Ok(Value::None)
}

/// The logger, those that its dotted name starts with, and the root.
fn lineage(vm: &Vm, name: &str) -> Res<Vec<Value>> {
    let names =
        std::iter::successors(Some(name), |name| name.rsplit_once('.').map(|(parent, _)| parent));
    names.filter(|name| *name != "root").chain([""]).map(|name| logger(vm, &name.into())).collect()
}

async fn emit(vm: &Vm, args: &Args) -> Res<Value> {
    let root = logger(vm, &Value::None)?;
    if args.find("self").is_none() {
        vm.call_method(&vm.module(&MODULE), "basicConfig", Call::default()).await?;
    }
    let name = vm.plain_attr(args.find("self").unwrap_or(&root), "name")?;
    let level_name = Value::from(match args.callee() {
        "exception" => "ERROR".into(),
        "warn" => "WARNING".into(),
        callee => callee.to_uppercase(),
    });
    let number: i64 = level(&level_name)?.to()?;
    let threshold_of = |owner: &Value| vm.plain_attr(owner, "level")?.to::<i64>();
    let (mut threshold, mut reached, mut propagates) = (0, Vec::new(), true);
    for logger in lineage(vm, &name.to::<Rc<str>>()?)? {
        threshold = if threshold == 0 { threshold_of(&logger)? } else { threshold };
        reached.extend(handlers(vm, &logger)?.values()?.into_iter().filter(|_| propagates));
        propagates &= vm.plain_attr(&logger, "propagate")?.to::<bool>()?;
    }
    if number < threshold || number <= vm.extension(Settings::default).disabled.get() {
        return Ok(Value::None);
    }
    if reached.is_empty() && number >= LAST_RESORT_LEVEL {
        reached.push(handler(vm, &Value::None)?);
    }
    let mut message = Value::from(vm.str(&args["msg"]).await?);
    if !args.rest()?.is_empty() {
        message =
            vm.binary(BinaryOp::Modulo, &message, &Value::tuple(args.rest()?.to_vec())).await?;
    }
    let shows_exception = args.callee() == "exception" || vm.truth(&args["exc_info"]).await?;
    let trace =
        if shows_exception { crate::traceback::of_current(vm).await? } else { String::new() };
    let record = [
        ("levelname", level_name),
        ("levelno", number.into()),
        ("name", name),
        ("message", message),
    ];
    for handler in reached {
        if number >= threshold_of(&handler)? {
            let line =
                format(vm, &vm.plain_attr(&handler, "formatter")?, &record).await? + "\n" + &trace;
            vm.call_method(&vm.plain_attr(&handler, "stream")?, "write", Call::new([line.into()]))
                .await?;
        }
    }
    Ok(Value::None)
}

async fn format(vm: &Vm, formatter: &Value, record: &[(&str, Value); 4]) -> Res<String> {
    if formatter.is_none() {
        return vm.str(&record[3].1).await;
    }
    let now = Moment::from_seconds(time::now(vm)?)?;
    let stamp = match vm.plain_attr(formatter, "datefmt")?.as_str() {
        Some(layout) => now.format(layout)?,
        None => now.format("%F %T,")? + &now.format("%f")?[..3],
    };
    let record = Value::record(record.iter().cloned().chain([("asctime", stamp.into())]));
    let line = vm.binary(BinaryOp::Modulo, &vm.plain_attr(formatter, "_fmt")?, &record).await;
    vm.str(&line.map_err(|_| not_emulated("this logging format"))?).await
}
