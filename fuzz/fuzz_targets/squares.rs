//! Checks that any text that parses as a size or a square parses to the same value after printing,
//! and that the solver accepts the value without a panic.
#![no_main]

use knights_tour::{circuit_exists, parse_size, parse_square, tour_exists};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (size, square) = text.split_once('@').unwrap_or((text, text));
    let size = parse_size(size).map_err(|error| error.to_string());
    let square = parse_square(square).map_err(|error| error.to_string());
    if let Ok(size) = size {
        assert_eq!(parse_size(&size.to_string()).ok(), Some(size));
        let _ = circuit_exists(size).map_err(|reason| reason.to_string());
    }
    if let Ok(square) = square {
        assert_eq!(parse_square(&square.to_string()).ok(), Some(square));
    }
    if let (Ok(size), Ok(square)) = (size, square) {
        let _ = tour_exists(size, square).map_err(|reason| reason.to_string());
    }
});
