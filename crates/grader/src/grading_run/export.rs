//! A gradebook and a zip of feedback from an output folder, with every mark that has been given.

use std::path::Path;

use super::event::Listener;
use super::inputs::ensure_applied;
use super::publish::up_to_date;
use crate::results::{RESULTS_NAME, Results};

/// `path` is the folder, or a results file in it. A copy under another name is taken as it is.
pub fn results_to_export(
    path: &Path,
    folder: &Path,
    progress: Listener,
) -> anyhow::Result<Results> {
    let results = Results::open(path)?;
    ensure_applied(folder, progress)?;
    if path == folder || path.ends_with(RESULTS_NAME) {
        let is_here = folder.as_os_str().is_empty();
        return up_to_date(if is_here { Path::new(".") } else { folder }, progress);
    }
    Ok(results)
}
