//! Tells bark from leaves, and finds a part's texture files, by their names and their alpha.

use limelight_world::Texture;

const LEAF_WORDS: [&str; 8] =
    ["leaf", "leaves", "foliage", "needle", "frond", "petal", "flower", "blossom"];
const BARK_WORDS: [&str; 5] = ["bark", "trunk", "wood", "stem", "stalk"];
/// Only so many texels are looked at for alpha.
const MOST_PROBED: usize = 2048;

/// Whether a name says leaves or bark. `branch` and `twig` say neither, since sprigs are called that too.
pub fn is_leaf_name(name: &str) -> Option<bool> {
    let name = name.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    has(&LEAF_WORDS).then_some(true).or(has(&BARK_WORDS).then_some(false))
}

/// Whether a twentieth of it or more is cut away.
pub fn has_cut_outs(texture: &Texture) -> bool {
    let texels = texture.bytes();
    let probed = texels.iter().step_by((texels.len() / MOST_PROBED) | 1);
    probed.clone().filter(|own| own[3] < 128).count() * 20 > probed.len()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Diffuse,
    Normal,
    Opacity,
    Srs,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Diffuse, Self::Normal, Self::Opacity, Self::Srs];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Diffuse => {
                &["diffuse", "diff", "albedo", "basecolor", "color", "colour", "col", "d"]
            }
            Self::Normal => &["normal", "normalgl", "normals", "norm", "nrm", "nor", "n"],
            Self::Opacity => &["opacity", "alpha", "mask", "cutout"],
            Self::Srs => &["srs"],
        }
    }
}

/// Maps that are none of the four, and must not be taken for a plain colour map.
const OTHER_WORDS: [&str; 12] = [
    "roughness",
    "rough",
    "gloss",
    "specular",
    "spec",
    "ao",
    "height",
    "bump",
    "displacement",
    "metallic",
    "translucency",
    "normaldx",
];

/// The words of a file's name that say what it shows, run together, and what kind of map it is.
fn parse(path: &str) -> (String, Option<Role>) {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    let stem = name.rsplit_once('.').map_or(&*name, |own| own.0);
    let words: Vec<&str> = stem.split(|own: char| !own.is_alphanumeric()).collect();
    let role = |word: &str| Role::ALL.into_iter().find(|own| own.words().contains(&word));
    match words.iter().rposition(|own| role(own).is_some() || OTHER_WORDS.contains(own)) {
        Some(at) => (words[..at].concat().trim_end_matches("base").into(), role(words[at])),
        None => (words.concat(), Some(Role::Diffuse)),
    }
}

/// What is known of a part.
pub struct Clues<'a> {
    pub name: &'a str,
    pub is_leaf: Option<bool>,
    /// With one, only files of the same name will do.
    pub diffuse: Option<&'a str>,
}

/// The likeliest of some files: one named like the colour map, like the part, or for its kind.
pub fn texture<'a>(
    files: impl Iterator<Item = &'a str>,
    role: Role,
    clues: &Clues,
) -> Option<&'a str> {
    let name: String =
        clues.name.to_lowercase().chars().filter(|own| own.is_alphanumeric()).collect();
    let twin = clues.diffuse.map(|own| parse(own).0);
    let rank = |file: &'a str| {
        let (subject, own) = parse(file);
        let tests = match &twin {
            Some(twin) => [subject == *twin, false, false],
            None => [
                subject == name,
                name.len() > 2 && subject.contains(&name),
                clues.is_leaf.is_some() && is_leaf_name(&subject) == clues.is_leaf,
            ],
        };
        let rank = tests.iter().position(|&own| own).filter(|_| own == Some(role))?;
        let shared = clues
            .diffuse
            .map_or(0, |own| own.bytes().zip(file.bytes()).take_while(|(a, b)| a == b).count());
        Some((rank, std::cmp::Reverse(shared), file))
    };
    files.filter_map(rank).min().map(|own| own.2)
}
