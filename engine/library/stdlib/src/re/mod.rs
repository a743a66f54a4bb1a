//! `re`.

mod found;
mod pattern;

use std::rc::Rc;

use found::MATCH;
use pattern::{Found, Pattern};
use tpulab_python::{Args, ClassDef, Member, ModuleDef, Res, Value, Vm, function, not_emulated};

const ANYWHERE: [&str; 2] = ["", ""];

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "re",
    members: &[
        SEARCHES,
        &[
            function!("compile(pattern, flags=0)", |vm, args| {
                let pattern = pattern(args)?;
                pattern.compile(vm, ANYWHERE).map(|_| vm.object(&PATTERN, pattern))
            }),
            function!("escape(pattern)", escape),
            Member::Constant("IGNORECASE", |_| Ok(pattern::IGNORE_CASE.into())),
            Member::Constant("MULTILINE", |_| Ok(pattern::MULTILINE.into())),
            Member::Constant("DOTALL", |_| Ok(pattern::DOT_ALL.into())),
            Member::Constant("UNICODE", |_| Ok(pattern::UNICODE.into())),
            Member::Constant("ASCII", |_| Ok(pattern::ASCII.into())),
            Member::Alias("I", "IGNORECASE"),
            Member::Alias("M", "MULTILINE"),
            Member::Alias("S", "DOTALL"),
            Member::Alias("U", "UNICODE"),
            Member::Alias("A", "ASCII"),
        ],
    ],
};

/// The module's functions, which are also a compiled pattern's methods.
static SEARCHES: &[Member] = &[
    function!("search(pattern, string, flags=0)", |vm, args| first(vm, args, ANYWHERE)),
    function!("match(pattern, string, flags=0)", |vm, args| first(vm, args, ["\\A", ""])),
    function!("fullmatch(pattern, string, flags=0)", |vm, args| first(vm, args, ["\\A", "\\z"])),
    function!("findall(pattern, string, flags=0)", find_all),
    function!("finditer(pattern, string, flags=0)", |vm, args| {
        let matches = all(vm, args, 0)?.into_iter().map(|found| vm.object(&MATCH, found));
        Ok(Value::tuple(matches).indexed_iterator())
    }),
    function!("split(pattern, string, maxsplit=0, flags=0)", split),
    function!("sub(pattern, repl, string, count=0, flags=0)", async substitute),
    function!("subn(pattern, repl, string, count=0, flags=0)", async substitute),
];

static PATTERN: ClassDef = ClassDef::new(
    "re",
    "Pattern",
    &[
        SEARCHES,
        &[Member::run_only(&[function!("__repr__(self)", describe)])],
        &[Member::getter("pattern", |_, this| Ok(this.to::<Rc<Pattern>>()?.source.clone().into()))],
    ],
);

fn text(value: &Value) -> Res<Rc<str>> {
    match value {
        Value::Bytes(_) => Err(not_emulated("regular expressions on bytes")),
        _ => value.to(),
    }
}

fn pattern(args: &Args) -> Res<Pattern> {
    match (args[0].payload::<Pattern>(), args.get("flags")?) {
        (Some(compiled), 0) => Ok(Pattern::clone(&compiled)),
        (Some(_), _) => Err(not_emulated("searching from a position")),
        (None, flags) => Ok(Pattern { source: text(&args[0])?, flags }),
    }
}

fn first(vm: &Vm, args: &Args, anchors: [&str; 2]) -> Res<Value> {
    let found = pattern(args)?.find(vm, &text(&args["string"])?, anchors, 1)?.pop();
    Ok(found.map(|found| vm.object(&MATCH, found)).into())
}

/// A `limit` of zero is none.
fn all(vm: &Vm, args: &Args, limit: usize) -> Res<Vec<Found>> {
    let limit = if limit == 0 { usize::MAX } else { limit };
    pattern(args)?.find(vm, &text(&args["string"])?, ANYWHERE, limit)
}

fn find_all(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(Value::list(all(vm, args, 0)?.iter().map(|found| {
        let group = |index| found.group(index).unwrap_or_default().into();
        match found.groups.len() {
            count @ (1 | 2) => group(count - 1),
            count => Value::tuple((1..count).map(group)),
        }
    })))
}

fn split(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, mut parts, mut at) = (text(&args["string"])?, Vec::new(), 0);
    for found in all(vm, args, args.get("maxsplit")?)? {
        parts.push(source[at..found.whole().start].into());
        parts.extend((1..found.groups.len()).map(|index| Value::from(found.group(index))));
        at = found.whole().end;
    }
    parts.push(source[at..].into());
    Ok(Value::list(parts))
}

async fn substitute(vm: &Vm, args: &Args) -> Res<Value> {
    let (source, mut result, mut at) = (text(&args["string"])?, String::new(), 0);
    let matches = all(vm, args, args.get("count")?)?;
    for found in &matches {
        vm.append(&mut result, &source[at..found.whole().start])?;
        at = found.whole().end;
        match args["repl"].as_str() {
            Some(template) => found.expand(vm, template, &mut result)?,
            None => {
                let replacement =
                    vm.call(&args["repl"], [vm.object(&MATCH, found.clone())]).await?;
                vm.append(&mut result, &text(&replacement)?)?;
            }
        }
    }
    let result = Value::from(result + &source[at..]);
    Ok(if args.callee() == "sub" { result } else { Value::tuple([result, matches.len().into()]) })
}

fn escape(vm: &Vm, args: &Args) -> Res<Value> {
    let source = text(&args[0])?;
    vm.reserve(source.len() as u64, 2)?;
    let escaped = |one| {
        "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c".contains(one).then_some('\\').into_iter().chain([one])
    };
    Ok(String::from_iter(source.chars().flat_map(escaped)).into())
}

fn describe(_: &Vm, args: &Args) -> Res<Value> {
    let compiled = args.this::<Pattern>()?;
    let flags = [
        (pattern::IGNORE_CASE, "re.IGNORECASE"),
        (pattern::MULTILINE, "re.MULTILINE"),
        (pattern::DOT_ALL, "re.DOTALL"),
        (pattern::ASCII, "re.ASCII"),
    ];
    let set = Vec::from_iter(
        flags.iter().filter(|(bit, _)| compiled.flags & bit != 0).map(|(_, name)| *name),
    );
    let (source, comma) =
        (tpulab_python::str_repr(&compiled.source), if set.is_empty() { "" } else { ", " });
    Ok(format!("re.compile({source}{comma}{})", set.join("|")).into())
}
