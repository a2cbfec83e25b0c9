//! Indexes a program's definitions, and works out which functions call which. The grader uses the
//! index to find recursion and functions that are never called.
//!
//! The syntax trees have no type information. So a call is matched to a function by its name, its
//! number of arguments, and its *receiver*: the text before the `.`, `->` or `::`.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::definitions::{Definition, DefinitionKind, definitions};
use super::family::Family;
use super::file::{Source, words};
use super::kinds::{COMPREHENSIONS, LAMBDAS, LOOPS};
use super::mentions::{Mention, Receiver, is_declared};
use super::syntax::Node;

/// The most definitions that are indexed, which is far more than any coursework has. The limits are
/// needed because each use of a name is compared with each definition of that name.
const MOST_DEFINITIONS: usize = 2000;
const MOST_WITH_ONE_NAME: usize = 40;

#[derive(Default)]
pub struct CallIndex<'s> {
    pub definitions: Vec<Definition<'s>>,
    /// The names that each definition uses. `mentions[i]` belongs to `definitions[i]`.
    pub mentions: Vec<Vec<Mention<'s>>>,
    /// Every use of a function that the program defines.
    pub calls: Vec<FunctionCall<'s>>,
    /// Whether the program was too large to index. If so, only `definitions` is filled in.
    pub is_too_large: bool,
    by_name: HashMap<&'s str, Vec<usize>>,
    /// The names of all variables, fields and parameters.
    variables: HashSet<&'s str>,
    /// The names of the C++ functions whose prototypes give a parameter a default value.
    with_defaults: HashSet<&'s str>,
    /// The indexes in `definitions` of the functions that call themselves, directly or through
    /// other functions.
    recursive: HashSet<usize>,
}

/// One use of a function: either a call, or passing the function as a value. `from` (the user) and
/// `to` (the function used) are indexes into [`CallIndex::definitions`].
#[derive(Clone, Copy)]
pub struct FunctionCall<'s> {
    pub from: usize,
    pub to: usize,
    pub mention: Mention<'s>,
    /// Whether the name certainly refers to this function, and not to another with the same name.
    pub is_sure: bool,
    /// Whether the call may run many times: it is in a loop or a lambda, or the function is passed
    /// as a value.
    pub is_repeated: bool,
}

/// A definition that a name may refer to, and whether that is certain.
struct CallTarget {
    index: usize,
    is_sure: bool,
}

/// Returns the calls that are part of a recursion. There is one list for each set of functions that
/// can all reach each other (a strongly connected component). Each list is sorted by caller.
pub fn cycles<'s>(calls: &[FunctionCall<'s>]) -> Vec<Vec<FunctionCall<'s>>> {
    let graph = DiGraphMap::<usize, ()>::from_edges(calls.iter().map(|call| (call.from, call.to)));
    let mut component_of = HashMap::new();
    for (number, component) in kosaraju_scc(&graph).into_iter().enumerate() {
        component_of.extend(component.into_iter().map(|place| (place, number)));
    }
    let mut inside = calls.to_vec();
    inside.retain(|call| component_of[&call.from] == component_of[&call.to]);
    inside.sort_by_key(|call| (component_of[&call.from], call.from));
    let cycles = inside.chunk_by(|a, b| component_of[&a.from] == component_of[&b.from]);
    cycles.map(<[FunctionCall]>::to_vec).collect()
}

impl<'s> CallIndex<'s> {
    pub fn new(files: &[&'s Source]) -> Self {
        let definitions = Vec::from_iter(files.iter().flat_map(|file| definitions(file)));
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (place, definition) in definitions.iter().enumerate() {
            if definition.kind != DefinitionKind::File {
                by_name.entry(definition.name).or_default().push(place);
            }
        }
        if definitions.len() > MOST_DEFINITIONS
            || by_name.values().any(|same| same.len() > MOST_WITH_ONE_NAME)
        {
            return Self {
                definitions,
                is_too_large: true,
                ..Self::default()
            };
        }
        let names = files.iter().flat_map(|file| file.root().all());
        let prototypes = names
            .clone()
            .filter(|node| node.is(&["optional_parameter_declaration"]))
            .filter_map(|parameter| {
                let declarator = parameter.ancestors().nth(1)?;
                let is_defined = declarator.parent()?.is(&["function_definition"]);
                declarator
                    .child("declarator")?
                    .last_name()
                    .filter(|_| !is_defined)
            });
        let mut index = Self {
            with_defaults: prototypes.map(Node::text).collect(),
            variables: (names.filter(|name| is_variable(*name)).map(Node::text)).collect(),
            mentions: definitions.iter().map(|one| one.mentions()).collect(),
            definitions,
            by_name,
            ..Self::default()
        };
        index.calls = index.find_calls();
        let on_cycles = cycles(&index.calls).into_iter().flatten();
        index.recursive = on_cycles.map(|call| call.from).collect();
        index
    }

    /// Returns the indexes in `definitions` of the definitions that have this name.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Returns the function that the `name` node most likely refers to, or `None` if it is not a
    /// function that the program defines.
    pub fn function_at(&self, name: Node) -> Option<Definition<'s>> {
        let call = self.calls.iter().find(|call| call.mention.node == name)?;
        Some(self.definitions[call.to])
    }

