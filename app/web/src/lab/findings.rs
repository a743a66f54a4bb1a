//! The Findings region: a card for each finding, the verdict, and what the check could not follow.

use leptos::prelude::*;
use tpulab_report::{Decoded, Device, FileReport, Finding, Remark};

use super::{
    editor::Editor,
    fixes::offer,
    rule_page::why,
    session::Session,
    text::{bad_target, engine_failure, link, notice, place, prose, start_of_line},
};
use crate::engine::Check;

pub fn findings(session: Session) -> impl IntoView {
    let checker = session.checker;
    // An edit that changes no finding leaves the cards as they are, open or closed.
    let check = Memo::new(move |_| session.shown_check());
    let summary = move || match &*check.read() {
        Check::Pending => "Checking…".into(),
        Check::Report(report) => report.tally().unwrap_or_default(),
        Check::BadTarget(_) | Check::Failed(_) => "Not checked".into(),
    };
    let replaced = move || {
        checker.replaced.get().map(|cause| {
            let sentence = format!("Your text is safe, and was checked again. The cause: {cause}.");
            notice("The engine was restarted", &sentence, None)
        })
    };
    let body = move || match &*check.read() {
        Check::Pending => ().into_any(),
        Check::Report(report) => report_view(session, report),
        Check::BadTarget(message) => bad_target(message),
        Check::Failed(cause) => engine_failure(cause),
    };
    view! {
        <section
            class="panel findings"
            aria-label="Findings"
            aria-busy=move || checker.is_busy.get().to_string()
        >
            <header>
                <h2>"Findings"</h2>
                <p role="status">{summary}</p>
            </header>
            <div class="scroller" tabindex="0">{replaced} {body}</div>
        </section>
    }
}

fn report_view(session: Session, report: &FileReport) -> AnyView {
    let cards = report.findings.iter().map(|finding| card(session, finding)).collect_view();
    let inferred = remarks(session.editor, "inferred", "The target is inferred", &report.inferred);
    if let Some(reason) = &report.not_covered {
        let notice =
            notice("Not covered", &format!("Only the syntax was checked: {reason}."), None);
        return view! { {notice} {cards} }.into_any();
    }
    let saved = report.decoded.iter().map(|error| saved_error(session, error)).collect_view();
    let nothing_found = report.findings.is_empty().then(|| {
        if report.unfollowed.is_empty() {
            view! { <p class="nothing-found complete">"No findings."</p> }
        } else {
            view! { <p class="nothing-found partial">"No findings in what could be followed."</p> }
        }
    });
    let verdict = match report.trains_on {
        Some(Device::Tpu) => "Training is placed on the TPU.",
        Some(Device::Host) => "Training is placed on the host, not on a TPU.",
        None => "No training was seen, or the check could not tell where it is placed.",
    };
    let unfollowed = remarks(session.editor, "unfollowed", "Not followed", &report.unfollowed);
    let tidied = remarks(session.editor, "inferred", "Read as pasted text", &report.tidied);
    view! { {nothing_found} {cards} {saved} <p class="verdict">{verdict}</p> {tidied} {inferred} {unfollowed} }
        .into_any()
}

fn remarks(editor: Editor, class: &'static str, title: &'static str, all: &[Remark]) -> AnyView {
    if all.is_empty() {
        return ().into_any();
    }
    view! {
        <div class=class>
            <h3>{title}</h3>
            <ul class="places">{all.iter().map(|it| remark(editor, it)).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn saved_error(session: Session, Decoded { cell, rule, text }: &Decoded) -> AnyView {
    let link = link(session.editor, start_of_line(Some(*cell), 1), format!("Cell {cell}"));
    let place = view! { {link} " printed this when the notebook last ran" }.into_any();
    telling_card(("note", "Saved output", rule), place, text, why(rule, false))
}

/// A line of a log, under a heading of a severity's class, a title and a rule.
pub fn telling_card(
    (class, title, rule): (&str, &str, &str),
    place: AnyView,
    line: &str,
    page: AnyView,
) -> AnyView {
    view! {
        <div class=format!("decoded {class}")>
            <h4>
                <span class="severity">{title.to_owned()}</span>
                " "
                <span class="rule">{rule.to_owned()}</span>
            </h4>
            <p class="hint">{place}</p>
            <pre class="telling-line">{line.to_owned()}</pre>
            {page}
        </div>
    }
    .into_any()
}

fn card(session: Session, finding: &Finding) -> AnyView {
    let Finding { rule, severity, message, path, location, label, help, related, fix, .. } =
        finding;
    let editor = session.editor;
    view! {
        <article class=format!("finding {severity}")>
            <h3>
                <span class="severity">{severity.to_string()}</span>
                " "
                <span class="rule">{rule.clone()}</span>
            </h3>
            <p class="message">{prose(message)}</p>
            <ul class="places">
                <li class="site">
                    {place(editor, path.as_deref(), *location)}
                    " "
                    <span>{label.as_deref().map(prose)}</span>
                </li>
                {related.iter().map(|cause| remark(editor, cause)).collect_view()}
            </ul>
            {help.as_deref().map(|help| {
                view! { <p class="help"><strong>"Help"</strong> " " <span>{prose(help)}</span></p> }
            })}
            {fix.as_ref().map(|fix| offer(session, fix))}
            {why(rule, false)}
        </article>
    }
    .into_any()
}

fn remark(editor: Editor, Remark { message, path, location, .. }: &Remark) -> AnyView {
    // What a notebook's metadata shows has no place in its code.
    let is_nowhere = (location.line, location.column) == (location.end_line, location.end_column)
        && (location.line, location.column) == (1, 1);
    let link = (!is_nowhere).then(|| place(editor, path.as_deref(), *location));
    view! {
        <li class="remark">
            {link} " " <span>{prose(message)}</span>
        </li>
    }
    .into_any()
}
