//! A run's ragged tensor: flat values, and the places where each level's rows begin.

use std::rc::Rc;

use tpulab_python::{Payload, Value};
use tpulab_tensor::{Array, DType, Dim, Index, Shape, Spec, Tensor};

use super::RAGGED_TENSOR;
use crate::{
    Out, Tf, invalid_argument,
    kernel::{Kernel, bytes_of, data_of, int64s},
    lacks,
    ops::positions::{rank_of, usizes},
    proto,
};

/// Without splits, it is an ordinary tensor.
#[derive(Clone)]
pub(crate) struct Ragged {
    pub values: Tensor,
    /// Outermost first.
    pub splits: Vec<Tensor>,
}

impl Payload for Ragged {}

pub(crate) fn splits_of(lengths: impl IntoIterator<Item = usize>) -> Out<Array> {
    let ends = lengths.into_iter().scan(0, |end, length| {
        *end += length as i64;
        Some(*end)
    });
    int64s(std::iter::once(0).chain(ends).collect())
}

pub(super) fn lengths_of(tf: &Tf, splits: &Tensor) -> Out<Tensor> {
    let part = |start, stop| tf.slice(splits, &[Index::range(start, stop, None)]);
    Ok(tf.sub(&part(Some(1), None)?, &part(None, Some(-1))?)?)
}

/// The row of each value.
pub(super) fn row_ids(tf: &Tf, splits: &Tensor) -> Out<Tensor> {
    tf.kernel("RaggedRange", &[splits], Spec::new(DType::I64, vec![Dim::Dynamic]), |tf, splits| {
        let splits = usizes(&splits[0])?;
        tf.tabulate(&[splits.last().copied().unwrap_or(0)], &mut |at| {
            Ok(splits.partition_point(|&start| start <= at[0]).saturating_sub(1))
        })
    })
}

pub(crate) fn unpacked_row(tf: &Tf, packed: &Tensor, spec: Spec) -> Out<Tensor> {
    tf.kernel("RaggedTensorFromVariant", &[packed], spec, |_, packed| {
        proto::tensor::decode(&bytes_of(&packed[0])?)
    })
}

impl Ragged {
    pub(crate) fn of(value: &Value) -> Option<Rc<Ragged>> {
        value.payload()
    }

    pub(super) fn or_dense(tf: &Tf, value: &Value) -> Out<Ragged> {
        Ragged::of(value).map_or_else(
            || Ok(Ragged { values: tf.tensor(value)?, splits: Vec::new() }),
            |ragged| Ok((*ragged).clone()),
        )
    }

    pub(crate) fn into_value(self, tf: &Tf) -> Value {
        if self.splits.is_empty() {
            tf.wrap(self.values)
        } else {
            tf.vm.object(&RAGGED_TENSOR, self)
        }
    }

    pub(crate) fn with_values(&self, values: Tensor) -> Ragged {
        Ragged { values, splits: self.splits.clone() }
    }

    /// This, with its rows grouped into those of a new outermost level.
    pub(crate) fn grouped(mut self, splits: Tensor) -> Ragged {
        self.splits.insert(0, splits);
        self
    }

    /// Without its outermost level.
    pub(super) fn inner(&self) -> Ragged {
        Ragged {
            values: self.values.clone(),
            splits: self.splits.iter().skip(1).cloned().collect(),
        }
    }

    pub(super) fn shape(&self) -> Shape {
        let Some(outer) = self.splits.first() else { return self.values.shape().clone() };
        let levels = [
            vec![outer.shape().dim(0).plus(Dim::Known(-1))],
            vec![Dim::Dynamic; self.splits.len()],
        ]
        .concat();
        crate::kernel::dynamic(&crate::ops::recorded::spliced(self.values.shape(), 0, 1, &levels))
    }

    pub(super) fn check_scope(&self, tf: &Tf) -> Out<()> {
        if tf.is_in_scope(&self.values) {
            Ok(())
        } else {
            Err(lacks("a ragged tensor as the result of a graph"))
        }
    }

