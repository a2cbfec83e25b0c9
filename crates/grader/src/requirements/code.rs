//! A program's definitions, which of them uses which, and which its start reaches.
//!
//! There are no types here, so a call is matched by its name, its number of arguments and what
//! stands before it.

use std::collections::{HashMap, HashSet};

use crate::build::Sources;
use crate::source::{
    Defines, Definition, Family, Mention, Node, Receiver, Source, definitions, is_declared, words,
};

/// Far more than any coursework has. Each use of a name is matched with each that has the name.
const MOST_DEFINITIONS: usize = 2000;
const MOST_NAMESAKES: usize = 40;

pub struct Code<'s> {
    /// The student's own, without those that the program leaves out.
    pub files: Vec<&'s Source>,
    pub sources: &'s Sources,
    pub items: Vec<Item<'s>>,
    by_name: HashMap<&'s str, Vec<usize>>,
    /// The names of all variables, fields and parameters.
    variables: HashSet<&'s str>,
}

pub struct Item<'s> {
    pub definition: Definition<'s>,
    pub mentions: Vec<Mention<'s>>,
    pub is_reached: bool,
}

/// A definition that a mention may mean.
pub struct Target {
    pub index: usize,
    pub is_sure: bool,
}

impl<'s> Code<'s> {
    /// There is none if there is too much of it.
    pub fn new(files: Vec<&'s Source>, sources: &'s Sources) -> Option<Self> {
        let all = files.iter().flat_map(|file| definitions(file));
        let all: Vec<Definition> = all.take(MOST_DEFINITIONS + 1).collect();
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, definition) in all
            .iter()
            .enumerate()
            .filter(|(_, one)| one.kind != Defines::File)
        {
            by_name.entry(definition.name).or_default().push(index);
        }
        if all.len() > MOST_DEFINITIONS || by_name.values().any(|same| same.len() > MOST_NAMESAKES)
        {
            return None;
        }
        let names = files.iter().flat_map(|file| file.root().all());
        let variables = names
            .filter(|name| is_variable(*name))
            .map(Node::text)
            .collect();
        let items = all.into_iter().map(|definition| Item {
            definition,
            mentions: definition.mentions(),
            is_reached: false,
        });
        let mut code = Self {
            files,
            sources,
            items: items.collect(),
            by_name,
            variables,
        };
        code.mark_reached();
        Some(code)
    }

    pub fn reached(&self) -> impl Iterator<Item = &Item<'s>> + Clone {
        self.items.iter().filter(|item| item.is_reached)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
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
        bases.any(|base| base.text() != "object" && !self.defines(base.text()))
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
            let Item {
                definition,
                mentions,
                ..
            } = &self.items[index];
            let targets = mentions
                .iter()
                .flat_map(|mention| self.candidates(definition, mention));
            waiting.extend(targets.collect::<HashSet<_>>());
            // A type and its members bring each other in.
            let owners = definition.owner.and_then(|owner| self.by_name.get(owner));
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

    /// The functions that a mention may call, at once or through a library.
    pub fn targets(&self, user: &Definition<'s>, mention: &Mention<'s>) -> Vec<Target> {
        let mut candidates = self.candidates(user, mention);
        candidates.retain(|&index| self.items[index].definition.kind != Defines::Type);
        let is_only = candidates.len() == 1;
        let targets = candidates.into_iter().map(|index| {
            let target = &self.items[index].definition;
            let is_another = is_only && target.node != user.node;
            let is_sure = match mention.receiver {
                Receiver::None | Receiver::Own => is_only,
                Receiver::Scope(scope) => is_another || (is_only && target.owner == Some(scope)),
                Receiver::Object(object) => {
                    is_another || self.is_of_type(user, object, target.owner)
                }
            };
            Target { index, is_sure }
        });
        targets.collect()
    }

    /// `next.solve()` after `Board next = *this`, and not `path.size()` inside `size()`.
    fn is_of_type(&self, user: &Definition<'s>, object: &'s str, owner: Option<&str>) -> bool {
        let origin = user.origin_of(object);
        let is_a_copy = ["*this", "self.clone()", "copy(self)", "Self"]
            .iter()
            .any(|copy| origin.contains(copy));
        let is_made_by_owner = words(&origin)
            .filter(|word| *word != user.name)
            .any(|word| {
                let mut same = self.by_name.get(word).into_iter().flatten();
                origin.contains(&format!("{word}("))
                    && same.any(|&index| self.items[index].definition.owner == owner)
            });
        owner.is_some_and(|owner| is_made_by_owner || words(&origin).any(|word| word == owner))
            || (is_a_copy && owner == user.owner)
    }

    fn candidates(&self, user: &Definition, mention: &Mention) -> Vec<usize> {
        let mut candidates = self.by_name.get(mention.name).cloned().unwrap_or_default();
        candidates.retain(|&index| self.may_mean(user, mention, &self.items[index].definition));
        // A member of the nearest class hides every other of its name.
        let nearest = match mention.receiver {
            Receiver::None | Receiver::Own => user.owner,
            Receiver::Scope(name) | Receiver::Object(name) => Some(name),
        };
        let is_nearest = |index: &usize| {
            let one = &self.items[*index].definition;
            one.owner == nearest || one.kind == Defines::Type
        };
        if candidates
            .iter()
            .any(|index| is_nearest(index) && self.items[*index].definition.kind != Defines::Type)
        {
            candidates.retain(is_nearest);
        }
        candidates
    }

    fn may_mean(&self, user: &Definition, mention: &Mention, target: &Definition) -> bool {
        if target.kind != Defines::Function {
            return true;
        }
        if !mention.is_call && (target.is_constructor() || !self.may_be_a_function(user, mention)) {
            return false;
        }
        // In these two, a bare name in a function never means a method.
        let needs_receiver = matches!(
            user.source.syntax().grammar.family(),
            Family::Python | Family::Rust
        ) && (mention.is_call || user.kind != Defines::Type)
            && target.owner.is_some()
            && !target.is_nested();
        mention
            .arguments
            .is_none_or(|count| target.arity().contains(&count))
            && !(needs_receiver && mention.receiver == Receiver::None)
            && !self.is_a_librarys(mention.receiver)
    }

    /// A name that is not called may be a function that is passed on. It is not in `fmt::Result`
    /// or `solve.calls`.
    fn may_be_a_function(&self, user: &Definition, mention: &Mention) -> bool {
        let after = &user.source.code()[mention.node.range().end..];
        let is_reference = matches!(mention.receiver, Receiver::Scope(_));
        !after.starts_with("::")
            && !after.starts_with('.')
            && (is_reference || !self.variables.contains(mention.name))
    }

    /// As in `std::swap`, `Vec::new` and `System.out.print`.
    fn is_a_librarys(&self, receiver: Receiver) -> bool {
        let (Receiver::Scope(text) | Receiver::Object(text)) = receiver else {
            return false;
        };
        words(text).next().is_some_and(|word| {
            let is_unknown = !self.defines(word) && !self.variables.contains(word);
            word == "std" || (is_unknown && word.starts_with(char::is_uppercase))
        })
    }
}

fn is_variable(name: Node) -> bool {
    if !name.is_name() || !is_declared(name) {
        return false;
    }
    let declaration = name
        .ancestors()
        .find(|node| !node.is(&["qualified_identifier"]));
    // A function's parameters follow within a few children of its name.
    declaration.is_some_and(|node| {
        !node
            .children()
            .take(8)
            .any(|part| part.field() == "parameters")
    })
}
