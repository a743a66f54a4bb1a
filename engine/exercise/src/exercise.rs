//! An exercise as it was read: its text in order, and its tasks.

use serde::Serialize;

use crate::Task;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exercise {
    pub id: String,
    /// Changes when the tasks' ids or starters do, and not with the prose or the checks.
    pub version: String,
    pub title: String,
    pub summary: String,
    /// The part of the course that a lesson belongs to.
    pub part: Option<String>,
    pub minutes: Option<u32>,
    pub sections: Vec<Section>,
    #[serde(skip)]
    pub(crate) students_copy: String,
}

/// What stands under one `##` heading. What comes before the first has no title.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Section {
    pub title: Option<String>,
    pub blocks: Vec<Block>,
    pub task: Option<Task>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Block {
    Prose {
        markdown: String,
    },
    Question {
        markdown: String,
        choices: Vec<Choice>,
    },
    /// Where the task's editor stands.
    Program,
    Hint {
        markdown: String,
    },
    Solution(Attempt),
    /// Another correct fix.
    Alternative(Attempt),
    Wrong(Attempt),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    pub markdown: String,
    pub is_right: bool,
    /// Shown once this is chosen.
    pub why: String,
}

/// A change to the starter that the author wrote down.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attempt {
    pub title: String,
    pub markdown: String,
    /// The whole changed program.
    pub source: String,
    /// Lines that start with a space, `-` or `+`, and `@@` alone between the changes.
    pub diff: String,
}

impl Exercise {
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.sections.iter().filter_map(|section| section.task.as_ref())
    }

    pub fn task(&self, id: &str) -> Option<&Task> {
        self.tasks().find(|task| task.id == id)
    }

    /// The Markdown without solutions, other and wrong fixes, hidden checks and HTML comments. It
    /// reads as an exercise of the same version.
    pub fn students_copy(&self) -> String {
        self.students_copy.clone()
    }

    /// Whether it has no solution, as a students' copy has none.
    pub fn lacks_solutions(&self) -> bool {
        self.sections.iter().all(|section| section.solution().is_none())
    }
}

impl Section {
    pub fn solution(&self) -> Option<&Attempt> {
        self.blocks.iter().find_map(|block| match block {
            Block::Solution(attempt) => Some(attempt),
            _ => None,
        })
    }
}
