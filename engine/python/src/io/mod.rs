//! `open`, the `io` module, and how a library reads or writes whatever a program names as a file.

mod methods;
mod stream;
mod terminal;

use std::rc::Rc;

pub use stream::Stream;
use stream::{Access, Newlines, Text};
pub use terminal::Terminal;

use crate::{
    Args, ClassDef, Member, ModuleDef, Payload, Res, Value, Vm, builtins::UNKNOWN_FILE, exceptions,
    function, not_emulated, type_error, value_error,
};

pub(crate) const OPEN: Member = function!(
    "open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, ~closefd=True, ~opener=None)",
    |vm, args| if vm.is_check() { Ok(vm.object_with(&UNKNOWN_FILE, [])) } else { open(vm, args) }
);

pub static IO: ModuleDef = ModuleDef {
    name: "io",
    members: &[&[
        OPEN,
        Member::run_only(&[
            Member::Class(&STRING_IO),
            Member::Class(&BYTES_IO),
            Member::Class(&TEXT_FILE),
            Member::Class(&READER),
            Member::Class(&WRITER),
            Member::Class(&methods::BASE),
            Member::Class(&UNSUPPORTED),
            Member::Constant("SEEK_SET", |_| Ok(Value::Int(0))),
            Member::Constant("SEEK_CUR", |_| Ok(Value::Int(1))),
            Member::Constant("SEEK_END", |_| Ok(Value::Int(2))),
        ]),
    ]],
};

static UNSUPPORTED: ClassDef = ClassDef::new("io", "UnsupportedOperation", &[])
    .extends(&exceptions::OS_ERROR)
    .also_extends(&exceptions::VALUE_ERROR);

const fn file_class(name: &'static str, members: &'static [&'static [Member]]) -> ClassDef {
    ClassDef::new("_io", name, members).extends(&methods::BASE)
}

static TEXT_FILE: ClassDef = file_class("TextIOWrapper", &[methods::ON_DISK]);
static READER: ClassDef = file_class("BufferedReader", &[methods::ON_DISK]);
static WRITER: ClassDef = file_class("BufferedWriter", &[methods::ON_DISK]);
static RANDOM: ClassDef = file_class("BufferedRandom", &[methods::ON_DISK]);

static STRING_IO: ClassDef = file_class(
    "StringIO",
    &[
        methods::IN_MEMORY,
        &[function!("__init__(self, initial_value='', newline='\n')", |vm, args| {
            let text = Text::in_memory(Newlines::of(&args["newline"])?);
            start_in_memory(vm, args, Some(text))
        })],
    ],
);

static BYTES_IO: ClassDef = file_class(
    "BytesIO",
    &[
        methods::IN_MEMORY,
        &[function!("__init__(self, initial_bytes=None)", |vm, args| {
            start_in_memory(vm, args, None)
        })],
    ],
);

fn start_in_memory(vm: &Vm, args: &Args, text: Option<Text>) -> Res<Value> {
    let access = Access { reads: true, writes: true, appends: false };
    let stream = Stream::new(Rc::default(), access, text);
    if !args[1].is_none() {
        stream.write(vm, &args[1])?;
        stream.seek(0, 0)?;
    }
    args.object()?.attach(stream);
    Ok(Value::None)
}

fn open(vm: &Vm, args: &Args) -> Res<Value> {
    let (path, mode) = (args["file"].path()?, args.get::<Rc<str>>("mode")?);
    let count = |letters: &str| mode.chars().filter(|letter| letters.contains(*letter)).count();
    if count("rwxabt+") != mode.len() || count("bt") > 1 || count("+") > 1 {
        return Err(value_error(format!("invalid mode: '{mode}'")));
    }
    if count("rwxa") != 1 {
        return Err(value_error("must have exactly one of create/read/write/append mode"));
    }
    let (encoding, errors) = (&args["encoding"], &args["errors"]);
    let text = match count("b") {
        0 => Some(Text::on_disk(encoding, errors, Newlines::of(&args["newline"])?)?),
        _ if encoding.is_none() => None,
        _ => return Err(value_error("binary mode doesn't take an encoding argument")),
    };
    let exists = vm.files()?.exists(&path);
    if exists && count("x") > 0 {
        return Err(vm.file_exists(&path));
    }
    if count("wx") > 0 || count("a") > 0 && !exists {
        vm.write_file(&path, Rc::default())?;
    }
    let access =
        Access { reads: count("r+") > 0, writes: count("wxa+") > 0, appends: count("a") > 0 };
    let class = match (&text, access.reads, access.writes) {
        (Some(_), ..) => &TEXT_FILE,
        (None, true, true) => &RANDOM,
        (None, true, false) => &READER,
        (None, false, _) => &WRITER,
    };
    let file =
        vm.object_with(class, [("name", path.clone().into()), ("mode", mode.clone().into())]);
    let stream = Stream::new(vm.existing_file(&path)?, access, text);
    if let Some(object) = file.as_object() {
        if stream.is_text() {
            let name = if encoding.is_none() { "UTF-8".into() } else { encoding.clone() };
            object.attrs.define("encoding".into(), name);
        }
        object.attach(stream);
    }
    Ok(file)
}

/// The payload of a `pathlib.Path`.
pub struct FsPath(pub Rc<str>);

impl Payload for FsPath {
    fn key(&self) -> Option<Res<Value>> {
        Some(Ok(Value::tuple([Value::Ellipsis, self.0.clone().into()])))
    }
}

impl Value {
    /// `os.fspath`: the text of a `str`, a `bytes` or a `pathlib.Path`.
    pub fn path(&self) -> Res<Rc<str>> {
        if let Some(path) = self.payload::<FsPath>() {
            return Ok(path.0.clone());
        }
        match self.scalar()? {
            Value::Str(text) => Ok(text),
            Value::Bytes(bytes) => Ok(String::from_utf8_lossy(&bytes).into()),
            Value::Object(object) if object.class.has("__fspath__") => {
                Err(not_emulated("paths with their own `__fspath__`"))
            }
            Value::Object(_) | Value::Unknown(_) | Value::OneOf(_) => Err(self.mismatch("a path")),
            _ => Err(type_error(format!(
                "expected str, bytes or os.PathLike object, not {}",
                self.type_name()
            ))),
        }
    }

    /// Whether this is what `open`, `io.StringIO` or `io.BytesIO` gives in a run.
    pub fn is_file_object(&self) -> bool {
        self.payload::<Stream>().is_some()
    }
}

impl Vm {
    /// All of the file at a path, or the rest of a file object. Text comes as UTF-8.
    pub fn read_from(&self, source: &Value) -> Res<Rc<[u8]>> {
        self.files()?;
        let Some(stream) = source.payload::<Stream>() else {
            return self.read_file(&source.path()?);
        };
        match stream.read(self, None)? {
            Value::Str(text) => Ok(text.as_bytes().into()),
            bytes => bytes.to(),
        }
    }

    /// Replaces the file at a path, or writes to a file object. Text goes as UTF-8.
    pub fn write_to(&self, target: &Value, bytes: &[u8]) -> Res<()> {
        self.files()?;
        let Some(stream) = target.payload::<Stream>() else {
            return self.write_file(&target.path()?, bytes.into());
        };
        let piece = match std::str::from_utf8(bytes) {
            Ok(text) if stream.is_text() => text.into(),
            _ => Value::Bytes(bytes.into()),
        };
        stream.write(self, &piece).map(drop)
    }
}
