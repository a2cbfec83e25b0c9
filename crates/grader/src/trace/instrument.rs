//! Rewrites a student's source files so that the program reports events as it runs. The rewriter
//! walks the syntax tree and copies its text, but fills in a template for each array access, list
//! addition, recursive function, `return` and loop. For example, C's `board[y][x] == 0` becomes
//! `GRADER_TWO(7, 0, (board), (y), (x)) == 0`. Here 7 is the number of the *site*, the place in the
//! source.

use std::sync::Arc;

use super::events::MOST_EVENTS;
use super::shapes::{self, Declarations, MethodCall, ResultType, Subscript};
use super::site::{SiteKind, TraceSite};
use super::templates::{self, AccessMode, Templates, fill};
use crate::build::Sources;
use crate::source::kinds::{ASSIGNMENTS, LAMBDAS, LOOPS};
use crate::source::{
    CallIndex, DefinitionKind, Family, GRADER_FOLDER, Grammar, MOST_BYTES, Node, Source,
    after_first_includes, has_main,
};
use crate::text::{SourceFile, path};

/// The most places in the source that can be instrumented. The runtimes have arrays of this size.
const MOST_SITES: usize = 2048;

/// The instrumented sources of a program, and the places in the original that report events.
pub struct TracedSources {
    pub sources: Sources,
    pub sites: Arc<[TraceSite]>,
}

/// How much of a program to instrument. The rewriter does not know the types of variables, so a
/// full rewrite may not compile, and the caller then tries a smaller one.
#[derive(Clone, Copy, PartialEq)]
pub enum InstrumentationScope {
    Everything,
    /// Only functions, loops and arrays with two indices. Rewriting these is the least likely to
    /// fail.
    Grids,
}

/// Returns a copy of `sources` that reports events as it runs, or `None` if the program is too
/// large.
pub fn instrument(
    sources: &Sources,
    family: Family,
    reach: InstrumentationScope,
) -> Option<TracedSources> {
    let files = Vec::from_iter(sources.own_in_use(family));
    if files.iter().map(|file| file.text().len()).sum::<usize>() > MOST_BYTES {
        return None;
    }
    let (index, declarations) = (CallIndex::new(&files), Declarations::of(&files));
    let (mut copy, mut sites) = (sources.clone(), Vec::new());
    for &source in &files {
        let mut rewriter = Rewriter {
            source,
            grammar: source.syntax().grammar,
            templates: templates::of(family),
            index: &index,
            declarations: &declarations,
            reach,
            sites: &mut sites,
        };
        let mut text = rewriter.file();
        let is_a_crate_root =
            has_main(source, Some(family)) || path::name(&source.path) == "lib.rs";
        if family == Family::Rust && is_a_crate_root {
            text += &format!(
                "\nmod grader_trace {{\n{}}}\n",
                runtime(templates::RUST_RUNTIME)
            );
        }
        if family == Family::C {
            text = with_c_runtime(source, text, source.path == sources.main);
        }
        copy.rewrite(&source.path, text);
    }
    add_runtime_file(&mut copy, family);
    (!index.is_too_large && sites.len() <= MOST_SITES).then(|| TracedSources {
        sources: copy,
        sites: sites.into(),
    })
}

/// Returns a runtime's source with the real limits on events and sites filled in. The runtime files
/// set both limits to the placeholder 1, so that they can be compiled and linted alone.
fn runtime(text: &str) -> String {
    text.replace("MOST_EVENTS = 1", &format!("MOST_EVENTS = {MOST_EVENTS}"))
        .replace(
            "MOST_EVENTS: usize = 1",
            &format!("MOST_EVENTS: usize = {MOST_EVENTS}"),
        )
        .replace("MOST_SITES = 1", &format!("MOST_SITES = {MOST_SITES}"))
}

/// Adds the runtime as a separate file for Java and Python. For C and Rust it is pasted into a
/// source file instead.
fn add_runtime_file(sources: &mut Sources, family: Family) {
    match family {
        Family::Java => {
            let path = format!("{GRADER_FOLDER}/gradertrace/Trace.java");
            sources
                .files
                .push(Source::new(&path, runtime(templates::JAVA_RUNTIME)));
            sources.units.push(path);
        }
        Family::Python => {
            let path = format!("{GRADER_FOLDER}/grader_trace.py");
            (sources.other_files).push(SourceFile::new(path, runtime(templates::PYTHON_RUNTIME)));
        }
        Family::C | Family::Rust => {}
    }
}

