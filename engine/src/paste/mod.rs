//! Finds the Python in text that was pasted from a page, a chat or a console. Only text that does
//! not parse comes here, so valid Python never changes its meaning.
//!
//! Every line keeps its number. It may lose a margin or be passed over, and otherwise changes only
//! character for character, so a place in the code leads back to a place in the text.

mod characters;
mod fences;
mod margins;

use tpulab_report::{Edit, Location};
use tpulab_syntax::LineIndex;

pub use self::fences::is_python_label;

/// How the code that is evaluated differs from the text as given.
#[derive(Default)]
pub(crate) struct Paste {
    /// One for each line.
    lines: Vec<Line>,
    /// What Python would refuse, by the line where it first stands.
    pub(crate) remarks: Vec<(u32, String)>,
}

struct Line {
    number: u32,
    /// The indentation and prompt that were taken off.
    margin: String,
    /// With the line's ending.
    code: String,
    /// Prose, a fence or a console's output.
    is_passed_over: bool,
}

impl Line {
    fn is_blank_or_comment(&self) -> bool {
        self.code.trim_start().chars().next().is_none_or(|first| first == '#')
    }

    fn take_margin(&mut self, bytes: usize) {
        self.margin.extend(self.code.drain(..bytes));
    }

    /// A `# tpulab:` comment stays wherever it is, since the page writes one above any text.
    fn pass_over(&mut self) {
        if !self.code.trim().is_empty() && !self.code.starts_with("# tpulab:") {
            self.code.drain(..self.code.trim_end_matches(['\r', '\n']).len());
            self.is_passed_over = true;
        }
    }
}

fn joined(lines: &[Line]) -> String {
    let mut text = String::new();
    for Line { code, .. } in lines {
        // An emptied line's LF would pair with a lone CR before it, and a line would be lost.
        if text.ends_with('\r') && code.starts_with('\n') {
            text.push('\n');
        }
        text += code;
    }
    text
}

impl Paste {
    /// `None` if `text` shows no sign of having been pasted.
    pub(crate) fn read(text: &str, is_cell: bool) -> Option<Paste> {
        let unmarked = text.strip_prefix('\u{feff}').unwrap_or(text);
        let (mut lines, mut remarks) = (split(unmarked), Vec::new());
        let has_plain_spaces =
            lines.iter().any(|line| !line.is_blank_or_comment() && line.code.contains(' '));
        let blocks = fences::blocks(&mut lines, &mut remarks);
        for block in blocks {
            let block = lines.get_mut(block)?;
            // IPython takes prompts and indentation off a cell too.
            let prompts = margins::remove_prompts(block).filter(|_| !is_cell);
            let characters = characters::straighten(block, has_plain_spaces);
            let indentation = margins::dedent(block).filter(|_| !is_cell);
            for remark in prompts.into_iter().chain(characters).chain(indentation) {
                if remarks.iter().all(|(_, earlier)| *earlier != remark.1) {
                    remarks.push(remark);
                }
            }
        }
        (joined(&lines) != text).then_some(Paste { lines, remarks })
    }

    pub(crate) fn code(&self) -> String {
        joined(&self.lines)
    }

    fn line(&self, number: u32) -> Option<&Line> {
        self.lines.get((number as usize).checked_sub(1)?)
    }

    /// How many columns further right a line's code stands in the text.
    pub(crate) fn margin(&self, line: u32) -> u32 {
        self.line(line).map_or(0, |line| line.margin.chars().count() as u32)
    }

    /// An edit of the code, given at its place in the text, with margins for the lines that it
    /// adds. `None` if it would destroy lines that were passed over.
    pub(crate) fn fit(&self, edit: Edit) -> Option<Edit> {
        let Location { line, column, end_line, end_column, cell, .. } = edit.location;
        if line == end_line && !edit.text.contains('\n') {
            return Some(edit);
        }
        let code_of = |number| self.line(number).map_or("", |line| &line.code).chars();
        let in_code = |number, column: u32| column.saturating_sub(1 + self.margin(number)) as usize;
        let mut code: String = code_of(line).take(in_code(line, column)).collect();
        code += &edit.text;
        let mut end = (end_line, 1);
        if in_code(end_line, end_column) > 0 || !(code.is_empty() || code.ends_with('\n')) {
            let last: String = code_of(end_line).take_while(|it| !"\r\n".contains(*it)).collect();
            code.extend(last.chars().skip(in_code(end_line, end_column)));
            end.1 += self.margin(end_line) + last.chars().count() as u32;
        }
        let replaced = line..end_line + u32::from(end.1 > 1);
        if replaced.filter_map(|number| self.line(number)).any(|line| line.is_passed_over) {
            return None;
        }
        let mut earlier = self.lines.iter().take(line as usize).rev();
        let model = earlier.find(|line| !line.is_blank_or_comment()).map_or("", |it| &it.margin);
        let lines = code.split_inclusive('\n').map(|code| margins::restore(model, code));
        Some(Edit { location: Location::new((line, 1), end).in_cell(cell), text: lines.collect() })
    }
}

fn split(text: &str) -> Vec<Line> {
    let index = LineIndex::new(text);
    let start = |number| index.offset(number, 1).unwrap_or(text.len());
    let line = |number| Line {
        number,
        margin: String::new(),
        code: text.get(start(number)..start(number + 1)).unwrap_or_default().into(),
        is_passed_over: false,
    };
    (1..=index.line(u32::MAX)).map(line).collect()
}
