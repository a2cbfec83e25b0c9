//! Which edits go into which build.

use super::edit::Edit;
use crate::source::Family;

/// How many edits go into each build. A slip is usually found in the first.
const BATCHES: [usize; 3] = [150, 350, 400];
/// Java takes a tenth of a second to start.
const BATCHES_IN_JAVA: [usize; 3] = [120, 160, 170];
/// Of those that need a build of their own: so many of the likeliest first, and so many more last.
const MOST_BUILT_FIRST: usize = 4;
const MOST_BUILT_LAST: usize = 12;

pub fn batches(mut edits: Vec<Edit>, family: Family) -> Vec<Vec<Edit>> {
    let mut alone = Vec::from_iter(
        edits.extract_if(.., |edit| edit.unit.is_none() && family != Family::Python),
    );
    let likely = alone
        .iter()
        .take(MOST_BUILT_FIRST)
        .take_while(|edit| edit.rank <= 2)
        .count();
    let mut later = alone.split_off(likely);
    later.truncate(MOST_BUILT_LAST);
    edits.splice(0..0, alone);
    edits.sort_by_key(|edit| edit.rank);
    let mut edits = edits.into_iter();
    let sizes = if family == Family::Java {
        BATCHES_IN_JAVA
    } else {
        BATCHES
    };
    let mut batches = Vec::from(sizes.map(|size| Vec::from_iter(edits.by_ref().take(size))));
    batches.push(later);
    batches
}
