//! Builds a tree of folders from the flat list of paths in an archive. The paths are not trusted. A
//! path that is absolute, contains `..`, is too deep or clashes with another becomes a node that
//! records the problem.

use super::kinds;
use super::node::{TreeFolder, TreeNode};

pub const DEEPEST: usize = 40;

/// Inserts `node` at `path`, which comes from an archive and may be malicious. An unsafe path or a
/// junk path gets a node that says so, in place of `node`.
pub fn insert(folder: &mut TreeFolder, path: &str, node: TreeNode) {
    let path = path.replace('\\', "/");
    let mut parts = parts(&path);
    if (path.starts_with('/') && !parts.is_empty()) || path.get(1..3) == Some(":/") {
        return place(folder, &[&path], TreeNode::UnsafePath);
    }
    if let Some(at) = parts.iter().position(|part| *part == "..") {
        let outside = parts.split_off(at).join("/");
        return place(
            folder,
            &[&parts[..], &[&outside]].concat(),
            TreeNode::UnsafePath,
        );
    }
    match first_junk(&parts, matches!(node, TreeNode::Folder(_))) {
        Some((at, reason)) => place(folder, &parts[..=at], TreeNode::Junk(reason)),
        None => place(folder, &parts, node),
    }
}

pub fn parts(path: &str) -> Vec<&str> {
    path.split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect()
}

/// Inserts `node` at the path `parts`, and creates the folders above it.
fn place(mut folder: &mut TreeFolder, parts: &[&str], node: TreeNode) {
    if parts.len() > DEEPEST {
        return place(folder, &parts[..DEEPEST], too_deep());
    }
    let Some((&name, folders)) = parts.split_last() else {
        return;
    };
    for &part in folders {
        match folder
            .entry(part.into())
            .or_insert_with(|| TreeNode::Folder(TreeFolder::new()))
        {
            TreeNode::Folder(inner) => folder = inner,
            other => return *other = clash(),
        }
    }
    let node = match (folder.get(name), node) {
        (Some(TreeNode::Folder(_)), TreeNode::Folder(_)) | (Some(TreeNode::Broken(_)), _) => return,
        (Some(TreeNode::Folder(_)), _) | (Some(TreeNode::File(_)), TreeNode::Folder(_)) => clash(),
        (_, node) => node,
    };
    folder.insert(name.into(), node);
}

fn clash() -> TreeNode {
    TreeNode::Broken("is both a file and a folder".into())
}

/// Returns the index of the first part of a path that is junk, such as `.git`, and the reason.
/// Returns `None` if no part is junk.
pub fn first_junk(parts: &[&str], ends_in_folder: bool) -> Option<(usize, &'static str)> {
    let mut named = parts
        .iter()
        .enumerate()
        .filter(|(_, part)| !matches!(**part, "." | ".."));
    named.find_map(|(at, part)| {
        let is_folder = ends_in_folder || at + 1 < parts.len();
        Some((at, kinds::junk_reason(part, is_folder)?))
    })
}

pub fn too_deep() -> TreeNode {
    TreeNode::Broken(format!("is more than {DEEPEST} folders deep"))
}
