//! The WebGPU device: opening it, making pipelines, and hearing of its failures.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use rustc_hash::FxHashMap;
use tpulab_report::GpuWork;
use tpulab_tensor::Pending;
use wgpu::{BufferBindingType, ErrorFilter};

use crate::cause::{Cause, Result};

const PRELUDE: &str = include_str!("wgsl/prelude.wgsl");
/// The same as for the CPU's arrays.
const MOST_BYTES: u64 = 1 << 30;
/// Mesa's software driver silently ends a lane's loops after 65,535 iterations in all.
const LLVMPIPE_LAPS: usize = 60_000;

pub struct Device {
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    pub bindings: wgpu::BindGroupLayout,
    pub is_software: bool,
    /// The largest buffer that a shader can bind.
    pub most_bytes: u64,
    pub most_laps: usize,
    pub work: GpuWork,
    pipelines: FxHashMap<String, wgpu::ComputePipeline>,
    is_lost: Arc<AtomicBool>,
    /// The verdicts on the calls since the last [`Device::check`].
    verdicts: Vec<Pending<'static, Option<wgpu::Error>>>,
}

fn bindings(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == BufferBindingType::Uniform,
            min_binding_size: None,
        },
        count: None,
    };
    let memory = entry(0, BufferBindingType::Storage { read_only: false });
    let entries = &[memory, entry(1, BufferBindingType::Uniform)];
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Device {
    pub async fn open(takes_software: bool) -> Result<Device> {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
        // A debug build would otherwise load the driver's validation layers.
        settings.flags = wgpu::InstanceFlags::empty();
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let wish = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let instance = wgpu::Instance::new(settings);
        let adapter = instance.request_adapter(&wish).await.map_err(|_| Cause::NoAdapter)?;
        let (info, offered) = (adapter.get_info(), adapter.limits());
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        if is_software && !takes_software {
            return Err(Cause::SoftwareAdapter);
        }
        let most_bytes =
            MOST_BYTES.min(offered.max_storage_buffer_binding_size).min(offered.max_buffer_size);
        let required_limits = wgpu::Limits {
            max_storage_buffer_binding_size: most_bytes,
            max_buffer_size: offered.max_buffer_size.min(2 * MOST_BYTES),
            max_compute_workgroup_storage_size: 16 << 10,
            ..wgpu::Limits::downlevel_defaults()
        };
        let needs = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (raw, queue) = adapter
            .request_device(&needs)
            .await
            .map_err(|error| Cause::Failed(error.to_string()))?;

        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        raw.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        // The default handler panics. Whatever a step depends on is in an error scope.
        raw.on_uncaptured_error(Arc::new(|_| ()));
        Ok(Device {
            bindings: bindings(&raw),
            raw,
            queue,
            is_software,
            most_bytes,
            most_laps: if info.name.contains("llvmpipe") { LLVMPIPE_LAPS } else { usize::MAX },
            work: GpuWork::default(),
            pipelines: FxHashMap::default(),
            is_lost,
            verdicts: Vec::new(),
        })
    }

    /// Makes calls whose errors the next [`Device::check`] reports.
    pub fn watch<T>(&mut self, calls: impl FnOnce(&mut Device) -> T) -> T {
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.raw.push_error_scope(filter));
        let result = calls(self);
        for scope in scopes.into_iter().rev() {
            self.verdicts.push(Box::pin(scope.pop()));
        }
        result
    }

    pub async fn check(&mut self) -> Result<()> {
        let mut first = None;
        for verdict in std::mem::take(&mut self.verdicts) {
            first = first.or(verdict.await.map(|error| match error {
                wgpu::Error::OutOfMemory { .. } => Cause::Limit("its memory is full".into()),
                error => {
                    Cause::Failed(Vec::from_iter(error.to_string().split_whitespace()).join(" "))
                }
            }));
        }
        if self.is_lost.load(Ordering::Relaxed) {
            Err(Cause::Lost)
        } else {
            first.map_or(Ok(()), Err)
        }
    }

    pub fn pipeline(&mut self, shader: String) -> wgpu::ComputePipeline {
        let Device { raw, bindings, pipelines, .. } = self;
        let make = |shader: &String| {
            let source = wgpu::ShaderSource::Wgsl([PRELUDE, shader].concat().into());
            let layout = raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(bindings)],
                ..Default::default()
            });
            raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &raw
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: Some("main"),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        pipelines.entry(shader).or_insert_with_key(make).clone()
    }

    /// The first `count` floats of a mappable buffer, once all submitted work is done.
    pub async fn read_back(&mut self, buffer: &wgpu::Buffer, count: usize) -> Result<Vec<f32>> {
        let (bytes, (sender, mapped)) = (..4 * count as u64, futures_channel::oneshot::channel());
        self.work.read_backs += 1;
        self.watch(|_| buffer.map_async(wgpu::MapMode::Read, bytes, |it| _ = sender.send(it)));
        // A browser cannot wait, and polls by itself.
        let waited = self.raw.poll(wgpu::PollType::wait_indefinitely());
        let is_mapped = matches!(waited, Ok(_) | Err(wgpu::PollError::CantWait))
            && matches!(mapped.await, Ok(Ok(())));
        let view = is_mapped.then(|| buffer.get_mapped_range(bytes).ok()).flatten();
        let floats = view.map(|view| bytemuck::pod_collect_to_vec(&view));
        if is_mapped {
            buffer.unmap();
        }
        self.check().await?;
        floats.ok_or(Cause::Lost)
    }
}