    pub(super) fn rows(&self, tf: &Tf) -> Out<Vec<Ragged>> {
        self.check_scope(tf)?;
        let Some(outer) = self.splits.first() else {
            return Ok(tf
                .unstack(&self.values, 0, None)?
                .into_iter()
                .map(|row| self.with_values(row))
                .collect());
        };
        let inner = self.inner();
        usizes(&data_of(outer)?)?
            .windows(2)
            .map(|ends| inner.between(tf, ends[0], ends[1]))
            .collect()
    }

    /// Its rows from `start` up to `stop`.
    pub(super) fn between(&self, tf: &Tf, mut start: usize, mut stop: usize) -> Out<Ragged> {
        let mut splits = Vec::new();
        for level in &self.splits {
            let all = usizes(&data_of(level)?)?;
            let kept =
                all.get(start..=stop).ok_or_else(|| invalid_argument("Invalid row splits"))?;
            splits.push(
                tf.constant(splits_of(
                    kept.windows(2).map(|ends| ends[1].saturating_sub(ends[0])),
                )?),
            );
            (start, stop) = (all[start], all[stop]);
        }
        Ok(Ragged {
            values: tf.slice(
                &self.values,
                &[Index::range(Some(start as i64), Some(stop as i64), None)],
            )?,
            splits,
        })
    }

    /// The rows of all parts, one after another.
    pub(super) fn joined(tf: &Tf, parts: &[Ragged]) -> Out<Ragged> {
        let levels = parts.iter().map(|part| part.splits.len()).max().unwrap_or(0);
        let parts = parts.iter().map(|part| part.deepened(tf, levels)).collect::<Out<Vec<_>>>()?;
        let level = |level: usize| {
            let lengths = parts
                .iter()
                .map(|part| lengths_of(tf, &part.splits[level]))
                .collect::<Out<Vec<_>>>()?;
            Ok(tf.pad(&tf.cumsum(&tf.concat(&lengths, 0)?, 0, false, false)?, &[(1, 0)], None)?)
        };
        let values = tf.concat(&Vec::from_iter(parts.iter().map(|part| part.values.clone())), 0)?;
        Ok(Ragged { values, splits: (0..levels).map(level).collect::<Out<_>>()? })
    }

    /// With leading axes of its values turned into levels, until it has so many.
    pub(super) fn deepened(&self, tf: &Tf, levels: usize) -> Out<Ragged> {
        let mut deeper = self.clone();
        while deeper.splits.len() < levels {
            let sizes = deeper.values.shape().to_usizes().unwrap_or_default();
            let &[rows, length, ref rest @ ..] = &sizes[..] else {
                return Err(lacks("ragged tensors of different ranks together"));
            };
            deeper.splits.push(tf.constant(splits_of(vec![length; tf.allot(&[rows])?])?));
            deeper.values = tf.reshape_to(
                &deeper.values,
                &Vec::from_iter(
                    [&(rows * length)].into_iter().chain(rest).map(|&size| size as i64),
                ),
            )?;
        }
        Ok(deeper)
    }

