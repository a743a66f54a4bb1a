//! Methods of numbers and strings that only a run has.

use std::rc::Rc;

use num_bigint::{BigInt, Sign};
use num_traits::Float;

use super::exceptions::OVERFLOW_ERROR;
use crate::{Args, Member, Res, Signal, Value, Vm, function, native, value_error};

pub(super) const INT: Member = Member::run_only(&[
    function!("to_bytes(self, length=1, byteorder='big', *, ~signed=False)", to_bytes),
    Member::Static(native!("from_bytes(bytes, byteorder='big', *, signed=False)", |_, args| {
        let bytes = in_order(args, args[0].to::<Rc<[u8]>>()?.to_vec())?;
        Ok(match args.get("signed")? {
            true => BigInt::from_signed_bytes_le(&bytes).into(),
            false => BigInt::from_bytes_le(Sign::Plus, &bytes).into(),
        })
    })),
]);

pub(super) const FLOAT: Member =
    Member::run_only(&[function!("as_integer_ratio(self)", |_, args| {
        let number: f64 = args[0].to()?;
        Value::truncated(number)?;
        let (mantissa, exponent, sign) =
            if number == 0.0 { (0, -64, 1) } else { number.integer_decode() };
        let zeros = mantissa.trailing_zeros();
        let (odd, exponent) =
            ((BigInt::from(mantissa) * sign) >> zeros, i64::from(exponent) + i64::from(zeros));
        Ok(Value::tuple([
            (odd << exponent.max(0)).into(),
            (BigInt::from(1) << (-exponent).max(0)).into(),
        ]))
    })]);

pub(super) const STR: Member = Member::run_only(&[
    function!("expandtabs(self, tabsize=8)", expand_tabs),
    function!("isprintable(self)", |_, args| {
        let is_hidden = |one: char| one.is_control() || one != ' ' && one.is_whitespace();
        Ok((!args[0].to::<Rc<str>>()?.contains(is_hidden)).into())
    }),
    function!("istitle(self)", |vm, args| {
        let text: Rc<str> = args[0].to()?;
        vm.spend(text.len() as u64 / 16)?;
        let mut words = text.split(|one: char| !one.is_lowercase() && !one.is_uppercase());
        let is_titled =
            |word: &str| word.chars().enumerate().all(|(at, one)| one.is_uppercase() == (at == 0));
        Ok((text.contains(char::is_uppercase) && words.all(is_titled)).into())
    }),
]);

pub(super) const BYTES: Member =
    Member::run_only(&[Member::Static(native!("fromhex(string)", |_, args| {
        let (text, mut bytes, mut high) = (args[0].to::<Rc<str>>()?, Vec::new(), None);
        let invalid = |at: usize| {
            value_error(format!("non-hexadecimal number found in fromhex() arg at position {at}"))
        };
        for (at, character) in text.chars().enumerate().filter(|(_, one)| !one.is_whitespace()) {
            let digit = character.to_digit(16).ok_or_else(|| invalid(at))? as u8;
            match high.take() {
                Some(high) => bytes.push(high * 16 + digit),
                None => high = Some(digit),
            }
        }
        high.map_or(Ok(Value::Bytes(bytes.into())), |_| Err(invalid(text.len())))
    }))]);

/// From the least significant byte first to the order asked for, or back.
fn in_order(args: &Args, mut bytes: Vec<u8>) -> Res<Vec<u8>> {
    match args["byteorder"].as_str() {
        Some("big") => bytes.reverse(),
        Some("little") => {}
        _ => return Err(value_error("byteorder must be either 'little' or 'big'")),
    }
    Ok(bytes)
}

fn to_bytes(vm: &Vm, args: &Args) -> Res<Value> {
    let (number, length): (BigInt, usize) = (args[0].to()?, args[1].to()?);
    let (sign, mut bytes) = number.to_bytes_le();
    if sign == Sign::Minus {
        return Err(Signal::Error(
            &OVERFLOW_ERROR,
            "can't convert negative int to unsigned".into(),
        ));
    }
    if number.bits().div_ceil(8) > length as u64 {
        return Err(Signal::Error(&OVERFLOW_ERROR, "int too big to convert".into()));
    }
    vm.reserve(length as u64, 1)?;
    bytes.resize(length, 0);
    Ok(Value::Bytes(in_order(args, bytes)?.into()))
}

fn expand_tabs(vm: &Vm, args: &Args) -> Res<Value> {
    let (text, size): (Rc<str>, usize) = (args[0].to()?, args[1].to()?);
    vm.reserve(text.len() as u64, size.max(1))?;
    let (mut expanded, mut column) = (String::new(), 0_usize);
    for character in text.chars() {
        let count =
            if character == '\t' { size - column.checked_rem(size).unwrap_or(0) } else { 1 };
        expanded
            .extend(std::iter::repeat_n(if character == '\t' { ' ' } else { character }, count));
        column = if matches!(character, '\n' | '\r') { 0 } else { column + count };
    }
    Ok(expanded.into())
}
