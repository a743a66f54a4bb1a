//! Diffs without line numbers, in which authors write fixes and learners read them.

use similar::TextDiff;

const SEPARATOR: &str = "@@";
const CONTEXT_LINES: usize = 2;

/// `original` with the changes of `diff`. Each must fit in exactly one place after the one before.
pub(crate) fn apply(original: &str, diff: &str) -> Result<String, String> {
    let lines: Vec<&str> = original.lines().map(str::trim_end).collect();
    let diff: Vec<&str> = diff.lines().map(str::trim_end).collect();
    let (mut result, mut done) = (Vec::new(), 0);
    for change in diff.split(|line| line.starts_with(SEPARATOR)).filter(|it| !it.is_empty()) {
        let (old, new) = sides(change)?;
        let Some(first) = old.iter().find(|line| !line.is_empty()) else {
            return Err("a change needs a line of the starter, to say where it goes".into());
        };
        let mut fits = (0..lines.len()).filter(|&start| lines[start..].starts_with(&old));
        let start = match (fits.next(), fits.next()) {
            (Some(start), None) if start >= done => start,
            (Some(_), None) => {
                return Err(format!("the change at `{}` is out of order", first.trim()));
            }
            (Some(_), Some(_)) => {
                let first = first.trim();
                return Err(format!("the change at `{first}` fits twice; add a line around it"));
            }
            (None, _) => {
                let stray = old.iter().find(|line| !lines.contains(line));
                return Err(match stray {
                    Some(line) => format!("the starter has no line `{line}`"),
                    None => format!("the lines from `{first}` do not follow so in the starter"),
                });
            }
        };
        result.extend(lines[done..start].iter().chain(&new).copied());
        done = start + old.len();
    }
    result.extend(&lines[done..]);
    Ok(result.join("\n") + "\n")
}

/// A change's lines before and after it.
fn sides<'a>(change: &[&'a str]) -> Result<(Vec<&'a str>, Vec<&'a str>), String> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for line in change {
        // Editors strip the space from an unchanged blank line.
        match if line.is_empty() { Some((" ", "")) } else { line.split_at_checked(1) } {
            Some(("-", text)) => old.push(text),
            Some(("+", text)) => new.push(text),
            Some((" ", text)) => {
                old.push(text);
                new.push(text);
            }
            _ => return Err(format!("`{line}` starts with no space, `-` or `+`")),
        }
    }
    Ok((old, new))
}

pub(crate) fn between(old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let groups = diff.grouped_ops(CONTEXT_LINES).into_iter().map(|group| {
        let changes = group.iter().flat_map(|op| diff.iter_changes(op));
        String::from_iter(changes.map(|it| format!("{}{}\n", it.tag(), it.value().trim_end())))
    });
    Vec::from_iter(groups).join(&format!("{SEPARATOR}\n"))
}
