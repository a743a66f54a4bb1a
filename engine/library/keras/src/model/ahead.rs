//! Offers the steps of a pass to the run's accelerator. Where nothing can look at the variables
//! between steps, it keeps them and runs a few steps ahead of the loop.

use std::{collections::VecDeque, rc::Rc};

use tpulab_events::Method;
use tpulab_python::Value;
use tpulab_tensor::{Accelerator, STEPS_AHEAD, Tensor};
use tpulab_tensorflow::{Out, Tf, lost};

use super::replay::Step;

enum Queued {
    Outputs(Vec<Tensor>),
    /// A batch that the accelerator left to the CPU.
    Declined(Vec<Tensor>),
    EndOfData,
}

pub(super) struct Ahead {
    accelerator: Option<Rc<dyn Accelerator>>,
    /// The program may run between any two steps.
    is_watched: bool,
    queue: VecDeque<Out<Queued>>,
}

impl Ahead {
    pub(super) fn new(tf: &Tf, step: &Step, is_watched: bool) -> Ahead {
        let traced = step.traced.as_ref().filter(|_| step.method == Method::Fit);
        let accelerator = tf.accelerator().filter(|_| traced.is_some());
        let is_seen = traced.is_some_and(|traced| step.batches.dataset.may_see(&traced.graph));
        Ahead { accelerator, is_watched: is_watched || is_seen, queue: VecDeque::new() }
    }

    /// Whether the loop has caught up with the batches that were fetched.
    pub(super) fn is_level(&self) -> bool {
        self.queue.is_empty()
    }

    /// As [`Step::replay`]. The loop will ask for the `wanted` steps, or for all, if the data lasts.
    pub(super) async fn replay(
        &mut self,
        tf: &Tf,
        step: &mut Step,
        wanted: Option<u64>,
    ) -> Out<Option<Value>> {
        let Some(accelerator) = self.accelerator.clone() else { return step.replay(tf).await };
        if self.is_level() {
            let count = step.batches.count().filter(|_| tf.has_keras3());
            let unread = count.map(|count| count.saturating_sub(step.batches.position));
            let bounds = [wanted, unread, self.is_watched.then_some(1)];
            let left = bounds.into_iter().flatten().min().unwrap_or(u64::MAX);
            self.submit(tf, &*accelerator, step, left.max(1)).await;
        }
        match self.queue.pop_front().ok_or_else(lost)?? {
            Queued::Outputs(outputs) => step.traced.as_ref().ok_or_else(lost)?.pack(tf, outputs),
            Queued::Declined(batch) => step.run(tf, batch).await,
            Queued::EndOfData => return Ok(None),
        }
        .map(Some)
    }

    async fn submit(&mut self, tf: &Tf, accelerator: &dyn Accelerator, step: &mut Step, left: u64) {
        let mut interruption = None;
        for _ in 0..left.min(STEPS_AHEAD as u64) {
            interruption = Some(match (step.fetch(tf).await, &step.traced) {
                (Ok(Some(batch)), Some(it)) if accelerator.submit(tf, &it.graph, &batch).await => {
                    continue;
                }
                (fetched, _) => {
                    fetched.map(|batch| batch.map_or(Queued::EndOfData, Queued::Declined))
                }
            });
            break;
        }
        let hands_back = interruption.is_some() || left <= STEPS_AHEAD as u64;
        let results = accelerator.collect(tf, hands_back).await;
        self.queue.extend(results.into_iter().map(|outputs| Ok(Queued::Outputs(outputs?))));
        self.queue.extend(interruption);
    }

    /// Brings the variables back, however the pass ended.
    pub(super) async fn finish(self, tf: &Tf) {
        if let Some(accelerator) = self.accelerator {
            accelerator.collect(tf, true).await;
        }
    }
}
