//! The programs in `tests/cases`, whose README gives the format.

mod support;

use support::{assert_none, check, programs};
use tpulab_engine::{Finding, Severity};

/// A `# expect: RULE [SEVERITY]` mark.
struct Mark<'a> {
    line: u32,
    rule: &'a str,
    severity: Option<&'a str>,
}

fn marks(source: &str) -> Vec<Mark<'_>> {
    let marked = (1..)
        .zip(source.lines())
        .filter_map(|(line, text)| Some((line, text.split_once("# expect: ")?.1)));
    marked
        .map(|(line, mark)| Mark {
            line,
            rule: mark.split(' ').next().unwrap(),
            severity: mark.split(' ').nth(1),
        })
        .collect()
}

fn meets(finding: &Finding, mark: &Mark) -> bool {
    let mut places =
        finding.related.iter().map(|remark| &remark.location).chain([&finding.location]);
    finding.rule == mark.rule
        && mark.severity.is_none_or(|severity| finding.severity.to_string() == severity)
        && places.any(|place| (place.line..=place.end_line).contains(&mark.line))
}

/// A file named `RULE.….good.py` must not get its rule; one named `….bad.py` must be marked.
fn complaints(name: &str, source: &str) -> Vec<String> {
    let (report, marks, own_rule) = (check(source), marks(source), name.split('.').next().unwrap());
    assert!(
        name.ends_with(".good.py") || marks.iter().any(|mark| mark.rule == own_rule),
        "{name} has no mark"
    );
    let missed =
        marks.iter().filter(|mark| !report.findings.iter().any(|finding| meets(finding, mark)));
    let is_unwanted = |finding: &&Finding| {
        let is_marked = marks.iter().any(|mark| meets(finding, mark));
        !is_marked && (finding.severity == Severity::Error || finding.rule == own_rule)
    };
    let unwanted = report.findings.iter().filter(is_unwanted);
    missed
        .map(|mark| {
            format!("{name}:{}: no {} {}", mark.line, mark.rule, mark.severity.unwrap_or("finding"))
        })
        .chain(unwanted.map(|finding| {
            format!(
                "{name}:{}: unexpected {} {}",
                finding.location.line, finding.severity, finding.rule
            )
        }))
        .collect()
}

#[test]
fn each_rule_tells_its_bad_case_from_its_good_one() {
    assert_none(
        programs("tests/cases/rules").iter().flat_map(|(name, source)| complaints(name, source)),
    );
}

#[test]
fn rules_hold_however_the_program_is_written() {
    assert_none(
        programs("tests/cases/rewrites").iter().flat_map(|(name, source)| complaints(name, source)),
    );
}

#[test]
fn every_rule_has_both_cases() {
    let names: Vec<String> =
        programs("tests/cases/rules").into_iter().map(|(name, _)| name).collect();
    let wanted = tpulab_engine::rules()
        .iter()
        .flat_map(|page| ["bad", "good"].map(|kind| format!("{}.{kind}.py", page.rule)));
    assert_none(wanted.filter(|name| !names.contains(name)));
}

#[test]
fn an_import_of_contrib_implies_tensorflow_1() {
    let report = check("from tensorflow.contrib import cluster_resolver\n");
    assert_eq!((report.tf.to_string(), report.has_error()), ("1.15".into(), false));
}
