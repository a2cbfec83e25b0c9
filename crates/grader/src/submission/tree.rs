//! Building a tree from the paths in an archive.

use super::kinds;
use super::node::{Folder, Node};

pub const DEEPEST: usize = 40;

/// Puts a node at a path from an archive, which may be anything at all.
pub fn insert(folder: &mut Folder, path: &str, node: Node) {
    let path = path.replace('\\', "/");
    let mut parts = parts(&path);
    if (path.starts_with('/') && !parts.is_empty()) || path.get(1..3) == Some(":/") {
        return place(folder, &[&path], Node::Escape);
    }
    if let Some(at) = parts.iter().position(|part| *part == "..") {
        let outside = parts.split_off(at).join("/");
        return place(folder, &[&parts[..], &[&outside]].concat(), Node::Escape);
    }
    match first_litter(&parts, matches!(node, Node::Folder(_))) {
        Some((at, reason)) => place(folder, &parts[..=at], Node::Litter(reason)),
        None => place(folder, &parts, node),
    }
}

pub fn parts(path: &str) -> Vec<&str> {
    path.split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect()
}

fn place(mut folder: &mut Folder, parts: &[&str], node: Node) {
    if parts.len() > DEEPEST {
        return place(folder, &parts[..DEEPEST], too_deep());
    }
    let Some((&name, folders)) = parts.split_last() else {
        return;
    };
    for &part in folders {
        match folder
            .entry(part.into())
            .or_insert_with(|| Node::Folder(Folder::new()))
        {
            Node::Folder(inner) => folder = inner,
            other => return *other = clash(),
        }
    }
    let node = match (folder.get(name), node) {
        (Some(Node::Folder(_)), Node::Folder(_)) | (Some(Node::Broken(_)), _) => return,
        (Some(Node::Folder(_)), _) | (Some(Node::File(_)), Node::Folder(_)) => clash(),
        (_, node) => node,
    };
    folder.insert(name.into(), node);
}

fn clash() -> Node {
    Node::Broken("is both a file and a folder".into())
}

/// The first part of a path that makes all of it litter, and why.
pub fn first_litter(parts: &[&str], ends_in_folder: bool) -> Option<(usize, &'static str)> {
    let mut named = parts
        .iter()
        .enumerate()
        .filter(|(_, part)| !matches!(**part, "." | ".."));
    named.find_map(|(at, part)| {
        Some((
            at,
            kinds::litter(part, ends_in_folder || at + 1 < parts.len())?,
        ))
    })
}

pub fn too_deep() -> Node {
    Node::Broken(format!("is more than {DEEPEST} folders deep"))
}
