//! Datasets of files and their records.

use std::rc::Rc;

use tpulab_python::{Args, Member, Value};
use tpulab_tensor::{Array, DType, Shape, Spec};

use super::{Dataset, Length, Stage, Stream};
use crate::{
    Nest, Out, Tf,
    files::{local_path, matching_files, path_of},
    invalid_argument,
    kernel::text_of,
    lacks,
    proto::records::record_at,
    tf, tf_native,
};

pub(super) static READERS: &[Member] = &[
    tf!(
        "TFRecordDataset(filenames, compression_type=None, buffer_size=None, num_parallel_reads=None, name=None)",
        records
    ),
    tf!(
        "TextLineDataset(filenames, compression_type=None, buffer_size=None, num_parallel_reads=None, name=None)",
        records
    ),
];

pub(super) static METHODS: &[Member] = &[Member::Static(tf_native!(
    "list_files(file_pattern, shuffle=None, seed=None, name=None)",
    list_files
))];

fn strings(tf: &Tf, stage: Stage, inputs: Vec<Rc<Dataset>>, length: Length) -> Out<Dataset> {
    Dataset::new(
        stage,
        inputs,
        Nest::Leaf(tf.abstract_tensor(Spec::new(DType::String, Shape::scalar()))),
        length,
    )
}

/// A dataset of one path, or of several.
fn paths(tf: &Tf, given: &Value) -> Out<Dataset> {
    let paths = match tf.vm.sequence(given) {
        _ if tf.is_tensor(given) => tf.reshape_to(&tf.tensor(given)?, &[-1])?,
        listed => {
            let listed = listed
                .ok()
                .filter(|_| given.as_str().is_none())
                .unwrap_or_else(|| vec![given.clone()]);
            let texts = listed
                .iter()
                .map(|path| Ok(path_of(tf, path)?.as_bytes().into()))
                .collect::<Out<_>>()?;
            tf.constant(Array::from_strings(&[listed.len()], texts)?)
        }
    };
    Dataset::slices(tf, &Nest::Leaf(paths))
}

fn list_files(tf: &Tf, args: &Args) -> Out<Value> {
    let local_path = local_path(&args[0]);
    if tf.is_check() {
        return Ok(Dataset {
            local_path,
            ..strings(tf, Stage::Other("files"), Vec::new(), Length::Opaque)?
        }
        .into_value(tf));
    }
    let patterns = args[0].to::<Vec<Value>>().unwrap_or_else(|_| vec![args[0].clone()]);
    let patterns = patterns.iter().map(|pattern| path_of(tf, pattern)).collect::<Out<Vec<_>>>()?;
    let found = patterns
        .iter()
        .map(|pattern| matching_files(tf, pattern))
        .collect::<Out<Vec<_>>>()?
        .concat();
    if found.is_empty() {
        let patterns = patterns.join(", ");
        return Err(tf.missing_file(
            &patterns,
            invalid_argument(format!("No files matched pattern: {patterns}")),
        ));
    }
    let mut files = paths(tf, &Value::list(found.into_iter().map(Value::from)))?;
    if args.get::<Option<bool>>("shuffle")?.unwrap_or(true) {
        let (seed, length) =
            (args.get::<Option<i64>>("seed")?.map(|seed| seed as u64), files.length);
        files = Rc::new(files)
            .derive(Stage::Shuffle { buffer: u64::MAX, seed, passes: Some(0.into()) }, length)?;
    }
    Ok(Dataset { local_path, ..files }.into_value(tf))
}

/// The line that starts at `offset`, and the offset of the next.
fn line_at(file: &[u8], offset: usize) -> Out<(&[u8], usize)> {
    let line = file[offset..].split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok((line.strip_suffix(b"\r").unwrap_or(line), offset + line.len() + 1))
}

fn records(tf: &Tf, args: &Args) -> Out<Value> {
    let (files, local_path) =
        (args["filenames"].payload::<Dataset>(), local_path(&args["filenames"]));
    if tf.is_check() {
        return Ok(Dataset {
            local_path,
            ..strings(tf, Stage::Records, Vec::from_iter(files), Length::Unknown)?
        }
        .into_value(tf));
    }
    if args.get::<Option<Rc<str>>>("compression_type")?.is_some_and(|kind| !kind.is_empty()) {
        return Err(lacks(format!("the argument `compression_type` of `{}`", args.callee())));
    }
    let files = files.map_or_else(|| paths(tf, &args["filenames"]).map(Rc::new), Ok)?;
    let is_text = args.callee() == "TextLineDataset";
    let width = args
        .get::<Option<i64>>("num_parallel_reads")?
        .map_or(1, |width| usize::try_from(width).unwrap_or(super::nested::HOST_CORES));
    // The open files, each with the offset of its next record. The first has its turn.
    type Open = std::collections::VecDeque<Option<(Rc<[u8]>, usize)>>;
    let read = move |tf: &Tf, stream: &mut Stream, (open, started): &mut (Open, usize)| loop {
        let is_starting = *started < width;
        let turn = if is_starting { Some(None) } else { open.pop_front() };
        *started += usize::from(is_starting);
        let (file, offset) = match turn {
            None => return Ok(None),
            Some(Some(file)) => file,
            Some(None) => match stream.input(tf)?.as_deref() {
                Some([path]) => (tf.read_bytes(&text_of(path)?)?, 0),
                _ => {
                    *started = width;
                    continue;
                }
            },
        };
        if offset >= file.len() {
            open.push_back(None);
            continue;
        }
        let (record, next) =
            if is_text { line_at(&file, offset) } else { record_at(&file, offset) }?;
        let element = vec![Array::scalar_string(record)];
        open.push_back(Some((file, next)));
        return Ok(Some(element));
    };
    let dataset =
        Dataset { local_path, ..strings(tf, Stage::Records, vec![files], Length::Unknown)? };
    Ok(dataset
        .named(if is_text { "TextLineDatasetV2" } else { "TFRecordDatasetV2" })
        .read_by(read)
        .into_value(tf))
}
