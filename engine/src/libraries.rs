//! Plugs the emulated libraries into the evaluator.

use std::rc::Rc;

use tpulab_keras::{KERAS, LAYERS};
use tpulab_python::{
    CAN_RUN, Call, Handler, Library, ModuleDef, Object, OwnFile, Res, Span, Traceback, Unknown,
    Value, Vm, not_emulated,
};
use tpulab_tensorflow::hooks;

use crate::{hover::Probe, imports::Imports, listing::Listing};

pub(crate) struct Libraries {
    pub(crate) imports: Rc<Imports>,
    pub(crate) probe: Option<Rc<Probe>>,
    /// Only a run prints tracebacks.
    pub(crate) listing: Option<Listing>,
}

/// Names that pasted fragments use without importing, and what they stand for.
const CONVENTIONAL: &[(&str, &str)] = &[
    ("tf", "tensorflow"),
    ("np", "numpy"),
    ("pd", "pandas"),
    ("plt", "matplotlib.pyplot"),
    ("hub", "tensorflow_hub"),
    ("tff", "tensorflow_federated"),
    ("K", "keras.backend"),
    ("L", "keras.layers"),
    ("layers", "keras.layers"),
    ("models", "keras.models"),
    ("optimizers", "keras.optimizers"),
];

/// The library module with this dotted name.
pub(crate) fn modelled(name: &str) -> Option<&'static ModuleDef> {
    match name {
        "numpy" => Some(&tpulab_numpy::NUMPY),
        "pandas" => Some(&tpulab_pandas::PANDAS),
        "tensorflow" => Some(&tpulab_tensorflow::TENSORFLOW),
        "keras" | "tf_keras" | "tensorflow.keras" | "tensorflow.python.keras" => Some(&KERAS),
        "tensorflow_hub" => Some(&tpulab_hub::HUB),
        "tensorflow_federated" => Some(&tpulab_federated::FEDERATED),
        _ => tpulab_stdlib::module(name),
    }
}

impl Library for Libraries {
    fn module(&self, vm: &Vm, name: &str) -> Option<&'static ModuleDef> {
        match name {
            "matplotlib" if !vm.is_check() => Some(&tpulab_matplotlib::MATPLOTLIB),
            "sklearn" if !vm.is_check() => Some(&tpulab_sklearn::SKLEARN),
            _ => modelled(name),
        }
    }

    fn is_absent(&self, vm: &Vm, module: &str, name: &str) -> bool {
        CAN_RUN && hooks::is_absent(vm, module, name)
    }

    fn own_file(&self, name: &str, site: Span) -> Option<Rc<OwnFile>> {
        self.imports.file(name, site)
    }

    fn frames(&self, traceback: &Traceback) -> Vec<String> {
        self.listing.iter().flat_map(|listing| listing.frames(traceback)).collect()
    }

    fn conventional(&self, vm: &Vm, name: &str) -> Option<Value> {
        let import = |path: &str| vm.import(path).ok().flatten();
        if matches!(name, "strategy" | "tpu_strategy") {
            return Some(hooks::ambient_strategy(vm));
        }
        if name.starts_with(char::is_uppercase) && name.len() > 1 {
            let modules =
                ["keras", LAYERS.name, "keras.optimizers", "keras.callbacks", "keras.applications"];
            return modules.iter().find_map(|module| import(&format!("{module}.{name}")));
        }
        match CONVENTIONAL.iter().find(|(alias, _)| *alias == name) {
            Some((_, path)) => import(path),
            None => matches!(name, "keras" | "tensorflow" | "numpy" | "os" | "json" | "math")
                .then(|| import(name))?,
        }
    }

    fn context(&self, vm: &Vm) -> Option<Value> {
        Some(hooks::context(vm))
    }

    fn forget_context(&self, vm: &Vm) {
        hooks::forget_scope(vm);
    }

    fn unknown_context_manager(&self, vm: &Vm, _: &Value) -> Option<Value> {
        hooks::unknown_scope(vm)
    }

    fn unknown_call(&self, vm: &Vm, callee: &Unknown, call: &Call) -> Res<Option<Value>> {
        hooks::unknown_call(vm, callee, call)?
            .map_or_else(|| tpulab_numpy::unknown_call(vm, callee, call), |result| Ok(Some(result)))
    }

    fn join(&self, vm: &Vm, first: &Value, second: &Value) -> Option<Value> {
        hooks::join(vm, first, second)
    }

    fn none_attribute(&self, vm: &Vm, name: &str) -> Res<()> {
        hooks::none_attribute(vm, name)
    }

    fn exception_caught(&self, vm: &Vm, exception: &Object, handler: &Handler) {
        hooks::exception_caught(vm, exception, handler);
    }

    fn observe(&self, vm: &Vm, span: Span, value: &Value) {
        hooks::observe(vm, value);
        self.probe.iter().for_each(|probe| probe.observe(vm, span, value));
    }

    /// Installing, timing and display settings change nothing in the emulator.
    fn magic(&self, vm: &Vm, line: &str) -> Res<()> {
        hooks::magic(vm, line);
        let command = line.trim_start_matches(['%', '!']).split_whitespace().next();
        match (command.unwrap_or_default(), env_magic(line)) {
            // IPython puts the value of a Python variable for `$name` or `{name}`.
            (_, Some((name, value))) if value.contains('$') || is_placeholder(value) => {
                let unknown = vm.or_unknown(Err(not_emulated("a variable in `%env`")), [])?;
                tpulab_stdlib::set_variable(vm, name, unknown)
            }
            (_, Some((name, value))) => tpulab_stdlib::set_variable(vm, name, value.into()),
            (
                "pip" | "pip3" | "matplotlib" | "tensorflow_version" | "config" | "load_ext"
                | "reload_ext" | "autoreload" | "time" | "capture",
                _,
            ) => Ok(()),
            _ => Err(not_emulated(format!("the notebook line `{line}`"))),
        }
    }
}

/// The variable and value of `%env NAME=VALUE` or `%env NAME VALUE`.
pub(crate) fn env_magic(line: &str) -> Option<(&str, &str)> {
    let setting = line.strip_prefix("%env ").or(line.strip_prefix("%set_env "))?.trim();
    let (name, value) = setting.split_once('=').or(setting.split_once(' '))?;
    Some((name.trim(), value.trim()))
}

fn is_placeholder(value: &str) -> bool {
    value.split('{').skip(1).any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}
