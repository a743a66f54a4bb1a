//! Decides which values are stored. Any other is computed by each shader that needs it.

use crate::flow::{Flow, Id, Source};

/// The most terms that a value may have and still be computed in several places.
const MOST_REPEATED_TERMS: usize = 12;
/// The most terms of one expression, which bounds a shader's size and the writer's recursion.
const MOST_TERMS: usize = 64;
/// The most elementwise ops that a kernel takes its results through.
const LONGEST_FINISH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Unused,
    Inlined,
    /// In memory before the step begins.
    Given,
    Stored,
    /// Stored by this kernel, whose results nothing else needs.
    Finishes(Id),
}

/// How the values that the step needs use one value.
#[derive(Clone, Default)]
struct Uses {
    users: Vec<Id>,
    leaves_the_step: bool,
    /// A kernel reads each element many times.
    is_reread: bool,
    is_broadcast: bool,
}

impl Uses {
    fn count(&self) -> usize {
        self.users.len() + usize::from(self.leaves_the_step)
    }
}

fn uses(flow: &Flow) -> Vec<Uses> {
    let mut uses = vec![Uses::default(); flow.values.len()];
    for &id in flow.updates.iter().map(|(_, id)| id).chain(&flow.outputs) {
        uses[id].leaves_the_step = true;
    }
    for (id, value) in flow.values.iter().enumerate().rev() {
        if uses[id].count() == 0 {
            continue;
        }
        value.source.operands().into_iter().for_each(|operand| uses[operand].users.push(id));
        match &value.source {
            Source::Kernel(kernel) => {
                kernel.rereads.iter().for_each(|&operand| uses[operand].is_reread = true);
            }
            &Source::View { of, .. } | &Source::Lookup(of, _) => {
                uses[of].is_reread |= uses[id].is_reread;
                uses[of].is_broadcast |= value.count > flow.count(of);
            }
            _ => {}
        }
    }
    uses
}

/// Gives each kernel the chain of elementwise ops that alone uses its results.
fn assign_finishes(flow: &Flow, uses: &[Uses], roles: &mut [Option<Role>]) {
    for (id, value) in flow.values.iter().enumerate() {
        let Source::Kernel(kernel) = &value.source else { continue };
        let mut end = id;
        for _ in 0..if kernel.finishes { LONGEST_FINISH } else { 0 } {
            let &[user] = &uses[end].users[..] else { break };
            let is_free_map =
                roles[user].is_none() && matches!(flow.values[user].source, Source::Map(..));
            if uses[end].leaves_the_step || !is_free_map {
                break;
            }
            roles[end] = Some(Role::Inlined);
            end = user;
        }
        roles[end] = Some(Role::Finishes(id));
    }
}

pub fn roles(flow: &Flow) -> Vec<Role> {
    let uses = uses(flow);
    let mut roles = vec![None; flow.values.len()];
    assign_finishes(flow, &uses, &mut roles);
    let mut terms = vec![1; flow.values.len()];
    let role = |(id, (uses, assigned)): (Id, (&Uses, Option<Role>))| {
        let source = &flow.values[id].source;
        let size = 1 + source.operands().iter().map(|&operand| terms[operand]).sum::<usize>();
        let is_repeated = uses.count() > 1 || uses.is_broadcast;
        let role = match (assigned, source) {
            _ if uses.count() == 0 => Role::Unused,
            (Some(role), _) => role,
            (_, Source::Variable(_) | Source::Fed | Source::Constant(_)) => Role::Given,
            (_, Source::Join(_)) => Role::Stored,
            (_, Source::Map(..)) if uses.is_reread => Role::Stored,
            _ if size > if is_repeated { MOST_REPEATED_TERMS } else { MOST_TERMS } => Role::Stored,
            _ => Role::Inlined,
        };
        if role == Role::Inlined {
            terms[id] = size;
        }
        role
    };
    uses.iter().zip(roles).enumerate().map(role).collect()
}
