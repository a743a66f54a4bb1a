//! The window that convolutions and pooling slide over sequences, images or volumes.

use std::rc::Rc;

use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{Dim, Padding, Result, Shape, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, lacks, tf};

use crate::layer::Layer;

/// One entry for each spatial axis.
pub(super) struct Window {
    pub(super) size: Vec<usize>,
    pub(super) strides: Vec<usize>,
    pub(super) dilations: Vec<usize>,
    pub(super) padding: Padding,
    /// It sees only earlier steps, which leaves the length as `Same` does.
    pub(super) is_causal: bool,
    /// What a transposed convolution adds at the end, if that is given.
    overhangs: Option<Vec<i64>>,
}

pub(super) const SETTLE: Member = Member::run_only(&[tf!("__settle__(self)", settle)]);

/// Checks a layer's window, and makes a tuple of each of its settings.
fn settle(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let size =
        if layer.object.attrs.get("pool_size").is_some() { "pool_size" } else { "kernel_size" };
    let window = layer.window(size, layer.spatial_axes()?)?;
    if [&window.strides, &window.dilations].iter().all(|sizes| sizes.iter().any(|&size| size > 1)) {
        return Err(value_error(
            "`strides > 1` not supported in conjunction with `dilation_rate > 1`.",
        )
        .into());
    }
    for (name, sizes) in
        [(size, window.size), ("strides", window.strides), ("dilation_rate", window.dilations)]
    {
        if layer.object.attrs.get(name).is_some() {
            layer.set(name, Value::tuple(sizes.into_iter().map(Value::from)));
        }
    }
    if layer.attr("data_format")?.is_none() {
        layer.set("data_format", "channels_last".into());
    }
    Ok(Value::None)
}

/// A sequence counts as an image of one row.
pub(super) fn planar(sizes: &[usize]) -> [usize; 2] {
    let mut from_last = sizes.iter().copied().rev();
    let columns = from_last.next().unwrap_or(1);
    [from_last.next().unwrap_or(1), columns]
}

impl Window {
    pub(super) fn reach(&self, axis: usize) -> i64 {
        i64::try_from((self.size[axis] - 1).saturating_mul(self.dilations[axis]))
            .unwrap_or(i64::MAX)
    }

    /// What the length of a transposed convolution's output has beyond the input's times the stride.
    pub(super) fn overhang(&self, axis: usize) -> i64 {
        let (reach, stride) = (self.reach(axis), self.strides[axis] as i64);
        match (self.overhangs.as_ref().and_then(|given| given.get(axis)), self.padding) {
            (None, Padding::Same) => 0,
            (None, Padding::Valid) => reach.saturating_sub(stride - 1).max(0),
            (Some(given), Padding::Same) => given.saturating_add(1 - reach % 2 - stride),
            (Some(given), Padding::Valid) => given.saturating_add(reach).saturating_add(1 - stride),
        }
    }

    fn length(&self, axis: usize, input: Dim, is_transposed: bool) -> Dim {
        let stride = Dim::from(self.strides[axis]);
        let border = if matches!(self.padding, Padding::Valid) { self.reach(axis) } else { 0 };
        if is_transposed {
            return input.times(stride).plus(Dim::Known(self.overhang(axis)));
        }
        input
            .plus(Dim::Known(-border))
            .combine(stride, |length, stride| (length > 0).then(|| (length - 1) / stride + 1))
    }
}

impl Layer {
    /// A setting for each of `count` axes, given once or as a tuple.
    pub(super) fn per_axis(&self, name: &str, count: usize) -> Out<Vec<usize>> {
        let value = self.attr(name)?;
        let sizes = match self.vm.sequence(&value) {
            Ok(items) => {
                items.iter().map(tpulab_python::Value::to).collect::<std::result::Result<_, _>>()?
            }
            Err(_) => vec![value.to()?; count],
        };
        if sizes.len() != count || sizes.contains(&0) {
            return Err(value_error(format!(
                "The `{name}` argument must be a tuple of {count} positive integers."
            ))
            .into());
        }
        Ok(sizes)
    }

