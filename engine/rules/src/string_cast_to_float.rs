//! Strings are cast to numbers. TensorFlow traces such a cast, and fails only when it runs.

use tpulab_events::{Event, Exception, Verdict, span_of};
use tpulab_target::Target;
use tpulab_tensor::DType;

const RULE: &str = "string-cast-to-float";

pub(crate) fn judge(event: &Event, _: &Target) -> Option<Verdict> {
    let (Event::GraphTraced(graph) | Event::GraphRuns(graph)) = event else { return None };
    let (cast, strings, to) = graph.live_nodes().into_iter().find_map(|node| {
        let strings = node.inputs().first().filter(|input| input.dtype() == Some(DType::String))?;
        // On the device, the strings themselves are refused first.
        (node.op_name() == "Cast" && !node.device_numerics()).then_some((
            span_of(node.site()),
            strings,
            node.outputs().first()?.dtype()?,
        ))
    })?;
    let verdict =
        Verdict::warning(RULE, format!("strings are cast to {to}, which TensorFlow cannot do"))
            .help(
                "make them numbers first: `tf.strings.to_number` parses digits, and a lookup \
                 table maps class names",
            )
            .related(span_of(strings.dtype_origin()), "the strings come from here")
            .once_for(cast);
    Some(match event {
        Event::GraphTraced(_) => {
            verdict.at(cast).label("this raises UnimplementedError once it runs")
        }
        _ => verdict.related(cast, format!("this casts them to {to}")).raises(
            Exception::UnimplementedError,
            format!("Cast string to {} is not supported", to.core_name()),
        ),
    })
}
