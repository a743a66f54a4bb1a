//! The emulated machine, and the way from events to findings and exceptions.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rustc_hash::FxHashMap;
use tpulab_events::{Effect, Event, Exception, Scope, Verdict};
use tpulab_python::{Catch, Cause, ClassDef, Maybe, Signal, Slot, Span, Value, Vm, exceptions};
use tpulab_report::{Device, Progress, Severity};
use tpulab_target::{Settings, Target, Version};
use tpulab_tensor::{DType, Variable};

use crate::{Ledger, Out, Tf, distribute::Distribution, errors};

/// The rules, as the library sees them.
pub type Judge = fn(&Event, &Target) -> Vec<Verdict>;

/// Bounds a run's arithmetic: about 5 TFLOP of matrix products.
const RUN_FUEL: u64 = 40_000_000_000;
/// The attribute of an exception that names the rule behind it.
const RULE_ATTRIBUTE: &str = "__tpulab_rule__";

pub struct Machine {
    pub target: Target,
    pub ledger: Rc<Ledger>,
    judge: Judge,
    on_progress: Box<dyn Fn(&Progress)>,
    trainings: Cell<u32>,
    /// The compute dtype of Keras's mixed policy, and where that was set.
    pub mixed_policy: Slot<Maybe<Option<(DType, Span)>>>,
    /// `run_functions_eagerly` may be on.
    pub(crate) runs_functions_eagerly: Slot<bool>,
    /// A check traces a step that Keras would run eagerly, where tensors do have values.
    pub traces_an_eager_step: Cell<bool>,
    /// The dtype in which the layer that is being called reads its weights, if not their own.
    pub autocast: Cell<Option<DType>>,
    pub(crate) distribution: Distribution,
    /// The last variable that was made.
    pub(crate) newest_variable: RefCell<Option<Variable>>,
    pub(crate) variables: RefCell<FxHashMap<u64, crate::variable::Birth>>,
}

impl Machine {
    pub fn new(
        target: Target,
        ledger: Rc<Ledger>,
        judge: Judge,
        on_progress: Box<dyn Fn(&Progress)>,
    ) -> Machine {
        let (runs_functions_eagerly, traces_an_eager_step) = Default::default();
        let (trainings, mixed_policy, distribution, newest_variable, variables) =
            Default::default();
        Machine {
            target,
            ledger,
            judge,
            on_progress,
            trainings,
            runs_functions_eagerly,
            traces_an_eager_step,
            mixed_policy,
            autocast: Cell::default(),
            distribution,
            newest_variable,
            variables,
        }
    }

    /// Makes this the machine that `vm` evaluates on. Call it before the evaluation begins.
    pub fn install(self, vm: &Vm) {
        tpulab_numpy::set_major_version(vm, if self.target.tf >= Version::v2(18) { 2 } else { 1 });
        tpulab_numpy::runtime(vm).budget().set_fuel_limit(RUN_FUEL);
        crate::distribute::set_up_environment(vm, &self.target);
        vm.extension(|| self);
    }

    pub(crate) fn of(vm: &Vm) -> Rc<Machine> {
        vm.extension(|| {
            Machine::new(
                Settings::default().resolve(),
                Rc::default(),
                |_, _| Vec::new(),
                Box::new(|_| ()),
            )
        })
    }

    /// The rule that made the library raise `exception`.
    pub fn rule_behind(exception: &tpulab_python::Object) -> Option<String> {
        Some(exception.attrs.get(RULE_ATTRIBUTE)?.as_str()?.into())
    }

    /// The first point of a new loss curve.
    pub fn new_curve(&self) -> Progress {
        let mut progress = Progress::default();
        progress.training = self.trainings.replace(self.trainings.get() + 1);
        progress
    }

    pub fn report(&self, progress: &Progress) {
        (self.on_progress)(progress);
    }

    /// Whether the rule raises on every target that the program may have been meant for.
    fn raises_everywhere(&self, event: &Event, rule: &str) -> bool {
        self.target.alternatives().iter().all(|target| {
            (self.judge)(event, target)
                .iter()
                .any(|other| other.rule == rule && other.severity == Severity::Error)
        })
    }
}

