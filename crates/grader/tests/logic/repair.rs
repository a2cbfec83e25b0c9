//! Tests which edits the repair operators and rules suggest. These tests use no compiler.

use std::fs;

use grader::build::{FIX_TABLE, FixCost};
use grader::repair::edit::applied;
use grader::repair::{operators, rules};
use grader::source::{Grammar, Source};

use crate::support::{assert_snapshot, repo};

fn propose(sources: &[&Source]) -> Vec<grader::repair::edit::CandidateEdit> {
    operators::propose(sources, "")
}

/// Returns the rank of each suggested edit, with the source text after that edit.
fn edited(source: &Source) -> Vec<(u8, String)> {
    let (edits, text) = (propose(&[source]), source.text());
    edits
        .iter()
        .map(|edit| (edit.rank, edit.applied_to(text)))
        .collect()
}

/// Checks that each bug is fixed by an edit of `worst_rank` or better, ignoring spacing. Each entry
/// is a file extension, a correct program, a part of that program, and the wrong text that replaces
/// the part.
fn assert_all_are_fixed(slips: &[(&str, &str, &str, &str)], worst_rank: u8) {
    let ranks = slips
        .iter()
        .map(|&(ending, right, part, typed)| (part, rank_of_fix(ending, right, part, typed)));
    let missed =
        Vec::from_iter(ranks.filter(|(_, rank)| rank.is_none_or(|rank| rank > worst_rank)));
    assert_eq!(missed, []);
}

fn rank_of_fix(ending: &str, right: &str, typed: &str, wrong: &str) -> Option<u8> {
    let bare = |text: &str| text.replace(char::is_whitespace, "");
    let source = Source::new(format!("a.{ending}"), right.replace(typed, wrong));
    let all = edited(&source).into_iter();
    let mending = all.filter(|(_, text)| bare(text) == bare(right));
    mending.map(|(rank, _)| rank).min()
}

#[test]
fn a_common_slip_is_among_the_first_edits() {
    let slips = [
        (
            "c",
            "int f(int x) { if (x == 1) return 2; return 0; }",
            "==",
            "=",
        ),
        (
            "c",
            "void f(int x) { if (x) g(x); h(x); }",
            "(x) g",
            "(x); g",
        ),
        (
            "cpp",
            "bool f(int x) { for (;;) { if (f(x)) return true; } return false; }",
            "if (f(x)) return true",
            "return f(x)",
        ),
        (
            "java",
            "class B { int w; B(int w) { this.w = w; } }",
            "this.",
            "",
        ),
        ("c", "int f(int x) { return 0 <= x && x < 8; }", " && x", ""),
        (
            "rs",
            "fn f(n: u8) { for y in (0..n).rev() { g(y); } }",
            "(0..n).rev()",
            "n..0",
        ),
        ("cpp", "void f() { int b[3][3] = {0}; g(b); }", " = {0}", ""),
        ("py", "def f(b):\n    b[0] = 0\n", "= 0", "== 0"),
        ("rs", "fn f(p: &[u8]) { g(p.last()); }", "last", "first"),
    ];
    assert_all_are_fixed(&slips, 3);
}

#[test]
fn a_beginners_slip_is_among_the_likelier_edits() {
    let search = "bool go(B &b) { for (;;) { b.move(1); bool won = go(b); if (won) return true; \
                  b.undo(); } }\nvoid B::move(int m) { n++; }\nvoid B::undo() { n--; }";
    let main = "void B::place(P p) { at = p; }\nvoid B::show() { cout << at; }\n\
                int main() { P start; B b(r, c); b.place(start); if (go(b)) { b.show(); } }";
    let board = "impl B { fn go(&mut self) { let to = 1; self.grid[to] = 1; } fn undo(&mut self) \
                 { if let Some(old) = self.path.pop() { self.grid[old] = 0; log(old); } } }";
    let counted = "int n, m_rows, m_cols;\nvoid go() { n++; }\n\
                   P at() { return path[n - 1]; }\nbool full() { return n == m_rows * m_cols; }";
    let bound = "struct S { cols: u8 }\n\
                 fn main() { let Some([rows, cols]) = ask(); go(S { cols: cols as u8 }, rows); }";
    let rows = "void show() { for (int y = n - 1; y >= 0; y--) cout << b[y]; }";
    let cut = "void cut() { if (r > 9) r = 9; if (c > 9) c = 9; at = before; }";
    let each = "bool go() { while (more()) { if (go()) return true; } return false; }";
    let slips = [
        ("cpp", search, "b.undo();", ""),
        ("cpp", main, "b.place(start);", ""),
        ("cpp", main, "(r, c)", "(c, r)"),
        ("rs", board, "self.grid[old] = 0;", ""),
        ("rs", bound, "cols as", "rows as"),
        ("cpp", rows, "n - 1; y >= 0; y--", "0; y < n; y++"),
        ("cpp", cut, "if (c", "else if (c"),
        ("cpp", cut, "at = before", "before = at"),
        ("cpp", each, "while", "if"),
        ("cpp", counted, " - 1", ""),
        ("cpp", counted, "m_rows * m_cols", "SIDE * SIDE"),
        ("cpp", counted, "m_rows * m_cols", "64"),
    ];
    assert_all_are_fixed(&slips, 6);
}

