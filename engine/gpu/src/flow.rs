//! A step as the device sees it: flat arrays of `f32`, each defined by earlier ones. Shapes are
//! gone, bools are 0 and 1, and integers are floats. Nothing here says what is stored or fused.

/// The lanes of a workgroup, as in `prelude.wgsl`.
pub const LANES: usize = 64;
/// An `f32` holds every integer up to this.
pub const LARGEST_EXACT: usize = 1 << 24;

/// A value's position in [`Flow::values`].
pub type Id = usize;

pub struct Value {
    pub count: usize,
    pub source: Source,
}

pub enum Source {
    /// A variable, by its number, as it was before the step.
    Variable(usize),
    /// Sent by the host for each step.
    Fed,
    Constant(Vec<f32>),
    /// The same number everywhere.
    Literal(f32),
    /// Each element is its own position.
    Position,
    /// A WGSL expression in which `$0`, `$1` and `$2` are the operands' elements.
    Map(&'static str, Vec<Id>),
    View {
        of: Id,
        offset: usize,
        axes: Vec<Axis>,
    },
    /// The elements of the first at the positions that the second lists.
    Lookup(Id, Id),
    /// One after the other.
    Join(Vec<Id>),
    Kernel(Kernel),
}

/// An axis of a view: its length, and how far a step along it moves in what is viewed.
pub type Axis = (usize, isize);

/// A dispatch of a WGSL template, which calls a function of each number's and operand's name.
pub struct Kernel {
    pub template: Vec<&'static str>,
    pub numbers: Vec<(&'static str, usize)>,
    pub operands: Vec<(&'static str, Id)>,
    /// Operands of which it reads each element many times, so that they are worth storing.
    pub rereads: Vec<Id>,
    /// It hands each result to `finish`. Otherwise it writes from the address `out()` on.
    pub finishes: bool,
    pub groups: usize,
    /// The most loop iterations that a lane makes.
    pub laps: usize,
}

impl Source {
    pub fn operands(&self) -> Vec<Id> {
        let mut all = match self {
            Source::Map(_, operands) | Source::Join(operands) => operands.clone(),
            Source::View { of, .. } => vec![*of],
            Source::Lookup(of, positions) => vec![*of, *positions],
            Source::Kernel(kernel) => kernel.operands.iter().map(|&(_, id)| id).collect(),
            _ => Vec::new(),
        };
        all.sort_unstable();
        all.dedup();
        all
    }
}

#[derive(Default)]
pub struct Flow {
    pub values: Vec<Value>,
    /// The element count of each variable.
    pub variables: Vec<usize>,
    /// The variables that the step changes, each with its value afterwards.
    pub updates: Vec<(usize, Id)>,
    /// What is read back.
    pub outputs: Vec<Id>,
    pub multiply_adds: u64,
}

/// The axes of a row-major array.
pub fn axes_of(shape: &[usize]) -> Vec<Axis> {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
    (0..shape.len()).map(|axis| (shape[axis], stride(axis))).collect()
}

/// Drops the axes of length 1, and merges neighbours that walk as one.
fn simplified(axes: &[Axis]) -> Vec<Axis> {
    let mut merged: Vec<Axis> = Vec::new();
    for &(length, stride) in axes.iter().filter(|(length, _)| *length != 1) {
        match merged.last_mut() {
            Some(outer) if outer.1 == stride * length as isize => {
                *outer = (outer.0 * length, stride);
            }
            _ => merged.push((length, stride)),
        }
    }
    merged
}

impl Flow {
    pub fn add(&mut self, count: usize, source: Source) -> Id {
        self.values.push(Value { count, source });
        self.values.len() - 1
    }

    pub fn count(&self, id: Id) -> usize {
        self.values[id].count
    }

    /// The operands have one count, apart from any that have a single element.
    pub fn map(&mut self, formula: &'static str, operands: &[Id]) -> Id {
        let count = operands.iter().map(|&id| self.count(id)).max().unwrap_or(1);
        let operands = operands.iter().map(|&id| match self.count(id) {
            1 => self.view(id, 0, &[(count, 0)]),
            _ => id,
        });
        let source = Source::Map(formula, operands.collect());
        self.add(count, source)
    }

    pub fn literal(&mut self, number: f32) -> Id {
        self.add(1, Source::Literal(number))
    }

    pub fn view(&mut self, of: Id, offset: usize, axes: &[Axis]) -> Id {
        let (axes, count) = (simplified(axes), axes.iter().map(|axis| axis.0).product());
        match (&self.values[of].source, &axes[..]) {
            (_, [] | [(_, 1)]) if count == self.count(of) => of,
            (&Source::Literal(number), _) => self.add(count, Source::Literal(number)),
            _ => self.add(count, Source::View { of, offset, axes }),
        }
    }

    pub fn part(&mut self, of: Id, offset: usize, count: usize) -> Id {
        self.view(of, offset, &[(count, 1)])
    }

    /// The positions that a view with these axes would read.
    pub fn positions(&mut self, axes: &[Axis]) -> Id {
        let span: usize = axes.iter().map(|&(length, stride)| (length - 1) * stride as usize).sum();
        let all = self.add(span + 1, Source::Position);
        self.view(all, 0, axes)
    }

    pub fn broadcast(&mut self, id: Id, from: &[usize], to: &[usize]) -> Id {
        let mut own = axes_of(from).into_iter().rev();
        let mut axes: Vec<Axis> = (to.iter().rev())
            .map(|&length| own.next().filter(|axis| axis.0 == length).unwrap_or((length, 0)))
            .collect();
        axes.reverse();
        self.view(id, 0, &axes)
    }

    pub fn join(&mut self, parts: &[Id]) -> Id {
        match parts {
            [only] => *only,
            _ => self.add(parts.iter().map(|&id| self.count(id)).sum(), Source::Join(parts.into())),
        }
    }
}
