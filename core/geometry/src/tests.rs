use glam::{DVec2, dvec2};

use crate::*;

fn ring(points: &[(f64, f64)]) -> Vec<DVec2> {
    points.iter().map(|&point| point.into()).collect()
}

fn square(radius: f64) -> Vec<DVec2> {
    Bounds::around(DVec2::ZERO, radius).corners().to_vec()
}

fn area(polygons: &[Polygon]) -> f64 {
    polygons.iter().map(Polygon::area).sum()
}

#[test]
fn north_is_ninety_degrees() {
    assert_eq!([DVec2::X, DVec2::NEG_Y, DVec2::NEG_X].map(plan_angle_deg), [0.0, 90.0, 180.0]);
    assert_eq!((turn_deg(350.0, 10.0), wrap_deg(-1e-20)), (20.0, 0.0));
}

#[test]
fn a_courtyard_is_outside() {
    let block = Polygon::new(vec![square(5.0), square(2.0)]);
    assert_eq!(block.area(), 84.0);
    assert!(!block.contains(DVec2::ZERO) && block.contains(block.interior_point()));
    assert!(block.is_within(DVec2::ZERO, 2.1) && !block.is_within(DVec2::ZERO, 1.9));
    assert_eq!(block.triangulate().len(), 8 * 3);
}

#[test]
fn a_bow_tie_keeps_both_lobes() {
    let (parts, crossed) =
        boolean::repair(vec![ring(&[(0.0, 0.0), (4.0, 4.0), (4.0, 0.0), (0.0, 4.0), (0.0, 0.0)])]);
    assert!(crossed && (area(&parts) - 8.0).abs() < 1e-6);
    assert!(!boolean::repair(vec![square(1.0), square(0.5)]).1);
}

#[test]
fn growing_adds_sides_and_a_circle_and_shrinks_holes() {
    let grown = boolean::grow(&[Polygon::new(vec![square(5.0), square(2.0)])], 1.0);
    assert!((area(&grown) - (100.0 + 40.0 + std::f64::consts::PI - 4.0)).abs() < 0.1);
}

#[test]
fn the_smallest_rectangle_of_a_turned_box_is_that_box() {
    for angle in [0.0, 17.0, 90.0, 141.0] {
        let made = Rectangle {
            center: dvec2(40.0, -7.0),
            axis: plan_direction(angle),
            length: 30.0,
            width: 8.0,
        };
        let found =
            Rectangle::smallest_around(made.corners().into_iter().chain([made.center])).unwrap();
        assert!(
            found.axis.perp_dot(made.axis).abs() < 1e-9
                && found.center.distance(made.center) < 1e-9
        );
        assert!((found.length - 30.0).abs() < 1e-9 && (found.width - 8.0).abs() < 1e-9);
    }
}

#[test]
fn the_smallest_rectangle_of_a_finely_drawn_ellipse_has_its_axes() {
    let (center, axis) = (dvec2(40.0, -7.0), plan_direction(17.0));
    let point = |step| plan_direction(f64::from(step) * 0.0036) * dvec2(200.0, 100.0);
    let ellipse = (0..100_000).map(|step| center + axis.rotate(point(step)));
    let found = Rectangle::smallest_around(ellipse).unwrap();
    assert!(found.axis.perp_dot(axis).abs() < 1e-3 && found.center.distance(center) < 1e-3);
    assert!((found.length - 400.0).abs() < 1e-3 && (found.width - 200.0).abs() < 1e-3);
}

#[test]
fn a_line_is_clipped_to_its_stretches_in_a_box() {
    let line = Polyline::new(ring(&[(-5.0, 0.0), (0.0, 0.0), (0.0, 9.0), (1.0, 9.0), (1.0, 0.0)]))
        .unwrap();
    let spans = line.spans_in(Bounds::around(DVec2::ZERO, 2.0));
    let spans: Vec<_> =
        spans.iter().map(|&(from, to)| (rounded(from, 6), rounded(to, 6))).collect();
    assert_eq!(spans, [(3.0, 7.0), (22.0, 24.0)]);
    assert_eq!(
        line.slice(3.0, 7.0).unwrap().points(),
        ring(&[(-2.0, 0.0), (0.0, 0.0), (0.0, 2.0)])
    );
}

#[test]
fn filling_takes_cell_centres_and_padding_adds_rings() {
    let raster = Raster { bounds: Bounds::around(DVec2::ZERO, 8.0), size: 16 };
    let mut cells = [0_u8; 256];
    let count = |cells: &[u8]| cells.iter().filter(|&&cell| cell == 7).count();
    raster.fill(&Polygon::new(vec![square(3.4), square(1.0)]), |span| cells[span].fill(7));
    assert_eq!(count(&cells), 36 - 4);
    raster.pad(&mut cells, 2);
    assert_eq!(count(&cells), 100);
}

#[test]
fn the_generator_gives_splitmix64s_published_first_number() {
    assert_eq!(Random::named("").bits(), 0xE220_A839_7B1D_CDAF);
}
