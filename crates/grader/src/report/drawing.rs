//! Draws a student's board as text, for feedback in a terminal or a text file. The rows and columns
//! are labelled. Squares with a mistake are shown in brackets, such as `[7]`.

use crate::results::Drawing;

pub fn draw(drawing: &Drawing) -> String {
    let columns = drawing.rows.iter().map(Vec::len).max().unwrap_or(0);
    let label_width = drawing
        .label(drawing.rows.len().saturating_sub(1))
        .to_string()
        .len();
    let numbers = drawing.rows.iter().flatten().flatten();
    let width = numbers
        .map(|number| number.to_string().len())
        .fold(2, usize::max);

    let mut lines: Vec<String> = (0..drawing.rows.len())
        .map(|y| {
            format!(
                "{:>label_width$} | {}",
                drawing.label(y),
                draw_row(drawing, y, width)
            )
        })
        .collect();
    if !drawing.row_zero_on_top {
        lines.reverse();
    }
    let column_labels: String = (0..columns)
        .map(|x| format!(" {:>width$} ", drawing.column_label(x)))
        .collect();
    lines.push(format!("{:label_width$}   {column_labels}", ""));
    lines
        .iter()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

fn draw_row(drawing: &Drawing, y: usize, width: usize) -> String {
    let mut row = String::new();
    for (x, cell) in drawing.rows[y].iter().enumerate() {
        let number = cell.map_or(".".into(), |number| number.to_string());
        let framed = if drawing.marked.contains(&[x, y]) {
            format!("[{number}]")
        } else {
            format!("{number} ")
        };
        row += &format!("{framed:>0$}", width + 2);
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_squares_without_moving_the_columns() {
        let rows = vec![
            vec![Some(1), None, Some(12)],
            vec![Some(10), Some(7), Some(3)],
        ];
        let mut drawing = Drawing {
            counts_from_one: false,
            lettered: false,
            rows,
            marked: vec![[1, 1], [2, 0]],
            row_zero_on_top: false,
        };
        assert_eq!(
            draw(&drawing),
            "1 |  10  [7]  3\n0 |   1   . [12]\n      0   1   2\n"
        );
        drawing.row_zero_on_top = true;
        assert!(draw(&drawing).starts_with("0 |   1"));
    }
}
