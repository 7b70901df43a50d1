//! Ids, secrets and seeds, from the operating system's randomness.

use snake_shared::engine::Seed;

/// Crockford's base 32 in lower case. It is safe in a URL and a room name, and hard to misread.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// A public identifier with 60 random bits.
pub fn id() -> String {
    word::<12>()
}

/// A secret with 130 random bits, which nobody can guess.
pub fn secret() -> String {
    word::<26>()
}

/// A seed for a new game.
pub fn seed() -> Seed {
    Seed::from_bits(u64::from_le_bytes(bytes()))
}

/// A uniformly distributed number.
pub fn number() -> u32 {
    u32::from_le_bytes(bytes())
}

fn word<const LENGTH: usize>() -> String {
    bytes::<LENGTH>().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).iter().collect()
}

fn bytes<const LENGTH: usize>() -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    bytes
}
