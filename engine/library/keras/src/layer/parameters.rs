//! The parameters of a layer's methods, from which Keras tells what to pass to them.

use std::rc::Rc;

use tpulab_python::{Call, ParamKind, Value};

/// Those that have names, without `self`.
#[derive(Default)]
pub(crate) struct Parameters {
    pub(crate) names: Vec<Rc<str>>,
    pub(crate) takes_keywords: bool,
}

impl Parameters {
    /// Those of a function or a bound method. Of decorated ones, only a `tf.function` shows any.
    pub(crate) fn of(callable: &Value) -> Parameters {
        let callable = &tpulab_tensorflow::undecorated(callable);
        let (function, bound) = match callable {
            Value::Method(method) => (&method.function, 1),
            function => (function, 0),
        };
        match function {
            Value::Native(native) => {
                let list = native.signature.split_once('(').unwrap_or_default().1;
                let names = list.split(',').filter_map(|parameter| {
                    let name = parameter.trim_start_matches([' ', '~', '!']);
                    let name = name.split(['=', ')']).next()?;
                    name.starts_with(|first: char| first.is_lowercase()).then(|| name.into())
                });
                Parameters { names: names.skip(bound).collect(), takes_keywords: false }
            }
            Value::Function(function) => {
                let params = &function.def.params;
                let named = params.iter().filter(|param| {
                    !matches!(param.kind, ParamKind::ExtraKeywords | ParamKind::ExtraPositional)
                });
                Parameters {
                    names: named.map(|param| param.name.clone()).skip(bound).collect(),
                    takes_keywords: params
                        .iter()
                        .any(|param| param.kind == ParamKind::ExtraKeywords),
                }
            }
            _ => Parameters::default(),
        }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| &**own == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// What `call` gives for a parameter, by position or by name.
    pub(crate) fn given<'a>(&self, call: &'a Call, name: &str) -> Option<&'a Value> {
        self.position(name).and_then(|at| call.positional.get(at)).or(call.keyword(name))
    }

    /// Makes `call` give `value` for a parameter, in the place of whatever it gave.
    pub(crate) fn give(&self, call: &mut Call, name: &str, value: Value) {
        call.keywords.retain(|(given, _)| &**given != name);
        match self.position(name).and_then(|at| call.positional.get_mut(at)) {
            Some(given) => *given = value,
            None => call.keywords.push((name.into(), value)),
        }
    }
}

/// The default values of a bound method that the program wrote.
pub(crate) fn defaults(method: &Value) -> Vec<(Rc<str>, Value)> {
    let Value::Method(method) = method else { return Vec::new() };
    let Value::Function(function) = &method.function else { return Vec::new() };
    let pairs = function.def.params.iter().zip(&function.defaults);
    pairs.filter_map(|(param, default)| Some((param.name.clone(), default.clone()?))).collect()
}
