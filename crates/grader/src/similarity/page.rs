//! Renders `similarity.html`, a self-contained page that shows the most similar pairs side by side.
//! This module chooses the pairs and prepares the values for the template. The marking page uses
//! `side_by_side` to show a single pair.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use minijinja::{Value, context};

use super::align::{Passage, PassageLine, passages};
use super::compare::{ClassComparison, Pair};
use super::document::{Document, TokenisedFile};
use super::rank::LOWEST_SCORE;
use crate::report::{Pages, STAFF_STYLE, inline};
use crate::text::{counted, excerpt, one_line};

pub const PAGE_NAME: &str = "similarity.html";

/// The number of top pairs that are always shown. A later pair is shown only if it includes a
/// submission that is in no earlier pair.
const ALWAYS_SHOWN: usize = 25;
const MOST_SHOWN: usize = 100;
/// The most rows that are shown of one passage. With the next two limits, which are in bytes, it
/// stops one unusual submission from making the page too large to open.
const MOST_ROWS: usize = 400;
const LONGEST_LINE: usize = 2_000;
const LONGEST_FILE: usize = 60_000;

/// A function that returns the name to display for a submission id.
pub type DisplayName<'a> = &'a dyn Fn(&str) -> String;

/// Renders the placeholder page that is written before any comparison has been made.
pub fn page_before_comparing(title: &str) -> Result<String, minijinja::Error> {
    Pages::new()?.render(
        PAGE_NAME,
        context! { title => one_line(title), style => inline(&STAFF_STYLE) },
    )
}

/// Renders the page for a comparison. `has_class_page` says whether `index.html` is in the same
/// folder, so that the page can link to it.
pub fn page(
    title: &str,
    comparison: &ClassComparison,
    name: DisplayName,
    has_class_page: bool,
) -> Result<String, minijinja::Error> {
    let shown = shown(&comparison.pairs);
    let mut sources = BTreeMap::new();
    for pair in &shown {
        sources.extend(zip(anchors(pair), documents(comparison, pair)));
    }
    let sources = sources
        .into_iter()
        .map(|(anchor, document)| source(anchor, document, name));
    let notes = comparison
        .notes
        .iter()
        .map(|(id, note)| context! { name => one_line(&name(id)), note => one_line(note) });
    let page = context! {
        title => one_line(title),
        style => inline(&STAFF_STYLE),
        has_class_page,
        compared => counted(comparison.submissions, "submission"),
        lowest => percent(LOWEST_SCORE),
        not_shown => comparison.pairs.len() - shown.len(),
        pairs => shown.iter().map(|pair| side_by_side(comparison, pair, name)).collect::<Value>(),
        notes => notes.collect::<Value>(),
        sources => sources.collect::<Value>(),
    };
    Pages::new()?.render(PAGE_NAME, page)
}

fn documents<'a>(comparison: &'a ClassComparison, pair: &Pair) -> [&'a Document; 2] {
    let corpus = &comparison.corpora[pair.corpus];
    pair.documents.map(|index| &corpus.documents[index])
}

fn anchors(pair: &Pair) -> [String; 2] {
    pair.documents
        .map(|index| format!("source-{}-{index}", pair.corpus))
}

/// Returns the template values that show one pair side by side, for `passages` in `parts.html`.
pub fn side_by_side(comparison: &ClassComparison, pair: &Pair, name: DisplayName) -> Value {
    let passages = passages(
        &comparison.corpora[pair.corpus],
        documents(comparison, pair),
    );
    context! {
        names => vec![one_line(&name(&pair.a)), one_line(&name(&pair.b))],
        anchors => anchors(pair).to_vec(),
        percent => percent(pair.score),
        passages => passages.iter().map(passage).collect::<Value>(),
    }
}

fn shown(pairs: &[Pair]) -> Vec<&Pair> {
    let mut seen = BTreeSet::new();
    let worth_showing = pairs.iter().enumerate().filter(|(rank, pair)| {
        let brings_someone_new = seen.insert(&pair.a) | seen.insert(&pair.b);
        brings_someone_new || *rank < ALWAYS_SHOWN
    });
    worth_showing
        .map(|(_, pair)| pair)
        .take(MOST_SHOWN)
        .collect()
}

fn percent(score: f64) -> u32 {
    (score * 100.0).round() as u32
}

fn passage(passage: &Passage) -> Value {
    let [left, right] = passage
        .files
        .map(|file| file.text.lines().collect::<Vec<_>>());
    let rows = passage.rows.iter().take(MOST_ROWS);
    context! {
        paths => passage.files.iter().map(|file| one_line(&file.path)).collect::<Value>(),
        rows => rows.map(|&[a, b]| vec![cell(a, &left), cell(b, &right)]).collect::<Value>(),
        more => passage.rows.len().saturating_sub(MOST_ROWS),
    }
}

fn cell(line: Option<PassageLine>, text: &[&str]) -> Value {
    match line {
        Some(line) => context! {
            number => line.index + 1,
            text => excerpt(text[line.index].as_bytes(), LONGEST_LINE),
            evidence => line.is_evidence,
        },
        None => Value::from(()),
    }
}

fn source(anchor: String, document: &Document, name: DisplayName) -> Value {
    let files = document.files.iter().filter(|file| !file.tokens.is_empty());
    let files = files.map(listing).collect::<Value>();
    context! { anchor, name => one_line(&name(&document.id)), files }
}

fn listing(file: &TokenisedFile) -> Value {
    context! { path => one_line(&file.path), text => excerpt(file.text.as_bytes(), LONGEST_FILE) }
}
