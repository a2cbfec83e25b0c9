//! Checks that a program defines a type with a required name, such as `TourBoard`, and really uses
//! it. An empty or unused type does not count: some function that the program calls must use one of
//! the type's fields.

use std::collections::HashSet;

use super::code::{Code, CodeItem};
use super::outcome::CheckOutcome;
use crate::source::{Definition, DefinitionKind, Receiver, is_declared};
use crate::text::lowercase_alphanumerics;

/// Checks for a type called `name`. Case and underscores are ignored, so the C-style name
/// `tour_board` matches `TourBoard`.
pub fn check(code: &Code, name: &str) -> CheckOutcome {
    let named = code.items.iter().filter(|item| {
        item.definition.kind == DefinitionKind::Type
            && lowercase_alphanumerics(item.definition.name) == lowercase_alphanumerics(name)
    });
    let best = named
        .map(|item| of_one(code, item))
        .max_by_key(|outcome| outcome.met);
    best.unwrap_or_else(|| CheckOutcome::unmet(format!("the program has no type called `{name}`")))
}

fn of_one(code: &Code, item: &CodeItem) -> CheckOutcome {
    let Definition {
        name, source, node, ..
    } = item.definition;
    let fields = fields(code, item.definition);
    let outcome = if !item.is_reached {
        CheckOutcome::unmet(format!(
            "`{name}` is defined, but the program never uses it"
        ))
    } else if is_made_of_another(item.definition)
        || code.reached().any(|user| works_with(user, name, &fields))
    {
        CheckOutcome::met(format!("`{name}` is defined and used"))
    } else if fields.is_empty() {
        CheckOutcome::unmet(format!("`{name}` has no fields (member variables)"))
    } else {
        CheckOutcome::unmet(format!(
            "the program creates a `{name}`, but never uses its fields (member variables)"
        ))
    };
    outcome.at(source, node.line())
}

/// Whether the type is an alias, a derived class or a tuple struct. Such a type may have no named
/// fields of its own to look for.
fn is_made_of_another(class: Definition) -> bool {
    let body = class.node.all().find(|node| node.field() == "body");
    body.is_none_or(|body| body.is(&["ordered_field_declaration_list"]))
        || class
            .node
            .children()
            .any(|part| part.is(&["base_class_clause", "superclass"]))
}

fn fields<'s>(code: &Code<'s>, class: Definition<'s>) -> HashSet<&'s str> {
    // In `typedef struct board { ... } TourBoard`, the fields belong to the nested definition
    // `board`, so nested nodes are searched too.
    let members = class
        .node
        .find(&["field_identifier"])
        .chain(class.own_nodes());
    let declared = members.filter(|node| node.is_name() && is_declared(*node));
    let mut fields: HashSet<&str> = declared.map(|node| node.text()).collect();
    // Python has no field declarations. A field is created by assigning to it, as in `self.rows =
    // 8`.
    let methods = code
        .items
        .iter()
        .filter(|item| item.definition.owner == Some(class.name));
    let own = methods
        .flat_map(|method| &method.mentions)
        .filter(|mention| mention.receiver == Receiver::Own);
    fields.extend(
        own.filter(|mention| !mention.is_call)
            .map(|mention| mention.name),
    );
    fields.remove(class.name);
    fields
}

/// Whether `user`, which must not be a type or a constructor, uses one of the `fields` of `class`.
fn works_with(user: &CodeItem, class: &str, fields: &HashSet<&str>) -> bool {
    let function = user.definition;
    let is_member = function.owner == Some(class);
    let mut data = user
        .mentions
        .iter()
        .filter(|mention| !mention.is_call && fields.contains(mention.name));
    function.kind != DefinitionKind::Type
        && !function.is_constructor()
        && data.any(|mention| is_member || matches!(mention.receiver, Receiver::Object(_)))
}
