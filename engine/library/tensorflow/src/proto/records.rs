//! TFRecord files, and `tf.io.TFRecordWriter`.

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Args, ClassDef, Files, Payload, Res, Value};

use crate::{Out, Tf, errors, files::path_of, kernel::bytes_of, raise, tf};

/// CRC-32C, masked as TensorFlow stores it.
fn checksum(bytes: &[u8]) -> [u8; 4] {
    let shift = |crc: u32, _| crc >> 1 ^ (0x82f6_3b78 * (crc & 1));
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    crc.rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}

/// The record that starts at `offset`, and the offset of the next.
pub(crate) fn record_at(file: &[u8], offset: usize) -> Out<(&[u8], usize)> {
    let read = || {
        let (length, rest) = file.get(offset..)?.split_first_chunk::<8>()?;
        let rest = rest.strip_prefix(&checksum(length))?;
        let (record, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        rest.starts_with(&checksum(record)).then_some((record, offset + record.len() + 16))
    };
    read().ok_or_else(|| raise(&errors::DATA_LOSS, format!("corrupted record at {offset}")))
}

struct Writer {
    files: Rc<Files>,
    path: String,
    /// `None` once it is closed.
    contents: RefCell<Option<Vec<u8>>>,
}

impl Payload for Writer {}

impl Writer {
    fn flush(&self) -> Res<()> {
        self.contents
            .borrow()
            .as_deref()
            .map_or(Ok(()), |bytes| self.files.put(&self.path, bytes.into()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.flush().ok();
    }
}

pub(crate) static WRITER: ClassDef = ClassDef::new(
    "tensorflow.io",
    "TFRecordWriter",
    &[&[
        tf!("__init__(self, path, !options=None)", |tf, args| {
            let path = path_of(tf, &args["path"])?;
            tf.write_bytes(&path, &[])?;
            args.object()?.attach(Writer {
                files: tf.vm.files()?,
                path,
                contents: Some(Vec::new()).into(),
            });
            Ok(Value::None)
        }),
        tf!("write(self, record)", |tf, args| {
            let (writer, record) = (args.this::<Writer>()?, bytes_of(&tf.array(&args["record"])?)?);
            let mut contents = writer.contents.borrow_mut();
            let file = contents
                .as_mut()
                .ok_or_else(|| raise(&errors::FAILED_PRECONDITION, "Writer is closed."))?;
            if file.capacity() - file.len() < record.len() + 16 {
                tf.vm.reserve((file.len() + record.len()) as u64, 1)?;
            }
            let length = (record.len() as u64).to_le_bytes();
            file.extend([&length[..], &checksum(&length), &record, &checksum(&record)].concat());
            Ok(Value::None)
        }),
        tf!("flush(self)", |_, args| Ok(args.this::<Writer>()?.flush()?.into())),
        tf!("close(self)", close),
        tf!("__enter__(self)", |_, args| Ok(args[0].clone())),
        tf!("__exit__(self, *exception)", close),
    ]],
);

fn close(_: &Tf, args: &Args) -> Out<Value> {
    let writer = args.this::<Writer>()?;
    writer.flush()?;
    writer.contents.take();
    Ok(Value::None)
}
