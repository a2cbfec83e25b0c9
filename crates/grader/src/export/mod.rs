//! Results into what a course site imports.
