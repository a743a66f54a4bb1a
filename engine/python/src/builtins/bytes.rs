//! The methods that only `bytes` has.

use std::rc::Rc;

use super::{
    codecs::{decode, encode},
    construct,
};
use crate::{Args, FromValue, Member, Res, Value, Vm, function, native, type_error, value_error};

pub(super) static METHODS: &[Member] = &[
    Member::Static(native!("__new__(cls, source=0, encoding=None, errors='strict')", async new)),
    function!("decode(self, encoding='utf-8', errors='strict')", |vm, args| {
        decode(vm, &args[0], &args[1], &args[2])
    }),
    function!("hex(self)", |vm, args| {
        let bytes: Rc<[u8]> = args[0].to()?;
        vm.reserve(bytes.len() as u64, 2)?;
        Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into())
    }),
];

pub(super) static LACKING: &[Member] = lacking!(
    "__mod__" "capitalize" "expandtabs" "fromhex" "isalnum" "isalpha" "isascii" "isdigit" "islower"
    "isspace" "istitle" "isupper" "maketrans" "swapcase" "title" "translate"
);

impl FromValue for Rc<[u8]> {
    fn from_value(value: &Value) -> Res<Rc<[u8]>> {
        if let Value::Bytes(bytes) = value.scalar()? {
            Ok(bytes)
        } else {
            Err(value.mismatch("bytes"))
        }
    }
}

async fn new(vm: &Vm, args: &Args) -> Res<Value> {
    let bytes = match (args[1].plain(), &args[2]) {
        (Value::Str(_), Value::None) => {
            return Err(type_error("string argument without an encoding"));
        }
        (Value::Int(count), _) => {
            let count = u64::try_from(*count).map_err(|_| value_error("negative count"))?;
            vm.reserve(count, 1)?;
            Value::Bytes(vec![0; count as usize].into())
        }
        (source, Value::None) => {
            let byte = |item: &Value| {
                u8::try_from(item.to::<i64>()?)
                    .map_err(|_| value_error("bytes must be in range(0, 256)"))
            };
            Value::Bytes(vm.collect(source).await?.iter().map(byte).collect::<Res<_>>()?)
        }
        (source, encoding) => encode(vm, source, encoding, &args[3])?,
    };
    construct(vm, &args[0], bytes)
}
