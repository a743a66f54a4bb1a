//! A file's report as text for people.

use std::{collections::BTreeMap, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use tpulab_engine::{Decoded, Device, FileReport, Finding, Location, Severity, notebook_cells};
use tpulab_syntax::LineIndex;

use crate::{check::Checked, terminal::harmless};

/// By the imported file, if it is one, and the cell.
type Listings<'a> = BTreeMap<(Option<&'a str>, Option<u32>), Listing>;

/// The findings, what was inferred and what was not followed, and a summary. It has colours,
/// which `print` may drop.
pub fn report(checked: &Checked) -> String {
    let report = &checked.report;
    let (path, listings) = (harmless(&report.path), listings(checked));
    let mut text: String =
        report.findings.iter().map(|found| finding(found, &path, &listings)).collect();
    for Decoded { cell, rule, text: line } in &report.decoded {
        let line = harmless(line);
        text += &format!("{path}:cell {cell}: its saved error is {rule}: {line}\n");
    }
    for (heading, remarks) in [
        ("tidied", &report.tidied),
        ("inferred", &report.inferred),
        ("not followed", &report.unfollowed),
    ] {
        for remark in remarks {
            let place = place(remark.path.as_ref().unwrap_or(&report.path), remark.location);
            text += &format!("{}: {heading}: {}\n", harmless(&place), harmless(&remark.message));
        }
    }
    text + &format!("{path}: {}\n", summary(report))
}

/// As in `train.py:3:5` or `train.ipynb:cell 2:3:5`.
pub fn place(path: &str, location: Location) -> String {
    format!("{}:{}:{}", in_cell(path, location.cell), location.line, location.column)
}

pub fn in_cell(path: &str, cell: Option<u32>) -> String {
    cell.map_or(path.into(), |cell| format!("{path}:cell {cell}"))
}

fn listings(checked: &Checked) -> Listings<'_> {
    if checked.report.findings.is_empty() {
        return Listings::new();
    }
    let imported = checked.imported.iter();
    let mut listings: Listings = imported
        .map(|(path, source)| ((Some(path.as_str()), None), Listing::new(source)))
        .collect();
    if tpulab_engine::is_notebook(&checked.report.path) {
        let cells = notebook_cells(&checked.source).unwrap_or_default().into_iter();
        listings.extend(cells.map(|cell| ((None, Some(cell.number)), Listing::new(&cell.source))));
    } else {
        listings.insert((None, None), Listing::new(&checked.source));
    }
    listings
}

/// The source as it is shown: the same lines and columns, but no control characters.
struct Listing {
    text: String,
    lines: Vec<Range<usize>>,
}

impl Listing {
    fn new(source: &str) -> Listing {
        let index = LineIndex::new(source);
        let mut listing = Listing { text: String::new(), lines: Vec::new() };
        for line in 1..=index.line(u32::MAX) {
            let start = listing.text.len();
            listing.text += &harmless(index.text(line));
            listing.lines.push(start..listing.text.len());
            listing.text.push('\n');
        }
        listing
    }

    /// The nearest offset to a line and column.
    fn offset(&self, line: u32, column: u32) -> usize {
        let line = self.lines.get(line.saturating_sub(1) as usize).or(self.lines.last());
        let Range { start, end } = line.cloned().unwrap_or_default();
        let mut characters = self.text.get(start..end).unwrap_or_default().char_indices();
        characters.nth(column.saturating_sub(1) as usize).map_or(end, |(offset, _)| start + offset)
    }

    fn range(&self, location: Location) -> Range<usize> {
        let start = self.offset(location.line, location.column);
        start..self.offset(location.end_line, location.end_column).max(start)
    }
}

fn finding(finding: &Finding, path: &str, listings: &Listings) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let failure =
        (AnnotationKind::Primary, &finding.path, finding.location, finding.label.as_ref());
    let causes = finding.related.iter().map(|remark| {
        (AnnotationKind::Context, &remark.path, remark.location, Some(&remark.message))
    });
    // One snippet for each file or cell, and the failure's first.
    let mut snippets: Vec<(_, &Listing, Vec<_>)> = Vec::new();
    for (kind, file, location, label) in [failure].into_iter().chain(causes) {
        let key = (file.as_deref(), location.cell);
        let Some(listing) = listings.get(&key) else { continue };
        let mark = kind.span(listing.range(location)).label(label.map(|label| harmless(label)));
        match snippets.iter_mut().find(|(known, ..)| *known == key) {
            Some((.., marks)) => marks.push(mark),
            None => snippets.push((key, listing, vec![mark])),
        }
    }
    let snippets = snippets.into_iter().map(|((file, cell), listing, marks)| {
        let path = in_cell(&harmless(file.unwrap_or(path)), cell);
        Snippet::source(&listing.text).path(path).annotations(marks)
    });
    let fix = finding
        .fix
        .iter()
        .map(|fix| Level::HELP.with_name("--fix").message(harmless(&fix.message)));
    let group = level
        .primary_title(harmless(&finding.message))
        .id(&finding.rule)
        .elements(snippets)
        .elements(finding.help.iter().map(|help| Level::HELP.message(harmless(help))))
        .elements(fix);
    Renderer::styled().render(&[group]) + "\n\n"
}