/// Inserts the runtime's header into a rewritten C or C++ file, and its definitions too if this is
/// the main file. They go after the first `#include` lines, so that a precompiled header still
/// works. The rewriter changes nothing above that point, so the offset in the original is valid.
fn with_c_runtime(source: &Source, mut rewritten: String, is_main: bool) -> String {
    let place = after_first_includes(source);
    let definitions = match is_main {
        true => runtime(templates::C_RUNTIME).replace("#include \"trace.h\"", ""),
        false => String::new(),
    };
    rewritten.insert_str(place, &format!("\n{}{definitions}\n", templates::C_HEADER));
    rewritten
}

struct Rewriter<'a, 's> {
    source: &'s Source,
    grammar: Grammar,
    templates: &'static Templates,
    index: &'a CallIndex<'s>,
    declarations: &'a Declarations<'s>,
    reach: InstrumentationScope,
    sites: &'a mut Vec<TraceSite>,
}

/// What the rewriter knows about the code around a node.
#[derive(Clone, Copy, Default)]
struct RewriteContext {
    /// Whether the node is in executable code, where a call to the runtime is allowed.
    is_in_code: bool,
    /// The return type of the enclosing function, or `None` if its return values are not reported.
    result: Option<ResultType>,
}

impl<'s> Rewriter<'_, 's> {
    fn file(&mut self) -> String {
        let (text, root) = (self.source.text(), self.source.root());
        let context = RewriteContext {
            is_in_code: self.grammar.family() != Family::C,
            result: None,
        };
        let (before, after) = (&text[..root.range().start], &text[root.range().end..]);
        [before, &self.children(root, context), after].concat()
    }

    fn rewrite(&mut self, node: Node<'s>, mut context: RewriteContext) -> String {
        if node.is_leaf() || shapes::is_constant(node) {
            return node.text().into();
        }
        context.is_in_code |= node.is(&["compound_statement"]);
        let rewritten = match context.is_in_code {
            true => (self.write(node, context))
                .or_else(|| self.access(node, context))
                .or_else(|| self.add(node, context))
                .or_else(|| self.return_statement(node, context))
                .or_else(|| self.loop_statement(node, context)),
            false => None,
        };
        rewritten
            .or_else(|| self.function(node, context))
            .unwrap_or_else(|| self.children(node, context))
    }

    fn children(&mut self, node: Node<'s>, context: RewriteContext) -> String {
        self.children_with(node, context, None)
    }

    /// Returns the node's text with each child rewritten. If `replaced` gives a descendant and a
    /// text, that descendant is replaced by the text instead.
    fn children_with(
        &mut self,
        node: Node<'s>,
        context: RewriteContext,
        replaced: Option<(Node<'s>, &str)>,
    ) -> String {
        let (text, mut from) = (self.source.text(), node.range().start);
        let mut rewritten = String::new();
        for child in node.children() {
            rewritten += &text[from..child.range().start];
            rewritten += &match replaced {
                Some((target, new)) if target == child => new.to_owned(),
                Some((target, _)) if target.ancestors().any(|above| above == child) => {
                    self.children_with(child, context, replaced)
                }
                _ => self.rewrite(child, context),
            };
            from = child.range().end;
        }
        rewritten + &text[from..node.range().end]
    }

    /// Records a new site on this line of the current file, and returns its number.
    fn site(&mut self, line: usize, kind: SiteKind) -> usize {
        let file = self.source.path.clone();
        self.sites.push(TraceSite { file, line, kind });
        self.sites.len() - 1
    }

    fn subscript(&self, node: Node<'s>) -> Option<Subscript<'s>> {
        Subscript::of(node, self.index).filter(|subscript| {
            (self.reach == InstrumentationScope::Everything || subscript.indices.len() == 2)
                && !self.declarations.maps.contains(subscript.name())
        })
    }

    /// Records a site for an array access, and returns the instrumented code for it. `templates`
    /// has the forms for one index and for two. `more` has the values of any other placeholders.
    fn fill_subscript(
        &mut self,
        templates: [&str; 2],
        subscript: &Subscript<'s>,
        mode: AccessMode,
        context: RewriteContext,
        more: &[(char, &str)],
    ) -> String {
        let mut around = subscript.base.ancestors();
        let kind = match mode {
            AccessMode::Table => SiteKind::Table,
            _ => SiteKind::Array {
                is_in_try: around.any(|node| node.is(&["try_statement"])),
            },
        };
        let site = self.site(subscript.base.line(), kind);
        let indices = Vec::from_iter(subscript.indices.iter().map(|parts| {
            Vec::from_iter(parts.iter().map(|&part| self.rewrite(part, context))).join(", ")
        }));
        let mode = (mode as u8).to_string();
        let mut pieces = vec![('b', subscript.base.text()), ('m', &*mode)];
        pieces.extend(
            ['i', 'j']
                .into_iter()
                .zip(indices.iter().map(String::as_str)),
        );
        pieces.extend(more);
        fill(templates[indices.len() - 1], site, &pieces)
    }

    /// Rewrites an assignment to an array cell, such as `board[y][x] = number;`, or returns `None`
    /// for any other node. The node is a statement, except in Rust, where it is the assignment
    /// expression.
    fn write(&mut self, node: Node<'s>, context: RewriteContext) -> Option<String> {
        let assignment = match self.grammar {
            Grammar::Rust => node,
            _ => node
                .parts()
                .next()
                .filter(|_| node.is(&["expression_statement"]))?,
        };
        let templates = self
            .templates
            .write
            .filter(|_| assignment.is(&ASSIGNMENTS))?;
        let target = assignment.child("left")?;
        let (subscript, value) = (self.subscript(target)?, assignment.child("right")?);
        let operator = target.next()?.text();
        let value = self.rewrite(value, context);
        let more = [('o', operator), ('v', &*value)];
        Some(self.fill_subscript(templates, &subscript, AccessMode::Write, context, &more))
    }

    /// Rewrites an array access that [`Self::write`] does not handle, or returns `None` to leave it
    /// alone.
    fn access(&mut self, node: Node<'s>, context: RewriteContext) -> Option<String> {
        let subscript = self.subscript(node)?;
        let mode = match (
            shapes::may_change(node, self.grammar),
            self.grammar.family(),
        ) {
            (true, Family::Java | Family::Rust) => return None,
            (true, Family::C) => AccessMode::Escape,
            (false, _) if self.declarations.tables.contains(subscript.name()) => AccessMode::Table,
            _ => AccessMode::Read,
        };
        Some(self.fill_subscript(self.templates.access, &subscript, mode, context, &[]))
    }

    /// Rewrites an addition to a list, such as `path.append(square)`, or returns `None` for any
    /// other node.
    fn add(&mut self, node: Node<'s>, context: RewriteContext) -> Option<String> {
        let call = MethodCall::that_adds(node, self.index).filter(|_| {
            self.reach == InstrumentationScope::Everything && self.grammar != Grammar::C
        })?;
        let (list, name) = (
            call.receiver.text(),
            call.receiver.last_name()?.text().into(),
        );
        let items = match call.arguments[..] {
            [braces] if braces.is(&["initializer_list"]) => braces.parts().collect(),
            [item] => {
                let site = self.site(node.line(), SiteKind::Add { name });
                let pieces = [('b', list), ('v', &*self.rewrite(item, context))];
                let added = fill(self.templates.added, site, &pieces);
                return Some(self.children_with(node, context, Some((item, &added))));
            }
            _ => call.arguments,
        };
        let [first, second] = items[..] else {
            return None;
        };
        (self.grammar == Grammar::Cpp && first.is_name() && second.is_name()).then(|| {
            let site = self.site(node.line(), SiteKind::Add { name });
            let pieces = [
                ('b', list),
                ('i', first.text()),
                ('j', second.text()),
                ('v', node.text()),
            ];
            fill(templates::CPP_ADDED_PAIR, site, &pieces)
        })
    }

    fn return_statement(&mut self, node: Node<'s>, context: RewriteContext) -> Option<String> {
        let is_a_return = node.is(&["return_statement", "return_expression"]);
        let value = node
            .parts()
            .next()
            .filter(|_| is_a_return && context.result.is_some())?;
        let returned = self.returned(value, context);
        Some(self.children_with(node, context, Some((value, &returned))))
    }

    /// Returns code that reports `value` as a function's return value and then evaluates to it.
    fn returned(&mut self, value: Node<'s>, context: RewriteContext) -> String {
        let mut text = self.rewrite(value, context);
        if self.grammar.family() == Family::C && context.result == Some(ResultType::Bool) {
            text = format!("!!({text})");
        }
        let site = self.site(value.line(), SiteKind::Return);
        // The leading space stops `return(x)` from becoming `returngrader_returned(...)`.
        format!(" {}", fill(self.templates.returned, site, &[('v', &text)]))
    }

    fn loop_statement(&mut self, node: Node<'s>, context: RewriteContext) -> Option<String> {
        let body = node.child("body").filter(|_| node.is(&LOOPS))?;
        let text = self.rewrite(body, context);
        let counted = fill(
            &self.indented(self.templates.loop_body, body),
            0,
            &[('v', &text)],
        );
        Some(self.children_with(node, context, Some((body, &counted))))
    }

    /// Returns `template` with the node's indentation added after each line break. If other code
    /// comes before the node on its line, as in Python's `while True: pass`, each line break
    /// becomes `; `.
    fn indented(&self, template: &str, node: Node) -> String {
        let before = self.source.text()[..node.range().start].rsplit('\n').next();
        match before.filter(|before| before.trim().is_empty()) {
            Some(indentation) => template.replace('\n', &format!("\n{indentation}")),
            None => template.replace('\n', "; "),
        }
    }

    /// Rewrites a function or lambda, or returns `None` for any other node. A recursive function is
    /// made to report its calls and return values. A C or C++ function is also made to report
    /// reaching its end without a `return`.
    fn function(&mut self, node: Node<'s>, mut context: RewriteContext) -> Option<String> {
        let mut definitions = self.index.definitions.iter().copied();
        let is_a_function =
            |kind| matches!(kind, DefinitionKind::Function | DefinitionKind::Lambda);
        let Some(function) = definitions.find(|one| one.node == node && is_a_function(one.kind))
        else {
            context.result = None;
            return node.is(&LAMBDAS).then(|| self.children(node, context));
        };
        let body = node.child("body")?;
        let recursive_call = (self.index.recursive_call_in(function)).filter(|_| {
            body.is(&["compound_statement", "block"]) && !node.text().starts_with("async")
        });
        let result = ResultType::of(node, self.grammar);
        context.result = result.filter(|_| recursive_call.is_some());
        let mut text = self.function_body(body, context);
        let returns_a_value = body
            .find(&["return_statement"])
            .any(|one| one.parts().count() > 0);
        if self.grammar.family() == Family::C
            && result.is_some()
            && returns_a_value
            && function.name != "main"
        {
            let last_line = body.children().last().map_or(body.line(), Node::line);
            let kind =
                recursive_call.map_or(SiteKind::Return, |_| SiteKind::EndOfRecursiveFunction);
            let site = self.site(last_line, kind);
            text = fill(templates::C_MISSING_RETURN, site, &[('v', &text)]);
        }
        let Some(call) = recursive_call else {
            return Some(self.children_with(node, context, Some((body, &text))));
        };
        let name = function.name.into();
        let site = self.site(call.line(), SiteKind::Function { name });
        let template = self.indented(self.templates.function_body, node);
        Some(if self.grammar == Grammar::Python {
            let definition = self.children_with(node, context, Some((body, &text)));
            fill(&template, site, &[('v', &definition)])
        } else {
            let names = shapes::parameter_names(node)
                .into_iter()
                .filter(|_| self.reach == InstrumentationScope::Everything);
            let parameters = String::from_iter(
                names.map(|name| fill(self.templates.parameter, site, &[('v', name)])),
            );
            let reporting = fill(&template, site, &[('v', &text), ('p', &parameters)]);
            self.children_with(node, context, Some((body, &reporting)))
        })
    }

    /// Rewrites a function's body. In Rust, the body's final expression is reported as a return
    /// value.
    fn function_body(&mut self, body: Node<'s>, context: RewriteContext) -> String {
        let last = body
            .parts()
            .last()
            .filter(|last| !last.text().ends_with(';'));
        match last.filter(|_| self.grammar == Grammar::Rust && context.result.is_some()) {
            Some(last) => {
                let returned = self.returned(last, context);
                self.children_with(body, context, Some((last, &returned)))
            }
            None => self.rewrite(body, context),
        }
    }
}
