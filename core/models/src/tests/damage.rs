//! Files that are broken by accident, or that ask for too much.

use super::*;

const ROUNDS: usize = 1500;
const NUMBERS: [&str; 9] =
    ["0", "1", "2", "7", "-1", "1e38", "NaN", "4294967295", "18446744073709551615"];

/// Marsaglia's xorshift, so that every run tries the same files.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }

    fn mutated(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for _ in 0..=self.below(2) {
            let at = self.below(bytes.len());
            let end = bytes.len().min(at + self.below(12));
            let digit = bytes[at..].iter().position(u8::is_ascii_digit).map(|after| at + after);
            match (self.below(8), digit) {
                (0, _) => _ = bytes.drain(at..end),
                (1, _) => bytes[at..end].fill(0xff),
                (2, _) => bytes[at] ^= 1 << self.below(8),
                (3 | 4, Some(digit)) => bytes[digit] = b'0' + self.below(10) as u8,
                (_, Some(digit)) => {
                    _ = bytes.splice(digit..=digit, NUMBERS[self.below(NUMBERS.len())].bytes())
                }
                _ => bytes[at] = self.below(256) as u8,
            }
        }
        bytes
    }
}

#[test]
fn a_mutated_file_is_refused_or_gives_a_sound_model() {
    let mut random = Random(0x5eed);
    for (name, _, bytes) in samples() {
        let mut loads = |_: &usize| {
            let (bytes, library) =
                (random.mutated(&bytes), random.mutated(obj::LIBRARY.as_bytes()));
            crate::companions(name, &bytes);
            read_among(name, &bytes, &[(obj::LIBRARY_PATH, &library)]).is_ok()
        };
        let loaded = (0..ROUNDS).filter(&mut loads).count();
        assert!(0 < loaded && loaded < ROUNDS, "{name}: {loaded}");
    }
}

#[test]
fn a_mutated_cache_entry_does_not_panic() {
    let bytes = encode(&read("a.glb", gltf::rig().binary()).unwrap());
    let mut random = Random(0x5eed);
    assert!((0..ROUNDS).filter(|_| decode(&random.mutated(&bytes)).is_none()).count() > 0);
}

#[test]
fn a_cut_off_file_says_so() {
    for (name, format, bytes) in samples().into_iter().filter(|it| it.1 != Format::Obj) {
        for tenths in 1..10 {
            let fault = read(name, &bytes[..bytes.len() * tenths / 10]).unwrap_err();
            let has_lines = format != Format::Alembic && name != "a.GLB";
            assert_eq!(
                (&*fault.cause, fault.line.is_some()),
                (crate::CUT_OFF, has_lines),
                "{name}"
            );
        }
    }
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_model() {
    let scene = |nodes: String| {
        let top = r##"<visual_scene><node><instance_node url="#n0"/></node></visual_scene>"##;
        read("a.dae", format!("<COLLADA><library_nodes>{nodes}</library_nodes>{top}</COLLADA>"))
    };
    let link = |to: usize| format!(r##"<instance_node url="#n{to}"/>"##);
    let doubling = (0..60).map(|at| format!(r#"<node id="n{at}">{0}{0}</node>"#, link(at + 1)));
    assert_refused(
        scene(doubling.collect::<String>() + r#"<node id="n60"/>"#),
        None,
        "250000 nodes",
    );
    assert_refused(scene(format!(r#"<node id="n0">{}</node>"#, link(0))), Some(1), "in a loop");
    let deep = format!(r#"<node id="n0">{}{}"#, "<node>".repeat(50_000), "</node>".repeat(50_001));
    assert_refused(scene(deep), Some(1), "nested over 256 deep");
    let zeros = r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3000000000}]}"#;
    assert_refused(read("a.gltf", zeros), None, "far more data than it holds");
    // Each node would have a weight for each morph, which makes 16 million.
    let [nodes, morphs] = [r#"{"mesh": 0}"#, "{}"].map(|item| [item; 4000].join(","));
    let morphed = zeros
        .replace("3000000000", "3")
        .replace(r#"{"mesh": 0}"#, &nodes)
        .replace(r#""attributes""#, &format!(r#""targets": [{morphs}], "attributes""#));
    assert_refused(read("a.gltf", morphed), None, "far more data than it holds");
}
