//! Matches a call's arguments to the parameters of one of the program's functions.

use tpulab_syntax::ast::ParamKind;

use crate::{Call, Dict, Function, Name, Res, Signal, Value, Vm, type_error};

impl Vm {
    pub(super) fn bind(&self, function: &Function, call: Call) -> Res<Vec<(Name, Value)>> {
        let params = &function.def.params;
        let fail =
            |problem: String| Err(type_error(format!("{}() {problem}", function.qualified_name())));
        let given = call.positional.len();
        let mut positional = call.positional.into_iter();
        let mut values: Vec<Option<Value>> = Vec::with_capacity(params.len());
        for param in params {
            values.push(match param.kind {
                ParamKind::PositionalOnly | ParamKind::Ordinary => positional.next(),
                ParamKind::ExtraPositional => {
                    let rest = Value::tuple(positional.by_ref());
                    Some(if call.has_unknown_extras { self.unknown() } else { rest })
                }
                _ => None,
            });
        }
        let lacks = |what: String| {
            let name = function.qualified_name();
            let name = name.strip_suffix(".__init__").unwrap_or(&function.def.name);
            Err(crate::not_emulated(format!("{what} of `{name}`")))
        };
        if positional.len() > 0 && function.closure.is_composed {
            return lacks(format!("the positional argument {}", given - positional.len() + 1));
        }
        if positional.len() > 0 {
            let takes = given - positional.len();
            let least = takes - function.defaults.iter().take(takes).flatten().count();
            let count =
                if least < takes { format!("from {least} to {takes}") } else { takes.to_string() };
            let (plural, were) =
                (if count == "1" { "" } else { "s" }, if given == 1 { "was" } else { "were" });
            return fail(format!(
                "takes {count} positional argument{plural} but {given} {were} given"
            ));
        }
        let extras = params.iter().position(|param| param.kind == ParamKind::ExtraKeywords);
        let mut unmatched = Vec::new();
        for (keyword, value) in call.keywords {
            let is_match = |param: &tpulab_syntax::ast::Param| {
                param.name == keyword
                    && matches!(param.kind, ParamKind::Ordinary | ParamKind::KeywordOnly)
            };
            match params.iter().position(is_match) {
                Some(index) if values[index].is_none() => values[index] = Some(value),
                Some(_) => {
                    return fail(format!("got multiple values for argument '{keyword}'"));
                }
                None if extras.is_some() => unmatched.push((keyword, value)),
                None if function.closure.is_composed => {
                    return lacks(format!("the argument `{keyword}`"));
                }
                None => {
                    return fail(format!("got an unexpected keyword argument '{keyword}'"));
                }
            }
        }
        if let Some(index) = extras {
            let keywords = Dict::from_names(unmatched.into_iter());
            if call.has_unknown_extras {
                keywords.open(self);
            }
            values[index] = Some(Value::Dict(keywords));
        }
        let (mut bound, mut missing) = (Vec::with_capacity(params.len()), Vec::new());
        for ((param, value), default) in params.iter().zip(values).zip(&function.defaults) {
            match value
                .or_else(|| call.has_unknown_extras.then(|| self.unknown()))
                .or_else(|| default.clone())
            {
                Some(value) => bound.push((param.name.clone(), value)),
                None => missing.push(param),
            }
        }
        let Some(first) = missing.first() else { return Ok(bound) };
        let is_keyword = first.kind == ParamKind::KeywordOnly;
        let alike =
            missing.iter().filter(|param| (param.kind == ParamKind::KeywordOnly) == is_keyword);
        let names = Vec::from_iter(alike.map(|param| param.name.clone()));
        Err(missing_arguments(
            &function.qualified_name(),
            if is_keyword { "keyword-only" } else { "positional" },
            &names,
        ))
    }
}

/// Python's `TypeError` for a call that lacks arguments of one `kind`.
pub fn missing_arguments(function: &str, kind: &str, names: &[Name]) -> Signal {
    let listed = match names {
        [first, second] => format!("{first}' and '{second}"),
        [earlier @ .., last] if !earlier.is_empty() => {
            format!("{}', and '{last}", earlier.join("', '"))
        }
        _ => names.concat(),
    };
    let (count, plural) = (names.len(), if names.len() == 1 { "" } else { "s" });
    type_error(format!("{function}() missing {count} required {kind} argument{plural}: '{listed}'"))
}
