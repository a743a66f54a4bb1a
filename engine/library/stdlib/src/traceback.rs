//! `traceback`.

use tpulab_python::{Args, Call, Member, ModuleDef, Res, Value, Vm, function};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "traceback",
    members: &[&[Member::run_only(&[
        function!("format_exc()", async show),
        function!("print_exc(*, file=None)", async show),
        function!("format_exception(exc, value=None, tb=None)", async show),
        function!("print_exception(exc, value=None, tb=None, *, file=None)", async show),
        function!("format_exception_only(exc, value=None)", async show),
    ])]],
};

async fn pieces(vm: &Vm, exception: &Value) -> Res<Vec<String>> {
    match exception.as_object() {
        Some(exception) => Ok(vm.format_exception(exception).await),
        None => Ok(vec!["NoneType: None\n".into()]),
    }
}

pub(crate) async fn of_current(vm: &Vm) -> Res<String> {
    Ok(pieces(vm, &vm.exception_in_hand().into()).await?.concat())
}

async fn show(vm: &Vm, args: &Args) -> Res<Value> {
    let given = args.find("value").filter(|value| !value.is_none()).or(args.find("exc"));
    let mut pieces =
        pieces(vm, &given.cloned().unwrap_or_else(|| vm.exception_in_hand().into())).await?;
    Ok(match (args.callee(), args.find("file")) {
        ("format_exc", _) => pieces.concat().into(),
        ("format_exception_only", _) => Value::list(pieces.pop().map(Value::from)),
        (_, None) => Value::list(pieces.into_iter().map(Value::from)),
        (_, Some(Value::None)) => vm.print_error(&pieces.concat())?.into(),
        (_, Some(file)) => vm
            .call_method(file, "write", Call::new([pieces.concat().into()]))
            .await
            .map(drop)?
            .into(),
    })
}
