//! Python's exception classes.

use crate::{Args, ClassDef, Member, Object, Res, Value, Vm, function, native};

pub static BASE_EXCEPTION: ClassDef = ClassDef::new(
    "builtins",
    "BaseException",
    &[&[
        Member::Static(native!("__new__(cls, *args, **kwargs)", |vm, args| {
            let exception = Object::new(vm, args[0].to()?);
            exception.attrs.define("args".into(), Value::tuple(args.extra.positional.clone()));
            Ok(exception.into())
        })),
        function!("__init__(self, *args)", |vm, args| {
            args.object()?.attrs.set(vm, "args", Value::tuple(args.extra.positional.clone()));
            Ok(Value::None)
        }),
        function!("__str__(self)", async message),
        function!("__repr__(self)", async repr),
        function!("with_traceback(self, traceback)", |_, args| Ok(args[0].clone())),
        Member::Constant("args", |_| Ok(Value::tuple([]))),
        Member::Constant("__context__", |_| Ok(Value::None)),
        Member::Constant("__cause__", |_| Ok(Value::None)),
        Member::getter("__suppress_context__", |_, exception| {
            Ok(exception.attributes().is_some_and(|own| own.get("__cause__").is_some()).into())
        }),
        Member::getter("__traceback__", |vm, exception| {
            let [.., traceback] = vm.exception_info(exception.as_object().cloned());
            Ok(traceback)
        }),
        function!("add_note(self, note)", |vm, args| {
            let own = &args.object()?.attrs;
            let notes = own.get("__notes__").unwrap_or_else(|| Value::list([]));
            notes.to::<crate::List>()?.push(vm, args[1].clone());
            own.set(vm, "__notes__", notes);
            Ok(Value::None)
        }),
    ]],
)
.complete();

macro_rules! exceptions {
    ($($class:ident = $name:literal < $base:ident $(, $members:expr)?;)*) => {
        $(pub static $class: ClassDef = ClassDef::new("builtins", $name, &[$($members)?]).extends(&$base).complete();)*

        pub(super) static ALL: &[Member] = &[
            Member::Class(&BASE_EXCEPTION),
            Member::Alias("IOError", "OSError"),
            Member::Alias("EnvironmentError", "OSError"),
            $(Member::Class(&$class)),*
        ];
    };
}

