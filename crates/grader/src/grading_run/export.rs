//! Loads the results that an export will use from an output folder. It checks that no input has
//! changed since grading, and includes any newer marks from the marking page. The files for the
//! course site are then made by `course::export`.

use std::path::Path;

use super::event::GradingListener;
use super::inputs::ensure_applied;
use super::publish::up_to_date;
use crate::results::{RESULTS_NAME, Results};

/// Returns the results to export. `path` is the output `folder` itself, or a results file in it.
/// Newer marks from the marking page are included, unless `path` is a copy of `results.json` under
/// another name. Fails if an input has changed since grading.
pub fn results_to_export(
    path: &Path,
    folder: &Path,
    progress: GradingListener,
) -> anyhow::Result<Results> {
    let results = Results::open(path)?;
    ensure_applied(folder, progress)?;
    if path == folder || path.ends_with(RESULTS_NAME) {
        let is_here = folder.as_os_str().is_empty();
        return up_to_date(if is_here { Path::new(".") } else { folder }, progress);
    }
    Ok(results)
}
