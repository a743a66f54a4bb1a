//! The methods of `Axes` that draw data.

use tpulab_numpy::OrRaise;
use tpulab_python::{Args, Call, Member, Res, Value, Vm, function, not_emulated, value_error};
use tpulab_tensor::Array;

use super::{
    artist, image,
    options::{self, array, numbers, positions, spread},
    panel,
};
use crate::scene::{Mark, Panel, Point, Shape, Style};

pub(super) static METHODS: &[Member] = &[
    function!("plot(self, *args, **kwargs)", async plot),
    function!("semilogx(self, *args, **kwargs)", async plot),
    function!("semilogy(self, *args, **kwargs)", async plot),
    function!("loglog(self, *args, **kwargs)", async plot),
    function!("scatter(self, x, y, s=36, c=None, *, cmap=None, vmin=None, vmax=None, **kwargs)", async scatter),
    function!("bar(self, x, height, width=0.8, bottom=0, **kwargs)", async bar),
    function!("barh(self, y, width, height=0.8, left=0, **kwargs)", async bar),
    function!("hist(self, x, bins=10, range=None, density=False, **kwargs)", async histogram),
    function!("fill_between(self, x, y1, y2=0, **kwargs)", async fill_between),
    function!("axvline(self, x=0, **kwargs)", async rule),
    function!("axhline(self, y=0, **kwargs)", async rule),
    function!("text(self, x, y, s, **kwargs)", async text),
];

fn add(panel: &mut Panel, shape: Shape, mut style: Style) {
    style.colour = style.colour.or_else(|| Some(panel.next_colour()));
    panel.marks.push(Mark { shape, style });
}

fn zip(xs: &[f64], ys: &[f64]) -> Vec<Point> {
    xs.iter().zip(ys).map(|(x, y)| [*x, *y]).collect()
}

/// A line for each column.
fn lines(panel: &mut Panel, x: Option<&Array>, y: &Array) -> Res<Vec<Vec<Point>>> {
    let rows = |array: &Array| array.shape().first().copied().unwrap_or(1);
    let [x_shape, y_shape] =
        [x.map_or(&[rows(y)][..], Array::shape), y.shape()].map(tpulab_tensor::Shape::known);
    if x.is_some_and(|x| rows(x) != rows(y)) {
        let shapes = format!("but have shapes {x_shape} and {y_shape}");
        return Err(value_error(format!("x and y must have same first dimension, {shapes}")));
    }
    if y.rank().max(x.map_or(0, Array::rank)) > 2 {
        let shapes = format!("but have shapes {x_shape} and {y_shape}");
        return Err(value_error(format!("x and y can be no greater than 2D, {shapes}")));
    }
    let count = rows(y);
    let xs = match x {
        Some(x) => positions(x, &mut panel.axes[0])?,
        None => (0..count).map(|index| index as f64).collect(),
    };
    let ys = positions(y, &mut panel.axes[1])?;
    if xs.is_empty() || ys.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let column = |values: &[f64], index: usize| -> Vec<f64> {
        let width = values.len() / count;
        values.iter().skip(index % width).step_by(width).copied().collect()
    };
    let columns = xs.len().max(ys.len()) / count;
    Ok((0..columns).map(|index| zip(&column(&xs, index), &column(&ys, index))).collect())
}

async fn plot(vm: &Vm, args: &Args) -> Res<Value> {
    let (style, panel, mut artists) = (options::style(vm, args).await?, panel(args)?, Vec::new());
    let mut rest = args.rest()?;
    while !rest.is_empty() {
        let data = rest.iter().take(2).take_while(|value| value.as_str().is_none()).count();
        let format = rest.get(data).and_then(Value::as_str);
        let arrays = rest[..data].iter().map(|value| array(vm, value)).collect::<Res<Vec<_>>>()?;
        let (y, x) =
            arrays.split_last().ok_or_else(|| not_emulated("`plot` of a column's name"))?;
        let style = options::formatted(&style, format.unwrap_or_default())?;
        let mut panel = panel.borrow_mut();
        for line in lines(&mut panel, x.first(), y)? {
            add(&mut panel, Shape::Line(line), style.clone());
            artists.push(artist(vm, args));
        }
        rest = &rest[data + usize::from(format.is_some())..];
    }
    for (axis, name) in panel.borrow_mut().axes.iter_mut().zip(["semilogx", "semilogy"]) {
        axis.is_logarithmic |= [name, "loglog"].contains(&args.callee());
    }
    Ok(Value::list(artists))
}

