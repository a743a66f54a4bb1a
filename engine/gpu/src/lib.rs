//! Runs training steps on a GPU, through WebGPU in a browser and wgpu's drivers elsewhere.
//!
//! ```text
//! traced step → lower → flow → compile → dispatches over one buffer → one submission a step
//!                 └→ the host's part: labels, random numbers, counters
//! ```
//!
//! [`Gpu`] is the [`Accelerator`] that an app gives to a run. Whatever goes wrong on the device,
//! the CPU carries on from the same state.

mod cause;
mod compile;
mod device;
mod executable;
mod flow;
mod journal;
mod lower;
mod residence;
mod step;
mod trainer;

use std::{cell::RefCell, rc::Rc};

use tpulab_report::{Backend, BackendChoice, BackendReport, World};
use tpulab_tensor::{Accelerator, Graph, Pending, Runtime, StepResult, Tensor};

use crate::{cause::Cause, trainer::Trainer};

pub struct Gpu {
    world: Rc<dyn World>,
    /// Taken out while it waits for the device.
    trainer: RefCell<Trainer>,
    /// Where the latest step ran. An `Err` means on the CPU.
    latest: RefCell<Option<cause::Result<()>>>,
}

impl Gpu {
    /// Asks for no adapter before a training step needs one. `world` hears of each change of backend.
    pub fn new(choice: BackendChoice, world: Rc<dyn World>) -> Gpu {
        Gpu { world, trainer: Trainer::new(choice).into(), latest: RefCell::default() }
    }

    /// `None` if nothing has been trained.
    pub fn report(&self) -> Option<BackendReport> {
        let trainer = self.trainer.borrow();
        let (backend, reason) = match self.latest.borrow().as_ref()? {
            Err(cause) => (Backend::Cpu, cause.to_string()),
            Ok(()) if trainer.is_software() => {
                (Backend::Gpu, "it was chosen, though its adapter is a software one".into())
            }
            Ok(()) if trainer.choice == BackendChoice::Gpu => {
                (Backend::Gpu, Cause::Chosen.to_string())
            }
            Ok(()) => (Backend::Gpu, "the model is large enough to gain from it".into()),
        };
        Some(BackendReport::new(backend, reason, trainer.work()))
    }

    fn note(&self, outcome: cause::Result<()>) {
        let earlier = self.latest.replace(Some(outcome.clone()));
        if earlier.as_ref() == Some(&outcome) {
            return;
        }
        let Some(report) = self.report() else { return };
        // An automatic choice of the CPU is no fallback, and an error speaks for itself.
        let is_fallback = match outcome {
            Ok(()) | Err(Cause::StepRaises | Cause::TinyModel) => false,
            Err(Cause::Lost | Cause::Failed(_) | Cause::Limit(_)) => true,
            Err(_) => self.trainer.borrow().choice == BackendChoice::Gpu,
        };
        if is_fallback {
            self.world.stderr(&format!("tpulab: training on the CPU, because {}\n", report.reason));
        }
        self.world.backend(&report);
    }
}

impl Accelerator for Gpu {
    fn submit<'a>(
        &'a self,
        rt: &'a Runtime,
        graph: &'a Graph,
        batch: &'a [Tensor],
    ) -> Pending<'a, bool> {
        Box::pin(async move {
            let mut trainer = self.trainer.take();
            let outcome = trainer.submit(rt, graph, batch).await;
            self.trainer.replace(trainer);
            let is_started = outcome.is_ok();
            self.note(outcome);
            is_started
        })
    }

    fn collect<'a>(&'a self, rt: &'a Runtime, hands_back: bool) -> Pending<'a, Vec<StepResult>> {
        Box::pin(async move {
            let mut trainer = self.trainer.take();
            let (results, setback) = trainer.collect(rt, hands_back).await;
            self.trainer.replace(trainer);
            setback.into_iter().for_each(|cause| self.note(Err(cause)));
            results
        })
    }
}
