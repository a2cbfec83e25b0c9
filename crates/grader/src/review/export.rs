//! Handles the marking page's Export form, which does the same job as `grader export`. The
//! gradebook arrives in the form as base64. The exported files go back in the reply, and the
//! browser saves them as downloads.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::ValueEnum;

use super::form::{ActionReply, Download, PostedForm};
use crate::course::export::{self, ExportOptionNames, ExportRequest};
use crate::course::sites;
use crate::grading_run::results_to_export;
use crate::results::CoursePlatform;
use crate::text::path;

const FIELDS: ExportOptionNames = ExportOptionNames {
    site: "\"Course site\"",
    gradebook: "\"Your gradebook\"",
    column: "\"The column to fill in\"",
    feedback: "The zip of feedback",
    held_back: "it needs review",
};

pub fn run(out: &Path, form: &PostedForm) -> anyhow::Result<ActionReply> {
    let site = CoursePlatform::from_str(form.get("site").unwrap_or_default(), true)
        .ok()
        .and_then(sites::of);
    let gradebook = form
        .get("gradebook")
        .map(|text| BASE64_STANDARD.decode(text))
        .transpose()?;
    if let (Some(name), None) = (form.get("gradebook-name"), &gradebook) {
        bail!("{name} is empty. Export the gradebook from the course site again");
    }
    let request = ExportRequest {
        site: site.context("Choose a course site")?,
        gradebook: gradebook.as_deref(),
        column: form.get("column"),
        include_unreviewed: form.get("unreviewed").is_some(),
        controls: &FIELDS,
    };
    let results = results_to_export(out, out, &|_| ())?;
    // Give the file the same format as the uploaded gradebook. Blackboard uses the extension `.xls`
    // for tab-separated text.
    let is_tabbed = form
        .get("gradebook-name")
        .is_some_and(|name| path::has_extension(name, &["xls", "txt", "tsv"]));
    let extension = if is_tabbed { "xls" } else { "csv" };
    let gradebook = export::gradebook(&results, request);
    let mut exports = vec![(format!("import.{extension}"), gradebook)];
    if form.get("feedback").is_some() {
        let zip = export::feedback_zip(&results, &out.join("feedback"), request);
        exports.push(("feedback.zip".into(), zip));
    }
    let mut done = ActionReply::default();
    for (name, export) in exports {
        let export = export.map_err(|problem| anyhow!(problem))?;
        done.message += &format!("{} ", export.summary);
        done.warnings.extend(export.warnings);
        done.downloads.push(Download {
            name,
            base64: BASE64_STANDARD.encode(export.bytes),
        });
    }
    Ok(done)
}
