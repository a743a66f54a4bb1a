//! Tells code from strings and comments, and puts back the quotes and spaces that a word processor
//! or a web page changed.

use super::Line;

const QUOTES: &str = "Python would refuse curly quotes; they were read as straight ones";
const SPACES: &str =
    "Python would refuse non-breaking or invisible spaces; they were read as plain ones";

#[derive(Clone, Copy)]
struct Literal {
    quote: char,
    length: usize,
    /// If so, any curly quote in it was probably straight too.
    is_curly: bool,
}

/// What is open at the start of a line.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    literal: Option<Literal>,
    brackets: usize,
    follows_backslash: bool,
}

impl Context {
    pub(super) fn is_in_string(self) -> bool {
        self.literal.is_some()
    }

    pub(super) fn starts_statement(self) -> bool {
        !self.is_in_string() && self.brackets == 0 && !self.follows_backslash
    }

    /// Moves past a line, and gives it as it was probably typed.
    fn read(&mut self, line: &str, keeps_spaces_in_strings: bool) -> String {
        let (mut typed, mut rest) = (String::new(), line);
        while let Some(first) = rest.chars().next() {
            let is_curly = self.literal.is_none_or(|literal| literal.is_curly);
            let keeps_spaces = self.is_in_string() && keeps_spaces_in_strings;
            let mend = |character| match character {
                '‘' | '’' | '‚' if is_curly => '\'',
                '“' | '”' | '„' if is_curly => '"',
                _ if is_odd_space(character) && !keeps_spaces => ' ',
                _ => character,
            };
            let run = rest.chars().take(3).take_while(|next| mend(*next) == mend(first)).count();
            let mut length = 1;
            match (self.literal, mend(first)) {
                (Some(_), '\\') => length = 2,
                (Some(open), quote) if quote == open.quote && run >= open.length => {
                    (self.literal, length) = (None, open.length);
                }
                (Some(_), _) => {}
                (None, '#') => {
                    self.follows_backslash = false;
                    return typed + rest;
                }
                (None, quote @ ('\'' | '"')) => {
                    length = if run == 3 { 3 } else { 1 };
                    self.literal = Some(Literal { quote, length, is_curly: quote != first });
                }
                (None, '(' | '[' | '{') => self.brackets += 1,
                (None, ')' | ']' | '}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {}
            }
            let mut characters = rest.chars();
            typed.extend(characters.by_ref().take(length).map(mend));
            rest = characters.as_str();
        }
        self.follows_backslash = line.trim_end_matches(['\r', '\n']).ends_with('\\');
        self.literal.take_if(|literal| literal.length == 1 && !self.follows_backslash);
        typed
    }
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn is_odd_space(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace() || is_invisible(character)
}

/// The context of each line, and then that of the end.
pub(super) fn contexts(lines: &[Line]) -> Vec<Context> {
    let mut context = Context::default();
    let after = lines.iter().map(|line| {
        context.read(&line.code, true);
        context
    });
    [Context::default()].into_iter().chain(after).collect()
}

/// The first line that `is_wanted`, outside strings. While a string is left open, there is no
/// telling what is outside.
pub(super) fn first_outside_strings(lines: &[Line], is_wanted: fn(&Line) -> bool) -> Option<usize> {
    lines.iter().position(is_wanted)?;
    let contexts = contexts(lines);
    contexts.last().filter(|end| !end.is_in_string())?;
    lines.iter().zip(contexts).position(|(line, at)| !at.is_in_string() && is_wanted(line))
}

/// Strings keep their odd spaces, unless the paste has left no plain one anywhere.
pub(super) fn straighten(lines: &mut [Line], has_plain_spaces: bool) -> Vec<(u32, String)> {
    let (mut context, mut quotes, mut spaces) = (Context::default(), None, None);
    for line in lines {
        // These have no width, so they are no indentation.
        let invisible = line.code.len() - line.code.trim_start_matches(is_invisible).len();
        if invisible > 0 && !context.is_in_string() {
            line.take_margin(invisible);
            spaces.get_or_insert(line.number);
        }
        let typed = context.read(&line.code, has_plain_spaces);
        for (_, new) in line.code.chars().zip(typed.chars()).filter(|(old, new)| old != new) {
            (if new == ' ' { &mut spaces } else { &mut quotes }).get_or_insert(line.number);
        }
        line.code = typed;
    }
    let remarks = [(quotes, QUOTES), (spaces, SPACES)].into_iter();
    remarks.filter_map(|(line, remark)| Some((line?, remark.into()))).collect()
}
