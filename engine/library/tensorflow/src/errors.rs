//! `tf.errors`.

use tpulab_python::{
    ClassDef, Member, ModuleDef, Value,
    exceptions::{EXCEPTION, TYPE_ERROR, VALUE_ERROR},
};

const MODULE: &str = "tensorflow.python.framework.errors_impl";

static OP_ERROR: ClassDef = ClassDef::new(
    MODULE,
    "OpError",
    &[&[
        tpulab_python::function!("__str__(self)", |vm, args| vm.plain_attr(&args[0], "message")),
        Member::getter("message", |vm, error| {
            Ok(vm.plain_attr(error, "args")?.to::<Vec<Value>>()?.pop().unwrap_or_default())
        }),
    ]],
)
.extends(&EXCEPTION);

pub(crate) static OPERATOR_NOT_ALLOWED: ClassDef =
    ClassDef::new(MODULE, "OperatorNotAllowedInGraphError", &[]).extends(&TYPE_ERROR);
pub(crate) static INACCESSIBLE_TENSOR: ClassDef =
    ClassDef::new(MODULE, "InaccessibleTensorError", &[]).extends(&VALUE_ERROR);

macro_rules! op_errors {
    ($($class:ident = $name:literal;)*) => {
        $(pub static $class: ClassDef = ClassDef::new(MODULE, $name, &[]).extends(&OP_ERROR);)*

        pub(crate) static ERRORS: ModuleDef = ModuleDef {
            name: "tensorflow.errors",
            members: &[&[Member::Class(&OP_ERROR), Member::Class(&OPERATOR_NOT_ALLOWED), $(Member::Class(&$class)),*]],
        };
    };
}

op_errors! {
    ABORTED = "AbortedError";
    ALREADY_EXISTS = "AlreadyExistsError";
    CANCELLED = "CancelledError";
    DATA_LOSS = "DataLossError";
    DEADLINE_EXCEEDED = "DeadlineExceededError";
    PERMISSION_DENIED = "PermissionDeniedError";
    UNKNOWN = "UnknownError";
    FAILED_PRECONDITION = "FailedPreconditionError";
    INTERNAL = "InternalError";
    INVALID_ARGUMENT = "InvalidArgumentError";
    NOT_FOUND = "NotFoundError";
    OUT_OF_RANGE = "OutOfRangeError";
    RESOURCE_EXHAUSTED = "ResourceExhaustedError";
    UNAVAILABLE = "UnavailableError";
    UNIMPLEMENTED = "UnimplementedError";
}
