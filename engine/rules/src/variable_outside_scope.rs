//! A strategy is given a variable that was made before its scope was entered.

use tpulab_events::{
    Event, Exception, OptimizerFacts, Scope, Strategy, StrategyKind, VariableFacts, Verdict,
};

use tpulab_target::Target;

use crate::wording::listed;

const RULE: &str = "variable-outside-scope";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let (Event::ModelCompiled { scope, variables, print, .. }
    | Event::VariablesUpdated { scope, variables, print, .. }) = event
    else {
        return None;
    };
    let strategy = scope.strategy().filter(|_| scope.is_replicating())?;
    let strays: Vec<&VariableFacts> =
        variables.iter().filter(|facts| facts.scope == Scope::Host).collect();
    let stray = *strays.iter().find(|facts| facts.variable.is_some()).or(strays.first())?;
    let verdict = describe(stray, &strays, strategy)?;
    if stray.variable.is_none() {
        return Some(
            verdict
                .label("this raises ValueError if it has weights by now, as pretrained models do"),
        );
    }
    match event {
        Event::VariablesUpdated { optimizer, model, .. } => {
            let is_model_outside = model.is_some_and(|model| model.scope == Scope::Host);
            let (exception, message) =
                refusal(optimizer, is_model_outside, &print(stray), strategy, target);
            Some(
                verdict
                    .raises(exception, message)
                    .related(model.and_then(|model| model.compiled_at), "compiled here"),
            )
        }
        _ if !target.has_keras3() => Some(verdict.raises(
            Exception::ValueError,
            format!(
                "Variable ({}) was not created in the distribution strategy scope of ({}). It is \
                 most likely because some layers, model, or optimizer was being created outside \
                 the distribution strategy scope.",
                print(stray),
                strategy.description,
            ),
        )),
        _ if scope.is_tpu() => {
            let message = format!(
                "{}; `compile` raises ValueError for this in TensorFlow 1.15 to 2.15 (Keras 2)",
                verdict.message
            );
            Some(
                Verdict { message, ..verdict }
                    .label("Keras 3 does not check here, and fails only if it trains them"),
            )
        }
        _ => None,
    }
}

fn describe(
    stray: &VariableFacts,
    strays: &[&VariableFacts],
    strategy: &Strategy,
) -> Option<Verdict> {
    let (owner, (created, callers)) = (stray.owner.mention(), stray.made_at.split_last()?);
    let device = if strategy.kind == StrategyKind::Tpu { "TPU" } else { "strategy's" };
    let siblings = strays.iter().filter(|other| other.owner.made_at == stray.owner.made_at);
    let names: Vec<&str> = siblings.map(|other| &*other.name).collect();
    let (message, here) = match (&stray.variable, names.len()) {
        (None, _) => (
            format!("{owner} was made outside the {device} scope"),
            "made here, on the host".into(),
        ),
        _ if &*stray.owner.class == "Variable" => (
            format!("{owner} was created outside the {device} scope"),
            "created here, on the host".into(),
        ),
        (_, count) => (
            format!("{owner} made its variables outside the {device} scope"),
            format!(
                "{} {} created here, on the host",
                listed(&names),
                if count == 1 { "is" } else { "are" }
            ),
        ),
    };
    let mut verdict = Verdict::warning(RULE, message)
        .help(format!(
            "create {owner}, and adapt, build or load it, inside `with strategy.scope():`"
        ))
        .related(*created, here)
        .once_for(*created);
    if let Some(outermost) = callers.first() {
        verdict = verdict.related(*outermost, "by way of this call");
    }
    if !created.contains(stray.owner.made_at) {
        verdict = verdict.related(stray.owner.made_at, format!("{owner} is defined here"));
    }
    Some(verdict)
}

fn refusal(
    optimizer: &OptimizerFacts,
    is_model_outside: bool,
    variable: &str,
    strategy: &Strategy,
    target: &Target,
) -> (Exception, String) {
    match optimizer {
        OptimizerFacts { has_slots: false, .. } if target.has_keras3() => {
            (Exception::AssertionError, String::new())
        }
        _ if is_model_outside && target.has_keras3() => (
            Exception::RuntimeError,
            format!("Need to be inside \"with strategy.scope()\" for {}", strategy.description),
        ),
        OptimizerFacts { has_slots: true, is_legacy: true, .. } => (
            Exception::ValueError,
            format!(
                "Trying to create optimizer slot variable under the scope for \
                 tf.distribute.Strategy ({}), which is different from the scope used for the \
                 original variable ({variable}).",
                strategy.description
            ),
        ),
        _ => (
            Exception::ValueError,
            format!(
                "`colocate_vars_with` must only be passed a variable created in this \
                 tf.distribute.Strategy.scope(), not: {variable}"
            ),
        ),
    }
}
