//! The notebook installs a newer TensorFlow than its TPU Node runs.

use tpulab_events::{Effect, Event, Exception, Verdict};
use tpulab_target::{Platform, Target};

const RULE: &str = "tpu-version-mismatch";
const REFUSAL: &str = "'__inference__tpu_init_fn' is neither a type of a primitive operation nor \
    a name of a function registered in binary running on the TPU Node.";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::TpuStarts { install: Some(install), .. } = event else { return None };
    let installed = install
        .version
        .filter(|&version| target.platform == Platform::TpuNode && version > target.tf)?;
    Some(
        Verdict::warning(RULE, format!("the notebook runs TensorFlow {installed}, but the TPU Node still runs {}", target.tf))
            .help("keep the preinstalled version, or set the node's with `cloud_tpu_client`'s \
                `configure_tpu_version`")
            .related(install.at, "installed here")
            .once_for(install.at)
    .label("this raises NotFoundError as soon as the node is sent something that its version lacks")
            .effect(Effect::Raises(Exception::NotFoundError, REFUSAL.into())),
    )
}
