//! Offers a repair only after a check of the repaired program has borne it out.

use std::cmp::Reverse;

use tpulab_events::Verdict;
use tpulab_fixes::Repair;
use tpulab_report::{Device, Edit, FileReport, Finding, Fix, Severity};
use tpulab_syntax::Span;

use crate::{check::Outcome, document::Document, program::Program};

/// How many edited programs one check may check in its turn.
const MAX_RECHECKS: usize = 12;
/// Past this much code checked again, it tries each rule once and stops at a fix. A longer program
/// also has more findings, so its check would otherwise take quadratic time.
const MAX_RECHECKED_BYTES: usize = 100_000;

impl Program<'_> {
    /// Gives findings their fixes, the most severe first.
    pub(crate) fn offer_fixes(
        &self,
        outcome: &mut Outcome,
        recheck: &dyn Fn(&Document) -> Option<Outcome>,
    ) {
        let mut verdicts: Vec<_> = outcome.verdicts.iter().enumerate().collect();
        verdicts.sort_by_key(|(_, verdict)| Reverse(verdict.severity));
        let (mut rechecks, mut has_fix, mut tried) = (0..MAX_RECHECKS, false, Vec::new());
        for (index, verdict) in verdicts {
            let spent = rechecks.start;
            let is_over_budget = (spent + 1) * self.sources.text.len() > MAX_RECHECKED_BYTES;
            if rechecks.is_empty() || is_over_budget && (has_fix || tried.contains(&verdict.rule)) {
                continue;
            }
            let mut candidates = self.candidates(verdict).zip(&mut rechecks).map(|(fix, _)| fix);
            let fix = candidates.find(|fix| {
                let after =
                    self.document.edited(&fix.edits).ok().and_then(|edited| recheck(&edited));
                after.is_some_and(|after| is_repaired(index, outcome, &after))
            });
            has_fix |= fix.is_some();
            tried.extend((rechecks.start > spent).then_some(verdict.rule));
            if let Some(finding) = outcome.report.findings.get_mut(index) {
                finding.fix = fix;
            }
        }
    }

    /// Only the checked file is ever edited.
    fn candidates(&self, verdict: &Verdict) -> impl Iterator<Item = Fix> {
        let is_own = |span: &Span| self.sources.path_of(*span).is_none();
        let related: Vec<Span> = verdict.related.iter().map(|(span, _)| *span).collect();
        let at = verdict.span.filter(|at| is_own(at) && related.iter().all(is_own));
        let (text, module) = (self.sources.own_text(), &self.sources.module);
        let repairs =
            at.map(|at| tpulab_fixes::candidates(text, module, verdict.rule, at, &related));
        repairs.into_iter().flatten().filter_map(|Repair { message, edits }| {
            let edits = edits.into_iter().map(|(span, text)| self.edit(span, text));
            Some(Fix { message, edits: edits.collect::<Option<_>>()? })
        })
    }

    /// A repair sees a notebook's cells as one text, with a line ending after each that the cell
    /// itself lacks. `None` if the edit reaches into the next cell, or into set-up code.
    fn edit(&self, mut span: Span, mut text: String) -> Option<Edit> {
        let own = self.sources.piece_at(span.start).filter(|piece| piece.path.is_none())?;
        let piece = own.span;
        if self.sources.piece_at(span.end.saturating_sub(1).max(span.start))?.span != piece {
            return None;
        }
        if span.end > piece.end {
            text.truncate(text.trim_end_matches(['\r', '\n']).len());
            let before = Span { end: span.start.min(piece.end), ..piece }.text(&self.sources.text);
            if text.is_empty() {
                span.start = piece.start + before.trim_end_matches(['\r', '\n']).len() as u32;
            } else if span.start > piece.end && !before.ends_with(['\r', '\n']) {
                text.insert(0, '\n');
            }
        }
        let edit = Edit { location: self.location(span), text };
        match &own.paste {
            Some(paste) => paste.fit(edit),
            None => Some(edit),
        }
    }
}

/// Whether the finding at `index` is gone, with no new error, and not because the check now sees
/// less. Edits move findings, so they are counted and not compared by place.
fn is_repaired(index: usize, before: &Outcome, after: &Outcome) -> bool {
    let (Some(target), Some(excerpt)) =
        (before.report.findings.get(index), before.excerpts.get(index))
    else {
        return false;
    };
    let count = |outcome: &Outcome, is_counted: &dyn Fn(&Finding, &String) -> bool| {
        let findings = outcome.report.findings.iter().zip(&outcome.excerpts);
        findings.filter(|(finding, code)| is_counted(finding, code)).count()
    };
    let has_fewer = |is_counted: &dyn Fn(&Finding, &String) -> bool| {
        count(after, is_counted) < count(before, is_counted)
    };
    let mut errors: Vec<&Finding> = before.report.findings.iter().collect();
    errors.retain(|error| error.severity == Severity::Error && !std::ptr::eq(*error, target));
    let is_old_error = |error: &Finding| {
        let earlier = errors.iter().rposition(|earlier| earlier.rule == error.rule);
        earlier.map(|index| errors.swap_remove(index)).is_some()
    };
    has_fewer(&|finding, _| finding.rule == target.rule)
        && has_fewer(&|finding, code| finding.rule == target.rule && code == excerpt)
        && after
            .report
            .findings
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .all(is_old_error)
        && sees_as_much(&before.report, &after.report)
}

fn sees_as_much(before: &FileReport, after: &FileReport) -> bool {
    after.unfollowed.len() <= before.unfollowed.len()
        && (before.trains_on.is_none()
            || [before.trains_on, Some(Device::Tpu)].contains(&after.trains_on))
}
