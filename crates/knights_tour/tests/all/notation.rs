//! Tests the parsing of board sizes and squares, in the forms that people type.

use knights_tour::{Point, Size, parse_size, parse_square};

#[test]
fn sizes_are_read_in_every_usual_form() {
    for text in ["5x6", "5X6", "5×6", " 5 x 6\r\n", "05x06"] {
        assert_eq!(parse_size(text), Ok(Size { rows: 5, cols: 6 }), "{text:?}");
    }
}

#[test]
fn a_bad_size_says_what_is_wrong() {
    for text in ["", "x", "5x", "x5", "5x6x7", "-5", "5.5", "five"] {
        assert!(
            parse_size(text)
                .unwrap_err()
                .to_string()
                .contains("ROWSxCOLS"),
            "{text:?}"
        );
    }
    assert!(
        parse_size("5x0")
            .unwrap_err()
            .to_string()
            .contains("at least 1")
    );
    let message = parse_size(&"9".repeat(5000)).unwrap_err().to_string();
    assert!(
        message.contains("too large") && message.len() < 120,
        "{message}"
    );
}

#[test]
fn squares_are_read_in_every_usual_form() {
    for text in ["2,11", "(2, 11)", "2 11", "( 2 11 )", "c12", " C12 "] {
        assert_eq!(parse_square(text), Ok(Point::new(2, 11)), "{text:?}");
    }
}

#[test]
fn a_bad_square_is_quoted_harmlessly() {
    for text in [
        "",
        "2",
        "1,2,3",
        "a0",
        "a-1",
        "é4",
        "a1b",
        "a99999999999",
        "\x1b[2J",
    ] {
        let message = parse_square(text).unwrap_err().to_string();
        assert!(
            message.contains("is not a square") && !message.contains('\x1b'),
            "{message}"
        );
    }
}
