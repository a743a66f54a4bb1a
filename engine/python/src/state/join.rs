//! How two arms' values for one slot become one.

use std::cell::Cell;

use crate::{Res, Signal, Value, Vm};

/// More alternatives than this become `Unknown`.
const MAX_ALTERNATIVES: usize = 4;

pub trait State: Clone + Default + 'static {
    /// A value that claims nothing beyond what holds for `self` or for `other`.
    fn join(self, other: Self, join: &Join) -> Self;

    /// How many items a clone copies, if the program controls that.
    fn length(&self) -> usize {
        0
    }
}

pub struct Join<'a> {
    pub vm: &'a Vm,
    /// The arms are iterations of a loop, which could also give values that neither gave.
    widens: bool,
    pub(crate) widened: Cell<bool>,
}

impl<'a> Join<'a> {
    pub(crate) fn new(vm: &'a Vm, widens: bool) -> Join<'a> {
        Join { vm, widens, widened: Cell::new(false) }
    }

    /// The join knows less than its second value did, so a loop needs another lap to settle.
    pub(crate) fn note_loss(&self, is_lost: bool) {
        self.widened.set(self.widened.get() || is_lost);
    }
}

impl State for Value {
    fn join(self, other: Value, join: &Join) -> Value {
        if self.same(&other) {
            return self;
        }
        if let Some(joined) = join.vm.library.join(join.vm, &self, &other) {
            return joined;
        }
        let is_flag = |value: &Value| matches!(value, Value::Bool(_) | Value::None);
        let is_new = |value: &Value| {
            !other.alternatives().iter().any(|old| old.same(value) || old.is_unknown())
        };
        join.note_loss(
            self.alternatives()
                .iter()
                .any(|value| is_new(value) && (is_flag(value) || value.is_unknown()))
                || is_flag(&other),
        );
        let mut alternatives = self.alternatives().to_vec();
        for candidate in other.alternatives() {
            let is_covered = |kept: &Value| {
                kept.same(candidate)
                    || kept.is_unknown()
                        && candidate.is_unknown()
                        && (candidate.is_text() || !kept.is_text())
            };
            if !alternatives.iter().any(is_covered) {
                alternatives.push(candidate.clone());
            }
        }
        let is_data = |value: &Value| {
            matches!(value, Value::Int(_) | Value::Float(_) | Value::Str(_) | Value::Tuple(_))
        };
        let has_unknown = alternatives.iter().any(Value::is_unknown);
        let is_open_ended = (join.widens || has_unknown) && alternatives.iter().any(is_data);
        if is_open_ended || alternatives.len() > MAX_ALTERNATIVES {
            join.note_loss(!matches!(other, Value::Unknown(_)));
            if alternatives.iter().all(Value::is_text) {
                return join.vm.unknown_text(alternatives.iter().find_map(Value::cause));
            }
            return join.vm.unknown_from(&alternatives);
        }
        Value::one_of(alternatives)
    }
}

/// A name that only one arm binds keeps that binding: using it on the other path is a
/// `NameError`, which is no concern of a TPU check.
impl<T: State> State for Option<T> {
    fn join(self, other: Self, join: &Join) -> Self {
        match (self, other) {
            (Some(first), Some(second)) => Some(first.join(second, join)),
            (first, second) => first.or(second),
        }
    }
}

/// A flag that says "perhaps".
impl State for bool {
    fn join(self, other: bool, _: &Join) -> bool {
        self || other
    }
}

/// A fact that is lost when arms disagree on it.
#[derive(Clone, Debug, PartialEq)]
pub enum Maybe<T> {
    Known(T),
    Lost,
}

impl<T> Maybe<T> {
    pub fn known(self) -> Res<T> {
        match self {
            Maybe::Known(value) => Ok(value),
            Maybe::Lost => Err(Signal::Unknown),
        }
    }
}

impl<T: Default> Default for Maybe<T> {
    fn default() -> Maybe<T> {
        Maybe::Known(T::default())
    }
}

impl<T: Clone + Default + PartialEq + 'static> State for Maybe<T> {
    fn join(self, other: Self, join: &Join) -> Self {
        join.note_loss(self != other && other != Maybe::Lost);
        if self == other { self } else { Maybe::Lost }
    }
}
