//! A rule's answer to an event.

use tpulab_report::Severity;
use tpulab_syntax::Span;

#[derive(Clone, Debug)]
pub struct Verdict {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    /// Where it stands; `None` for the expression that is being evaluated.
    pub span: Option<Span>,
    pub label: Option<String>,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    /// Of a rule's verdicts with one cause, only the most severe is reported.
    pub cause: Option<Span>,
    pub effect: Effect,
}

/// What TensorFlow does, and so what a run does.
#[derive(Clone, Debug)]
pub enum Effect {
    Nothing,
    /// With a warning, it is only probable: a run raises, and a check goes on.
    Raises(Exception, String),
    Logs(String),
    /// It logs the line, but there is nothing to report.
    OnlyLogs(String),
    /// It does something that a run cannot; this completes "tpulab does not emulate …".
    Unemulated(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    AssertionError,
    AttributeError,
    IndexError,
    InvalidArgumentError,
    JSONDecodeError,
    NotFoundError,
    NotImplementedError,
    ResourceExhaustedError,
    RuntimeError,
    /// Stands for the death of the process.
    SystemExit,
    TypeError,
    UnavailableError,
    UnimplementedError,
    ValueError,
}

impl Verdict {
    pub fn new(rule: &'static str, severity: Severity, message: impl Into<String>) -> Verdict {
        Verdict {
            rule,
            severity,
            message: message.into(),
            span: None,
            label: None,
            help: None,
            related: Vec::new(),
            cause: None,
            effect: Effect::Nothing,
        }
    }

    pub fn warning(rule: &'static str, message: impl Into<String>) -> Verdict {
        Verdict::new(rule, Severity::Warning, message)
    }

    pub fn note(rule: &'static str, message: impl Into<String>) -> Verdict {
        Verdict::new(rule, Severity::Note, message)
    }

    pub fn effect(self, effect: Effect) -> Verdict {
        Verdict { effect, ..self }
    }

    /// Makes it an error: TensorFlow raises `exception` with `message`.
    pub fn raises(self, exception: Exception, message: impl Into<String>) -> Verdict {
        let effect = Effect::Raises(exception, message.into());
        Verdict { severity: Severity::Error, effect, ..self }
            .label(format!("this raises {exception:?}"))
    }

    pub fn logs(self, line: impl Into<String>) -> Verdict {
        Verdict { effect: Effect::Logs(line.into()), ..self }
    }

    pub fn at(self, span: Span) -> Verdict {
        Verdict { span: Some(span), ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Verdict {
        Verdict { label: Some(label.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Verdict {
        Verdict { help: Some(help.into()), ..self }
    }

    pub fn related(mut self, span: impl Into<Option<Span>>, message: impl Into<String>) -> Verdict {
        if let Some(span) = span.into()
            && self.related.iter().all(|(known, _)| *known != span)
        {
            self.related.push((span, message.into()));
        }
        self
    }

    pub fn once_a_file(self) -> Verdict {
        self.once_for(Span::default())
    }

    pub fn once_for(self, cause: Span) -> Verdict {
        Verdict { cause: Some(cause), ..self }
    }
}
