//! Finding an assignment, built in or on disk, and checking its TOML.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, DirEntry, include_dir};
use serde::Deserialize;
use toml::Spanned;
use walkdir::WalkDir;

use super::group::WrittenGroup;
use super::limits::LimitsTable;
use super::mistake::Mistake;
use super::{Assignment, FORMAT, Group, Judge, Policy};
use crate::build::Language;
use crate::results::Bug;
use crate::sandbox::Limits;
use crate::text::{SourceFile, closest, decode};

pub const TOML_NAME: &str = "assignment.toml";

/// The folders beside the TOML file that belong to the assignment. Whatever else is there, such as
/// model answers or a class's downloads, is never read and so never copied to students.
const OWN_FOLDERS: [&str; 3] = ["starter", "supplied", "harness"];
const HANDOUT: &str = "handout.md";

static BUILT_IN: Dir<'_> = include_dir!("$ASSIGNMENTS_FOLDER");

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("there is no assignment `{typed}`. {advice}")]
    Unknown { typed: String, advice: String },
    #[error(
        "`{0}` is both a built-in assignment and a folder here. \
         Write `./{0}` for the folder, or work from another folder for the built-in one"
    )]
    Ambiguous(String),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Mistake(String),
}

pub fn built_in_names() -> Vec<&'static str> {
    BUILT_IN
        .dirs()
        .filter_map(|folder| folder.path().to_str())
        .collect()
}

impl Assignment {
    /// Opens a built-in assignment by name, or a folder or TOML file by path.
    pub fn open(name_or_path: &Path) -> Result<Self, LoadError> {
        let typed = name_or_path.to_string_lossy();
        let in_folder = name_or_path.join(TOML_NAME);
        match (built_in_names().contains(&&*typed), in_folder.is_file()) {
            (true, true) => Err(LoadError::Ambiguous(typed.into())),
            (true, false) => Self::built_in(&typed),
            (false, true) => Self::from_disk(&in_folder),
            (false, false) if name_or_path.is_file() => Self::from_disk(name_or_path),
            (false, false) => Err(unknown(&typed)),
        }
    }

    pub fn built_in(name: &str) -> Result<Self, LoadError> {
        let folder = BUILT_IN.get_dir(name).ok_or_else(|| unknown(name))?;
        let mut files = Vec::new();
        collect_embedded(folder, folder.path(), &mut files);
        Self::from_files(&format!("{name}/{TOML_NAME}"), files)
    }

    fn from_disk(toml: &Path) -> Result<Self, LoadError> {
        let folder = toml.parent().unwrap_or(Path::new(""));
        let mut files = vec![read(toml, TOML_NAME.into())?];
        for own in OWN_FOLDERS
            .into_iter()
            .chain([HANDOUT])
            .map(|name| folder.join(name))
        {
            if !own.exists() {
                continue;
            }
            let entries = WalkDir::new(&own).follow_links(true).into_iter();
            for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
                let entry = entry.map_err(|cause| LoadError::Unreadable {
                    path: own.clone(),
                    cause: cause.into(),
                })?;
                if entry.file_type().is_file() {
                    files.push(read(entry.path(), relative(entry.path(), folder))?);
                }
            }
        }
        Self::from_files(&toml.display().to_string(), files)
    }

    /// Reads the `assignment.toml` among `files`, which errors call `shown_as`.
    pub fn from_files(shown_as: &str, mut files: Vec<SourceFile>) -> Result<Self, LoadError> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let toml = files
            .iter()
            .find(|file| file.path == TOML_NAME)
            .ok_or_else(|| unknown(shown_as))?;
        let source = decode(&toml.bytes)
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        parse(&source, files)
            .map_err(|mistake| LoadError::Mistake(mistake.render(shown_as, &source)))
    }
}

fn unknown(typed: &str) -> LoadError {
    let advice = match closest(typed, built_in_names()) {
        _ if Path::new(typed).is_dir() => format!("That folder has no {TOML_NAME}"),
        Some(name) => format!("Did you mean `{name}`?"),
        None => format!(
            "Give a path to an {TOML_NAME}, or one of: {}",
            built_in_names().join(", ")
        ),
    };
    LoadError::Unknown {
        typed: typed.into(),
        advice,
    }
}

fn read(path: &Path, known_as: String) -> Result<SourceFile, LoadError> {
    let bytes = fs::read(path).map_err(|cause| LoadError::Unreadable {
        path: path.into(),
        cause,
    })?;
    Ok(SourceFile {
        path: known_as,
        bytes,
    })
}

fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .to_string_lossy()
        .replace('\\', "/")
}

fn collect_embedded(folder: &Dir<'_>, root: &Path, files: &mut Vec<SourceFile>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect_embedded(inner, root, files),
            DirEntry::File(file) => {
                files.push(SourceFile {
                    path: relative(file.path(), root),
                    bytes: file.contents().to_vec(),
                });
            }
        }
    }
}

/// Read first and alone, since a newer format may have keys that this release would call mistakes.
#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: u32,
    name: Spanned<String>,
    title: Option<String>,
    folder: Option<String>,
    judge: Judge,
    #[serde(default)]
    limits: LimitsTable,
    language: BTreeMap<String, Spanned<Language>>,
    group: Vec<Spanned<WrittenGroup>>,
    #[serde(default)]
    hints: BTreeMap<Bug, String>,
    #[serde(default)]
    partial_credit: BTreeMap<Bug, Spanned<f64>>,
    policy: Option<Policy>,
}

fn parse(source: &str, files: Vec<SourceFile>) -> Result<Assignment, Mistake> {
    check_format(source)?;
    let written: Written = toml::from_str(source)?;
    let name = written.name.get_ref();
    if name.is_empty()
        || !name
            .chars()
            .all(|c| c.is_alphanumeric() || c == '-' || c == '_')
    {
        let advice =
            "the name becomes a folder's name, so it is one word of letters, digits, `-` and `_`";
        return Err(Mistake::new(written.name.span(), advice));
    }
    let mut languages = BTreeMap::new();
    for (key, language) in written.language {
        language
            .get_ref()
            .check(&files)
            .map_err(|message| Mistake::new(language.span(), message))?;
        languages.insert(key, language.into_inner());
    }
    Ok(Assignment {
        title: written.title.unwrap_or_else(|| name.clone()),
        name: name.clone(),
        folder: written.folder,
        groups: check_groups(written.group, &written.judge)?,
        judge: written.judge,
        run_limits: written.limits.run.or(Limits::RUN),
        build_limits: written.limits.build.or(Limits::BUILD),
        languages,
        hints: written.hints,
        partial_credit: check_shares(written.partial_credit)?,
        policy: written.policy,
        files,
    })
}

fn check_format(source: &str) -> Result<(), Mistake> {
    match toml::from_str::<Header>(source)?.format {
        None => Err(Mistake::new(
            0..0,
            format!("the file must begin with `format = {FORMAT}`"),
        )),
        Some(format) if *format.get_ref() > FORMAT => Err(Mistake::new(
            format.span(),
            format!(
                "this file is for a newer grader: this one knows format {FORMAT}. Install the latest release"
            ),
        )),
        Some(format) if *format.get_ref() == 0 => {
            Err(Mistake::new(format.span(), "the first format is 1"))
        }
        Some(_) => Ok(()),
    }
}

fn check_shares(written: BTreeMap<Bug, Spanned<f64>>) -> Result<BTreeMap<Bug, f64>, Mistake> {
    let check = |(bug, share): (Bug, Spanned<f64>)| match *share.get_ref() {
        value if (0.0..=1.0).contains(&value) => Ok((bug, value)),
        _ => Err(Mistake::new(
            share.span(),
            "a share is from 0 to 1, such as 0.3 for 30%",
        )),
    };
    written.into_iter().map(check).collect()
}

fn check_groups(written: Vec<Spanned<WrittenGroup>>, judge: &Judge) -> Result<Vec<Group>, Mistake> {
    let mut groups: Vec<Group> = Vec::new();
    for table in written {
        let span = table.span();
        let here = |message: String| Mistake::new(span.clone(), message);
        let group = table.into_inner().check(judge).map_err(here)?;
        if groups.iter().any(|earlier| earlier.name == group.name) {
            return Err(here(format!(
                "an earlier group is also named `{}`; rename one",
                group.name
            )));
        }
        let mut seen = HashSet::new();
        let mut names = group
            .pools
            .iter()
            .flat_map(|pool| &pool.tasks)
            .map(|(name, _)| name);
        if let Some(name) = names.find(|name| !seen.insert(*name)) {
            return Err(here(format!(
                "this group has the case `{name}` twice; remove or rename one"
            )));
        }
        groups.push(group);
    }
    if groups.is_empty() {
        return Err(Mistake::new(
            0..0,
            "the assignment needs at least one [[group]]",
        ));
    }
    Ok(groups)
}
