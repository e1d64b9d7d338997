//! The aerial image: importing it, and publishing where it lies.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2, dvec2};
use limelight_api::import::copy::{Copied, copy_alone};
use limelight_api::import::{Imported, Importer, Request, fault, projection};
use limelight_api::{Problem, Severity, World};
use limelight_derive::{Load, Pass};
use limelight_document::sections::{Geo, Project, SourceFile};
use limelight_document::storage::{Fault, FileError, read_file};
use limelight_document::{Document, Edit, Record};
use limelight_formats::{FormatError, aerial, crs};
use limelight_world::Texture;
use limelight_world::terrain::Aerial;

use crate::model::AerialSettings;

const FARTHEST_M: f64 = 100_000.0;

impl AerialSettings {
    fn at(&self, uv: DVec2) -> DVec2 {
        let [origin, right, bottom] = self.corners.map(DVec2::from);
        origin + (right - origin) * uv.x + (bottom - origin) * uv.y
    }

    /// It is fitted across the middle, as a projection bends it a little.
    fn world_from_uv(&self, geo: Option<&Geo>) -> Result<DAffine2, FormatError> {
        let projection = projection(&self.crs, self.units, geo)?;
        let fitted = || {
            let place = |u, v| projection.to_world(self.at(dvec2(u, v)));
            let (across, down) =
                (place(1.0, 0.5)? - place(0.0, 0.5)?, place(0.5, 1.0)? - place(0.5, 0.0)?);
            let middle = place(0.5, 0.5).filter(|own| own.length() < FARTHEST_M)?
                + dvec2(self.east, -self.north);
            (across.perp_dot(down) != 0.0)
                .then(|| DAffine2::from_cols(across, down, middle - (across + down) / 2.0))
        };
        fitted().ok_or_else(|| FormatError::new("it lies more than 100 km from the project's origin; give its CRS with --crs EPSG:n"))
    }
}

pub const IMPORTER: Importer = Importer { import, takes_from_folder: |_| false };

/// `photo.png` has `photo.pgw`, `photo.pngw` or `photo.wld`.
fn world_file(picture: &Path) -> Option<PathBuf> {
    let suffix = picture.extension()?.to_str()?.to_lowercase();
    let short = format!("{}{}w", suffix.chars().next()?, suffix.chars().last()?);
    let suffixes = [short, format!("{suffix}w"), "wld".into()].into_iter();
    suffixes
        .flat_map(|own| [own.to_uppercase(), own])
        .map(|own| picture.with_extension(own))
        .find(|own| own.is_file())
}

fn import(request: &Request) -> Option<Result<Imported, FileError>> {
    if request.options.kind.is_some() || !aerial::is_in_color(&request.bytes) {
        return None;
    }
    let embedded = aerial::geotiff_place(&request.bytes);
    let pixels = match world_file(request.file) {
        Some(file) => read_file(&file).and_then(|bytes| {
            aerial::read_world_file(&bytes).map_err(|error| fault(error).in_file(&file))
        }),
        None if embedded.is_none() && request.options.crs.is_some() => Err(Fault::new(
            "a picture needs a world file beside it, such as .pgw or .jgw, to be placed",
        )
        .in_file(request.file)),
        None => Ok(embedded.as_ref()?.0),
    };
    let stated = embedded.and_then(|(_, crs)| crs);
    Some(pixels.and_then(|pixels| {
        placed(request, pixels, stated).map_err(|error| fault(error).in_file(request.file))
    }))
}

fn placed(
    request: &Request,
    pixels: DAffine2,
    stated: Option<String>,
) -> Result<Imported, FormatError> {
    let [width, height] = aerial::read(&request.bytes)?.size;
    let Copied { id, mut edits, again, mut report } = copy_alone(request);
    let earlier =
        Some(request.document.settings::<AerialSettings>()).filter(|own| own.source == *id);
    let corners = [(0, 0), (width, 0), (0, height)]
        .map(|(x, y)| pixels.transform_point2(dvec2(x.into(), y.into())).to_array());
    let mut geo = request.document.settings::<Project>().geo;
    let given =
        request.options.crs.clone().or(stated).or(earlier.as_ref().map(|own| own.crs.clone()));
    let is_in_degrees = pixels.matrix2.x_axis.length() < 1e-3
        && pixels.translation.abs().cmple(dvec2(180.0, 90.0)).all();
    let guess = if is_in_degrees {
        crs::LONGITUDE_LATITUDE
    } else {
        geo.as_ref().map_or(crs::LOCAL, |own| &own.crs)
    };
    report.extend(given.is_none().then(|| format!("assumed: the CRS {guess}; --crs changes that")));
    let earlier = earlier.unwrap_or_default();
    let settings = AerialSettings {
        source: id.to_string(),
        crs: crs::clean_name(given.as_deref().unwrap_or(guess))?,
        units: request.options.units.unwrap_or(earlier.units),
        corners,
        ..earlier
    };
    if geo.is_none() && settings.crs != crs::LOCAL {
        let (crs, origin) = crs::world_around(&settings.crs, settings.at(DVec2::splat(0.5)))?;
        geo = Some(Geo { crs, origin: origin.into() });
    }
    let sides = settings.world_from_uv(geo.as_ref())?.matrix2;
    let (across_m, down_m) = (sides.x_axis.length(), sides.y_axis.length());
    report.insert(
        0,
        format!(
            "{id}: an aerial image of {width} x {height}, over {across_m:.0} x {down_m:.0} m{again}"
        ),
    );
    edits.extend([Edit::set("project/geo", geo), Edit::set(AerialSettings::SECTION, settings)]);
    Ok(Imported { path: format!("sources/{id}"), edits, report })
}

static DECODE: Load<SourceFile, Texture, String> = Load {
    name: "Reading the aerial image",
    version: 1,
    compute: |file| aerial::read(file.bytes()).map_err(|error| error.cause),
    crashed: |cause| cause,
    bytes: |texture| 4 * texture.size[0] as usize * texture.size[1] as usize,
    codec: None,
};

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let settings = document.settings::<AerialSettings>();
    let Some(file) = document.record::<SourceFile>(&settings.source).filter(|_| !settings.hidden)
    else {
        return;
    };
    let Some(texture) = pass.load(&DECODE, vec![file.clone()]).remove(0) else { return };
    let place = settings.world_from_uv(document.settings::<Project>().geo.as_ref());
    match texture.and_then(|texture| Ok((texture, place.map_err(|error| error.cause)?))) {
        Ok((texture, place)) => {
            world.channels.publish(Aerial { texture, uv_from_world: place.inverse() })
        }
        Err(cause) => {
            let problem =
                Problem::new(Severity::Warning, format!("The aerial image is not shown: {cause}"));
            world.problems.push(problem.about(format!("sources/{}", settings.source)));
        }
    }
}