    /// The window whose size is the setting `size`.
    pub(super) fn window(&self, size: &str, axes: usize) -> Out<Window> {
        let (padding, is_causal) = match &*self.get::<Rc<str>>("padding")?.to_lowercase() {
            "valid" => (Padding::Valid, false),
            "same" => (Padding::Same, false),
            "causal" if axes == 1 => (Padding::Same, true),
            other => {
                let message = format!(
                    "The `padding` argument must be one of \"valid\" or \"same\". Received: {other}"
                );
                return Err(value_error(message).into());
            }
        };
        let strides =
            self.per_axis(if self.attr("strides")?.is_none() { size } else { "strides" }, axes)?;
        let is_dilated = self.object.attrs.get("dilation_rate").is_some();
        let dilations =
            if is_dilated { self.per_axis("dilation_rate", axes)? } else { vec![1; axes] };
        let overhangs = self.axes(&self.object.attrs.get("output_padding").unwrap_or_default())?;
        let overhangs = overhangs.map(|given| given.into_iter().cycle().take(axes).collect());
        Ok(Window {
            size: self.per_axis(size, axes)?,
            strides,
            dilations,
            padding,
            is_causal,
            overhangs,
        })
    }

    /// Fails unless the input is a batch with so many spatial axes, and its channels last.
    pub(super) fn expect_spatial(&self, shape: &Shape, axes: usize) -> Out<()> {
        if self
            .get::<Option<Rc<str>>>("data_format")?
            .is_some_and(|format| &*format != "channels_last")
        {
            return Err(lacks("inputs with their channels first"));
        }
        self.expect_rank(shape, axes + 2..=axes + 2)
    }

    /// Records an op that has no kernel, or whose `window` a check does not know.
    pub(super) fn record_sliding(
        &self,
        name: &str,
        inputs: &[&Tensor],
        window: Option<&Window>,
        axes: usize,
        channels: Dim,
    ) -> Out<Tensor> {
        let (x, is_transposed) = (inputs[0], name.ends_with("BackpropInput"));
        let length = |axis: usize| {
            window.map_or(Dim::Opaque, |window| {
                window.length(axis, x.shape().dim(axis as i64 + 1), is_transposed)
            })
        };
        let dims = [x.shape().dim(0)].into_iter().chain((0..axes).map(length)).chain([channels]);
        self.opaque_op(name, inputs, Spec::new(x.dtype(), Vec::from_iter(dims)))
    }

    /// Applies an op on images to `x`, which may also be a batch of sequences.
    pub(super) fn slide(
        &self,
        x: &Tensor,
        window: &Window,
        op: &dyn Fn(&Tensor, Padding) -> Result<Tensor>,
    ) -> Out<Tensor> {
        if window.size.len() == 2 {
            return Ok(op(x, window.padding)?);
        }
        let (x, padding) = match window.is_causal {
            true => (self.pad(x, &[(0, 0), (window.reach(0), 0), (0, 0)], None)?, Padding::Valid),
            false => (x.clone(), window.padding),
        };
        Ok(self.squeeze(&op(&self.expand_dims(&x, 1)?, padding)?, Some(&[1]))?)
    }

    /// A plain convolution of sequences or images.
    pub(super) fn convolve(&self, x: &Tensor, kernel: &Tensor, window: &Window) -> Out<Tensor> {
        let kernel =
            if window.size.len() == 1 { self.expand_dims(kernel, 0)? } else { kernel.clone() };
        let [strides, dilations] = [&window.strides, &window.dilations].map(|sizes| planar(sizes));
        self.slide(x, window, &|images, padding| {
            self.conv2d(images, &kernel, strides, padding, dilations)
        })
    }

    /// Its class declares them with `spatial!`.
    pub(super) fn spatial_axes(&self) -> Out<usize> {
        self.get("rank")
    }
}

/// The attribute `rank` of a layer's class.
macro_rules! spatial {
    ($axes:literal) => {
        tpulab_python::Member::Constant("rank", |_| Ok(tpulab_python::Value::Int($axes)))
    };
}
pub(super) use spatial;
