//! `csv`, in the `excel` dialect and what its keywords make of it.

use std::rc::Rc;

use tpulab_python::{
    Args, Call, ClassDef, Dict, Member, ModuleDef, Next, Payload, Res, Signal, Value, Vm,
    exceptions::{EXCEPTION, STOP_ITERATION},
    function, not_emulated, type_error, types, value_error,
};

use crate::first_argument;

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "csv",
    members: &[&[Member::run_only(&[
        function!("reader(csvfile, ~dialect='excel', **options)", async reader),
        function!("writer(csvfile, ~dialect='excel', **options)", |vm, args| {
            Ok(vm.object(&WRITER, Table::new(args, args[0].clone())?))
        }),
        Member::Class(&DICT_READER),
        Member::Class(&DICT_WRITER),
        Member::Class(&ERROR),
        Member::Constant("QUOTE_MINIMAL", |_| Ok(Value::Int(0))),
        Member::Constant("QUOTE_ALL", |_| Ok(Value::Int(1))),
        Member::Constant("QUOTE_NONNUMERIC", |_| Ok(Value::Int(2))),
        Member::Constant("QUOTE_NONE", |_| Ok(Value::Int(3))),
    ])]],
};

static ERROR: ClassDef = ClassDef::new("_csv", "Error", &[]).extends(&EXCEPTION);

static READING: &[Member] = &[
    function!("__iter__(self)", first_argument),
    Member::getter("line_num", |_, reader| Ok(reader.to::<Rc<Table>>()?.lines.get().into())),
];

static WRITING: &[Member] = &[
    function!("writerow(self, row)", async write_row),
    function!("writerows(self, rows)", async write_rows),
];

static READER: ClassDef =
    ClassDef::new("_csv", "reader", &[READING, &[function!("__next__(self)", async next_list)]]);

static WRITER: ClassDef = ClassDef::new("_csv", "writer", &[WRITING]);

static DICT_READER: ClassDef = ClassDef::new(
    "csv",
    "DictReader",
    &[
        READING,
        &[
            function!("__init__(self, f, fieldnames=None, restkey=None, restval=None, **options)", async start_reading),
            function!("__next__(self)", async next_dict),
        ],
    ],
);

static DICT_WRITER: ClassDef = ClassDef::new(
    "csv",
    "DictWriter",
    &[
        WRITING,
        &[
            function!(
                "__init__(self, f, fieldnames, restval='', extrasaction='raise', **options)",
                |vm, args| start(vm, args, args["f"].clone())
            ),
            function!("writeheader(self)", async write_header),
        ],
    ],
);

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
}

struct Table {
    /// An iterator over lines, or what is written to.
    file: Value,
    lines: std::cell::Cell<u64>,
    delimiter: char,
    quote: char,
    quoting: Quoting,
    terminator: Rc<str>,
    skips_space: bool,
}

impl Payload for Table {}

impl Table {
    fn new(args: &Args, file: Value) -> Res<Table> {
        let mut table = Table {
            file,
            lines: 0.into(),
            delimiter: ',',
            quote: '"',
            quoting: Quoting::Minimal,
            terminator: "\r\n".into(),
            skips_space: false,
        };
        for (name, value) in &args.extra.keywords {
            let character = || {
                let parsed = value.as_str().and_then(|text| text.parse().ok());
                parsed.ok_or_else(|| type_error(format!("\"{name}\" must be a 1-character string")))
            };
            match &**name {
                "delimiter" => table.delimiter = character()?,
                "quotechar" if !value.is_none() => table.quote = character()?,
                "lineterminator" => table.terminator = value.to()?,
                "skipinitialspace" => table.skips_space = value.to()?,
                "quoting" => {
                    let kinds =
                        [Quoting::Minimal, Quoting::All, Quoting::NonNumeric, Quoting::Never];
                    let kind = kinds.get(value.to::<usize>()?).copied();
                    table.quoting = kind.ok_or_else(|| type_error("bad \"quoting\" value"))?;
                }
                _ => return Err(not_emulated(format!("the argument `{name}` of `csv`"))),
            }
        }
        Ok(table)
    }

    async fn read(&self, vm: &Vm) -> Res<Option<Vec<Value>>> {
        // Each field, and whether it was quoted.
        let (mut fields, mut in_quotes) = (Vec::<(String, bool)>::new(), false);
        while in_quotes || fields.is_empty() {
            let Next::Item(line) = vm.next(&self.file).await? else { break };
            let line = line.as_str().ok_or_else(|| {
                let kind = line.type_name();
                Signal::Error(
                    &ERROR,
                    format!(
                        "iterator should return strings, not {kind} (the file should be opened \
                         in text mode)"
                    ),
                )
            })?;
            vm.reserve(line.len() as u64, size_of::<Value>())?;
            self.lines.update(|count| count + 1);
            if !in_quotes && line.trim_end_matches(['\r', '\n']).is_empty() {
                return Ok(Some(Vec::new()));
            }
            let mut field = fields.pop().unwrap_or_default();
            let mut characters = line.chars().peekable();
            while let Some(character) = characters.next() {
                let is_quote = character == self.quote && self.quoting != Quoting::Never;
                match character {
                    _ if in_quotes && is_quote => {
                        in_quotes = characters.next_if_eq(&self.quote).is_some();
                        field.0.extend(in_quotes.then_some(character));
                    }
                    _ if in_quotes => field.0.push(character),
                    _ if is_quote && field.0.is_empty() => (in_quotes, field.1) = (true, true),
                    ' ' if self.skips_space && field.0.is_empty() => {}
                    _ if character == self.delimiter => fields.push(std::mem::take(&mut field)),
                    '\r' | '\n' => {}
                    _ => field.0.push(character),
                }
            }
            fields.push(field);
        }
        let mut row = Vec::new();
        for (text, was_quoted) in fields {
            row.push(
                match self.quoting == Quoting::NonNumeric && !was_quoted && !text.is_empty() {
                    true => vm.call(&Value::Class(vm.class(&types::FLOAT)), [text.into()]).await?,
                    false => text.into(),
                },
            );
        }
        Ok(Some(row).filter(|row| !row.is_empty()))
    }

