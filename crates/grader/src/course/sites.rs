//! The course sites, and telling which one a download came from.

pub mod blackboard;
pub mod brightspace;
pub mod canvas;
pub mod gradescope;
pub mod moodle;

use std::collections::BTreeSet;

use super::attempts;
use super::class::SplitClass;
use super::site::CourseSite;
use crate::results::Site;
use crate::submission::Wanted;
use crate::submission::node::{TreeFolder, TreeNode};

/// Canvas's names are the easiest to write by chance, so it comes first and loses a tie.
/// Gradescope is not here: it lists its students in a file, and imports no gradebook.
const SITES: [&dyn CourseSite; 4] = [
    &canvas::Canvas,
    &brightspace::Brightspace,
    &blackboard::Blackboard,
    &moodle::Moodle,
];

pub(super) fn all() -> impl Iterator<Item = &'static dyn CourseSite> {
    SITES.into_iter()
}

pub fn of(site: Site) -> Option<&'static dyn CourseSite> {
    SITES.into_iter().find(|known| known.site() == site)
}

/// The site whose names most of these are.
pub(super) fn recognise(top: &TreeFolder) -> Site {
    if gradescope::is_export(top) {
        return Site::Gradescope;
    }
    let named: Vec<_> = top
        .iter()
        .filter(|(_, node)| !matches!(node, TreeNode::Junk(_)))
        .collect();
    let counts = SITES.map(|site| {
        let written = named
            .iter()
            .filter(|(name, node)| site.recognises_name(name, node));
        (site, written.count())
    });
    match counts.into_iter().max_by_key(|(_, count)| *count) {
        Some((site, count)) if count > 0 && count * 3 >= named.len() => site.site(),
        _ => Site::Folder,
    }
}

/// Whether this is a site's download with more than one student in it.
pub(super) fn is_class_download(top: &TreeFolder) -> bool {
    of(recognise(top)).is_some_and(|site| {
        let labels = site.labels(top, None).into_values();
        labels.map(|label| label.id).collect::<BTreeSet<_>>().len() > 1
    })
}

/// Moves what the site wrote from `top` into uploads. What is left, a person put there.
pub(super) fn take_uploads(
    top: &mut TreeFolder,
    wanted: Wanted<'_>,
    split: &mut SplitClass,
) -> Result<(), String> {
    if split.origin == Site::Gradescope {
        return gradescope::take_uploads(top, split);
    }
    if let Some(site) = of(split.origin) {
        let labels = site.labels(top, wanted.0.policy.as_ref());
        split
            .uploads
            .extend(attempts::take_latest(top, labels, wanted));
    }
    Ok(())
}
