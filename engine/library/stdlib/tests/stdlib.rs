//! Programs against CPython 3.11's recorded output, the limits, and the environment.
//!
//! To record a program: `python3 tests/programs/NAME.py > tests/programs/NAME.out`.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs,
    pin::pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use tpulab_python::{
    ClassDef, Console, Ending, Library, Mode, ModuleDef, Name, Payload, Signal, Value, Vm, function,
};
use tpulab_stdlib::{declare_unset, set_environment, variable};

#[derive(Default)]
struct Output(RefCell<String>);

impl Console for Output {
    fn stdout(&self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        1e9
    }
}

/// Says when it is freed.
struct Witness(Rc<Output>);

impl Payload for Witness {}

impl Drop for Witness {
    fn drop(&mut self) {
        self.0.stdout("freed\n");
    }
}

static WITNESS: ClassDef = ClassDef::new("testing", "Witness", &[]);
static TESTING: ModuleDef = ModuleDef {
    name: "testing",
    members: &[&[
        function!("witness()", |vm, _| {
            Ok(vm.object(&WITNESS, Witness(Rc::clone(&vm.extension(Rc::<Output>::default)))))
        }),
        function!("show(*values)", |vm, args| {
            let shown = args.extra.values().map(|value| match value {
                Value::Bool(flag) => flag.to_string(),
                Value::None => "None".into(),
                _ => value.as_str().unwrap_or("?").into(),
            });
            vm.print(&(Vec::from_iter(shown).join(" ") + "\n")).map(Value::from)
        }),
        function!("variable(name)", |vm, args| {
            let found = variable(vm, &args[0].to::<Name>()?)?;
            let Some((value, site)) = found else { return Ok(Value::None) };
            let setter = if site.is_some() { "program" } else { "target" };
            Ok(format!("{}:{setter}", value.as_str().ok_or(Signal::Unknown)?).into())
        }),
    ]],
};

struct Standard;

impl Library for Standard {
    fn module(&self, _: &Vm, name: &str) -> Option<&'static ModuleDef> {
        if name == TESTING.name { Some(&TESTING) } else { tpulab_stdlib::module(name) }
    }
}

/// What the program prints, and then how it ended, on a stack the size of wasm's.
fn evaluate(mode: Mode, source: &str) -> String {
    let evaluation = || {
        let (module, output) = (tpulab_syntax::parse(source), Rc::new(Output::default()));
        assert_eq!(module.errors, []);
        let vm = Vm::new(mode, Box::new(Standard), output.clone());
        vm.extension(|| output.clone());
        set_environment(&vm, &BTreeMap::from([("GIVEN".into(), "yes".into())]));
        declare_unset(&vm, &["GIVEN", "UNSET"]);
        let ending = match pin!(vm.execute(&module)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Ending::Finished) => String::new(),
            Poll::Ready(Ending::Exited(_)) => "exited".into(),
            Poll::Ready(Ending::Raised { summary, .. }) => summary,
            Poll::Ready(Ending::NotEmulated { what, .. }) => format!("not emulated: {what}"),
            Poll::Ready(Ending::Limit { what, .. }) => format!("limit: {what}"),
            Poll::Pending => panic!("the evaluation waits for nothing"),
        };
        output.0.take() + &ending
    };
    let stack = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(stack)
            .spawn_scoped(scope, evaluation)
            .unwrap()
            .join()
            .unwrap()
    })
}

fn run(source: &str) -> String {
    evaluate(Mode::Run, source)
}

fn programs() -> Vec<(std::path::PathBuf, String)> {
    let entries = fs::read_dir("tests/programs").unwrap().map(|entry| entry.unwrap().path());
    let paths = entries.filter(|path| path.extension().is_some_and(|extension| extension == "py"));
    let programs =
        Vec::from_iter(paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())));
    assert!(!programs.is_empty());
    programs
}