    /// Returns the program's own functions that `caller` uses directly.
    pub fn callees(&self, caller: Definition) -> impl Iterator<Item = Definition<'s>> {
        let caller = self.index_of(caller);
        let own = self
            .calls
            .iter()
            .filter(move |call| Some(call.from) == caller);
        own.map(|call| self.definitions[call.to])
    }

    /// Whether a function calls itself, directly or through others.
    pub fn is_recursive(&self, function: Definition) -> bool {
        (self.index_of(function)).is_some_and(|place| self.recursive.contains(&place))
    }

    /// Returns the first call from `function` to a recursive function, which may be itself. Returns
    /// `None` if `function` is not recursive.
    pub fn recursive_call_in(&self, function: Definition) -> Option<Node<'s>> {
        let place = self
            .index_of(function)
            .filter(|place| self.recursive.contains(place))?;
        let mut own = self.calls.iter().filter(|call| call.from == place);
        let call = own.find(|call| self.recursive.contains(&call.to))?;
        Some(call.mention.node)
    }

    /// Whether nothing uses `function`. This is false for `main`, and for functions that the
    /// language calls implicitly, such as constructors.
    pub fn is_never_called(&self, function: Definition) -> bool {
        let place = self.index_of(function);
        self.calls.iter().all(|call| Some(call.to) != place)
            && function.name != "main"
            && !function.is_called_implicitly()
    }

    /// Returns the program's own functions that `caller` uses, directly or through other functions.
    pub fn reached_from(&self, caller: Definition<'s>) -> Vec<Definition<'s>> {
        let (mut reached, mut waiting) = (Vec::new(), vec![caller]);
        while let Some(caller) = waiting.pop() {
            for callee in self
                .callees(caller)
                .filter(|one| one.kind != DefinitionKind::Type)
            {
                if !reached
                    .iter()
                    .any(|known: &Definition| known.node == callee.node)
                {
                    reached.push(callee);
                    waiting.push(callee);
                }
            }
        }
        reached
    }

    fn index_of(&self, function: Definition) -> Option<usize> {
        let mut namesakes = self.named(function.name).iter().copied();
        namesakes.find(|&place| self.definitions[place].node == function.node)
    }

    fn find_calls(&self) -> Vec<FunctionCall<'s>> {
        let mut calls = Vec::new();
        for (from, user) in self.definitions.iter().enumerate() {
            for &mention in &self.mentions[from] {
                for target in self.targets(user, &mention) {
                    let is_repeated = !mention.is_call || is_in_a_loop(mention.node, user);
                    // With overloads, a call that matches the caller itself may really go to
                    // another overload. Such forwarding happens once, so a call in a loop still
                    // counts as certain.
                    let is_overload = matches!(mention.receiver, Receiver::None | Receiver::Own);
                    calls.push(FunctionCall {
                        from,
                        to: target.index,
                        mention,
                        is_sure: target.is_sure
                            || (is_overload && (is_repeated || target.index != from)),
                        is_repeated,
                    });
                }
            }
        }
        calls
    }

    /// Returns the functions that `mention` may refer to, whether it calls them directly or passes
    /// them as values. `user` is the definition that contains the mention.
    fn targets(&self, user: &Definition<'s>, mention: &Mention<'s>) -> Vec<CallTarget> {
        let mut candidates = self.candidates(user, mention);
        candidates.retain(|&index| self.definitions[index].kind != DefinitionKind::Type);
        let is_only = candidates.len() == 1;
        let targets = candidates.into_iter().map(|index| {
            let target = &self.definitions[index];
            let is_another = is_only && target.node != user.node;
            let is_sure = match mention.receiver {
                Receiver::None | Receiver::Own => is_only,
                Receiver::Scope(scope) => is_another || (is_only && target.owner == Some(scope)),
                Receiver::Object(object) => {
                    is_another || self.is_of_type(user, object, target.owner)
                }
            };
            CallTarget { index, is_sure }
        });
        targets.collect()
    }

    /// Whether `object`, in the function `user`, seems to be an instance of the class `owner`. This
    /// is true for `next.solve()` after `Board next = *this`, and false for `path.size()` inside
    /// the class's own `size()`.
    fn is_of_type(&self, user: &Definition<'s>, object: &'s str, owner: Option<&str>) -> bool {
        let origin = user.origin_of(object);
        let is_a_copy = ["*this", "self.clone()", "copy(self)", "Self"]
            .iter()
            .any(|copy| origin.contains(copy));
        let is_made_by_owner = words(&origin)
            .filter(|word| *word != user.name)
            .any(|word| {
                let mut same = self.named(word).iter();
                origin.contains(&format!("{word}("))
                    && same.any(|&index| self.definitions[index].owner == owner)
            });
        owner.is_some_and(|owner| is_made_by_owner || words(&origin).any(|word| word == owner))
            || (is_a_copy && owner == user.owner)
    }

    /// Returns the indexes of the definitions, including types, that `mention` may refer to. `user`
    /// is the definition that contains the mention.
    pub fn candidates(&self, user: &Definition, mention: &Mention) -> Vec<usize> {
        let mut candidates = self.named(mention.name).to_vec();
        candidates.retain(|&index| self.may_mean(user, mention, &self.definitions[index]));
        // A member of the nearest class hides all other functions with the same name.
        let nearest = match mention.receiver {
            Receiver::None | Receiver::Own => user.owner,
            Receiver::Scope(name) | Receiver::Object(name) => Some(name),
        };
        let is_nearest = |index: &usize| {
            let one = &self.definitions[*index];
            one.owner == nearest || one.kind == DefinitionKind::Type
        };
        if candidates
            .iter()
            .any(|index| is_nearest(index) && self.definitions[*index].kind != DefinitionKind::Type)
        {
            candidates.retain(is_nearest);
        }
        candidates
    }

    fn may_mean(&self, user: &Definition, mention: &Mention, target: &Definition) -> bool {
        if target.kind != DefinitionKind::Function {
            return true;
        }
        if !mention.is_call && (target.is_constructor() || !self.may_be_a_function(user, mention)) {
            return false;
        }
        // In Python and Rust, a name with no receiver (such as `self.`) inside a function never
        // refers to a method.
        let needs_receiver = matches!(
            user.source.syntax().grammar.family(),
            Family::Python | Family::Rust
        ) && (mention.is_call || user.kind != DefinitionKind::Type)
            && target.owner.is_some()
            && !target.is_nested();
        mention.arguments.is_none_or(|count| {
            let arity = target.arity();
            arity.contains(&count)
                || (count < *arity.end() && self.with_defaults.contains(target.name))
        }) && !(needs_receiver && mention.receiver == Receiver::None)
            && !self.is_from_a_library(mention.receiver)
    }

    /// Whether a name that is not being called may be a function that is passed as a value. This is
    /// false for `fmt` in `fmt::Result`, for `solve` in `solve.calls`, and for the name of a
    /// variable.
    fn may_be_a_function(&self, user: &Definition, mention: &Mention) -> bool {
        let after = &user.source.code()[mention.node.range().end..];
        let is_reference = matches!(mention.receiver, Receiver::Scope(_));
        !after.starts_with("::")
            && !after.starts_with('.')
            && (is_reference || !self.variables.contains(mention.name))
    }

    /// Whether the receiver of a call seems to belong to a library, as in `std::swap`, `Vec::new`
    /// and `System.out.print`.
    fn is_from_a_library(&self, receiver: Receiver) -> bool {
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
    // A function's declaration has a parameter list among its first few children. Without one, the
    // declaration is a variable's.
    declaration.is_some_and(|node| {
        !node
            .children()
            .take(8)
            .any(|part| part.field() == "parameters")
    })
}

fn is_in_a_loop(name: Node, user: &Definition) -> bool {
    let mut around = name.ancestors().take_while(|node| *node != user.node);
    around.any(|node| node.is(&LOOPS) || node.is(&COMPREHENSIONS) || node.is(&LAMBDAS))
}
