//! Prepares a Cargo project so that it builds without a network. Before the build, [`prepare`]
//! removes from each `Cargo.toml` the dependencies that would have to be downloaded. After the
//! build, this module finds the executable, or explains that a removed crate was needed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::command::output_in;
use super::diagnostics::Diagnostics;
use super::plan::BuildPlan;
use super::sources::Sources;
use super::toolchain::Toolchain;
use crate::results::Doubt;
use crate::text::path::{self, beside};
use crate::text::{decode, one_line};

const MANIFEST: &str = "Cargo.toml";

/// Sets the plan up to build with Cargo if the main file belongs to a Cargo package. Otherwise
/// leaves the plan unchanged.
pub fn prepare(plan: &mut BuildPlan) {
    let mut manifests = manifests(&plan.sources);
    let main = plan.sources.main.clone();
    let around_main: Vec<&Manifest> = manifests
        .iter()
        .filter(|manifest| main.starts_with(path::folder(&manifest.path)))
        .collect();
    let Some(package) = around_main.last() else {
        return;
    };
    // Some course sites flatten folders, which leaves `main.rs` beside `Cargo.toml`. Cargo would
    // not find that file, so the project is not built with Cargo.
    let is_in_src = main[path::folder(&package.path).len()..].starts_with("src/");
    if !is_in_src && !package.table.contains_key("bin") {
        return;
    }
    let own = package.path.clone();
    let in_workspace = around_main
        .iter()
        .any(|manifest| manifest.table.contains_key("workspace"));
    let paths = Vec::from_iter(manifests.iter().map(|manifest| manifest.path.clone()));
    manifests.retain(|manifest| !manifest.table.is_empty());
    for Manifest { path, mut table } in manifests {
        DependencyFilter {
            manifest: &path,
            manifests: &paths,
            unavailable: &mut plan.unavailable,
        }
        .trim(&mut table);
        if path == own {
            keep_one_program(&mut table, &main[path::folder(&own).len()..]);
        }
        if path == own && !in_workspace {
            // Without a `[workspace]` table, Cargo would look for a workspace in the folders above
            // the submission.
            table.insert("workspace".into(), Table::new().into());
        }
        let mut files = plan.sources.other_files.iter_mut();
        if let Some(file) = files.find(|file| file.path == path) {
            file.bytes = table.to_string().into();
        }
    }
    plan.manifest = Some(own);
}

/// Edits the manifest so that `main` is its only binary target. `cargo run` builds only the program
/// that it runs, so the student may never have noticed that another target is broken.
fn keep_one_program(manifest: &mut Table, main: &str) {
    let Some(Value::Table(package)) = manifest.get_mut("package") else {
        return;
    };
    package.insert("autobins".into(), false.into());
    package.remove("default-run");
    let program = [("name", "program"), ("path", main)];
    let program = Table::from_iter(program.map(|(key, value)| (key.into(), value.into())));
    manifest.insert("bin".into(), vec![program].into());
}

struct Manifest {
    path: String,
    /// The parsed manifest. It is empty if the file is not valid TOML, in which case Cargo reports
    /// the error.
    table: Table,
}

/// Returns every `Cargo.toml` in the submission, shortest path first. A workspace is then trimmed
/// before its members, which need to know which inherited dependencies were removed.
fn manifests(sources: &Sources) -> Vec<Manifest> {
    let files = sources
        .other_files
        .iter()
        .filter(|file| file.name() == MANIFEST);
    let mut manifests: Vec<Manifest> = files
        .map(|file| Manifest {
            path: file.path.clone(),
            table: decode(&file.bytes).parse().unwrap_or_default(),
        })
        .collect();
    manifests.sort_by_key(|manifest| manifest.path.len());
    manifests
}

/// Removes from one manifest the dependencies that would have to be downloaded. Often the program
/// does not even use them.
struct DependencyFilter<'a> {
    manifest: &'a str,
    manifests: &'a [String],
    unavailable: &'a mut Vec<String>,
}

impl DependencyFilter<'_> {
    fn trim(&mut self, table: &mut Table) {
        // `profile` is removed so that every project is optimised in the same way.
        for key in ["dev-dependencies", "profile", "patch", "replace"] {
            table.remove(key);
        }
        if let Some(Value::Table(workspace)) = table.get_mut("workspace") {
            self.trim(workspace);
        }
        if let Some(Value::Table(targets)) = table.get_mut("target") {
            targets
                .iter_mut()
                .filter_map(|(_, target)| target.as_table_mut())
                .for_each(|target| self.trim(target));
        }
        for key in ["dependencies", "build-dependencies"] {
            let Some(Value::Table(dependencies)) = table.get_mut(key) else {
                continue;
            };
            dependencies.retain(|name, source| {
                let is_available = self.is_available(name, source);
                if !is_available {
                    self.unavailable.push(name.to_owned());
                }
                is_available
            });
        }
    }

    fn is_available(&self, name: &str, source: &Value) -> bool {
        match source.get("path").and_then(Value::as_str) {
            Some(path) => beside(
                self.manifest,
                &format!("{}/{MANIFEST}", path.replace('\\', "/")),
            )
            .is_some_and(|manifest| self.manifests.contains(&manifest)),
            None => {
                source.get("workspace").is_some()
                    && !self.unavailable.iter().any(|gone| gone == name)
            }
        }
    }
}

/// Returns the environment variables for Cargo. They make it use the real `rustc`, and keep it away
/// from the user's own settings and credentials.
pub fn environment(toolchain: &Toolchain, folder: &Path) -> [(OsString, OsString); 3] {
    [
        // Strip symbol names. They change with every edit, so two builds of equivalent code would
        // otherwise look different.
        ("CARGO_PROFILE_RELEASE_STRIP".into(), "true".into()),
        ("RUSTC".into(), toolchain.path.clone().into()),
        (
            "CARGO_HOME".into(),
            output_in(folder).join("cargo-home").into(),
        ),
    ]
}

/// Returns the path of the executable named in Cargo's JSON `messages`, preferring the one that was
/// built from the plan's main file. Returns `None` if Cargo built no executable.
pub fn program(plan: &BuildPlan, messages: &[u8]) -> Option<PathBuf> {
    let messages = String::from_utf8_lossy(messages);
    let artifacts = messages
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let programs = artifacts.filter_map(|artifact| {
        let is_main =
            Path::new(artifact["target"]["src_path"].as_str()?).ends_with(&plan.sources.main);
        Some((is_main, PathBuf::from(artifact["executable"].as_str()?)))
    });
    programs.max().map(|(_, path)| path)
}

/// Returns the message for the student if the build failed because it needs a crate that cannot be
/// downloaded, and flags the submission for review. Returns `None` for any other failure.
pub fn explain_missing_crate(plan: &mut BuildPlan, diagnostics: &Diagnostics) -> Option<String> {
    let name = one_line(
        plan.unavailable
            .iter()
            .find(|name| is_named_in_an_error(name, diagnostics))?,
    );
    let reason = format!(
        "the crate `{name}` is not available, because the grader cannot download crates. Use only \
         the standard library"
    );
    plan.sources.doubts.push(Doubt::NeedsCrate { name });
    Some(reason)
}

fn is_named_in_an_error(name: &str, diagnostics: &Diagnostics) -> bool {
    let quoted = format!("`{}`", name.replace('-', "_"));
    diagnostics.errors().any(|error| {
        error.message.contains(&quoted) || error.text.contains(&format!("crate {quoted}"))
    })
}
