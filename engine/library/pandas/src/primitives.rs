//! What the members written in Python build on. Nothing here aligns labels.

use crate::{
    build,
    column::{Column, Kind, is_gap},
    index::Handle,
    prelude::*,
    table::{Heading, Holder},
};

pub(crate) static FUNCTIONS: &[Member] = &[
    function!("make_series(values, index=None, name=None, dtype=None)", |vm, args| {
        let np = Numpy::new(vm);
        let column = column(&np, &args["values"], &args["dtype"])?;
        let index = labels(&np, &args["index"], column.length())?;
        build::check_length(column.length(), index.length())?;
        Ok(Table::series(index, args["name"].clone(), column).value(vm))
    }),
    function!("make_frame(columns, index, names)", |vm, args| {
        let (np, given) = (Numpy::new(vm), args.get::<Vec<Value>>("columns")?);
        let columns =
            given.iter().map(|one| column(&np, one, &Value::None)).collect::<Res<Vec<_>>>()?;
        let index =
            labels(&np, &args["index"], columns.first().map_or(Dim::Known(0), Column::length))?;
        let names = labels(&np, &args["names"], columns.len().into())?;
        build::check_length(columns.len().into(), names.length())?;
        columns.iter().try_for_each(|one| build::check_length(one.length(), index.length()))?;
        Ok(Table { index, heading: Heading::Frame(names), columns }.value(vm))
    }),
    // A list of names makes a `MultiIndex`, of tuples.
    function!("make_index(values, name=None, dtype=None)", |vm, args| {
        let np = Numpy::new(vm);
        let labels = match &args["values"] {
            Value::Range(range) => {
                let numbered = Labels::numbered(&np, (range.count() as usize).into())?;
                let given = Labels { is_range: true, ..Labels::of(&np, &args["values"])? };
                if given.equals(&numbered) { numbered } else { given }
            }
            values if values.payload::<Handle>().is_some() && args["dtype"].is_none() => {
                Labels::of(&np, values)?
            }
            values => Labels::listed(column(&np, values, &args["dtype"])?),
        };
        Ok(Labels { name: args["name"].clone(), ..labels }.value(vm))
    }),
    function!("columns_of(table)", |vm, args| match Table::of(&args[0])? {
        table if table.is_series() => Ok(Value::list([table.value(vm)])),
        table => Ok(Value::list(table.each_series()?.into_iter().map(|(_, one)| one.value(vm)))),
    }),
    // The position -1 gives missing values.
    function!("take(table, positions, index=None)", |vm, args| {
        let (np, table) = (Numpy::new(vm), Table::of(&args[0])?);
        let positions: Vec<i64> = args.get("positions")?;
        let index = match &args["index"] {
            Value::None => table.index.take(&np, &np.integers(positions.clone())?)?,
            given => Labels::of(&np, given)?,
        };
        build::check_length(positions.len().into(), index.length())?;
        let columns = table.columns.iter().map(|column| column.take_with_gaps(&np, &positions));
        Ok(Table { index, columns: columns.collect::<Res<_>>()?, heading: table.heading }.value(vm))
    }),
    function!("store(target, table)", |vm, args| {
        let table = Table::of(&args["table"])?;
        args.object()?.attach(Holder::from(table.clone()));
        table.store(vm, &args[0])
    }),
    function!("gaps_of(cells)", |vm, args| {
        Ok(Value::list(vm.sequence(&args[0])?.iter().map(|cell| is_gap(cell).into())))
    }),
    function!("is_gap(cell)", |_, args| {
        Ok((!tpulab_numpy::NDARRAY.name.eq(args[0].type_name()) && is_gap(&args[0])).into())
    }),
];

/// `dtype` is `"str"`, `"object"` or an extension's, and the cells are taken as they are.
fn column(np: &Numpy, values: &Value, dtype: &Value) -> Res<Column> {
    let kind = match dtype.as_str() {
        _ if dtype.is_none() => return build::vector(np, values),
        Some("str") => Kind::Text,
        Some(_) => Kind::Object,
        None => Kind::Extension(dtype.clone()),
    };
    let cells = values.to::<Vec<Value>>()?;
    let is_typed = matches!(kind, Kind::Text) && !cells.is_empty() && !cells.iter().any(is_gap);
    if is_typed { Column::inferred(np, cells) } else { Ok(Column::Listed(cells.into(), kind)) }
}

fn labels(np: &Numpy, given: &Value, length: Dim) -> Res<Labels> {
    if given.is_none() { Labels::numbered(np, length) } else { Labels::of(np, given) }
}
