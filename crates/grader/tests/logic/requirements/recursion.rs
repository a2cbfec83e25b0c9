//! Tests how recursion is found in source code, in five languages.

use super::{assert_built_in, result};

#[test]
fn a_search_that_calls_itself_is_found_at_its_line() {
    assert_built_in(
        "recursion",
        Some(true),
        &[
            (
                "c",
                "int go(int n) { for (;;)\n go(n + 1); // HERE\n}\nint main(void) { go(1); }",
            ),
            (
                "c",
                "#define TRY(n) if (go(n)) return 1\nint go(int n) { TRY(1); TRY(2); }\n\
                 int main() { go(0); }",
            ),
            (
                "cpp",
                "bool b(int);\nbool a(int n) { for (;;) b(n); } // HERE\n\
                 bool b(int n) { return a(n); }\nint main() { a(1); }",
            ),
            (
                "cpp",
                "struct B { bool go(); bool go(int); };\nbool B::go() { return go(1); }\n\
                 bool B::go(int n) { while (n) this->go(n); } // HERE\nint main() { B b; b.go(); }",
            ),
            (
                "cpp",
                "struct B { bool go() { for (;;) { B next = *this; next.go(); } } };\n\
                 int main() { B().go(); }",
            ),
            (
                "cpp",
                "struct B { B after(int); bool go() { for (;;) after(1).go(); } };\n\
                 B B::after(int) { return *this; }\nint main() { B().go(); }",
            ),
            (
                "cpp",
                "int main() { std::function<bool(int)> go = [&](int n) { for (;;) go(n); }; \
                 go(1); }",
            ),
            (
                "cpp",
                "int main() { auto go = [&](auto &again, int n) { for (;;) again(again, n); }; \
                 go(go, 1); }",
            ),
            (
                "cpp",
                "struct S { bool operator()(int n) { for (;;) (*this)(n); } };\n\
                 int main() { S s; s(1); }",
            ),
            (
                "cpp",
                "struct S { S() { go(0); } bool go(int n = 1, int m = 2) { for (;;) go(); } };\n\
                 int main() { S s; }",
            ),
            (
                "cpp",
                "template <class T> bool go(T &t) { return std::any_of(a, b, [&](int) { return \
                 go<T>(t); }); }\n\
                 int main() { int n; go(n); }",
            ),
            (
                "cpp",
                "namespace k { bool go(int n) { return go(1) || go(2); } }\n\
                 int main() { k::go(1); }",
            ),
            (
                "cpp",
                "bool go(Point p, int n) { for (;;) go(p, n); }\n\
                 bool go(int x, int y) { return go(Point(x, y), 1); }\n\
                 int main() { bool found(go(1, 2)); }",
            ),
            (
                "rs",
                "fn go(n: u8) -> bool { M.iter().any(|m| go(n + m)) }\n\
                 fn main() { println!(\"{}\", go(1)); }",
            ),
            (
                "rs",
                "struct B;\nimpl B { fn go(&mut self) { loop { self.go(); } } }\n\
                 fn main() { B.go() }",
            ),
            (
                "rs",
                "struct B;\nimpl B { fn go(b: &B) { loop { Self::go(b); B::go(b); } } }\n\
                 fn main() { B::go(&B) }",
            ),
            (
                "rs",
                "struct B;\nimpl B { fn go(&self) { loop { let mut next = self.clone();\n\
                 next.go(); } } }\nfn main() { B.go() }",
            ),
            (
                "rs",
                "fn go() { loop { go() } }\nfn run() { go() }\n\
                 fn main() { std::thread::spawn(run); }",
            ),
            (
                "java",
                "class Main { static boolean go(int n) { for (;;) go(n); }\n\
                 public static void main(String[] a) { go(1); } }",
            ),
            (
                "java",
                "class Main { boolean go(int n) { return next(n).anyMatch(this::go); }\n\
                  public static void main(String[] a) { new Main().go(1); } }",
            ),
            (
                "java",
                "class Main { static IntPredicate go;\npublic static void main(String[] a) {\n\
                  go = n -> { for (;;) go.test(n); };\ngo.test(1); } }",
            ),
            (
                "java",
                "class Main implements Runnable { void go() { for (;;) go(); }\n\
                 public void run() { go(); }\n\
                  public static void main(String[] a) { new Thread(new Main()).start(); } }",
            ),
            (
                "py",
                "def go(n):\n    return any(go(m) for m in n)  # HERE\n\
                 if __name__ == '__main__':\n    print(f'{go(1)}')",
            ),
            (
                "py",
                "class B:\n    def run(self):\n        def go(n):\n            for m in \
                 n:\n                yield from go(m)\n        go(1)\nB().run()",
            ),
            (
                "py",
                "class B:\n    def go(self):\n        while 1:\n            self.go()\n\
                 def main():\n    B().go()\nmain()",
            ),
            (
                "py",
                "class T(threading.Thread):\n    def run(self):\n        while \
                 1:\n            self.run()\nT().start()",
            ),
            (
                "cpp",
                "#define rep(i) for (;;)\nbool go() { rep(k) if (go()) return 1; }\n\
                 int main() { go(); }",
            ),
            ("py", "go = lambda n: any(map(go, n))\ngo(1)"),
        ],
    );
}

#[test]
fn the_loop_that_prints_is_not_taken_for_the_search() {
    let text = "void printBoard() { for (;;) for (;;) put(first, second); }\n\
                void go() { for (;;) step(); } // HERE\nint main() { go(); printBoard(); }";
    assert_built_in("recursion", Some(false), &[("cpp", text)]);
}

