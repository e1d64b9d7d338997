use glam::vec3;
use limelight_world::Beam;
use limelight_world::model::Image;

use super::*;

/// In decimetres with Z up. The floor has a geometric offset, which its child must not take.
pub const STAGE: &str = include_str!("fixtures/stage.fbx");

#[test]
fn units_axes_and_geometric_transforms_place_the_mesh() {
    let model = read("a.fbx", STAGE).unwrap();
    assert_eq!((model.metres_per_unit, model.notes.len()), (0.1, 0));
    assert_near(bounds(&model, "", 0.0).min, [1., 3., -1.]);
    assert_near(bounds(&model, "", 0.0).max, [3., 3., 0.]);
    assert_near(facing(&model), [0., 2., 0.]);
    assert_eq!(
        (&*model.materials[0].0, model.materials[0].1.color),
        ("Paint", vec3(0.5, 0.25, 0.))
    );
    assert_eq!(model.images, [Image::File("maps/dents.png".into())]);
}

#[test]
fn lines_may_end_in_a_bare_carriage_return() {
    assert_near(facing(&read("a.fbx", STAGE.replace('\n', "\r")).unwrap()), [0., 2., 0.]);
}

#[test]
fn cameras_look_along_the_files_x_and_lights_down_its_y() {
    let model = read("a.fbx", STAGE).unwrap();
    let (pose, (eye, camera)) = (model.pose(&[], 0.0), node(&model, "Eye"));
    assert_eq!(camera.fov_deg, Some(40.0));
    assert_near(pose.model_from_node[eye].translation, [0., 3., 0.]);
    assert_near(pose.model_from_node[eye].transform_vector3(Vec3::NEG_Z).normalize(), [1., 0., 0.]);
    let light = pose.lights().next().unwrap();
    assert_eq!(light.beam, Beam::Spot { inner_deg: 10.0, outer_deg: 25.0 });
    assert_near(light.direction, [0., 0., 1.]);
    assert_near(light.candela, [200., 100., 0.]);
}
