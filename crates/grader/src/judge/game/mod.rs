//! Follows a game through the boards that a program prints.
