//! `tf.io.decode_csv`.

use std::rc::Rc;

use tpulab_python::{Args, Value};
use tpulab_tensor::{Array, DType, Spec};

use crate::{
    Out, Tf, invalid_argument,
    kernel::{Kernel, data_of},
    lacks,
};

fn csv_fields(line: &[u8], delimiter: u8, has_quotes: bool) -> Vec<Vec<u8>> {
    let (mut fields, mut field, mut is_quoted, mut previous) = (Vec::new(), Vec::new(), false, 0);
    for &byte in line {
        match byte {
            b'"' if has_quotes => {
                is_quoted = !is_quoted;
                field.extend((is_quoted && previous == b'"').then_some(byte));
            }
            b'\n' | b'\r' if !is_quoted => {}
            _ if byte == delimiter && !is_quoted => fields.push(std::mem::take(&mut field)),
            _ => field.push(byte),
        }
        previous = byte;
    }
    fields.push(field);
    fields
}

pub(super) fn decode_csv(tf: &Tf, args: &Args) -> Out<Value> {
    let lines = tf.tensor(&args["records"])?;
    // A column without a default has an empty one.
    let default = |given: &Value| match given.is_instance(&crate::dtype::DTYPE) {
        true => Ok(Array::zeros(tf.dtype(given)?, &[0])),
        false => tf.array(given),
    };
    let defaults =
        args.get::<Vec<Value>>("record_defaults")?.iter().map(default).collect::<Out<Vec<_>>>()?;
    let &[delimiter] = args.get::<Rc<str>>("field_delim")?.as_bytes() else {
        return Err(lacks("a delimiter of several bytes"));
    };
    let (has_quotes, missing, chosen): (bool, Rc<str>, Option<Vec<usize>>) =
        (args.get("use_quote_delim")?, args.get("na_value")?, args.get("select_cols")?);
    let specs =
        defaults.iter().map(|default| Spec::new(default.dtype(), lines.shape().clone())).collect();
    let decode = move |tf: &Tf, lines: &[Array]| {
        if lines[0].element_count() == 0 {
            return Ok(defaults
                .iter()
                .map(|default| Array::zeros(default.dtype(), lines[0].shape()))
                .collect());
        }
        let mut columns = vec![Vec::new(); defaults.len()];
        for (record, line) in lines[0].strings()?.iter().enumerate() {
            let mut fields = csv_fields(line, delimiter, has_quotes);
            if let Some(chosen) = &chosen {
                fields = chosen.iter().filter_map(|&at| fields.get(at).cloned()).collect();
            }
            if fields.len() != defaults.len() {
                return Err(invalid_argument(format!(
                    "Expect {} fields but have {} in record {record}",
                    defaults.len(),
                    fields.len()
                )));
            }
            for (at, (field, default)) in fields.iter().zip(&defaults).enumerate() {
                let (text, dtype) = (Array::scalar_string(field), default.dtype());
                columns[at].push(if field.is_empty() || field == missing.as_bytes() {
                    default.element(0).ok_or_else(|| {
                        invalid_argument(format!(
                            "Field {at} is required but missing in record {record}!"
                        ))
                    })?
                } else if dtype == DType::String {
                    text
                } else {
                    let refuse = |_| {
                        invalid_argument(format!(
                            "Field {at} in record {record} is not a valid {}: {}",
                            dtype.core_name(),
                            String::from_utf8_lossy(field)
                        ))
                    };
                    data_of(&tf.string_to_number(&tf.constant(text), dtype).map_err(refuse)?)?
                });
            }
        }
        columns
            .iter()
            .map(|column| Ok(Array::from_rows(column)?.reshaped(lines[0].shape())?))
            .collect()
    };
    Ok(Value::list(
        Kernel::new(tf, "DecodeCSV", specs, decode)
            .apply(&[&lines])?
            .into_iter()
            .map(|column| tf.wrap(column)),
    ))
}
