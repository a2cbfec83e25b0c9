//! Reads the `[[rubric]]` tables of `assignment.toml`. A rubric item is a ready-made comment with
//! points, such as "Untidy code, -2", that a marker can apply to a submission. These tables give
//! the items that the marking page starts with.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::group::{Group, GroupKind};
use super::mistake::TomlMistake;

/// One rubric item, which a marker can apply to a submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricItem {
    pub title: String,
    /// The points that the item adds. A deduction is negative.
    pub points: f64,
    /// The name of the hand-marked group whose mark the item changes. If `None`, the item changes
    /// the total score.
    pub group: Option<String>,
}

pub(super) fn read(
    written: Vec<Spanned<RubricItem>>,
    groups: &[Group],
) -> Result<Vec<RubricItem>, TomlMistake> {
    let mut items: Vec<RubricItem> = Vec::new();
    for one in written {
        let (span, item) = (one.span(), one.into_inner());
        if let Some(advice) = mistake_in(&item, &items, groups) {
            return Err(TomlMistake::new(span, advice));
        }
        items.push(item);
    }
    Ok(items)
}

fn mistake_in(item: &RubricItem, earlier: &[RubricItem], groups: &[Group]) -> Option<String> {
    if item.title.trim().is_empty() {
        return Some("give the rubric item a title, which students will read".into());
    }
    if earlier.iter().any(|other| other.title == item.title) {
        return Some("an earlier rubric item has the same title; change one of them".into());
    }
    let Some(name) = &item.group else {
        let most: f64 = groups.iter().map(|group| group.points).sum();
        return (!(-most..=most).contains(&item.points))
            .then(|| format!("a rubric item's points must be from -{most} to {most}"));
    };
    let mut manual = groups
        .iter()
        .filter(|group| group.kind == GroupKind::Manual);
    let Some(group) = manual.find(|group| group.name == *name) else {
        return Some(format!(
            "no group with [group.manual] is named `{name}`. Leave `group` out for a rubric item \
             that applies to the total score"
        ));
    };
    (!(-group.points..=0.0).contains(&item.points)).then(|| {
        format!(
            "a rubric item takes points off its group, so its points must be from -{} to 0",
            group.points
        )
    })
}
