//! Finds the tasks that a plain script or notebook answers.

use std::{
    collections::{BTreeSet, HashSet},
    sync::LazyLock,
};

use regex_lite::Regex;
use tpulab_exercise::Task;

use super::platform::fixed_pattern;
use crate::reading::Program;

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| fixed_pattern(r"(?im)^#+ *task *[:= ] *([a-z0-9-]+)[ \t]*$"));

/// A program's lines, without their spaces and comments.
type Lines = HashSet<String>;

/// How much a program looks like an answer to its task. A later variant does so more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Unlike,
    Unchanged,
    Changed,
}

pub(super) struct Starters<'a> {
    tasks: Vec<&'a Task>,
    lines: Vec<Lines>,
}

impl<'a> Starters<'a> {
    pub(super) fn new(tasks: Vec<&'a Task>) -> Starters<'a> {
        Starters { lines: tasks.iter().map(|task| lines(&task.starter)).collect(), tasks }
    }

    /// Each task that `program` answers, with its part of it. `named` is what its file's name says.
    pub(super) fn answered(
        &self,
        program: &Program,
        named: Option<usize>,
    ) -> Vec<(usize, Program)> {
        if self.tasks.len() == 1 {
            return vec![(0, program.clone())];
        }
        let marked = divide(program, |piece| self.marked(piece));
        if !marked.is_empty() {
            return marked;
        }
        if matches!(program, Program::Notebook(_)) {
            let by_cell = divide(program, |cell| self.resembled(cell));
            if by_cell.len() > 1 {
                return by_cell;
            }
        }
        let task = match (named, self.resembled(&program.listing())) {
            (Some(named), Some(resembled)) if named != resembled => None,
            (named, resembled) => named.or(resembled),
        };
        task.map(|task| (task, program.clone())).into_iter().collect()
    }

    pub(super) fn likeness(&self, task: usize, program: &Program) -> Likeness {
        let code = program.pieces().join("\n");
        match self.tasks.get(task).zip(self.lines.get(task)) {
            Some((task, _)) if statements(&code).eq(statements(&task.starter)) => {
                Likeness::Unchanged
            }
            Some((_, starter)) if holds_half(&lines(&code), starter) => Likeness::Changed,
            _ => Likeness::Unlike,
        }
    }

    pub(super) fn position(&self, id: &str) -> Option<usize> {
        self.tasks.iter().position(|task| task.id.eq_ignore_ascii_case(id))
    }

    fn marked(&self, piece: &str) -> Option<usize> {
        MARKER.captures_iter(piece).find_map(|marker| self.position(marker.get(1)?.as_str()))
    }

    /// The starter that `code` holds half of, and is clearly closer to than to any other. Starters
    /// share most of their lines, so only those in which two of them differ can decide.
    fn resembled(&self, code: &str) -> Option<usize> {
        let code = lines(code);
        let beats = |starter: &Lines, rival: &Lines| {
            let held = |of: &Lines, not| of.difference(not).filter(|it| code.contains(*it)).count();
            let (own, rivals) = (held(starter, rival), held(rival, starter));
            own >= 2 * rivals + 2 && 2 * rivals <= rival.difference(starter).count()
        };
        self.lines.iter().enumerate().position(|(task, starter)| {
            let mut rivals = self.lines.iter().enumerate().filter(|(rival, _)| *rival != task);
            holds_half(&code, starter) && rivals.all(|(_, rival)| beats(starter, rival))
        })
    }
}

/// A task's part runs from each piece that `opens` it to the next that opens another. What comes
/// before the first belongs to all.
fn divide(program: &Program, opens: impl Fn(&str) -> Option<usize>) -> Vec<(usize, Program)> {
    let mut current = None;
    let follow = |piece| {
        current = opens(piece).or(current);
        current
    };
    let owners: Vec<Option<usize>> = program.pieces().into_iter().map(follow).collect();
    let part = |task| program.keeping(owners.iter().map(|it| it.is_none_or(|it| it == task)));
    let tasks: BTreeSet<usize> = owners.iter().flatten().copied().collect();
    tasks.into_iter().map(|task| (task, part(task))).collect()
}

fn holds_half(code: &Lines, starter: &Lines) -> bool {
    2 * code.intersection(starter).count() >= starter.len()
}

fn statements(code: &str) -> impl Iterator<Item = &str> {
    let is_code = |line: &&str| !line.is_empty() && !line.trim_start().starts_with('#');
    code.lines().map(str::trim_end).filter(is_code)
}

fn lines(code: &str) -> Lines {
    statements(code).map(|line| line.replace('\'', "\"").split_whitespace().collect()).collect()
}
