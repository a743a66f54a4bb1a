//! Cuts Markdown into its top-level blocks, and tells which of them have a meaning.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

pub(super) struct Item<'a> {
    pub kind: Kind<'a>,
    pub line: usize,
    /// As written, up to the next item. The items together are the whole text.
    pub text: &'a str,
}

pub(super) enum Kind<'a> {
    /// A `##` heading, with its title.
    Section(&'a str),
    /// A `###` heading.
    Subsection(&'a str),
    /// A code block with a role, such as `python starter`.
    Code {
        language: String,
        role: Role,
        code: String,
    },
    /// A block with a role that is inside a list or a quotation, or has a misspelt role.
    Stray(String),
    Comment,
    Prose,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Task,
    Starter,
    Check,
    HiddenCheck,
    Solution,
    Alternative,
    Wrong,
}

const ROLES: [(&str, &[&str], Role); 7] = [
    ("task", &["toml"], Role::Task),
    ("starter", &["python", "py"], Role::Starter),
    ("check", &["python", "py"], Role::Check),
    ("hidden-check", &["python", "py"], Role::HiddenCheck),
    ("solution", &["diff", "python", "py"], Role::Solution),
    ("alternative", &["diff", "python", "py"], Role::Alternative),
    ("wrong", &["diff", "python", "py"], Role::Wrong),
];

/// `line` is that of the start of `markdown`.
pub(super) fn of(markdown: &str, mut line: usize) -> Vec<Item<'_>> {
    let (mut starts, mut depth) = (vec![(0, Kind::Prose)], 0_usize);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let written = &markdown[range.clone()];
        let line_start = || markdown[..range.start].rfind('\n').map_or(0, |end| end + 1);
        match (event, starts.last_mut()) {
            (Event::Start(tag), last) => {
                match (kind_of(&tag, written), last) {
                    (kind, _) if depth == 0 => starts.push((line_start(), kind)),
                    (Kind::Code { .. } | Kind::Stray(_), Some((_, outer))) => {
                        *outer = Kind::Stray("a block with a role must not be indented".into());
                    }
                    _ => {}
                }
                depth += 1;
            }
            (Event::End(_), _) => depth -= 1,
            (Event::Text(text), Some((_, Kind::Code { code, .. }))) => *code += &text,
            (Event::Rule, _) if depth == 0 => starts.push((line_start(), Kind::Prose)),
            _ => {}
        }
    }
    let ends =
        Vec::from_iter(starts.iter().skip(1).map(|(start, _)| *start).chain([markdown.len()]));
    let items = starts.into_iter().zip(ends).map(|((start, kind), end)| {
        let item = Item { kind, line, text: markdown.get(start..end).unwrap_or_default() };
        line += item.text.matches('\n').count();
        item
    });
    items.collect()
}

fn kind_of<'a>(tag: &Tag, written: &'a str) -> Kind<'a> {
    let title = || written.lines().next().unwrap_or_default().trim_start_matches([' ', '#']).trim();
    match tag {
        Tag::Heading { level: HeadingLevel::H2, .. } => Kind::Section(title()),
        Tag::Heading { level: HeadingLevel::H3, .. } => Kind::Subsection(title()),
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => code_kind(&info.to_lowercase()),
        Tag::HtmlBlock if written.trim_start().starts_with("<!--") => Kind::Comment,
        _ => Kind::Prose,
    }
}

/// A misspelt role is refused: as prose, a solution would reach the students.
fn code_kind(info: &str) -> Kind<'static> {
    let words = Vec::from_iter(info.split_whitespace());
    let role_of = |name: &str| ROLES.iter().find(|(known, ..)| *known == name);
    match words[..] {
        [] => Kind::Prose,
        [language] if role_of(language).is_none() => Kind::Prose,
        [language, name] if let Some((_, languages, role)) = role_of(name) => {
            if !languages.contains(&language) {
                return Kind::Stray(format!(
                    "a `{name}` block is marked `{} {name}`",
                    languages[0]
                ));
            }
            Kind::Code { language: language.into(), role: *role, code: String::new() }
        }
        _ => {
            let known = ROLES.map(|(name, languages, _)| format!("`{} {name}`", languages[0]));
            Kind::Stray(format!("`{info}` is neither a language nor one of {}", known.join(", ")))
        }
    }
}