#[test]
fn a_call_of_a_namesake_is_no_recursion() {
    assert_built_in(
        "recursion",
        Some(false),
        &[
            (
                "cpp",
                "struct B { int size() { return path.size(); } };\nint main() {\n\
                 while (B().size()) {} // HERE\n}",
            ),
            (
                "cpp",
                "void go(int x, int y) {}\nvoid go(int x) { for (;;) go(x, 1); }\n\
                 int main() { go(1); }",
            ),
            (
                "cpp",
                "void show(int n) {}\nvoid show(Point p) { show(p.x); }\nint main() { show(1); }",
            ),
            (
                "cpp",
                "struct P { int x, y; P(int x, int y) : x(x), y(y) {} };\nint main() { P(1, 2); }",
            ),
            (
                "cpp",
                "void swap(int a, int b) { std::swap(a, b); }\nint main() { swap(1, 2); }",
            ),
            (
                "cpp",
                "void go() { /* go(); */ puts(\"go()\"); }\nint main() { go(); }",
            ),
            (
                "cpp",
                "struct A { void show() {} };\nstruct B { A a; void show() { a.show(); } };\n\
                 int main() { B().show(); }",
            ),
            (
                "rs",
                "struct B { len: V }\nimpl B { fn len(&self) -> u8 { self.len.len() } }\n\
                 fn main() { b.len(); }",
            ),
            (
                "rs",
                "struct B;\nimpl B { fn new() -> B { B(Vec::new(), Vec::new()) } }\n\
                 fn main() { B::new(); }",
            ),
            (
                "rs",
                "struct B;\nimpl fmt::Display for B { fn fmt(&self, f: &mut fmt::Formatter) \
                 -> fmt::Result { loop { write!(f, \"a\")?; } } }\nfn main() { B; }",
            ),
            (
                "rs",
                "fn pow(n: u8) { for _ in 0..n { f(Vec::pow, pow::N); } }\nfn main() { pow(1); }",
            ),
            (
                "rs",
                "fn step() { for (step, n) in ALL { f(step, n); } }\nfn main() { step(); }",
            ),
            (
                "py",
                "def go():\n    while True:\n        go.calls += 1\ngo()\n",
            ),
            (
                "rs",
                "struct B;\nfn go() {}\nimpl B { fn go(&self) { loop { go() } } }\n\
                 fn main() { B.go() }",
            ),
            (
                "java",
                "class Main { static void print(int n) { for (;;) System.out.print(n); }\n\
                  public static void main(String[] a) { print(1); } }",
            ),
            (
                "py",
                "class B:\n    def print(self):\n        for row in \
                 self.rows:\n            print(row)\nB().print()",
            ),
            (
                "py",
                "class B(A):\n    def __init__(self):\n        super().__init__()\nB()",
            ),
        ],
    );
}

#[test]
fn a_recursive_function_that_nothing_calls_does_not_count() {
    assert_built_in(
        "recursion",
        Some(false),
        &[
            (
                "cpp",
                "bool go(int);\nbool go(int n) { for (;;) go(n); } // HERE\nint main() {}",
            ),
            (
                "cpp",
                "struct B { bool go(); };\nbool B::go() { for (;;) go(); } // HERE\n\
                 int main() { B b; }",
            ),
            (
                "cpp",
                "bool tour() { for (;;) tour(); }\nint main() { int tour = 1; return tour; }",
            ),
            (
                "cpp",
                "int main() { std::function<void()> go = [&] { for (;;) go(); }; }",
            ),
            (
                "rs",
                "fn go() { loop { go() } }\n#[test]\nfn goes() { go() }\nfn main() {}",
            ),
            (
                "java",
                "class Main { static void go() { for (;;) go(); }\n\
                 public static void main(String[] a) {} }",
            ),
            (
                "py",
                "def go():\n    while 1:\n        go()  # HERE\ndef main():\n    go()\ninput()",
            ),
        ],
    );
    let files = [
        ("main.py", "from search import go\ninput()"),
        ("search.py", "def go():\n    while 1:\n        go()"),
    ];
    let seen = result("recursion", &files).seen();
    assert_eq!(
        seen,
        "search.py line 3: `go` calls itself, but the program never runs that code"
    );
}

#[test]
fn recursion_that_is_no_search_is_met_with_a_doubt() {
    for text in [
        "int digits(int n) { return n ? 1 + digits(n / 10) : 0; }\nint main() { digits(9); }",
        "int ask() { int n; cin >> n; if (n < 1) return ask(); if (n > 15) return ask(); }\n\
         int main() { ask(); }",
    ] {
        let result = result("recursion", &[("main.cpp", text)]);
        assert_eq!(
            (result.met, result.unsure.is_some()),
            (Some(true), true),
            "{text}"
        );
    }
}

#[test]
fn what_does_not_parse_or_is_too_much_cannot_be_told() {
    let deep = format!(
        "int main() {{ return {}1{}; }}",
        "(".repeat(50_000),
        ")".repeat(50_000)
    );
    let long = format!("int main() {{ {} }}", "x = 1;\n".repeat(100_000));
    let many: String = (0..3000).map(|n| format!("void f{n}() {{}}\n")).collect();
    assert_built_in(
        "recursion",
        None,
        &[
            ("cpp", "int main() {\nEACH(move in moves) do it; // HERE\n}"),
            (
                "cpp",
                "struct B { bool go() { for (;;) other->go(); } };\nint main() { B().go(); }",
            ),
            ("cpp", &deep),
            ("cpp", &long),
            ("cpp", &many),
        ],
    );
}
