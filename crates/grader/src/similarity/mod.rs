//! Sources into ranked pairs.
