//! Compares a student's board class with the model, call by call.
