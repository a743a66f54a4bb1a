//! On a TPU VM the resolver is given no name, and only Kaggle supplies one.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::{Host, Platform, Target, Version};

const RULE: &str = "resolver-needs-local";
const KAGGLE_UNPATCHED: Version = Version::v2(18);

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    let Event::ResolverMade { has_name: false } = event else { return None };
    if target.platform != Platform::TpuVm {
        return None;
    }
    let verdict = Verdict::warning(RULE, "on a TPU VM the resolver needs `tpu=\"local\"`")
        .help("pass `tpu=\"local\"`")
        .once_a_file();
    match target.host.or(target.env.contains_key("ISTPUVM").then_some(Host::Kaggle)) {
        Some(Host::Kaggle) if target.tf_assumed || target.tf < KAGGLE_UNPATCHED => None,
        Some(Host::Kaggle) => Some(verdict.label(
            "Kaggle's image stopped supplying the name with TensorFlow 2.18, so this may raise \
             ValueError",
        )),
        Some(Host::Colab) if !target.platform_assumed => {
            Some(verdict.raises(Exception::ValueError, "Please provide a TPU Name to connect to."))
        }
        _ => Some(verdict.label(
            "fine on Kaggle; on Colab this raises ValueError, and a fallback leaves the TPU unused",
        )),
    }
}
