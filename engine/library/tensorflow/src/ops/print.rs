//! `tf.print`, which shows tensors as TensorFlow's C++ core does.

use std::rc::Rc;

use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{Array, DType, Tensor};

use crate::{Nest, Out, Tf, distribute::PerReplica, lacks, lost, tf};

pub(crate) static MEMBERS: &[Member] = &[
    tf!("print(*inputs, output_stream=None, summarize=3, sep=' ', end=None, name=None)", async print),
];

/// Stands for a tensor in a template. Python's `repr` would escape it, so no text around has it.
const HOLE: &str = "\u{0}";
/// `pprint` breaks longer structures into lines.
const WIDTH: usize = 80;
/// As long as what TensorFlow has in each tensor's place when it measures that.
const HOLE_WIDTH: usize = 4;

enum Piece {
    Text(String),
    /// The next input. A lone string is shown without quotes.
    Tensor {
        is_alone: bool,
    },
}

async fn print(tf: &Tf, args: &Args) -> Out<Value> {
    if tf.is_check() {
        let inputs = tf.tensors_among(args.extra.values())?;
        return Ok(tf
            .unemulated("PrintV2", &Vec::from_iter(&inputs), Vec::new())
            .map(drop)?
            .into());
    }
    let (mut pieces, mut tensors) = (Vec::new(), Vec::new());
    let separator = args.get::<Option<Rc<str>>>("sep")?.unwrap_or(" ".into());
    for (position, input) in args.rest()?.iter().enumerate() {
        if position > 0 {
            pieces.push(Piece::Text(separator.to_string()));
        }
        if let Some(text) = input.as_str() {
            pieces.push(Piece::Text(text.into()));
            continue;
        }
        let before = tensors.len();
        let text = template(tf, &Nest::of(&tf.vm, input)?, &mut tensors)?;
        let is_structure =
            matches!(input.plain(), Value::List(_) | Value::Tuple(_) | Value::Dict(_));
        if is_structure && text.len() + (tensors.len() - before) * (HOLE_WIDTH - 1) > WIDTH {
            return Err(lacks("`tf.print` of a structure that takes several lines"));
        }
        for (index, text) in text.split(HOLE).enumerate() {
            pieces.extend(
                (index > 0).then_some(Piece::Tensor {
                    is_alone: args.rest()?.len() == 1 && !is_structure,
                }),
            );
            pieces.push(Piece::Text(text.into()));
        }
    }
    pieces.push(Piece::Text(args.get::<Option<Rc<str>>>("end")?.as_deref().unwrap_or("\n").into()));
    let (edge, is_stdout) = (
        usize::try_from(args.get::<i64>("summarize")?).ok(),
        is_stdout(tf, &args["output_stream"])?,
    );
    let write = move |tf: &Tf, arrays: &[Array]| {
        let (mut text, mut arrays) = (String::new(), arrays.iter());
        for piece in &pieces {
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                Piece::Tensor { is_alone } => {
                    let array = arrays.next().ok_or_else(lost)?;
                    let is_quoted = !is_alone || array.rank() > 0;
                    Printer { tf, array, edge, is_quoted }.write(&mut text, 0, 0)?;
                }
            }
        }
        if is_stdout {
            tf.vm.print(&text)?
        } else {
            tf.vm.print_error(&text)?
        }
        Ok(Vec::new())
    };
    Ok(tf
        .stateful_kernel("PrintV2", &Vec::from_iter(&tensors), Vec::new(), write)
        .map(drop)?
        .into())
}

fn is_stdout(tf: &Tf, stream: &Value) -> Out<bool> {
    let is = |path: &str| Out::Ok(tf.vm.import(path)?.is_some_and(|known| known.same(stream)));
    match stream {
        Value::None => Ok(false),
        Value::Str(_) => Err(lacks("`tf.print` to a file")),
        _ if is("sys.stdout")? => Ok(true),
        _ if is("sys.stderr")? => Ok(false),
        _ => Err(value_error("Unsupported output stream, logging level, or file.").into()),
    }
}

