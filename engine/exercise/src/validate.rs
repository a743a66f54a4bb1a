//! Tries an exercise as its students would, before it is handed out.

use serde::Serialize;
use tpulab_engine::InputError;

use crate::{Block, Exercise, Grade, Section, Task, cheats, grade::Observation};

const PATH: &str = "main.py";

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// A sentence for each thing that keeps the exercise from being handed out.
    pub problems: Vec<String>,
    pub trials: Vec<Trial>,
}

/// One program that was graded.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    pub task: String,
    /// `starter`, `solution`, `alternative`, `wrong` or `cheat`.
    pub kind: &'static str,
    /// A fix's title or a cheat's name.
    pub title: String,
    pub source: String,
    pub grade: Grade,
    /// What it trained where the task counts it.
    pub examples: u64,
    pub weights: u64,
    pub loss: Option<f64>,
}

impl Exercise {
    pub async fn validate(&self) -> Validation {
        let mut validation = Validation::default();
        for section in &self.sections {
            if let Some(task) = &section.task {
                Validator { task, validation: &mut validation }.validate(section).await;
            }
        }
        validation
    }
}

struct Validator<'a> {
    task: &'a Task,
    validation: &'a mut Validation,
}

impl Validator<'_> {
    async fn validate(&mut self, section: &Section) {
        let task = self.task;
        let starter = self.attempt("starter", "", &task.starter).await;
        if let Ok(starter) = &starter {
            self.check_stated_failure(starter);
        }
        let mut printed = None;
        for block in &section.blocks {
            let (kind, attempt) = match block {
                Block::Solution(attempt) => ("solution", attempt),
                Block::Alternative(attempt) => ("alternative", attempt),
                Block::Wrong(attempt) => ("wrong", attempt),
                _ => continue,
            };
            let seen = self.attempt(kind, &attempt.title, &attempt.source).await;
            if let (Block::Solution(_), Ok(seen)) = (block, seen) {
                self.check_least_training();
                printed = Some(seen.output);
            }
        }
        if section.solution().is_none() {
            self.complain("there is no `### Solution`, so it may not be solvable".into());
        }
        if let (Ok(starter), Some(printed)) = (starter, printed) {
            for (name, source) in cheats::of(task, &starter, &printed) {
                let _ = self.attempt("cheat", name, &source).await;
            }
        }
    }

    /// Grades a program, and complains if it goes the wrong way for its kind.
    async fn attempt(
        &mut self,
        kind: &'static str,
        title: &str,
        source: &str,
    ) -> Result<Observation, InputError> {
        let (task, seen) = (self.task, self.task.observe(PATH, source).await);
        let grade = task.judge(&seen);
        let (name, must_pass) = match kind {
            "starter" => ("the starter".into(), false),
            "solution" => ("the solution".into(), true),
            "alternative" => (format!("the other fix “{title}”"), true),
            "wrong" => (format!("the wrong fix “{title}”"), false),
            _ => (title.to_string(), false),
        };
        match grade.reasons.first() {
            Some(reason) if must_pass => self.complain(format!("{name} fails. {}", reason.message)),
            None if !must_pass => self.complain(format!("{name} passes")),
            _ => {}
        }
        let trainings = Vec::from_iter(seen.iter().flat_map(|seen| task.trainings(seen)));
        self.validation.trials.push(Trial {
            task: task.id.clone(),
            kind,
            title: title.into(),
            source: source.into(),
            grade,
            examples: trainings.iter().map(|training| training.examples).sum(),
            weights: trainings.iter().map(|training| training.weights).max().unwrap_or(0),
            loss: seen.as_ref().ok().and_then(|seen| seen.last_loss),
        });
        seen
    }

    fn check_stated_failure(&mut self, starter: &Observation) {
        let task = self.task;
        for rule in &task.rules {
            if starter.findings.iter().all(|finding| finding.rule != *rule) {
                self.complain(format!("the starter has no finding of `{rule}`"));
            }
        }
        match (&task.raises, &starter.trial.run.error) {
            (Some(text), None) => self.complain(format!("the starter does not raise “{text}”")),
            (Some(text), Some(error)) if !error.message.contains(text) => {
                self.complain(format!("the starter ends not with “{text}” but {}", error.message));
            }
            _ => {}
        }
    }

    /// For the solution, which is the latest trial.
    fn check_least_training(&mut self) {
        let Some(&Trial { examples, weights, .. }) = self.validation.trials.last() else { return };
        if self.task.examples.is_none() || self.task.weights.is_none() {
            self.complain(format!(
                "without `examples` and `weights`, any tiny model would pass. Half of what the \
                 solution trains is `examples = {}` and `weights = {}`",
                examples.div_ceil(2),
                weights.div_ceil(2)
            ));
        }
    }

    fn complain(&mut self, problem: String) {
        let (id, problem) = (&self.task.id, problem.trim_end_matches('.'));
        self.validation.problems.push(format!("In the task `{id}`, {problem}."));
    }
}