    /// The tensor that has these rows.
    pub(super) fn stacked(tf: &Tf, rows: &[Ragged]) -> Out<Ragged> {
        if rows.iter().all(|row| row.shape().rank() == Some(0)) {
            return Ok(Ragged {
                values: tf.stack(&Vec::from_iter(rows.iter().map(|row| row.values.clone())), 0)?,
                splits: Vec::new(),
            });
        }
        let length = |row: &Ragged| Some(row.shape().dim(0).known()? as usize);
        let lengths = rows
            .iter()
            .map(length)
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| lacks("stacking rows whose lengths are not static"))?;
        Ok(Ragged::joined(tf, rows)?.grouped(tf.constant(splits_of(lengths)?)))
    }

    /// Dense, with each level as long as `sizes` says or else as its longest row.
    pub(super) fn padded(&self, tf: &Tf, filler: &Tensor, sizes: &[Option<usize>]) -> Out<Tensor> {
        self.check_scope(tf)?;
        let mut dense = self.values.clone();
        for (level, splits) in self.splits.iter().enumerate().rev() {
            let size = |axis: usize| sizes.get(axis).copied().flatten();
            let (rows, width) = (size(0).filter(|_| level == 0), size(level + 1));
            let shape = vec![
                rows.map_or(splits.shape().dim(0).plus(Dim::Known(-1)), Dim::from),
                width.map_or(Dim::Dynamic, Dim::from),
            ];
            let members = tf.kernel(
                "RaggedTensorToTensor",
                &[splits],
                Spec::new(DType::I64, shape),
                move |tf, splits| {
                    let splits = usizes(&splits[0])?;
                    let longest = splits
                        .windows(2)
                        .map(|ends| ends[1].saturating_sub(ends[0]))
                        .max()
                        .unwrap_or(0);
                    let spare = splits.last().copied().unwrap_or(0);
                    tf.tabulate(
                        &[rows.unwrap_or(splits.len().saturating_sub(1)), width.unwrap_or(longest)],
                        &mut |index| {
                            Ok(splits
                                .get(index[0]..index[0] + 2)
                                .map(|ends| (ends[0] + index[1], ends[1]))
                                .filter(|(at, end)| at < end)
                                .map_or(spare, |(at, _)| at))
                        },
                    )
                },
            )?;
            let amounts =
                Vec::from_iter((0..rank_of(&dense)?).map(|axis| (0, i64::from(axis == 0))));
            dense = tf.gather(&tf.pad(&dense, &amounts, Some(filler))?, &members, 0)?;
        }
        Ok(dense)
    }

    /// Each row packed into a string, and the spec of one row.
    pub(crate) fn packed_rows(&self, tf: &Tf) -> Out<(Tensor, Spec)> {
        let [splits] = &self.splits[..] else {
            return Err(lacks("a dataset of tensors with several ragged axes"));
        };
        let spec = Spec::new(DType::String, vec![self.shape().dim(0)]);
        let packed =
            tf.kernel("RaggedTensorToVariant", &[&self.values, splits], spec, |tf, parts| {
                let rows = Ragged {
                    values: tf.constant(parts[0].clone()),
                    splits: vec![tf.constant(parts[1].clone())],
                }
                .rows(tf)?;
                let pack = |row: &Ragged| Ok(proto::tensor::encode(&data_of(&row.values)?)?.into());
                Ok(Array::from_strings(&[rows.len()], rows.iter().map(pack).collect::<Out<_>>()?)?)
            })?;
        Ok((packed, tf.with_batch(&self.values, Dim::Dynamic).spec().clone()))
    }

    pub(crate) fn from_packed_rows(tf: &Tf, packed: &Tensor, row: &Spec) -> Out<Ragged> {
        if packed.rank() != Some(1) {
            return Err(lacks("a batch of ragged batches"));
        }
        let specs = vec![
            row.clone(),
            Spec::new(DType::I64, vec![packed.shape().dim(0).plus(Dim::Known(1))]),
        ];
        let unpack = |tf: &Tf, packed: &[Array]| {
            let rows = packed[0]
                .strings()?
                .iter()
                .map(|row| proto::tensor::decode(row))
                .collect::<Out<Vec<_>>>()?;
            let splits =
                splits_of(rows.iter().map(|row| row.shape().first().copied().unwrap_or(0)))?;
            Ok(vec![
                data_of(
                    &tf.concat(&Vec::from_iter(rows.into_iter().map(|row| tf.constant(row))), 0)?,
                )?,
                splits,
            ])
        };
        let mut parts =
            Kernel::new(tf, "RaggedTensorFromVariant", specs, unpack).apply(&[packed])?;
        Ok(Ragged { splits: parts.split_off(1), values: parts.remove(0) })
    }
}
