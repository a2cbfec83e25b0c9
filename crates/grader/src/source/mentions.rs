//! Finds the names that a definition uses. Each use is a [`Mention`], which records whether the
//! name is called, with how many arguments, and on what object. The call index matches these
//! mentions to definitions.

use super::definitions::{Definition, DefinitionKind};
use super::file::words;
use super::syntax::Node;
use crate::text::pattern;

pattern!(IN_MACRO = r"(\w+)\s*(\()?");

/// The kinds of node that wrap the name of a called function, as `board.solve` and `Board::solve`
/// wrap `solve`.
const PATHS: [&str; 8] = [
    "qualified_identifier",
    "scoped_identifier",
    "field_expression",
    "attribute",
    "template_function",
    "template_method",
    "generic_function",
    "dependent_name",
];

/// The kinds of pattern that declare variables, as in `let (x, y) = ..` and `Some([rows]) => ..`.
const PATTERNS: [&str; 3] = ["tuple_pattern", "tuple_struct_pattern", "slice_pattern"];

#[derive(Clone, Copy)]
pub struct Mention<'s> {
    pub name: &'s str,
    pub node: Node<'s>,
    pub is_call: bool,
    /// The number of arguments, or `None` if the name is not called or the arguments cannot be
    /// counted.
    pub arguments: Option<usize>,
    pub receiver: Receiver<'s>,
}

/// The object or scope that is written before a name, such as `board` in `board.solve()`.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver<'s> {
    None,
    /// The current object or scope: `this`, `self`, `Self`, `cls` or `crate`.
    Own,
    /// The word before `::`.
    Scope(&'s str),
    /// The expression before `.` or `->`.
    Object(&'s str),
}

impl<'s> Definition<'s> {
    pub fn mentions(self) -> Vec<Mention<'s>> {
        let mut mentions = Vec::new();
        for node in self.own_nodes() {
            if node.is(&["preproc_arg"]) {
                mentions.extend(in_macro(node));
            } else if (node.is_name() || node.is(&["this"])) && !self.is_only_declared(node) {
                mentions.push(self.mention(node));
            }
        }
        mentions
    }

    /// Whether `name` is only being defined, declared or imported at this position, and not used.
    fn is_only_declared(self, name: Node) -> bool {
        let mut around = name.ancestors().take_while(|node| *node != self.node);
        let is_imported = around.clone().any(|node| {
            node.is(&[
                "import_from_statement",
                "import_declaration",
                "use_declaration",
            ])
        });
        let is_renamed = around
            .clone()
            .any(|node| node.is(&["aliased_import", "use_as_clause"]));
        let is_outside_code = matches!(self.kind, DefinitionKind::File | DefinitionKind::Type);
        let is_in_a_prototype = around.any(|node| {
            node.is(&["declaration", "field_declaration", "friend_declaration"])
                && node.find(&["function_declarator"]).next().is_some()
        });
        is_declared(name)
            || name.parent_is(&["impl_item"])
            || (is_imported && !is_renamed)
            || (is_outside_code && is_in_a_prototype)
    }

    fn mention(self, name: Node<'s>) -> Mention<'s> {
        let mut callee = name;
        while let Some(path) = callee
            .parent()
            .filter(|path| path.is(&PATHS) && path.last_name() == Some(name))
        {
            callee = path;
        }
        // Find the argument list. The inside of a Rust macro is not parsed, so there any tokens in
        // round brackets count as arguments.
        let arguments = callee.next().filter(|next| {
            next.is(&[
                "argument_list",
                "arguments",
                "token_tree",
                "generator_expression",
            ]) && next.text().starts_with('(')
        });
        // `: rows(rows)` in a C++ constructor initialises a member, and is not a call.
        let arguments = arguments.filter(|list| !list.parent_is(&["field_initializer"]));
        // A lambda or a function object calls itself as `again(again, n)`, `self(n)` or
        // `(*this)(n)`.
        let first = arguments.and_then(|list| list.parts().next());
        let is_own_call = first.is_some_and(|first| {
            first.text() == name.text() && self.kind == DefinitionKind::Lambda
        }) || (name.text() == "self" && arguments.is_some())
            || self.source.text()[name.range().start..].starts_with("this)(");
        Mention {
            name: if is_own_call { self.name } else { name.text() },
            node: name,
            is_call: is_own_call || arguments.is_some(),
            arguments: arguments.map(|list| list.parts().count()),
            receiver: if is_own_call {
                Receiver::Own
            } else {
                self.receiver(name, callee)
            },
        }
    }

    fn receiver(self, name: Node<'s>, callee: Node<'s>) -> Receiver<'s> {
        let before = self.source.code()[..name.range().start].trim_end();
        let Some(mark) = ["::", "->", "."]
            .into_iter()
            .find(|mark| before.ends_with(mark))
        else {
            return Receiver::None;
        };
        let before = before[..before.len() - mark.len()].trim_end();
        let word = before
            .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap_or("");
        let object = callee
            .parts()
            .next()
            .or(name.parent().and_then(|call| call.child("object")));
        match (mark, word) {
            (_, "this" | "self" | "Self" | "cls" | "crate") => Receiver::Own,
            ("::", "") => Receiver::None,
            ("::", _) => Receiver::Scope(word),
            _ => Receiver::Object(object.map_or(word, Node::text)),
        }
    }

    /// Returns text in which to look for the type of `object`. The text is `object` itself,
    /// followed by the first statement in this definition that has the object's name, which is
    /// usually its declaration.
    pub fn origin_of(self, object: &'s str) -> String {
        let first = words(object).next();
        let name = self
            .node
            .all()
            .find(|node| node.is_name() && Some(node.text()) == first);
        let start = name.map_or(0, |name| name.range().start);
        let code = self.source.code();
        let from = code[..start]
            .rfind([';', '{', '}', '\n', ','])
            .map_or(0, |at| at + 1);
        let rest = code[from..]
            .split([';', '{', '\n'])
            .next()
            .filter(|_| name.is_some());
        format!("{object} {}", rest.unwrap_or(""))
    }
}

/// Whether `name` is being declared here, as a variable, a field, a parameter or a function.
pub fn is_declared(name: Node) -> bool {
    let mut whole = name;
    while let Some(path) = whole
        .parent()
        .filter(|path| path.is(&["qualified_identifier"]))
    {
        whole = path;
    }
    let Some(parent) = whole.parent() else {
        return false;
    };
    let is_listed = parent.is(&[
        "parameters",
        "closure_parameters",
        "reference_declarator",
        "pattern_list",
        "typed_parameter",
    ]) || (parent.is(&PATTERNS) && whole.field() != "type");
    let is_assigned =
        parent.is(&["assignment", "for_statement", "for_in_clause"]) && whole.field() == "left";
    let is_named_here = whole.field() == "name"
        && !parent.is(&PATHS)
        && !parent.is(&[
            "method_invocation",
            "template_type",
            "scoped_type_identifier",
            "struct_expression",
        ])
        && (!parent.is(&["struct_specifier"]) || parent.child("body").is_some());
    is_listed || is_assigned || is_named_here || ["declarator", "pattern"].contains(&whole.field())
}

/// Returns the names that the body of a `#define` uses. The grammar does not parse that body, so a
/// regular expression finds them.
fn in_macro(body: Node<'_>) -> impl Iterator<Item = Mention<'_>> {
    IN_MACRO
        .captures_iter(body.text())
        .filter_map(move |found| {
            Some(Mention {
                name: found.get(1)?.as_str(),
                node: body,
                is_call: found.get(2).is_some(),
                arguments: None,
                receiver: Receiver::None,
            })
        })
}
