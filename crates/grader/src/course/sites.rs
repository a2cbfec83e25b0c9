//! Lists the supported course sites, and works out which site a download came from. A site is
//! recognised by the format of the names at the top of the download. A download that matches no
//! site is treated as a plain folder, which is `CoursePlatform::Folder`.

pub mod blackboard;
pub mod brightspace;
pub mod canvas;
pub mod gradescope;
pub mod moodle;

use std::collections::BTreeSet;

use super::attempts;
use super::class::SplitClass;
use super::site::CourseSite;
use crate::results::CoursePlatform;
use crate::submission::WantedFiles;
use crate::submission::node::{TreeFolder, TreeNode};

/// The sites that implement [`CourseSite`]. In a tie [`recognise`] picks the last site, so Canvas
/// is first: its names are the most likely to occur by chance. Gradescope is handled separately,
/// because it lists its students in a file and imports no gradebook.
const SITES: [&dyn CourseSite; 4] = [
    &canvas::Canvas,
    &brightspace::Brightspace,
    &blackboard::Blackboard,
    &moodle::Moodle,
];

pub(super) fn all() -> impl Iterator<Item = &'static dyn CourseSite> {
    SITES.into_iter()
}

/// Returns the implementation for `site`, or `None` for Gradescope or a plain folder.
pub fn of(site: CoursePlatform) -> Option<&'static dyn CourseSite> {
    SITES.into_iter().find(|known| known.site() == site)
}

/// Returns the site whose format matches the most names in `top`. Returns `CoursePlatform::Folder`
/// if no site matches at least a third of the names.
pub(super) fn recognise(top: &TreeFolder) -> CoursePlatform {
    if gradescope::is_export(top) {
        return CoursePlatform::Gradescope;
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
        _ => CoursePlatform::Folder,
    }
}

/// Returns whether `top` is a course site's download that contains more than one student's work.
pub(super) fn is_class_download(top: &TreeFolder) -> bool {
    of(recognise(top)).is_some_and(|site| {
        let labels = site.labels(top, None).into_values();
        labels.map(|label| label.id).collect::<BTreeSet<_>>().len() > 1
    })
}

/// Moves the files and folders that the site named out of `top` and into `split.uploads`. Anything
/// that remains in `top` was added by hand.
pub(super) fn take_uploads(
    top: &mut TreeFolder,
    wanted: WantedFiles<'_>,
    split: &mut SplitClass,
) -> Result<(), String> {
    if split.origin == CoursePlatform::Gradescope {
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
