//! Ids, secrets and seeds, from the operating system's randomness.

use snake_shared::engine::Seed;

/// Lower case without `i`, `l`, `o` and `u`: safe in a URL, a room name and a model's memory.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// A public identifier: 60 bits.
pub fn id() -> String {
    word::<12>()
}

/// A word that nobody can guess: 130 bits.
pub fn secret() -> String {
    word::<26>()
}

pub fn seed() -> Seed {
    Seed::from_bits(u64::from_le_bytes(bytes()))
}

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
