//! A compiled step on the device: its buffers, and the commands that run it once.

use tpulab_tensor::STEPS_AHEAD;
use wgpu::BufferUsages;

use crate::{
    cause::{Cause, Result},
    compile::{Layout, Program, VISIBLE_WORDS},
    device::Device,
    flow::{Flow, Source},
};

/// The most workgroups along one axis that every device takes.
const GRID_WIDTH: usize = 65_535;

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    groups: usize,
    words: [usize; 2],
}

pub struct Executable {
    pub layout: Layout,
    dispatches: Vec<Dispatch>,
    memory: wgpu::Buffer,
    bound: wgpu::BindGroup,
    /// What is read back: the outputs of some steps in turn, then perhaps the changed variables.
    pub results: wgpu::Buffer,
}

fn length(range: &std::ops::Range<u64>) -> u64 {
    range.end - range.start
}

impl Executable {
    pub async fn new(device: &mut Device, flow: &Flow, program: Program) -> Result<Executable> {
        let (bytes, most) = (4 * program.layout.size, device.most_bytes);
        if bytes > most {
            let [needed, allowed] = [bytes, most].map(|bytes| bytes.div_ceil(1 << 20));
            let sizes =
                format!("the step needs a buffer of {needed} MiB, of {allowed} MiB allowed");
            return Err(Cause::Limit(sizes));
        }
        if program.laps > device.most_laps {
            return Err(Cause::Limit("a loop is too long for the software driver".into()));
        }
        let executable = device.watch(|device| Executable::load(device, flow, program));
        device.check().await.map(|()| executable)
    }

    fn load(device: &mut Device, flow: &Flow, program: Program) -> Executable {
        let Program { dispatches, words, layout, .. } = program;
        let buffer = |count: u64, usage: BufferUsages| {
            device.raw.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: 4 * count.max(1),
                usage: usage | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let memory = buffer(layout.size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let table = buffer(words.len() as u64, BufferUsages::UNIFORM);
        let results = STEPS_AHEAD as u64 * length(&layout.outputs) + length(&layout.banks[0]);
        let results = buffer(results, BufferUsages::MAP_READ);
        device.queue.write_buffer(&table, 0, bytemuck::cast_slice(&words));

        let size = wgpu::BufferSize::new(4 * VISIBLE_WORDS as u64);
        let window = wgpu::BufferBinding { buffer: &table, offset: 0, size };
        let bound = device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &device.bindings,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: memory.as_entire_binding() },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Buffer(window),
                },
            ],
        });
        let dispatches = (dispatches.into_iter())
            .map(|it| Dispatch {
                pipeline: device.pipeline(it.shader),
                groups: it.groups,
                words: it.words,
            })
            .collect();
        let executable = Executable { layout, dispatches, memory, bound, results };
        for (value, &address) in flow.values.iter().zip(&executable.layout.values) {
            if let Source::Constant(elements) = &value.source {
                executable.write(device, address, elements);
            }
        }
        executable
    }

    pub fn output_count(&self) -> usize {
        length(&self.layout.outputs) as usize
    }

    /// Takes effect before the next submission.
    pub fn write(&self, device: &Device, address: u64, elements: &[f32]) {
        device.queue.write_buffer(&self.memory, 4 * address, bytemuck::cast_slice(elements));
    }

    /// One step, which reads the variables in `bank` and is the `turn`-th since the last read-back.
    pub fn encode(&self, device: &mut Device, bank: usize, turn: usize) -> wgpu::CommandEncoder {
        let mut commands = device.raw.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        for Dispatch { pipeline, groups, words } in &self.dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bound, &[4 * words[bank] as u32]);
            let height = groups.div_ceil(GRID_WIDTH);
            pass.dispatch_workgroups(groups.div_ceil(height) as u32, height as u32, 1);
        }
        drop(pass);
        device.work.dispatches += self.dispatches.len() as u64;
        self.copy_out(&mut commands, &self.layout.outputs, turn);
        commands
    }

    /// Copies a part of the memory to `results`, behind the outputs of `turns` steps.
    pub fn copy_out(
        &self,
        commands: &mut wgpu::CommandEncoder,
        part: &std::ops::Range<u64>,
        turns: usize,
    ) {
        let to = (4 * turns * self.output_count()) as u64;
        commands.copy_buffer_to_buffer(
            &self.memory,
            4 * part.start,
            &self.results,
            to,
            4 * length(part),
        );
    }
}
