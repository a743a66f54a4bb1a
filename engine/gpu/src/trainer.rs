//! Chooses the backend of each training step, and falls back to the CPU without losing a step.

use std::rc::Rc;

use tpulab_report::{BackendChoice, GpuWork};
use tpulab_tensor::{Graph, Runtime, StepResult, Tensor};

use crate::{
    cause::{Cause, Result},
    device::Device,
    lower::lower,
    residence::Residence,
    step::Step,
};

/// With fewer multiply-adds in a step, the automatic choice is the CPU. This is about a
/// millisecond of its work, which is what sending a step to a device is assumed to cost.
const TINY_MODEL: u64 = 16 << 20;
/// Each shape of batch is compiled by itself, which does not pay if they keep changing.
const MOST_SHAPES: usize = 8;
/// How many graphs keep their compiled steps, for programs that train several models in turn.
const REMEMBERED_GRAPHS: usize = 4;

struct Remembered {
    graph: Graph,
    steps: Vec<Rc<Step>>,
    refusal: Option<Cause>,
}

#[derive(Default)]
pub struct Trainer {
    pub choice: BackendChoice,
    /// `None` until it is first needed.
    device: Option<Device>,
    /// Why no more steps can run on the device.
    outage: Option<Cause>,
    /// The latest is last.
    graphs: Vec<Remembered>,
    residence: Option<Residence>,
    finished: Vec<StepResult>,
    /// Why the CPU has repeated steps that the device had begun.
    setback: Option<Cause>,
}

impl Trainer {
    pub fn new(choice: BackendChoice) -> Trainer {
        Trainer { choice, ..Trainer::default() }
    }

    pub fn work(&self) -> GpuWork {
        self.device.as_ref().map(|device| device.work).unwrap_or_default()
    }

    pub fn is_software(&self) -> bool {
        self.device.as_ref().is_some_and(|device| device.is_software)
    }

    /// Starts a step, or brings the variables back so that the CPU can run it.
    pub async fn submit(&mut self, rt: &Runtime, graph: &Graph, batch: &[Tensor]) -> Result<()> {
        let known = self.graphs.iter().position(|it| it.graph.is(graph));
        let new = || Remembered { graph: graph.clone(), steps: Vec::new(), refusal: None };
        let mut remembered = known.map_or_else(new, |at| self.graphs.remove(at));
        let result = self.start(rt, &mut remembered, batch).await;
        if let Err(cause) = &result {
            self.read_back(rt, true).await;
            // An error belongs to its batch, not to the model.
            remembered.refusal = Some(cause.clone()).filter(|it| *it != Cause::StepRaises);
        }
        self.graphs.push(remembered);
        self.graphs.drain(..self.graphs.len().saturating_sub(REMEMBERED_GRAPHS));
        result
    }

    /// The results of the submitted steps, and why the CPU had to repeat them, if it had.
    pub async fn collect(
        &mut self,
        rt: &Runtime,
        hands_back: bool,
    ) -> (Vec<StepResult>, Option<Cause>) {
        let is_overdue = self.residence.as_ref().is_some_and(Residence::is_overdue);
        self.read_back(rt, hands_back || is_overdue).await;
        (std::mem::take(&mut self.finished), self.setback.take())
    }

    async fn start(
        &mut self,
        rt: &Runtime,
        known: &mut Remembered,
        batch: &[Tensor],
    ) -> Result<()> {
        if let Some(residence) = &self.residence {
            let moves = !residence.step.takes(&known.graph, batch);
            if moves || residence.is_full() {
                self.read_back(rt, moves).await;
            }
        }
        if let Some(cause) =
            [&known.refusal, &self.outage, &self.setback].into_iter().flatten().next()
        {
            return Err(cause.clone());
        }
        if self.residence.is_none() {
            let step = self.step_for(rt, known, batch).await?;
            self.residence = Some(Residence::begin(self.device().await?, step)?);
        }
        let (residence, device) =
            self.residence.as_mut().zip(self.device.as_mut()).ok_or(Cause::Lost)?;
        residence.start(device, rt, batch)
    }

    async fn device(&mut self) -> Result<&mut Device> {
        let device = match self.device.take() {
            Some(device) => device,
            None => (Device::open(self.choice == BackendChoice::Gpu).await)
                .inspect_err(|cause| self.outage = Some(cause.clone()))?,
        };
        Ok(self.device.insert(device))
    }

    async fn step_for(
        &mut self,
        rt: &Runtime,
        known: &mut Remembered,
        batch: &[Tensor],
    ) -> Result<Rc<Step>> {
        if let Some(step) = known.steps.iter().find(|step| step.takes(&known.graph, batch)) {
            return Ok(step.clone());
        }
        match self.choice {
            BackendChoice::Cpu => return Err(Cause::Chosen),
            BackendChoice::Gpu => _ = self.device().await?,
            // Asking for an adapter takes longer than seeing that none is needed.
            BackendChoice::Auto => {}
        }
        if known.steps.len() == MOST_SHAPES {
            return Err(Cause::Limit(format!("the batches have more than {MOST_SHAPES} shapes")));
        }
        let lowered = rt.budget().free_of_charge(|| lower(rt, &known.graph, batch)).0?;
        let is_tiny = known.steps.is_empty() && lowered.flow.multiply_adds < TINY_MODEL;
        if is_tiny && self.choice == BackendChoice::Auto {
            return Err(Cause::TinyModel);
        }
        let step = Step::new(self.device().await?, rt, (&known.graph, batch), lowered).await?;
        let step = Rc::new(step);
        known.steps.push(step.clone());
        Ok(step)
    }

    async fn read_back(&mut self, rt: &Runtime, with_variables: bool) {
        let Some((mut residence, device)) = self.residence.take().zip(self.device.as_mut()) else {
            return;
        };
        match residence.read_back(device, rt, with_variables).await {
            Ok(outputs) => {
                self.finished.extend(outputs.into_iter().map(Ok));
                self.residence = (!with_variables).then_some(residence);
            }
            Err(cause) => {
                self.finished.extend(residence.recover(rt));
                self.outage = Some(cause.clone()).filter(|it| *it != Cause::StepRaises);
                self.setback = Some(cause);
            }
        }
    }
}
