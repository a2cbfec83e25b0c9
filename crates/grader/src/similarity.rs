//! Sources into ranked pairs for a person to read. Nothing here touches a grade.
//!
//! Code becomes `tokens` that ignore names, comments and layout, and each short run of tokens gets a fingerprint
//! (`document`). Fingerprints count for less the more submissions hold them, and for nothing if the assignment
//! supplies them (`rank`). The best pairs are lined up (`align`) and shown side by side (`page`).

mod align;
mod document;
mod page;
mod rank;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use self::document::{Document, MOST_TOKENS};
pub use self::page::{PAGE_NAME, page};
use self::rank::Corpus;
use crate::assignment::Assignment;
use crate::text::SourceFile;
use crate::text::decode;

/// Pairs that score less than this are not listed.
pub const LOWEST_SCORE: f64 = 0.25;

/// A submission or a model answer.
pub struct Work {
    pub id: String,
    pub is_model: bool,
    pub files: Vec<SourceFile>,
}

pub struct Comparison {
    /// Highest score first.
    pub pairs: Vec<Pair>,
    /// What was not compared in full, and why, by id.
    pub notes: BTreeMap<String, String>,
    pub submissions: usize,
    corpora: Vec<Corpus>,
}

#[derive(serde::Serialize)]
pub struct Pair {
    pub a: String,
    /// The model answer, if the pair has one.
    pub b: String,
    /// From 0 to 1: how much of the smaller one's own code is also in the other.
    pub score: f64,
    #[serde(skip)]
    corpus: usize,
    #[serde(skip)]
    documents: [usize; 2],
}

/// Compares each submission with the others, and with the model answers, that are in its language.
pub fn compare(assignment: &Assignment, mut works: Vec<Work>) -> Comparison {
    works.sort_by(|a, b| (a.is_model, &a.id).cmp(&(b.is_model, &b.id)));
    let mut by_language: BTreeMap<String, Vec<Document>> = BTreeMap::new();
    let documents: Vec<_> = works
        .par_iter()
        .flat_map_iter(|work| Document::by_language(assignment, work))
        .collect();
    for (language, document) in documents {
        by_language.entry(language).or_default().push(document);
    }
    let given = Document::by_language(assignment, &given_code(assignment));
    let corpora: Vec<Corpus> = by_language
        .into_iter()
        .map(|(language, documents)| Corpus::new(documents, given.get(&language)))
        .collect();

    let submissions: Vec<&Work> = works.iter().filter(|work| !work.is_model).collect();
    Comparison {
        pairs: ranked(&corpora),
        notes: notes(&submissions, &corpora),
        submissions: submissions.len(),
        corpora,
    }
}

/// The code that every student was given: starters, supplied files, harnesses and the handout's examples.
fn given_code(assignment: &Assignment) -> Work {
    let mut files = assignment.files_under("starter");
    let handout = assignment
        .file("handout.md")
        .map(|file| decode(&file.bytes))
        .unwrap_or_default();
    for language in assignment.languages.values() {
        let folders = language.supplied.iter().chain(&language.harness);
        files.extend(folders.flat_map(|folder| assignment.files_under(folder)));
        for extension in language.extensions.iter().take(1) {
            let examples = handout.split("```").skip(1).step_by(2);
            files.extend(examples.map(|code| SourceFile {
                path: format!("handout.{extension}"),
                bytes: code.into(),
            }));
        }
    }
    Work {
        id: String::new(),
        is_model: true,
        files,
    }
}

fn ranked(corpora: &[Corpus]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (index, corpus) in corpora.iter().enumerate() {
        pairs.extend(corpus.pairs().into_iter().map(|(documents, score)| {
            let [a, b] = documents.map(|document| corpus.documents[document].id.clone());
            Pair {
                a,
                b,
                score: (score * 1000.0).round() / 1000.0,
                corpus: index,
                documents,
            }
        }));
    }
    pairs.sort_by(|x, y| {
        y.score
            .total_cmp(&x.score)
            .then_with(|| (&x.a, &x.b).cmp(&(&y.a, &y.b)))
    });
    // Two submissions can match in two languages. The better match stands.
    let mut listed = BTreeSet::new();
    pairs.retain(|pair| listed.insert((pair.a.clone(), pair.b.clone())));
    pairs
}

fn notes(submissions: &[&Work], corpora: &[Corpus]) -> BTreeMap<String, String> {
    let mut parts: BTreeMap<&str, Vec<(&Corpus, usize)>> = BTreeMap::new();
    for corpus in corpora {
        for (index, document) in corpus.documents.iter().enumerate() {
            parts.entry(&document.id).or_default().push((corpus, index));
        }
    }
    let note = |work: &Work| {
        match parts.get(work.id.as_str()) {
        None => Some("it has no source files in the assignment's languages".to_owned()),
        Some(parts) if parts.iter().any(|(corpus, index)| corpus.documents[*index].is_cut_short) => {
            Some(format!("only its first {MOST_TOKENS} tokens were compared"))
        }
        Some(parts) if parts.iter().all(|(corpus, index)| corpus.has_too_little(*index)) => {
            Some("too little is left once starter code and what most of the class shares are set aside".to_owned())
        }
        Some(_) => None,
    }
    };
    submissions
        .iter()
        .filter_map(|work| Some((work.id.clone(), note(work)?)))
        .collect()
}
