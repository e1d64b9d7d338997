//! The GeoKey directory of GeoTIFF, which LAS also uses. The numbers are those of its specification.

use super::{Frame, Spelled, US_FOOT_M, known_code};

const DOUBLES_TAG: u16 = 34736;
const MODEL: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const SEMI_MAJOR_AXIS: u16 = 2057;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_CRS: u16 = 3072;
const METHOD: u16 = 3075;
const PLAN_UNIT: u16 = 3076;
const PLAN_UNIT_SIZE: u16 = 3077;
const VERTICAL_CRS: u16 = 4096;
const HEIGHT_UNIT: u16 = 4099;
const PARAMETERS: [(&str, &[u16]); 7] = [
    ("lat_0", &[3081, 3085, 3089]),
    ("lon_0", &[3080, 3084, 3088]),
    ("lat_1", &[3078]),
    ("lat_2", &[3079]),
    ("k", &[3092]),
    ("x_0", &[3082, 3086]),
    ("y_0", &[3083, 3087]),
];

#[derive(Default)]
pub struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
}

impl GeoKeys {
    fn get(&self, key: u16) -> Option<f64> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        match *entries.find(|own| own[0] == key)? {
            [_, 0, _, value] => Some(value.into()),
            [_, DOUBLES_TAG, _, index] => self.doubles.get(usize::from(index)).copied(),
            _ => None,
        }
    }

    /// Whether a raster's coordinates are those of its samples, not of their pixels' corners.
    pub fn is_point(&self) -> bool {
        self.get(RASTER_TYPE) == Some(2.0)
    }

    fn unit_m(&self, key: u16) -> Option<f64> {
        match self.get(key)? as u16 {
            9001 => Some(1.0),
            // The last two are the vertical systems of NAVD88 in each kind of foot.
            9002 | 8228 => Some(0.3048),
            9003 | 6360 => Some(US_FOOT_M),
            _ => None,
        }
    }

    pub fn frame(&self) -> Frame {
        let plan_m = self.unit_m(PLAN_UNIT).or(self.get(PLAN_UNIT_SIZE));
        let plan_m = plan_m.filter(|own| own.is_normal() && *own > 0.0);
        let is_projected =
            self.get(MODEL).map_or(self.get(PROJECTED_CRS).is_some(), |own| own == 1.0);
        let code = self.get(if is_projected { PROJECTED_CRS } else { GEOGRAPHIC_CRS });
        Frame {
            crs: code.and_then(known_code).or_else(|| self.spelled(plan_m.unwrap_or(1.0))?.crs()),
            plan_m,
            height_m: self.unit_m(HEIGHT_UNIT).or(self.unit_m(VERTICAL_CRS)),
        }
    }

    fn spelled(&self, unit_m: f64) -> Option<Spelled> {
        let method = match self.get(METHOD)? as u16 {
            1 => "tmerc",
            8 => "lcc",
            11 => "aea",
            _ => return None,
        };
        let value =
            |(name, keys): (_, &[u16])| Some((name, keys.iter().find_map(|&key| self.get(key))?));
        Some(Spelled {
            method,
            parameters: PARAMETERS.into_iter().filter_map(value).collect(),
            ellipsoid: self.get(SEMI_MAJOR_AXIS).zip(self.get(INVERSE_FLATTENING)),
            unit_m,
        })
    }
}
