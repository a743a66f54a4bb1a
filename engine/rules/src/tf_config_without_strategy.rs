//! TensorFlow 2.0 takes `TF_CONFIG` to mean multi-worker training, and then finds no strategy.

use serde_json::Value as Json;
use tpulab_events::{Event, Exception, Method, Scope, Verdict};
use tpulab_target::{Target, Version};

const RULE: &str = "tf-config-without-strategy";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::LoopBegins { method, scope: Scope::Host, tf_config: Some((text, set_at)), .. } =
        event
    else {
        return None;
    };
    if target.tf != Version::v2(0) {
        return None;
    }
    let verdict =
        Verdict::warning(RULE, "`TF_CONFIG` is set, but the model has no distribution strategy")
            .help(
                "remove the variable with `os.environ.pop(\"TF_CONFIG\", None)`, use a strategy, \
                 or move to TensorFlow 2.1",
            );
    let verdict = match set_at {
        Some(span) => verdict.related(*span, "`TF_CONFIG` is set here").once_for(*span),
        None => verdict,
    };
    let Ok(config) = serde_json::from_str::<Json>(text) else {
        let verdict = Verdict { message: "`TF_CONFIG` is set, but not to JSON".into(), ..verdict };
        return Some(
            verdict.raises(Exception::JSONDecodeError, "Expecting value: line 1 column 1 (char 0)"),
        );
    };
    let jobs = config["cluster"].as_object().filter(|jobs| !jobs.is_empty());
    let is_exempt =
        config.as_object()?.is_empty() || jobs.is_some_and(|jobs| jobs.contains_key("master"));
    if is_exempt || *method == Method::Predict {
        return None;
    }
    Some(match jobs {
        None => verdict.raises(Exception::AssertionError, ""),
        Some(_) => {
            let missing =
                if config["task"]["type"] == "evaluator" { "extended" } else { "configure" };
            verdict.raises(
                Exception::AttributeError,
                format!("'NoneType' object has no attribute '{missing}'"),
            )
        }
    })
}
