//! Fixes for a name that an error speaks of.

use super::Fixes;
use crate::build::Diagnostic;
use crate::repair::edit::Problem;
use crate::source::{Defines, Family, Node, Source, definitions, is_declared, words};
use crate::text::{closest, pattern};

pattern!(QUOTED = r"['`](?:\w+::)*(\w+)[('`]|symbol: +\w+ (\w+)|non-static \w+ (\w+)");

const HEAD: &str = "function_declarator";

impl Fixes<'_> {
    /// A name that the error speaks of is misspelt, is not imported, or is declared with a word too
    /// few or too many.
    pub(super) fn of_names(&mut self, error: &Diagnostic, said: &str, all: &[&Source]) {
        let rest = said
            .find(&error.message)
            .map_or(&*error.text, |at| &said[at..]);
        let about = Vec::from_iter(rest.lines().take(6)).join("\n");
        let named = QUOTED
            .captures_iter(&about)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
        let known = all
            .iter()
            .flat_map(|source| source.root().all())
            .filter(|node| node.is_name());
        for name in Vec::from_iter(named.take(4)) {
            let on_line = error
                .place
                .as_ref()
                .filter(|place| place.file == self.source.path)
                .map(|place| place.line);
            let typed = self
                .source
                .root()
                .all()
                .find(|node| node.text() == name && Some(node.line()) == on_line);
            if let Some((typed, meant)) = typed.zip(closest(
                name,
                known.clone().map(Node::text).filter(|other| *other != name),
            )) {
                self.add(typed.range(), meant, 2, Problem::Name);
            }
            if let Some(typed) =
                typed.filter(|_| !self.is(Family::Rust) && !self.is(Family::Python))
            {
                self.add(
                    typed.range(),
                    format!("int {name}"),
                    4,
                    Problem::Declaration,
                );
                self.add(typed.range(), format!("std::{name}"), 4, Problem::Name);
            }
            let mut declared = self
                .source
                .root()
                .all()
                .filter(|node| node.is_name() && is_declared(*node));
            if let Some(misspelt) = declared
                .find(|other| other.text() != name && other.text().eq_ignore_ascii_case(name))
            {
                self.add(misspelt.range(), name, 3, Problem::Name);
            }
            self.of_declarations(name);
        }
        self.of_strays(all);
        if self.is(Family::Java) && error.message.contains("cannot find symbol") {
            let first = self
                .source
                .root()
                .parts()
                .find(|part| !part.is(&["package_declaration"]))
                .map_or(0, |part| part.range().start);
            for package in ["util", "io"] {
                self.add(
                    first..first,
                    format!("import java.{package}.*;\n"),
                    1,
                    Problem::Declaration,
                );
            }
        }
    }

    /// In C++, a function that is declared with no body, and defined under another head: without
    /// its class's name, or with another `const`.
    fn of_strays(&mut self, all: &[&Source]) {
        let holders = all.iter().flat_map(|source| definitions(source));
        let outer = holders.filter(|holder| matches!(holder.kind, Defines::File | Defines::Type));
        let prototypes = Vec::from_iter(outer.flat_map(|holder| {
            let heads = holder.own_nodes().filter(|node| node.is(&[HEAD]));
            heads.filter_map(move |head| Some((holder.name, head.child("declarator")?, head)))
        }));
        for function in definitions(self.source).filter(|one| one.kind == Defines::Function) {
            let Some(head) = function.node.find(&[HEAD]).next() else {
                continue;
            };
            let mut namesakes =
                (prototypes.iter()).filter(|(_, name, _)| name.text() == function.name);
            let (Some(&(class, _, declared)), None) = (namesakes.next(), namesakes.next()) else {
                continue;
            };
            let consts = |head: Node| words(head.text()).filter(|word| *word == "const").count();
            if function.owner.is_none() && !class.is_empty() {
                let start = head.range().start;
                self.add(start..start, format!("{class}::"), 1, Problem::Declaration);
            } else if consts(head) != consts(declared) {
                let scope = function
                    .owner
                    .map_or(String::new(), |class| format!("{class}::"));
                self.add(
                    head.range(),
                    scope + declared.text(),
                    1,
                    Problem::Declaration,
                );
            }
        }
    }

    fn of_declarations(&mut self, name: &str) {
        let declared = self
            .source
            .root()
            .all()
            .filter(|node| node.text() == name && node.is_name() && is_declared(*node));
        for node in Vec::from_iter(declared.take(3)) {
            let member = node
                .ancestors()
                .find(|around| around.is(&["method_declaration", "field_declaration"]));
            if let Some(kind) = member
                .and_then(|member| member.child("type"))
                .filter(|_| self.is(Family::Java))
            {
                self.add(
                    kind.range().start..kind.range().start,
                    "static ",
                    1,
                    Problem::Declaration,
                );
            }
            if let Some(head) = node
                .ancestors()
                .take(2)
                .find(|around| around.is(&["function_declarator"]))
            {
                let other = head
                    .text()
                    .strip_suffix("const")
                    .map_or(format!("{} const", head.text()), |plain| {
                        plain.trim_end().into()
                    });
                self.add(head.range(), other, 2, Problem::Declaration);
            }
        }
        // A function that is called above where it is defined.
        let function = definitions(self.source)
            .find(|one| one.name == name && one.owner.is_none() && self.is(Family::C));
        let first = definitions(self.source)
            .find(|one| one.node.is(&["function_definition"]) && one.owner.is_none());
        if let Some((function, first)) = function.zip(first)
            && let Some(body) = function.node.child("body")
        {
            let head =
                self.source.text()[function.node.range().start..body.range().start].trim_end();
            self.add(
                first.node.range().start..first.node.range().start,
                format!("{head};\n"),
                2,
                Problem::Declaration,
            );
        }
    }
}
