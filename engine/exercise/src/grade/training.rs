//! Whether a program that ran to its end still does the task's job.

use tpulab_engine::Device;

use super::{Observation, Reason, ReasonKind};
use crate::Task;

pub(super) fn shortfall(task: &Task, seen: &Observation) -> Option<Reason> {
    let place = if task.trains_on == Device::Tpu { "on the TPU" } else { "on the host" };
    let Some(weights) = task.trainings(seen).map(|training| training.weights).max() else {
        let message = if seen.trial.trainings.is_empty() {
            format!(
                "The program trains nothing. The grade comes from what a run does, not from what \
                 it prints: the model must still train {place}."
            )
        } else {
            format!("The program trains, but not {place}.")
        };
        return Some(Reason::new(ReasonKind::NoTraining, message));
    };
    let least_weights = task.weights.unwrap_or(1);
    if weights < least_weights {
        let message = format!(
            "Too little of the model is left: {weights} weights train {place}, and the task needs \
             at least {least_weights}."
        );
        return Some(Reason::new(ReasonKind::TooLittleTraining, message));
    }
    let whole = task.trainings(seen).filter(|training| training.weights >= least_weights);
    let (examples, least) = (whole.map(|it| it.examples).sum::<u64>(), task.examples.unwrap_or(1));
    if examples < least {
        let message = format!(
            "Too little of the training is left: the model sees {examples} examples {place} over \
             all epochs, and the task needs at least {least}."
        );
        return Some(Reason::new(ReasonKind::TooLittleTraining, message));
    }
    let message = match (seen.last_loss, task.loss_below) {
        (Some(loss), _) if !loss.is_finite() => {
            format!("The model does not learn: its loss is {loss}.")
        }
        (Some(loss), Some(limit)) if loss >= limit => {
            format!(
                "The model learns too little: its last loss is {loss:.4}, and must be under {limit}."
            )
        }
        (None, Some(limit)) => {
            format!(
                "The task needs a loss under {limit} from `fit`, which the program does not call."
            )
        }
        _ => return None,
    };
    Some(Reason::new(ReasonKind::LossTooHigh, message))
}