impl Tf {
    /// Asks the rules about `event`. A run does what they say TensorFlow does. A check records
    /// their findings and carries on, unless the program would catch the exception.
    pub fn emit(&self, event: &Event) -> Out<()> {
        let (vm, machine) = (&self.vm, &self.machine);
        let mut raised = None;
        for mut verdict in (machine.judge)(event, &machine.target) {
            match &verdict.effect {
                Effect::Logs(line) if !vm.is_check() => vm.print_error(&format!("{line}\n"))?,
                Effect::OnlyLogs(line) => {
                    if !vm.is_check() {
                        vm.print_error(&format!("{line}\n"))?;
                    }
                    continue;
                }
                Effect::Unemulated(what) if !vm.is_check() => return Err(crate::lacks(*what)),
                Effect::Raises(exception, message) => {
                    let class = class_of(*exception);
                    let catch = vm.would_catch(&vm.class(class));
                    // A warning that raises rests on an estimate, which a check does not act on.
                    let is_certain = verdict.severity == Severity::Error;
                    if raised.is_none() && (catch.is_some() && is_certain || !vm.is_check()) {
                        machine.ledger.raised.borrow_mut().insert(verdict.rule);
                        let args =
                            Vec::from_iter((!message.is_empty()).then(|| message.as_str().into()));
                        raised.insert(vm.exception(class, args)).attrs.set(
                            vm,
                            RULE_ATTRIBUTE,
                            verdict.rule.into(),
                        );
                    }
                    let doubt = match catch {
                        _ if !is_certain => None,
                        Some(Catch::Recovers) => Some("the program catches it"),
                        _ if vm.in_doubt() => Some("on a path that may not be taken"),
                        _ if !machine.raises_everywhere(event, verdict.rule) => {
                            Some("on the assumed target")
                        }
                        _ => None,
                    };
                    if let Some(doubt) = doubt {
                        verdict.severity = Severity::Warning;
                        verdict.label = verdict.label.map(|label| format!("{label} ({doubt})"));
                    }
                }
                _ => {}
            }
            let span = *verdict.span.get_or_insert(vm.site());
            verdict.related.retain(|(related, _)| *related != span && related.end > 0);
            machine.ledger.record(verdict);
        }
        raised.map_or(Ok(()), |exception| Err(Signal::Raise(exception).into()))
    }

    /// Notes, for the check's verdict, that weights are trained under `scope`.
    pub fn note_training(&self, scope: &Scope) {
        let device = match scope {
            Scope::Unknown => None,
            _ => Some(if scope.is_tpu() { Device::Tpu } else { Device::Host }),
        };
        self.machine.ledger.training(device, self.vm.in_doubt());
    }

    /// Notes that the check cannot see into `value`, which serves as `role` ("a model").
    pub fn note_unfollowed(&self, value: &Value, role: &str) {
        let cause = value.cause().unwrap_or_else(|| {
            Rc::new(Cause {
                message: format!("this uses {role} that could not be followed"),
                span: self.vm.site(),
            })
        });
        self.machine.ledger.not_followed(cause);
    }

    /// Tells the user of a run that something is not the real thing.
    pub fn announce_stand_in(&self, text: &str) -> Out<()> {
        if !self.is_check() {
            self.vm.print_error(&format!("tpulab: {text}\n"))?;
        }
        Ok(())
    }
}

fn class_of(exception: Exception) -> &'static ClassDef {
    match exception {
        Exception::AssertionError => &exceptions::ASSERTION_ERROR,
        Exception::AttributeError => &exceptions::ATTRIBUTE_ERROR,
        Exception::IndexError => &exceptions::INDEX_ERROR,
        Exception::NotFoundError => &errors::NOT_FOUND,
        Exception::NotImplementedError => &exceptions::NOT_IMPLEMENTED_ERROR,
        Exception::ResourceExhaustedError => &errors::RESOURCE_EXHAUSTED,
        Exception::RuntimeError => &exceptions::RUNTIME_ERROR,
        Exception::SystemExit => &exceptions::SYSTEM_EXIT,
        Exception::TypeError => &exceptions::TYPE_ERROR,
        Exception::UnavailableError => &errors::UNAVAILABLE,
        Exception::InvalidArgumentError => &errors::INVALID_ARGUMENT,
        Exception::JSONDecodeError => &tpulab_stdlib::JSON_DECODE_ERROR,
        Exception::UnimplementedError => &errors::UNIMPLEMENTED,
        Exception::ValueError => &exceptions::VALUE_ERROR,
    }
}
