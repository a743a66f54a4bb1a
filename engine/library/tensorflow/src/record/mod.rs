//! Keeps the record of a run: its strategies, variables, batch splits, steps and compilations.
//! A check keeps none.

mod steps;
mod training;

use std::{cell::RefCell, rc::Rc};

use tpulab_events::{Scope, Strategy, StrategyKind, VariableFacts};
use tpulab_python::Span;
use tpulab_report::{
    BatchSplit, Device, DeviceRecord, Location, Place, Record, StrategyRecord, TensorRecord,
    VariableRecord,
};
use tpulab_target::Target;
use tpulab_tensor::Spec;

pub use self::training::Training;
use crate::Tf;

const MOST_STRATEGIES: usize = 32;
const MOST_VARIABLES: usize = 512;
const MOST_SPLITS: usize = 64;

#[derive(Default)]
pub struct Recorder {
    notes: RefCell<Notes>,
    trainings: RefCell<Vec<Training>>,
}

/// Each place in `record` is one that [`unlocated`] made, until the run ends.
#[derive(Default)]
struct Notes {
    record: Record,
    /// One for each in the record.
    strategies: Vec<Rc<Strategy>>,
    steps: Vec<steps::Known>,
}

/// Holds a span's offsets as the columns of line 0. Only the engine can tell their lines.
fn unlocated(span: Span) -> Option<Place> {
    (span.end > 0).then(|| Place::new(None, Location::new((0, span.start), (0, span.end))))
}

fn device_of(scope: &Scope) -> Device {
    if scope.is_tpu() { Device::Tpu } else { Device::Host }
}

fn tensor_record(spec: &Spec) -> TensorRecord {
    let mut record = TensorRecord::default();
    record.dtype = spec.dtype.map_or("", |dtype| dtype.name()).into();
    record.shape =
        spec.shape.dims().map(|dims| dims.iter().map(|dim| Some(dim.known()? as u64)).collect());
    record
}

/// Adds `item` to a list that has room for `most`, and gives its position.
fn add<T>(list: &mut Vec<T>, most: usize, is_partial: &mut bool, item: T) -> Option<usize> {
    if list.len() >= most {
        *is_partial = true;
        return None;
    }
    list.push(item);
    Some(list.len() - 1)
}

impl Recorder {
    /// All but the findings, which the ledger holds.
    pub fn finish(&self, target: &Target, locate: &dyn Fn(Span) -> Place) -> Record {
        let mut record = self.notes.take().record;
        let on_tpu = record.strategies.iter().find(|strategy| strategy.device == Device::Tpu);
        record.devices = devices(target, on_tpu.and_then(|strategy| strategy.place.as_ref()));
        let steps = record.steps.iter_mut().flat_map(|step| {
            let ops = step.ops.iter_mut().chain(&mut step.gradient_sums).map(|op| &mut op.place);
            let parts = step.memory.iter_mut().flat_map(|memory| &mut memory.parts);
            ops.chain(parts.map(|part| &mut part.place)).chain([&mut step.place])
        });
        let places = steps
            .chain(record.devices.iter_mut().map(|it| &mut it.place))
            .chain(record.strategies.iter_mut().map(|it| &mut it.place))
            .chain(record.variables.iter_mut().map(|it| &mut it.place))
            .chain(record.splits.iter_mut().map(|it| &mut it.place))
            .chain(record.compilations.iter_mut().map(|it| &mut it.place));
        for place in places.flatten() {
            *place = locate(Span { start: place.location.column, end: place.location.end_column });
        }
        record
    }

    /// A global batch has been dealt out in these `shares`, by the code at `span`.
    pub(crate) fn note_split(&self, span: Span, shares: Vec<u64>) {
        let (record, place) = (&mut self.notes.borrow_mut().record, unlocated(span));
        if let Some(same) =
            record.splits.iter_mut().find(|it| it.per_replica == shares && it.place == place)
        {
            same.batches += 1;
            return;
        }
        let mut split = BatchSplit::default();
        (split.global, split.batches, split.place) = (shares.iter().sum(), 1, place);
        split.per_replica = shares;
        add(&mut record.splits, MOST_SPLITS, &mut record.is_partial, split);
    }
}

fn devices(target: &Target, first_used_at: Option<&Place>) -> Vec<DeviceRecord> {
    let mut host = DeviceRecord::default();
    host.name = "/device:CPU:0".into();
    let core = |index: usize| {
        let mut core = DeviceRecord::default();
        (core.name, core.kind, core.replica) =
            (format!("/device:TPU:{index}"), Device::Tpu, Some(index as u32));
        (core.memory_bytes, core.place) = (Some(target.tpu.core_bytes()), first_used_at.cloned());
        core
    };
    let cores = if target.platform.has_tpu() { target.tpu.replicas() } else { 0 };
    [host].into_iter().chain((0..cores).map(core)).collect()
}

impl Tf {
    pub(crate) fn note_strategy(&self, scope: &Scope) {
        let Some(strategy) = scope.strategy().filter(|_| !self.is_check()) else { return };
        let Notes { record, strategies, .. } =
            &mut *self.machine.ledger.recorder.notes.borrow_mut();
        let mut item = StrategyRecord::default();
        item.class = match strategy.kind {
            StrategyKind::Tpu => "TPUStrategy",
            StrategyKind::Mirrored => "MirroredStrategy",
            StrategyKind::OneDevice => "OneDeviceStrategy",
        }
        .into();
        (item.device, item.replicas) = (device_of(scope), strategy.replicas as u32);
        item.place = unlocated(strategy.made_at);
        if add(&mut record.strategies, MOST_STRATEGIES, &mut record.is_partial, item).is_some() {
            strategies.push(strategy.clone());
        }
    }

    pub(crate) fn note_variable(&self, facts: &VariableFacts, path: &str) {
        let Some(variable) = facts.variable.as_ref().filter(|_| !self.is_check()) else { return };
        let Notes { record, strategies, .. } =
            &mut *self.machine.ledger.recorder.notes.borrow_mut();
        let strategy = facts.scope.strategy();
        let position =
            strategy.and_then(|own| strategies.iter().position(|it| Rc::ptr_eq(it, own)));
        let mut item = VariableRecord::default();
        (item.name, item.owner) = (path.chars().take(200).collect(), facts.owner.class.to_string());
        (item.tensor, item.trainable) = (tensor_record(variable.spec()), variable.trainable());
        (item.scope, item.device) = (position.map(|it| it as u32), device_of(&facts.scope));
        item.copies = strategy.map_or(1, |strategy| strategy.replicas as u32);
        item.place = unlocated(facts.owner.made_at);
        add(&mut record.variables, MOST_VARIABLES, &mut record.is_partial, item);
    }
}
