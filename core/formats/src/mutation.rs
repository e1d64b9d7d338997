//! Damaged copies of a file, for tests. They are the same on every run.

pub fn mutants(clean: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut below = move |limit: usize| {
        // Marsaglia's xorshift.
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 32) as usize % limit
    };
    (0..count).map(move |_| {
        let mut bytes = clean.to_vec();
        for _ in 0..=below(3) {
            let at = below(bytes.len());
            match below(8) {
                0 => bytes.truncate(at + 1),
                1 => bytes.insert(at, below(256) as u8),
                2 | 3 => bytes[at] = [0, 1, 0x7F, 0x80, 0xFF][below(5)],
                _ => bytes[at] ^= 1 << below(8),
            }
        }
        bytes
    })
}
