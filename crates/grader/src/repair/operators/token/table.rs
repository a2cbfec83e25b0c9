//! Proposes a fix for one wrong entry in a table of directions, such as the knight's eight moves.
//!
//! Each edit to a constant table needs its own compilation, so it is too slow to try changing every
//! number. A table of directions usually has every mirror image of its pairs: with (1, 2) come (-1,
//! 2), (2, 1) and so on. If exactly one image is missing, it is proposed in place of an entry that
//! is repeated or that is not a mirror image of the others.

use std::ops::Range;

use crate::repair::proposals::Proposals;
use crate::repair::syntax::is_table;
use crate::source::Node;
use crate::text::pattern;

pattern!(NUMBER = r"(?:[-+] ?)?\b\d+\b");

/// The byte range and the value of a number in a table, including its sign.
type TableNumber = (Range<usize>, i64);

fn numbers(code: &str, table: Node) -> Vec<TableNumber> {
    let start = table.range().start;
    let found = NUMBER.find_iter(&code[table.range()]).filter_map(|one| {
        let value = one.as_str().replace(' ', "").parse().ok()?;
        Some((start + one.start()..start + one.end(), value))
    });
    found.collect()
}

/// Proposes fixes for `table`, reading it in two ways: as a list of pairs, and as the first halves
/// of pairs whose second halves are in the next table (like `dx` and `dy`).
pub fn propose(proposals: &mut Proposals, table: Node) {
    let source = proposals.function.source;
    let own = numbers(source.code(), table);
    change_odd_pair(
        proposals,
        table,
        own.chunks_exact(2).map(|two| [&two[0], &two[1]]).collect(),
    );
    let mut later = source
        .root()
        .all()
        .filter(|node| node.range().start >= table.range().end);
    if let Some(next) = later.find(|node| is_table(*node)) {
        let others = numbers(source.code(), next);
        change_odd_pair(
            proposals,
            table,
            own.iter().zip(&others).map(|(a, b)| [a, b]).collect(),
        );
    }
}

/// If the `pairs` lack exactly one mirror image, proposes it in place of each repeated or odd pair.
fn change_odd_pair(proposals: &mut Proposals, table: Node, pairs: Vec<[&TableNumber; 2]>) {
    let values = Vec::from_iter(pairs.iter().map(|[a, b]| (a.1, b.1)));
    let mut lacking = values.iter().filter_map(|&(a, b)| {
        let images = [
            (a, b),
            (a, -b),
            (-a, b),
            (-a, -b),
            (b, a),
            (b, -a),
            (-b, a),
            (-b, -a),
        ];
        let mut absent = Vec::from_iter(images.into_iter().filter(|image| !values.contains(image)));
        absent.dedup();
        (absent.len() == 1).then(|| (images, absent[0]))
    });
    let Some((images, missing)) = lacking.next().filter(|_| values.len() <= 16) else {
        return;
    };
    for (pair, value) in pairs.iter().zip(&values) {
        let count = values.iter().filter(|other| *other == value).count();
        let differing = pair
            .iter()
            .zip([missing.0, missing.1])
            .filter(|(old, new)| old.1 != *new);
        let changes = Vec::from_iter(differing.map(|((range, _), new)| {
            let is_a_sum = proposals.function.source.text()[range.clone()].contains(' ');
            let sign = if new < 0 { "- " } else { "+ " };
            (
                range.clone(),
                if is_a_sum {
                    format!("{sign}{}", new.abs())
                } else {
                    new.to_string()
                },
            )
        }));
        if count > 1 || !images.contains(value) {
            let says = match count {
                1 => format!(
                    "The pair {value:?} does not follow the pattern of the other pairs in this \
                     table."
                ),
                _ => format!("This table lists the pair {value:?} more than once."),
            };
            let rank = changes.len() as u8 - 1;
            proposals.add(table, changes, rank, &says);
        }
    }
}
