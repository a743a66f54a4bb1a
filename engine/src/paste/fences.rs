//! Finds the Python between Markdown fences, and passes over the rest.

use std::ops::Range;

use super::{Line, characters::first_outside_strings, joined};

const REMARK: &str = "Python would refuse Markdown fences; they were passed over, \
    with the prose and the blocks of other languages";

/// The language that a fence names, which may be empty.
fn language(line: &Line) -> Option<&str> {
    let text = line.code.trim();
    let label = text.strip_prefix("```").or_else(|| text.strip_prefix("~~~"))?;
    let label = label.trim_start_matches(['`', '~']);
    let name = label.trim_start_matches([' ', '{', '.']).split([' ', '}', ',']).next();
    name.filter(|_| !label.contains(['`', '^']))
}

/// Whether a code block's label, such as `python3` or `pycon`, names Python.
pub fn is_python_label(label: &str) -> bool {
    const LABELS: &[&str] = &["python", "python3", "py", "py3", "pycon", "ipython", "ipython3"];
    LABELS.iter().any(|known| known.eq_ignore_ascii_case(label))
}

/// Code around the fences must not be lost as prose, though a word or two of prose also parses.
fn is_code(lines: &[Line]) -> bool {
    let text = joined(lines);
    let calls = text.split('(').rev().skip(1).any(|it| it.ends_with(char::is_alphanumeric));
    (calls || text.contains('=') || text.contains("import "))
        && tpulab_syntax::parse_cell(&text, 0).errors.is_empty()
}

/// The runs of lines that hold Python.
pub(super) fn blocks(lines: &mut [Line], remarks: &mut Vec<(u32, String)>) -> Vec<Range<usize>> {
    let Some(first) = first_outside_strings(lines, |line| language(line).is_some()) else {
        return std::iter::once(0..lines.len()).collect();
    };
    remarks.push((first as u32 + 1, REMARK.into()));
    let all = lines.iter().enumerate().skip(first);
    let fences: Vec<(usize, String)> =
        all.filter_map(|(at, line)| Some((at, language(line)?.into()))).collect();
    // A bare block beside one that says `python` holds output.
    let is_labelled = fences.iter().any(|(_, label)| is_python_label(label));
    // The copy may have missed the opening fence.
    let starts_inside = fences.len() % 2 == 1
        && fences[0].1.is_empty()
        && !lines[..first].iter().all(Line::is_blank_or_comment);
    let (mut blocks, mut start) = (Vec::new(), 0);
    let mut is_python = starts_inside.then_some(true);
    for (end, label) in fences.into_iter().chain([(lines.len(), String::new())]) {
        if is_python.unwrap_or_else(|| is_code(&lines[start..end])) {
            blocks.push(start..end);
        } else {
            lines[start..end].iter_mut().for_each(Line::pass_over);
        }
        lines.iter_mut().skip(end).take(1).for_each(Line::pass_over);
        start = end + 1;
        is_python = match is_python {
            Some(_) => None,
            None => Some(is_python_label(&label) || label.is_empty() && !is_labelled),
        };
    }
    blocks
}
