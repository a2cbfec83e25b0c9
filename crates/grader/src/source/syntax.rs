//! Stores a tree-sitter syntax tree as a flat list of nodes. Each node records its parent and where
//! its descendants end. So walking the tree needs no recursion, and finding a parent needs no
//! search from the root.

use std::iter::successors;
use std::ops::Range;

use tree_sitter::TreeCursor;

use super::grammar::{Grammar, MOST_BYTES};

/// The greatest depth of nesting that is stored. The children of deeper nodes are skipped.
const MOST_DEPTH: usize = 400;

#[derive(Clone, Debug)]
pub struct Syntax {
    pub grammar: Grammar,
    /// All of the nodes, each before its descendants. The first node is the whole file.
    nodes: Vec<NodeData>,
    /// The first line that has a syntax error, or that is beyond the limits on size or depth. It is
    /// `None` if the whole file parsed.
    pub first_unparsed_line: Option<usize>,
}

#[derive(Clone, Debug, Default)]
struct NodeData {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    bytes: Range<usize>,
    line: usize,
    parent: Option<usize>,
    /// The index just after this node's last descendant.
    end: usize,
}

impl Syntax {
    pub fn parse(text: &str, grammar: Grammar) -> Self {
        let mut syntax = Self {
            grammar,
            nodes: Vec::new(),
            first_unparsed_line: None,
        };
        match grammar.parse(text) {
            Some(tree) => syntax.add_all(tree.walk()),
            None => {
                syntax.first_unparsed_line = Some(1);
                syntax.nodes.push(NodeData {
                    end: 1,
                    ..NodeData::default()
                });
            }
        }
        if text.len() > MOST_BYTES {
            syntax.first_unparsed_line = syntax
                .first_unparsed_line
                .or(syntax.nodes.last().map(|last| last.line));
        }
        syntax
    }

    /// Returns the root node. `text` must be the text that was parsed.
    pub fn root<'s>(&'s self, text: &'s str) -> Node<'s> {
        Node {
            nodes: &self.nodes,
            source: text,
            index: 0,
        }
    }

    fn add_all(&mut self, mut cursor: TreeCursor) {
        let mut open: Vec<usize> = Vec::new();
        loop {
            let is_too_deep = open.len() >= MOST_DEPTH;
            let node = cursor.node();
            if is_too_deep || node.is_error() || node.is_missing() {
                self.first_unparsed_line
                    .get_or_insert(node.start_position().row + 1);
            }
            self.nodes.push(self.entry(&cursor, open.last().copied()));
            if !is_too_deep && cursor.goto_first_child() {
                open.push(self.nodes.len() - 1);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = open.pop() else { return };
                self.nodes[finished].end = self.nodes.len();
                cursor.goto_parent();
            }
        }
    }

    fn entry(&self, cursor: &TreeCursor, parent: Option<usize>) -> NodeData {
        let (node, language) = (cursor.node(), self.grammar.language());
        let field = cursor.field_id();
        let field = field.and_then(|id| language.field_name_for_id(id.get()));
        NodeData {
            kind: language.node_kind_for_id(node.kind_id()).unwrap_or(""),
            field: field.unwrap_or(""),
            is_named: node.is_named(),
            bytes: node.byte_range(),
            line: node.start_position().row + 1,
            parent,
            end: self.nodes.len() + 1,
        }
    }
}

/// One node of a syntax tree. Kinds (such as `if_statement`) and fields (such as `body`) have the
/// names that the tree-sitter grammar gives them.
#[derive(Clone, Copy)]
pub struct Node<'s> {
    nodes: &'s [NodeData],
    source: &'s str,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry(), other.entry())
    }
}

impl<'s> Node<'s> {
    fn entry(self) -> &'s NodeData {
        &self.nodes[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// Returns the name of the field that this node fills in its parent, such as `name` or `body`.
    /// The name is empty if there is no such field.
    pub fn field(self) -> &'static str {
        self.entry().field
    }

    pub fn range(self) -> Range<usize> {
        self.entry().bytes.clone()
    }

