//! `docs/support.md` is what the libraries' tables declare. `./dev support-table` rewrites it.

use std::{collections::BTreeMap, fmt::Write, path::Path};

use tpulab_python::{ClassDef, Member, ModuleDef};

const INTRODUCTION: &str = "\
# Support

The names that a run knows, generated from the libraries' tables by `./dev support-table`. Any other
name stops a run with \"tpulab does not emulate\". So does any argument that is not implemented: those
in brackets here, which are accepted only at their default, and those that a function does not
declare. A class also has the members of the class that it extends. A name that is listed can still
refuse a case, such as a dtype or a mode, and raises where the target's TensorFlow lacks it.
";

/// What a module or a class holds.
#[derive(Default)]
struct Row {
    /// Each with the arguments that it refuses.
    runs: BTreeMap<&'static str, Vec<&'static str>>,
    check_only: Vec<&'static str>,
    children: Vec<&'static Member>,
}

impl Row {
    fn of(members: &'static [&'static [Member]]) -> Row {
        let mut row = Row::default();
        members.iter().for_each(|members| row.add(members));
        row.runs.retain(|name, refused| !name.starts_with('_') || !refused.is_empty());
        row.check_only.retain(|name| !row.runs.contains_key(name) && !name.starts_with('_'));
        row.check_only.sort_unstable();
        row.check_only.dedup();
        row
    }

    fn add(&mut self, members: &'static [Member]) {
        for member in members {
            match member {
                Member::RunOnly(members) => self.add(members),
                Member::CheckOnly(members) => {
                    let mut inner = Row::default();
                    inner.add(members);
                    self.check_only.extend(inner.runs.keys());
                }
                // It also takes the calls that a native of its name refuses.
                Member::Composed(composed) => {
                    self.runs.extend(composed.names().into_iter().map(|name| (name, Vec::new())));
                }
                Member::Function(native) | Member::Static(native) | Member::ClassMethod(native) => {
                    self.runs.entry(native.name()).or_insert(refused(native.signature));
                }
                _ => {
                    self.runs.entry(member.name()).or_default();
                    self.children.push(member);
                }
            }
        }
    }

    fn cells(&self) -> Option<String> {
        let entry = |(name, refused): (&&str, &Vec<&str>)| match refused.is_empty() {
            true => format!("`{name}`"),
            false => format!("`{name}` ({})", refused.join(", ")),
        };
        let runs: Vec<String> = self.runs.iter().map(entry).collect();
        let followed: Vec<String> = self.check_only.iter().map(|it| format!("`{it}`")).collect();
        let cells = format!("{} | {}", runs.join(" "), followed.join(" "));
        (runs.len() + followed.len() > 0).then_some(cells)
    }
}

fn refused(signature: &'static str) -> Vec<&'static str> {
    let items = signature.split(['(', ',', ')']).map(str::trim);
    items.filter_map(|item| item.strip_prefix(['~', '!'])?.split('=').next()).collect()
}

/// Lists each module and class once, under the first and shortest path that leads to it.
#[derive(Default)]
struct Listing {
    seen: Vec<*const ()>,
    rows: BTreeMap<String, String>,
}

impl Listing {
    fn is_new<T>(&mut self, item: &'static T) -> bool {
        let address = std::ptr::from_ref(item).cast();
        let is_new = !self.seen.contains(&address);
        self.seen.push(address);
        is_new
    }

    fn module(&mut self, root: &'static ModuleDef) {
        let mut queue = std::collections::VecDeque::from([(root.name.to_owned(), root)]);
        while let Some((path, module)) = queue.pop_front() {
            if !self.is_new(module) {
                continue;
            }
            let row = Row::of(module.members);
            self.rows.extend(row.cells().map(|cells| (format!("`{path}`"), cells)));
            for child in row.children {
                match child {
                    // A private module serves the library's own Python.
                    Member::Module(name, inner) if !name.starts_with('_') => {
                        queue.push_back((format!("{path}.{name}"), inner))
                    }
                    Member::Class(class) => self.class(&path, class),
                    _ => {}
                }
            }
        }
    }

    fn class(&mut self, module: &str, class: &'static ClassDef) {
        if self.is_new(class) {
            let base = class.base.map(|base| format!(", a `{}`", base.name)).unwrap_or_default();
            let title = format!("`{module}.{}`{base}", class.name);
            self.rows.extend(Row::of(class.members).cells().map(|cells| (title, cells)));
            class.base.iter().chain(&class.mixin).for_each(|base| self.class(module, base));
        }
    }
}

fn table() -> String {
    let sections: [(&str, &[&'static ModuleDef]); 7] = [
        ("Python", tpulab_stdlib::MODULES),
        ("NumPy", &[&tpulab_numpy::NUMPY]),
        ("pandas and scikit-learn", &[&tpulab_pandas::PANDAS, &tpulab_sklearn::SKLEARN]),
        ("Matplotlib", &[&tpulab_matplotlib::MATPLOTLIB]),
        ("Keras", &[&tpulab_keras::KERAS]),
        ("TensorFlow", &[&tpulab_tensorflow::TENSORFLOW]),
        ("Hub and Federated", &[&tpulab_hub::HUB, &tpulab_federated::FEDERATED]),
    ];
    let (mut text, mut listing) = (String::from(INTRODUCTION), Listing::default());
    for (title, modules) in sections {
        modules.iter().for_each(|module| listing.module(module));
        writeln!(text, "\n## {title}\n\n| In | A run has | Only a check follows |\n|---|---|---|")
            .unwrap();
        for (name, cells) in std::mem::take(&mut listing.rows) {
            writeln!(text, "| {name} | {cells} |").unwrap();
        }
    }
    text
}

#[test]
fn the_support_table_is_current() {
    let (path, table) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/support.md"), table());
    if std::env::var_os("TPULAB_WRITE_SUPPORT_TABLE").is_some() {
        std::fs::write(&path, &table).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == table, "run ./dev support-table");
}
