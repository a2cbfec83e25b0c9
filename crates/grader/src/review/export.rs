//! `grader export`, started from the page. The browser saves the files.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::ValueEnum;

use super::form::{Done, Download, PostedForm};
use crate::course::export::{self, Controls, Export, Request};
use crate::course::sites;
use crate::grading_run::results_to_export;
use crate::results::Site;
use crate::text::path;

const FIELDS: Controls = Controls {
    site: "\"Course site\"",
    gradebook: "\"Your gradebook\"",
    column: "\"The column to fill in\"",
    feedback: "The zip of feedback",
    held_back: "it needs review",
};

pub fn run(out: &Path, form: &PostedForm) -> anyhow::Result<Done> {
    let site = Site::from_str(form.get("site").unwrap_or_default(), true)
        .ok()
        .and_then(sites::of);
    let gradebook = form
        .get("gradebook")
        .map(|text| BASE64_STANDARD.decode(text))
        .transpose()?;
    if let (Some(name), None) = (form.get("gradebook-name"), &gradebook) {
        bail!("{name} is empty. Export the gradebook from the site again");
    }
    let request = Request {
        site: site.context("Choose a course site")?,
        gradebook: gradebook.as_deref(),
        column: form.get("column"),
        include_unreviewed: form.get("unreviewed").is_some(),
        controls: &FIELDS,
    };
    let results = results_to_export(out, out, &|_| ())?;
    // It goes back in the form in which it came, and Blackboard calls a table with tabs `.xls`.
    let is_tabbed = form
        .get("gradebook-name")
        .is_some_and(|name| path::has_extension(name, &["xls", "txt", "tsv"]));
    let mut exports = vec![(
        if is_tabbed {
            "import.xls"
        } else {
            "import.csv"
        },
        export::gradebook(&results, request),
    )];
    if form.get("feedback").is_some() {
        exports.push((
            "feedback.zip",
            export::feedback_zip(&results, &out.join("feedback"), request),
        ));
    }
    let mut done = Done::default();
    for (name, export) in exports {
        let Export {
            bytes,
            summary,
            warnings,
        } = export.map_err(|problem| anyhow!(problem))?;
        done.said += &format!("{summary} ");
        done.warnings.extend(warnings);
        done.downloads.push(Download {
            name: name.into(),
            base64: BASE64_STANDARD.encode(bytes),
        });
    }
    Ok(done)
}
