//! The trees of recently parsed lines, so that a keystroke costs the parse of one line. A tree
//! depends only on its line's text, so keeping it changes no result.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::tree::Tree;

/// Of each generation: about 10,000 ordinary lines.
const MAX_WEIGHT: usize = 1 << 20;

/// What goes unused for a whole generation is dropped.
#[derive(Default)]
struct Recent {
    young: FxHashMap<String, Tree>,
    old: FxHashMap<String, Tree>,
    young_weight: usize,
}

thread_local! {
    static RECENT: RefCell<Recent> = RefCell::default();
}

pub(crate) fn tree_or<E>(
    text: String,
    parse: impl FnOnce(&str) -> Result<Tree, E>,
) -> Result<Tree, E> {
    RECENT.with_borrow_mut(|recent| {
        if let Some(tree) = recent.young.get(&text) {
            return Ok(tree.clone());
        }
        let tree = recent.old.remove(&text).map_or_else(|| parse(&text), Ok)?;
        let weight = text.len() + 4 * tree.node_count();
        if recent.young_weight + weight > MAX_WEIGHT {
            (recent.old, recent.young_weight) = (std::mem::take(&mut recent.young), 0);
        }
        if weight <= MAX_WEIGHT {
            recent.young_weight += weight;
            recent.young.insert(text, tree.clone());
        }
        Ok(tree)
    })
}
