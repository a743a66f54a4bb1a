//! The program's lines, as a traceback quotes them.

use tpulab_python::Traceback;
use tpulab_syntax::Span;

use crate::sources::Sources;

/// Python shows a frame this many times in a row before it counts the rest.
const SHOWN_REPEATS: usize = 3;

pub(crate) struct Listing {
    text: String,
    /// Where each file or cell starts, and how a frame names it.
    pieces: Vec<(usize, String)>,
}

impl Listing {
    pub(crate) fn new(sources: &Sources, path: &str) -> Listing {
        let pieces = sources.pieces.iter().map(|piece| {
            let cell = piece.cell.map(|cell| format!(", cell {cell}")).unwrap_or_default();
            (
                piece.span.start as usize,
                format!("\"{}\"{cell}", piece.path.as_deref().unwrap_or(path)),
            )
        });
        Listing { text: sources.text.clone(), pieces: pieces.collect() }
    }

    fn frame(&self, function: &str, span: Span) -> Option<String> {
        let at = span.start as usize;
        let (start, name) = self.pieces.iter().rfind(|(start, _)| *start <= at)?;
        let (line, text) =
            (self.text.get(*start..at)?.split('\n').count(), self.text.get(*start..)?);
        let code = text.split('\n').nth(line - 1)?.trim();
        Some(format!("  File {name}, line {line}, in {function}\n    {code}\n"))
    }

    pub(crate) fn frames(&self, traceback: &Traceback) -> Vec<String> {
        let all = Vec::from_iter(
            traceback.iter().filter_map(|(function, span)| self.frame(function, *span)),
        );
        let mut shown = Vec::new();
        for repeats in all.chunk_by(PartialEq::eq) {
            shown.extend(repeats.iter().take(SHOWN_REPEATS).cloned());
            if repeats.len() > SHOWN_REPEATS {
                let more = repeats.len() - SHOWN_REPEATS;
                let plural = if more == 1 { "" } else { "s" };
                shown.push(format!("  [Previous line repeated {more} more time{plural}]\n"));
            }
        }
        shown
    }
}