    async fn write(&self, vm: &Vm, row: Vec<Value>) -> Res<Value> {
        let (mut line, quote) = (String::new(), self.quote.to_string());
        for (index, field) in row.iter().enumerate() {
            let text = if field.is_none() { String::new() } else { vm.str(field).await? };
            let needs_quotes = text.contains([self.delimiter, self.quote, '\r', '\n'])
                || text.is_empty() && row.len() == 1;
            let is_quoted = match self.quoting {
                Quoting::Never if needs_quotes => {
                    return Err(Signal::Error(
                        &ERROR,
                        "need to escape, but no escapechar set".into(),
                    ));
                }
                Quoting::All => true,
                Quoting::NonNumeric => field.to::<f64>().is_err(),
                _ => needs_quotes,
            };
            line.extend((index > 0).then_some(self.delimiter));
            let escaped = || format!("{quote}{}{quote}", text.replace(&quote, &quote.repeat(2)));
            vm.append(&mut line, &if is_quoted { escaped() } else { text.clone() })?;
        }
        vm.call_method(&self.file, "write", Call::new([(line + &self.terminator).into()])).await
    }
}

async fn reader(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(vm.object(&READER, Table::new(args, vm.iterate(&args[0]).await?)?))
}

fn start(vm: &Vm, args: &Args, file: Value) -> Res<Value> {
    let object = args.object()?;
    object.attach(Table::new(args, file)?);
    args.named().skip(2).for_each(|(name, value)| object.attrs.set(vm, name, value.clone()));
    Ok(Value::None)
}

async fn start_reading(vm: &Vm, args: &Args) -> Res<Value> {
    start(vm, args, vm.iterate(&args["f"]).await?)?;
    if args["fieldnames"].is_none() {
        let header = args.this::<Table>()?.read(vm).await?;
        args.object()?.attrs.set(vm, "fieldnames", header.map(Value::list).into());
    }
    Ok(Value::None)
}

async fn next_list(vm: &Vm, args: &Args) -> Res<Value> {
    let row = args.this::<Table>()?.read(vm).await?;
    row.map(Value::list).ok_or_else(|| vm.raise(vm.exception(&STOP_ITERATION, Vec::new())))
}

async fn names(vm: &Vm, args: &Args) -> Res<Vec<Value>> {
    vm.collect(&vm.plain_attr(&args[0], "fieldnames")?).await
}

async fn next_dict(vm: &Vm, args: &Args) -> Res<Value> {
    let mut row = Vec::<Value>::new();
    while row.is_empty() {
        vm.spend(1)?;
        row = next_list(vm, args).await?.to()?;
    }
    let (record, mut fields) = (Dict::default(), row.into_iter());
    for name in names(vm, args).await? {
        let field = fields.next().map_or_else(|| vm.plain_attr(&args[0], "restval"), Ok)?;
        record.insert(vm, name, field)?;
    }
    if fields.len() > 0 {
        record.insert(vm, vm.plain_attr(&args[0], "restkey")?, Value::list(fields))?;
    }
    Ok(Value::Dict(record))
}

async fn fields_of(vm: &Vm, args: &Args, row: &Value) -> Res<Vec<Value>> {
    if !args[0].is_instance(&DICT_WRITER) {
        return vm.collect(row).await;
    }
    let (record, filler) = (row.to::<Dict>()?.copy(), vm.plain_attr(&args[0], "restval")?);
    let take = |name: &Value| Ok(record.remove(vm, name)?.unwrap_or_else(|| filler.clone()));
    let fields = names(vm, args).await?.iter().map(take).collect::<Res<_>>()?;
    if record.count()? > 0 && vm.plain_attr(&args[0], "extrasaction")?.as_str() == Some("raise") {
        let extras = vm.repr(&Value::list(vm.collect(&Value::Dict(record)).await?)).await?;
        let listed = &extras[1..extras.len() - 1];
        return Err(value_error(format!("dict contains fields not in fieldnames: {listed}")));
    }
    Ok(fields)
}

async fn write_header(vm: &Vm, args: &Args) -> Res<Value> {
    args.this::<Table>()?.write(vm, names(vm, args).await?).await
}

async fn write_row(vm: &Vm, args: &Args) -> Res<Value> {
    args.this::<Table>()?.write(vm, fields_of(vm, args, &args[1]).await?).await
}

async fn write_rows(vm: &Vm, args: &Args) -> Res<Value> {
    let (table, mut rows) = (args.this::<Table>()?, vm.cursor(&args[1]).await?);
    while let Some(row) = rows.next().await? {
        table.write(vm, fields_of(vm, args, &row).await?).await?;
    }
    Ok(Value::None)
}
