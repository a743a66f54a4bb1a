//! The bytes of a saved model: tpulab's own format, whatever the file's extension.
//!
//! After the magic number come a text and a list of groups of arrays. Numbers are little-endian, and
//! each text or list starts with its length.

use std::rc::Rc;

use tpulab_tensor::{Array, DType};
use tpulab_tensorflow::{Fault, Out, lacks};

const MAGIC: &[u8] = b"tpulab keras 1\n";

/// The values of the variables of one layer, or of an optimizer.
pub(super) struct Group {
    pub(super) name: Rc<str>,
    pub(super) values: Vec<Array>,
}

pub(super) struct Archive {
    /// JSON; empty in a file of weights alone.
    pub(super) config: String,
    pub(super) layers: Vec<Group>,
    pub(super) optimizer: Group,
}

struct Writer(Vec<u8>);

impl Writer {
    fn count(&mut self, count: usize) {
        self.0.extend((count as u64).to_le_bytes());
    }

    fn text(&mut self, text: &[u8]) {
        self.count(text.len());
        self.0.extend(text);
    }

    fn group(&mut self, group: &Group) -> Out<()> {
        self.text(group.name.as_bytes());
        self.count(group.values.len());
        for array in &group.values {
            self.text(array.dtype().name().as_bytes());
            self.count(array.rank());
            array.shape().iter().for_each(|&size| self.count(size));
            match array.dtype() {
                DType::String => return Err(lacks("saving a variable of strings")),
                DType::F32 => {
                    array.f32s()?.iter().for_each(|value| self.0.extend(value.to_le_bytes()))
                }
                _ => {
                    array.to_f64_vec()?.iter().for_each(|value| self.0.extend(value.to_le_bytes()))
                }
            }
        }
        Ok(())
    }
}

struct Reader<'a>(&'a [u8]);

fn foreign() -> Fault {
    lacks("reading a model or weights that tpulab did not save")
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Out<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(foreign)
    }

    fn numbers<const N: usize>(
        &mut self,
        count: usize,
    ) -> Out<impl Iterator<Item = [u8; N]> + use<'a, N>> {
        Ok(self.take(count.checked_mul(N).ok_or_else(foreign)?)?.as_chunks().0.iter().copied())
    }

    fn count(&mut self) -> Out<usize> {
        self.numbers(1)?
            .next()
            .and_then(|bytes| u64::from_le_bytes(bytes).try_into().ok())
            .ok_or_else(foreign)
    }

    fn text(&mut self) -> Out<&'a str> {
        let length = self.count()?;
        str::from_utf8(self.take(length)?).map_err(|_| foreign())
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Out<T>) -> Out<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    fn array(&mut self) -> Out<Array> {
        let (dtype, shape) =
            (DType::parse(self.text()?).ok_or_else(foreign)?, self.list(Self::count)?);
        let count = shape
            .iter()
            .try_fold(1_usize, |count, &size| count.checked_mul(size))
            .ok_or_else(foreign)?;
        Ok(match dtype {
            DType::String => return Err(foreign()),
            DType::F32 => {
                Array::from_f32(&shape, self.numbers(count)?.map(f32::from_le_bytes).collect())?
            }
            _ => Array::from_f64(
                dtype,
                &shape,
                self.numbers(count)?.map(f64::from_le_bytes).collect(),
            )?,
        })
    }

    fn group(&mut self) -> Out<Group> {
        Ok(Group { name: self.text()?.into(), values: self.list(Self::array)? })
    }
}

impl Archive {
    pub(super) fn to_bytes(&self) -> Out<Rc<[u8]>> {
        let mut writer = Writer(MAGIC.to_vec());
        writer.text(self.config.as_bytes());
        writer.count(self.layers.len());
        self.layers.iter().chain([&self.optimizer]).try_for_each(|group| writer.group(group))?;
        Ok(writer.0.into())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Out<Archive> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or_else(foreign)?);
        Ok(Archive {
            config: reader.text()?.into(),
            layers: reader.list(Reader::group)?,
            optimizer: reader.group()?,
        })
    }
}
