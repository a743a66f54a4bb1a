//! Writes the WGSL of one dispatch. Every address and size goes into its words, not its text.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::fusion::Role;
use crate::flow::{Axis, Flow, Id, Kernel, LANES, Source};

/// Somewhere in the device's memory.
#[derive(Clone, Copy)]
pub enum Place {
    Value(Id),
    /// Where a variable will be for the next step.
    Updated(usize),
    Outputs,
}

#[derive(Clone, Copy)]
pub enum Word {
    Number(u32),
    Address(Place, usize),
}

/// The elements of `value`, to be written from `offset` in `place`.
#[derive(Clone, Copy)]
pub struct Store {
    pub value: Id,
    pub place: Place,
    pub offset: usize,
}

pub struct Shader {
    /// Without the prelude.
    pub text: String,
    pub words: Vec<Word>,
    pub groups: usize,
}

pub struct Writer<'a> {
    flow: &'a Flow,
    roles: &'a [Role],
    /// The stored value that this dispatch computes, and so cannot read.
    making: Option<Id>,
    shader: Shader,
    /// The current function's name for a value's element at a position.
    known: FxHashMap<(Id, String), String>,
    locals: usize,
}

impl<'a> Writer<'a> {
    pub fn new(flow: &'a Flow, roles: &'a [Role], making: Option<Id>) -> Writer<'a> {
        let shader = Shader { text: String::new(), words: Vec::new(), groups: 0 };
        Writer { flow, roles, making, shader, known: FxHashMap::default(), locals: 0 }
    }

    /// A dispatch that writes values of one count, a lane for each position.
    pub fn stores(mut self, stores: &[Store]) -> Shader {
        let count = self.flow.count(stores[0].value);
        let limit = self.number(count);
        self.open("run(group: u32, lane: u32)");
        self.line(format!("let at = group * LANES + lane;\nif at >= {limit} {{ return; }}"));
        stores.iter().for_each(|&store| self.store(store));
        self.line("}".into());
        self.close(count.div_ceil(LANES))
    }

    /// A dispatch of `kernel`, the source of `id`, that stores `result`.
    pub fn kernel(mut self, id: Id, kernel: &Kernel, result: Id) -> Shader {
        self.shader.text.extend(kernel.template.iter().copied());
        for &(name, number) in &kernel.numbers {
            self.getter(name, Word::Number(number as u32));
        }
        for &(name, operand) in &kernel.operands {
            self.open(&format!("{name}(at: u32) -> f32"));
            let element = self.element(operand, "at");
            self.line(format!("return {element};\n}}"));
        }
        if kernel.finishes {
            self.open("finish(at: u32, result: f32)");
            self.known.insert((id, "at".into()), "result".into());
            self.store(Store { value: result, place: Place::Value(result), offset: 0 });
            self.line("}".into());
        } else {
            self.getter("out", Word::Address(Place::Value(result), 0));
        }
        self.close(kernel.groups)
    }

    fn close(mut self, groups: usize) -> Shader {
        self.getter("groups", Word::Number(groups as u32));
        Shader { groups, ..self.shader }
    }

    fn line(&mut self, text: String) {
        let _ = writeln!(self.shader.text, "{text}");
    }

    fn open(&mut self, signature: &str) {
        self.known.clear();
        self.line(format!("fn {signature} {{"));
    }

    fn getter(&mut self, name: &str, word: Word) {
        let word = self.word(word);
        self.line(format!("fn {name}() -> u32 {{ return {word}; }}"));
    }

    fn word(&mut self, word: Word) -> String {
        let index = self.shader.words.len();
        self.shader.words.push(word);
        format!("words[{}][{}]", index / 4, index % 4)
    }

    fn number(&mut self, number: usize) -> String {
        self.word(Word::Number(number as u32))
    }

    fn local(&mut self, expression: &str) -> String {
        self.locals += 1;
        self.line(format!("let v{} = {expression};", self.locals));
        format!("v{}", self.locals)
    }

    fn store(&mut self, Store { value, place, offset }: Store) {
        let (element, address) =
            (self.element(value, "at"), self.word(Word::Address(place, offset)));
        self.line(format!("memory[{address} + at] = {element};"));
    }

    /// Computes the element of `id` at the position named `at`, and gives its name.
    fn element(&mut self, id: Id, at: &str) -> String {
        let key = (id, at.to_owned());
        if let Some(name) = self.known.get(&key) {
            return name.clone();
        }
        let is_computed = self.roles[id] == Role::Inlined || self.making == Some(id);
        let expression = match Some(&self.flow.values[id].source).filter(|_| is_computed) {
            Some(Source::Literal(number)) => {
                format!("bitcast<f32>({})", self.word(Word::Number(number.to_bits())))
            }
            Some(Source::Position) => format!("f32({at})"),
            Some(Source::Map(formula, operands)) => {
                operands.iter().enumerate().fold(formula.to_string(), |text, (index, &operand)| {
                    text.replace(&format!("${index}"), &self.element(operand, at))
                })
            }
            Some(Source::View { of, offset, axes }) => {
                let position = self.viewed_position(*offset, axes, at);
                self.element(*of, &position)
            }
            Some(&Source::Lookup(of, positions)) => {
                let (listed, last) = (self.element(positions, at), self.flow.count(of) - 1);
                let last = self.number(last);
                let position = self.local(&format!("min(u32({listed}), {last})"));
                self.element(of, &position)
            }
            _ => format!("memory[{} + {at}]", self.word(Word::Address(Place::Value(id), 0))),
        };
        let name = self.local(&expression);
        self.known.insert(key, name.clone());
        name
    }

    /// A negative stride works because `u32` wraps.
    fn viewed_position(&mut self, offset: usize, axes: &[Axis], at: &str) -> String {
        let (mut position, mut inner) = (self.number(offset), 1);
        for (index, &(length, stride)) in axes.iter().enumerate().rev() {
            if stride != 0 {
                let _ = write!(position, " + {at}");
                let steps = [('/', inner, inner > 1), ('%', length, index > 0)];
                for (operator, number, _) in steps.into_iter().filter(|step| step.2) {
                    let _ = write!(position, " {operator} {}", self.number(number));
                }
                let _ = write!(position, " * {}", self.number(stride as usize));
            }
            inner *= length;
        }
        self.local(&position)
    }
}
