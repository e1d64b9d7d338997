//! FBX, binary or ASCII, through ufbx.

mod materials;
mod mesh;

use std::collections::HashMap;

use glam::{DQuat, DVec3, Vec3};
use limelight_curve::decode_text;
use limelight_world::model::Node;
use limelight_world::{Beam, Light};
use ufbx::{AllocatorOpts, CoordinateAxes, ErrorType, LightType, LoadOpts, ProjectionMode};

use crate::draft::Draft;
use crate::notes::{self, Notes};
use crate::{CUT_OFF, ModelError, Result, classic, error, limits};

const FREE_MEMORY: usize = 64 << 20;
/// Arrays are compressed, and ufbx widens their numbers.
const MEMORY_PER_BYTE: usize = 200;

/// Its maps go from ufbx's ids to the model's indices.
struct Reader<'a> {
    draft: &'a mut Draft,
    nodes: HashMap<u32, usize>,
    /// By the mesh, and the materials that a node gives it.
    meshes: HashMap<(u32, Vec<u32>), Vec<usize>>,
    materials: HashMap<u32, usize>,
}

pub fn read(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let scene = if bytes.starts_with(b"Kaydara FBX Binary") {
        load(bytes)?
    } else {
        let mut text = decode_text(bytes);
        // ufbx ends a comment only at a line feed.
        if !text.contains('\n') {
            text = text.replace('\r', "\n").into();
        }
        check_braces(&text)?;
        load(text.as_bytes())?
    };
    let to_y_up = rotation(scene.root_node.local_transform.rotation);
    let top = draft.add_root(scene.settings.unit_meters, to_y_up)?;
    if let Some(top) = top {
        // It differs from the unit by a sign if the file's axes are left-handed.
        draft.model.nodes[top].scale = vector(scene.root_node.local_transform.scale);
    }
    let mut reader =
        Reader { draft, nodes: HashMap::new(), meshes: HashMap::new(), materials: HashMap::new() };
    // ufbx sorts them by depth.
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        reader.node(node, top)?;
    }
    note_the_rest(&scene, &draft.notes);
    Ok(())
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let memory_limit = FREE_MEMORY + bytes.len() * MEMORY_PER_BYTE;
    let options = LoadOpts {
        temp_allocator: AllocatorOpts { memory_limit, ..Default::default() },
        result_allocator: AllocatorOpts { memory_limit, ..Default::default() },
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::DEPTH as u32,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        ignore_animation: true,
        use_blender_pbr_material: true,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        // ufbx compares its keywords by address, and a helper named `Geometry` would displace one.
        geometry_transform_helper_name: "Geometry offset".into(),
        scale_helper_name: "Scale helper".into(),
        space_conversion: ufbx::SpaceConversion::TransformRoot,
        target_unit_meters: 1.0,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_light_axes: CoordinateAxes::right_handed_y_up(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|fault| match fault.type_ {
        ErrorType::TruncatedFile => error(CUT_OFF),
        ErrorType::Unknown => error("the FBX data is damaged"),
        _ => error(format!("the FBX data cannot be read: {}", fault.description.to_lowercase())),
    })
}

/// ufbx gives no line for a text file that stops short, and may read it as far as it goes.
fn check_braces(text: &str) -> Result<()> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(';'));
    let unquoted = code.flat_map(|line| line.split('"').step_by(2)).flat_map(str::bytes);
    let depth: i64 = unquoted.map(|byte| i64::from(byte == b'{') - i64::from(byte == b'}')).sum();
    if depth > 0 {
        return Err(ModelError { line: Some(text.lines().count()), cause: CUT_OFF.into() });
    }
    Ok(())
}

impl Reader<'_> {
    fn node(&mut self, source: &ufbx::Node, top: Option<usize>) -> Result<()> {
        let parent = source.parent.as_ref().and_then(|it| self.nodes.get(&it.element.element_id));
        let mut node = Node {
            name: source.element.name.to_string(),
            parent: parent.copied().or(top),
            translation: vector(source.local_transform.translation),
            rotation: rotation(source.local_transform.rotation),
            scale: vector(source.local_transform.scale),
            ..Node::default()
        };
        let notes = &self.draft.notes;
        match &source.camera {
            Some(camera) if camera.projection_mode == ProjectionMode::Perspective => {
                node.fov_deg = Some(camera.field_of_view_deg.y as f32);
            }
            Some(_) => notes.one(notes::ORTHOGRAPHIC),
            None => {}
        }
        if source.visible {
            node.light = source.light.as_ref().map(|it| light(it, notes));
            if let Some(mesh) = &source.mesh {
                node.parts = self.mesh(mesh, &source.materials)?;
            }
        } else if source.mesh.is_some() || source.light.is_some() {
            notes.one(notes::HIDDEN);
        }
        self.nodes.insert(source.element.element_id, self.draft.add_node(node)?);
        Ok(())
    }
}

fn light(source: &ufbx::Light, notes: &Notes) -> Light {
    let beam = match source.type_ {
        LightType::Point => Beam::Point,
        LightType::Directional => Beam::Directional,
        LightType::Spot => Beam::Spot {
            inner_deg: source.inner_angle as f32 / 2.0,
            outer_deg: source.outer_angle as f32 / 2.0,
        },
        LightType::Area => {
            notes.one(notes::AREA_LIGHT);
            Beam::Lantern
        }
        LightType::Volume => {
            notes.one("volume [light is read as a point|lights are read as points].");
            Beam::Point
        }
    };
    let intensity = if source.cast_light { source.intensity as f32 } else { 0.0 };
    classic::light(beam, vector(source.color) * intensity)
}

fn note_the_rest(scene: &ufbx::Scene, notes: &Notes) {
    let is_keyed = |stack: &&ufbx::Ref<ufbx::AnimStack>| {
        stack.layers.iter().any(|it| !it.anim_values.is_empty())
    };
    let unplaced = scene.meshes.iter().filter(|mesh| mesh.element.instances.is_empty());
    let ambient = vector(scene.settings.ambient_color) != Vec3::ZERO;
    for (count, sentence) in [
        (scene.nurbs_curves.len() + scene.line_curves.len(), notes::CURVE),
        (scene.nurbs_surfaces.len(), notes::NURBS),
        (unplaced.count(), notes::UNPLACED),
        (ambient.into(), notes::AMBIENT_LIGHT),
        (
            scene.anim_stacks.iter().filter(is_keyed).count(),
            "[animation is|animations are] not read from FBX.",
        ),
        (scene.skin_deformers.len(), "[skin is|skins are] not read from FBX."),
        (scene.blend_channels.len(), "blend [shape is|shapes are] not read from FBX."),
        (scene.cache_deformers.len(), "geometry [cache is|caches are] not read."),
        (scene.constraints.len(), "[constraint is|constraints are] not read."),
        (scene.procedural_geometries.len(), "procedural [shape is|shapes are] not read."),
        (scene.lod_groups.len(), "level-of-detail [group has|groups have] every level drawn."),
    ] {
        notes.count(count, sentence);
    }
    for warning in &scene.metadata.warnings {
        notes.say(&format!("The file is faulty in part: {}.", warning.description.to_lowercase()));
    }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> glam::Quat {
    DQuat::from_xyzw(x, y, z, w).as_quat()
}
