//! The array of axes that `subplots` returns.

use tpulab_python::{
    Args, ClassDef, Member, Payload, Res, Value, Vm, function, index_error, not_emulated,
};

struct Grid {
    axes: Vec<Value>,
    shape: Vec<usize>,
}

impl Payload for Grid {}

static GRID: ClassDef = ClassDef::new(
    "numpy",
    "ndarray",
    &[&[
        function!("__getitem__(self, index)", item),
        function!("__len__(self)", |_, args| Ok(args.this::<Grid>()?.shape[0].into())),
        function!("__iter__(self)", async iterate),
        function!("flatten(self)", |vm, args| flat(vm, &args[0])),
        Member::Alias("ravel", "flatten"),
        Member::getter("flat", flat),
        Member::getter("shape", |_, this| {
            let grid: std::rc::Rc<Grid> = this.to()?;
            Ok(Value::tuple(grid.shape.iter().map(|length| (*length).into())))
        }),
    ]],
);

/// With no dimensions, the one `Axes` itself.
pub(super) fn of(vm: &Vm, axes: Vec<Value>, shape: Vec<usize>) -> Value {
    match shape.is_empty() {
        true => axes.into_iter().next().unwrap_or_default(),
        false => vm.object(&GRID, Grid { axes, shape }),
    }
}

fn flat(vm: &Vm, this: &Value) -> Res<Value> {
    let grid: std::rc::Rc<Grid> = this.to()?;
    Ok(of(vm, grid.axes.clone(), vec![grid.axes.len()]))
}

fn rows(vm: &Vm, grid: &Grid) -> Vec<Value> {
    let row = |axes: &[Value]| of(vm, axes.into(), grid.shape[1..].into());
    grid.axes.chunks(grid.axes.len() / grid.shape[0]).map(row).collect()
}

async fn iterate(vm: &Vm, args: &Args) -> Res<Value> {
    vm.iterate(&Value::list(rows(vm, &*args.this()?))).await
}

fn item(vm: &Vm, args: &Args) -> Res<Value> {
    let indices =
        args["index"].to::<Vec<i64>>().or_else(|_| args.get("index").map(|one| vec![one]));
    let indices = indices.map_err(|_| not_emulated("slicing an array of axes"))?;
    indices.iter().enumerate().try_fold(args[0].clone(), |part, (dimension, index)| {
        let grid = part.payload().ok_or_else(|| index_error("too many indices for array"))?;
        let mut rows = rows(vm, &grid);
        let size = rows.len() as i64;
        if !(-size..size).contains(index) {
            let bounds = format!("axis {dimension} with size {size}");
            return Err(index_error(format!("index {index} is out of bounds for {bounds}")));
        }
        Ok(rows.swap_remove(index.rem_euclid(size) as usize))
    })
}
