//! Divides a log into messages, and sets aside the source code that tracebacks quote. It knows the
//! formats of Python and of the loggers, and nothing of any rule.

use std::mem;

use crate::{
    escapes,
    fold::fold,
    line, margin,
    message::{Message, Origin},
};

/// Gives each message of `log` to `receive`, in order.
pub fn read(log: &str, receive: &mut dyn FnMut(&Message)) {
    let mut reader = Reader {
        receive,
        message: Message::default(),
        traceback: String::new(),
        previous_line: String::new(),
        in_traceback: false,
        frame_indent: None,
        is_chained: false,
        chain: 0,
        link: 0,
    };
    // Where lines end with `\n`, a lone `\r` is a progress bar's.
    let ending = if log.contains('\n') { '\n' } else { '\r' };
    let lines = log.split_terminator(ending).map(|line| line.strip_suffix('\r').unwrap_or(line));
    for (number, given) in (1..=u32::MAX).zip(lines) {
        for restored in escapes::restore(given).split('\n') {
            reader.take(number, margin::strip(restored));
        }
    }
    reader.begin(Origin::Unmarked);
}

struct Reader<'a> {
    receive: &'a mut dyn FnMut(&Message),
    message: Message,
    /// The frames and source seen since the last exception, folded.
    traceback: String,
    /// The last line of text. It is all the traceback that a short paste has.
    previous_line: String,
    /// Until an exception ends it, all that a traceback holds is frames and source.
    in_traceback: bool,
    /// The indentation of the line before, if that was a frame.
    frame_indent: Option<usize>,
    /// Python has said that the next traceback continues the last.
    is_chained: bool,
    chain: usize,
    link: usize,
}

impl Reader<'_> {
    fn take(&mut self, number: u32, indented: &str) {
        let text = indented.trim();
        let indent = indented.len() - indented.trim_start().len();
        let is_under_frame = self.frame_indent.take().is_some_and(|frame| indent > frame);
        if text.is_empty() {
            return;
        }
        let is_listing = self.in_traceback && line::is_numbered(text);
        if (is_under_frame && !line::is_frame(text)) || is_listing || line::is_code(text) {
            self.quote(text);
        } else if line::chains_exceptions(text) {
            self.is_chained = true;
        } else if line::is_record(text) && !line::opens_traceback(text) {
            self.begin(Origin::Logged);
            self.message.push(number, text);
        } else if let Some(start) = self.exception_start(text, indent) {
            let (frames, exception) = text.split_at(start);
            self.raise(frames);
            self.message.push(number, exception);
        } else if line::opens_traceback(text) {
            self.open_traceback();
        } else if line::is_notebook_frame(text) {
            self.in_traceback = true;
            self.quote(text);
        } else if line::is_frame(text) {
            self.frame_indent = Some(indent);
            self.quote(text);
        } else {
            self.take_text(number, text);
        }
    }

    fn take_text(&mut self, number: u32, text: &str) {
        if line::is_progress(text) {
            self.begin(Origin::Unmarked);
        } else if text.starts_with("ERROR") {
            self.begin(Origin::Logged);
        } else if self.in_traceback {
            return self.quote(text);
        }
        self.message.push(number, text);
        text.clone_into(&mut self.previous_line);
    }

    fn exception_start(&self, text: &str, indent: usize) -> Option<usize> {
        if self.in_traceback && indent == 0 && line::names_a_class(text) {
            return Some(0);
        }
        line::exception_start(text)
            .filter(|&start| !(self.in_traceback && line::opens_literal(&text[..start])))
    }

    fn open_traceback(&mut self) {
        self.begin(Origin::Unmarked);
        self.traceback.clear();
        self.in_traceback = true;
        if mem::take(&mut self.is_chained) {
            self.link += 1;
        } else {
            (self.chain, self.link) = (self.chain + 1, 0);
        }
    }

    /// Starts an exception. `frames` stands before it on its line, in a log that lost its newlines.
    fn raise(&mut self, frames: &str) {
        if self.traceback.is_empty() {
            let previous_line = mem::take(&mut self.previous_line);
            self.quote(&previous_line);
        }
        self.quote(frames.trim_end());
        self.begin(Origin::Raised);
        self.message.traceback = mem::take(&mut self.traceback);
        (self.message.chain, self.message.link) = (self.chain, self.link);
    }

    fn quote(&mut self, text: &str) {
        self.traceback.extend(text.chars().filter_map(fold));
        self.traceback.push('\n');
    }

    /// Hands over the message so far, and starts another.
    fn begin(&mut self, origin: Origin) {
        let finished = mem::take(&mut self.message);
        if !finished.folded().is_empty() {
            (self.receive)(&finished);
        }
        self.message.origin = origin;
        self.in_traceback = false;
    }
}
