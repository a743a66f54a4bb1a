//! An exception as Python prints it, after those that led to it.

use std::rc::Rc;

use crate::{ClassDef, Object, Value, Vm};

/// How many exceptions of a chain are shown.
const MAX_CHAIN: usize = 100;
const CAUSED: &str = "\nThe above exception was the direct cause of the following exception:\n\n";
const INTERRUPTED: &str =
    "\nDuring handling of the above exception, another exception occurred:\n\n";

static TRACEBACK: ClassDef = ClassDef::new("builtins", "traceback", &[]);

/// The exception that is shown before this one, and the sentence between them.
fn predecessor(exception: &Object) -> Option<(Rc<Object>, &'static str)> {
    let (earlier, link) = match exception.attrs.get("__cause__") {
        Some(cause) => (cause, CAUSED),
        None => (exception.attrs.get("__context__")?, INTERRUPTED),
    };
    Some((earlier.as_object()?.clone(), link))
}

impl Vm {
    /// What `__exit__` and `sys.exc_info` are given. The traceback can only be passed on.
    pub fn exception_info(&self, exception: Option<Rc<Object>>) -> [Value; 3] {
        let Some(exception) = exception else { return Default::default() };
        [Value::Class(exception.class.clone()), exception.into(), self.object_with(&TRACEBACK, [])]
    }

    /// The last line of a traceback.
    pub(super) async fn summary(&self, exception: &Rc<Object>) -> String {
        let message = self.str(&exception.clone().into()).await.unwrap_or_default();
        let name = match exception.class.def.filter(|def| def.module != "builtins") {
            Some(def) => format!("{}.{}", def.module, def.name),
            None => exception.class.name.to_string(),
        };
        if message.is_empty() { name } else { format!("{name}: {message}") }
    }

    /// `traceback.format_exception`.
    pub async fn format_exception(&self, exception: &Rc<Object>) -> Vec<String> {
        let mut chain = vec![(exception.clone(), "")];
        while let Some(earlier) = chain.last().and_then(|(later, _)| predecessor(later))
            && chain.len() < MAX_CHAIN
            && !chain.iter().any(|(shown, _)| Rc::ptr_eq(shown, &earlier.0))
        {
            chain.push(earlier);
        }
        let mut pieces = Vec::new();
        for (exception, link) in chain.iter().rev() {
            let traceback = self.traceback_from_handler(exception);
            if !traceback.is_empty() {
                pieces.push("Traceback (most recent call last):\n".into());
                pieces.extend(self.library.frames(&traceback));
            }
            let notes =
                exception.attrs.get("__notes__").and_then(|notes| notes.to::<Vec<Rc<str>>>().ok());
            let mut ending = self.summary(exception).await + "\n";
            notes.into_iter().flatten().for_each(|note| ending.extend([&note, "\n"]));
            pieces.push(ending);
            pieces.extend((!link.is_empty()).then(|| link.to_string()));
        }
        pieces
    }
}
