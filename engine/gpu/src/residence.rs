//! A stretch of training during which the variables live on the device.

use std::rc::Rc;

use tpulab_tensor::{Runtime, STEPS_AHEAD, StepResult, Tensor};

use crate::{
    cause::{Cause, Result},
    device::Device,
    journal::{Journal, Snapshot},
    lower::device_floats,
    step::Step,
};

pub struct Residence {
    pub step: Rc<Step>,
    /// The bank that the next step reads.
    bank: usize,
    journal: Journal,
    /// For each step that has not been read back, the outputs that the host computed.
    unread: Vec<Vec<Tensor>>,
    /// The latest step. It waits for the next, so that a copy of the variables can join it.
    unsent: Option<wgpu::CommandEncoder>,
}

impl Residence {
    pub fn begin(device: &mut Device, step: Rc<Step>) -> Result<Residence> {
        let addresses = &step.executable.layout.variables;
        for (variable, address) in step.lowered.device_variables.iter().zip(addresses) {
            let value = variable.value().ok_or(Cause::StepRaises)?;
            let elements = device_floats(&value)?;
            device.watch(|device| step.executable.write(device, address[0], &elements));
        }
        let (journal, unread, unsent) = Default::default();
        Ok(Residence { step, bank: 0, journal, unread, unsent })
    }

    pub fn is_full(&self) -> bool {
        self.unread.len() == STEPS_AHEAD
    }

    pub fn is_overdue(&self) -> bool {
        self.journal.is_long()
    }

    /// Starts a step. If this fails, nothing has changed.
    pub fn start(&mut self, device: &mut Device, rt: &Runtime, batch: &[Tensor]) -> Result<()> {
        let before = Snapshot::take(rt, &self.step.lowered.host_variables);
        let (fed, outputs) = match self.step.prepare(rt, batch) {
            Ok(prepared) => prepared,
            Err(cause) => {
                before.restore(rt);
                return Err(cause);
            }
        };
        device.watch(|device| {
            self.send(device);
            self.step.executable.write(device, 0, &fed);
            self.unsent = Some(self.step.executable.encode(device, self.bank, self.unread.len()));
        });
        device.work.steps += 1;
        self.bank = 1 - self.bank;
        self.journal.push(before, batch);
        self.unread.push(outputs);
        Ok(())
    }

    fn send(&mut self, device: &mut Device) {
        if let Some(commands) = self.unsent.take() {
            device.queue.submit([commands.finish()]);
            device.work.submissions += 1;
        }
    }

    /// The outputs of the unread steps. After `with_variables`, the residence is over.
    pub async fn read_back(
        &mut self,
        device: &mut Device,
        rt: &Runtime,
        with_variables: bool,
    ) -> Result<Vec<Vec<Tensor>>> {
        let (step, turns) = (self.step.clone(), self.unread.len());
        let (executable, each) = (&step.executable, step.executable.output_count());
        let bank = executable.layout.banks[self.bank].clone();
        device.watch(|device| {
            if with_variables {
                let new = || device.raw.create_command_encoder(&Default::default());
                executable.copy_out(self.unsent.get_or_insert_with(new), &bank, turns);
            }
            self.send(device);
        });
        let count =
            turns * each + if with_variables { (bank.end - bank.start) as usize } else { 0 };
        let read = device.read_back(&executable.results, count.max(1)).await?;
        let outputs = (self.unread.iter().enumerate())
            .map(|(turn, on_host)| step.outputs(rt, on_host, &read[turn * each..][..each]))
            .collect::<Result<_>>()?;
        if with_variables {
            step.set_variables(&read[turns * each..])?;
        }
        self.unread.clear();
        Ok(outputs)
    }

    /// Repeats on the CPU what only the device knew, and gives the outputs of the unread steps.
    pub fn recover(self, rt: &Runtime) -> Vec<StepResult> {
        let already_read = self.journal.steps() - self.unread.len();
        let mut results = self.journal.repeat(rt, &self.step.graph);
        let is_kept = |at: usize| at >= already_read || results[at].is_err();
        let first = (0..results.len()).find(|&at| is_kept(at)).unwrap_or(results.len());
        results.split_off(first)
    }
}
