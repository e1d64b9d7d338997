//! The one forward pass, which draws a picture's light and a cube map's faces alike.

use limelight_world::{Batch, Dissolve};

use crate::frame::Frame;
use crate::quality::Budget;
use crate::surfaces::Surfaces;
use crate::transparency::back_to_front;
use crate::variant::{Purpose, Variant};
use crate::view::View;
use crate::wgsl::Switches;
use crate::{Gpu, Quality, Scene, ViewMode, frustum};

/// What all views of one moment share.
pub struct Forward {
    pub quality: Quality,
    pub variant: Variant,
    pub lighting: wgpu::BindGroup,
    pub reflections: wgpu::BindGroup,
    pub ground: Option<Batch>,
    pub balls: Option<Batch>,
    /// Metaballs, where they cannot be cast.
    pub spheres: Vec<Batch>,
}

/// For a scene's surfaces, given the switches that its light needs.
pub fn variant(gpu: &Gpu, scene: &Scene, budget: Budget, light: Switches) -> Variant {
    let is_foggy =
        scene.fog.density_per_m > 0.0 && scene.mode == ViewMode::Lit && !scene.camera.plan;
    let switches = light
        | Switches::FOG.when(is_foggy)
        | Switches::TILE_GRID.when(scene.tile_grid.is_some_and(|(size_m, _)| size_m > 0.0))
        | Switches::FOCUS_PLANE.when(scene.focus_plane.is_some_and(|camera| camera.lens.is_some()))
        | Switches::COARSE_DEPTH.when(gpu.is_gl())
        | Switches::MULTISAMPLED.when(budget.samples > 1);
    Variant {
        purpose: Purpose::Surface,
        switches,
        mode: scene.mode,
        shadow_taps: budget.shadow_taps,
        ..Variant::default()
    }
}

impl Forward {
    pub fn bind_light(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(2, &self.lighting, &[]);
        pass.set_bind_group(3, &self.reflections, &[]);
    }

    /// Draws what is solid, and the sky. Returns the transparent batches that are in view.
    pub fn draw<'a>(
        &'a self,
        pass: &mut wgpu::RenderPass,
        surfaces: &mut Surfaces,
        scene: &'a Scene,
        view: View,
        frame: &Frame,
    ) -> Vec<&'a Batch> {
        let Self { quality, variant, .. } = *self;
        surfaces.begin(pass, frame);
        self.bind_light(pass);
        let is_wireframe = scene.mode == ViewMode::Wireframe;
        let batches: Vec<_> =
            frustum::visible(scene, view).into_iter().chain(&self.spheres).collect();
        let (transparent, solid): (Vec<&Batch>, Vec<_>) =
            batches.iter().partition(|own| own.is_transparent());
        surfaces.draw(pass, variant.unlit(Purpose::Ball), quality, self.balls.as_ref().as_slice());
        let (whole, mut dissolving): (Vec<&Batch>, Vec<_>) =
            solid.into_iter().partition(|own: &&Batch| own.dissolve == Dissolve::WHOLE);
        surfaces.draw(pass, variant, quality, &whole);
        dissolving.sort_by_key(|own| own.dissolve);
        for alike in dissolving.chunk_by(|a, b| a.dissolve == b.dissolve) {
            surfaces.begin(pass, &frame.dissolving(alike[0].dissolve));
            let switches = variant.switches | Switches::DISSOLVES;
            surfaces.draw(pass, Variant { switches, ..variant }, quality, alike);
        }
        surfaces.draw(pass, variant, quality, self.ground.as_ref().as_slice());
        if is_wireframe {
            surfaces.draw(pass, variant.unlit(Purpose::Wire), quality, &batches);
        }
        surfaces.draw_sky(pass, variant);
        if is_wireframe { Vec::new() } else { transparent }
    }

    /// Blends transparent batches into the same pass, with no lists.
    pub fn draw_sorted(
        &self,
        pass: &mut wgpu::RenderPass,
        surfaces: &mut Surfaces,
        batches: &[&Batch],
        frame: &Frame,
    ) {
        let variant = Variant { purpose: Purpose::Sorted, ..self.variant };
        surfaces.draw_each(pass, variant, self.quality, &back_to_front(batches, frame.origin));
    }
}
