//! Imports. One that tpulab lacks stops a run, and is unknown to a check.

use tpulab_syntax::ast::Alias;

use super::Evaluator;
use crate::{
    Module, Res, Signal, Value, Vm,
    exceptions::{ATTRIBUTE_ERROR, IMPORT_ERROR, MODULE_NOT_FOUND_ERROR},
    not_emulated,
};

/// Standard modules that tpulab lacks, and that no real Python does.
const STANDARD: &str = "array ast asyncio base64 bz2 calendar cmath codecs concurrent configparser \
    ctypes decimal difflib fractions gzip hashlib html http importlib inspect locale lzma \
    multiprocessing  queue resource secrets signal socket sqlite3 struct subprocess \
    tarfile threading tomllib unicodedata unittest urllib uuid weakref xml zipfile zlib";

impl Vm {
    /// A program that asks whether a package is installed learns that it is not. A standard
    /// module stops a run only where it is used.
    fn missing_module(&self, name: &str) -> Res<Value> {
        let root = name.split('.').next().unwrap_or(name);
        if STANDARD.split(' ').any(|known| known == root) {
            return Ok(Value::Module(Module::lacking(root.into()).into()));
        }
        let catches = |class| self.would_catch(&self.class(class)).is_some();
        let asks =
            catches(&MODULE_NOT_FOUND_ERROR) && (root == "google" || !catches(&ATTRIBUTE_ERROR));
        Err(match asks && self.import(root)?.is_none() {
            true => Signal::Error(&MODULE_NOT_FOUND_ERROR, format!("No module named '{root}'")),
            false => not_emulated(format!("the module `{name}`")),
        })
    }

    /// The module with this dotted name, if tpulab models it.
    pub fn import(&self, name: &str) -> Res<Option<Value>> {
        // The longest start of the name that a library answers to, and then its attributes.
        let mut ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]).rev();
        let start = ends.find_map(|end| Some((end, self.library.module(self, name.get(..end)?)?)));
        let Some((end, def)) = start else { return Ok(None) };
        let mut found = Some(self.module(def));
        for part in name.get(end..).unwrap_or_default().split('.').skip(1) {
            let Some(Value::Module(parent)) = found else { return Ok(None) };
            found = parent.get(self, part)?;
        }
        Ok(found)
    }
}

impl Evaluator {
    pub(super) async fn import(&self, aliases: &[Alias]) -> Res<()> {
        for Alias { name, alias, span } in aliases {
            self.frame.site.set(*span);
            let module = self.module_or_unknown(name).await?;
            let root = name.split('.').next().unwrap_or(name);
            match alias {
                Some(alias) => self.store(alias, module),
                None => {
                    let package = self.vm.import_own(root).await?.or(self.vm.import(root)?);
                    self.store(&root.into(), package.unwrap_or(module));
                }
            }
        }
        Ok(())
    }

    pub(super) async fn import_from(&self, path: &str, names: &[Alias]) -> Res<()> {
        let vm = &self.vm;
        // A module that is modelled may stand in a package that is not.
        if let [Alias { name, alias, .. }] = names
            && vm.import(path)?.is_none()
            && let Some(module) = vm.import(&format!("{path}.{name}"))?
        {
            self.store(alias.as_ref().unwrap_or(name), module);
            return Ok(());
        }
        let source = self.module_or_unknown(path).await?;
        if let (Value::Module(module), []) = (&source, names) {
            for name in module.public_names().into_iter().filter(|name| !self.hides(module, name)) {
                self.store(&name, vm.or_unknown(module.require(vm, &name), [])?);
            }
        }
        for Alias { name, alias, span } in names {
            self.frame.site.set(*span);
            let value = match &source {
                Value::Module(module) => self.member(module, path, name).await?,
                _ => source.clone(),
            };
            self.store(alias.as_ref().unwrap_or(name), value);
        }
        Ok(())
    }

    /// What `from path import name` gives: an attribute, or else one of a package's files.
    async fn member(&self, module: &Module, path: &str, name: &str) -> Res<Value> {
        let vm = &self.vm;
        let dot = if path.ends_with('.') { "" } else { "." };
        if module.attrs().get(name).is_none()
            && let Some(inner) = vm.import_own(&format!("{path}{dot}{name}")).await?
        {
            return Ok(inner);
        }
        let cannot_import = || {
            let message = format!("cannot import name '{name}' from '{}'", module.name);
            Err(Signal::Error(&IMPORT_ERROR, message))
        };
        if self.hides(module, name) {
            return cannot_import();
        }
        match module.require(vm, name) {
            Err(missing) if missing.is(&ATTRIBUTE_ERROR) => cannot_import(),
            found => vm.or_unknown(found, []),
        }
    }

    fn hides(&self, module: &Module, name: &str) -> bool {
        !self.scope.is_composed && module.hides(&self.vm, name)
    }

    /// Raises if a package on the way to the module `path` hides the next step.
    fn expect_importable(&self, path: &str) -> Res<()> {
        for (parent, rest) in
            path.match_indices('.').filter_map(|(dot, _)| path.get(..dot).zip(path.get(dot + 1..)))
        {
            let step = rest.split('.').next().unwrap_or(rest);
            if matches!(self.vm.import(parent)?, Some(Value::Module(package)) if self.hides(&package, step))
            {
                let message = format!("No module named '{parent}.{step}'");
                return Err(Signal::Error(&MODULE_NOT_FOUND_ERROR, message));
            }
        }
        Ok(())
    }

    async fn module_or_unknown(&self, name: &str) -> Res<Value> {
        let vm = &self.vm;
        if let Some(module) = vm.import_own(name).await? {
            return Ok(module);
        }
        if !vm.is_check() {
            self.expect_importable(name)?;
        }
        if let Some(module) = vm.import(name)? {
            return Ok(module);
        }
        if !vm.is_check() {
            return vm.missing_module(name);
        }

        if vm.import(name.split('.').next().unwrap_or(name))?.is_none() {
            vm.may_raise(vm.exception(
                &MODULE_NOT_FOUND_ERROR,
                vec![format!("No module named '{name}'").into()],
            ));
        }
        Ok(vm.unknown_because(format!("`{name}` is not modelled")))
    }
}