    pub fn text(self) -> &'s str {
        self.source.get(self.range()).unwrap_or_default()
    }

    /// Returns the number of the line on which this node starts, counted from 1.
    pub fn line(self) -> usize {
        self.entry().line
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.at(self.entry().parent?))
    }

    pub fn parent_is(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    /// Returns this node's parent, then its grandparent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.parent(), |node| node.parent())
    }

    /// Returns all of this node's children, including keywords and punctuation.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |index: usize| (index < self.entry().end).then(|| self.at(index));
        successors(within(self.index + 1), move |node| within(node.entry().end))
    }

    /// Returns this node's children, except for keywords, punctuation and comments.
    pub fn parts(self) -> impl Iterator<Item = Self> + Clone {
        self.children()
            .filter(|node| node.entry().is_named && !node.is_comment())
    }

    pub fn child(self, field: &str) -> Option<Self> {
        self.children().find(|node| node.field() == field)
    }

    /// Returns this node's next sibling, or `None` if it is the last child.
    pub fn next(self) -> Option<Self> {
        let next = self.entry().end;
        (next < self.parent()?.entry().end).then(|| self.at(next))
    }

    /// Returns this node and all of its descendants, in source order.
    pub fn all(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.index..self.entry().end).map(move |index| self.at(index))
    }

    /// Returns this node and its descendants, but does not descend into any node for which
    /// `is_closed` is true. Such a node is itself still returned.
    pub fn down_to(self, is_closed: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        successors(Some(self), move |&node| {
            let next = if is_closed(node) {
                node.entry().end
            } else {
                node.index + 1
            };
            (next < self.entry().end).then(|| self.at(next))
        })
    }

    /// Returns the nodes that have one of these `kinds`, among this node and its descendants.
    pub fn find(self, kinds: &[&str]) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.all().filter(|node| node.is(kinds))
    }

    pub fn is_leaf(self) -> bool {
        self.entry().end == self.index + 1
    }

    pub fn is_comment(self) -> bool {
        self.is(&["comment", "line_comment", "block_comment"])
    }

    /// Whether this node is a string or character literal.
    pub fn is_quoted(self) -> bool {
        self.entry().is_named
            && self.is(&[
                "string",
                "string_literal",
                "raw_string_literal",
                "char_literal",
                "character_literal",
            ])
    }

    /// Whether this node is an identifier, such as the name of a variable, a function or a type.
    pub fn is_name(self) -> bool {
        self.is_leaf() && self.kind().ends_with("identifier")
    }

    /// Returns the last identifier in this node, such as `solve` in `Board::solve`. Type arguments
    /// are skipped.
    pub fn last_name(self) -> Option<Self> {
        let outside = self.down_to(|node| node.is(&["template_argument_list", "type_arguments"]));
        outside.filter(|node| node.is_name()).last()
    }

    /// Returns the name inside a C or C++ declarator, without its stars, brackets and parameters.
    /// For `*board[8]` that is `board`.
    pub fn declared(self) -> Self {
        let inward = |node: &Self| match node.kind() {
            "reference_declarator" | "parenthesized_declarator" => node.parts().next(),
            _ => node.child("declarator"),
        };
        successors(Some(self), inward).last().unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn huge_deep_and_tangled_source_is_cut_off_and_has_a_flaw() {
        let deep = format!("int a = {}1{};", "(".repeat(50_000), ")".repeat(50_000));
        let huge = "int a;\n".repeat(1_000_000);
        let tangled = "a<b<(c*".repeat(100_000);
        for text in [deep, huge, tangled] {
            let syntax = Syntax::parse(&text, Grammar::Cpp);
            assert!(syntax.first_unparsed_line.is_some() && syntax.nodes.len() < 2 * MOST_BYTES);
            let last = syntax.root(&text).all().next_back().unwrap();
            assert!(last.ancestors().count() <= MOST_DEPTH);
        }
    }

    #[test]
    fn plain_source_of_the_largest_size_parses() {
        let text = "a[i]=b(1,2)+c;\n".repeat(MOST_BYTES / 16);
        let syntax = Syntax::parse(&format!("void f(){{{text}}}"), Grammar::Cpp);
        assert_eq!(syntax.first_unparsed_line, None);
    }
}
