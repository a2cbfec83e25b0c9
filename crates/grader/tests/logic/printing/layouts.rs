//! Lists layouts in which a person could check a tour, and which the grader must therefore be able
//! to read.

use super::{Path, chess, join};

pub type Layout = (&'static str, fn(&Path) -> String);

fn bare(number: usize) -> String {
    number.to_string()
}

fn or_blank(number: usize, blank: &str) -> String {
    if number == 0 {
        blank.into()
    } else {
        bare(number)
    }
}

/// Layouts that print the whole board, including any unvisited squares.
pub const BOARDS: &[Layout] = &[
    ("aligned", Path::plain),
    ("ragged", |p| p.cells(bare, " ")),
    ("csv", |p| p.cells(bare, ",")),
    ("csv with empty fields", |p| {
        p.rows(|n| or_blank(n, ""), ",", |_, row| format!(",{row},\n"))
    }),
    ("csv with labels", |p| {
        format!(",{}\n", p.ruler(0)) + &p.rows(bare, ",", |r, row| format!("{r},{row}\n"))
    }),
    ("quoted", |p| p.cells(|n| format!("\"{n}\""), ";")),
    ("dashes between", |p| p.cells(bare, "-")),
    ("zero-padded", |p| p.cells(|n| format!("{n:03}"), " ")),
    ("from zero, blanks as -1", |p| {
        p.cells(|n| format!("{:3}", n as i64 - 1), " ")
    }),
    ("from zero, blanks as dots", |p| {
        p.cells(|n| n.checked_sub(1).map_or(".".into(), bare), " ")
    }),
    ("blanks as underscores", |p| {
        p.cells(|n| or_blank(n, "__"), " ")
    }),
    ("blanks as stars", |p| p.cells(|n| or_blank(n, "*"), "\t")),
    ("blanks as None", |p| {
        p.rows(|n| or_blank(n, "None"), ", ", |_, row| format!("[{row}]\n"))
    }),
    ("blanks as the largest integer", |p| {
        p.cells(|n| or_blank(n, "2147483647"), " ")
    }),
    ("blanks between bars", |p| {
        p.rows(
            |n| format!("{:>3}", or_blank(n, "")),
            "|",
            |_, row| format!("|{row}|\n"),
        )
    }),
    ("blanks between brackets", |p| {
        p.cells(|n| format!("[{:>3}]", or_blank(n, "")), "")
    }),
    ("knight on the latest square", |p| {
        p.cells(
            |n| {
                if n == p.squares.len() {
                    "♞".into()
                } else {
                    bare(n)
                }
            },
            " ",
        )
    }),
    ("latest square starred", |p| {
        p.cells(
            |n| {
                if n == p.squares.len() {
                    format!("*{n}*")
                } else {
                    bare(n)
                }
            },
            " ",
        )
    }),
    ("numpy floats", |p| {
        p.rows(|n| format!("{n:3}."), " ", |_, row| format!(" [{row}]\n"))
    }),
    ("decimals", |p| p.cells(|n| format!("{n}.00"), " ")),
    ("exponents", |p| {
        p.cells(|n| format!("{:.6e}", n as f64).replace('e', "e+0"), " ")
    }),
    ("fullwidth", |p| {
        p.plain()
            .chars()
            .map(|c| {
                c.to_digit(10)
                    .map_or(c, |d| char::from_u32(0xff10 + d).unwrap())
            })
            .collect()
    }),
    ("labels on the right", |p| {
        p.lines(|r, row| format!("{row}  {r}\n"))
    }),
    ("labels all round", |p| {
        let ruler = format!("    {}\n", p.ruler(1));
        format!(
            "{ruler}{}{ruler}",
            p.lines(|r, row| format!("{0:3} {row} {0:3}\n", p.size.rows - r))
        )
    }),
    ("labels with a corner", |p| {
        format!("  0 {}\n", p.ruler(1)) + &p.lines(|r, row| format!("{:3} {row}\n", r + 1))
    }),
    ("labels only on top", |p| {
        format!("{}\n{}", p.ruler(1), p.plain())
    }),
    ("labels only below", |p| {
        format!("{}{}\n", p.plain(), p.ruler(0))
    }),
    ("rows named in words", |p| {
        p.lines(|r, row| format!("Row {r}: {row}\n"))
    }),
    ("rows named on their own lines", |p| {
        p.lines(|r, row| format!("Row {r}:\n{row}\n"))
    }),
    ("rows named after", |p| {
        p.lines(|r, row| format!("{row}  <- y = {r}\n"))
    }),
    ("markdown", |p| {
        let head = format!(
            "| y/x | {} |\n|---|---|\n",
            join((0..p.size.cols).map(bare), " | ")
        );
        head + &p.rows(bare, " | ", |r, row| format!("| **{r}** | {row} |\n"))
    }),
    ("tall cells", |p| {
        let (rule, air) = ("+----".repeat(p.size.cols), "|    ".repeat(p.size.cols));
        p.rows(
            |n| format!("{n:4}"),
            "|",
            |_, row| format!("{rule}+\n{air}|\n|{row}|\n{air}|\n"),
        )
    }),
    ("starred border", |p| {
        p.lines(|_, row| format!("* {row} *\n* * * * * *\n"))
    }),
    ("a rule across the middle", |p| {
        p.lines(|r, row| format!("{row}\n{}", if r == 1 { "=====\n" } else { "" }))
    }),
    ("html", |p| {
        p.rows(
            |n| format!("<td>{n}</td>"),
            "",
            |_, row| format!("<tr>{row}</tr>\n"),
        )
    }),
    ("options", |p| {
        p.rows(
            |n| format!("{:?}", (n > 0).then_some(n)),
            ", ",
            |_, row| format!("[{row}]\n"),
        )
    }),
    ("letters as bars", |p| {
        p.rows(bare, " I ", |_, row| format!("I {row} I\n"))
    }),
    ("parted by NUL", |p| p.cells(|n| format!("{n:3}"), "\0")),
    ("logged", |p| {
        p.lines(|r, row| format!("2024-01-19 12:30:05 INFO {} {row}\n", 500 + r / 2))
    }),
    ("logged with a date", |p| {
        p.lines(|_, row| format!("2024/01/19 9:30 main: {row}\n"))
    }),
    ("each cell with its square", |p| {
        let row = |(r, row): (usize, &Vec<usize>)| {
            join(
                row.iter().zip(0..).map(|(n, c)| format!("({c},{r}):{n}")),
                " ",
            ) + "\n"
        };
        p.numbers().iter().enumerate().map(row).collect()
    }),
    ("latex", |p| {
        p.rows(bare, " & ", |_, row| format!("{row} \\\\ \\hline\n"))
    }),
    ("colours", |p| {
        p.cells(|n| format!("\x1b[38;5;{n}m\x1b[1m{n:4}\x1b[0m"), "")
    }),
    ("returns only", |p| p.plain().replace('\n', "\r")),
    ("painted with the cursor", |p| {
        let paint = |n, x, y| format!("\x1b[{};{}H{n:4}", p.size.rows as i32 - y, 1 + 4 * x);
        format!(
            "\x1b[2J{}{}\x1b[40;1H",
            p.first(0).cells(|n| format!("{n:4}"), ""),
            p.list(paint, "")
        )
    }),
    ("redrawn in place", |p| {
        format!("{}\x1b[{}A{}", p.first(2).plain(), p.size.rows, p.plain())
    }),
    ("run together", |p| {
        p.cells(
            |n| format!("{n:0$}", p.size.area().ilog10() as usize + 1),
            "",
        )
    }),
    ("run together from the left", |p| {
        p.cells(
            |n| format!("{n:<0$}", p.size.area().ilog10() as usize + 1),
            "",
        )
    }),
    ("nested on one line", |p| format!("{:?}\n", p.numbers())),
    ("nested on many lines", |p| format!("{:#?}\n", p.numbers())),
    ("json", |p| {
        format!(
            "{{\"rows\":{},\"cols\":{},\"board\":{:?},\"ms\":3}}\n",
            p.size.rows,
            p.size.cols,
            p.numbers()
        )
    }),
    ("flat", |p| {
        p.rows(bare, " ", |_, row| format!("{row} ")) + "\n"
    }),
    ("rows parted by semicolons", |p| {
        p.rows(bare, " ", |_, row| format!("{row}; ")) + "\n"
    }),
    ("a cell to a line", |p| {
        let row = |(r, row): (usize, &Vec<usize>)| {
            join(
                row.iter()
                    .zip(0..)
                    .map(|(n, c)| format!("board[{r}][{c}] = {n}\n")),
                "",
            )
        };
        p.numbers().iter().enumerate().map(row).collect()
    }),
    ("every step, touching", |p| {
        (1..=p.squares.len())
            .map(|count| p.first(count).plain())
            .collect()
    }),
    ("every step, with a prompt", |p| {
        (1..=p.squares.len())
            .map(|count| format!("Step {count}: {}", p.first(count).plain()))
            .collect()
    }),
    ("beside the empty board", |p| {
        let empty = p.first(0).plain();
        empty
            .lines()
            .zip(p.plain().lines())
            .map(|(left, right)| format!("{left}     {right}\n"))
            .collect()
    }),
    ("beside itself, with labels", |p| {
        p.lines(|r, row| format!("{r} {row} {r} {row}\n"))
    }),
    ("before a table of flags", |p| {
        format!("{}\nSeen:\n{}", p.plain(), p.cells(|n| bare(n.min(1)), " "))
    }),
];

/// Layouts that list only the visited squares.
pub const LISTS: &[Layout] = &[
    ("pairs", |p| p.list(|_, x, y| format!("({x}, {y})"), " ")),
    ("bare pairs from one", |p| {
        p.list(|_, x, y| format!("{} {}", x + 1, y + 1), "\n")
    }),
    ("row first", |p| {
        p.list(|_, x, y| format!("[{y}][{x}]"), "-")
    }),
    ("numbered", |p| {
        p.list(|n, x, y| format!("Move {n}: ({x}, {y})"), "\n")
    }),
    ("numbered after", |p| {
        p.list(|n, x, y| format!("{x},{y} #{}", n - 1), "\n")
    }),
    ("numbered out of all", |p| {
        p.list(|n, x, y| format!("[{n}/{}] {x}:{y}", p.size.area()), "\n")
    }),
    ("ordinals", |p| {
        p.list(
            |n, x, y| format!("{n}{} square is {x} {y}", ["th", "st", "nd", "rd"][n % 4]),
            "\n",
        )
    }),
    ("bare table", |p| {
        "step x y\n".to_owned() + &p.list(|n, x, y| format!("{n}\t{x}\t{y}"), "\n")
    }),
    ("triples", |p| {
        p.list(|n, x, y| format!("({n}, {x}, {y})"), ", ")
    }),
    ("named coordinates", |p| {
        p.list(|_, x, y| format!("x={x} y={y}"), "\n")
    }),
    ("rows and columns in words", |p| {
        p.list(|n, x, y| format!("{n}. row {} col {}", y + 1, x + 1), "\n")
    }),
    ("r1c2", |p| p.list(|_, x, y| format!("r{y}c{x}"), " ")),
    ("debug structs", |p| format!("{:#?}\n", p.squares)),
    ("json objects", |p| {
        format!(
            "[{}]\n",
            p.list(|n, x, y| format!("{{\"n\":{n},\"x\":{x},\"y\":{y}}}"), ",")
                .trim()
        )
    }),
    ("from and to", |p| {
        p.moves(|_, from, to| format!("{from} -> {to}"))
    }),
    ("from and to in words", |p| {
        p.moves(|n, from, to| format!("Move {n}: from {from} to {to}"))
    }),
    ("offsets beside", |p| {
        format!("Start: {}\n", p.squares[0])
            + &p.moves(|_, from, to| format!("by {} to {to}", to - from))
    }),
    ("the start apart", |p| {
        format!("Start: {}\n", p.squares[0]) + &p.moves(|n, _, to| format!("Move {n}: {to}"))
    }),
    ("the start echoed", |p| {
        format!("Start: {}\nPath:\n", p.squares[0]) + &p.list(|_, x, y| format!("({x}, {y})"), "\n")
    }),
    ("unwinding, numbered", |p| {
        join(
            p.list(|n, x, y| format!("{n}: ({x}, {y})"), "\n")
                .lines()
                .rev()
                .map(|l| format!("{l}\n")),
            "",
        )
    }),
    ("chess names", |p| {
        p.list(|_, x, y| chess(x, y).to_uppercase(), " -> ")
    }),
    ("a score sheet", |p| {
        p.list(|n, x, y| format!("{n}. N{}", chess(x, y)), " ")
    }),
    ("chess moves", |p| {
        p.moves(|_, from, to| format!("{}-{}", chess(from.x, from.y), chess(to.x, to.y)))
    }),
    ("letter and number", |p| {
        p.list(|_, x, y| format!("({}, {})", &chess(x, 0)[..1], y + 1), " ")
    }),
    ("square numbers", |p| {
        p.list(|_, x, y| (y * p.size.cols as i32 + x).to_string(), " -> ")
    }),
    ("square numbers from one", |p| {
        p.list(|_, x, y| (y * p.size.cols as i32 + x + 1).to_string(), "\n")
    }),
];
