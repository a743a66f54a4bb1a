//! What a notebook kept from its last run, and what its service wrote into it.

use tpulab_report::Decoded;

use super::{
    CodeCell, Notebook,
    json::{Fields, Json},
};

#[derive(Default)]
pub(crate) struct Saved {
    /// What each cell printed or showed as text, with its tracebacks.
    pub(crate) outputs: Vec<Output>,
    /// The first two cells of which the lower ran before the upper.
    pub(crate) out_of_order: Option<(u32, u32)>,
    pub(crate) has_colab_metadata: bool,
    pub(crate) has_kaggle_metadata: bool,
    /// The service's name for the accelerator, such as `TPU`, `V28` or `tpu1vmV38`.
    pub(crate) accelerator: Option<String>,
    pub(crate) python: Option<String>,
}

pub(crate) struct Output {
    pub(crate) cell: u32,
    pub(crate) text: String,
    is_traceback: bool,
}

impl Saved {
    /// The rule behind each saved traceback, where one is known.
    pub(crate) fn decode(&self) -> Vec<Decoded> {
        let decode = |output: &Output| {
            let decoding = tpulab_logs::decode(&output.text);
            let cause = decoding.matches.into_iter().find(|found| !found.is_noise);
            let cause = cause.filter(|_| decoding.unexplained.is_none())?;
            Some(Decoded { cell: output.cell, rule: cause.rule, text: cause.text })
        };
        self.outputs.iter().filter(|output| output.is_traceback).filter_map(decode).collect()
    }
}

impl Notebook<'_> {
    pub(crate) fn saved(&self) -> Saved {
        let at = |keys: &[&str]| self.metadata?.at(keys);
        let string = |keys: &[&str]| at(keys)?.string();
        let runs: Vec<(u32, u64)> =
            self.cells.iter().filter_map(|cell| Some((cell.number, cell.run_count()?))).collect();
        let mut neighbours = runs.iter().zip(runs.iter().skip(1));
        // With no section of Colab's own, the accelerator is only a request, as in our downloads.
        let accelerator = at(&["colab"]).and(string(&["accelerator"]));
        let colab_tpu = accelerator.filter(|name| name == "TPU").map(|name| {
            string(&["colab", "gpuType"]).filter(|kind| kind.starts_with('V')).unwrap_or(name)
        });
        Saved {
            outputs: self.cells.iter().flat_map(CodeCell::outputs).collect(),
            out_of_order: neighbours
                .find(|(upper, lower)| lower.1 < upper.1)
                .map(|(upper, lower)| (upper.0, lower.0)),
            has_colab_metadata: at(&["colab"]).is_some(),
            has_kaggle_metadata: at(&["kaggle"]).is_some(),
            accelerator: string(&["kaggle", "accelerator"]).or(colab_tpu),
            python: string(&["language_info", "version"]),
        }
    }
}

impl CodeCell<'_> {
    fn run_count(&self) -> Option<u64> {
        let count = self.fields.get("execution_count").or(self.fields.get("prompt_number"))?;
        count.raw().parse().ok().filter(|count| *count > 0)
    }

    fn outputs(&self) -> Vec<Output> {
        let outputs = self.fields.get("outputs").and_then(Json::objects).unwrap_or_default();
        let output = |fields: &Fields| {
            let text = match fields.get("traceback").and_then(Json::items) {
                Some(frames) => {
                    let string = |name| fields.get(name).and_then(Json::string).unwrap_or_default();
                    let summary = format!("{}: {}", string("ename"), string("evalue"));
                    let frames = frames.into_iter().filter_map(Json::string);
                    frames.chain([summary]).collect::<Vec<_>>().join("\n")
                }
                None => fields
                    .get("text")
                    .or_else(|| fields.get("data")?.at(&["text/plain"]))?
                    .text()?,
            };
            // Python prints, and goes on past, an exception in a destructor.
            let is_traceback = fields.get("traceback").is_some()
                || text.contains("Traceback (most recent") && !text.contains("Exception ignored");
            Some(Output { cell: self.number, text, is_traceback })
        };
        outputs.iter().filter_map(output).collect()
    }
}
