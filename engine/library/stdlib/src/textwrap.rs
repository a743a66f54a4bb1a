//! `textwrap`.

use std::rc::Rc;

use tpulab_python::{Args, Member, ModuleDef, Res, Value, Vm, function, value_error};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "textwrap",
    members: &[&[Member::run_only(&[
        function!(
            "wrap(text, width=70, *, initial_indent='', subsequent_indent='')",
            |vm, args| { Ok(Value::list(wrap(vm, args)?.into_iter().map(Value::from))) }
        ),
        function!(
            "fill(text, width=70, *, initial_indent='', subsequent_indent='')",
            |vm, args| { Ok(wrap(vm, args)?.join("\n").into()) }
        ),
        function!("shorten(text, width, *, placeholder=' [...]')", shorten),
        function!("dedent(text)", dedent),
        function!("indent(text, prefix)", |vm, args| {
            let (text, prefix, mut indented) =
                (text(vm, args)?, args[1].to::<Rc<str>>()?, String::new());
            for line in text.split_inclusive('\n') {
                vm.append(&mut indented, if line.trim().is_empty() { "" } else { &prefix })?;
                indented += line;
            }
            Ok(indented.into())
        }),
    ])]],
};

fn text(vm: &Vm, args: &Args) -> Res<Rc<str>> {
    let text: Rc<str> = args[0].to()?;
    vm.reserve(text.len() as u64, 64).map(|()| text)
}

/// Runs of spaces, and words, which also end at a hyphen between letters and around a dash.
fn chunks(text: &str) -> Vec<Vec<char>> {
    let (mut characters, mut column) = (Vec::new(), 0);
    for character in text.chars() {
        let count = if character == '\t' { 8 - column % 8 } else { 1 };
        characters.extend(std::iter::repeat_n(
            if character.is_ascii_whitespace() { ' ' } else { character },
            count,
        ));
        column = if character == '\n' { 0 } else { column + count };
    }
    // Each character as a space, a hyphen, a letter or something else.
    let kinds = Vec::from_iter(characters.iter().map(|character| match character {
        ' ' | '-' => *character as u8,
        _ if character.is_alphabetic() => b'a',
        _ => b'.',
    }));
    let mut chunks: Vec<Vec<char>> = Vec::new();
    for (at, character) in characters.into_iter().enumerate() {
        let starts = match kinds.split_at(at) {
            ([.., before], [here, ..]) if (*before == b' ') != (*here == b' ') => true,
            (
                [.., b'a', b'a', b'-'] | [.., b'a', b'-', b'a', b'-'],
                [b'a', b'a', ..] | [b'a', b'-', b'a', ..],
            ) => true,
            ([.., b'a'], [b'-', b'-', b'a', ..]) | ([.., b'a', b'-', b'-'], [b'a', ..]) => true,
            _ => false,
        };
        match chunks.last_mut().filter(|_| !starts) {
            Some(chunk) => chunk.push(character),
            None => chunks.push(vec![character]),
        }
    }
    chunks
}

fn wrap(vm: &Vm, args: &Args) -> Res<Vec<String>> {
    let width: usize = args.get("width")?;
    if width == 0 {
        return Err(value_error("invalid width 0 (must be > 0)"));
    }
    let (mut pending, mut lines) = (chunks(&text(vm, args)?), Vec::new());
    pending.reverse();
    while !pending.is_empty() {
        let indent: Rc<str> =
            args.get(if lines.is_empty() { "initial_indent" } else { "subsequent_indent" })?;
        vm.spend(1 + indent.len() as u64)?;
        let (room, mut line) = (width.saturating_sub(indent.chars().count()).max(1), Vec::new());
        pending.pop_if(|chunk| !lines.is_empty() && chunk.first() == Some(&' '));
        while let Some(chunk) = pending.pop_if(|chunk| line.len() + chunk.len() <= room) {
            line.extend(chunk);
        }
        if let Some(long) = pending.last_mut().filter(|chunk| chunk.len() > room) {
            vm.spend(long.len() as u64 / 64)?;
            line.extend(long.drain(..room - line.len()));
        }
        let line = String::from_iter(line);
        lines.extend((!line.trim_end().is_empty()).then(|| [&indent, line.trim_end()].concat()));
    }
    Ok(lines)
}

fn shorten(vm: &Vm, args: &Args) -> Res<Value> {
    let collapsed = Vec::from_iter(text(vm, args)?.split_whitespace()).join(" ");
    let (width, placeholder): (usize, Rc<str>) = (args[1].to()?, args[2].to()?);
    if placeholder.trim_start().chars().count() > width {
        return Err(value_error("placeholder too large for max width"));
    }
    if collapsed.chars().count() <= width {
        return Ok(collapsed.into());
    }
    let mut used = placeholder.chars().count();
    let fitting = chunks(&collapsed).into_iter().take_while(|chunk| {
        used += chunk.len();
        used <= width
    });
    let kept = String::from_iter(fitting.flatten());
    Ok([kept.trim_end(), &placeholder].concat().trim_start().into())
}

fn dedent(vm: &Vm, args: &Args) -> Res<Value> {
    let text = text(vm, args)?;
    let filled = |line: &&str| !line.trim_matches([' ', '\t']).is_empty();
    let margins = text
        .split('\n')
        .filter(filled)
        .map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let margin = margins.reduce(|shared, next| {
        &shared
            [..shared.bytes().zip(next.bytes()).take_while(|(ours, theirs)| ours == theirs).count()]
    });
    let skipped = margin.map_or(0, str::len);
    let lines = text.split('\n').map(|line| if filled(&line) { &line[skipped..] } else { "" });
    Ok(Vec::from_iter(lines).join("\n").into())
}
