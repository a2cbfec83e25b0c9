//! Prepares a program's source for the requirement checks. It indexes the definitions and the calls
//! between them, and works out which definitions can be reached from `main`. The checks use this so
//! that code that is never used cannot meet a requirement.

use std::collections::HashSet;

use crate::build::Sources;
use crate::source::{CallIndex, Definition, DefinitionKind, Family, Mention, Node, Source};

pub struct Code<'s> {
    /// The student's own source files, without any that the program does not use.
    pub files: Vec<&'s Source>,
    pub sources: &'s Sources,
    pub index: CallIndex<'s>,
    /// One item for each definition in `index`, in the same order.
    pub items: Vec<CodeItem<'s>>,
}

pub struct CodeItem<'s> {
    pub definition: Definition<'s>,
    pub mentions: Vec<Mention<'s>>,
    pub is_reached: bool,
}

impl<'s> Code<'s> {
    /// Returns `None` if the source is too large to index.
    pub fn new(files: Vec<&'s Source>, sources: &'s Sources) -> Option<Self> {
        let index = Some(CallIndex::new(&files)).filter(|index| !index.is_too_large)?;
        let pairs = index.definitions.iter().zip(&index.mentions);
        let items = pairs.map(|(&definition, mentions)| CodeItem {
            definition,
            mentions: mentions.clone(),
            is_reached: false,
        });
        let mut code = Self {
            files,
            sources,
            items: items.collect(),
            index,
        };
        code.mark_reached();
        Some(code)
    }

    pub fn reached(&self) -> impl Iterator<Item = &CodeItem<'s>> + Clone {
        self.items.iter().filter(|item| item.is_reached)
    }

    /// Returns the definition where the program starts: its `main` function, or else the top level
    /// of its main file.
    pub fn start(&self) -> Option<Definition<'s>> {
        let all = self.items.iter().map(|item| item.definition);
        all.filter(|one| self.is_start(one))
            .max_by_key(|one| one.kind == DefinitionKind::Function)
    }

    fn is_start(&self, one: &Definition) -> bool {
        let is_python = one.source.syntax().grammar.family() == Family::Python;
        let is_main = ["main", "_tmain"].contains(&one.name) && !is_python;
        one.source.path == self.sources.main && (is_main || one.kind == DefinitionKind::File)
    }

    /// Whether `one` is a method of a Python class in the main file that inherits from a library
    /// class, such as a thread or a window. The library may call such a method.
    fn is_run_by_a_library(&self, one: &Definition) -> bool {
        let class = one
            .node
            .ancestors()
            .nth(1)
            .filter(|_| one.source.path == self.sources.main);
        let bases = class.and_then(|class| class.child("superclasses"));
        let mut bases = bases.into_iter().flat_map(Node::parts);
        bases.any(|base| base.text() != "object" && !self.index.defines(base.text()))
    }

    fn mark_reached(&mut self) {
        // If the code is compiled with a harness (the grader's test code), any definition may be
        // called.
        let is_library = self.sources.harness().is_some();
        let mut waiting = self.indexes(|one| {
            is_library
                || one.kind == DefinitionKind::File
                || self.is_start(one)
                || self.is_run_by_a_library(one)
        });
        while let Some(index) = waiting.pop() {
            if std::mem::replace(&mut self.items[index].is_reached, true) {
                continue;
            }
            let CodeItem {
                definition,
                mentions,
                ..
            } = &self.items[index];
            let targets = mentions
                .iter()
                .flat_map(|mention| self.index.candidates(definition, mention));
            waiting.extend(targets.collect::<HashSet<_>>());
            // Reaching a member also reaches its type. Reaching a type also reaches the functions
            // that are called implicitly, such as its constructors.
            let owners = definition.owner.map(|owner| self.index.named(owner));
            waiting.extend(
                owners
                    .into_iter()
                    .flatten()
                    .filter(|&&owner| self.items[owner].definition.kind == DefinitionKind::Type),
            );
            if definition.kind == DefinitionKind::Type {
                waiting.extend(self.indexes(|one| {
                    one.owner.is_none_or(|owner| owner == definition.name)
                        && one.is_called_implicitly()
                }));
            }
        }
    }

    fn indexes(&self, picks: impl Fn(&Definition) -> bool) -> Vec<usize> {
        (0..self.items.len())
            .filter(|&index| picks(&self.items[index].definition))
            .collect()
    }
}
