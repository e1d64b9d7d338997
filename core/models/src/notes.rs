use std::cell::RefCell;

/// Sentences can quote the file, so a file could otherwise make any number of them.
const MOST_KINDS: usize = 100;

/// What was left out or approximated, counted by kind.
#[derive(Default)]
pub struct Notes(RefCell<Vec<(String, Option<usize>)>>);

impl Notes {
    /// The sentence follows the total, and has both forms: `"[camera is|cameras are] not read."`
    pub fn count(&self, count: usize, sentence: &str) {
        if count > 0 {
            self.add(sentence, Some(count));
        }
    }

    pub fn one(&self, sentence: &str) {
        self.count(1, sentence);
    }

    /// For a sentence that needs no count.
    pub fn say(&self, sentence: &str) {
        self.add(sentence, None);
    }

    fn add(&self, sentence: &str, count: Option<usize>) {
        let mut kinds = self.0.borrow_mut();
        if let Some((_, total)) = kinds.iter_mut().find(|(known, _)| known == sentence) {
            *total = total.zip(count).map(|(total, count)| total.saturating_add(count));
        } else if kinds.len() < MOST_KINDS {
            kinds.push((sentence.into(), count));
        } else if kinds.len() == MOST_KINDS {
            kinds.push(("There are more notes than can be listed.".into(), None));
        }
    }

    pub fn into_sentences(self) -> Vec<String> {
        let counted = |sentence: &str, count: usize| {
            let (before, rest) = sentence.split_once('[')?;
            let (forms, after) = rest.split_once(']')?;
            let (one, many) = forms.split_once('|')?;
            Some(format!("{count} {before}{}{after}", if count == 1 { one } else { many }))
        };
        let kinds = self.0.into_inner().into_iter();
        kinds.map(|(text, count)| count.and_then(|n| counted(&text, n)).unwrap_or(text)).collect()
    }
}

// The kinds that several formats have.
pub const AMBIENT_LIGHT: &str = "ambient [light is|lights are] not read.";
pub const AREA_LIGHT: &str =
    "area [light is read as a simple light|lights are read as simple lights] with no size.";
pub const CURVE: &str = "[curve is|curves are] not read.";
pub const EXTRA_COLORS: &str =
    "extra [set of vertex colours is|sets of vertex colours are] not read.";
pub const EXTRA_UVS: &str = "extra [UV set is|UV sets are] not read.";
pub const HEIGHT_MAP: &str = "bump or displacement [map is|maps are] not read; use a normal map.";
pub const HIDDEN: &str = "hidden [object is|objects are] not drawn.";
pub const LINE: &str = "[line is|lines are] not read.";
pub const NURBS: &str = "NURBS [surface is|surfaces are] not read.";
pub const ORTHOGRAPHIC: &str = "orthographic [camera is|cameras are] not read.";
pub const OTHER_MAP: &str = "[map of another kind is|maps of other kinds are] not read.";
pub const OTHER_SCENE: &str = "other [scene is|scenes are] not read.";
pub const POINT: &str = "[point is|points are] not read.";
pub const SEPARATE_FINISH: &str = "separate roughness, gloss or metal [map is|maps are] not read.";
pub const SHARED_TILING: &str =
    "[map takes the tiling of its|maps take the tiling of their] material's first map.";
pub const SHEAR: &str = "[node has|nodes have] a shear, which is left out.";
pub const SUBDIVISION: &str =
    "subdivision [surface is drawn as its cage|surfaces are drawn as their cages].";
pub const UNDEFINED_MATERIAL: &str =
    "[material is|materials are] used but not defined, and drawn grey.";
pub const UNPLACED: &str = "[mesh is|meshes are] not in the scene, and not read.";
