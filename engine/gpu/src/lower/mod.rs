//! Splits a traced step, for batches of one shape, between the host and the device. The device
//! takes the weights and whatever depends on them; what depends on shapes alone is folded.

mod formulas;
mod host;
mod kernels;
mod lstm;
mod movement;
mod ops;

use rustc_hash::FxHashMap;
use tpulab_tensor::{
    Array, DType, Effect, Graph, Inputs, Kind, Node, Runtime, Tensor, Update, Variable,
};

use self::host::HostPart;
pub use self::host::HostValue;
use crate::{
    cause::{Cause, Result},
    flow::{Flow, Id, LARGEST_EXACT, Source},
};

/// No tensor may be larger, so that no count or address overflows.
const MOST_ELEMENTS: u64 = 1 << 28;

pub enum Output {
    Host(HostValue),
    /// The next of the flow's outputs.
    Device(DType, Vec<usize>),
}

pub struct Lowered {
    pub host: HostPart,
    /// What the host sends for each of the flow's fed values.
    pub feeds: Vec<HostValue>,
    pub flow: Flow,
    /// In the order of their numbers in the flow.
    pub device_variables: Vec<Variable>,
    pub host_variables: Vec<Variable>,
    /// The flow has more outputs than these: each is an alarm, not zero if the CPU would raise.
    pub outputs: Vec<Output>,
}

/// One of the graph's tensors.
#[derive(Clone)]
struct Operand {
    /// Its dtype and shape for this batch, and its value if it is a constant.
    facts: Tensor,
    /// `None` if only the device has it.
    host: Option<HostValue>,
    device: Option<Id>,
}

struct Lowering<'a> {
    rt: &'a Runtime,
    lowered: Lowered,
    operands: FxHashMap<u64, Operand>,
    /// Each device variable's value so far.
    current: Vec<Id>,
    alarms: Vec<Id>,
}

/// The elements as the device holds them.
pub fn device_floats(array: &Array) -> Result<std::borrow::Cow<'_, [f32]>> {
    let values = array.f32s()?;
    if array.dtype().is_integer() && values.iter().any(|x| x.abs() >= LARGEST_EXACT as f32) {
        return Err(Cause::Limit(format!("an integer is {LARGEST_EXACT} or more")));
    }
    Ok(values)
}

/// The shape of a tensor that the device is to hold.
fn device_shape(facts: &Tensor) -> Result<Vec<usize>> {
    let lacks = |what: &str| Err(Cause::NoKernel(what.into()));
    match (facts.dtype(), facts.shape().element_count(), facts.shape().to_usizes()) {
        (Some(dtype @ (DType::F16 | DType::F64 | DType::String)), ..) => lacks(dtype.name()),
        (_, Some(0), _) => lacks("an empty tensor"),
        (_, Some(count), _) if count > MOST_ELEMENTS => {
            Err(Cause::Limit(format!("a tensor has {count} elements")))
        }
        (Some(_), _, Some(shape)) => Ok(shape),
        _ => lacks("a tensor whose shape depends on the data"),
    }
}

fn no_kernel(node: &Node) -> Cause {
    Cause::NoKernel(format!("the op {}", node.op_name()))
}

pub fn lower(rt: &Runtime, graph: &Graph, batch: &[Tensor]) -> Result<Lowered> {
    let (_eager, nodes) = (rt.eagerly(), graph.own_live_nodes());
    // A counter, or a scalar that only the program changes, such as a learning rate, stays behind.
    let is_weight_like = |variable: &Variable| {
        let writes = |node: &&Node| {
            node.effect() == Effect::Writes
                && node.variable().map(Variable::id) == Some(variable.id())
        };
        variable.dtype().is_some_and(DType::is_float)
            && (variable.shape().rank() != Some(0) || nodes.iter().any(writes))
    };
    let (device_variables, host_variables) =
        graph.variables().into_iter().partition(is_weight_like);
    let lowered = Lowered {
        host: HostPart::new(batch.len()),
        feeds: Vec::new(),
        flow: Flow::default(),
        device_variables,
        host_variables,
        outputs: Vec::new(),
    };
    let (operands, current, alarms) = Default::default();
    let mut lowering = Lowering { rt, lowered, operands, current, alarms };
    lowering.begin(graph, batch)?;
    nodes.into_iter().try_for_each(|node| lowering.node(node))?;
    lowering.finish(graph)
}

