//! A submission's files into a program that can be run.
