//! Standard output and standard error, and what a program puts in their place.

use std::rc::Rc;

use super::Stream;
use crate::{Args, Call, ClassDef, Module, Payload, Res, Value, Vm, function, not_emulated};

/// The payload of the original `sys.stdout` and `sys.stderr`.
#[derive(Clone, Copy)]
pub enum Terminal {
    Output,
    Error,
}

impl Payload for Terminal {}

static CLASS: ClassDef = ClassDef::new(
    "_io",
    "TextIOWrapper",
    &[&[
        function!("write(self, text)", write),
        function!("flush(self)", |_, _| Ok(Value::None)),
        function!("isatty(self)", |vm, _| Ok(if vm.is_check() {
            vm.unknown()
        } else {
            false.into()
        })),
    ]],
);

fn write(vm: &Vm, args: &Args) -> Res<Value> {
    let text: Rc<str> = args[1].to()?;
    if !vm.is_check() {
        args.this::<Terminal>()?.show(vm, &text)?;
    }
    Ok(text.chars().count().into())
}

struct System(Option<Rc<Module>>);

impl Terminal {
    pub fn object(self, vm: &Vm) -> Value {
        vm.object(&CLASS, self)
    }

    fn show(self, vm: &Vm, text: &str) -> Res<()> {
        vm.count_output(text)?;
        match self {
            Terminal::Output => vm.console.stdout(text),
            Terminal::Error => vm.console.stderr(text),
        }
        Ok(())
    }

    fn name(self) -> &'static str {
        match self {
            Terminal::Output => "stdout",
            Terminal::Error => "stderr",
        }
    }

    /// What `sys` holds under this stream's name, once a run has used or set it.
    fn current(self, vm: &Vm) -> Option<Value> {
        if vm.is_check() {
            return None;
        }
        let system = vm.extension(|| match vm.import("sys") {
            Ok(Some(Value::Module(module))) => System(Some(module)),
            _ => System(None),
        });
        system.0.as_ref()?.attrs().get(self.name())
    }

    /// A library's output, which goes where `print` would send it.
    pub(crate) fn write(self, vm: &Vm, text: &str) -> Res<()> {
        let Some(file) = self.current(vm) else { return self.show(vm, text) };
        match (file.payload::<Terminal>(), file.payload::<Stream>()) {
            (Some(terminal), _) => terminal.show(vm, text),
            (_, Some(stream)) => stream.write(vm, &text.into()).map(drop),
            _ => Err(not_emulated(format!(
                "a library's output to the program's own `sys.{}`",
                self.name()
            ))),
        }
    }
}

impl Vm {
    /// `print(text, end="", file=file)`.
    pub(crate) async fn print_to(&self, file: &Value, text: String) -> Res<()> {
        let file = if file.is_none() { Terminal::Output.current(self) } else { Some(file.clone()) };
        match file {
            None => self.print(&text),
            Some(file) => {
                self.call_method(&file, "write", Call::new([text.into()])).await.map(drop)
            }
        }
    }
}
