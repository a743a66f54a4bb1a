//! `tpulab check`.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::Serialize;
use tpulab_engine::{FileReport, Finding, Location, Remark, line_in_notebook};

use crate::{
    Status,
    arguments::{CheckArguments, ReportFormat},
    fix, github, input, markdown,
    project::Folder,
    pyproject::{Pyproject, Pyprojects},
    render, sarif, selection, terminal,
};

/// A report, with only the rules asked for, and the text that it describes.
pub struct Checked {
    pub report: FileReport,
    pub source: String,
    /// By the path that the report shows.
    pub imported: BTreeMap<String, String>,
}

impl Checked {
    /// The line of the checked file itself that holds a place in a notebook's cell.
    pub fn line_of_cell(&self, location: Location) -> Option<u32> {
        Some(line_in_notebook(&self.source, location.cell?, location.line).unwrap_or(1))
    }
}

#[derive(Serialize)]
struct Reports<'a> {
    files: Vec<&'a FileReport>,
}

pub fn check(arguments: &CheckArguments) -> Result<Status> {
    let (mut status, mut pyprojects) = (Status::Success, Pyprojects::default());
    let (mut files, mut fixes) = (Vec::new(), 0);
    let mut found = find(&arguments.paths, &mut pyprojects, &mut status)?;
    if arguments.fix {
        // A fix in one file can change the findings of another, so all are made first.
        found.retain(|path| {
            input::is_stdin(path) || {
                let pyproject = pyprojects.nearest(path);
                let made = pyproject
                    .and_then(|it| fix::in_place(path, &Checker::new(path, &it, arguments)));
                made.map(|made| fixes += made)
                    .map_err(|error| status = terminal::complain(&error))
                    .is_ok()
            }
        });
    }
    for path in &found {
        let pyproject = pyprojects.nearest(path)?;
        let checker = Checker::new(path, &pyproject, arguments);
        let checked = input::read(path).and_then(|program| {
            if !(arguments.diff || arguments.fix && input::is_stdin(path)) {
                return checker.check(&program, program.source.clone());
            }
            let (checked, made) = fix::all(&program, &checker)?;
            fixes += made;
            let diff = arguments.diff.then(|| fix::diff(&program, &checked.source));
            match diff {
                Some(diff) => terminal::print_source(&diff)?,
                None => terminal::print_encoded(&checked.source, program.encoding)?,
            }
            Ok(checked)
        });
        match checked {
            Ok(checked) => files.push(checked),
            Err(error) => status = terminal::complain(&error),
        }
    }
    if fixes > 0 {
        let verb = if arguments.diff { "would make" } else { "made" };
        terminal::log(&format!("{verb} {fixes} {}\n", if fixes == 1 { "fix" } else { "fixes" }));
    }
    let mut has_failed = fixes > 0;
    if !arguments.diff {
        drop_repeats(&mut files);
        has_failed = files.iter().any(|file| file.report.has_error());
        let text = formatted(&files, arguments.format)?;
        if arguments.fix && found.iter().any(|path| input::is_stdin(path)) {
            terminal::log(&anstream::adapter::strip_str(&text).to_string());
        } else if arguments.format == ReportFormat::Text {
            terminal::print(&text)?;
        } else {
            terminal::print_source(&text)?;
        }
    }
    Ok(if has_failed { status.max(Status::Failed) } else { status })
}

/// Each file once. `exclude` holds for what a search finds, and not for a file that is named.
fn find(
    named: &[PathBuf],
    pyprojects: &mut Pyprojects,
    status: &mut Status,
) -> Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for given in named {
        for found in input::files(given) {
            let Ok(path) = found.map_err(|error| *status = terminal::complain(&error)) else {
                continue;
            };
            let is_excluded = pyprojects.nearest(&path)?.excludes(&path) && given.is_dir();
            if !is_excluded && seen.insert(identity(&path)) {
                files.push(path);
            }
        }
    }
    if files.is_empty() {
        terminal::log("warning: found no Python files to check\n");
    }
    Ok(files)
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}

/// Drops the findings in imported files that those files' own reports have.
fn drop_repeats(files: &mut [Checked]) {
    let key = |path: &str, it: &Finding| {
        (identity(path.as_ref()), it.rule.clone(), it.severity, it.location)
    };
    let mut own = std::collections::BTreeSet::new();
    for Checked { report, .. } in files.iter() {
        let findings = report.findings.iter().filter(|finding| finding.path.is_none());
        own.extend(findings.map(|finding| key(&report.path, finding)));
    }
    for file in files {
        let is_repeat =
            |it: &Finding| it.path.as_ref().is_some_and(|path| own.contains(&key(path, it)));
        file.report.findings.retain(|finding| !is_repeat(finding));
    }
}

fn formatted(files: &[Checked], format: ReportFormat) -> Result<String> {
    Ok(match format {
        ReportFormat::Text => files.iter().map(render::report).collect(),
        ReportFormat::Github => files.iter().map(github::annotations).collect(),
        ReportFormat::Sarif => serde_json::to_string_pretty(&sarif::log(files))? + "\n",
        ReportFormat::Json => {
            let files = files.iter().map(|file| &file.report).collect();
            serde_json::to_string_pretty(&Reports { files })? + "\n"
        }
    })
}

/// Checks one file, as it is or as fixes leave it.
pub struct Checker<'a> {
    path: &'a Path,
    pyproject: &'a Pyproject,
    arguments: &'a CheckArguments,
}

impl<'a> Checker<'a> {
    fn new(path: &'a Path, pyproject: &'a Pyproject, arguments: &'a CheckArguments) -> Self {
        Checker { path, pyproject, arguments }
    }

    pub fn check(&self, program: &input::Program, source: String) -> Result<Checked> {
        let Checker { path, pyproject, arguments } = *self;
        let project = Folder::around(path, pyproject);
        let (name, flags) = (&program.path, arguments.target.settings());
        let report = match input::is_markdown(path) {
            true => markdown::check(&project, name, &source, &flags),
            false => tpulab_engine::check_in(&project, name, &source, &flags).map_err(Into::into),
        };
        let mut report = report.with_context(|| name.clone())?;
        if let Some(objection) = program.objection() {
            report.tidied.insert(0, Remark::new(objection.into(), Location::new((1, 1), (1, 1))));
        }
        let is_wanted = |rule: &str, file: Option<&str>| {
            let is_selected = match &arguments.select {
                Some(select) => selection::holds(select, &arguments.ignore, rule),
                None => pyproject.selects(rule) && !selection::covers(&arguments.ignore, rule),
            };
            is_selected && !pyproject.ignores_in(file.map_or(path, Path::new), rule)
        };
        report.findings.retain(|finding| is_wanted(&finding.rule, finding.path.as_deref()));
        report.decoded.retain(|decoded| is_wanted(&decoded.rule, None));
        Ok(Checked { report, source, imported: project.into_files() })
    }
}
