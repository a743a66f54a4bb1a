//! The gradebook, for a terminal.

use tpulab_classroom::{Gradebook, Mistake, Row};

use crate::terminal::harmless;

const MISTAKES_SHOWN: usize = 10;

pub fn render(gradebook: &Gradebook) -> String {
    let Gradebook { exercise, max_score, students, mistakes, .. } = gradebook;
    let score = |row: &Row| row.score.map_or("-".into(), |score| format!("{score}/{max_score}"));
    let width = students.iter().map(|row| score(row).len()).max().unwrap_or_default();
    let title = format!("{} ({}, version {})", exercise.title, exercise.id, exercise.version);
    let mut lines = vec![title, String::new()];
    for row in students {
        let sign = if row.needs_attention { '!' } else { ' ' };
        let id = row.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        lines.push(format!("{sign} {:>width$}  {}{id}{}", score(row), row.name, origin(row)));
        lines.extend(remarks(row).iter().map(|remark| format!("  {:width$}    {remark}", "")));
    }
    if students.len() > 1 && !mistakes.is_empty() {
        lines.extend([String::new(), "Commonest mistakes".into()]);
        lines.extend(mistakes.iter().take(MISTAKES_SHOWN).map(mistake));
    }
    lines.extend([String::new(), summary(gradebook)]);
    lines.iter().map(|line| harmless(line) + "\n").collect()
}

fn origin(row: &Row) -> String {
    match row.files.as_slice() {
        [] => String::new(),
        [file] => format!("  [{file}]"),
        [file, others @ ..] => format!("  [{file} and {} more]", others.len()),
    }
}

fn remarks(row: &Row) -> Vec<String> {
    let mut remarks: Vec<String> = row.flags.iter().map(|flag| flag.message.clone()).collect();
    for mark in row.tasks.iter().filter(|mark| row.score.is_some() || mark.code.is_some()) {
        remarks.extend(mark.explanation().iter().map(|why| format!("{}: {why}", mark.task)));
    }
    remarks
}

fn mistake(Mistake { task, rule, summary, students }: &Mistake) -> String {
    let rule = rule.as_ref().map(|rule| format!(" ({rule})")).unwrap_or_default();
    format!("{students:>5}  {task}: {summary}{rule}")
}

fn summary(Gradebook { students, max_score, .. }: &Gradebook) -> String {
    let scores: Vec<f64> = students.iter().filter_map(|row| row.score).collect();
    let mut summary = format!("Graded {} of {}.", scores.len(), students.len());
    if scores.len() > 1 {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        summary += &format!(" The mean is {mean:.2} of {max_score}.");
    }
    match students.iter().filter(|row| row.needs_attention).count() {
        0 => summary,
        1 => summary + " The row marked `!` needs a look.",
        count => summary + &format!(" The {count} rows marked `!` need a look."),
    }
}
