//! One printed answer to one tour case, judged by the rules of chess.
