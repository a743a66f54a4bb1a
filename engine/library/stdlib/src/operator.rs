//! `operator`.

use std::rc::Rc;

use tpulab_python::{
    Args, BinaryOp, Call, ClassDef, CompareOp, Member, ModuleDef, Payload, Res, UnaryOp, Value, Vm,
    function,
};

#[derive(Clone, Copy)]
enum Op {
    Binary(BinaryOp),
    Compare(CompareOp),
    Unary(UnaryOp),
    Contains,
    Item,
}

macro_rules! operators {
    ($($name:literal $parameters:literal => $op:expr),* $(,)?) => {
        static OPS: &[(&str, Op)] = &[$(($name, $op)),*];
        const FUNCTIONS: &[Member] = &[$(function!(concat!($name, $parameters), async apply)),*];
    };
}

operators! {
    "add" "(a, b)" => Op::Binary(BinaryOp::Add),
    "sub" "(a, b)" => Op::Binary(BinaryOp::Subtract),
    "mul" "(a, b)" => Op::Binary(BinaryOp::Multiply),
    "matmul" "(a, b)" => Op::Binary(BinaryOp::MatMul),
    "truediv" "(a, b)" => Op::Binary(BinaryOp::Divide),
    "floordiv" "(a, b)" => Op::Binary(BinaryOp::FloorDivide),
    "mod" "(a, b)" => Op::Binary(BinaryOp::Modulo),
    "pow" "(a, b)" => Op::Binary(BinaryOp::Power),
    "lshift" "(a, b)" => Op::Binary(BinaryOp::ShiftLeft),
    "rshift" "(a, b)" => Op::Binary(BinaryOp::ShiftRight),
    "and_" "(a, b)" => Op::Binary(BinaryOp::BitAnd),
    "or_" "(a, b)" => Op::Binary(BinaryOp::BitOr),
    "xor" "(a, b)" => Op::Binary(BinaryOp::BitXor),
    "eq" "(a, b)" => Op::Compare(CompareOp::Equal),
    "ne" "(a, b)" => Op::Compare(CompareOp::NotEqual),
    "lt" "(a, b)" => Op::Compare(CompareOp::Less),
    "le" "(a, b)" => Op::Compare(CompareOp::LessEqual),
    "gt" "(a, b)" => Op::Compare(CompareOp::Greater),
    "ge" "(a, b)" => Op::Compare(CompareOp::GreaterEqual),
    "is_" "(a, b)" => Op::Compare(CompareOp::Is),
    "is_not" "(a, b)" => Op::Compare(CompareOp::IsNot),
    "neg" "(a)" => Op::Unary(UnaryOp::Negative),
    "pos" "(a)" => Op::Unary(UnaryOp::Positive),
    "invert" "(a)" => Op::Unary(UnaryOp::Invert),
    "not_" "(a)" => Op::Unary(UnaryOp::Not),
    "contains" "(a, b)" => Op::Contains,
    "getitem" "(a, b)" => Op::Item,
}

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "operator",
    members: &[&[
        Member::run_only(FUNCTIONS),
        Member::run_only(&[
            function!("itemgetter(*items)", getter),
            function!("attrgetter(*attrs)", getter),
            function!("methodcaller(*args, **kwargs)", getter),
        ]),
    ]],
};

async fn apply(vm: &Vm, args: &Args) -> Res<Value> {
    let (a, b) = (&args[0], &args[1]);
    match OPS.iter().find(|(name, _)| *name == args.callee()).map_or(Op::Item, |(_, op)| *op) {
        Op::Binary(op) => vm.binary(op, a, b).await,
        Op::Compare(op) => vm.compare(op, a, b).await,
        Op::Unary(op) => vm.unary(op, a).await,
        Op::Contains => vm.contains(a, b).await.map(Value::from),
        Op::Item => vm.get_item(a, b).await,
    }
}

struct Getter {
    kind: &'static str,
    wanted: Call,
}

impl Payload for Getter {}

static GETTER: ClassDef =
    ClassDef::new("operator", "getter", &[&[function!("__call__(self, obj)", async get)]]);

fn getter(vm: &Vm, args: &Args) -> Res<Value> {
    Ok(vm.object(&GETTER, Getter { kind: args.callee(), wanted: args.extra.clone() }))
}

async fn get(vm: &Vm, args: &Args) -> Res<Value> {
    let (getter, mut found) = (args.this::<Getter>()?, Vec::new());
    if let ("methodcaller", [name, rest @ ..]) = (getter.kind, &getter.wanted.positional[..]) {
        let call = Call { positional: rest.to_vec(), ..getter.wanted.clone() };
        return vm.call_method(&args[1], &name.to::<Rc<str>>()?, call).await;
    }
    for wanted in &getter.wanted.positional {
        if getter.kind == "itemgetter" {
            found.push(vm.get_item(&args[1], wanted).await?);
            continue;
        }
        let mut held = args[1].clone();
        for name in wanted.to::<Rc<str>>()?.split('.') {
            held = vm.attr(&held, name).await?;
        }
        found.push(held);
    }
    Ok(if found.len() == 1 { found.remove(0) } else { Value::tuple(found) })
}