async fn scatter(vm: &Vm, args: &Args) -> Res<Value> {
    let (mut style, panel) = (options::style(vm, args).await?, panel(args)?);
    let (x, y) = (array(vm, &args["x"])?, array(vm, &args["y"])?);
    if x.element_count() != y.element_count() {
        return Err(value_error("x and y must be the same size"));
    }
    let area: f64 = args.get("s").map_err(|_| not_emulated("a size for each point in `s`"))?;
    (style.marker_size, style.marker) = (Some(area.sqrt()), style.marker.or(Some('o')));
    let mut shades = None;
    match &args["c"] {
        Value::None => {}
        name @ Value::Str(_) => style.colour = Some(options::colour(name)?),
        values => {
            let values = numbers(vm, values).map_err(|_| not_emulated("this kind of `c`"))?;
            let scale = image::scale(args, &values)?;
            shades = Some((spread(values, x.element_count() as usize)?, scale));
        }
    }
    let mut panel = panel.borrow_mut();
    let points = zip(&positions(&x, &mut panel.axes[0])?, &positions(&y, &mut panel.axes[1])?);
    add(&mut panel, Shape::Dots(points, shades), style);
    Ok(artist(vm, args))
}

async fn bar(vm: &Vm, args: &Args) -> Res<Value> {
    let (style, panel) = (options::style(vm, args).await?, panel(args)?);
    let (along, places) = (usize::from(args.callee() == "barh"), array(vm, &args[1])?);
    let places = positions(&places, &mut panel.borrow_mut().axes[along])?;
    let each = |index: usize| spread(numbers(vm, &args[index])?, places.len());
    let (lengths, widths, bases) = (each(2)?, each(3)?, each(4)?);
    let bars = (0..places.len()).map(|index| {
        let (place, half, base) = (places[index], widths[index] / 2.0, bases[index]);
        let corners = [[place - half, base], [place + half, base + lengths[index]]];
        corners.map(|corner| [corner[along], corner[1 - along]])
    });
    add(&mut panel.borrow_mut(), Shape::Bars(bars.collect()), style);
    Ok(artist(vm, args))
}

async fn histogram(vm: &Vm, args: &Args) -> Res<Value> {
    let (style, data) = (options::style(vm, args).await?, array(vm, &args["x"])?);
    if data.shape().iter().filter(|length| **length > 1).count() > 1 {
        return Err(not_emulated("`hist` of several columns"));
    }
    let finite = data.to_f64_vec().or_raise()?.into_iter().filter(|value| !value.is_nan());
    let mut call = Call::new([Value::list(finite.map(Value::Float))]);
    for name in ["bins", "range", "density"] {
        call = call.with(name, args[name].clone());
    }
    let counted = vm.invoke(&vm.import("numpy.histogram")?.unwrap_or_default(), call).await?;
    let [counts, edges] = &counted.to::<Vec<Value>>()?[..] else {
        return Err(not_emulated("`hist`"));
    };
    let (heights, bounds) = (numbers(vm, counts)?, numbers(vm, edges)?);
    let bars = bounds.windows(2).zip(&heights).map(|(bin, top)| [[bin[0], 0.0], [bin[1], *top]]);
    add(&mut panel(args)?.borrow_mut(), Shape::Bars(bars.collect()), style);
    let counts = vm.call_method(counts, "astype", Call::new(["float64".into()])).await?;
    Ok(Value::tuple([counts, edges.clone(), artist(vm, args)]))
}

async fn fill_between(vm: &Vm, args: &Args) -> Res<Value> {
    let (style, xs) = (options::style(vm, args).await?, numbers(vm, &args["x"])?);
    let edge = |name: &str| Ok(zip(&xs, &spread(numbers(vm, &args[name])?, xs.len())?));
    let (upper, lower): (Res<_>, Res<_>) = (edge("y1"), edge("y2"));
    let outline = upper?.into_iter().chain(lower?.into_iter().rev()).collect();
    add(&mut panel(args)?.borrow_mut(), Shape::Area(outline), style);
    Ok(artist(vm, args))
}

async fn rule(vm: &Vm, args: &Args) -> Res<Value> {
    let mut style = options::style(vm, args).await?;
    style.colour.get_or_insert(crate::colour::Colour::in_cycle(0));
    let shape = Shape::Rule(usize::from(args.callee() == "axhline"), args[1].to()?);
    add(&mut panel(args)?.borrow_mut(), shape, style);
    Ok(artist(vm, args))
}

async fn text(vm: &Vm, args: &Args) -> Res<Value> {
    let label = options::label(vm, args, &args["s"]).await?;
    let shape = Shape::Text([args.get("x")?, args.get("y")?], label);
    panel(args)?.borrow_mut().marks.push(Mark { shape, style: Style::default() });
    Ok(artist(vm, args))
}
