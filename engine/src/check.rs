//! A check: evaluates without data, and reports what the rules found.

use tpulab_events::Verdict;
use tpulab_python::{CAN_RUN, Ending};
use tpulab_report::{FileReport, Finding, Severity};
use tpulab_rules::resolver_may_be_none::where_the_resolver_works;
use tpulab_syntax::Span;
use tpulab_target::{Platform, Settings, directive};

use crate::{
    InputError,
    document::Document,
    program::Program,
    project::{Alone, Project},
    sources::Sources,
};

/// Checks `source` without data; `path` says whether it is a notebook. `settings` beat a
/// `# tpulab:` comment in it, which beats what it implies.
pub fn check(path: &str, source: &str, settings: &Settings) -> Result<FileReport, InputError> {
    check_in(&Alone, path, source, settings)
}

/// As [`check`], for a file of a project. A finding may then stand in a file that it imports.
pub fn check_in(
    project: &dyn Project,
    path: &str,
    source: &str,
    settings: &Settings,
) -> Result<FileReport, InputError> {
    let document = Document::read(path, source)?;
    let sources = Sources::of(&document, project);
    let program = Program::new(&document, &sources, settings, project)?;
    let mut outcome = program.check(path);
    if CAN_RUN {
        program.offer_fixes(&mut outcome, &|edited| {
            let sources = Sources::of(edited, project);
            Some(Program::new(edited, &sources, settings, project).ok()?.check(path))
        });
    }
    outcome.report.decoded = document.saved.iter().flat_map(|saved| saved.decode()).collect();
    Ok(outcome.report)
}

/// A report, and what stands behind each of its findings.
pub(crate) struct Outcome {
    pub(crate) report: FileReport,
    pub(crate) verdicts: Vec<Verdict>,
    /// The code that each finding stands at, without its spaces.
    pub(crate) excerpts: Vec<String>,
}

impl Program<'_> {
    pub(crate) fn check(&self, path: &str) -> Outcome {
        let mut report = FileReport::new(path, &self.target);
        let syntax_errors = self.sources.module.errors.iter().map(|error| {
            Verdict::new("syntax-error", Severity::Error, &error.message).at(error.span)
        });
        let mut verdicts: Vec<Verdict> = syntax_errors.collect();
        let mut unfollowed = Vec::from_iter(self.order_of_cells());
        if let Some((span, reason)) = &self.not_covered {
            report.not_covered = Some(reason.clone());
            unfollowed.push((*span, format!("not covered: {reason}")));
        } else {
            let (endings, ledger) = self.evaluate_now(u32::MAX, &self.target, None);
            if ledger.has_untried_fallback.get() {
                self.without_tpu(ledger.last_resolver_use.get())
                    .for_each(|verdict| ledger.record(verdict));
            }
            report.trains_on = ledger.trains_on();
            verdicts.extend(ledger.take_verdicts());
            let causes = ledger.take_unfollowed();
            unfollowed.extend(causes.iter().map(|cause| (cause.span, cause.message.clone())));
            unfollowed.extend(endings.into_iter().filter_map(|ending| self.early_end(ending)));
        }
        // A cycle of imports can bring in a second copy of the checked file.
        let is_echo = |span: Span| self.sources.path_of(span) == Some(path);
        verdicts.retain(|verdict| !verdict.span.is_some_and(is_echo));
        verdicts.retain(|verdict| !(self.heeds_ignores && self.is_silenced(verdict)));
        verdicts.sort_by_key(|verdict| (verdict.span, verdict.rule));
        unfollowed.sort();
        report.findings = verdicts.iter().map(|verdict| self.finding(verdict)).collect();
        report.unfollowed = self.remarks(&unfollowed);
        report.inferred = self.remarks(&self.inferred);
        report.tidied = self.sources.tidied();
        let excerpt = |verdict: &Verdict| {
            verdict.span.unwrap_or_default().text(&self.sources.text).split_whitespace().collect()
        };
        Outcome { report, excerpts: verdicts.iter().map(excerpt).collect(), verdicts }
    }

    /// What goes wrong in the program's fallback for a machine with no TPU. Code after the
    /// `last_use` of a resolver cannot miss one.
    fn without_tpu(&self, last_use: u32) -> impl Iterator<Item = Verdict> {
        let mut target = self.target.clone();
        (target.platform, target.platform_assumed) = (Platform::Cpu, false);
        let verdicts = self.evaluate_now(last_use, &target, None).1.take_verdicts();
        verdicts.into_iter().filter_map(where_the_resolver_works)
    }

    fn order_of_cells(&self) -> Option<(Span, String)> {
        let (early, late) = self.document.saved.as_ref()?.out_of_order?;
        let message = format!(
            "cell {late} last ran before cell {early}, but the cells are checked top to bottom"
        );
        Some((self.sources.start_of_cell(late), message))
    }

    /// Where and why a check did not reach the end of the program, or of a cell.
    fn early_end(&self, ending: Ending) -> Option<(Span, String)> {
        let (traceback, message) = match ending {
            Ending::Finished | Ending::Exited(_) => return None,
            Ending::Raised { summary, traceback, .. } => {
                let unit = if self.document.saved.is_some() { "cell" } else { "program" };
                let summary = summary.lines().next().unwrap_or_default();
                (traceback, format!("on this target the {unit} stops here, with {summary}"))
            }
            Ending::NotEmulated { what, traceback } | Ending::Limit { what, traceback } => {
                (traceback, format!("the check stopped here: {what}"))
            }
        };
        Some((traceback.last().map(|(_, span)| *span).unwrap_or_default(), message))
    }

    pub(crate) fn finding(&self, verdict: &Verdict) -> Finding {
        let span = verdict.span.unwrap_or_default();
        let (rule, message) = (verdict.rule, verdict.message.clone());
        let mut finding = Finding::new(rule, verdict.severity, message, self.location(span));
        finding.path = self.sources.path_of(span).map(String::from);
        (finding.label, finding.help) = (verdict.label.clone(), verdict.help.clone());
        finding.related = self.remarks(&verdict.related);
        finding
    }

    /// Whether an `ignore` comment stands on one of the verdict's lines.
    fn is_silenced(&self, verdict: &Verdict) -> bool {
        let Span { start, end } = verdict.span.unwrap_or_default();
        let (first, last) = (self.lines.line(start), self.lines.line(end));
        let comments = &self.sources.comments;
        let earlier = comments.partition_point(|comment| self.lines.line(comment.start) < first);
        let mut ignored = comments
            .iter()
            .skip(earlier)
            .take_while(|comment| self.lines.line(comment.start) <= last)
            .filter_map(|comment| directive::parse(comment.text(&self.sources.text)).ok()??.ignore);
        ignored.any(|rules| rules.is_empty() || rules.iter().any(|rule| rule == verdict.rule))
    }
}
