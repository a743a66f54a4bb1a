//! `glob` and `fnmatch`.

use std::rc::Rc;

use regex_lite::Regex;
use tpulab_python::{Args, Member, ModuleDef, Res, Value, Vm, function, not_emulated};

use super::{children, descendants};
use crate::os::joined;

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "glob",
    members: &[&[Member::run_only(&[
        function!("glob(pathname, *, recursive=False)", glob),
        function!("iglob(pathname, *, recursive=False)", |vm, args| {
            Ok(glob(vm, args)?.indexed_iterator())
        }),
    ])]],
};

pub(crate) static FNMATCH: ModuleDef = ModuleDef {
    name: "fnmatch",
    members: &[&[Member::run_only(&[
        function!("fnmatch(name, pat)", |_, args| {
            Ok(compile(&args[1].path()?)?.is_match(&args[0].path()?).into())
        }),
        function!("filter(names, pat)", |vm, args| {
            let (pattern, names) = (compile(&args[1].path()?)?, args[0].to::<Vec<Rc<str>>>()?);
            vm.spend(names.len() as u64)?;
            Ok(Value::list(names.into_iter().filter(|name| pattern.is_match(name)).map(Value::Str)))
        }),
    ])]],
};

fn compile(pattern: &str) -> Res<Regex> {
    let (mut expression, mut rest) = (String::from("(?s)^"), pattern.chars());
    while let Some(character) = rest.next() {
        match character {
            '*' => expression += ".*",
            '?' => expression += ".",
            '[' if let Some((set, after)) = rest.as_str().split_once(']') => {
                let (negation, set) = set.strip_prefix('!').map_or(("", set), |set| ("^", set));
                expression +=
                    &format!("[{negation}{}]", regex_lite::escape(set).replace("\\-", "-"));
                rest = after.chars();
            }
            _ => expression += &regex_lite::escape(character.encode_utf8(&mut [0; 4])),
        }
    }
    Regex::new(&(expression + "$")).map_err(|_| not_emulated(format!("the pattern `{pattern}`")))
}

/// What the wildcards of a pattern stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Flat,
    /// `**` is any depth.
    Recursive,
    /// `**` is any depth of folders, and hidden names match.
    Pathlib,
}

/// The paths that match `pattern` from `root`, with which they start.
pub(super) fn matches(vm: &Vm, root: &str, pattern: &str, dialect: Dialect) -> Res<Vec<String>> {
    let files = vm.files()?;
    let mut found = vec![if pattern.starts_with('/') { "/" } else { root }.to_owned()];
    for part in pattern.trim_start_matches('/').split('/') {
        let is_deep = part == "**" && dialect != Dialect::Flat;
        let wildcard = part.contains(['*', '?', '[']).then(|| compile(part)).transpose()?;
        let shows_hidden = dialect == Dialect::Pathlib || part.starts_with('.');
        let mut next = Vec::new();
        for folder in found.iter().filter(|path| files.is_folder(path)) {
            let mut names = match &wildcard {
                None => vec![part.to_owned()],
                Some(_) if is_deep => [vec![String::new()], descendants(vm, folder)?].concat(),
                Some(_) => children(vm, folder)?,
            };
            names.retain(|name| {
                let is_shown = shows_hidden || !name.split('/').any(|part| part.starts_with('.'));
                wildcard.as_ref().is_none_or(|wildcard| is_shown && wildcard.is_match(name))
            });
            next.extend(names.iter().map(|name| joined(folder, name)));
        }
        next.retain(|path| !(is_deep && dialect == Dialect::Pathlib) || files.is_folder(path));
        found = next;
    }
    Ok(found.into_iter().filter(|path| files.exists(path)).collect())
}

fn glob(vm: &Vm, args: &Args) -> Res<Value> {
    let dialect = if args.get("recursive")? { Dialect::Recursive } else { Dialect::Flat };
    Ok(Value::list(matches(vm, "", &args[0].path()?, dialect)?.into_iter().map(Value::from)))
}