fn summary(report: &FileReport) -> String {
    if let Some(reason) = &report.not_covered {
        let counts = report.tally().map(|counts| format!("{counts}; ")).unwrap_or_default();
        return format!("{counts}not covered: {}", harmless(reason));
    }
    let counts = report.tally().unwrap_or("no findings".into());
    let tpu = if report.target.has_tpu() { format!(" ({})", report.tpu) } else { String::new() };
    let verdict = match report.trains_on {
        Some(Device::Tpu) => "training is on the TPU",
        Some(Device::Host) => "training is on the host",
        None if report.unfollowed.is_empty() => "no training seen",
        None => "could not tell where it trains",
    };
    format!("{counts} for {}{tpu} with TensorFlow {}; {verdict}", report.target, report.tf)
}

#[cfg(test)]
mod tests {
    use tpulab_engine::{Remark, Settings};

    use super::*;

    fn plain(findings: Vec<Finding>, source: &str, adjust: fn(&mut FileReport)) -> String {
        let mut file = FileReport::new("train.py", &Settings::default().resolve());
        file.findings = findings;
        adjust(&mut file);
        let checked = Checked { report: file, source: source.into(), imported: BTreeMap::new() };
        anstream::adapter::strip_str(&report(&checked)).to_string()
    }

    fn at(line: u32, column: u32, end_column: u32) -> Location {
        Location::new((line, column), (line, end_column))
    }

    #[test]
    fn a_finding_shows_its_cause_and_its_help() {
        let mut finding =
            Finding::new("some-rule", Severity::Error, "`é` is early".into(), at(3, 5, 14));
        finding.label = Some("raises here".into());
        finding.help = Some("move it".into());
        finding.related.push(Remark::new("made here".into(), at(1, 3, 8)));
        let source = "\u{feff}é.adapt(x)\r\nwith scope:\r\n    m.compile()\r\n";
        let text = plain(vec![finding], source, |file| file.trains_on = Some(Device::Tpu));
        let expected = "\
error[some-rule]: `é` is early
 --> train.py:3:5
  |
1 | é.adapt(x)
  |   ----- made here
2 | with scope:
3 |     m.compile()
  |     ^^^^^^^^^ raises here
  |
  = help: move it

train.py: 1 error for tpu-vm (v3-8) with TensorFlow 2.18; training is on the TPU
";
        assert_eq!(text, expected);
    }

    #[test]
    fn what_was_not_followed_is_listed() {
        let text = plain(Vec::new(), "import zoo", |file| {
            file.unfollowed.push(Remark::new("zoo is not modelled".into(), at(1, 8, 11)));
        });
        assert!(text.starts_with("train.py:1:8: not followed: zoo is not modelled\n"), "{text}");
        assert!(text.ends_with("; could not tell where it trains\n"), "{text}");
    }

    #[test]
    fn control_characters_are_shown_not_obeyed() {
        let finding = Finding::new("some-rule", Severity::Note, "a\x1b[2Jb".into(), at(1, 1, 2));
        let text = plain(vec![finding], "x = '\x1b[2J\u{9b}\u{202e}'", |_| {});
        assert!(text.contains("a␛[2Jb") && text.contains("x = '␛[2J\u{fffd}\u{fffd}'"), "{text}");
    }

    #[test]
    fn locations_beyond_the_source_still_render() {
        for source in ["", "x", "x\n"] {
            let warning =
                |location| Finding::new("some-rule", Severity::Warning, "odd".into(), location);
            let text = plain(vec![warning(at(9, 9, 1)), warning(at(0, 0, 99))], source, |_| {});
            assert!(text.contains("train.py: 2 warnings for"), "{text}");
        }
    }
}
