use limelight_world::model::Influence;

use crate::notes::Notes;

/// The four heaviest of a vertex's joints.
pub fn strongest(shares: &mut Vec<(u16, f32)>, notes: &Notes) -> Influence {
    shares.retain(|&(_, weight)| weight > 0.0 && weight.is_finite());
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    if shares.len() > 4 {
        notes.one(
            "[vertex has|vertices have] over four joints, of which the strongest four are used.",
        );
    }
    let kept: [_; 4] = std::array::from_fn(|rank| shares.get(rank).copied().unwrap_or_default());
    Influence { joints: kept.map(|share| share.0), weights: kept.map(|share| share.1) }
}

pub(super) fn normalised(influence: Influence, notes: &Notes) -> Influence {
    let total: f32 = influence.weights.iter().sum();
    if total.is_normal() {
        Influence { weights: influence.weights.map(|weight| weight / total), ..influence }
    } else {
        notes.one(
            "skinned [vertex has no weight, and follows|\
             vertices have no weight, and follow] the first joint.",
        );
        Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }
}
