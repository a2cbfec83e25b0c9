//! Writes each student's feedback for a project, as text and as HTML, into a folder beside
//! `project.toml`. The folder contains a list of the files that exports have written. Only files on
//! that list are ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::definition::Project;
use crate::report::{Pages, ProjectFeedback, project_text};
use crate::text::{printable, write_atomically};

/// The name of the file that lists the feedback files that exports have written.
const FILE_LIST: &str = ".written";

impl Project {
    /// Returns the folder for the feedback. For `project.toml`, this is `project-feedback`.
    pub fn feedback_folder(&self) -> PathBuf {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        self.path.with_file_name(format!("{stem}-feedback"))
    }

    /// Writes each student's feedback, and removes the feedback of students who are no longer
    /// listed. Fails if that would overwrite a file that no export wrote.
    pub fn write_feedback(&self, students: &[ProjectFeedback]) -> anyhow::Result<()> {
        let (folder, pages) = (self.feedback_folder(), Pages::new()?);
        let write = |name: &str, text: &str| {
            let path = folder.join(name);
            write_atomically(&path, text.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let earlier = fs::read_to_string(folder.join(FILE_LIST)).unwrap_or_default();
        let earlier = BTreeSet::from_iter(earlier.lines().map(String::from));
        let names = students
            .iter()
            .flat_map(|one| ["txt", "html"].map(|ending| format!("{}.{ending}", one.id)));
        let names = BTreeSet::from_iter(names);
        for name in names.difference(&earlier) {
            ensure!(
                !folder.join(name).exists(),
                "{} already exists and was not written by `grader export`, so it will not be \
                 overwritten. Move it elsewhere, and export again",
                folder.join(name).display()
            );
        }
        // Write the list before the files, so that an interrupted export can be run again.
        write(
            FILE_LIST,
            &Vec::from_iter(names.union(&earlier).cloned()).join("\n"),
        )?;
        students.par_iter().try_for_each(|one| {
            write(&format!("{}.txt", one.id), &printable(&project_text(one)))?;
            write(&format!("{}.html", one.id), &pages.project(one)?)
        })?;
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if earlier.contains(&name) && !names.contains(&name) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
