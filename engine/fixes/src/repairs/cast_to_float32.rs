//! Makes data and layers float32: where the dtype is spelled, or else where Keras is given the data.

use tpulab_syntax::{
    ast::{Expr, ExprKind, StmtKind},
    walk::value_of,
};

use super::{Finding, keras_data};
use crate::{
    Repair,
    program::{
        Program,
        call::{Call, Edit},
        last_name, string_of,
    },
};

pub(super) fn propose_for_float64(program: &Program, finding: Finding) -> Vec<Repair> {
    let respelled = respell_float64(program, finding);
    let mut repairs = vec![Repair { message: "Use float32".into(), edits: respelled.clone() }];
    for mut repair in casts(program, finding) {
        repair.edits.extend(respelled.iter().cloned());
        repairs.push(repair);
    }
    repairs
}

/// An integer dtype is never respelled, since code may rely on its rounding.
pub(super) fn propose_for_integers(program: &Program, finding: Finding) -> Vec<Repair> {
    casts(program, finding)
}

fn respell_float64(program: &Program, finding: Finding) -> Vec<Edit> {
    let mut spans = finding.spans();
    spans.extend(
        program.calls().iter().filter(|call| call.name() == "set_floatx").map(|call| call.span),
    );
    let mut edits = Vec::new();
    for call in spans.into_iter().flat_map(|span| program.calls_within(span)) {
        for argument in call.arguments.iter().map(value_of) {
            let spellings = [vec![argument], constants(program, argument)].concat();
            edits.extend(spellings.into_iter().filter_map(|dtype| as_float32(program, dtype)));
        }
    }
    edits
}

/// What `DTYPE` or `Config.DTYPE` is set to.
fn constants<'a>(program: &Program<'a>, name: &Expr) -> Vec<&'a Expr> {
    let ExprKind::Attribute { name: field, .. } = &name.kind else {
        return program.definition(name).into_iter().collect();
    };
    let value = |statement: &'a StmtKind| match statement {
        StmtKind::Assign { targets, value } => Some((targets.first()?, value)),
        StmtKind::AnnAssign { target, value, .. } => Some((target, value.as_ref()?)),
        _ => None,
    };
    let assignments = program.places.iter().filter_map(|place| value(&place.statement.kind));
    assignments
        .filter(|(target, _)| last_name(target) == Some(field))
        .map(|(_, value)| value)
        .collect()
}

fn as_float32(program: &Program, dtype: &Expr) -> Option<Edit> {
    let word = match &dtype.kind {
        ExprKind::Attribute { name, .. } => name,
        _ => string_of(dtype)?,
    };
    ["float64", "double"].contains(&word).then(|| program.respell(dtype, word, "float32"))?
}

/// Casts of the inputs, of the labels, and of both. The least that works is the one to offer.
fn casts(program: &Program, finding: Finding) -> Vec<Repair> {
    let Some(call) = keras_data::loop_at(program, finding.at) else { return Vec::new() };
    let choices = [("inputs", [true, false]), ("labels", [false, true]), ("data", [true, true])];
    let repair = |(what, chosen)| {
        let edits = cast_arguments(program, call, chosen)?;
        Some(Repair { message: format!("Cast the {what} to float32"), edits })
    };
    choices.into_iter().filter_map(repair).collect()
}

fn cast_arguments<'a>(
    program: &Program<'a>,
    call: Call<'a>,
    chosen: [bool; 2],
) -> Option<Vec<Edit>> {
    let inputs = call.argument(0, "x")?;
    let labels = call.argument(1, "y").filter(|_| call.name() != "predict");
    let validation = call.keyword("validation_data");
    if labels.is_none() && keras_data::is_dataset(program, inputs) {
        let tf = program.tensorflow()?;
        let [x, y] = [("x", chosen[0]), ("y", chosen[1])].map(|(name, is_cast)| {
            if is_cast { format!("{tf}.cast({name}, {tf}.float32)") } else { name.into() }
        });
        let map = format!(".map(lambda x, y: ({x}, {y}))");
        let datasets = [inputs]
            .into_iter()
            .chain(validation.filter(|data| keras_data::is_dataset(program, data)));
        return (call.name() != "predict")
            .then(|| datasets.map(|data| program.chain(data, &map)).collect());
    }
    if labels.is_none() && call.name() != "predict" {
        return None;
    }
    let held_out = match validation.map(|data| &data.kind) {
        Some(ExprKind::Tuple(pair) | ExprKind::List(pair)) => &pair[..],
        _ => &[],
    };
    let astype = format!(".astype({})", program.quoted("float32"));
    let mut edits = Vec::new();
    for (position, (data, is_cast)) in [Some(inputs), labels].into_iter().zip(chosen).enumerate() {
        if !is_cast {
            continue;
        }
        for data in [data?].into_iter().chain(held_out.get(position)) {
            let arrays = match &data.kind {
                ExprKind::List(items) | ExprKind::Tuple(items) => &items[..],
                _ => std::slice::from_ref(data),
            };
            for array in arrays {
                keras_data::is_array(program, array).then_some(())?;
                edits.push(program.chain(array, &astype));
            }
        }
    }
    Some(edits)
}
