//! Checks that the manual lists every reason for review, and that its links work.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use grader::results::Doubt;
use regex::Regex;

use crate::support::repo;

/// Returns the text of the pattern's first group, for every match in `text`.
fn matches(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = Regex::new(pattern).unwrap();
    pattern
        .captures_iter(text)
        .map(|found| found[1].to_owned())
        .collect()
}

#[test]
fn the_page_on_review_lists_every_doubt_and_no_other() {
    // Serde's error message for an unknown kind lists every valid kind.
    let complaint = serde_json::from_str::<Doubt>(r#"{"kind": "?"}"#).unwrap_err();
    let kinds = matches("`([a-z-]+)`", &complaint.to_string());
    let page = fs::read_to_string(repo("docs/review.md")).unwrap();
    let (reasons, _) = page.split_once("\n## Adjustments").unwrap();
    assert!(kinds.contains("does-not-build"));
    assert_eq!(matches(r"(?m)^\| `([a-z-]+)` \|", reasons), kinds);
}

fn anchors(page: &Path) -> Vec<String> {
    let headings = matches("(?m)^#+ (.*)", &fs::read_to_string(page).unwrap());
    let words = headings
        .iter()
        .map(|heading| heading.to_lowercase().replace(' ', "-"));
    words
        .map(|words| words.replace(['`', ':', ',', '.', '\''], ""))
        .collect()
}

#[test]
fn every_link_leads_somewhere() {
    let docs = fs::read_dir(repo("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([repo("README.md"), repo("CONTRIBUTING.md")]) {
        for link in matches(r"\]\(([^):]+)\)", &fs::read_to_string(&page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.parent().unwrap().join(file)
            };
            let leads_there =
                target.exists() && (anchor.is_empty() || anchors(&target).contains(&anchor.into()));
            assert!(leads_there, "{link} in {}", page.display());
        }
    }
}
