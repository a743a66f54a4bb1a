//! The wire format of protocol buffers.

pub(super) enum Field<'a> {
    Number(u64),
    /// A string, a message, packed numbers, or one number of fixed width.
    Bytes(&'a [u8]),
}

pub(super) fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(super) fn put_number(out: &mut Vec<u8>, tag: u64, number: u64) {
    put_varint(out, tag << 3);
    put_varint(out, number);
}

pub(super) fn put_bytes(out: &mut Vec<u8>, tag: u64, bytes: &[u8]) {
    put_varint(out, tag << 3 | 2);
    put_varint(out, bytes.len() as u64);
    out.extend(bytes);
}

pub(super) fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let digits = bytes.split_off(..length)?;
    Some(digits.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

/// Each field of a message with its tag; `None` if it is malformed.
pub(super) fn fields(mut bytes: &[u8]) -> Option<Vec<(u64, Field<'_>)>> {
    let mut fields = Vec::new();
    while !bytes.is_empty() {
        let key = take_varint(&mut bytes)?;
        let length = match key & 7 {
            0 => {
                fields.push((key >> 3, Field::Number(take_varint(&mut bytes)?)));
                continue;
            }
            1 => 8,
            2 => usize::try_from(take_varint(&mut bytes)?).ok()?,
            5 => 4,
            _ => return None,
        };
        fields.push((key >> 3, Field::Bytes(bytes.split_off(..length)?)));
    }
    Some(fields)
}

/// The contents of each field with this tag.
pub(super) fn repeated(message: &[u8], tag: u64) -> Option<Vec<&[u8]>> {
    let contents = fields(message)?.into_iter().filter_map(|field| match field {
        (found, Field::Bytes(bytes)) if found == tag => Some(bytes),
        _ => None,
    });
    Some(contents.collect())
}

/// The integers with this tag, packed or not.
pub(super) fn numbers(message: &[u8], tag: u64) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    for (_, field) in fields(message)?.into_iter().filter(|(found, _)| *found == tag) {
        match field {
            Field::Number(number) => numbers.push(number as i64),
            Field::Bytes(mut packed) => {
                while !packed.is_empty() {
                    numbers.push(take_varint(&mut packed)? as i64);
                }
            }
        }
    }
    Some(numbers)
}
