//! What a run does when replicas update a variable: its `synchronization` and `aggregation`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use tpulab_events::Scope;
use tpulab_python::{Value, value_error};
use tpulab_tensor::{Aggregation, DType, Tensor, Variable};

use super::strategy::replica_count;
use crate::{Out, Tf, VariableObject};

#[derive(Clone, Copy)]
struct Sharing {
    /// Each replica writes its own copy, and a read from outside aggregates them.
    is_on_read: bool,
    aggregation: Option<Aggregation>,
}

/// By variable, for those that the program gave a setting under a strategy.
#[derive(Default)]
struct Sharings(RefCell<FxHashMap<u64, Sharing>>);

impl Tf {
    /// Applies the settings of a variable that has just been made.
    pub(crate) fn share_variable(
        &self,
        variable: &Variable,
        synchronization: &Value,
        aggregation: &Value,
    ) -> Out<()> {
        let replicas = replica_count(&self.scope());
        if self.is_check() || replicas == 1 {
            return Ok(());
        }
        let upper = |setting: &Value| setting.as_str().unwrap_or_default().to_uppercase();
        let aggregation = match &*upper(aggregation) {
            "SUM" => Some(Aggregation::Sum),
            "MEAN" => Some(Aggregation::Mean),
            "ONLY_FIRST_REPLICA" => Some(Aggregation::First),
            _ => None,
        };
        let is_on_read = upper(synchronization) == "ON_READ";
        if is_on_read {
            variable.set_local(self, replicas, aggregation.unwrap_or_default())?;
        }
        variable.set_summed_across_replicas(!is_on_read && aggregation == Some(Aggregation::Sum));
        self.vm
            .extension(Sharings::default)
            .0
            .borrow_mut()
            .insert(variable.id(), Sharing { is_on_read, aggregation });
        Ok(())
    }

    /// The value to update a variable with, when the program calls its `method` with `given`.
    pub(crate) fn shared_update(
        &self,
        variable: &Variable,
        method: &str,
        given: &Value,
        value: Tensor,
    ) -> Out<Tensor> {
        if self.is_check() {
            return Ok(value);
        }
        let sharing = self.vm.extension(Sharings::default).0.borrow().get(&variable.id()).copied();
        let Sharing { is_on_read, aggregation } =
            sharing.unwrap_or(Sharing { is_on_read: false, aggregation: None });
        let Some(replicas @ 2..) = self.replica_strategy().map(|strategy| strategy.replicas) else {
            if is_on_read && aggregation == Some(Aggregation::Sum) && method != "assign" {
                return Err(value_error(format!(
                    "SyncOnReadVariable does not support `{method}` in cross-replica context \
                     when aggregation is set to `tf.VariableAggregation.SUM`."
                ))
                .into());
            }
            return Ok(value);
        };
        match aggregation.filter(|_| !is_on_read) {
            None if is_on_read || variable.is_summed_across_replicas() => {}
            None if self.facts_of(variable).is_some_and(|facts| facts.scope == Scope::Host) => {
                variable.set_summed_across_replicas(true);
            }
            // Nothing keeps the copies in step, and the host sees the first.
            None => variable.set_local(self, replicas, Aggregation::First)?,
            Some(Aggregation::Sum) if !self.is_tensor(given) => {
                let message = "A non-DistributedValues value cannot be reduced with the given \
                    reduce op ReduceOp.SUM.";
                return Err(value_error(message).into());
            }
            Some(Aggregation::Sum) if method == "assign" => return Ok(self.exchange_sum(&value)?),
            Some(Aggregation::Mean) if self.is_tensor(given) => {
                if !variable.dtype().is_some_and(DType::is_float) {
                    let message = "Cannot update non-float variables with \
                        tf.VariableAggregation.MEAN aggregation in replica context.";
                    return Err(value_error(message).into());
                }
                return self.mean_of_sum(&self.exchange_sum(&value)?, replicas);
            }
            Some(_) => {}
        }
        Ok(value)
    }

    /// A snapshot of each replica's copy of a variable that is distributed.
    pub(crate) fn copies_of(&self, variable: &Variable) -> Option<Value> {
        let replicas = replica_count(&self.facts_of(variable)?.scope);
        if self.is_check() || self.is_tracing() || replicas == 1 {
            return None;
        }
        let copy = |replica: usize| Some(self.wrap(self.constant(variable.value_on(replica)?)));
        (0..replicas).map(copy).collect::<Option<Vec<_>>>().map(Value::tuple)
    }
}

pub(crate) fn values(tf: &Tf, variable: &Value) -> Out<Value> {
    let copies = tf.copies_of(&variable.to::<std::rc::Rc<VariableObject>>()?.variable);
    copies.ok_or_else(|| crate::lacks("the `values` of this variable"))
}
