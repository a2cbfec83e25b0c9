//! Compares all the submissions of a class, one language at a time. It produces the ranked list of
//! similar pairs, and a note for each submission that could not be compared in full.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::document::{CodeToCompare, Document, MOST_TOKENS};
use super::rank::Corpus;
use crate::assignment::Assignment;
use crate::text::{SourceFile, decode};

pub struct ClassComparison {
    /// The similar pairs, with the highest score first.
    pub pairs: Vec<Pair>,
    /// The reason why a submission was not compared in full, keyed by submission id.
    pub notes: BTreeMap<String, String>,
    pub submissions: usize,
    pub(super) corpora: Vec<Corpus>,
}

#[derive(serde::Serialize)]
pub struct Pair {
    pub a: String,
    /// The id of the second submission. If the pair includes a model answer, this is the model
    /// answer.
    pub b: String,
    /// The share of the smaller submission's code that is also in the other, from 0 to 1. Supplied
    /// code and very common code do not count.
    pub score: f64,
    #[serde(skip)]
    pub(super) corpus: usize,
    #[serde(skip)]
    pub(super) documents: [usize; 2],
}

/// Compares each submission with every other submission and model answer in the same language.
pub fn compare(assignment: &Assignment, mut works: Vec<CodeToCompare>) -> ClassComparison {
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

    let submissions: Vec<&CodeToCompare> = works.iter().filter(|work| !work.is_model).collect();
    ClassComparison {
        pairs: ranked(&corpora),
        notes: notes(&submissions, &corpora),
        submissions: submissions.len(),
        corpora,
    }
}

/// Returns the code that every student was given: starter code, supplied files, the grader's test
/// code and the examples in the handout.
fn given_code(assignment: &Assignment) -> CodeToCompare {
    let mut files = assignment.files_under("starter");
    let handout = assignment.file("handout.md");
    let handout = handout.map(|file| decode(&file.bytes)).unwrap_or_default();
    for language in assignment.languages.values() {
        let folders = language.supplied.iter().chain(&language.harness);
        files.extend(folders.flat_map(|folder| assignment.files_under(folder)));
        if let Some(extension) = language.extensions.first() {
            let examples = handout.split("```").skip(1).step_by(2);
            files.extend(examples.map(|code| SourceFile {
                path: format!("handout.{extension}"),
                bytes: code.into(),
            }));
        }
    }
    CodeToCompare {
        id: String::new(),
        is_model: true,
        files,
    }
}

fn ranked(corpora: &[Corpus]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (index, corpus) in corpora.iter().enumerate() {
        for (documents, score) in corpus.pairs() {
            let [a, b] = documents.map(|document| corpus.documents[document].id.clone());
            let score = (score * 1000.0).round() / 1000.0;
            pairs.push(Pair {
                a,
                b,
                score,
                corpus: index,
                documents,
            });
        }
    }
    pairs.sort_by(|x, y| {
        let by_score = y.score.total_cmp(&x.score);
        by_score.then_with(|| (&x.a, &x.b).cmp(&(&y.a, &y.b)))
    });
    // Two submissions can match in two languages. Keep only the match with the higher score.
    let mut listed = BTreeSet::new();
    pairs.retain(|pair| listed.insert((pair.a.clone(), pair.b.clone())));
    pairs
}

fn notes(submissions: &[&CodeToCompare], corpora: &[Corpus]) -> BTreeMap<String, String> {
    let mut has_enough: BTreeMap<&str, bool> = BTreeMap::new();
    let mut cut_short = BTreeSet::new();
    for corpus in corpora {
        for (index, document) in corpus.documents.iter().enumerate() {
            *has_enough.entry(&document.id).or_default() |= !corpus.has_too_little(index);
            if document.is_cut_short {
                cut_short.insert(&document.id);
            }
        }
    }
    let mut notes = BTreeMap::new();
    for work in submissions {
        let note = match has_enough.get(work.id.as_str()) {
            None => "this submission has no source files in the assignment's languages".to_owned(),
            Some(_) if cut_short.contains(&work.id) => {
                format!(
                    "this submission is very long, so only its first {MOST_TOKENS} tokens \
                     (names, numbers and symbols) were compared"
                )
            }
            Some(false) => {
                "too little code is left to compare, after ignoring the starter code and code \
                 that most of the class shares"
                    .to_owned()
            }
            Some(true) => continue,
        };
        notes.insert(work.id.clone(), note);
    }
    notes
}
