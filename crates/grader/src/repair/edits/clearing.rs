//! An `undo` that shortens the path, and leaves the square marked.

use super::meanings::{declared_before, guesses, renamed};
use super::outline::{ProgramOutline, called, steps};
use crate::repair::edit::{Problem, Proposals, is_statement};
use crate::source::kinds::SUBSCRIPTS;
use crate::source::{Definition, Node, words};

const SHORTENING_CALLS: [&str; 4] = ["pop", "pop_back", "removeLast", "remove"];
/// A function with more statements than this is no `undo`.
const MOST_STATEMENTS: usize = 8;

pub fn propose(proposals: &mut Proposals, function: Definition, outline: &ProgramOutline) {
    let statements = Vec::from_iter(function.own_nodes().filter(|node| is_statement(*node)));
    if statements.len() > MOST_STATEMENTS || !function.own_nodes().any(shortens) {
        return;
    }
    let kin = outline
        .functions()
        .filter(|other| other.owner == function.owner && !other.is_constructor());
    for other in kin {
        for square in squares(other).filter(|square| !sets_the_like(function, *square)) {
            let mut unknown = declared_before(square, other);
            unknown.retain(|name| words(square.text()).any(|word| word == *name));
            for &statement in &statements {
                for guess in guesses(&unknown, &declared_before(statement, function)) {
                    let clearing = format!("{} = 0", renamed(square, &guess));
                    proposals.insert_before(statement, &clearing, 3, Problem::Missing);
                }
            }
        }
    }
}

fn shortens(node: Node) -> bool {
    node.is(&["--", "-="])
        || called(node).is_some_and(|name| SHORTENING_CALLS.contains(&name.text()))
}

/// The places, such as `board[y][x]`, that a function sets.
fn squares(function: Definition<'_>) -> impl Iterator<Item = Node<'_>> {
    steps(function)
        .filter_map(|step| step.child("left"))
        .filter(|place| place.is(&SUBSCRIPTS))
}

fn sets_the_like(function: Definition, square: Node) -> bool {
    let array = square.text().split('[').next();
    squares(function).any(|own| own.text().split('[').next() == array)
}
