//! Making, laying out, showing and closing figures.

use std::rc::Rc;

use tpulab_python::{
    Args, ClassDef, Member, Res, Signal, Value, Vm, function, not_emulated, value_error,
};

use super::{AxesObject, FigureObject, axes_value, figure_value, grid, options};
use crate::{
    Gallery,
    gallery::{DEFAULT_INCHES, select_panel},
    scene::{Canvas, Place, Shared},
};

const MAX_PANELS: usize = 1024;

// An SVG has no pixels, and its layout is always tight, so `dpi` and the like change nothing.
pub(super) static FUNCTIONS: &[Member] = &[
    function!("figure(~num=None, figsize=None, dpi=None, *, tight_layout=None)", |vm, args| Ok(
        figure_value(vm, new_canvas(vm, args)?)
    )),
    function!(
        "subplots(nrows=1, ncols=1, *, sharex=False, sharey=False, squeeze=True, figsize=None, \
         dpi=None, tight_layout=None, constrained_layout=None)",
        subplots
    ),
    function!("subplot(*args)", |vm, args| subplot(vm, &Gallery::of(vm).canvas()?, args)),
    function!("gcf()", |vm, _| Ok(figure_value(vm, Gallery::of(vm).canvas()?))),
    function!("gca()", |vm, _| Ok(axes_value(vm, Gallery::of(vm).panel()?))),
    function!("show(*, block=None)", |vm, _| Gallery::of(vm).show_all().map(|()| Value::None)),
    function!("close(fig=None)", close),
];

pub(super) static FIGURE: ClassDef = ClassDef::new(
    "matplotlib.figure",
    "Figure",
    &[&[
        function!("add_subplot(self, *args)", |vm, args| subplot(vm, &canvas(args)?, args)),
        function!("suptitle(self, t, **kwargs)", async set_title),
        function!("tight_layout(self)", |_, _| Ok(Value::None)),
        function!("colorbar(self, mappable=None, *, ax=None)", colourbar),
        function!("savefig(self, fname, *, dpi=None, bbox_inches=None)", async save),
        function!("show(self)", |vm, args| Gallery::of(vm)
            .show(&canvas(args)?.borrow())
            .map(|_| Value::None)),
        function!("clf(self)", |_, args| {
            let canvas = canvas(args)?;
            let canvas = &mut *canvas.borrow_mut();
            (canvas.title, canvas.panels, canvas.current) = Default::default();
            Ok(Value::None)
        }),
    ]],
);

fn canvas(args: &Args) -> Res<Shared<Canvas>> {
    Ok(args.this::<FigureObject>()?.0.clone())
}

fn new_canvas(vm: &Vm, args: &Args) -> Res<Shared<Canvas>> {
    let inches = args.get::<Option<Vec<f64>>>("figsize")?.unwrap_or(DEFAULT_INCHES.into());
    match inches[..] {
        [width, height] if [width, height].iter().all(|side| side.is_finite() && *side > 0.0) => {
            Gallery::of(vm).new_canvas([width, height])
        }
        _ => Err(value_error("figure size must be positive finite")),
    }
}

fn check_grid(rows: usize, columns: usize) -> Res<usize> {
    match rows.saturating_mul(columns) {
        0 => Err(value_error("Number of rows and columns must be a positive integer, not 0")),
        count @ ..=MAX_PANELS => Ok(count),
        _ => Err(Signal::Limit(format!("a figure has more than {MAX_PANELS} subplots"))),
    }
}

fn subplot(vm: &Vm, canvas: &Shared<Canvas>, args: &Args) -> Res<Value> {
    let numbers = args.rest()?.iter().map(Value::to).collect::<Res<Vec<usize>>>()?;
    let (rows, columns, number) = match numbers[..] {
        [] => (1, 1, 1),
        [digits @ 100..=999] => (digits / 100, digits / 10 % 10, digits % 10),
        [rows, columns, number] => (rows, columns, number),
        _ => return Err(not_emulated("these arguments of `subplot`")),
    };
    let count = check_grid(rows, columns)?;
    if !(1..=count).contains(&number) {
        let message = format!("num must be an integer with 1 <= num <= {count}, not {number}");
        return Err(value_error(message));
    }
    Ok(axes_value(vm, select_panel(canvas, Place { rows, columns, index: number - 1 })))
}

fn subplots(vm: &Vm, args: &Args) -> Res<Value> {
    let (rows, columns, canvas) = (args.get("nrows")?, args.get("ncols")?, new_canvas(vm, args)?);
    let places = (0..check_grid(rows, columns)?).map(|index| Place { rows, columns, index });
    let panels: Vec<_> = places.map(|place| select_panel(&canvas, place)).collect();
    for (dimension, name) in ["sharex", "sharey"].into_iter().enumerate() {
        if args.get(name).map_err(|_| not_emulated(format!("this kind of `{name}`")))? {
            for panel in &panels {
                panel.borrow_mut().axes[dimension].shared_with =
                    panels.iter().map(Rc::downgrade).collect();
            }
        }
    }
    let squeezes: bool = args.get("squeeze")?;
    let shape = [rows, columns].into_iter().filter(|length| *length > 1 || !squeezes).collect();
    let axes = panels.into_iter().map(|panel| axes_value(vm, panel)).collect();
    Ok(Value::tuple([figure_value(vm, canvas), grid::of(vm, axes, shape)]))
}

fn close(vm: &Vm, args: &Args) -> Res<Value> {
    let gallery = Gallery::of(vm);
    let only = match &args["fig"] {
        all if all.as_str() == Some("all") => None,
        Value::None => Some(gallery.canvas()?),
        figure => Some(figure.to::<Rc<FigureObject>>()?.0.clone()),
    };
    gallery.close(|canvas| only.as_ref().is_none_or(|only| Rc::ptr_eq(canvas, only)));
    Ok(Value::None)
}

async fn set_title(vm: &Vm, args: &Args) -> Res<Value> {
    let title = options::label(vm, args, &args["t"]).await?;
    canvas(args)?.borrow_mut().title = Some(title);
    Ok(Value::None)
}

fn colourbar(vm: &Vm, args: &Args) -> Res<Value> {
    let panel = match &args["mappable"] {
        Value::None => Gallery::of(vm).panel()?,
        artist => vm.plain_attr(artist, "axes")?.to::<Rc<AxesObject>>()?.0.clone(),
    };
    panel.borrow_mut().has_colourbar = true;
    Ok(Value::None)
}

/// The run's files end with it, so the figure is shown too.
async fn save(vm: &Vm, args: &Args) -> Res<Value> {
    let path = vm.str(&args["fname"]).await?;
    let figure = Gallery::of(vm).show(&canvas(args)?.borrow())?;
    vm.write_file(&path, figure.svg.into_bytes().into())?;
    if !path.ends_with(".svg") {
        vm.print_error(&format!("tpulab: {path} holds SVG, the only format that tpulab draws\n"))?;
    }
    Ok(Value::None)
}
