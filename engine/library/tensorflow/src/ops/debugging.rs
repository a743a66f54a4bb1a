//! `tf.debugging`.

use tpulab_python::{Args, Member, ModuleDef, Value, composed, function};
use tpulab_tensor::{Reduction, Runtime, Tensor};

use super::{
    math::BinaryOp,
    recorded::{recorded, same},
};
use crate::{Out, Tf, tf};

macro_rules! comparisons {
    ($parameters:literal: $($name:literal => $compare:ident),*) => {
        &[$(tf!(concat!($name, $parameters), |tf, args| assert_that(tf, args, Runtime::$compare))),*]
    };
}

/// Those that `tf` has too.
pub(crate) static COMPARISONS: &[Member] = comparisons!("(x, y, message=None, summarize=None, name=None)":
    "assert_equal" => equal, "assert_greater" => greater, "assert_less" => less);

static ASSERT: &[Member] =
    &[tf!("Assert(condition, data, summarize=None, name=None)", |tf, args| {
        assert_all(tf, &tf.tensor(&args[0])?, "assertion failed")
    })];

pub(crate) static OF_TENSORFLOW: &[Member] = &[
    Member::Module("debugging", &DEBUGGING),
    Member::Constant("Assert", |vm| vm.plain_attr(&vm.module(&DEBUGGING), "Assert")),
];

static DEBUGGING: ModuleDef = ModuleDef {
    name: "tensorflow.debugging",
    members: &[
        ASSERT,
        COMPARISONS,
        comparisons!("(x, y, message=None, summarize=None, name=None)":
            "assert_none_equal" => not_equal, "assert_greater_equal" => greater_equal, "assert_less_equal" => less_equal),
        comparisons!("(x, *, message=None, summarize=None, name=None)":
            "assert_positive" => greater, "assert_negative" => less,
            "assert_non_negative" => greater_equal, "assert_non_positive" => less_equal),
        recorded! { "check_numerics(tensor, message, name=None)" "assert_all_finite(x, message, name=None)" => "CheckNumerics" same; },
        &[
            composed!(crate::composed::DEBUGGING),
            Member::CheckOnly(&[tf!("assert_near(x, y, *args, **kwargs)", |tf, args| {
                Ok(tf
                    .unemulated(
                        "Assert",
                        &tf.operands([&args[0], &args[1]])?.each_ref(),
                        Vec::new(),
                    )
                    .map(drop)?
                    .into())
            })]),
            function!("set_log_device_placement(~enabled=False)", |_, _| Ok(Value::None)),
        ],
    ],
};

/// Compares `x` with `y`, or else with zero.
fn assert_that(tf: &Tf, args: &Args, compare: BinaryOp) -> Out<Value> {
    let [x, y] = tf.operands([&args["x"], args.find("y").unwrap_or(&Value::Int(0))])?;
    assert_all(
        tf,
        &compare(tf, &x, &y)?,
        args["message"].as_str().unwrap_or("Condition did not hold."),
    )
}

fn assert_all(tf: &Tf, conditions: &Tensor, message: &str) -> Out<Value> {
    Ok(tf.assert(&tf.reduce(Reduction::All, conditions, None, false)?, message)?.into())
}
