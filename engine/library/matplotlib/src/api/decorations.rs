//! The methods of `Axes` that set its titles, limits, ticks, grid and legend.

use tpulab_python::{Args, Call, Member, Res, Value, Vm, function, not_emulated};

use super::{artist, choose, options, panel};
use crate::{
    draw,
    scene::{Legend, Point},
};

pub(super) static METHODS: &[Member] = &[
    function!("set(self, **kwargs)", async set),
    function!("set_title(self, label, **kwargs)", async set_label),
    function!("set_xlabel(self, xlabel, **kwargs)", async set_label),
    function!("set_ylabel(self, ylabel, **kwargs)", async set_label),
    function!("get_title(self)", get_label),
    function!("get_xlabel(self)", get_label),
    function!("get_ylabel(self)", get_label),
    function!("set_xlim(self, left=None, right=None)", set_limits),
    function!("set_ylim(self, bottom=None, top=None)", set_limits),
    Member::Alias("get_xlim", "set_xlim"),
    Member::Alias("get_ylim", "set_ylim"),
    function!("set_xscale(self, value)", set_scale),
    function!("set_yscale(self, value)", set_scale),
    function!("set_xticks(self, ticks=None, labels=None, **kwargs)", async set_ticks),
    function!("set_yticks(self, ticks=None, labels=None, **kwargs)", async set_ticks),
    function!("set_xticklabels(self, labels, **kwargs)", async set_ticks),
    function!("set_yticklabels(self, labels, **kwargs)", async set_ticks),
    function!("axis(self, arg)", axis),
    function!("set_axis_off(self)", axis),
    function!("grid(self, visible=True, **kwargs)", async grid),
    function!("legend(self, labels=None, *, loc='best', fontsize=10)", async legend),
];

const CORNERS: &[(&str, Option<Point>)] = &[
    ("best", None),
    ("upper right", Some([1.0, 0.0])),
    ("upper left", Some([0.0, 0.0])),
    ("lower left", Some([0.0, 1.0])),
    ("lower right", Some([1.0, 1.0])),
    ("right", Some([1.0, 0.5])),
    ("center left", Some([0.0, 0.5])),
    ("center right", Some([1.0, 0.5])),
    ("lower center", Some([0.5, 1.0])),
    ("upper center", Some([0.5, 0.0])),
    ("center", Some([0.5, 0.5])),
];

/// Which axis a method such as `set_ylim` is about.
fn dimension(args: &Args) -> usize {
    usize::from(args.callee().contains("et_y"))
}

async fn set(vm: &Vm, args: &Args) -> Res<Value> {
    for (name, value) in &args.extra.keywords {
        let setter = vm.plain_attr(&args[0], &format!("set_{name}"))?;
        vm.invoke(&setter, Call::new([value.clone()])).await?;
    }
    Ok(Value::None)
}

async fn set_label(vm: &Vm, args: &Args) -> Res<Value> {
    let (label, panel) = (Some(options::label(vm, args, &args[1]).await?), panel(args)?);
    match args.callee() {
        "set_title" => panel.borrow_mut().title = label,
        _ => panel.borrow_mut().axes[dimension(args)].label = label,
    }
    Ok(artist(vm, args))
}

fn get_label(_: &Vm, args: &Args) -> Res<Value> {
    let panel = panel(args)?;
    let panel = panel.borrow();
    let is_title = args.callee() == "get_title";
    let label = if is_title { &panel.title } else { &panel.axes[dimension(args)].label };
    Ok(label.as_ref().map_or("", |label| &label.text).into())
}

fn set_limits(_: &Vm, args: &Args) -> Res<Value> {
    let bounds: Vec<Option<f64>> = match &args[1] {
        pair @ (Value::List(_) | Value::Tuple(_)) => pair.to()?,
        low => vec![low.to()?, args[2].to()?],
    };
    let (panel, dimension) = (panel(args)?, dimension(args));
    for (limit, bound) in panel.borrow_mut().axes[dimension].limits.iter_mut().zip(bounds) {
        *limit = bound.or(*limit);
    }
    Ok(Value::tuple(draw::limits(&panel.borrow(), dimension).map(Value::Float)))
}

fn set_scale(_: &Vm, args: &Args) -> Res<Value> {
    panel(args)?.borrow_mut().axes[dimension(args)].is_logarithmic =
        choose(&[("linear", false), ("log", true)], &args["value"], "value")?;
    Ok(Value::None)
}

async fn texts(vm: &Vm, values: &Value) -> Res<Option<Vec<String>>> {
    if values.is_none() {
        return Ok(None);
    }
    let mut texts = Vec::new();
    for value in vm.collect(values).await? {
        texts.push(vm.str(&value).await?);
    }
    Ok(Some(texts))
}

async fn set_ticks(vm: &Vm, args: &Args) -> Res<Value> {
    let ticks = args.find("ticks").filter(|ticks| !ticks.is_none());
    let ticks = ticks.map(|ticks| options::numbers(vm, ticks)).transpose()?;
    let (labels, panel) = (texts(vm, &args["labels"]).await?, panel(args)?);
    let axis = &mut panel.borrow_mut().axes[dimension(args)];
    axis.ticks = ticks.or(axis.ticks.take());
    axis.tick_labels = labels.or(axis.tick_labels.take());
    axis.tick_font = options::font(args)?;
    Ok(Value::None)
}

fn axis(_: &Vm, args: &Args) -> Res<Value> {
    let panel = panel(args)?;
    let mut panel = panel.borrow_mut();
    match &args[1] {
        Value::None => panel.hides_axes = true,
        Value::Bool(shows) => panel.hides_axes = !shows,
        word @ Value::Str(_) => {
            panel.hides_axes = choose(&[("off", true), ("on", false)], word, "axis")?;
        }
        bounds => {
            let bounds: Vec<Option<f64>> = bounds.to()?;
            let [left, right, bottom, top] = bounds[..] else {
                return Err(not_emulated("`axis` with other than four limits"));
            };
            (panel.axes[0].limits, panel.axes[1].limits) = ([left, right], [bottom, top]);
        }
    }
    Ok(Value::None)
}

async fn grid(vm: &Vm, args: &Args) -> Res<Value> {
    let style = options::style(vm, args).await?;
    panel(args)?.borrow_mut().grid = args.get::<bool>("visible")?.then_some(style);
    Ok(Value::None)
}

async fn legend(vm: &Vm, args: &Args) -> Res<Value> {
    let (labels, panel) = (texts(vm, &args["labels"]).await?, panel(args)?);
    let corner = match args["loc"] {
        Value::Int(code) => CORNERS.get(code as usize).and_then(|(_, corner)| *corner),
        _ => choose(CORNERS, &args["loc"], "loc")?,
    };
    let mut panel = panel.borrow_mut();
    for (mark, label) in panel.marks.iter_mut().zip(labels.unwrap_or_default()) {
        mark.style.label = Some(label);
    }
    panel.legend = Some(Legend { corner, font_size: options::font_size(&args["fontsize"])? });
    Ok(artist(vm, args))
}
