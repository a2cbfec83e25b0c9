//! A program's source as the checks see it: its index of calls, and which definitions the program's
//! start reaches.

use std::collections::HashSet;

use crate::build::Sources;
use crate::source::{CallIndex, Defines, Definition, Family, Mention, Node, Source};

pub struct Code<'s> {
    /// The student's own files, without those that the program leaves out.
    pub files: Vec<&'s Source>,
    pub sources: &'s Sources,
    pub index: CallIndex<'s>,
    /// One for each of the index's definitions, in the same order.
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

    /// Where the program begins: its `main`, or else its main file.
    pub fn start(&self) -> Option<Definition<'s>> {
        let all = self.items.iter().map(|item| item.definition);
        all.filter(|one| self.is_start(one))
            .max_by_key(|one| one.kind == Defines::Function)
    }

    fn is_start(&self, one: &Definition) -> bool {
        let is_python = one.source.syntax().grammar.family() == Family::Python;
        let is_main = ["main", "_tmain"].contains(&one.name) && !is_python;
        one.source.path == self.sources.main && (is_main || one.kind == Defines::File)
    }

    /// A method of a Python class that is built on a library's, such as a thread or a window.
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
        // A harness may call anything.
        let is_library = self.sources.harness().is_some();
        let mut waiting = self.indexes(|one| {
            is_library
                || one.kind == Defines::File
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
            // A type and its members bring each other in.
            let owners = definition.owner.map(|owner| self.index.named(owner));
            waiting.extend(
                owners
                    .into_iter()
                    .flatten()
                    .filter(|&&owner| self.items[owner].definition.kind == Defines::Type),
            );
            if definition.kind == Defines::Type {
                waiting.extend(self.indexes(|one| {
                    one.owner.is_none_or(|owner| owner == definition.name) && one.is_called_unseen()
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