#[test]
fn what_was_left_out_is_made_from_the_students_other_lines() {
    let class = "class B { int n; public:\n\
                 bool put() { if (n != 0) return false; n = 1; return ok; }\n\
                 void undo() { if (n == 0) return; n--; }\nbool full() { return n == all; } };\n\
                 bool go(B &b) { if (b.full()) return true; bool won = false; int k = 0;\n\
                 while (!won && k < 8) { b.put(); won = go(b); if (won) return true; b.undo(); \
                 k += 1; } return won; }\n\
                 int main() { Point first; cin >> first; place(first); }";
    let negated = class.replace("n != 0", "!(n == 0)");
    let rust = "impl B { fn go(&self) { if self.at.is_none() { g(); } }\n\
                fn undo(&mut self) -> Option<P> { if self.at.is_none() { return None; } f() } }\n\
                fn main() { let p = P { x: x, y: y }; }";
    let asks = "class B { bool has(P p) { return p.x < n; }\n\
                bool put(P p) { if (!(has(p))) return false; at = p; return ok; }\n\
                bool may(M m) { return has(at + m); }\n\
                bool knight(M m) { int dx = abs(m.x); int dy = abs(m.y); return dx == 1; } };";
    let slips = [
        ("cpp", asks, "if (!(has(p))) return false;", ""),
        ("cpp", asks, "abs(m.x)", "m.x"),
        ("cpp", &*negated, "if (!(n == 0)) return false;", ""),
        ("cpp", class, "if (b.full()) return true;", ""),
        ("cpp", class, "if (won) return true;", ""),
        ("cpp", class, "k += 1;", ""),
        ("cpp", class, "place(first)", "place(Point(0, 0))"),
        ("rs", rust, "if self.at.is_none() { return None; }", ""),
        ("rs", rust, "x, y: y", "x - 1, y: y - 1"),
    ];
    assert_all_are_fixed(&slips, u8::MAX);
}

#[test]
fn a_step_is_missed_where_its_counterpart_stands_alone() {
    let board = "impl B { fn put(&mut self, first: P) { self.n = 1; self.at = first; }\n\
                 fn go(&mut self, m: M) { self.n += 1; self.made.push(m); self.at = to(m); }\n\
                 fn undo(&mut self) { a(); self.n -= 1; b(); c(); let m = self.made.pop(); \
                 self.at = from(m); }\n\
                 fn has(&self, p: P) -> bool { if p.y < 0 || p.y >= self.h { return false; } t } }";
    let search = "void B::move(M m) { n++; }\nvoid B::undo() { n--; }\n\
                  bool B::may(M m) { return m.ok; }\n\
                  bool go(B &b) { for (M m : all) { if (b.may(m)) { b.move(m); \
                  if (go(b)) return true; b.undo(); } } }";
    let spelt = "void B::move(M m) { left = left - 1; }\nvoid B::undo() { f(); left = left + 1; }\n\
                 bool go(B &b) { while (!won) { b.move(m); won = go(b); \
                 if (!won) { b.undo(); m = next(); } } return won; }";
    let looks = "void B::move(M m) { n++; }\nvoid B::undo() { n--; }\n\
                 void rank(B &b) { for (M m : all) { b.move(m); count(b); b.undo(); } }";
    let left_out = [
        ("rs", board, "self.at = first;"),
        ("rs", board, "self.made.push(m);"),
        ("rs", board, "self.n -= 1;"),
        ("rs", board, "p.y < 0 ||"),
        ("cpp", search, "b.move(m);"),
        ("cpp", looks, "b.undo();"),
        ("cpp", spelt, "b.undo();"),
        ("cpp", spelt, "left = left + 1;"),
    ];
    assert_all_are_fixed(
        &left_out.map(|(ending, right, part)| (ending, right, part, "")),
        6,
    );
}

#[test]
fn one_wrong_limit_typed_twice_in_a_test_is_one_edit() {
    let right = "bool f(int r, int c) { return r > 15 || c > 15; }";
    let all = edited(&Source::new("a.cpp", right.replace('>', ">=")));
    assert!(all.iter().any(|(_, text)| text == right));
}

#[test]
fn a_function_that_is_not_written_gets_no_edit() {
    let stubs = Source::new(
        "a.cpp",
        "bool solve(int x, int y) { return false; }\nvoid undo(int x) {}",
    );
    assert_eq!(edited(&stubs), []);
}

