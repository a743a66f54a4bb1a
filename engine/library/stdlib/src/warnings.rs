//! `warnings`. Only a run keeps filters, so they need not roll back.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use tpulab_python::{
    Args, Class, ClassDef, List, Member, ModuleDef, Payload, Res, Value, Vm, exceptions, function,
    not_emulated,
};

use crate::no_effect;

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "warnings",
    members: &[&[
        Member::run_only(&[
            function!("warn(message, category=None, stacklevel=1)", async warn),
            function!("filterwarnings(action, message='', category=None, module='')", filter),
            function!("simplefilter(action, category=None)", filter),
            function!("resetwarnings()", |vm, _| {
                current(vm).borrow_mut().filters.clear();
                Ok(Value::None)
            }),
            function!("catch_warnings(*, record=False)", |vm, args| {
                Ok(vm.object(
                    &CATCHER,
                    Catcher { records: args[0].to()?, outer: RefCell::default() },
                ))
            }),
        ]),
        function!("warn(*args, **kwargs)", no_effect),
        Member::Alias("filterwarnings", "warn"),
        Member::Alias("simplefilter", "warn"),
        function!("catch_warnings()", |vm, _| Ok(
            vm.object_with(&crate::contextlib::NULL_CONTEXT, [("enter_result", Value::None)])
        )),
    ]],
};

#[derive(Clone)]
struct Filter {
    action: Rc<str>,
    message: regex_lite::Regex,
    category: Option<Rc<Class>>,
}

#[derive(Clone, Default)]
struct Settings {
    /// The last that matches decides.
    filters: Vec<Filter>,
    /// Where each warning was given, so that it is shown once.
    seen: BTreeSet<(u32, String)>,
    recorded: Option<List>,
}

fn current(vm: &Vm) -> Rc<RefCell<Settings>> {
    vm.extension(RefCell::default)
}

struct Catcher {
    records: bool,
    outer: RefCell<Settings>,
}

impl Payload for Catcher {}

static CATCHER: ClassDef = ClassDef::new(
    "warnings",
    "catch_warnings",
    &[&[
        function!("__enter__(self)", |vm, args| {
            let (catcher, settings) = (args.this::<Catcher>()?, current(vm));
            let (mut settings, list) =
                (settings.borrow_mut(), catcher.records.then(|| List::new(Vec::new())));
            settings.seen.clear();
            catcher.outer.replace(settings.clone());
            settings.recorded = list.clone().or(settings.recorded.take());
            Ok(list.map(Value::List).into())
        }),
        function!("__exit__(self, *exception)", |vm, args| {
            current(vm).replace(args.this::<Catcher>()?.outer.take());
            Ok(Value::None)
        }),
    ]],
);

static RECORD: ClassDef = ClassDef::new("warnings", "WarningMessage", &[]);

fn filter(vm: &Vm, args: &Args) -> Res<Value> {
    let text = |name: &str| args.find(name).and_then(Value::as_str).unwrap_or_default();
    // A filter for a library's module touches none of the program's own warnings.
    if !"__main__".starts_with(text("module")) {
        return Ok(Value::None);
    }
    let message = regex_lite::Regex::new(&format!("(?i)^(?:{})", text("message")))
        .map_err(|_| not_emulated("this pattern for warnings"))?;
    let filter = Filter { action: args[0].to()?, message, category: args.get("category")? };
    current(vm).borrow_mut().filters.push(filter);
    Ok(Value::None)
}

async fn warn(vm: &Vm, args: &Args) -> Res<Value> {
    let warning = match (&args[0], &args[1]) {
        (given, _) if given.is_instance(&exceptions::WARNING) => given.clone(),
        (text, Value::None) => vm.exception(&exceptions::USER_WARNING, vec![text.clone()]).into(),
        (text, category) => vm.call(category, [text.clone()]).await?,
    };
    let (text, class, settings) = (vm.str(&warning).await?, vm.class_of(&warning), current(vm));
    let mut settings = settings.borrow_mut();
    vm.spend(settings.filters.len() as u64)?;
    let matched = settings.filters.iter().rfind(|filter| {
        filter.message.is_match(&text)
            && filter.category.as_ref().is_none_or(|base| class.is_subclass(base))
    });
    let action = matched.map_or("default".into(), |filter| filter.action.clone());
    if let ("error", Value::Object(exception)) = (&*action, &warning) {
        return Err(vm.raise(exception.clone()));
    }
    if &*action == "ignore"
        || &*action != "always" && !settings.seen.insert((vm.site().start, text.clone()))
    {
        return Ok(Value::None);
    }
    match &settings.recorded {
        Some(list) => list.push(
            vm,
            vm.object_with(&RECORD, [("message", warning), ("category", Value::Class(class))]),
        ),
        None => vm.print_error(&format!("{}: {text}\n", class.name))?,
    }
    Ok(Value::None)
}
