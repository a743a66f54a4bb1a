//! Reads HTML elements that hold code, as far as `<tpu-lab>` needs.

use std::ops::Range;

pub struct Element<'a> {
    /// From its opening tag to the end of its closing one.
    pub whole: Range<usize>,
    pub content: Range<usize>,
    /// Each name, and where its value is in the file.
    attributes: Vec<(&'a str, Range<usize>)>,
}

impl<'a> Element<'a> {
    /// The first `name` element that lies `within` these bytes, and whose start `is_real`.
    pub fn find(
        file: &'a str,
        name: &str,
        within: Range<usize>,
        is_real: impl Fn(usize) -> bool,
    ) -> Option<Element<'a>> {
        let (file, opening) = (file.get(..within.end)?, format!("<{name}"));
        let starts = file.get(within.start..)?.match_indices(&opening);
        let start = starts.map(|(offset, _)| within.start + offset).find(|start| {
            let rest = &file[start + opening.len()..];
            rest.starts_with(|next: char| next == '>' || next.is_whitespace()) && is_real(*start)
        })?;
        let (mut rest, mut attributes) = (file[start + opening.len()..].trim_start(), Vec::new());
        let offset = |rest: &str| file.len() - rest.len();
        while !rest.starts_with('>') {
            let is_end = |it: char| it == '>' || it.is_whitespace();
            let (name, after) = rest.split_at(rest.find(|it| it == '=' || is_end(it))?);
            rest = after.trim_start();
            let mut value = offset(rest)..offset(rest);
            if let Some(after) = rest.strip_prefix('=').map(str::trim_start) {
                let quote = after.chars().next().filter(|first| matches!(first, '"' | '\''));
                let text = &after[usize::from(quote.is_some())..];
                let length = quote.map_or_else(|| text.find(is_end), |quote| text.find(quote))?;
                value = offset(text)..offset(text) + length;
                rest = text[length + usize::from(quote.is_some())..].trim_start();
            }
            attributes.push((name, value));
        }
        let closing = format!("</{name}>");
        let content = offset(rest) + 1..offset(rest) + rest.find(&closing)?;
        Some(Element { whole: start..content.end + closing.len(), content, attributes })
    }

    pub fn attribute(&self, name: &str) -> Option<Range<usize>> {
        let found = self.attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.clone())
    }
}
