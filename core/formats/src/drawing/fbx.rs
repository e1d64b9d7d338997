//! The NURBS curves and lines of an FBX file, through ufbx.

use glam::DVec3;
use ufbx::{AllocatorOpts, CoordinateAxes, LoadOpts};

use super::flatten::{flatten, tolerance};
use super::{DEEPEST, from_above};
use crate::map_file::check_made_points;
use crate::{CUT_OFF, FormatError, MapFile};

const FREE_MEMORY: usize = 64 << 20;
const MEMORY_PER_BYTE: usize = 200;

pub fn is_fbx(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Kaydara FBX Binary") || bytes.starts_with(b"; FBX")
}

pub fn has_only_curves(bytes: &[u8]) -> bool {
    let has_curves = |scene: ufbx::SceneRoot| {
        scene.meshes.is_empty() && scene.nurbs_curves.len() + scene.line_curves.len() > 0
    };
    is_fbx(bytes) && load(bytes, true).is_ok_and(has_curves)
}

fn load(bytes: &[u8], ignore_geometry: bool) -> Result<ufbx::SceneRoot, FormatError> {
    let limited = || AllocatorOpts {
        memory_limit: FREE_MEMORY + bytes.len() * MEMORY_PER_BYTE,
        ..Default::default()
    };
    let options = LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: DEEPEST as u32,
        ignore_geometry,
        ignore_animation: true,
        ignore_embedded: true,
        target_axes: CoordinateAxes::right_handed_y_up(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|fault| {
        let is_cut = fault.type_ == ufbx::ErrorType::TruncatedFile;
        FormatError::new(if is_cut { CUT_OFF } else { "the FBX data is damaged" })
    })
}

pub fn read(bytes: &[u8]) -> Result<MapFile, FormatError> {
    let (scene, mut file) = (load(bytes, false)?, MapFile::local_drawing("FBX curves"));
    file.metres_per_unit =
        Some(scene.settings.unit_meters).filter(|&metres| metres > 0.0 && metres.is_finite());
    let mut made = 0;
    for curve in &scene.nurbs_curves {
        for node in &curve.element.instances {
            if !curve.basis.valid {
                file.tally.note("skipped: curve whose knots do not fit its points");
                continue;
            }
            let hull = curve
                .control_points
                .iter()
                .map(|own| place(node, ufbx::Vec3 { x: own.x, y: own.y, z: own.z }));
            let at = |t| place(node, ufbx::evaluate_nurbs_curve(curve, t).position);
            add(&mut file, &mut made, node, flatten(at, &curve.basis.spans, tolerance(hull)))?;
        }
    }
    for line in &scene.line_curves {
        for (node, run) in line
            .element
            .instances
            .iter()
            .flat_map(|node| line.segments.iter().map(move |run| (node, run)))
        {
            let indices = line
                .point_indices
                .iter()
                .skip(run.index_begin as usize)
                .take(run.num_indices as usize);
            let points = indices.filter_map(|&index| line.control_points.get(index as usize));
            add(&mut file, &mut made, node, points.map(|&point| place(node, point)).collect())?;
        }
    }
    scene.meshes.iter().for_each(|_| file.tally.note("skipped: mesh"));
    Ok(file)
}

fn place(node: &ufbx::Node, point: ufbx::Vec3) -> glam::DVec2 {
    let ufbx::Vec3 { x, y, z } = ufbx::transform_position(&node.geometry_to_world, point);
    from_above(DVec3::new(x, y, z))
}

/// `made` counts the points of every instance so far.
fn add(
    file: &mut MapFile,
    made: &mut usize,
    node: &ufbx::Node,
    points: Vec<glam::DVec2>,
) -> Result<(), FormatError> {
    *made += points.len().max(1);
    check_made_points(*made)?;
    let above = std::iter::successors(node.parent.as_deref(), |own| own.parent.as_deref());
    let mut groups: Vec<&str> =
        above.filter(|own| !own.is_root).map(|own| &*own.element.name).collect();
    groups.reverse();
    file.add_curve(&node.element.name, &groups, points);
    Ok(())
}
