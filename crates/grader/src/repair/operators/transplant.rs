//! The operator that proposes copying code that the student wrote elsewhere in the program, with
//! its variables renamed to ones that are in scope.
//!
//! It adds a missing `statement`, adds a missing `condition`, or replaces an `expression`. It
//! invents no logic of its own, so it cannot write a part of the assignment that the student left
//! out.

mod condition;
mod expression;
mod fitting;
mod statement;

use crate::repair::proposals::Proposals;
use crate::source::{DefinitionKind, Family, Node};

pub fn propose(proposals: &mut Proposals, node: Node) {
    let function = proposals.function;
    let is_a_script = function.kind == DefinitionKind::File && proposals.is(Family::Python);
    if !is_a_script
        && !matches!(
            function.kind,
            DefinitionKind::Function | DefinitionKind::Lambda
        )
    {
        return;
    }
    if node == function.node {
        let gaps = fitting::gaps(proposals);
        statement::propose(proposals, &gaps);
        condition::propose(proposals, &gaps);
    } else {
        expression::propose(proposals, node);
    }
}
