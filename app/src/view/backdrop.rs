//! The painted scene, which is kept while only the camera moves, so that a frame of a flight costs
//! what is near and not what the project holds.

use limelight_api::{Cx, Scene, Snapshot, ViewMode};
use limelight_document::Document;
use limelight_world::Camera;

/// All that painters read: the document at the playhead and at rest, the world's serial, the time and the mode.
type Inputs = (Document, Document, u64, f64, ViewMode);

#[derive(Default)]
pub struct Backdrop(Option<(Inputs, Scene)>);

impl Backdrop {
    /// For a picture that is so many pixels high.
    pub fn scene(&mut self, cx: &Cx, camera: Camera, height: f32) -> Scene {
        let (now, at_rest, mode) =
            (cx.lit(cx.animated), cx.lit(cx.document()), cx.session.view_mode);
        let lit = Snapshot { document: &now, ..cx.snapshot };
        let inputs = (now.clone(), at_rest.clone(), lit.world.serial, lit.time_s, mode);
        // Painters also read bakes, which may come at any time, so a camera at rest always gets a new one.
        self.0.take_if(|(own, scene)| {
            scene.camera == camera || scene.follows_camera || *own != inputs
        });
        let (_, whole) = self.0.get_or_insert_with(|| {
            let mut scene = lit.scene_in(camera, mode);
            lit.add_cube_maps(&at_rest, &mut scene);
            (inputs, scene)
        });
        whole.camera = camera;
        let active = cx.session.selection.active().and_then(|path| path.split_once('/'));
        let mut scene =
            whole.within_reach(camera, height, |map| Some((map.name.0, &*map.name.1)) == active);
        lit.finish(&mut scene);
        scene
    }
}
