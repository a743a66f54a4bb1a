//! A flat copy of one line's tree-sitter tree. It is far quicker to walk than the original, and
//! can be kept for the next parse of the same line.

use std::{num::NonZeroU16, ops::Range, rc::Rc, sync::LazyLock};

use tree_sitter::Language;

/// The grammar's names for kinds and fields, by their numbers.
static NAMES: LazyLock<[Vec<String>; 2]> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_python::LANGUAGE);
    let kinds = (0..language.node_kind_count()).map(|id| language.node_kind_for_id(id as u16));
    let fields = (0..=language.field_count()).map(|id| language.field_name_for_id(id as u16));
    let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
    [kinds.map(owned).collect(), fields.map(owned).collect()]
});

fn name(table: usize, id: u16) -> &'static str {
    NAMES[table].get(usize::from(id)).map_or("", String::as_str)
}

struct Entry {
    kind: &'static str,
    /// What its parent calls it; empty if nothing.
    field: &'static str,
    is_named: bool,
    bytes: Range<usize>,
    children: Range<usize>,
}

/// Breadth first, so that a node's children lie together.
#[derive(Clone)]
pub(crate) struct Tree(Rc<[Entry]>);

#[derive(Clone, Copy)]
pub(crate) struct Node<'tree> {
    entries: &'tree [Entry],
    entry: &'tree Entry,
}

impl Tree {
    pub fn copy_of(original: &tree_sitter::Tree) -> Tree {
        let mut cursor = original.walk();
        let (mut nodes, mut entries) = (vec![(original.root_node(), None)], Vec::new());
        while let Some(&(node, field)) = nodes.get(entries.len()) {
            let first_child = nodes.len();
            if node.child_count() > 0 {
                cursor.reset(node);
                let mut has_more = cursor.goto_first_child();
                while has_more {
                    nodes.push((cursor.node(), cursor.field_id()));
                    has_more = cursor.goto_next_sibling();
                }
            }
            entries.push(Entry {
                kind: name(0, node.kind_id()),
                field: name(1, field.map_or(0, NonZeroU16::get)),
                is_named: node.is_named(),
                bytes: node.byte_range(),
                children: first_child..nodes.len(),
            });
        }
        Tree(entries.into())
    }

    pub fn root_node(&self) -> Node<'_> {
        Node { entries: &self.0, entry: &self.0[0] }
    }

    pub fn node_count(&self) -> usize {
        self.0.len()
    }
}

impl<'tree> Node<'tree> {
    pub fn kind(self) -> &'static str {
        self.entry.kind
    }

    pub fn byte_range(self) -> Range<usize> {
        self.entry.bytes.clone()
    }

    /// Punctuation included.
    pub fn children(self) -> impl Iterator<Item = Node<'tree>> {
        self.entries[self.entry.children.clone()].iter().map(move |entry| Node { entry, ..self })
    }

    /// Without punctuation and keywords.
    pub fn named_children(self) -> impl Iterator<Item = Node<'tree>> {
        self.children().filter(|child| child.entry.is_named)
    }

    pub fn named_child(self, index: u32) -> Option<Node<'tree>> {
        self.named_children().nth(index as usize)
    }

    pub fn children_by_field_name(self, name: &str) -> impl Iterator<Item = Node<'tree>> {
        self.children().filter(move |child| child.entry.field == name)
    }

    pub fn child_by_field_name(self, name: &str) -> Option<Node<'tree>> {
        self.children_by_field_name(name).next()
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry, other.entry)
    }
}
