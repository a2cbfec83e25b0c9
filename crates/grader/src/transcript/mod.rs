//! Printed bytes into boards, lists of squares and claims.
