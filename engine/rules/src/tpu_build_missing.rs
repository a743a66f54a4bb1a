//! A TPU VM is given the plain TensorFlow package, which has no TPU support.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::{Host, Platform, Target, Version};

const RULE: &str = "tpu-build-missing";
/// From this release, TPU support is a package of its own.
const FIRST_SEPARATE: Version = Version::v2(18);

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::TpuStarts { install: Some(install), .. } = event else { return None };
    if target.platform != Platform::TpuVm
        || install.is_tpu_build
        || install.version.unwrap_or(target.tf) < FIRST_SEPARATE
    {
        return None;
    }
    let verdict =
        Verdict::warning(RULE, "the `tensorflow` package that is installed has no TPU support")
            .help("install `tensorflow-tpu` instead")
            .related(install.at, "installed here")
            .once_for(install.at);
    // Where a TPU build is there already, an unpinned install may change nothing.
    Some(match (target.host, install.version) {
        (Some(Host::Kaggle), _) | (None, None) => {
            verdict.label("this raises NotFoundError, unless the machine already has the TPU build")
        }
        _ => verdict.raises(
            Exception::NotFoundError,
            "TPUs not found in the cluster. Failed in initialization: No OpKernel was registered \
             to support Op 'ConfigureDistributedTPU'",
        ),
    })
}
