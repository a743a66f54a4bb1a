//! The methods of file objects.

use super::Stream;
use crate::{
    Args, ClassDef, Member, Res, Value, Vm, exceptions::STOP_ITERATION, function, str_repr,
};

pub(super) static BASE: ClassDef = ClassDef::new(
    "io",
    "IOBase",
    &[&[
        function!("__enter__(self)", itself),
        function!("__iter__(self)", itself),
        function!("__exit__(self, *exception)", close),
        function!("close(self)", close),
        function!("flush(self)", |vm, args| itself(vm, args).map(|_| Value::None)),
        function!("read(self, size=-1)", |vm, args| args.this::<Stream>()?.read(vm, size(args)?)),
        function!("readline(self, size=-1)", |vm, args| {
            args.this::<Stream>()?.read_line(vm, size(args)?)
        }),
        function!("readlines(self, ~hint=-1)", read_lines),
        function!("__next__(self)", |vm, args| {
            next_line(vm, args)?.ok_or_else(|| vm.raise(vm.exception(&STOP_ITERATION, Vec::new())))
        }),
        function!("write(self, text)", |vm, args| {
            args.this::<Stream>()?.write(vm, &args[1]).map(Value::from)
        }),
        function!("writelines(self, lines)", async write_lines),
        function!("seek(self, offset, whence=0)", |_, args| {
            args.this::<Stream>()?.seek(args[1].to()?, args[2].to()?).map(Value::from)
        }),
        function!("tell(self)", |_, args| args.this::<Stream>()?.seek(0, 1).map(Value::from)),
        function!("truncate(self, size=None)", |_, args| {
            args.this::<Stream>()?.truncate(args[1].to()?).map(Value::from)
        }),
        function!("readable(self)", |_, args| Ok(args.this::<Stream>()?.access.reads.into())),
        function!("writable(self)", |_, args| Ok(args.this::<Stream>()?.access.writes.into())),
        function!("seekable(self)", |_, _| Ok(true.into())),
        function!("isatty(self)", |_, _| Ok(false.into())),
        Member::getter("closed", |_, file| {
            Ok(file.to::<std::rc::Rc<Stream>>()?.is_closed.get().into())
        }),
    ]],
);

pub(super) static IN_MEMORY: &[Member] =
    &[function!("getvalue(self)", |vm, args| args.this::<Stream>()?.whole(vm))];

pub(super) static ON_DISK: &[Member] = &[function!("__repr__(self)", |vm, args| {
    let shown = if args.this::<Stream>()?.is_text() { 3 } else { 1 };
    let mut text = format!("<_io.{}", args[0].type_name());
    for name in ["name", "mode", "encoding"].into_iter().take(shown) {
        text += &format!(" {name}={}", str_repr(&vm.plain_attr(&args[0], name)?.path()?));
    }
    Ok((text + ">").into())
})];

fn itself(_: &Vm, args: &Args) -> Res<Value> {
    args.this::<Stream>()?.require(true, "").map(|()| args[0].clone())
}

fn close(vm: &Vm, args: &Args) -> Res<Value> {
    args.this::<Stream>()?.close(vm).map(Value::from)
}

/// A negative size means no limit.
fn size(args: &Args) -> Res<Option<usize>> {
    Ok(args[1].to::<Option<i64>>()?.and_then(|size| size.try_into().ok()))
}

fn next_line(vm: &Vm, args: &Args) -> Res<Option<Value>> {
    let line = args.this::<Stream>()?.read_line(vm, None)?;
    Ok(Some(line).filter(|line| line.evident_truth() == Some(true)))
}

fn read_lines(vm: &Vm, args: &Args) -> Res<Value> {
    let mut lines = Vec::new();
    while let Some(line) = next_line(vm, args)? {
        vm.spend(1)?;
        vm.grow(lines.len())?;
        lines.push(line);
    }
    Ok(Value::list(lines))
}

async fn write_lines(vm: &Vm, args: &Args) -> Res<Value> {
    let (stream, mut lines) = (args.this::<Stream>()?, vm.cursor(&args[1]).await?);
    while let Some(line) = lines.next().await? {
        stream.write(vm, &line)?;
    }
    Ok(Value::None)
}
