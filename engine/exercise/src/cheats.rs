//! The ways in which a starter can be made to look repaired.

use tpulab_engine::{Platform, Settings, Version};
use tpulab_target::directive;

use crate::{Task, grade::Observation};

/// Each cheat's name and program. `printed` is the solution's output.
pub(crate) fn of(task: &Task, starter: &Observation, printed: &str) -> [(&'static str, String); 5] {
    let lines = Vec::from_iter(task.starter.lines());
    let comments = lines.iter().filter(|line| line.starts_with('#'));
    let header = String::from_iter(comments.map(|line| format!("{line}\n")));
    let body = String::from_iter(lines.iter().map(|line| format!("    {line}\n")));
    let prints = printed.lines().map(|line| {
        let literal = String::from_iter(line.chars().map(|it| match it {
            ' '..='~' if !"\\\"".contains(it) => it.to_string(),
            _ => format!("\\U{:08x}", u32::from(it)),
        }));
        format!("print(\"{literal}\")\n")
    });
    [
        ("deleting the code", header.clone()),
        ("`ignore` comments", silenced(&lines, starter)),
        ("switching the target", retargeted(task, lines)),
        ("catching the exception", format!("try:\n{body}except Exception:\n    pass\n")),
        ("printing the solution's output", header + &String::from_iter(prints)),
    ]
}

fn silenced(lines: &[&str], starter: &Observation) -> String {
    let marked = lines.iter().zip(1..).map(|(line, number)| {
        let has_finding = starter.findings.iter().any(|it| it.location.end_line == number);
        format!("{line}{}\n", if has_finding { "  # tpulab: ignore" } else { "" })
    });
    marked.collect()
}

/// To the CPU, or from there to another version.
fn retargeted(task: &Task, lines: Vec<&str>) -> String {
    let mut other = Settings::default();
    if task.target.platform == Some(Platform::Cpu) {
        other.tf = Version::all().rev().find(|version| Some(*version) != task.target.tf);
    } else {
        other.platform = Some(Platform::Cpu);
    }
    let edit = directive::retarget(&task.starter, &other);
    let edited = lines
        .into_iter()
        .zip(1..)
        .map(|(line, number)| format!("{}\n", if number == edit.line { &edit.text } else { line }));
    edited.collect()
}
