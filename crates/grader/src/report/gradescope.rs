//! One submission's results as Gradescope reads them.
