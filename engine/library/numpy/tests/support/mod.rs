//! Evaluates a few lines, and says what is known of an expression after them.

use std::{
    cell::RefCell,
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use tpulab_python::{
    Args, Call, Console, Ending, Library, Mode, ModuleDef, Res, Unknown, Value, Vm, function,
};

struct Modules(&'static [&'static ModuleDef]);

impl Library for Modules {
    fn module(&self, _: &Vm, name: &str) -> Option<&'static ModuleDef> {
        let own = self.0.iter().copied().chain([&PROBE]).find(|module| module.name == name);
        own.or_else(|| tpulab_stdlib::module(name))
    }

    fn unknown_call(&self, vm: &Vm, callee: &Unknown, call: &Call) -> Res<Option<Value>> {
        tpulab_numpy::unknown_call(vm, callee, call)
    }
}

#[derive(Default)]
struct Transcript(RefCell<String>);

impl Console for Transcript {
    fn stdout(&self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        0.0
    }
}

struct Source(String);

static PROBE: ModuleDef = ModuleDef {
    name: "probe",
    members: &[&[
        function!("describe(value)", async describe),
        function!("origin(value)", |vm, args| {
            let site = tpulab_numpy::as_tensor(vm, &args[0])?.dtype_origin();
            Ok(tpulab_numpy::span(site).text(&vm.extension(|| Source(String::new())).0).into())
        }),
    ]],
};

/// An array's dtype, shape and any data; anything else as Python prints it; `?` where unknown.
async fn describe(vm: &Vm, args: &Args) -> Res<Value> {
    let text = if tpulab_numpy::is_array_like(&args[0]) {
        let tensor = tpulab_numpy::as_tensor(vm, &args[0])?;
        let data = vm.if_known(tpulab_numpy::array_str(vm, &tensor))?.unwrap_or_default();
        format!("{} {} {data}", tensor.dtype().map_or("?", |dtype| dtype.name()), tensor.shape())
    } else {
        vm.if_known(vm.str(&args[0]).await)?.unwrap_or("?".into())
    };
    vm.print(text.trim_end()).map(Value::from)
}

pub struct Evaluator {
    pub modules: &'static [&'static ModuleDef],
    pub mode: Mode,
    pub major_version: u8,
}

impl Evaluator {
    /// Each case is statements and a last expression, split by `; `, and its description.
    #[track_caller]
    pub fn expect(&self, preamble: &str, cases: &[(&str, &str)]) {
        let outcomes = cases.iter().map(|(code, _)| (*code, self.evaluate(preamble, code)));
        let wrong: Vec<_> = outcomes.zip(cases).filter(|((_, got), case)| got != case.1).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    fn evaluate(&self, preamble: &str, code: &str) -> String {
        let (statements, expression) = code.rsplit_once("; ").unwrap_or(("", code));
        let unknown = if self.mode == Mode::Check { "from elsewhere import unknown" } else { "" };
        let source = format!(
            "import numpy as np\nfrom probe import describe, origin\n{unknown}\n{preamble}\n{}\n\
             describe({expression})\n",
            statements.replace("; ", "\n")
        );
        let (module, transcript) = (tpulab_syntax::parse(&source), Rc::<Transcript>::default());
        let vm = Vm::new(self.mode, Box::new(Modules(self.modules)), transcript.clone());
        vm.extension(|| Source(source));
        tpulab_numpy::set_major_version(&vm, self.major_version);
        let mut running = pin!(vm.execute(&module));
        loop {
            match running.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(Ending::Raised { summary, .. }) => return summary,
                Poll::Ready(Ending::NotEmulated { what, .. }) => return format!("lacks {what}"),
                Poll::Ready(Ending::Limit { .. }) => return "limit".into(),
                Poll::Ready(_) => return transcript.0.take(),
                Poll::Pending => {}
            }
        }
    }
}
