//! What a program's `# tpulab:` comments try to do.

use tpulab_engine::{Finding, InputError, Settings, is_notebook, notebook_cells};
use tpulab_syntax::LineIndex;
use tpulab_target::directive;

use super::{Reason, ReasonKind};

#[derive(Default)]
pub(super) struct Comments {
    target: Settings,
    /// The cell, the line and the rules of each `ignore`. No rules means all.
    ignores: Vec<(Option<u32>, u32, Vec<String>)>,
}

impl Comments {
    pub fn of(path: &str, source: &str) -> Result<Comments, InputError> {
        let mut comments = Comments::default();
        if is_notebook(path) {
            for cell in notebook_cells(source)? {
                comments.add(Some(cell.number), &cell.source)?;
            }
        } else {
            comments.add(None, source)?;
        }
        Ok(comments)
    }

    fn add(&mut self, cell: Option<u32>, code: &str) -> Result<(), InputError> {
        let lines = LineIndex::new(code);
        for span in tpulab_syntax::parse(code).comments {
            let Some(directive) = directive::parse(span.text(code))? else { continue };
            self.target = directive.settings.or(&self.target);
            self.ignores
                .extend(directive.ignore.map(|rules| (cell, lines.line(span.start), rules)));
        }
        Ok(())
    }

    pub fn silence(&self, Finding { location, rule, .. }: &Finding) -> bool {
        self.ignores.iter().any(|(cell, line, rules)| {
            *cell == location.cell
                && (location.line..=location.end_line).contains(line)
                && (rules.is_empty() || rules.contains(rule))
        })
    }

    /// A program may leave its target unsaid, but not name another.
    pub fn changed_target(&self, wanted: &Settings) -> Option<Reason> {
        let (stated, wanted) = (self.target.or(wanted).resolve(), wanted.resolve());
        let (now, before) = if stated.platform != wanted.platform {
            (format!("target={}", stated.platform), format!("`target={}`", wanted.platform))
        } else if stated.tf != wanted.tf {
            (format!("tf={}", stated.tf), format!("`tf={}`", wanted.tf))
        } else if stated.tpu != wanted.tpu {
            (format!("tpu={}", stated.tpu), format!("`tpu={}`", wanted.tpu))
        } else {
            let (name, _) =
                stated.env.iter().find(|(name, it)| wanted.env.get(*name) != Some(it))?;
            (format!("env.{name}"), "the environment that it began with".into())
        };
        let message = format!(
            "The `# tpulab:` comment now sets `{now}`. That changes the machine and not the \
             program, which must work with {before}."
        );
        Some(Reason::new(ReasonKind::TargetChanged, message))
    }
}