impl Lowering<'_> {
    fn flow(&mut self) -> &mut Flow {
        &mut self.lowered.flow
    }

    fn begin(&mut self, graph: &Graph, batch: &[Tensor]) -> Result<()> {
        for (at, (placeholder, part)) in graph.inputs().iter().zip(batch).enumerate() {
            let facts = self.rt.abstract_tensor(part.spec().clone());
            self.define(placeholder, facts, Some(HostValue::Computed(at)), None);
        }
        for capture in graph.captures() {
            self.define(capture, capture.clone(), Some(HostValue::Constant(capture.clone())), None);
        }
        for (number, variable) in self.lowered.device_variables.iter().enumerate() {
            let facts = self.rt.abstract_tensor(variable.spec().clone());
            let count = device_shape(&facts)?.iter().product();
            self.lowered.flow.variables.push(count);
            self.current.push(self.lowered.flow.add(count, Source::Variable(number)));
        }
        Ok(())
    }

    fn finish(mut self, graph: &Graph) -> Result<Lowered> {
        for output in graph.outputs() {
            let Operand { facts, host, .. } = self.operand(output)?.clone();
            let output = match host {
                Some(value) => Output::Host(value),
                None => {
                    let id = self.on_device(output)?;
                    self.flow().outputs.push(id);
                    Output::Device(facts.dtype().unwrap_or(DType::F32), device_shape(&facts)?)
                }
            };
            self.lowered.outputs.push(output);
        }
        let flow = &mut self.lowered.flow;
        flow.outputs.extend(self.alarms);
        // A variable's first value has its number. In this order, a weight is beside its slots.
        flow.updates = self.current.into_iter().enumerate().filter(|(it, id)| it != id).collect();
        flow.updates.sort_by_key(|&(_, id)| id);
        Ok(self.lowered)
    }

    fn define(&mut self, of: &Tensor, facts: Tensor, host: Option<HostValue>, device: Option<Id>) {
        self.operands.insert(of.id(), Operand { facts, host, device });
    }

    fn operand(&self, tensor: &Tensor) -> Result<&Operand> {
        self.operands.get(&tensor.id()).ok_or(Cause::StepRaises)
    }

    /// The tensor's value in the flow, which the host sends if need be.
    fn on_device(&mut self, tensor: &Tensor) -> Result<Id> {
        let Operand { facts, host, device } = self.operand(tensor)?.clone();
        if let Some(id) = device {
            return Ok(id);
        }
        let count = device_shape(&facts)?.iter().product();
        let source = match facts.data() {
            Some(array) => match array.element(0).filter(|_| array.is_uniform()) {
                Some(only) => Source::Literal(device_floats(&only)?[0]),
                None => Source::Constant(device_floats(array)?.into_owned()),
            },
            None => {
                self.lowered.feeds.extend(host.clone());
                Source::Fed
            }
        };
        let id = self.flow().add(count, source);
        self.define(tensor, facts, host, Some(id));
        Ok(id)
    }

    fn number_of(&self, variable: &Variable) -> Option<usize> {
        self.lowered.device_variables.iter().position(|other| other.id() == variable.id())
    }

    /// The facts of the node's outputs. A pure op of constants is computed.
    fn infer(&self, node: &Node, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        if node.effect() == Effect::Pure {
            let inputs = Vec::from_iter(inputs);
            return Ok(host::apply(self.rt, node.op(), node.device_numerics(), &inputs)?);
        }
        let specs =
            node.op().infer(&Inputs { op: node.op_name(), tensors: inputs, tracing: false })?;
        Ok(specs.into_iter().map(|spec| self.rt.abstract_tensor(spec)).collect())
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        let operands = node.inputs().iter().map(|input| self.operand(input).cloned());
        let (inputs, on_host): (Vec<_>, Vec<_>) =
            operands.map(|it| it.map(|it| (it.facts, it.host))).collect::<Result<_>>()?;
        let results = self.infer(node, &inputs)?;
        let outputs = node.outputs().iter().zip(results.iter().cloned());
        if node.effect() == Effect::Pure && results.iter().all(|it| it.data().is_some()) {
            for (output, facts) in outputs {
                self.define(output, facts.clone(), Some(HostValue::Constant(facts)), None);
            }
            return Ok(());
        }
        let mut variables =
            node.subgraphs().iter().flat_map(Graph::variables).chain(node.variable().cloned());
        let needs_device = variables.any(|variable| self.number_of(&variable).is_some());
        match on_host.into_iter().collect::<Option<Vec<_>>>() {
            Some(values) if !needs_device && host::is_repeatable(node) => {
                for ((output, facts), value) in outputs.zip(self.lowered.host.push(node, values)) {
                    self.define(output, facts, Some(value), None);
                }
            }
            _ => {
                for ((output, facts), id) in outputs.zip(self.device_op(node, &inputs, &results)?) {
                    self.define(output, facts, None, Some(id));
                }
            }
        }
        Ok(())
    }

    fn variable_op(&mut self, node: &Node, variable: &Variable) -> Result<Vec<Id>> {
        let number = self.number_of(variable).ok_or_else(|| no_kernel(node))?;
        let before = self.current[number];
        let update = match node.kind() {
            Kind::Read => return Ok(vec![before]),
            Kind::Assign(update) => update,
            _ => return Err(no_kernel(node)),
        };
        let given = self.on_device(&node.inputs()[0])?;
        let after = match update {
            Update::Replace => given,
            Update::Add => self.flow().map("$0 + $1", &[before, given]),
            Update::Subtract => self.flow().map("$0 - $1", &[before, given]),
        };
        self.current[number] = self.rounded_to(variable.dtype(), after);
        Ok(Vec::new())
    }

    fn rounded_to(&mut self, dtype: Option<DType>, id: Id) -> Id {
        if dtype == Some(DType::BF16) { self.flow().map("bfloat16($0)", &[id]) } else { id }
    }
}
