//! Reading and editing by path, generated things included.

use glam::{Affine3A, Vec3};
use limelight_derive::Keyed;
use limelight_document::sections::{Moment, Shot};
use limelight_document::{Address, Document, Edit, EditError, Id, Object};
use limelight_world::{Aabb, Camera, Material};
use serde_json::Value;

use crate::{Bakes, Drawing, Generated, Ids, Item, Registry, Scene, ViewMode, World};

/// A frame this near a cut is on it, since times are rounded in files.
const SAME_MOMENT_S: f64 = 1e-6;

/// A document and what is derived from it. In the window the world may be a moment behind.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub registry: &'a Registry,
    pub document: &'a Document,
    pub world: &'a World,
    /// Where models are in their own animations.
    pub time_s: f64,
    pub bakes: Option<&'a Bakes>,
}

/// The fields of a JSON object.
pub fn object(value: Value) -> Object {
    if let Value::Object(object) = value { object } else { Object::new() }
}

impl<'a> Snapshot<'a> {
    /// At the start of the timeline.
    pub fn new(registry: &'a Registry, document: &'a Document, world: &'a World) -> Self {
        Self { registry, document, world, time_s: 0.0, bakes: None }
    }

    pub fn with_bakes(self, bakes: &'a Bakes) -> Self {
        Self { bakes: Some(bakes), ..self }
    }

