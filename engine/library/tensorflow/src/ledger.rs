//! What an evaluation has learnt. It outlives the evaluation and never rolls back: a finding in
//! an arm that is undone still counts.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    rc::Rc,
};

use tpulab_events::Verdict;
use tpulab_python::Cause;
use tpulab_report::Device;

#[derive(Default)]
pub struct Ledger {
    verdicts: RefCell<Vec<Verdict>>,
    unfollowed: RefCell<Vec<Rc<Cause>>>,
    /// Where each training runs, and whether that is in doubt.
    trainings: RefCell<Vec<(Option<Device>, bool)>>,
    /// The offset of the last top-level code that had to do with a resolver.
    pub last_resolver_use: Cell<u32>,
    /// A resolver worked, and the program has a fallback for when it does not.
    pub has_untried_fallback: Cell<bool>,
    /// The rules whose exceptions a run has raised.
    pub raised: RefCell<BTreeSet<&'static str>>,
    pub recorder: crate::record::Recorder,
}

impl Ledger {
    /// Keeps one verdict of a rule for each place or cause: the first of the most severe.
    pub fn record(&self, verdict: Verdict) {
        let mut verdicts = self.verdicts.borrow_mut();
        let repeats = |earlier: &&mut Verdict| {
            earlier.rule == verdict.rule
                && (earlier.span == verdict.span
                    || earlier.cause.is_some() && earlier.cause == verdict.cause)
        };
        match verdicts.iter_mut().find(repeats) {
            Some(earlier) if earlier.severity < verdict.severity => *earlier = verdict,
            Some(_) => {}
            None => verdicts.push(verdict),
        }
    }

    /// Notes that something unknown hid a model, a dataset or a strategy.
    pub(crate) fn not_followed(&self, cause: Rc<Cause>) {
        let mut unfollowed = self.unfollowed.borrow_mut();
        if unfollowed.iter().all(|known| known.message != cause.message) {
            unfollowed.push(cause);
        }
    }

    pub(crate) fn training(&self, device: Option<Device>, is_doubtful: bool) {
        self.trainings.borrow_mut().push((device, is_doubtful));
    }

    pub fn take_verdicts(&self) -> Vec<Verdict> {
        self.verdicts.take()
    }

    pub fn take_unfollowed(&self) -> Vec<Rc<Cause>> {
        self.unfollowed.take()
    }

    /// The TPU if some training certainly runs there; else the place that all agree on.
    pub fn trains_on(&self) -> Option<Device> {
        let trainings = self.trainings.borrow();
        if trainings.contains(&(Some(Device::Tpu), false)) {
            return Some(Device::Tpu);
        }
        trainings.iter().map(|(device, _)| *device).reduce(|a, b| a.filter(|_| a == b))?
    }
}
