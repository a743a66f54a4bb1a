//! Groups the Python of a Markdown file into programs.

use std::{ops::Range, str::FromStr};

use anyhow::{Context, Result};
use tpulab_engine::{Settings, TargetError};
use tpulab_target::directive;

use super::{block::Block, element::Element, fences::Fences};

/// A widget with one of these shows a starter that is meant to fail.
const EXERCISE_ATTRIBUTES: [&str; 3] = ["lesson", "exercise", "task"];

/// Blocks that share a namespace, from top to bottom.
#[derive(Default)]
pub struct Program {
    pub blocks: Vec<Block>,
    /// What its element's attributes say.
    pub settings: Settings,
}

/// The program of the plain blocks comes first. There is always at least one.
pub fn of(file: &str) -> Result<Vec<Program>> {
    let Fences { mut blocks, quoted } = Fences::of(file);
    let is_real = |offset| !quoted.iter().any(|range| range.contains(&offset));
    let (mut programs, mut done) = (Vec::new(), 0);
    while let Some(element) = Element::find(file, "tpu-lab", done..file.len(), is_real) {
        let fenced = blocks.extract_if(.., |(start, _)| element.whole.contains(start));
        let fenced = fenced.map(|(_, block)| block).collect();
        let is_exercise = EXERCISE_ATTRIBUTES.iter().any(|it| element.attribute(it).is_some());
        if !is_exercise && !is_skipped(file, element.whole.start) {
            let line = || file[..element.whole.start].split('\n').count();
            let program = widget(file, &element, fenced);
            programs.push(program.with_context(|| format!("the <tpu-lab> on line {}", line()))?);
        }
        done = element.whole.end;
    }
    let mut shared = Program::default();
    for (_, block) in blocks.into_iter().filter(|(start, _)| !is_skipped(file, *start)) {
        match states_a_target(&block.code) {
            true => programs.push(Program { blocks: vec![block], ..Program::default() }),
            false => shared.blocks.push(block),
        }
    }
    if programs.is_empty() || !shared.blocks.is_empty() {
        programs.insert(0, shared);
    }
    Ok(programs)
}

/// Whether `<!-- tpulab: skip -->` is the last thing before `offset`.
fn is_skipped(file: &str, offset: usize) -> bool {
    let before = file[..offset].trim_end_matches(|it: char| it.is_whitespace() || it == '>');
    let comment = before.strip_suffix("--").and_then(|before| before.rsplit_once("<!--"));
    comment.is_some_and(|(_, text)| text.split_whitespace().eq(["tpulab:", "skip"]))
}

fn states_a_target(code: &str) -> bool {
    let comments = tpulab_syntax::parse(code).comments;
    directive::settings(comments.iter().map(|comment| comment.text(code)))
        != Ok(Settings::default())
}

fn widget(file: &str, element: &Element, fenced: Vec<Block>) -> Result<Program, TargetError> {
    let mut settings = Settings::default();
    settings.platform = parsed(file, element.attribute("target"))?;
    settings.tf = parsed(file, element.attribute("tf"))?;
    settings.tpu = parsed(file, element.attribute("tpu"))?;
    let child = |name| Element::find(file, name, element.content.clone(), |_| true);
    let script = child("script");
    let setup = element.attribute("setup").map(|value| Block::html(file, value, ""));
    let setup = setup.or(script.as_ref().map(|it| Block::raw(file, it.content.clone())));
    let mut blocks = Vec::from_iter(setup);
    if fenced.is_empty() {
        let start = script.map_or(element.content.start, |script| script.whole.end);
        let code = child("pre").map_or(start..element.content.end, |pre| pre.content);
        let line = file[..element.whole.start].rsplit('\n').next().unwrap_or_default();
        blocks.push(Block::html(file, code, &line[..line.len() - line.trim_start().len()]));
    }
    blocks.extend(fenced);
    Ok(Program { blocks, settings })
}

fn parsed<T: FromStr>(file: &str, value: Option<Range<usize>>) -> Result<Option<T>, T::Err> {
    value.map(|value| file[value].trim().parse()).transpose()
}
