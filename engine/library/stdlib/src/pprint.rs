//! `pprint`.

use tpulab_python::{
    Args, BoxFuture, Call, Member, ModuleDef, Res, Value, Vm, function, not_emulated, str_repr,
};

const MAX_DEPTH: usize = 60;

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "pprint",
    members: &[&[
        Member::run_only(&[
            function!("pprint(object, stream=None, indent=1, width=80, depth=None, *, \
                compact=False, sort_dicts=True)", async show),
            function!("pp(object, stream=None, indent=1, width=80, depth=None, *, compact=False, \
                sort_dicts=False)", async show),
            function!("pformat(object, indent=1, width=80, depth=None, *, compact=False, \
                sort_dicts=True)", async show),
        ]),
        function!("pprint(object, *args, **kwargs)", crate::no_effect),
    ]],
};

struct Printer<'a> {
    vm: &'a Vm,
    indent: usize,
    width: usize,
    depth: usize,
    is_compact: bool,
    sorts: bool,
}

/// A container's brackets, and its items, each with the text of its key.
type Layout = (&'static str, &'static str, Vec<(String, Value)>);

async fn show(vm: &Vm, args: &Args) -> Res<Value> {
    let printer = Printer {
        vm,
        indent: args.get::<usize>("indent")?.clamp(1, 256),
        width: args.get("width")?,
        depth: args.get::<Option<usize>>("depth")?.unwrap_or(usize::MAX),
        is_compact: args.get("compact")?,
        sorts: args.get("sort_dicts")?,
    };
    let text = printer.spread(&args[0], 0, 0, 0).await?;
    let Some(stream) = args.find("stream") else { return Ok(text.into()) };
    let call = Call::new([text.into()]).with("file", stream.clone());
    vm.call_method(&vm.module(&tpulab_python::BUILTINS), "print", call).await
}

fn columns(text: &str) -> usize {
    text.chars().count()
}

impl Printer<'_> {
    async fn layout(&self, value: &Value, level: usize) -> Res<Option<Layout>> {
        let (vm, mut entries) = (self.vm, Vec::new());
        if level > MAX_DEPTH {
            return Err(not_emulated("`pprint` of values nested this deep"));
        }
        let (open, close) = match value {
            Value::List(_) => ("[", "]"),
            Value::Tuple(items) => ("(", if items.len() == 1 { ",)" } else { ")" }),
            Value::Dict(_) | Value::Set(_) => ("{", "}"),
            _ => return Ok(None),
        };
        let mut items = vm.collect(value).await?;
        if matches!(value, Value::Set(_)) || matches!(value, Value::Dict(_)) && self.sorts {
            let sorted = vm.sorted(items, &Value::None, false).await;
            items = sorted.map_err(|_| not_emulated("`pprint` of keys that have no order"))?;
        }
        for item in items {
            entries.push(match value {
                Value::Dict(dict) => (vm.repr(&item).await? + ": ", dict.get(&item)?.into()),
                _ => (String::new(), item),
            });
        }
        Ok((!entries.is_empty()).then_some((open, close, entries)))
    }

    fn line<'a>(&'a self, value: &'a Value, level: usize) -> BoxFuture<'a, String> {
        Box::pin(async move {
            let layout =
                self.layout(value, level).await?.filter(|_| !matches!(value, Value::Set(_)));
            let Some((open, close, entries)) = layout else { return self.vm.repr(value).await };
            if level >= self.depth {
                return Ok(format!("{open}...{close}"));
            }
            let mut text = String::from(open);
            for (index, (key, item)) in entries.iter().enumerate() {
                let separator = if index > 0 { ", " } else { "" };
                self.vm.append(
                    &mut text,
                    &[separator, key, &self.line(item, level + 1).await?].concat(),
                )?;
            }
            Ok(text + close)
        })
    }

    /// The value starts `margin` columns in, and `trail` more must fit after it.
    fn spread<'a>(
        &'a self,
        value: &'a Value,
        margin: usize,
        trail: usize,
        level: usize,
    ) -> BoxFuture<'a, String> {
        Box::pin(async move {
            let line = self.line(value, level).await?;
            if columns(&line) + margin + trail <= self.width {
                return Ok(line);
            }
            let Some((open, close, entries)) = self.layout(value, level).await? else {
                return match value {
                    Value::Str(text) if !text.is_empty() => self.text(text, margin, trail, level),
                    _ if matches!(value.plain(), Value::Dict(_))
                        || value.type_name() == "deque" =>
                    {
                        Err(not_emulated(format!("`pprint` of a long `{}`", value.type_name())))
                    }
                    _ => Ok(line),
                };
            };
            let (mut text, margin) = (format!("{open:0$}", self.indent), margin + self.indent);
            let (line_break, mut used) = (format!(",\n{}", " ".repeat(margin)), 0);
            for (index, (key, item)) in entries.iter().enumerate() {
                let trail = if index + 1 == entries.len() { trail + close.len() } else { 1 };
                let shown = self.spread(item, margin + columns(key), trail, level + 1).await?;
                let reserved = if index + 1 == entries.len() { trail } else { 0 };
                let room = (self.width + 1).saturating_sub(margin + reserved);
                let length = if shown.contains('\n') { self.width } else { columns(&shown) + 2 };
                let joins = self.is_compact && key.is_empty() && used + length <= room;
                used = if joins { used + length } else { length };
                let separator = if index == 0 {
                    ""
                } else if joins {
                    ", "
                } else {
                    &line_break
                };
                self.vm.append(&mut text, &[separator, key, &shown].concat())?;
            }
            Ok(text + close)
        })
    }

    /// A long string breaks after its spaces, and stands in brackets if it is all that is shown.
    fn text(&self, text: &str, margin: usize, trail: usize, level: usize) -> Res<String> {
        let bracket = usize::from(level == 0);
        let (margin, mut chunks, mut rest) = (margin + bracket, vec![String::new()], text);
        while !rest.is_empty() {
            self.vm.reserve(chunks.len() as u64, margin)?;
            let gap = rest.find(char::is_whitespace).unwrap_or(rest.len());
            let end = rest.len() - rest[gap..].trim_start().len();
            let word;
            (word, rest) = rest.split_at(rest[..end].find('\n').map_or(end, |at| at + 1));
            let after = if rest.is_empty() { trail + bracket } else { 0 };
            let fits = |chunk: &str| {
                columns(&str_repr(&[chunk, word].concat())) + margin + after <= self.width
            };
            match chunks.last_mut() {
                Some(chunk) if chunk.is_empty() || !chunk.ends_with('\n') && fits(chunk) => {
                    *chunk += word
                }
                _ => chunks.push(word.into()),
            }
        }
        let quoted = Vec::from_iter(chunks.iter().map(|chunk| str_repr(chunk)));
        let joined = quoted.join(&format!("\n{}", " ".repeat(margin)));
        Ok(if level == 0 && chunks.len() > 1 { format!("({joined})") } else { joined })
    }
}
