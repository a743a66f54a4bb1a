//! A run's output as a terminal would show it, in bounded memory.

use std::{collections::VecDeque, sync::Arc};

use tpulab_report::Figure;

/// Past either bound, the oldest lines go.
const MAX_LINES: usize = 2000;
const MAX_CHARACTERS: usize = 100_000;
const MAX_FIGURES: usize = 50;
/// A longer line continues on the next, so that endless text without a newline is bounded too.
const MAX_COLUMNS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// How much of an escape sequence, such as a colour, has been read. They are not shown.
#[derive(Clone, Copy, Default)]
enum Escape {
    #[default]
    Outside,
    Begun,
    Parameters,
}

struct Line {
    stream: Stream,
    characters: Vec<char>,
    /// Shown in place of the characters.
    figure: Option<Arc<Figure>>,
}

#[derive(Debug, PartialEq)]
pub enum Block {
    Text(Stream, String),
    Figure(Arc<Figure>),
}

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
    characters: usize,
    figures: usize,
    dropped_lines: u64,
    /// The cursor's column in the last line; `None` once that line has ended.
    cursor: Option<usize>,
    escape: Escape,
}

impl Transcript {
    pub fn write(&mut self, stream: Stream, text: &str) {
        // A log line must not run into a progress bar.
        if self.lines.back().is_some_and(|line| line.stream != stream) {
            self.cursor = None;
        }
        for character in text.chars() {
            match (self.escape, character) {
                (_, '\x1b') => self.escape = Escape::Begun,
                (Escape::Begun, '[') => self.escape = Escape::Parameters,
                (Escape::Parameters, ' '..='?') => {}
                (Escape::Parameters, '@'..='~') => self.escape = Escape::Outside,
                _ => {
                    self.escape = Escape::Outside;
                    self.put(stream, character);
                }
            }
        }
    }

    pub fn show(&mut self, figure: Figure) {
        self.figures += 1;
        self.begin_line(Stream::Stdout).figure = Some(figure.into());
        self.cursor = None;
    }

    fn put(&mut self, stream: Stream, character: char) {
        match character {
            '\r' => self.cursor = self.cursor.map(|_| 0),
            '\x08' => self.cursor = self.cursor.map(|column| column.saturating_sub(1)),
            '\n' => {
                if self.cursor.take().is_none() {
                    self.begin_line(stream);
                }
            }
            _ => {
                let column = self.cursor.filter(|&column| column < MAX_COLUMNS);
                let column = column.unwrap_or_else(|| {
                    self.begin_line(stream);
                    0
                });
                self.overwrite(column, character);
                self.cursor = Some(column + 1);
            }
        }
    }

    fn overwrite(&mut self, column: usize, character: char) {
        let Some(line) = self.lines.back_mut() else { return };
        if let Some(old) = line.characters.get_mut(column) {
            *old = character;
        } else {
            line.characters.push(character);
            self.characters += 1;
        }
    }

    fn begin_line(&mut self, stream: Stream) -> &mut Line {
        while (self.lines.len() >= MAX_LINES
            || self.characters > MAX_CHARACTERS
            || self.figures > MAX_FIGURES)
            && let Some(oldest) = self.lines.pop_front()
        {
            self.characters -= oldest.characters.len();
            self.figures -= usize::from(oldest.figure.is_some());
            self.dropped_lines += 1;
        }
        self.lines.push_back_mut(Line { stream, characters: Vec::new(), figure: None })
    }

    pub fn dropped_lines(&self) -> u64 {
        self.dropped_lines
    }

    /// The text in order, with neighbouring lines of one stream joined.
    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for Line { stream, characters, figure } in &self.lines {
            let line = characters.iter().chain(&['\n']);
            match (figure, blocks.last_mut()) {
                (Some(figure), _) => blocks.push(Block::Figure(figure.clone())),
                (_, Some(Block::Text(last, text))) if last == stream => text.extend(line),
                _ => blocks.push(Block::Text(*stream, line.collect())),
            }
        }
        blocks
    }
}

#[cfg(test)]
mod tests {
    use super::{Stream::*, *};

    fn shown(writes: &[&str]) -> String {
        let mut transcript = Transcript::default();
        writes.iter().for_each(|text| transcript.write(Stdout, text));
        let [Block::Text(_, text)] = &transcript.blocks()[..] else { panic!("not one text") };
        text.clone()
    }

    #[test]
    fn a_carriage_return_or_backspace_redraws_the_line() {
        assert_eq!(shown(&["\r1/2 ━─", "\r2/2 ━━", "\n\ndone"]), "2/2 ━━\n\ndone\n");
        assert_eq!(shown(&["abcdef\rXY\r\n"]), "XYcdef\n");
        assert_eq!(shown(&["ab\x08\x08\x08c"]), "cb\n");
    }

    #[test]
    fn colours_are_dropped_even_when_split_between_writes() {
        assert_eq!(shown(&["\x1b[1m8/8\x1b[", "38;5;2m ━\x1b[0m [ok]"]), "8/8 ━ [ok]\n");
    }

    #[test]
    fn a_log_line_stands_apart_from_an_unfinished_line() {
        let mut transcript = Transcript::default();
        transcript.write(Stdout, "1/2");
        transcript.write(Stderr, "E noise\n");
        transcript.write(Stdout, "\r2/2\n");
        let expected = [(Stdout, "1/2\n"), (Stderr, "E noise\n"), (Stdout, "2/2\n")];
        assert_eq!(
            transcript.blocks(),
            expected.map(|(stream, text)| Block::Text(stream, text.into()))
        );
    }

    #[test]
    fn figures_keep_their_place_and_only_the_latest_stay() {
        let mut transcript = Transcript::default();
        for lap in 0..3 * MAX_FIGURES {
            transcript.show(Figure::default());
            transcript.write(Stdout, &lap.to_string());
        }
        let blocks = transcript.blocks();
        let figures = blocks.iter().filter(|block| matches!(block, Block::Figure(_)));
        assert_eq!(figures.count(), MAX_FIGURES);
        let end = [Block::Figure(Arc::default()), Block::Text(Stdout, "149\n".into())];
        assert!(blocks.ends_with(&end));
    }

    #[test]
    fn endless_output_keeps_only_its_end() {
        for flood in ["line\n", "\n", "no newline "] {
            let text = shown(&[&flood.repeat(100_000), "the end"]);
            assert!(text.len() <= MAX_CHARACTERS + MAX_COLUMNS + MAX_LINES, "{flood:?}");
            assert!(text.lines().count() <= MAX_LINES, "{flood:?}");
            assert!(text.ends_with("the end\n"), "{flood:?}");
        }
    }
}
