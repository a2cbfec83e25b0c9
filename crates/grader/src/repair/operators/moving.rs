//! The operator that proposes moving a statement across the end of an `if` or a loop. The last
//! statement of the body can move out, and the statement after the body can move in. If the body
//! has no braces, the operator adds them around both statements.

use crate::repair::proposals::Proposals;
use crate::repair::syntax::{IFS, following, inner, is_block, is_jump, is_statement, statements};
use crate::source::Node;
use crate::source::kinds::LOOPS;

pub fn propose(proposals: &mut Proposals, whole: Node) {
    let head = inner(whole);
    let body = head.child("body").or(head.child("consequence"));
    let Some(body) = body.filter(|body| {
        (head.is(&LOOPS) || head.is(&IFS))
            && is_statement(whole)
            && body.range().end == whole.range().end
    }) else {
        return;
    };
    let what = if head.is(&LOOPS) {
        "the loop"
    } else {
        "the `if` statement"
    };
    let says = |statement: Node, place: &str| {
        format!(
            "`{}` is {place} {what} that starts on line {}. Check when this statement should run.",
            statement.text(),
            whole.line()
        )
    };
    let is_short = |statement: &Node| !statement.text().contains('\n');
    let (last, end) = (statements(body).last(), body.range().end);
    if let Some(last) = last.filter(|last| is_short(last) && statements(body).count() > 1) {
        let start = proposals.function.source.text()[..last.range().start]
            .trim_end()
            .len();
        let moved = format!("\n{}{}", proposals.indent(whole), last.text());
        let changes = vec![(start..last.range().end, String::new()), (end..end, moved)];
        let ends_the_loop = is_jump(last) && head.is(&LOOPS);
        let rank = if ends_the_loop { 1 } else { 5 };
        proposals.add(last, changes, rank, &says(last, "inside"));
    }
    let Some(next) = following(whole).filter(is_short) else {
        return;
    };
    if let Some(last) = last {
        let moved = format!("\n{}{}", proposals.indent(last), next.text());
        let changes = vec![
            (last.range().end..last.range().end, moved),
            (end..next.range().end, String::new()),
        ];
        proposals.add(whole, changes, 5, &says(next, "outside"));
    } else if !is_block(body) && body.text() != ";" {
        let looks_inside = proposals.indent(next).len() > proposals.indent(whole).len()
            || next.line() == body.line();
        let (start, end) = (body.range().start, next.range().end);
        let changes = vec![(start..start, "{ ".into()), (end..end, " }".into())];
        let rank = if looks_inside { 0 } else { 8 };
        proposals.add(whole, changes, rank, &says(next, "outside"));
    }
}