    pub fn channel<T: std::any::Any>(self) -> Option<&'a T> {
        self.world.channels.get()
    }

    fn generated(self, path: &str) -> Option<Generated> {
        self.registry.collection(path)?.generated
    }

    pub fn ids(self, section: &str) -> Ids<'a> {
        match self.generated(section) {
            Some(generated) => (generated.ids)(self.world),
            None => Box::new(self.document.entries(section).map(|(id, _)| id)),
        }
    }

    /// The generated thing at `section/id`. Its override is laid on top, since that may be newer.
    pub fn item(self, path: &str) -> Option<Item> {
        let (section, id) = path.split_once('/')?;
        let mut item = (self.generated(section)?.item)(self, id)?;
        let visible = |name: &str| {
            self.document
                .schema()
                .section(section)
                .and_then(|kind| kind.field(name))
                .is_some_and(|f| !f.hidden)
        };
        let record =
            self.document.entry(section, id).map(|entry| entry.to_object()).unwrap_or_default();
        for (name, value) in record.into_iter().filter(|(name, _)| visible(name)) {
            match (item.values.get_mut(&name), value) {
                (Some(Value::Object(under)), Value::Object(over)) => under.extend(over),
                (_, value) => drop(item.values.insert(name, value)),
            }
        }
        Some(item)
    }

    pub fn get(self, path: &str) -> Result<Value, EditError> {
        if self.generated(path).is_none() && self.registry.details(path).is_none() {
            return self.document.get(path);
        }
        let parts: Vec<&str> = path.trim_matches('/').split('/').collect();
        let values = |id: &str| {
            self.item(&format!("{}/{id}", parts[0])).map(|item| Value::Object(item.values))
        };
        let Some(id) = parts.get(1) else {
            return Ok(self
                .ids(parts[0])
                .filter_map(|id| Some((id.to_string(), values(id)?)))
                .collect());
        };
        let own = match self.registry.details(path) {
            Some(details) => (details.values)(self, id).map(Value::Object),
            None => values(id),
        };
        let found = own.and_then(|values| {
            let pointer: String = parts[2..].iter().map(|part| format!("/{part}")).collect();
            values.pointer(&pointer).cloned()
        });
        match found {
            Some(value) => Ok(value),
            None if self.document.entry(parts[0], id).is_some() => self.document.get(path),
            None => Err(not_found(path, parts[0])),
        }
    }

    /// As [`Self::get`], for showing a record: hidden fields that may be large are empty.
    pub fn glance(self, path: &str) -> Result<Value, EditError> {
        let (section, id) = path.split_once('/').unwrap_or((path, ""));
        let entry = self.document.entry(section, id).filter(|_| self.generated(path).is_none());
        entry.map_or_else(|| self.get(path), |entry| Ok(entry.to_brief_object().into()))
    }

    /// Where a thing is, for framing it.
    pub fn bounds(self, path: &str) -> Option<Aabb> {
        let around = || {
            let position = self.vector(&format!("{path}/position"))?;
            Some(Aabb::around(self.world_from_parent(path).transform_point3(position), 2.0))
        };
        let known = self.registry.boxes.iter().find_map(|find| find(self, path));
        known
            .or_else(|| self.item(path).map(|item| item.bounds))
            .or_else(around)
            .filter(|bounds| !bounds.is_empty())
    }

    /// Whether a parent hides a thing, and whether one locks it.
    pub fn inherited(self, path: &str) -> [bool; 2] {
        self.registry.inherited.iter().find_map(|find| find(self, path)).unwrap_or_default()
    }

    /// The frame that a thing's position is in.
    pub fn world_from_parent(self, path: &str) -> Affine3A {
        self.registry.parent_frames.iter().find_map(|find| find(self, path)).unwrap_or_default()
    }

    pub fn vector(self, path: &str) -> Option<Vec3> {
        serde_json::from_value(self.get(path).ok()?).ok()
    }

    /// Applies edits, all or none. One to a generated thing writes its override.
    pub fn apply(self, edits: &[Edit]) -> Result<Document, EditError> {
        edits.iter().try_fold(self.document.clone(), |document, edit| {
            Snapshot { document: &document, ..self }.apply_one(edit)
        })
    }

    fn apply_one(self, edit: &Edit) -> Result<Document, EditError> {
        let document = self.document;
        let (Edit::Set { path, .. } | Edit::Unset { path }) = edit else {
            return document.apply([edit]);
        };
        let Some(generated) = self.generated(path) else { return document.apply([edit]) };
        if self
            .registry
            .collection(path)
            .is_some_and(|list| document.schema().section(list.section).is_none())
        {
            return Err(EditError::new(
                path,
                "this is worked out from the sources and the models; edit those",
            ));
        }
        let Address { section, id: Some(id), field, component, .. } =
            document.schema().locate(path)?
        else {
            return document.apply([edit]);
        };
        let record_path = section.path(&id);
        let exists = document.entry(section.name, &id).is_some();
        let mut steps = Vec::new();
        match (edit, field) {
            (_, Some(field)) if field.hidden && exists => return document.apply([edit]),
            (Edit::Unset { .. }, None) if exists => return document.apply([edit]),
            (Edit::Unset { .. }, _) if !exists => {
                return self.get(&record_path).map(|_| document.clone());
            }
            (_, Some(field)) => {
                if !exists {
                    self.get(&record_path)?;
                    steps.push(Edit::set(&record_path, Object::new()));
                }
                if component.is_some() {
                    let whole = format!("{record_path}/{}", field.name);
                    steps.push(Edit::set(&whole, self.get(&whole)?));
                }
            }
            (_, None) => {}
        }
        let edited = document.apply(steps.iter().chain([edit]))?;
        let mut record = object(edited.get(&record_path)?);
        let is_known = (generated.anchor)(self, &id, &mut record);
        let is_blank = section
            .fields
            .iter()
            .all(|f| f.hidden || *record.get(&f.name).unwrap_or(&Value::Null) == f.default)
            && record.keys().all(|name| section.field(name).is_some());
        if is_known && !is_blank {
            edited.apply([&Edit::set(record_path, record)])
        } else if is_blank && self.get(&record_path).is_ok() {
            edited.apply([&Edit::unset(record_path)])
        } else {
            Err(not_found(path, section.name))
        }
    }

    /// The picture through a camera. The document should be the animated one.
    pub fn scene(self, camera: Camera) -> Scene {
        self.scene_in(camera, ViewMode::Lit)
    }

    /// The same in any view mode, with what only that mode shows.
    pub fn scene_in(self, camera: Camera, mode: ViewMode) -> Scene {
        let mut scene = Scene { mode, ..Scene::new(camera) };
        for drawing in self.world.channels.all::<Drawing>() {
            match drawing {
                Drawing::Whole(batches) => scene.batches.extend_from_slice(batches),
                Drawing::Tiles(tiles) => {
                    tiles.values().for_each(|batches| scene.batches.extend_from_slice(batches))
                }
            }
        }
        scene.batches.retain(|batch| !batch.bounds.is_empty());
        self.registry.painters.iter().for_each(|paint| paint(self, &mut scene));
        scene
    }

    /// A material of the library, with the artist's changes.
    pub fn retouched(self, base: &Keyed<Material>) -> Keyed<Material> {
        self.registry
            .retouchers
            .iter()
            .find_map(|own| own(self, base))
            .unwrap_or_else(|| base.clone())
    }

    /// One of the project's cameras.
    pub fn camera(self, id: &str) -> Option<Camera> {
        self.registry.cameras.iter().find_map(|find| find(self, id))
    }

    /// The camera on air, or else a view of everything.
    pub fn opening_camera(self, aspect: f32) -> Camera {
        let overview = || {
            let all = self.world.bounds();
            if all.is_empty() {
                return Camera::looking(Vec3::new(0.0, 5.0, 16.0), Vec3::Y);
            }
            // The corners of a city's or a course's bounds are mostly empty.
            let is_land = all.size().y < all.size().length() / 50.0;
            let (share, eye) = if is_land {
                (0.8, Vec3::new(4.0, 17.0, 17.0))
            } else {
                (1.0, Vec3::new(9.0, 8.0, 17.0))
            };
            let core = Aabb::of([all.min, all.max].map(|corner| all.center().lerp(corner, share)));
            Camera::looking(eye, Vec3::ZERO).framing(core, aspect)
        };
        self.camera_on_air().and_then(|id| self.camera(&id)).unwrap_or_else(overview)
    }

    /// The shots in order, with their times in seconds. Those of missing cameras are passed over.
    pub fn shots(self) -> Vec<(f64, &'a Id, &'a Shot)> {
        let mut shots = Shot::in_order(self.document);
        shots.retain(|(.., shot)| self.document.entry("cameras", &shot.camera).is_some());
        shots
    }

    /// The shot at the snapshot's time, and its start in seconds.
    pub fn shot(self) -> Option<(f64, &'a Id, &'a Shot)> {
        let shots = self.shots();
        let begun = shots.partition_point(|(start_s, ..)| *start_s <= self.time_s + SAME_MOMENT_S);
        shots.get(begun.saturating_sub(1)).copied()
    }

    /// That shot's camera, or without shots the main one.
    pub fn camera_on_air(self) -> Option<Id> {
        self.shot().map(|(.., shot)| shot.camera.as_str().into()).or_else(|| self.main_camera())
    }

    /// The camera called `main`, or else the first.
    pub fn main_camera(self) -> Option<Id> {
        self.ids("cameras").min_by_key(|id| ***id != *"main").cloned()
    }
}

fn not_found(path: &str, section: &str) -> EditError {
    EditError::new(path, format!("there is no such thing; `get {section}` lists what there is"))
}
