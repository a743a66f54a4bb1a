//! The seam to a device that runs training steps and keeps their variables between them.

use std::pin::Pin;
use std::rc::Rc;

use crate::{Graph, Result, Runtime, Tensor};

/// How many steps a loop may submit before it collects them.
pub const STEPS_AHEAD: usize = 8;

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// What [`Runtime::call`] would have given.
pub type StepResult = Result<Vec<Tensor>>;

/// From a step that it accepts until it hands the variables back, their values on the host are
/// stale, and nothing else may read or write them.
pub trait Accelerator {
    /// Starts a step. If it declines, it has handed the variables back, and the caller runs the step.
    fn submit<'a>(
        &'a self,
        rt: &'a Runtime,
        graph: &'a Graph,
        batch: &'a [Tensor],
    ) -> Pending<'a, bool>;

    /// The results of the steps accepted since the last call, up to the first that failed.
    fn collect<'a>(&'a self, rt: &'a Runtime, hands_back: bool) -> Pending<'a, Vec<StepResult>>;
}

impl Runtime {
    pub fn accelerator(&self) -> Option<Rc<dyn Accelerator>> {
        self.0.accelerator.borrow().clone().filter(|_| crate::CAN_RUN)
    }

    pub fn set_accelerator(&self, accelerator: Option<Rc<dyn Accelerator>>) {
        self.0.accelerator.replace(accelerator);
    }
}
