//! Evaluates the integer constants in a program without running it. For example, after `const int N
//! = 8;`, the expression `N * N` has the value 64. The grader uses this to read numbers such as the
//! size of an array.

use std::collections::HashMap;

use super::file::Source;
use super::syntax::Node;

#[derive(Default)]
pub struct Constants(HashMap<String, i64>);

impl Constants {
    pub fn of(sources: &[&Source]) -> Self {
        let mut constants = Self::default();
        // Make several passes, because a constant may be defined in terms of constants that come
        // later.
        for _ in 0..3 {
            for node in sources.iter().flat_map(|source| source.root().all()) {
                if let Some((name, value)) = constant_in(node)
                    && let Some(value) = constants.value(value)
                {
                    constants.0.insert(name.text().into(), value);
                }
            }
        }
        constants
    }

    /// Returns the value of an expression made of integers, known constants, `+`, `-` and `*`.
    /// Returns `None` for any other expression, or on overflow.
    pub fn value(&self, node: Node) -> Option<i64> {
        match node.kind() {
            "preproc_arg" => {
                let text = node.text().split("//").next()?;
                let parsed = Source::new("macro.py", text.trim());
                self.value(parsed.root().parts().next()?)
            }
            "binary_expression" | "binary_operator" => {
                let (left, right) = (
                    self.value(node.child("left")?)?,
                    self.value(node.child("right")?)?,
                );
                match node.child("operator")?.text() {
                    "+" => left.checked_add(right),
                    "-" => left.checked_sub(right),
                    "*" => left.checked_mul(right),
                    _ => None,
                }
            }
            "unary_expression" if node.text().starts_with('-') => {
                self.value(node.parts().next()?)?.checked_neg()
            }
            "cast_expression" | "type_cast_expression" => self.value(node.child("value")?),
            "parenthesized_expression"
            | "expression_statement"
            | "initializer_list"
            | "dimensions_expr"
            | "block" => self.value(node.parts().next()?),
            "call" | "call_expression" | "method_invocation" => None,
            _ => match node.last_name() {
                Some(name) => self.0.get(name.text()).copied(),
                // Drop a suffix such as `u` or `_usize`, which gives only the number's type.
                None => node
                    .text()
                    .split(['u', 'U', 'l', 'L', 'i', '_'])
                    .next()?
                    .parse()
                    .ok(),
            },
        }
    }
}

/// Returns the nodes of the name and the value if `node` defines a constant, and `None` otherwise.
fn constant_in(node: Node) -> Option<(Node, Node)> {
    let (name, value, declaration) = match node.kind() {
        "preproc_def" | "enumerator" | "const_item" | "static_item" => ("name", "value", None),
        "init_declarator" => ("declarator", "value", node.parent()),
        "field_declaration" => ("declarator", "default_value", Some(node)),
        "variable_declarator" => ("name", "value", node.parent()),
        // Python has no constants, so treat a name with no lower-case letters as one.
        "assignment" if !node.child("left")?.text().contains(char::is_lowercase) => {
            ("left", "right", None)
        }
        _ => return None,
    };
    let is_fixed = declaration.is_none_or(|declaration| {
        let mut words = declaration
            .children()
            .flat_map(|part| part.children().take(4));
        words.any(|word| word.is(&["const", "constexpr", "final"]))
    });
    Some((node.child(name)?, node.child(value)?)).filter(|_| is_fixed)
}