/// The structure as `pprint` shows it, with a hole for each of the `tensors` that it adds.
fn template(tf: &Tf, structure: &Nest<Value>, tensors: &mut Vec<Tensor>) -> Out<String> {
    let repr = |value: &Value| tf.vm.run_now(tf.vm.repr(value));
    let mut all = |items: &[Nest<Value>]| {
        Out::Ok(
            items
                .iter()
                .map(|item| template(tf, item, tensors))
                .collect::<Out<Vec<_>>>()?
                .join(", "),
        )
    };
    Ok(match structure {
        Nest::None => "None".into(),
        Nest::Leaf(leaf) if tf.is_tensor(leaf) => {
            tensors.push(tf.tensor(leaf)?);
            HOLE.into()
        }
        Nest::Leaf(leaf) if leaf.payload::<PerReplica>().is_some() && tf.is_tracing() => {
            return Err(lacks("`tf.print` of a `PerReplica` value in a graph"));
        }
        Nest::Leaf(leaf) | Nest::Unknown(leaf) => repr(leaf)?.replace(HOLE, ""),
        Nest::Tuple(_, Some(_)) => return Err(lacks("`tf.print` of a named tuple")),
        Nest::Tuple(items, None) => {
            format!("({}{})", all(items)?, if items.len() == 1 { "," } else { "" })
        }
        Nest::List(items) => format!("[{}]", all(items)?),
        Nest::Dict(entries) => {
            let mut entries = Vec::from_iter(entries);
            entries.sort_by_key(|(key, _)| (key.to::<i64>().ok(), key.as_str().map(String::from)));
            let entry = |(key, item): &(Value, Nest<Value>)| {
                Out::Ok(format!("{}: {}", repr(key)?, template(tf, item, tensors)?))
            };
            format!("{{{}}}", entries.into_iter().map(entry).collect::<Out<Vec<_>>>()?.join(", "))
        }
    })
}

struct Printer<'a> {
    tf: &'a Tf,
    array: &'a Array,
    /// How many items to show at each end of an axis, if not all.
    edge: Option<usize>,
    is_quoted: bool,
}

impl Printer<'_> {
    /// Writes the part along `axis` that is the `index`th of its kind.
    fn write(&self, text: &mut String, axis: usize, index: u64) -> Out<()> {
        self.tf.vm.spend(1)?;
        self.tf.vm.reserve(text.len() as u64, 1)?;
        let Some(&size) = self.array.shape().get(axis) else {
            text.push_str(&self.element(&self.array.element(index).ok_or_else(lost)?)?);
            return Ok(());
        };
        let inner = self.array.rank() - axis - 1;
        let gap = if inner == 0 { " ".into() } else { "\n".repeat(inner) + &" ".repeat(axis + 1) };
        let edge = self.edge.filter(|edge| size > edge.saturating_mul(2));
        let (head, tail) = edge.map_or((size, size), |edge| (edge, size - edge));
        text.push('[');
        for position in (0..head).chain(tail..size) {
            if position == tail {
                *text += &format!("{gap}...");
            }
            if position > 0 {
                text.push_str(&gap);
            }
            self.write(text, axis + 1, index * size as u64 + position as u64)?;
        }
        text.push(']');
        Ok(())
    }

    fn element(&self, scalar: &Array) -> Out<String> {
        let value = scalar.item_f64().unwrap_or_default();
        let is_exact = |text: &String| match scalar.dtype() {
            DType::F64 => text.parse() == Ok(value),
            _ => text.parse() == Ok(value as f32),
        };
        Ok(match scalar.dtype() {
            DType::String => {
                let text = crate::kernel::text_of(scalar)?;
                if self.is_quoted { format!("{text:?}") } else { text }
            }
            DType::U64 => (scalar.item_i64().unwrap_or_default() as u64).to_string(),
            dtype if dtype.is_float() => {
                let [short, long] =
                    if dtype == DType::F64 { [".15g", ".17g"] } else { [".6g", ".9g"] };
                let general =
                    |spec: &str| self.tf.vm.run_now(self.tf.vm.format(&value.into(), spec));
                Some(general(short)?).filter(is_exact).map_or_else(|| general(long), Ok)?
            }
            _ => scalar.item_i64().unwrap_or_default().to_string(),
        })
    }
}
