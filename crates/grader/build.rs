//! Tells the compiler where the built-in assignments are.

use std::env;
use std::path::PathBuf;

fn main() {
    let here =
        PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets the manifest's folder"));
    // `assignments` is a symlink, which `cargo package` follows. Many Windows checkouts turn it
    // into a plain file, and then the workspace's own folder serves.
    let mut folder = here.join("assignments");
    if !folder.is_dir() {
        folder = here.join("../../assignments");
    }
    println!("cargo::rustc-env=ASSIGNMENTS_FOLDER={}", folder.display());
    // `include_dir` does not notice new files by itself.
    println!("cargo::rerun-if-changed={}", folder.display());
}
