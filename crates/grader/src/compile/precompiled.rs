//! One standard header, compiled once for a whole class.
//!
//! It is only put on the include path. GCC takes it where a file begins by including that header,
//! and ignores it otherwise, so no program sees a name that it would not have seen.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use super::plan::Plan;
use super::workshop::{Workshop, new_folder};
use crate::sandbox::Ending;

/// Making the header costs about what it saves in this many builds.
const BUILDS_TO_REPAY: usize = 4;

#[derive(Default)]
pub struct Precompiled {
    builds: AtomicUsize,
    folder: OnceLock<TempDir>,
}

impl Precompiled {
    /// Puts the header on the plan's include path, if it is ready. One build makes it, and none waits.
    pub fn offer(&self, workshop: &Workshop, plan: &mut Plan) {
        let Some(header) = &workshop.language.precompile else {
            return;
        };
        if workshop.toolchain.gcc_release().is_some()
            && self.builds.fetch_add(1, Ordering::Relaxed) == BUILDS_TO_REPAY
            && let Some(folder) = make(workshop, header)
        {
            self.folder.get_or_init(|| folder);
        }
        if let Some(folder) = self.folder.get().and_then(|folder| folder.path().to_str()) {
            plan.flags.extend(["-isystem".into(), folder.into()]);
        }
    }

    /// Where the header is. Builds may read it, but not write it.
    pub fn folder(&self) -> Option<PathBuf> {
        self.folder.get().map(|folder| folder.path().into())
    }
}

/// A failure here only makes the builds slower.
fn make(workshop: &Workshop, header: &str) -> Option<TempDir> {
    let (language, folder) = (workshop.language, new_folder().ok()?);
    let mut plan = Plan::of_one_file("precompiled.h", &format!("#include <{header}>\n"));
    plan.flags = vec!["-x".into(), "c++-header".into()];
    plan.write_under(folder.path(), None).ok()?;
    let standard = language.standards.first().map_or("", String::as_str);
    let output = format!("{header}.gch");
    let run = workshop
        .compile(
            language.build.as_ref()?,
            &plan,
            standard,
            folder.path(),
            Path::new(&output),
        )
        .ok()?;
    // When a file includes the header a second time, GCC looks for its text beside the compiled one.
    fs::write(
        folder.path().join(header),
        format!("#include_next <{header}>\n"),
    )
    .ok()?;
    (run.ending == Ending::Exited(0)).then_some(folder)
}
