//! The steps from a building's faces to its impostor.

use std::cmp::Reverse;

use glam::Vec3;
use limelight_world::Aabb;
use serde::{Deserialize, Serialize};

use crate::charts::Charts;
use crate::outlines::{self, Facet, Kind};
use crate::soup::{Soup, normal_of};
use crate::{Faces, Shell, hidden, picture, relief, simplify};

/// These three are shares of the diagonal. The first keeps a small model's relief, whatever its
/// recipe says. To meet a budget, relief up to the second is given up before anything is bent.
const MOST_ASKED: f32 = 0.004;
const MOST_PRESSED: f32 = 0.012;
const DISTANT_PRESSED: f32 = 0.025;
/// Failing that, it is pressed this far too, wherever that leaves at most the second share of the triangles.
const MOST_TRIED: f32 = 0.05;
const WORTH_TRYING: f32 = 0.9;
/// The distant shell loses no relief deeper than this, and has this share of the budget.
const DISTANT_M: f32 = 0.5;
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
        let charts = Charts::new(&near, bounds, goal.relief);
        let [near, distant] =
            [near, distant].map(|own| Shell::new(&own, &charts.assign(&own, bounds), bounds));
        Self { near, distant, charts, source_triangles, error }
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

/// The facets that give the most area for their triangles, and the width of the widest that is left out.
fn largest(mut facets: Vec<Facet>, budget: usize) -> (Vec<[Vec3; 3]>, f32) {
    facets.retain(|own| own.kind != Kind::Overlay);
    facets.sort_by_cached_key(|own| Reverse((own.area() / own.triangles.len() as f32).to_bits()));
    let (mut kept, mut error) = (Vec::new(), 0_f32);
    for facet in facets {
        if kept.len() + facet.triangles.len() <= budget {
            kept.extend(facet.triangles);
        } else {
            error = error.max(facet.area() / Aabb::of(facet.triangles.concat()).size().length());
        }
    }
    (kept, error)
}

impl Goal {
    fn cull(&self, mut facets: Vec<Facet>, soup: &Soup) -> Vec<Facet> {
        hidden::remove(&mut facets, self.bounds, soup.weld_m, self.is_grounded);
        facets
    }

    /// With the error.
    fn reach(&self, soup: &Soup) -> (Vec<Facet>, f32) {
        let diagonal = self.bounds.size().length();
        let (mut tried, mut depth) = (Vec::<(Vec<Facet>, usize, f32)>::new(), self.relief);
        while tried.is_empty() || depth <= MOST_TRIED * diagonal {
            let mut facets = outlines::facets(&relief::pressed(soup, depth));
            let count = solid(&facets).count();
            let is_harmless = tried.is_empty() || depth <= MOST_PRESSED * diagonal;
            // Rays are the slow step, and seldom remove more than this.
            if is_harmless && count <= 3 * self.budget {
                facets = self.cull(facets, soup);
                if solid(&facets).count() <= self.budget {
                    if facets.iter().map(|own| own.triangles.len()).sum::<usize>() > self.budget {
                        facets.retain(|own| own.kind != Kind::Overlay);
                    }
                    return (facets, depth);
                }
            }
            if tried.last().is_none_or(|last| (count as f32) < WORTH_TRYING * last.1 as f32) {
                tried.push((facets, count, depth));
            }
            depth = (2.0 * depth).max(MOST_ASKED * diagonal / 4.0);
        }
        let ways = tried.into_iter().flat_map(|(facets, _, depth)| {
            let facets = self.cull(facets, soup);
            let left = Soup::new(soup.weld_m, solid(&facets).map(|own| (own, false)));
            let mut ways = simplify::within(&left.points, &simplify::sewn(&left), self.budget);
            ways.push(largest(facets, self.budget));
            ways.into_iter().map(move |(triangles, error)| (triangles, error.max(depth)))
        });
        let source: Vec<_> = soup.triangles.iter().map(|own| soup.corners(own)).collect();
        let judge = picture::ShapeJudge::new(&source, self.bounds);
        let best = ways.min_by_key(|(own, _)| judge.error(own).to_bits());
        let (triangles, error) = best.unwrap_or_default();
        let facet = |own: [Vec3; 3]| Facet {
            kind: Kind::Matt,
            normal: normal_of(own).normalize_or(Vec3::Y),
            triangles: vec![own],
        };
        (triangles.into_iter().map(facet).collect(), error)
    }
}
