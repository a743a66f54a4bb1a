//! Match objects, and the templates of `re.sub`.

use tpulab_python::{Args, ClassDef, Member, Res, Value, Vm, function, index_error, not_emulated};

use super::pattern::Found;

pub(super) static MATCH: ClassDef = ClassDef::new(
    "re",
    "Match",
    &[&[
        function!("group(self, *groups)", group),
        Member::Alias("__getitem__", "group"),
        function!("groups(self, default=None)", |_, args| {
            let found = args.this::<Found>()?;
            Ok(Value::tuple((1..found.groups.len()).map(|index| found.or_default(index, args))))
        }),
        function!("groupdict(self, default=None)", |_, args| {
            let found = args.this::<Found>()?;
            let names = found.regex.capture_names().enumerate();
            Ok(Value::record(
                names.filter_map(|(index, name)| Some((name?, found.or_default(index, args)))),
            ))
        }),
        Member::run_only(&[function!("__repr__(self)", |_, args| {
            let found = args.this::<Found>()?;
            let [start, end] =
                [found.whole().start, found.whole().end].map(|at| found.text[..at].chars().count());
            let shown = String::from_iter(
                tpulab_python::str_repr(&found.text[found.whole()]).chars().take(50),
            );
            Ok(format!("<re.Match object; span=({start}, {end}), match={shown}>").into())
        })]),
        function!("span(self, group=0)", |_, args| span(args).map(Value::tuple)),
        function!("start(self, group=0)", |_, args| span(args).map(|[start, _]| start)),
        function!("end(self, group=0)", |_, args| span(args).map(|[_, end]| end)),
    ]],
);

impl Found {
    fn or_default(&self, index: usize, args: &Args) -> Value {
        self.group(index).map_or_else(|| args["default"].clone(), Value::from)
    }

    fn index(&self, group: &Value) -> Res<usize> {
        let index = match group.as_str() {
            Some(wanted) => self.regex.capture_names().position(|name| name == Some(wanted)),
            None => usize::try_from(group.to::<i64>()?).ok(),
        };
        index.filter(|index| *index < self.groups.len()).ok_or_else(|| index_error("no such group"))
    }

    pub(super) fn expand(&self, vm: &Vm, mut template: &str, text: &mut String) -> Res<()> {
        while let Some((literal, escape)) = template.split_once('\\') {
            vm.spend(1)?;
            vm.append(text, literal)?;
            let digits = escape.bytes().take(2).take_while(u8::is_ascii_digit).count();
            let reference = escape.strip_prefix("g<").and_then(|rest| rest.split_once('>'));
            let numbered =
                (digits > 0 && !escape.starts_with('0')).then(|| escape.split_at(digits));
            let (piece, rest) = match (reference.or(numbered), escape.chars().next()) {
                (Some((name, rest)), _) => {
                    let group = name.parse().map_or_else(|_| name.into(), Value::Int);
                    (self.group(self.index(&group)?).unwrap_or_default(), rest)
                }
                (_, Some('n')) => ("\n", &escape[1..]),
                (_, Some('t')) => ("\t", &escape[1..]),
                (_, Some('\\')) => ("\\", &escape[1..]),
                (_, Some(other)) if !other.is_ascii_alphanumeric() => ("\\", escape),
                _ => return Err(not_emulated("this escape in a replacement")),
            };
            vm.append(text, piece)?;
            template = rest;
        }
        vm.append(text, template)
    }
}

fn group(_: &Vm, args: &Args) -> Res<Value> {
    let found = args.this::<Found>()?;
    let text = |group: &Value| found.index(group).map(|index| found.group(index).into());
    match args.rest()? {
        [] => text(&Value::Int(0)),
        [one] => text(one),
        several => several.iter().map(text).collect::<Res<Vec<_>>>().map(Value::tuple),
    }
}

fn span(args: &Args) -> Res<[Value; 2]> {
    let found = args.this::<Found>()?;
    Ok(match &found.groups[found.index(&args[1])?] {
        Some(bytes) => [bytes.start, bytes.end].map(|at| found.text[..at].chars().count().into()),
        None => [-1, -1].map(Value::Int),
    })
}
