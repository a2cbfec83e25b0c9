//! Seeded random numbers, used to pick and to generate test cases. The same seed must give the same
//! test cases in every release and on every machine, so that grading can be repeated.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use sha2::{Digest, Sha256};

/// A random number generator whose results depend only on its seed. The `rand` crate does not
/// promise that its ranges and shuffles stay the same between versions, so only ChaCha's raw
/// numbers are used.
pub struct SeededRandom(ChaCha8Rng);

impl SeededRandom {
    /// Creates a generator. The same seed always produces the same numbers.
    pub fn new(seed: &str) -> Self {
        Self(ChaCha8Rng::from_seed(Sha256::digest(seed).into()))
    }

    /// Returns a number from 0 up to, but not including, `bound`. Panics if `bound` is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// Returns a number from `least` to `most`, including both.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
