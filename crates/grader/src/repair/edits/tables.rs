//! A table of moves with one that is wrong. Trying every change of its sixteen numbers would take a
//! build each, where the table is a constant.

use tourboard::{MOVES, Point};

use crate::repair::edit::{Problem, Proposals};
use crate::source::{Constants, Definition, Node};

const LISTS: [&str; 7] = [
    "enum_body",
    "initializer_list",
    "array_initializer",
    "array_expression",
    "list",
    "tuple",
    "token_tree",
];
/// A list of moves has at least this many items.
const LONG: usize = 7;

/// A number with its sign.
#[derive(Clone, Copy)]
struct Entry<'s> {
    node: Node<'s>,
    value: i64,
}

fn is_table(node: Node) -> bool {
    node.is(&LISTS) && node.parts().nth(LONG - 1).is_some() && entries(node).len() >= LONG
}

pub fn is_in_a_table(node: Node) -> bool {
    node.ancestors().take(4).any(is_table)
}

fn entries(table: Node) -> Vec<Entry> {
    let value = |node: Node| match node.kind() {
        "unary_operator" | "unary_expression" => node.text().replace([' ', '+'], "").parse().ok(),
        _ if node.is_leaf() => Constants::default().value(node),
        _ => None,
    };
    let numbers = table.down_to(|node| value(node).is_some());
    numbers
        .filter_map(|node| {
            Some(Entry {
                node,
                value: value(node)?,
            })
        })
        .take(64)
        .collect()
}

pub fn propose(proposals: &mut Proposals, definition: Definition) {
    let tables = Vec::from_iter(definition.own_nodes().filter(|node| is_table(*node)));
    for (place, &table) in tables.iter().enumerate() {
        let own = entries(table);
        let pairs: Vec<[Entry; 2]> = match tables.get(place + 1).map(|next| entries(*next)) {
            _ if own.len() >= 2 * LONG => {
                own.chunks_exact(2).map(|pair| [pair[0], pair[1]]).collect()
            }
            Some(next) => own.into_iter().zip(next).map(|(x, y)| [x, y]).collect(),
            None => continue,
        };
        mend(proposals, table, &pairs);
    }
}

fn mend(proposals: &mut Proposals, table: Node, pairs: &[[Entry; 2]]) {
    let moves = Vec::from_iter(
        pairs
            .iter()
            .map(|[x, y]| Point::new(x.value as i32, y.value as i32)),
    );
    let [missing] = Vec::from_iter(MOVES.into_iter().filter(|step| !moves.contains(step)))[..]
    else {
        return;
    };
    for (pair, step) in pairs.iter().zip(&moves) {
        let is_spare =
            !MOVES.contains(step) || moves.iter().filter(|other| *other == step).count() > 1;
        let wrong = pair
            .iter()
            .zip([missing.x, missing.y])
            .filter(|(entry, meant)| entry.value != i64::from(*meant));
        let changes =
            Vec::from_iter(wrong.map(|(entry, meant)| (entry.node.range(), meant.to_string())));
        if is_spare {
            let rank = changes.len() as u8 - 1;
            proposals.add(pair[0].node, changes, rank, Problem::Table);
        }
    }
    if let Some(last) = table
        .parts()
        .last()
        .filter(|last| pairs.len() == LONG && entries(*last).len() == 2)
    {
        let (opening, closing) = (
            &last.text()[..entries(last)[0].node.range().start - last.range().start],
            &last.text()[last.text().len() - 1..],
        );
        proposals.replace(
            last,
            format!(
                "{}, {opening}{}, {}{closing}",
                last.text(),
                missing.x,
                missing.y
            ),
            0,
            Problem::Table,
        );
    }
}
