//! The modules and classes that a program sees. `pyplot`'s functions hand their arguments to the
//! current figure or its current axes.

mod decorations;
mod figure;
mod grid;
mod image;
mod marks;
mod options;

use tpulab_python::{
    Args, ClassDef, Member, ModuleDef, Payload, Res, Value, Vm, function, not_emulated,
};

use crate::{
    Gallery,
    scene::{Canvas, Panel, Shared},
};

pub static MATPLOTLIB: ModuleDef = ModuleDef {
    name: "matplotlib",
    members: &[&[
        Member::Module("pyplot", &PYPLOT),
        Member::Module("cm", &image::COLOURMAPS),
        // Whichever is chosen, figures go to the output.
        function!("use(backend, *, force=True)", |_, _| Ok(Value::None)),
    ]],
};

macro_rules! delegated {
    ($body:path: $($name:literal)*) => {
        &[$(function!(concat!($name, "(*args, **kwargs)"), async $body)),*]
    };
}

static PYPLOT: ModuleDef = ModuleDef {
    name: "matplotlib.pyplot",
    members: &[
        figure::FUNCTIONS,
        &[Member::Module("cm", &image::COLOURMAPS)],
        delegated!(on_axes: "plot" "semilogx" "semilogy" "loglog" "scatter" "bar" "barh" "hist"
            "fill_between" "axhline" "axvline" "text" "imshow" "matshow" "legend" "grid" "axis"),
        delegated!(set_on_axes: "title" "xlabel" "ylabel" "xlim" "ylim" "xscale" "yscale" "xticks"
            "yticks"),
        delegated!(on_figure: "suptitle" "tight_layout" "colorbar" "savefig" "clf"),
    ],
};

static AXES: ClassDef = ClassDef::new(
    "matplotlib.axes._axes",
    "Axes",
    &[marks::METHODS, image::METHODS, decorations::METHODS],
);

/// What drawing returns, which programs mostly drop.
static ARTIST: ClassDef = ClassDef::new("matplotlib.artist", "Artist", &[]);

struct AxesObject(Shared<Panel>);
struct FigureObject(Shared<Canvas>);

impl Payload for AxesObject {}
impl Payload for FigureObject {}

fn axes_value(vm: &Vm, panel: Shared<Panel>) -> Value {
    vm.object(&AXES, AxesObject(panel))
}

fn figure_value(vm: &Vm, canvas: Shared<Canvas>) -> Value {
    vm.object(&figure::FIGURE, FigureObject(canvas))
}

/// It remembers its axes, for `colorbar`.
fn artist(vm: &Vm, args: &Args) -> Value {
    vm.object_with(&ARTIST, [("axes", args[0].clone())])
}

fn panel(args: &Args) -> Res<Shared<Panel>> {
    Ok(args.this::<AxesObject>()?.0.clone())
}

async fn forward(vm: &Vm, receiver: Value, method: &str, args: &Args) -> Res<Value> {
    vm.invoke(&vm.plain_attr(&receiver, method)?, args.extra.clone()).await
}

async fn on_axes(vm: &Vm, args: &Args) -> Res<Value> {
    forward(vm, axes_value(vm, Gallery::of(vm).panel()?), args.callee(), args).await
}

async fn set_on_axes(vm: &Vm, args: &Args) -> Res<Value> {
    let method = format!("set_{}", args.callee());
    forward(vm, axes_value(vm, Gallery::of(vm).panel()?), &method, args).await
}

async fn on_figure(vm: &Vm, args: &Args) -> Res<Value> {
    forward(vm, figure_value(vm, Gallery::of(vm).canvas()?), args.callee(), args).await
}

/// Looks a word up in a table, and refuses by name one that is not there.
fn choose<T: Copy>(table: &[(&str, T)], value: &Value, what: &str) -> Res<T> {
    let word = value.as_str().ok_or_else(|| not_emulated(format!("this kind of `{what}`")))?;
    let found = table.iter().find(|(known, _)| *known == word);
    found.map(|(_, meaning)| *meaning).ok_or_else(|| not_emulated(format!("`{what}={word:?}`")))
}
