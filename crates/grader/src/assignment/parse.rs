//! Parses and validates `assignment.toml`, and builds an [`Assignment`]. serde first reads the file
//! into the `Written...` types, which match the TOML as the instructor wrote it. The rules that
//! involve several keys are then checked. Each error is a [`TomlMistake`] that points to a place in
//! the file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::checker::CheckerSource;
use super::definition::{Assignment, EARLIER_PARTS, FORMAT};
use super::group::Group;
use super::limits::LimitsTable;
use super::mistake::TomlMistake;
use super::policy::Policy;
use super::repairs::RepairSettings;
use super::requirement::{AssignmentRequirement, WrittenRequirement};
use super::review::ReviewSettings;
use super::rubric::{self, RubricItem};
use super::search_credit::SearchCredit;
use super::{case_files, languages};
use crate::build::Language;
use crate::judges::AnyJudge;
use crate::results::Bug;
use crate::sandbox::Limits;
use crate::text::{SourceFile, is_one_word};

/// Only the `format` key. It is read before the rest, because a file in a newer format may have
/// keys that this release would report as mistakes.
#[derive(Deserialize)]
struct FormatHeader {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenAssignment {
    #[serde(rename = "format")]
    _format: u32,
    name: Spanned<String>,
    title: Option<String>,
    folder: Option<String>,
    #[serde(default)]
    builds_on: Vec<Spanned<String>>,
    judge: AnyJudge,
    #[serde(default)]
    limits: LimitsTable,
    language: BTreeMap<String, Spanned<Language>>,
    /// The groups are ignored here and read later by `read_groups`, because the keys that a group
    /// may have depend on the judge.
    #[serde(rename = "group")]
    _groups: Vec<IgnoredAny>,
    /// The points of the hidden groups that [`Assignment::for_students`] removed from this copy.
    #[serde(default)]
    hidden_points: f64,
    #[serde(default)]
    requirement: Vec<Spanned<WrittenRequirement>>,
    hints: Option<BTreeMap<Bug, String>>,
    #[serde(default)]
    partial_credit: BTreeMap<Bug, Spanned<f64>>,
    policy: Option<Policy>,
    repair: Option<RepairSettings>,
    search_credit: Option<Spanned<SearchCredit>>,
    #[serde(default)]
    review: ReviewSettings,
    #[serde(default)]
    rubric: Vec<Spanned<RubricItem>>,
}

pub fn parse(source: &str, files: Vec<SourceFile>) -> Result<Assignment, TomlMistake> {
    let mut document = DeTable::parse(source)?;
    check_format(FormatHeader::deserialize(Deserializer::from(
        document.clone(),
    ))?)?;
    languages::fill_in(document.get_mut())?;
    let case_files = case_files::take_from(document.get_mut())?;
    let written = WrittenAssignment::deserialize(Deserializer::from(document.clone()))?;
    let judge_span = (document.get_ref().get("judge")).map_or(0..0, Spanned::span);
    if written.judge.needs_source() && case_files.are_used() {
        let advice = "this judge tests a class and does not run a whole program, \
                      so remove `input_file` and `output_file`";
        return Err(TomlMistake::new(judge_span, advice));
    }
    let checker = (written.judge.checker()).map(|settings| CheckerSource::find(settings, &files));
    let checker = (checker.transpose()).map_err(|advice| TomlMistake::new(judge_span, advice))?;
    let name = written.name.get_ref();
    if !is_one_word(name) {
        let advice = "the assignment's name is used as a folder name, \
                      so it must be one word of letters, digits, `-` and `_`";
        return Err(TomlMistake::new(written.name.span(), advice));
    }
    let mut languages = BTreeMap::new();
    for (key, language) in written.language {
        language
            .get_ref()
            .check(&files)
            .map_err(|message| TomlMistake::new(language.span(), message))?;
        let mut language = language.into_inner();
        language.has_built_in_lookup = languages::has_built_in_lookup(&language);
        languages.insert(key, language);
    }
    let mut groups = read_groups(document.get_ref(), &written.judge, &files)?;
    let requirements = read_requirements(written.requirement, &mut groups)?;
    let hints = match written.hints {
        Some(hints) => hints,
        // Do not use the judge's default hints if a group has its own hint, because they would be
        // shown in place of the group's hint.
        None if groups.iter().any(|group| group.hint.is_some()) => BTreeMap::new(),
        None => toml::from_str(written.judge.default_hints())?,
    };
    if let Some(credit) = &written.search_credit
        && !written.judge.demands_backtracking()
    {
        let advice = "[search_credit] works only for an assignment that requires a backtracking \
                      search for a tour, so remove this table";
        return Err(TomlMistake::new(credit.span(), advice));
    }
    Ok(Assignment {
        title: written.title.unwrap_or_else(|| name.clone()),
        name: name.clone(),
        folder: written.folder,
        builds_on: check_earlier_parts(written.builds_on)?,
        rubric: rubric::read(written.rubric, &groups)?,
        groups,
        hidden_points: written.hidden_points,
        requirements,
        judge: written.judge,
        case_files,
        checker,
        run_limits: written.limits.run.or(Limits::RUN),
        build_limits: written.limits.build.or(Limits::BUILD),
        languages,
        hints,
        partial_credit: check_shares(written.partial_credit)?,
        policy: written.policy,
        repair: written.repair,
        search_credit: written.search_credit.map(Spanned::into_inner),
        review: written.review,
        files,
    })
}

fn check_format(header: FormatHeader) -> Result<(), TomlMistake> {
    let Some(format) = header.format else {
        return Err(TomlMistake::new(
            0..0,
            format!("the file must begin with `format = {FORMAT}`"),
        ));
    };
    let advice = match *format.get_ref() {
        0 => "`format` must be 1 or higher".into(),
        1..=FORMAT => return Ok(()),
        _ => format!(
            "this file is for a newer grader: this grader reads formats up to {FORMAT}. \
             Install the latest release"
        ),
    };
    Err(TomlMistake::new(format.span(), advice))
}

fn check_earlier_parts(names: Vec<Spanned<String>>) -> Result<Vec<String>, TomlMistake> {
    let mut all = names.iter();
    match all.find(|name| !EARLIER_PARTS.contains(&name.get_ref().as_str())) {
        Some(name) => Err(TomlMistake::new(
            name.span(),
            format!(
                "each name in `builds_on` must be `{}`",
                EARLIER_PARTS.join("` or `")
            ),
        )),
        None => Ok(names.into_iter().map(Spanned::into_inner).collect()),
    }
}

fn check_shares(written: BTreeMap<Bug, Spanned<f64>>) -> Result<BTreeMap<Bug, f64>, TomlMistake> {
    if let Some(share) = written
        .values()
        .find(|share| !(0.0..=1.0).contains(share.get_ref()))
    {
        return Err(TomlMistake::new(
            share.span(),
            "this share of the points must be from 0 to 1, such as 0.3 for 30%",
        ));
    }
    Ok(written
        .into_iter()
        .map(|(bug, share)| (bug, share.into_inner()))
        .collect())
}

fn read_groups(
    document: &DeTable<'_>,
    judge: &AnyJudge,
    files: &[SourceFile],
) -> Result<Vec<Group>, TomlMistake> {
    let mut groups: Vec<Group> = Vec::new();
    let written = document
        .get("group")
        .and_then(|value| value.get_ref().as_array());
    for value in written.into_iter().flatten() {
        let group = Group::read(value.clone(), judge, files)?;
        if groups.iter().any(|earlier| earlier.name == group.name) {
            let advice = format!(
                "an earlier group is also named `{}`; rename one of them",
                group.name
            );
            return Err(TomlMistake::new(value.span(), advice));
        }
        groups.push(group);
    }
    if groups.is_empty() {
        return Err(TomlMistake::new(
            0..0,
            "the assignment needs at least one [[group]]",
        ));
    }
    Ok(groups)
}

/// Validates and returns the requirements. For each requirement that has points or a penalty, also
/// adds a group to `groups`.
fn read_requirements(
    written: Vec<Spanned<WrittenRequirement>>,
    groups: &mut Vec<Group>,
) -> Result<Vec<AssignmentRequirement>, TomlMistake> {
    let mut requirements: Vec<AssignmentRequirement> = Vec::new();
    for one in written {
        let span = one.span();
        let (required, group) = one
            .into_inner()
            .read()
            .map_err(|advice| TomlMistake::new(span.clone(), advice))?;
        let name = &required.requirement.name;
        let is_a_groups = group.is_some() && groups.iter().any(|group| group.name == *name);
        if is_a_groups
            || requirements
                .iter()
                .any(|earlier| earlier.requirement.name == *name)
        {
            let advice = format!(
                "a group or another requirement is also named `{name}`; rename one of them"
            );
            return Err(TomlMistake::new(span, advice));
        }
        groups.extend(group);
        requirements.push(required);
    }
    Ok(requirements)
}
