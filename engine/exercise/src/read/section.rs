//! One `##` section: its blocks in order, and its task if it has a starter.

use tpulab_target::directive;

use super::{
    Result, check_id, fail, first_line,
    outline::{Item, Kind, Role},
    question, settings,
};
use crate::{Attempt, Block, Section, Task, diff};

/// What a `###` heading makes of the text under it.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Prose,
    Question,
    Hint,
    Fix(Role),
}

const HEADINGS: [(&str, Purpose); 5] = [
    ("Predict", Purpose::Question),
    ("Hint", Purpose::Hint),
    ("Solution", Purpose::Fix(Role::Solution)),
    ("Another fix", Purpose::Fix(Role::Alternative)),
    ("Wrong fix", Purpose::Fix(Role::Wrong)),
];

/// Adds to `students_copy` what students may see of the section.
pub(super) fn read(items: &[Item], students_copy: &mut String) -> Result<Section> {
    let mut section = Section { task: task(items)?, ..Section::default() };
    for part in items.chunk_by(|_, next| !matches!(next.kind, Kind::Subsection(_))) {
        let (purpose, title, body) = match part {
            [Item { kind: Kind::Section(title), .. }, body @ ..] => {
                section.title = Some(title.to_string());
                (Purpose::Prose, "", body)
            }
            [Item { kind: Kind::Subsection(heading), .. }, body @ ..]
                if let Some((purpose, title)) = purpose_of(heading) =>
            {
                (purpose, title, body)
            }
            _ => (Purpose::Prose, "", part),
        };
        check_places(body, purpose)?;
        if let Purpose::Fix(role) = purpose {
            let Some(task) = &section.task else {
                return fail(
                    first_line(part),
                    "a fix needs a `python starter` in its `##` section",
                );
            };
            section.blocks.push(fix(role, title, body, first_line(part), &task.starter)?);
            continue;
        }
        let is_public = |item: &&Item| {
            !matches!(item.kind, Kind::Comment | Kind::Code { role: Role::HiddenCheck, .. })
        };
        students_copy.extend(part.iter().filter(is_public).map(|item| item.text));

        // The starter ends a question or a hint, and plain text goes on after it.
        let mut halves = body.split(|item| code_of(item, Role::Starter).is_some()).map(prose);
        let markdown = halves.next().unwrap_or_default();
        section.blocks.push(match purpose {
            Purpose::Question => question::read(&markdown, first_line(part))?,
            Purpose::Hint => Block::Hint { markdown },
            _ => Block::Prose { markdown },
        });
        section
            .blocks
            .extend(halves.flat_map(|markdown| [Block::Program, Block::Prose { markdown }]));
    }
    section
        .blocks
        .retain(|block| !matches!(block, Block::Prose { markdown } if markdown.is_empty()));
    Ok(section)
}

/// A heading is a keyword, which a number or a colon and a title may follow.
fn purpose_of(heading: &str) -> Option<(Purpose, &str)> {
    let (name, title) = heading.split_once(':').unwrap_or((heading, ""));
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it.is_whitespace());
    // Word processors and keyboards put in other kinds of space.
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    let (_, purpose) = HEADINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name))?;
    Some((*purpose, title.trim()))
}

fn check_places(body: &[Item], purpose: Purpose) -> Result<()> {
    for item in body {
        let Kind::Code { role, .. } = item.kind else { continue };
        let own_heading = HEADINGS.iter().find(|(_, purpose)| *purpose == Purpose::Fix(role));
        match (own_heading, purpose) {
            (Some((heading, own)), _) if *own != purpose => {
                return fail(item.line, format!("this block belongs under `### {heading}`"));
            }
            (None, Purpose::Fix(_)) if role != Role::HiddenCheck => {
                return fail(
                    item.line,
                    "students need this block, so it must not be part of a fix",
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn code_of<'a>(item: &'a Item, wanted: Role) -> Option<&'a str> {
    match &item.kind {
        Kind::Code { role, code, .. } if *role == wanted => Some(code),
        _ => None,
    }
}

fn prose(items: &[Item]) -> String {
    let shown = items.iter().filter(|item| matches!(item.kind, Kind::Prose | Kind::Subsection(_)));
    String::from_iter(shown.map(|item| item.text)).trim().into()
}

/// The block with this role, of which there may be one.
fn only<'a>(items: &'a [Item<'a>], role: Role) -> Result<Option<(&'a Item<'a>, &'a str)>> {
    let mut blocks = items.iter().filter_map(|item| Some((item, code_of(item, role)?)));
    match (blocks.next(), blocks.next()) {
        (_, Some((second, _))) => {
            fail(second.line, "this is the second such block under one heading")
        }
        (first, None) => Ok(first),
    }
}

fn fix(role: Role, title: &str, body: &[Item], line: usize, starter: &str) -> Result<Block> {
    let (name, block): (_, fn(Attempt) -> Block) = match role {
        Role::Solution => ("solution", Block::Solution),
        Role::Alternative => ("alternative", Block::Alternative),
        _ => ("wrong", Block::Wrong),
    };
    let Some((item, code)) = only(body, role)? else {
        return fail(line, format!("this needs a `diff {name}` or `python {name}` block"));
    };
    let source = match &item.kind {
        Kind::Code { language, .. } if language == "diff" => {
            diff::apply(starter, code).or_else(|cause| fail(item.line, cause))?
        }
        _ => code.into(),
    };
    let diff = diff::between(starter, &source);
    Ok(block(Attempt { title: title.into(), markdown: prose(body), source, diff }))
}

fn task(items: &[Item]) -> Result<Option<Task>> {
    if let Some(item) = items.iter().find(|item| matches!(item.kind, Kind::Stray(_)))
        && let Kind::Stray(cause) = &item.kind
    {
        return fail(item.line, cause);
    }
    let Some(any) = items.iter().find(|item| matches!(item.kind, Kind::Code { .. })) else {
        return Ok(None);
    };
    if !matches!(items.first(), Some(Item { kind: Kind::Section(_), .. })) {
        return fail(any.line, "a task needs a `##` heading");
    }
    let (Some((settings_block, toml)), Some((starter_block, starter))) =
        (only(items, Role::Task)?, only(items, Role::Starter)?)
    else {
        return fail(
            any.line,
            "a task needs a `toml task` and a `python starter` in its `##` section",
        );
    };
    let line = settings_block.line;
    let mut task: Task = settings(toml, line)?;
    check_id(&task.id, line)?;
    let mut rules = task.rules.iter().chain(&task.tolerates);
    if let Some(rule) = rules.find(|rule| tpulab_engine::explain(rule).is_none()) {
        return fail(line, format!("there is no rule `{rule}`; `tpulab rules` lists them"));
    }
    if !(0.0..=1e6).contains(&task.points) {
        return fail(line, "`points` must be from 0 to a million");
    }
    task.starter = starter.into();
    task.target = directive::settings(starter.lines())
        .or_else(|error| fail(starter_block.line, error.to_string()))?;
    if task.target.platform.is_none() || task.target.tf.is_none() {
        let cause = "the starter must name its target, as in `# tpulab: target=tpu-vm tf=2.18`";
        return fail(starter_block.line, cause);
    }
    let checks =
        items.iter().filter_map(|it| code_of(it, Role::Check).or(code_of(it, Role::HiddenCheck)));
    task.checks = checks.collect();
    Ok(Some(task))
}