exceptions! {
    SYSTEM_EXIT = "SystemExit" < BASE_EXCEPTION, &[Member::getter("code", first_argument)];
    KEYBOARD_INTERRUPT = "KeyboardInterrupt" < BASE_EXCEPTION;
    GENERATOR_EXIT = "GeneratorExit" < BASE_EXCEPTION;
    EXCEPTION = "Exception" < BASE_EXCEPTION;
    ARITHMETIC_ERROR = "ArithmeticError" < EXCEPTION;
    OVERFLOW_ERROR = "OverflowError" < ARITHMETIC_ERROR;
    ZERO_DIVISION_ERROR = "ZeroDivisionError" < ARITHMETIC_ERROR;
    ASSERTION_ERROR = "AssertionError" < EXCEPTION;
    ATTRIBUTE_ERROR = "AttributeError" < EXCEPTION;
    IMPORT_ERROR = "ImportError" < EXCEPTION;
    MODULE_NOT_FOUND_ERROR = "ModuleNotFoundError" < IMPORT_ERROR;
    LOOKUP_ERROR = "LookupError" < EXCEPTION;
    INDEX_ERROR = "IndexError" < LOOKUP_ERROR;
    KEY_ERROR = "KeyError" < LOOKUP_ERROR;
    MEMORY_ERROR = "MemoryError" < EXCEPTION;
    NAME_ERROR = "NameError" < EXCEPTION;
    UNBOUND_LOCAL_ERROR = "UnboundLocalError" < NAME_ERROR;
    OS_ERROR = "OSError" < EXCEPTION, SYSTEM_DETAILS;
    FILE_NOT_FOUND_ERROR = "FileNotFoundError" < OS_ERROR;
    RUNTIME_ERROR = "RuntimeError" < EXCEPTION;
    NOT_IMPLEMENTED_ERROR = "NotImplementedError" < RUNTIME_ERROR;
    RECURSION_ERROR = "RecursionError" < RUNTIME_ERROR;
    STOP_ITERATION = "StopIteration" < EXCEPTION, &[Member::getter("value", first_argument)];
    TYPE_ERROR = "TypeError" < EXCEPTION;
    VALUE_ERROR = "ValueError" < EXCEPTION;
    WARNING = "Warning" < EXCEPTION;
    DEPRECATION_WARNING = "DeprecationWarning" < WARNING;
    FUTURE_WARNING = "FutureWarning" < WARNING;
    RUNTIME_WARNING = "RuntimeWarning" < WARNING;
    USER_WARNING = "UserWarning" < WARNING;
    FLOATING_POINT_ERROR = "FloatingPointError" < ARITHMETIC_ERROR;
    BUFFER_ERROR = "BufferError" < EXCEPTION;
    EOF_ERROR = "EOFError" < EXCEPTION;
    REFERENCE_ERROR = "ReferenceError" < EXCEPTION;
    STOP_ASYNC_ITERATION = "StopAsyncIteration" < EXCEPTION;
    SYNTAX_ERROR = "SyntaxError" < EXCEPTION;
    INDENTATION_ERROR = "IndentationError" < SYNTAX_ERROR;
    TAB_ERROR = "TabError" < INDENTATION_ERROR;
    SYSTEM_ERROR = "SystemError" < EXCEPTION;
    UNICODE_ERROR = "UnicodeError" < VALUE_ERROR;
    UNICODE_DECODE_ERROR = "UnicodeDecodeError" < UNICODE_ERROR;
    UNICODE_ENCODE_ERROR = "UnicodeEncodeError" < UNICODE_ERROR;
    UNICODE_TRANSLATE_ERROR = "UnicodeTranslateError" < UNICODE_ERROR;
    BLOCKING_IO_ERROR = "BlockingIOError" < OS_ERROR;
    CHILD_PROCESS_ERROR = "ChildProcessError" < OS_ERROR;
    CONNECTION_ERROR = "ConnectionError" < OS_ERROR;
    FILE_EXISTS_ERROR = "FileExistsError" < OS_ERROR;
    INTERRUPTED_ERROR = "InterruptedError" < OS_ERROR;
    IS_ADIRECTORY_ERROR = "IsADirectoryError" < OS_ERROR;
    NOT_ADIRECTORY_ERROR = "NotADirectoryError" < OS_ERROR;
    PERMISSION_ERROR = "PermissionError" < OS_ERROR;
    PROCESS_LOOKUP_ERROR = "ProcessLookupError" < OS_ERROR;
    TIMEOUT_ERROR = "TimeoutError" < OS_ERROR;
    BROKEN_PIPE_ERROR = "BrokenPipeError" < CONNECTION_ERROR;
    CONNECTION_ABORTED_ERROR = "ConnectionAbortedError" < CONNECTION_ERROR;
    CONNECTION_REFUSED_ERROR = "ConnectionRefusedError" < CONNECTION_ERROR;
    CONNECTION_RESET_ERROR = "ConnectionResetError" < CONNECTION_ERROR;
    BYTES_WARNING = "BytesWarning" < WARNING;
    ENCODING_WARNING = "EncodingWarning" < WARNING;
    IMPORT_WARNING = "ImportWarning" < WARNING;
    PENDING_DEPRECATION_WARNING = "PendingDeprecationWarning" < WARNING;
    RESOURCE_WARNING = "ResourceWarning" < WARNING;
    SYNTAX_WARNING = "SyntaxWarning" < WARNING;
    UNICODE_WARNING = "UnicodeWarning" < WARNING;
}

static SYSTEM_DETAILS: &[Member] = &[
    Member::getter("errno", |vm, error| {
        Ok(system_detail(vm, error)?.map(|[number, _]| number).into())
    }),
    Member::getter("strerror", |vm, error| {
        Ok(system_detail(vm, error)?.map(|[_, text]| text).into())
    }),
    Member::Constant("filename", |_| Ok(Value::None)),
];

/// An `OSError`'s number and text, if it was given both.
fn system_detail(vm: &Vm, error: &Value) -> Res<Option<[Value; 2]>> {
    Ok(vm.plain_attr(error, "args")?.to::<Vec<Value>>()?.first_chunk().cloned())
}

fn first_argument(vm: &Vm, exception: &Value) -> Res<Value> {
    Ok(vm.plain_attr(exception, "args")?.to::<Vec<Value>>()?.into_iter().next().into())
}

async fn message(vm: &Vm, args: &Args) -> Res<Value> {
    let given = vm.plain_attr(&args[0], "args")?;
    let text = match &given.to::<Vec<Value>>()?[..] {
        [] => String::new(),
        [key] if args[0].is_instance(&KEY_ERROR) => vm.repr(key).await?,
        [only] => vm.str(only).await?,
        [number, text, rest @ ..] if args[0].is_instance(&OS_ERROR) => {
            let text = format!("[Errno {}] {}", vm.str(number).await?, vm.str(text).await?);
            match rest.first().unwrap_or(&vm.plain_attr(&args[0], "filename")?) {
                Value::None => text,
                path => format!("{text}: {}", vm.repr(path).await?),
            }
        }
        _ => vm.repr(&given).await?,
    };
    Ok(text.into())
}

async fn repr(vm: &Vm, args: &Args) -> Res<Value> {
    let listed =
        vm.repr(&Value::list(vm.plain_attr(&args[0], "args")?.to::<Vec<Value>>()?)).await?;
    Ok(format!("{}({})", args[0].type_name(), &listed[1..listed.len() - 1]).into())
}
