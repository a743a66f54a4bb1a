//! What every function of the library is handed.

use std::{ops::Deref, rc::Rc};

use tpulab_python::{Span, Vm};
use tpulab_target::Version;
use tpulab_tensor::{Runtime, Site};

use crate::Machine;

/// The evaluation, the emulated machine, and (by `Deref`) the tensor runtime, which stamps
/// whatever it makes with the place in the program that this context stands for.
#[derive(Clone)]
pub struct Tf {
    pub vm: Vm,
    pub machine: Rc<Machine>,
    runtime: Rc<Runtime>,
    span: Span,
}

impl Tf {
    pub fn new(vm: &Vm) -> Tf {
        Tf {
            vm: vm.clone(),
            machine: Machine::of(vm),
            runtime: tpulab_numpy::runtime(vm),
            span: vm.site(),
        }
    }

    /// A context that blames `span`, as a layer's ops blame the place where it was defined.
    pub fn at(&self, span: Span) -> Tf {
        Tf { span, ..self.clone() }
    }

    pub fn span(&self) -> Span {
        self.span
    }

    pub fn version(&self) -> Version {
        self.machine.target.tf
    }

    pub fn has_keras3(&self) -> bool {
        self.machine.target.has_keras3()
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        self.vm.is_check()
    }
}

impl Deref for Tf {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        self.runtime.set_site(Site(self.span.start, self.span.end));
        &self.runtime
    }
}
