//! The steps from a building's faces to its impostor.

use glam::Vec3;
use limelight_world::Aabb;
use serde::{Deserialize, Serialize};

use crate::charts::Charts;
use crate::outlines::{self, Facet, Kind};
use crate::soup::Soup;
use crate::{Faces, Shell, hidden, picture, relief, simplify};

/// These three are shares of the diagonal. The first keeps a small model's relief, whatever its
/// recipe says. To meet a budget, relief up to the second is given up before anything is bent.
const MOST_ASKED: f32 = 0.004;
const MOST_PRESSED: f32 = 0.012;
const DISTANT_PRESSED: f32 = 0.025;
/// The distant shell loses no relief deeper than this, and has this share of the budget.
const DISTANT_M: f32 = 1.0;
const DISTANT_SHARE: usize = 25;
const LEAST_DISTANT: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Recipe {
    /// In triangles, up to [`Self::MOST_TRIANGLES`].
    pub budget: usize,
    /// Shallower relief is left to the atlas.
    pub relief_m: f32,
    /// Whether faces that glow or mirror stay as polygons of their own, while the budget allows.
    pub keeps_panes: bool,
    pub is_grounded: bool,
    /// About how long its own unit is once it is placed.
    pub scale: f32,
}

impl Recipe {
    /// So that its corners can be numbered in 16 bits.
    pub const MOST_TRIANGLES: usize = 20_000;
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Impostor {
    /// For just beyond the full detail, and for far away.
    pub near: Shell,
    pub distant: Shell,
    pub(crate) charts: Charts,
    pub source_triangles: usize,
    /// About how far the near shell is from the source, in its own units.
    pub error: f32,
}

impl Impostor {
    /// Raise it when the same faces give another impostor, or other atlases.
    pub const VERSION: u32 = 1;

    pub fn new(source: &Faces, recipe: Recipe) -> Self {
        let (bounds, source_triangles) = (source.bounds, source.triangle_count);
        let (diagonal, weld_m) = (bounds.size().length(), Soup::weld_for(bounds));
        if !diagonal.is_normal() {
            return Self { source_triangles, ..Self::default() };
        }
        let faces =
            source.all.iter().map(|own| (own.corners, recipe.keeps_panes && source.shines(own)));
        let mut goal = Goal {
            bounds,
            is_grounded: recipe.is_grounded,
            budget: recipe.budget.min(Recipe::MOST_TRIANGLES),
            relief: (recipe.relief_m / recipe.scale).min(MOST_ASKED * diagonal),
        };
        let (near, error) = goal.reach(&Soup::new(weld_m, faces));
        goal.budget = (goal.budget / DISTANT_SHARE).max(LEAST_DISTANT).min(goal.budget);
        goal.relief = (DISTANT_M / recipe.scale).min(DISTANT_PRESSED * diagonal);
        let (distant, _) = goal.reach(&Soup::new(weld_m, solid(&near).map(|own| (own, false))));
        Self {
            charts: Charts::new(&near, bounds, goal.relief),
            near: Shell::new(&near, bounds),
            distant: Shell::new(&distant, bounds),
            source_triangles,
            error,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.near.bytes() + self.distant.bytes() + self.charts.bytes()
    }
}

struct Goal {
    bounds: Aabb,
    is_grounded: bool,
    budget: usize,
    relief: f32,
}

fn solid(facets: &[Facet]) -> impl Iterator<Item = [Vec3; 3]> {
    let solid = facets.iter().filter(|facet| facet.kind != Kind::Overlay);
    solid.flat_map(|facet| facet.triangles.iter().copied())
}

impl Goal {
    /// With the error.
    fn reach(&self, soup: &Soup) -> (Vec<Facet>, f32) {
        let diagonal = self.bounds.size().length();
        let cull = |facets: &mut Vec<Facet>| {
            hidden::remove(facets, self.bounds, soup.weld_m, self.is_grounded);
        };
        let (mut tried, mut depth) = (Vec::new(), self.relief);
        while tried.is_empty() || depth <= MOST_PRESSED * diagonal {
            let mut facets = outlines::facets(&relief::pressed(soup, depth));
            // Rays are the slow step, and seldom remove more than this.
            let is_culled = solid(&facets).count() <= 3 * self.budget;
            if is_culled {
                cull(&mut facets);
            }
            if solid(&facets).count() <= self.budget {
                if facets.iter().map(|own| own.triangles.len()).sum::<usize>() > self.budget {
                    facets.retain(|own| own.kind != Kind::Overlay);
                }
                return (facets, depth);
            }
            tried.truncate(1);
            tried.push((facets, is_culled, depth));
            depth = (2.0 * depth).max(MOST_ASKED * diagonal / 4.0);
        }
        let mut candidates = Vec::new();
        for (mut facets, is_culled, depth) in tried {
            if !is_culled {
                cull(&mut facets);
            }
            let left = Soup::new(soup.weld_m, solid(&facets).map(|own| (own, false)));
            let sewn = simplify::sewn(&left);
            candidates.extend([false, true].map(|prunes| {
                let (triangles, error) = simplify::within(&left.points, &sewn, self.budget, prunes);
                (triangles, error.max(depth))
            }));
        }
        let source: Vec<_> = soup.triangles.iter().map(|own| soup.corners(own)).collect();
        let judge = picture::ShapeJudge::new(&source, self.bounds);
        let best = candidates.into_iter().min_by_key(|(own, _)| judge.error(own).to_bits());
        let (triangles, error) = best.unwrap_or_default();
        let facet = |own: [Vec3; 3]| Facet {
            kind: Kind::Matt,
            normal: crate::soup::normal_of(own).normalize_or(Vec3::Y),
            triangles: vec![own],
        };
        (triangles.into_iter().map(facet).collect(), error)
    }
}