#[test]
fn every_edit_of_a_real_program_can_be_made() {
    let files = walkdir::WalkDir::new(repo("fixtures/slips/batch-1"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let mut count = 0;
    for path in files.filter(|path| path.is_file()) {
        let source = Source::new(
            path.to_string_lossy(),
            String::from_utf8_lossy(&fs::read(&path).unwrap()),
        );
        for edit in propose(&[&source]) {
            assert!(
                edit.changes
                    .windows(2)
                    .all(|two| two[0].0.end <= two[1].0.start),
                "{edit:?}"
            );
            let part = edit.unit.clone().unwrap_or(0..source.text().len());
            count += usize::from(
                applied(source.text(), part.clone(), &edit.changes) != source.text()[part],
            );
        }
    }
    assert!(count > 5000, "{count}");
}

#[test]
fn no_edit_names_a_variable_that_is_out_of_sight() {
    let text =
        "void f(int x) { for (int i = 0; i < x; i++) g(i); for (int j = 0; j < x; j++) h(j); }";
    let all = edited(&Source::new("a.c", text));
    assert!(all.iter().any(|(_, text)| text.contains("h(x)")));
    assert!(
        !all.iter()
            .any(|(_, text)| text.contains("h(i)") || text.contains("g(j)"))
    );
}

#[test]
fn the_edits_of_each_sample_are_as_listed() {
    for name in ["sample.cpp", "sample.py", "sample.rs"] {
        let text = fs::read_to_string(repo("fixtures/repair").join(name)).unwrap();
        let source = Source::new(name, text.as_str());
        let lines = propose(&[&source]).into_iter().map(|edit| {
            let changes = edit.changes.iter().map(|(range, new)| {
                format!("`{}` -> `{}`", text[range.clone()].trim(), new.trim())
            });
            let (line, changes) = (
                edit.line_in(&text),
                Vec::from_iter(changes).join(", ").replace('\n', " "),
            );
            format!("{} {:?}, line {line}: {changes}\n", edit.rank, edit.kind)
        });
        assert_snapshot(&format!("{name}.edits"), &String::from_iter(lines));
    }
}

#[test]
fn each_charged_fix_fixes_its_own_example() {
    for fix in &FIX_TABLE.fixes {
        assert!(!fix.error.is_match(""), "{} fits every error", fix.id);
        if let FixCost::Charged(charged) = &fix.cost {
            let [wrong, right] = &charged.example;
            let whole = 0..wrong.len();
            let matches = rules::matches(&charged.find, &charged.replace, "", wrong, whole.clone());
            let mut results = matches
                .iter()
                .map(|found| applied(wrong, whole.clone(), &found.changes));
            assert!(results.any(|result| result == *right), "{}", fix.id);
        }
    }
}

#[test]
fn each_rule_fixes_its_own_example() {
    let of_knights = rules::read(include_str!("../../src/judges/knight_rules.toml"));
    let mut ids = std::collections::HashSet::new();
    for rule in rules::BUILT_IN.iter().chain(&of_knights) {
        assert!(ids.insert(&rule.id), "two rules are called {}", rule.id);
        let [wrong, right] = &rule.example;
        let ending = match rule.languages[0] {
            Grammar::C => "c",
            Grammar::Cpp => "cpp",
            Grammar::Rust => "rs",
            Grammar::Java => "java",
            Grammar::Python => "py",
        };
        let source = Source::new(format!("a.{ending}"), wrong.as_str());
        let matches = rule.matches(&source, 0..wrong.len()).into_iter();
        let results =
            Vec::from_iter(matches.map(|found| applied(wrong, 0..wrong.len(), &found.changes)));
        assert!(results.contains(right), "{}: {results:?}", rule.id);
    }
}

#[test]
fn no_edit_makes_a_test_constant_or_disables_a_branch_that_prints_and_leaves() {
    let text = "int f(int rows, int cols, int n) { if (rows != cols || n > 9) { puts(\"No\"); return 0; } \
                return rows < cols; }";
    let all = edited(&Source::new("a.c", text));
    assert!(all.iter().any(|(_, text)| text.contains("n >= 9")));
    for (_, text) in all {
        for disabled in [
            "cols != cols",
            "rows != rows",
            "cols < cols",
            "n != cols",
            "&& n > 9",
        ] {
            assert!(!text.contains(disabled), "{text}");
        }
        assert!(text.contains("puts(\"No\"); return"), "{text}");
    }
}

#[test]
fn an_explanation_says_what_the_line_does_now() {
    let source = Source::new("a.c", "int f(int x, int width) { return x <= width; }");
    assert_eq!(
        propose(&[&source])[0].explanation,
        "`x <= width` is true when `x` equals `width`, and also when `x` is smaller. Check whether you want both."
    );
}
