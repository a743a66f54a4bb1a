//! A TPU Node is asked for a file that only the notebook's machine has.

use tpulab_events::{Event, Exception, Verdict};
use tpulab_target::{Platform, Target, Version};

const RULE: &str = "local-file-on-tpu-node";

pub(crate) fn judge(event: &Event, target: &Target) -> Option<Verdict> {
    if target.platform != Platform::TpuNode {
        return None;
    }
    let (path, chosen_at) = match event {
        Event::LocalFileUsed { path, is_on_cluster: true, checkpoint_callback } => {
            (*path, *checkpoint_callback)
        }
        Event::DatasetRead { data, is_on_cluster: true } => {
            data.local_file.as_ref().map(|(at, path)| (path.as_str(), Some(*at)))?
        }
        _ => return None,
    };
    let verdict =
        Verdict::warning(RULE, format!("a TPU Node cannot reach the local path `{path}`"))
            .help(
                "use a `gs://` path; for weights, an `.h5` file or \
                 `experimental_io_device=\"/job:localhost\"` also works",
            )
            .related(chosen_at, "the path is given here");
    let verdict = Verdict { cause: chosen_at, ..verdict };
    // A `ModelCheckpoint` has been seen to carry on in 2.8.
    let is_callback = matches!(event, Event::LocalFileUsed { checkpoint_callback: Some(_), .. });
    if is_callback && target.tf >= Version::v2(8) {
        return Some(verdict.label("the save can fail, or leave no file on this machine"));
    }
    let message = format!("File system scheme '[local]' not implemented (file: '{path}')");
    Some(verdict.raises(Exception::UnimplementedError, message))
}
