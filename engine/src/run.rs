//! A run: evaluates with data, and words its ending as Python would.

use std::rc::Rc;

use tpulab_python::{Ending, Mode};
use tpulab_report::{Place, Record, Remark, RunError, RunErrorKind, RunReport, World};
use tpulab_syntax::{
    Span,
    ast::{SyntaxError, SyntaxErrorKind},
};
use tpulab_target::Settings;
use tpulab_tensor::Accelerator;
use tpulab_tensorflow::{Ledger, Machine};

use crate::{
    EPILOGUE_CELL, InputError, TrialReport,
    document::Document,
    program::Program,
    project::{Alone, Project},
    sources::Sources,
};

const MOST_FINDINGS: usize = 100;

/// Runs `source`. `settings` beat a `# tpulab:` comment in it.
pub async fn run(
    path: &str,
    source: &str,
    settings: &Settings,
    world: Rc<dyn World>,
) -> Result<RunReport, InputError> {
    run_in(&Alone, path, source, settings, world).await
}

/// As [`run`], for a file of a project.
pub async fn run_in(
    project: &dyn Project,
    path: &str,
    source: &str,
    settings: &Settings,
    world: Rc<dyn World>,
) -> Result<RunReport, InputError> {
    run_on(None, project, path, source, settings, world).await
}

/// As [`run_in`], with a device that is offered the steps of Keras's `fit`.
pub async fn run_on(
    accelerator: Option<Rc<dyn Accelerator>>,
    project: &dyn Project,
    path: &str,
    source: &str,
    settings: &Settings,
    world: Rc<dyn World>,
) -> Result<RunReport, InputError> {
    let document = Document::read(path, source)?;
    let sources = Sources::of(&document, project);
    let program = Program { accelerator, ..Program::new(&document, &sources, settings, project)? };
    Ok(program.run(path, world).await.run)
}

impl Program<'_> {
    pub(crate) async fn run(&self, path: &str, world: Rc<dyn World>) -> TrialReport {
        let mut report = RunReport::default();
        if let Some((span, reason)) = &self.not_covered {
            let what = format!("this program: {reason}");
            let traceback = vec![("<module>".into(), *span)];
            report.error = self.error(path, Ending::NotEmulated { what, traceback });
            return TrialReport { run: report, ..TrialReport::default() };
        }
        for Remark { message, location, .. } in self.sources.tidied() {
            let cell = location.cell.map(|cell| format!("cell {cell}, ")).unwrap_or_default();
            world.stderr(&format!("tpulab: {cell}line {}: {message}\n", location.line));
        }
        let broken = self.sources.module.errors.first();
        let cells = self.sources.cells_before(broken.map_or(u32::MAX, |error| error.span.start));
        let (mut endings, ledger) =
            self.evaluate(Mode::Run, &cells, &self.target, world, None).await;
        let has_exited = matches!(endings.last(), Some(Ending::Exited(_)));
        let raised_in_epilogue = match endings.last() {
            Some(Ending::Raised { traceback, .. }) => traceback
                .first()
                .is_some_and(|(_, span)| self.location(*span).cell == Some(EPILOGUE_CELL)),
            _ => false,
        };
        report.error = match endings.pop() {
            Some(ending) => self.error(path, ending),
            None => broken.map(|error| self.syntax_error(path, error)),
        };
        report.record = self.record(&ledger);
        let mut caught = ledger.raised.take();
        caught.retain(|rule| report.error.as_ref().and_then(|it| it.rule.as_deref()) != Some(rule));
        let trainings = ledger.recorder.take_trainings();
        TrialReport { run: report, has_exited, raised_in_epilogue, caught, trainings }
    }

    fn record(&self, ledger: &Ledger) -> Record {
        let locate =
            |span| Place::new(self.sources.path_of(span).map(String::from), self.location(span));
        let (mut record, verdicts) =
            (ledger.recorder.finish(&self.target, &locate), ledger.take_verdicts());
        record.findings = verdicts.iter().take(MOST_FINDINGS).map(|it| self.finding(it)).collect();
        record.is_partial |= verdicts.len() > MOST_FINDINGS;
        record
    }

    /// The file of `span`, and the place in it, as in `cell 2, line 7`.
    fn place<'a>(&'a self, path: &'a str, span: Span) -> (&'a str, String) {
        let location = self.location(span);
        let cell = location.cell.map(|cell| format!("cell {cell}, ")).unwrap_or_default();
        (self.sources.path_of(span).unwrap_or(path), format!("{cell}line {}", location.line))
    }

    fn code_at(&self, span: Span) -> &str {
        self.lines.text(self.lines.line(span.start)).trim()
    }

    fn located(&self, mut error: RunError, span: Option<Span>) -> RunError {
        let location = span.map(|span| self.location(span));
        error.line = location.map(|location| location.line);
        error.cell = location.and_then(|location| location.cell);
        error
    }

    fn error(&self, path: &str, ending: Ending) -> Option<RunError> {
        let mut printed = None;
        let (kind, message, traceback, rule) = match ending {
            Ending::Finished | Ending::Exited(_) => return None,
            Ending::Raised { exception, summary, traceback, text } => {
                printed = Some(text);
                (RunErrorKind::Raised, summary, traceback, Machine::rule_behind(&exception))
            }
            Ending::NotEmulated { what, traceback } => (
                RunErrorKind::NotEmulated,
                format!("tpulab does not emulate {what}"),
                traceback,
                None,
            ),
            Ending::Limit { what, traceback } => {
                (RunErrorKind::Limit, limit_message(&what), traceback, None)
            }
        };
        let text = match (printed, traceback.last()) {
            (Some(text), _) => text,
            (_, Some((_, span))) => {
                let (path, place) = self.place(path, *span);
                format!("{message}\n  at {path}, {place}: {}\n", self.code_at(*span))
            }
            (_, None) => format!("{message}\n"),
        };
        let mut error = RunError::new(kind, message, text);
        error.rule = rule;
        let mut spans = traceback.iter().map(|(_, span)| *span);
        Some(self.located(error, spans.rfind(|span| self.sources.path_of(*span).is_none())))
    }

    fn syntax_error(&self, path: &str, error: &SyntaxError) -> RunError {
        let (kind, message) = match error.kind {
            SyntaxErrorKind::Syntax => {
                (RunErrorKind::Raised, format!("SyntaxError: {}", error.message))
            }
            SyntaxErrorKind::Indentation => {
                (RunErrorKind::Raised, format!("IndentationError: {}", error.message))
            }
            SyntaxErrorKind::TooDeep => (RunErrorKind::Limit, limit_message(&error.message)),
        };
        let span = error.span;
        let (path, place) = self.place(path, span);
        let shown: String = self.code_at(span).chars().take(200).collect();
        let mut error = RunError::new(
            kind,
            message.clone(),
            format!("  File \"{path}\", {place}\n    {shown}\n{message}\n"),
        );
        error.rule = Some("syntax-error".into());
        self.located(error, Some(span))
    }
}

fn limit_message(what: &str) -> String {
    format!("tpulab stopped the run at a limit: {what}")
}
