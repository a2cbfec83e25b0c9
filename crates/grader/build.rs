//! Gathers the built-in assignments for the compiler, without their model answers: students have
//! the binary too.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let [here, out] = ["CARGO_MANIFEST_DIR", "OUT_DIR"]
        .map(|name| PathBuf::from(env::var_os(name).expect("cargo sets it")));
    // `assignments` is a symlink, which `cargo package` follows. Many Windows checkouts turn it
    // into a plain file, and then the workspace's own folder serves.
    let mut folder = here.join("assignments");
    if !folder.is_dir() {
        folder = here.join("../../assignments");
    }
    let gathered = out.join("assignments");
    if gathered.exists() {
        fs::remove_dir_all(&gathered)?;
    }
    copy_without_answers(&folder, &gathered)?;
    println!("cargo::rustc-env=ASSIGNMENTS_FOLDER={}", gathered.display());
    // `include_dir` does not notice new files by itself.
    println!("cargo::rerun-if-changed={}", folder.display());
    Ok(())
}

fn copy_without_answers(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        if path.is_file() {
            fs::copy(path, copy)?;
        } else if entry.file_name() != "solutions" {
            copy_without_answers(&path, &copy)?;
        }
    }
    Ok(())
}
