//! Finds the functions, types and macros that a file defines, in C, C++, Java, Python or Rust. Each
//! becomes a [`Definition`], which looks the same whatever the language.

use std::ops::RangeInclusive;

use super::file::Source;
use super::grammar::Grammar;
use super::kinds::LAMBDAS;
use super::syntax::Node;

const FUNCTIONS: [&str; 4] = [
    "function_definition",
    "function_item",
    "method_declaration",
    "constructor_declaration",
];
const MACROS: [&str; 3] = ["preproc_function_def", "preproc_def", "macro_definition"];
const CLASSES: [&str; 8] = [
    "class_specifier",
    "struct_specifier",
    "struct_item",
    "enum_item",
    "class_declaration",
    "record_declaration",
    "interface_declaration",
    "class_definition",
];
const ALIASES: [&str; 3] = ["type_definition", "alias_declaration", "type_item"];

#[derive(Clone, Copy)]
pub struct Definition<'s> {
    pub source: &'s Source,
    pub node: Node<'s>,
    pub kind: DefinitionKind,
    pub name: &'s str,
    /// The name of the class or other type that this definition is a member of, if any.
    pub owner: Option<&'s str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// The file itself, which stands for all code outside the other definitions. Its name is empty.
    File,
    Type,
    Function,
    /// A lambda that is assigned to a variable, and is named after that variable. Any other lambda
    /// counts as part of the definition that contains it.
    Lambda,
    Macro,
}

/// Returns a definition for the file itself, and then each definition in the file.
pub fn definitions(source: &Source) -> impl Iterator<Item = Definition<'_>> {
    source.root().all().filter_map(move |node| {
        let (kind, name) = defined_by(node)?;
        let owner = owner_of(node);
        Some(Definition {
            source,
            node,
            kind,
            name,
            owner,
        })
    })
}

fn defined_by(node: Node<'_>) -> Option<(DefinitionKind, &str)> {
    let (kind, name) = match node.parent() {
        None => return Some((DefinitionKind::File, "")),
        Some(_) if node.is(&FUNCTIONS) => (DefinitionKind::Function, own_name(node)?),
        Some(_) if node.is(&MACROS) => (DefinitionKind::Macro, node.child("name")?),
        Some(_) if node.is(&ALIASES) => (DefinitionKind::Type, own_name(node)?),
        Some(_) if node.is(&CLASSES) => (
            DefinitionKind::Type,
            node.child("body").and(own_name(node))?,
        ),
        Some(holder) if node.is(&LAMBDAS) && ["value", "right"].contains(&node.field()) => {
            let mut sides = ["declarator", "pattern", "name", "left"].into_iter();
            (
                DefinitionKind::Lambda,
                sides.find_map(|side| holder.child(side))?.last_name()?,
            )
        }
        Some(_) => return None,
    };
    Some((kind, name.text()))
}

/// Returns the node of a definition's name without its scope: `solve` for `Board::solve`. For an
/// operator it is the whole name, such as `operator<<`.
fn own_name(definition: Node) -> Option<Node> {
    let mut name = definition
        .child("name")
        .or(definition.child("declarator"))?
        .declared();
    while let Some(inner) = name.child("name") {
        name = inner;
    }
    Some(name)
}

fn owner_of(definition: Node<'_>) -> Option<&str> {
    let declared = definition.child("declarator").map(Node::declared);
    let scopes = declared.into_iter().flat_map(Node::all);
    let scope = scopes.rev().find(|part| part.field() == "scope");
    let name = scope.or_else(|| {
        let mut around = definition.ancestors();
        let class =
            around.find(|node| node.is(&CLASSES) || node.is(&["impl_item", "trait_item"]))?;
        class.child("name").or(class.child("type"))
    });
    Some(name?.last_name()?.text())
}

impl<'s> Definition<'s> {
    /// Returns the syntax nodes of this definition. It does not descend into definitions that are
    /// nested in it.
    pub fn own_nodes(self) -> impl Iterator<Item = Node<'s>> {
        self.node
            .down_to(move |node| node != self.node && defined_by(node).is_some())
    }

    pub fn is_constructor(self) -> bool {
        self.owner
            .is_some_and(|owner| [owner, "new", "__init__"].contains(&self.name))
    }

    /// Whether this definition is inside a function.
    pub fn is_nested(self) -> bool {
        self.node.ancestors().any(|node| node.is(&FUNCTIONS))
    }

    /// Whether the language or a library may call this function without the program naming it.
    /// Examples are constructors, operators, Rust trait methods and Java's `toString`.
    pub fn is_called_implicitly(self) -> bool {
        let block = self.node.ancestors().find(|node| node.is(&["impl_item"]));
        let is_of_a_trait = block.is_some_and(|block| block.child("trait").is_some());
        let is_special = ["operator", "~", "__"]
            .iter()
            .any(|start| self.name.starts_with(start));
        let overrides = ["run", "call", "toString", "compare", "compareTo"].contains(&self.name);
        let is_java = self.source.syntax().grammar == Grammar::Java;
        is_of_a_trait || is_special || (is_java && overrides) || self.owner == Some(self.name)
    }

    /// Returns the range of argument counts that a call of this function may have. Only C++ and
    /// Java choose between functions by that count, so in other languages any count is allowed.
    pub fn arity(self) -> RangeInclusive<usize> {
        let overloads = matches!(self.source.syntax().grammar, Grammar::Cpp | Grammar::Java);
        let list = self.node.all().find(|node| node.field() == "parameters");
        match list {
            Some(list)
                if overloads
                    && self.kind == DefinitionKind::Function
                    && !list.text().contains("...") =>
            {
                let parameters = list.parts().filter(|parameter| parameter.text() != "void");
                let required = parameters
                    .clone()
                    .filter(|one| one.child("default_value").is_none());
                required.count()..=parameters.count()
            }
            _ => 0..=usize::MAX,
        }
    }
}
