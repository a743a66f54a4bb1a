//! The builtins that reach outside the program: `print`, `exit` and `open`.

use std::rc::Rc;

use super::exceptions::SYSTEM_EXIT;
use crate::{Args, ClassDef, Member, Res, Value, Vm, function};

pub(super) static FUNCTIONS: &[Member] = &[
    function!("print(*values, sep=None, end=None, file=None, flush=False)", async print),
    function!("exit(*status)", |vm, args| {
        Err(vm.raise(vm.exception(&SYSTEM_EXIT, args.extra.positional.clone())))
    }),
    Member::Alias("quit", "exit"),
    crate::io::OPEN,
];

/// A check's open file. Its contents are unknown, but entering it is known to change no scope.
pub(crate) static UNKNOWN_FILE: ClassDef = ClassDef::new(
    "_io",
    "TextIOWrapper",
    &[&[
        function!("__enter__(self)", |_, args| Ok(args[0].clone())),
        function!("__exit__(self, *exception)", |_, _| Ok(Value::None)),
        function!("close(self)", |_, _| Ok(Value::None)),
        function!("__iter__(self)", contents),
        function!("__next__(self)", contents),
        function!("read(self, size=-1)", contents),
        function!("readline(self, size=-1)", contents),
        function!("readlines(self, hint=-1)", contents),
        function!("write(self, text)", contents),
        function!("writelines(self, lines)", contents),
    ]],
);

fn contents(vm: &Vm, _: &Args) -> Res<Value> {
    Ok(vm.unknown_because("the contents of a file are not known".into()))
}

async fn print(vm: &Vm, args: &Args) -> Res<Value> {
    if vm.is_check() {
        vm.forget(&args["file"]);
        return Ok(Value::None);
    }
    let (separator, end): (Option<Rc<str>>, Option<Rc<str>>) = (args.get("sep")?, args.get("end")?);
    let mut text = String::new();
    for (index, value) in args.extra.positional.iter().enumerate() {
        if index > 0 {
            vm.append(&mut text, separator.as_deref().unwrap_or(" "))?;
        }
        vm.append(&mut text, &vm.str(value).await?)?;
    }
    text += end.as_deref().unwrap_or("\n");
    vm.print_to(&args["file"], text).await.map(Value::from)
}
