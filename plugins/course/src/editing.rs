//! An outline's points as they stand, and the edit that changes them.

use glam::DVec2;
use limelight_api::{Cx, Snapshot};
use limelight_document::{Edit, Record};

use crate::items::shapes;
use crate::model::{OutlineOverride, Role};

/// The stem of the ids of outlines that no source has.
pub fn stem(role: Role) -> String {
    format!("drawn-{}", role.name().replace('_', "-"))
}

pub struct Editable {
    pub id: String,
    pub role: Role,
    pub curves: Vec<Vec<DVec2>>,
    pub is_closed: bool,
    /// What a piece of it starts from.
    pub likeness: OutlineOverride,
    record: OutlineOverride,
}

impl Editable {
    /// The document comes first, since the world may be a moment behind a drag.
    pub fn of(snapshot: Snapshot, id: &str) -> Option<Self> {
        let record = snapshot.document.record::<OutlineOverride>(id).cloned().unwrap_or_default();
        let shape = shapes(snapshot).and_then(|shapes| shapes.find(id));
        let role = record
            .surface
            .or_else(|| shape?.role)
            .filter(|&role| role != Role::Ignored && !record.removed)?;
        let curves = record.curves().or_else(|| Some(shape?.curves()))?;
        let width = record.width.filter(|_| record.points.is_some()).or_else(|| shape?.width_m);
        let hole = record.hole.or_else(|| shape?.hole);
        let likeness =
            OutlineOverride { surface: Some(role), hole, width, ..OutlineOverride::default() };
        Some(Self {
            id: id.into(),
            role,
            curves,
            is_closed: !role.is_line(width),
            likeness,
            record,
        })
    }

    /// The only selected one.
    pub fn selected(cx: &Cx) -> Option<Self> {
        match &selected_ids(cx)[..] {
            [id] => Self::of(cx.snapshot, id),
            _ => None,
        }
    }

    pub fn edit(&self) -> Edit {
        let record = OutlineOverride { width: self.likeness.width, ..self.record.clone() };
        Edit::set(OutlineOverride::path(&self.id), record.with_curves(&self.curves))
    }
}

/// A hole stands for its line.
pub fn selected_ids(cx: &Cx) -> Vec<String> {
    let ids = cx
        .session
        .selection
        .iter()
        .filter_map(|path| path.strip_prefix("outlines/").or(path.strip_prefix("holes/")));
    ids.map(String::from).collect()
}
