//! Finds a declared member by name.

use std::{cell::RefCell, rc::Rc};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Member;

type Members = &'static [&'static [Member]];

/// The members, and whether the table is a check's.
type Key = (*const [&'static [Member]], bool);

pub(crate) struct Table(IndexMap<&'static str, &'static Member, FxBuildHasher>);

thread_local! {
    static TABLES: RefCell<FxHashMap<Key, Rc<Table>>> = RefCell::default();
}

impl Table {
    /// Built once and shared by all evaluations.
    pub(crate) fn of(members: Members, is_check: bool) -> Rc<Table> {
        TABLES.with_borrow_mut(|tables| {
            let build = || {
                let mut table = Table(IndexMap::default());
                members.iter().for_each(|members| table.add(members, is_check));
                Rc::new(table)
            };
            tables.entry((members, is_check)).or_insert_with(build).clone()
        })
    }

    fn add(&mut self, members: &'static [Member], is_check: bool) {
        for member in members {
            match member {
                Member::RunOnly(_) if is_check => {}
                Member::CheckOnly(_) if !is_check => {}
                Member::RunOnly(members) | Member::CheckOnly(members) => {
                    self.add(members, is_check)
                }
                Member::Composed(composed) => {
                    for name in composed.names() {
                        if let Member::Function(native) = self.0.entry(name).or_insert(member) {
                            composed.back(native);
                        }
                    }
                }
                _ => _ = self.0.entry(member.name()).or_insert(member),
            }
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'static Member> {
        match self.0.get(name)? {
            Member::Alias(_, original) => self.0.get(original).copied(),
            member => Some(member),
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }
}
