//! Finds a Markdown file's fenced Python, and the text in which a tag is only being shown.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use tpulab_engine::is_python_label;

use super::block::Block;

/// MkDocs's admonitions and tabs.
const CONTAINERS: [&str; 4] = ["!!! ", "??? ", "???+ ", "=== "];

#[derive(Default)]
pub struct Fences {
    /// Each with where its opening fence starts.
    pub blocks: Vec<(usize, Block)>,
    /// Code of any language, and comments.
    pub quoted: Vec<Range<usize>>,
}

impl Fences {
    pub fn of(file: &str) -> Fences {
        let (mut fences, mut open) = (Fences::default(), None);
        let plain = as_commonmark(file);
        for (event, range) in Parser::new(&plain).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let is_python = matches!(kind, CodeBlockKind::Fenced(it) if names_python(&it));
                    open = is_python.then(|| (range.start, Block::fenced()));
                    fences.quoted.push(range);
                }
                Event::Text(text) if let Some((_, block)) = &mut open => {
                    // The parser makes up spaces for the part of a tab that a margin leaves.
                    let own = file.get(range.clone()).filter(|own| own.len() == text.len());
                    block.push(own.unwrap_or(&text), range);
                }
                Event::End(TagEnd::CodeBlock) => fences.blocks.extend(open.take()),
                Event::Code(_) => fences.quoted.push(range),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    let html = plain[range.clone()].trim_start();
                    let length = html.find("-->").filter(|_| html.starts_with("<!--"));
                    fences.quoted.extend(length.map(|length| range.start..range.start + length));
                }
                _ => {}
            }
        }
        fences
    }
}

/// As in `python title="a.py"`, `{.python}` or MyST's `{code-block} python`.
fn names_python(info: &str) -> bool {
    let info = ["{code-block}", "{code-cell}", "{code}"]
        .iter()
        .find_map(|directive| info.strip_prefix(directive))
        .unwrap_or(info);
    let mut words = info.split(|character: char| !character.is_alphanumeric());
    words.find(|word| !word.is_empty()).is_some_and(is_python_label)
}

/// `file`, byte for byte, with what CommonMark lacks respelt so that the fences in it are found. An
/// admonition becomes a list item, whose content is indented alike, and `<tpu-lab>` mere words.
fn as_commonmark(file: &str) -> String {
    let line = |line: &str| {
        let text = line.trim_start();
        match CONTAINERS.iter().any(|mark| text.starts_with(mark)) && text.trim_end().len() > 5 {
            true => {
                let (margin, end) = (line.len() - text.len(), line.trim_end().len());
                format!("{}-   {}{}", &line[..margin], "x".repeat(end - margin - 4), &line[end..])
            }
            false => line.replace("<tpu-lab", "xtpu-lab").replace("</tpu-lab", "x/tpu-lab"),
        }
    };
    let unmarked = file.strip_prefix('\u{feff}').unwrap_or(file);
    "\n".repeat(file.len() - unmarked.len())
        + &String::from_iter(unmarked.split_inclusive('\n').map(line))
}
