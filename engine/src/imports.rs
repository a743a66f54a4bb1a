//! Finds the program's own files that it imports, and those that they import, before it is
//! evaluated. A library that tpulab models wins over a file of the same name.

use std::{collections::BTreeMap, rc::Rc};

use tpulab_python::OwnFile;
use tpulab_syntax::{
    Span,
    ast::{Module, Stmt, StmtKind},
};

use crate::{Project, document::MAX_CODE_BYTES, libraries::modelled, sources::Sources};

/// Past this much text, further imports stay unknown.
const MAX_BYTES: usize = 20_000_000;
const MAX_FILES: usize = 500;
/// How far above the checked file the top of its package is looked for.
const MAX_PACKAGE_DEPTH: usize = 8;

/// What each name means in each import statement.
#[derive(Default)]
pub(crate) struct Imports(BTreeMap<(u32, String), Rc<OwnFile>>);

/// A folder or a module, as the steps that lead to it from the checked file's folder.
type Steps = Vec<String>;

struct Search<'a> {
    sources: &'a mut Sources,
    project: &'a dyn Project,
    /// The folder that holds the package that the checked file is in.
    top: Steps,
    found: BTreeMap<Steps, Option<Rc<OwnFile>>>,
    /// Names still to look for: where each is imported, and from which folder.
    pending: Vec<(Span, String, Steps)>,
}

impl Imports {
    pub(crate) fn follow(sources: &mut Sources, project: &dyn Project) -> Imports {
        let is_package =
            |depth: &usize| project.file(&format!("{}__init__.py", "../".repeat(*depth))).is_some();
        let top = vec!["..".into(); (0..MAX_PACKAGE_DEPTH).take_while(is_package).count()];
        let mut pending = Vec::new();
        list(&sources.module.body, &[], &mut pending);
        let mut search = Search { sources, project, top, found: BTreeMap::new(), pending };
        let mut imports = Imports::default();
        while let Some((site, name, folder)) = search.pending.pop() {
            for (prefix, file) in search.resolve(&name, folder).unwrap_or_default() {
                imports.0.insert((site.start, prefix), file);
            }
        }
        imports
    }

    pub(crate) fn file(&self, name: &str, site: Span) -> Option<Rc<OwnFile>> {
        self.0.get(&(site.start, name.into())).cloned()
    }
}

impl Search<'_> {
    /// The module that `name` means in a file of `folder`, and the packages that lead to it.
    fn resolve(&mut self, name: &str, mut folder: Steps) -> Option<Vec<(String, Rc<OwnFile>)>> {
        let (dots, rest) = name.split_at(name.len() - name.trim_start_matches('.').len());
        let parts: Steps = rest.split_terminator('.').map(String::from).collect();
        if dots.is_empty() && modelled(parts.first()?).is_some() {
            return None;
        }
        for _ in 1..dots.len() {
            if folder.pop_if(|last| last != "..").is_none() {
                folder.push("..".into());
            }
        }
        let roots = if dots.is_empty() { vec![Vec::new(), self.top.clone()] } else { vec![folder] };
        let root = roots.into_iter().find(|root| {
            parts.is_empty() || self.load([root.as_slice(), &parts].concat(), name).is_some()
        })?;
        let step = |length| {
            let parts = parts.get(..length)?;
            let (prefix, steps) = (format!("{dots}{}", parts.join(".")), [&root, parts].concat());
            let file = self.load(steps.clone(), &prefix);
            Some((prefix.clone(), file.unwrap_or_else(|| self.bare_package(steps, &prefix))))
        };
        (usize::from(dots.is_empty())..=parts.len()).map(step).collect()
    }

    /// A folder with no `__init__.py`.
    fn bare_package(&mut self, steps: Steps, name: &str) -> Rc<OwnFile> {
        let file = Rc::new(OwnFile { name: name.into(), code: Module::default() });
        self.found.insert(steps, Some(file.clone()));
        file
    }

    fn load(&mut self, steps: Steps, name: &str) -> Option<Rc<OwnFile>> {
        if let Some(known) = self.found.get(&steps) {
            return known.clone();
        }
        let package = self.read(&[steps.as_slice(), &["__init__.py".into()]].concat().join("/"));
        let place = package.map(|span| (span, steps.as_slice())).or_else(|| {
            let (_, folder) = steps.split_last().filter(|(last, _)| *last != "..")?;
            Some((self.read(&format!("{}.py", steps.join("/")))?, folder))
        });
        let file = place.map(|(span, folder)| {
            let code = self.sources.parse_file(span);
            list(&code.body, folder, &mut self.pending);
            Rc::new(OwnFile { name: name.trim_start_matches('.').into(), code })
        });
        self.found.insert(steps, file.clone());
        file
    }

    fn read(&mut self, path: &str) -> Option<Span> {
        self.sources.written_file(path).or_else(|| {
            let files = self.sources.pieces.iter().filter(|piece| piece.path.is_some()).count();
            let has_room = files < MAX_FILES && self.sources.text.len() < MAX_BYTES;
            let file = has_room.then(|| self.project.file(path))??;
            let file = Some(file).filter(|file| file.source.len() <= MAX_CODE_BYTES)?;
            Some(self.sources.add_file(file.path, &file.source))
        })
    }
}

/// Adds every name that `block` may import as a module, with the site that the evaluator will
/// stand at.
fn list(block: &[Stmt], folder: &[String], names: &mut Vec<(Span, String, Steps)>) {
    for statement in block {
        let mut add = |site, name: String| names.push((site, name, folder.to_vec()));
        let inner = match &statement.kind {
            StmtKind::Import(aliases) => {
                aliases.iter().for_each(|alias| add(alias.span, alias.name.to_string()));
                continue;
            }
            StmtKind::ImportFrom { module, names } => {
                // The last is resolved first, and a file in it may be all that shows a package.
                add(statement.span, module.to_string());
                let dot = if module.ends_with('.') { "" } else { "." };
                names.iter().for_each(|it| add(it.span, format!("{module}{dot}{}", it.name)));
                continue;
            }
            StmtKind::If { body, orelse, .. }
            | StmtKind::While { body, orelse, .. }
            | StmtKind::For { body, orelse, .. } => vec![body, orelse],
            StmtKind::Try(it) => {
                let handlers = it.handlers.iter().map(|handler| &handler.body);
                handlers.chain([&it.body, &it.orelse, &it.finally]).collect()
            }
            StmtKind::With { body, .. } => vec![body],
            StmtKind::Function { def, .. } => vec![&def.body],
            StmtKind::Class(class) => vec![&class.body],
            _ => continue,
        };
        inner.into_iter().for_each(|block| list(block, folder, names));
    }
}