#[test]
fn programs_print_what_cpython_prints() {
    let mut differences = Vec::new();
    for (path, source) in programs() {
        let (printed, recorded) =
            (run(&source), fs::read_to_string(path.with_extension("out")).unwrap());
        if printed != recorded {
            let pairs = printed.lines().zip(recorded.lines()).filter(|(ours, real)| ours != real);
            differences.push(path.display().to_string());
            differences.extend(
                pairs.take(12).map(|(ours, real)| format!("  ours: {ours}\n  real: {real}")),
            );
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn checks_of_the_programs_finish_in_silence() {
    for (path, source) in programs() {
        assert_eq!(evaluate(Mode::Check, &source), "", "{}", path.display());
    }
}

#[test]
fn endless_recursion_raises() {
    for source in [
        "def f(): f()\nf()",
        "class A:\n  def __repr__(self): return repr([self])\nrepr(A())",
        "class A:\n  def __getattr__(self, name): return self.other\nA().x",
        "class A:\n  def __eq__(self, other): return [self] == [A()]\nA() == 1",
        "class A:\n  def __init__(self): A()\nA()",
        "class A: pass\nA.__call__ = A()\nA()()",
        "def f(): yield from f()\nnext(f())",
        "it = [1]\nfor _ in range(20000): it = map(int, it)\nnext(it)",
        "a = []\nfor _ in range(20000): a = [a]\nrepr(a)",
    ] {
        assert_eq!(run(source), "RecursionError: maximum recursion depth exceeded", "{source}");
    }
}

#[test]
fn deeply_nested_values_are_freed() {
    assert_eq!(run("a = []\nfor _ in range(1000000): a = [a]\ndel a\nprint('ok')"), "ok\n");
    for wrap in ["(a,)", "{0: a}", "(lambda b: lambda: b)(a)", "zip([a])", "(b for b in [a])"] {
        assert_eq!(run(&format!("a = []\nfor _ in range(50000): a = {wrap}\ndel a")), "", "{wrap}");
    }
}

#[test]
fn an_evaluation_frees_its_cycles() {
    for cycle in [
        "a = [witness()]\na.append(a)",
        "a = {0: witness()}\na[1] = a",
        "a = witness()\na.me = a",
        "w = witness()\ndef f(): return f",
        "class A:\n  w = witness()\n  def f(self): pass",
        "def g(w):\n  me = yield\n  yield\na = g(witness())\nnext(a)\na.send(a)",
    ] {
        for mode in [Mode::Run, Mode::Check] {
            assert_eq!(
                evaluate(mode, &format!("from testing import *\n{cycle}")),
                "freed\n",
                "{cycle}"
            );
        }
    }
}

#[test]
fn oversized_values_hit_a_limit() {
    for source in [
        "'a' * 10**12",
        "list(range(10**12))",
        "10**10**10",
        "' '.join(['a' * 10**8] * 100)",
        "('a' * 10**5).replace('a', 'b' * 10**5)",
        "'a'.center(10**12)",
        "bytes(10**12)",
        "a = [0] * 10**6\nwhile True: a += a",
        "n = 3**300000\nwhile True: n >> 1",
    ] {
        assert!(run(source).starts_with("limit: "), "{source}");
    }
}

#[test]
fn what_is_lacking_is_not_taken_for_a_mistake() {
    for source in [
        "exec('1')",
        "class A:\n    def __del__(self): pass",
        "import zipfile\nzipfile.ZipFile('a')",
        "import pickle\npickle.loads(b'K\\x01.')",
        "open('file')",
        "bytearray(1)",
        "(0.5).hex()",
        "'{:9999999999}'.format(1)",
        "'%9999999999d' % 1",
        "import os\nos.listdir('data')",
        "import re\nre.search('a(?=b)', 'ab')",
        "import re\nre.findall(r'\\w', 'é')",
    ] {
        assert!(run(source).starts_with("not emulated: "), "{source}");
    }
}

#[test]
fn exits_end_the_program() {
    assert_eq!(run("import sys\nsys.exit(0)\nprint(1)"), "exited");
    assert_eq!(run("exit('why')"), "SystemExit: why");
}

#[test]
fn the_environment_is_known_only_where_it_was_set() {
    let source = "import os\nfrom testing import *\nenv = os.environ
show(env['GIVEN'], 'UNSET' in env, 'OTHER' in env, os.getenv('OTHER'))
env['SET'] = 'a'
env.pop('OTHER', None)
show(variable('GIVEN'), variable('SET'), variable('NEVER'), 'OTHER' in env)";
    let rest = "yes:target a:program None false\n";
    assert_eq!(run(source), format!("yes false false None\n{rest}"));
    assert_eq!(evaluate(Mode::Check, source), format!("yes false ? ?\n{rest}"));
    assert_eq!(run("import os\nos.environ['A'] = 1"), "TypeError: str expected, not int");
}

#[test]
fn a_variable_that_one_arm_changes_is_unknown() {
    let source = "import os\nfrom testing import *\nenv = os.environ
env['KEPT'] = 'a'
if unknown:
    env['ONE'] = env['BOTH'] = 'b'
    del env['GIVEN']
else:
    env['BOTH'] = 'b'
show(*map(variable, ['KEPT', 'BOTH', 'ONE', 'GIVEN', 'NEVER']))
unknown(env)
show(variable('KEPT'), variable('NEVER'))";
    assert_eq!(evaluate(Mode::Check, source), "a:program b:program ? ? None\n? ?\n");
}

#[test]
fn a_check_does_not_know_what_varies_between_runs() {
    let source = "import argparse, random, time\nfrom testing import *
parser = argparse.ArgumentParser()
parser.add_argument('--data-dir', required=True)
parser.add_argument('--tpu', default='local')
random.seed(0)
args = parser.parse_args()
show(random.random() < 2, time.time() > 0, random.choice('a'), args.data_dir, args.tpu)";
    assert_eq!(evaluate(Mode::Check, source), "? ? ? ? local\n");
}
