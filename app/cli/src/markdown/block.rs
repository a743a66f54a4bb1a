//! A piece of code in a Markdown file, and the way back from a place in it to the file.

use std::ops::Range;

/// What a highlighter or an author writes in HTML code.
const ENTITIES: &[(&str, &str)] = &[
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
    ("&quot;", "\""),
    ("&#34;", "\""),
    ("&apos;", "'"),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&nbsp;", " "),
    ("&#10;", "\n"),
];

#[derive(Default)]
pub struct Block {
    pub code: String,
    /// Where each piece of `code` starts in it, and the bytes of the file that it stands for.
    pieces: Vec<(usize, Range<usize>)>,
    /// If so, its lines are whole lines of the file behind one margin, and can be fixed.
    pub is_fenced: bool,
}

impl Block {
    pub fn fenced() -> Block {
        Block { is_fenced: true, ..Block::default() }
    }

    /// Text that HTML takes as it stands.
    pub fn raw(file: &str, range: Range<usize>) -> Block {
        let mut block = Block::default();
        block.push(&file[range.clone()], range);
        block
    }

    /// The text of some HTML, whose later lines may all stand behind the `margin` of a list.
    pub fn html(file: &str, range: Range<usize>, margin: &str) -> Block {
        let mut later_lines = file[range.clone()].lines().skip(1);
        let has_margin = later_lines.all(|it| it.trim().is_empty() || it.starts_with(margin));
        let (mut block, mut at) = (Block::default(), range.start);
        while let Some(first) = file[at..range.end].chars().next() {
            let rest = &file[at..range.end];
            let is_tag =
                ["<code", "</code", "<span", "</span"].iter().any(|it| rest.starts_with(it));
            let (text, length) = match ENTITIES.iter().find(|(name, _)| rest.starts_with(name)) {
                Some((name, meaning)) => (*meaning, name.len()),
                None if is_tag => ("", rest.find('>').map_or(rest.len(), |end| end + 1)),
                None => (&rest[..first.len_utf8()], first.len_utf8()),
            };
            block.push(text, at..at + length);
            at += length;
            if first == '\n' && has_margin && file[at..range.end].starts_with(margin) {
                at += margin.len();
            }
        }
        block
    }

    pub fn push(&mut self, text: &str, origin: Range<usize>) {
        if !text.is_empty() {
            self.pieces.push((self.code.len(), origin));
            self.code += text;
        }
    }

    /// Where in the file the code from `offset` starts.
    pub fn start_in_file(&self, offset: usize) -> usize {
        self.in_file(self.pieces.partition_point(|(start, _)| *start <= offset), offset)
    }

    /// Where in the file the code before `offset` ends.
    pub fn end_in_file(&self, offset: usize) -> usize {
        self.in_file(self.pieces.partition_point(|(start, _)| *start < offset), offset)
    }

    fn in_file(&self, following: usize, offset: usize) -> usize {
        let Some((start, origin)) = self.pieces.get(following.saturating_sub(1)) else { return 0 };
        let end = self.pieces.get(following).map_or(self.code.len(), |next| next.0);
        if offset >= end { origin.end } else { origin.end.min(origin.start + offset - start) }
    }
}
