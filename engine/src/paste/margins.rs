//! Takes off what stands to the left of pasted code: a console's prompts, and indentation that all
//! lines share.

use super::{
    Line,
    characters::{contexts, first_outside_strings},
};

const PROMPTS: &str = "Python would refuse a console's prompts; they were taken off";
const SESSION: &str = "Python would refuse a console's prompts; they were taken off, \
    and lines with no prompt were passed over as output";
const INDENTATION: &str =
    "Python would refuse code that is indented as a whole; the indentation was taken off";

/// Where the code starts, if `after` is what follows a prompt in `line`.
fn code_start(line: &str, after: &str) -> Option<usize> {
    let space = match after.chars().next() {
        None | Some('\r' | '\n') => 0,
        Some(space) => Some(space.len_utf8()).filter(|_| space.is_whitespace())?,
    };
    Some(line.len() - after.len() + space)
}

/// After `>>>`, or IPython's `In [1]:`.
fn prompt(Line { code, .. }: &Line) -> Option<usize> {
    let text = code.trim_start();
    if let Some(after) = text.strip_prefix(">>>") {
        // More of them mark a merge conflict.
        let unspaced = (!after.starts_with('>')).then_some(code.len() - after.len());
        return code_start(code, after).or(unspaced);
    }
    let (count, after) =
        text.strip_prefix("In")?.trim_start().strip_prefix('[')?.split_once(']')?;
    let is_count = count.trim().bytes().all(|byte| byte.is_ascii_digit());
    code_start(code, after.strip_prefix(':').filter(|_| is_count)?)
}

/// After `...`, or IPython's `...:`.
fn continuation(Line { code, .. }: &Line) -> Option<usize> {
    let after = code.trim_start().strip_prefix("...")?;
    code_start(code, after.strip_prefix(':').unwrap_or(after))
}

fn is_banner(line: &Line) -> bool {
    let starts = ["$ ", "Python 3", "[GCC", "[Clang", "Type ", "IPython "];
    starts.iter().any(|start| line.code.trim_start().starts_with(start))
}

/// In a console's session, lines with no prompt are output. In a script with a few prompts pasted
/// into it, they are code.
pub(super) fn remove_prompts(lines: &mut [Line]) -> Option<(u32, String)> {
    let first = first_outside_strings(lines, |line| prompt(line).is_some())?;
    // A notebook's page puts `In [1]:` on a line of its own, above lines with no prompt.
    let text = lines[first].code.trim();
    let is_heading =
        text.starts_with("In") && text.split_once(':').is_some_and(|it| it.1.is_empty());
    let is_session =
        !is_heading && lines[..first].iter().all(|it| it.is_blank_or_comment() || is_banner(it));
    let (mut follows_prompt, mut has_output) = (false, false);
    for (at, line) in lines.iter_mut().enumerate() {
        let start = prompt(line).filter(|_| at >= first);
        let start = start.or_else(|| continuation(line).filter(|_| follows_prompt));
        follows_prompt = start.is_some();
        match start {
            Some(start) => line.take_margin(start),
            None if is_session && !line.is_blank_or_comment() => {
                line.pass_over();
                has_output = true;
            }
            None => {}
        }
    }
    Some((lines[first].number, if has_output { SESSION } else { PROMPTS }.into()))
}

/// If any statement lacks the first one's indentation, that is a mistake in the code, and stays.
pub(super) fn dedent(lines: &mut [Line]) -> Option<(u32, String)> {
    let contexts = contexts(lines);
    let all = lines.iter().zip(contexts);
    let mut statements =
        all.filter(|(line, at)| at.starts_statement() && !line.is_blank_or_comment());
    let (Line { code, number, .. }, _) = statements.next()?;
    let (margin, number) =
        (code.strip_suffix(code.trim_start_matches([' ', '\t']))?.to_string(), *number);
    if margin.is_empty() || !statements.all(|(line, _)| line.code.starts_with(&margin)) {
        return None;
    }
    for line in lines.iter_mut().filter(|line| line.code.starts_with(&margin)) {
        line.take_margin(margin.len());
    }
    Some((number, INDENTATION.into()))
}

/// A new line of `code`, behind a margin like `model`.
pub(super) fn restore(model: &str, code: &str) -> String {
    let continues = code.starts_with([' ', '\t', ')', ']', '}'])
        || ["else:", "elif ", "except ", "except:", "finally:"]
            .iter()
            .any(|it| code.starts_with(it));
    let margin = match code.trim() {
        "" => String::new(),
        _ if continues => model.replace(">>>", "..."),
        _ => model.replace("...:", ">>>").replace("...", ">>>"),
    };
    margin + code
}
