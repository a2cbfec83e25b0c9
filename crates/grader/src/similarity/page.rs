//! The self-contained page that shows the best pairs side by side.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::{Environment, Value, context};

use super::align::{Line, Passage, passages};
use super::document::{Document, File};
use super::{Comparison, LOWEST_SCORE, Pair};
use crate::text::{counted, excerpt, one_line};

pub const PAGE_NAME: &str = "similarity.html";

/// After this many pairs, one is shown only if it brings in a submission that has not been seen.
const ALWAYS_SHOWN: usize = 25;
const MOST_SHOWN: usize = 100;
/// These keep one odd submission from making the page too large to open.
const MOST_ROWS: usize = 400;
const LONGEST_LINE: usize = 2_000;
const LONGEST_FILE: usize = 60_000;

pub fn page(title: &str, comparison: &Comparison) -> Result<String, minijinja::Error> {
    let shown = shown(&comparison.pairs);
    let documents = |pair: &Pair| {
        pair.documents
            .map(|index| &comparison.corpora[pair.corpus].documents[index])
    };
    let anchors = |pair: &Pair| {
        pair.documents
            .map(|index| format!("source-{}-{index}", pair.corpus))
    };
    let sources: BTreeMap<_, _> = shown
        .iter()
        .flat_map(|pair| anchors(pair).into_iter().zip(documents(pair)))
        .collect();

    let pair = |pair: &&Pair| {
        let passages = passages(&comparison.corpora[pair.corpus], documents(pair));
        context! {
            ids => vec![one_line(&pair.a), one_line(&pair.b)],
            anchors => anchors(pair).to_vec(),
            percent => percent(pair.score),
            passages => passages.iter().map(passage).collect::<Value>(),
        }
    };
    let note =
        |(id, note): (&String, &String)| context! { id => one_line(id), note => one_line(note) };
    let page = context! {
        title => one_line(title),
        compared => counted(comparison.submissions, "submission"),
        lowest => percent(LOWEST_SCORE),
        not_shown => comparison.pairs.len() - shown.len(),
        pairs => shown.iter().map(pair).collect::<Value>(),
        notes => comparison.notes.iter().map(note).collect::<Value>(),
        sources => sources.into_iter().map(|(anchor, document)| source(anchor, document)).collect::<Value>(),
    };
    // The name's ending is what turns escaping on.
    Environment::new().render_named_str(PAGE_NAME, include_str!("page.html"), page)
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
    let texts = passage
        .files
        .map(|file| file.text.lines().collect::<Vec<_>>());
    let cell = |(line, text): (&Option<Line>, &Vec<&str>)| match line {
        Some(line) => context! {
            number => line.index + 1,
            text => excerpt(text[line.index].as_bytes(), LONGEST_LINE),
            evidence => line.is_evidence,
        },
        None => Value::from(()),
    };
    let row = |row: &[Option<Line>; 2]| row.iter().zip(&texts).map(cell).collect::<Value>();
    context! {
        paths => passage.files.iter().map(|file| one_line(&file.path)).collect::<Value>(),
        rows => passage.rows.iter().take(MOST_ROWS).map(row).collect::<Value>(),
        more => passage.rows.len().saturating_sub(MOST_ROWS),
    }
}

fn source(anchor: String, document: &Document) -> Value {
    let file = |file: &File| {
        let text = excerpt(file.text.as_bytes(), LONGEST_FILE);
        context! { path => one_line(&file.path), text }
    };
    let files = document.files.iter().filter(|file| !file.tokens.is_empty());
    context! { anchor, id => one_line(&document.id), files => files.map(file).collect::<Value>() }
}
