//! What a program's code says about its target. Comments say nothing.

use tpulab_syntax::Span;
use tpulab_target::{
    Host::{Colab, Kaggle},
    Platform::{TpuNode, TpuVm},
};

use super::{
    clue::{
        Clues, Fact,
        Weight::{self, Code, Hint},
    },
    installs,
};
use crate::{libraries::env_magic, sources::Sources};

/// Text that gives something away, written without spaces and with double quotes; what it says;
/// and how a remark names it.
const MARKS: &[(&str, Fact, Weight, &str)] = &[
    ("environ[\"COLAB_TPU_ADDR\"]", Fact::Platform(TpuNode), Code, "`COLAB_TPU_ADDR`"),
    ("COLAB_TPU_ADDR", Fact::Platform(TpuNode), Hint, "`COLAB_TPU_ADDR`"),
    ("\"grpc://", Fact::Platform(TpuNode), Code, "a `grpc://` address"),
    ("experimental.TPUStrategy", Fact::Platform(TpuNode), Hint, "`experimental.TPUStrategy`"),
    (".get_gcs_path(", Fact::Platform(TpuNode), Hint, "`get_gcs_path`"),
    ("%tensorflow_version", Fact::Platform(TpuNode), Hint, "`%tensorflow_version`"),
    ("configure_tpu_version(", Fact::Platform(TpuNode), Code, "`configure_tpu_version`"),
    ("configure_tpu_version(", Fact::NodeFollows, Code, ""),
    ("tpu=\"local\")", Fact::Platform(TpuVm), Code, "`tpu=\"local\"`"),
    ("tpu=\"local\",", Fact::Platform(TpuVm), Code, "`tpu=\"local\"`"),
    ("TPUClusterResolver(\"local\"", Fact::Platform(TpuVm), Code, "`tpu=\"local\"`"),
    (".connect(\"local\"", Fact::Platform(TpuVm), Code, "`tpu=\"local\"`"),
    ("google.colab", Fact::Host(Colab), Code, "`google.colab`"),
    ("\"/content/", Fact::Host(Colab), Code, "a path in `/content`"),
    ("COLAB_TPU_ADDR", Fact::Host(Colab), Hint, "`COLAB_TPU_ADDR`"),
    ("%tensorflow_version", Fact::Host(Colab), Code, "`%tensorflow_version`"),
    ("kaggle_datasets", Fact::Host(Kaggle), Code, "`kaggle_datasets`"),
    ("kaggle_secrets", Fact::Host(Kaggle), Code, "`kaggle_secrets`"),
    ("\"/kaggle/", Fact::Host(Kaggle), Code, "a path in `/kaggle`"),
    ("\"../input/", Fact::Host(Kaggle), Hint, "a path in `../input`"),
    ("TPUStrategy", Fact::UsesStrategy, Code, ""),
];

/// Packages, and what an import of them says.
const IMPORTS: &[(&str, Fact)] = &[
    ("tf_keras", Fact::PicksKeras2),
    ("tf_keras", Fact::UsesTensorFlow),
    ("tensorflow", Fact::UsesTensorFlow),
    ("keras", Fact::UsesTensorFlow),
    ("tensorflow_addons", Fact::PredatesKeras3),
    ("jax", Fact::OtherTpuFramework("JAX")),
    ("flax", Fact::OtherTpuFramework("JAX")),
    ("torch_xla", Fact::OtherTpuFramework("PyTorch/XLA")),
    ("torch", Fact::OtherFramework("PyTorch")),
];

pub(super) fn gather(clues: &mut Clues, sources: &Sources) {
    let (mut start, mut end) = (0, 0);
    let mut comments = sources.comments.iter().peekable();
    let mut is_continued = false;
    for line in sources.text.split_inclusive(['\n', '\r']) {
        end += line.len();
        let whole = Span::new(start, end);
        let comment = comments.next_if(|comment| comment.start < whole.end);
        is_continued = line.trim_end().ends_with('\\') || is_continued && line == "\n";
        if is_continued && comment.is_none() && end < sources.text.len() {
            continue;
        }
        (start, is_continued) = (end, false);
        let code =
            Span { end: comment.map_or(whole.end, |it| it.start), ..whole }.text(&sources.text);
        let margin = whole.start as usize + code.len() - code.trim_start().len();
        read(clues, code.trim(), Span::new(margin, margin + code.trim().len()));
    }
}

fn read(clues: &mut Clues, line: &str, span: Span) {
    let unspaced = line.chars().filter(|character| !matches!(character, ' ' | '\t'));
    let compact: String = unspaced.map(|it| if it == '\'' { '"' } else { it }).collect();
    let mut has_byte = [false; 256];
    compact.bytes().for_each(|byte| has_byte[usize::from(byte)] = true);
    // Nearly every line lacks one of a mark's first letters, which is quicker to see.
    let holds =
        |mark: &str| mark.bytes().all(|byte| has_byte[usize::from(byte)]) && compact.contains(mark);
    for (_, fact, weight, source) in MARKS.iter().filter(|mark| holds(mark.0)) {
        clues.add(fact.clone(), *weight, span, source);
    }
    for package in imported(line) {
        for (_, fact) in IMPORTS.iter().filter(|(name, _)| *name == package) {
            clues.add(fact.clone(), Code, span, &format!("the import of `{package}`"));
        }
    }
    if compact.starts_with("%tensorflow_version1") {
        clues.add(Fact::Version("1.15".into()), Code, span, "`%tensorflow_version`");
    }
    if compact.ends_with("tpu=\"local\"") {
        clues.add(Fact::Platform(TpuVm), Hint, span, "`tpu=\"local\"`");
    }
    if holds("tf.contrib.") || holds("tensorflow.contrib") {
        clues.add(Fact::Version("1.15".into()), Hint, span, "`tf.contrib`");
    }
    let assigned = || holds("environ").then(|| assigned_variable(&compact))?;
    if let Some((name, value)) = env_magic(line).or_else(assigned) {
        variable(clues, span, name, value);
    }
    installs::read(clues, line, span);
}

/// The top-level packages that an `import` or `from` line names.
fn imported(line: &str) -> impl Iterator<Item = &str> {
    let first = line.strip_prefix("from ").and_then(|rest| Some(rest.split_once(" import ")?.0));
    let paths = line.strip_prefix("import ").or(first).into_iter().flat_map(|it| it.split(','));
    paths.filter_map(|path| path.trim().split(['.', ' ', ';']).next())
}

/// The name and value in `os.environ["NAME"]="value"` or `os.environ.setdefault("NAME","value")`.
fn assigned_variable(compact: &str) -> Option<(&str, &str)> {
    let (_, rest) = compact.split_once("environ")?;
    let (name, rest) = match rest.strip_prefix("[\"") {
        Some(rest) => rest.split_once("\"]=\"")?,
        None => rest.strip_prefix(".setdefault(\"")?.split_once("\",\"")?,
    };
    Some((name, rest.split_once('"')?.0))
}

pub(super) fn variable(clues: &mut Clues, span: Span, name: &str, value: &str) {
    let fact = match (name, value) {
        ("TF_USE_LEGACY_KERAS", "1" | "true" | "True") => Fact::PicksKeras2,
        ("KERAS_BACKEND", "tensorflow" | "jax" | "torch" | "numpy" | "openvino") => {
            Fact::Backend(value.into())
        }
        ("TPU_NAME", "local") => Fact::Platform(TpuVm),
        ("TPU_NAME", _) if value.starts_with("grpc://") => Fact::Platform(TpuNode),
        _ => return,
    };
    clues.add(fact, Code, span, &format!("`{name}`"));
}
