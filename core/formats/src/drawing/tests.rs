use std::f64::consts::PI;

use glam::{DVec2, dvec2};
use limelight_geometry::{Bounds, Polygon};
use limelight_world::map::{Feature, Geometry};

use crate::MapFile;
use crate::crs::Projection;
use crate::mutation::mutants;

fn features(text: &str) -> Vec<Feature> {
    MapFile::read(text.as_bytes()).unwrap().into_map(&Projection::local(1.0)).unwrap().0.features
}

#[track_caller]
fn assert_area(feature: &Feature, area: f64, centroid: DVec2) {
    let Geometry::Areas(polygons) = &feature.geometry else { panic!("{feature:?}") };
    let found = (polygons.iter().map(Polygon::area).sum::<f64>(), Polygon::centroid(polygons));
    assert!((found.0 / area - 1.0).abs() < 2e-3 && found.1.distance(centroid) < 0.01, "{found:?}");
}

fn line(feature: &Feature) -> &[DVec2] {
    let Geometry::Lines(lines) = &feature.geometry else { panic!("{feature:?}") };
    lines[0].points()
}

const SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="i" width="40cm" height="20cm" viewBox="0 0 200 100">
<style>.sand { fill: #E5E5AA }</style><defs><rect id="pad" width="2" height="1"/></defs>
<g i:label="Hole07" transform="translate(100 50)" fill="#43e561">
<circle id="circle12" class="sand" cx="10" cy="-5" r="4"/>
<path id="path3" i:label="Pond" style="fill:rgb(0,0,192);fill-rule:evenodd" d="m0 0h10v10h-10z M4 4h2v2h-2z"/>
<path id="solid" d="m0 0h10v10h-10z M4 4h2v2h-2z"/>
<path id="arch" transform="rotate(90)" d="M0 0 Q3 6 6 0Z"/>
<path id="wall" fill="none" stroke="red" d="M0 0 5 0"/><use href="#pad" x="3"/>
<g style="display:none"><rect width="9" height="9"/></g></g></svg>"##;

#[test]
fn svg_shapes_take_their_page_transforms_and_styles() {
    let all = features(SVG);
    assert_eq!(all.len(), 6);
    assert_area(&all[0], PI * 64.0, dvec2(20.0, -10.0));
    assert_area(&all[1], 384.0, dvec2(10.0, 10.0));
    assert_area(&all[2], 400.0, dvec2(10.0, 10.0));
    // A parabola fills two thirds of its box, and its centroid is two fifths of the way up.
    assert_area(&all[3], 48.0, dvec2(-2.4, 6.0));
    assert!(line(&all[4])[1].distance(dvec2(10.0, 0.0)) < 1e-9);
    assert_area(&all[5], 8.0, dvec2(8.0, 1.0));
    let labels = |index: usize| ["name", "group", "color"].map(|key| all[index].tags.get(key));
    assert_eq!(labels(0), [None, Some("Hole07"), Some("#e5e5aa")]);
    assert_eq!(labels(1), [Some("Pond"), Some("Hole07"), Some("#0000c0")]);
    assert_eq!([labels(2)[2], labels(4)[2]], [Some("#43e561"), Some("#ff0000")]);
}

const MAYA: &str = r#"//Maya ASCII 2024 scene
currentUnit -l meter -a degree -t film;
createNode transform -n "ponds";
	setAttr ".t" -type "double3" 100 5 0 ;
	setAttr ".ry" 90;
	setAttr ".rp" -type "double3" 10 0 0 ;
createNode transform -n "a" -p "ponds";
	setAttr ".s" -type "double3" 2 1 1 ;
createNode transform -n "a";
	setAttr ".notes" -type "string" "a \"; b";
createNode nurbsCurve -n "aShape" -p "|ponds|a";
	setAttr ".cc" -type "nurbsCurve" 2 4 2 no 3
		7 -1 0 1 2 3 4 5
		6 1 0 1  -1 0 1  -1 0 -1  1 0 -1  1 0 1  -1 0 1 ;
createNode nurbsCurve -n "arc" -p "|a";
	setAttr ".cc" -type "nurbsCurve" 2 1 0 yes 3 4 0 0 1 1
		3 5 0 0 1  5 0 5 0.7071067811865476  0 0 5 1;
"#;

#[test]
fn maya_curves_are_evaluated_under_their_groups() {
    let all = features(MAYA);
    // A quadratic on a square's corners: the square of its midpoints, and four parabolic arches.
    assert_area(&all[0], 2.0 * (2.0 + 4.0 / 3.0), dvec2(110.0, 10.0));
    let Geometry::Areas(pond) = &all[0].geometry else { unreachable!() };
    assert!(pond[0].bounds().size().distance(dvec2(2.0, 4.0)) < 1e-6);
    assert_eq!([all[0].tags.get("group"), all[1].tags.get("group")], [Some("ponds"), None]);
    let arc = line(&all[1]);
    assert!(arc.len() > 8 && arc.iter().all(|point| (point.length() - 5.0).abs() < 1e-9));
    assert_eq!(Bounds::of(arc.iter().copied()).max, dvec2(5.0, 5.0));
}

const KML: &str = r#"<kml xmlns="http://www.opengis.net/kml/2.2"><Document>
<Style id="s"><PolyStyle><color>7f61e543</color></PolyStyle></Style>
<StyleMap id="m"><Pair><styleUrl>#s</styleUrl></Pair></StyleMap>
<Folder><name>Hole 2</name><Placemark><name><![CDATA[A & B]]></name><styleUrl>#m</styleUrl>
<ExtendedData><Data name="par"> <value>4</value></Data></ExtendedData><MultiGeometry><Polygon>
<innerBoundaryIs><LinearRing><coordinates>1,1 3,1 3,3 1,3 1,1</coordinates></LinearRing></innerBoundaryIs>
<outerBoundaryIs><LinearRing><coordinates>0,0,9 4, 0, 9 4,4,9 0,4,9</coordinates></LinearRing></outerBoundaryIs>
</Polygon><Point><coordinates>2,2</coordinates></Point></MultiGeometry></Placemark></Folder></Document></kml>"#;

#[test]
fn a_placemark_has_its_islands_folder_data_and_shared_colour() {
    let [placemark] = &features(KML)[..] else { panic!() };
    assert_area(placemark, 12.0, dvec2(2.0, -2.0));
    let tags = ["name", "group", "par", "color"].map(|key| placemark.tags.get(key).unwrap());
    assert_eq!(tags, ["A & B", "Hole 2", "4", "#43e561"]);
}

#[test]
fn text_curves_read_the_same_however_they_are_laid_out() {
    for text in [
        "# A note\nhole 3 wall\n0 0\n10.5 0\n10.5 20\n",
        "hole 3 wall\n\n0 0\n\n10.5 0\n\n10.5 20\n",
        "hole 3 wall\r0,0 0,0\r10,5 0,0\r10,5 20,0",
        "hole 3 wall\n3\n0, 1, 0\n10.5, 2, 0\n10.5, 1, -20\n",
        "hole 3 wall,0,0,7\nhole 3 wall,10.5,0,8\nhole 3 wall,10.5,20,7",
        "Survey;;\nHole;Northing;Easting (m);Type\n3;0;0;wall\n3;0;10,5;wall\n3;20;10,5;wall",
        "hole\t3\twall\n0\t0\n10.5\t0\n10.5\t20\n",
        "x\tz\nhole 3 wall\n0\t0\n10.5\t0\n10.5\t-20",
    ] {
        let [wall] = &features(text)[..] else { panic!("{text}") };
        assert_eq!(line(wall), [dvec2(0.0, 0.0), dvec2(10.5, 0.0), dvec2(10.5, -20.0)], "{text}");
        assert_eq!(&*wall.id, "hole-3-wall");
    }
}

#[test]
fn namesakes_keep_their_ids_when_another_comes_before_them() {
    let two = "bunker\n0 0\n9 0\n9 9\n\n20 0\n29 0\n29 9\n";
    let ids = |text: &str| features(text).into_iter().map(|own| own.id).collect::<Vec<_>>();
    assert_eq!(ids(two), ids(&format!("bunker\n50 0\n59 0\n59 9\n{two}"))[1..]);
}

#[test]
fn bad_drawings_name_their_line_and_cause() {
    for (text, line, cause) in [
        ("green,5\ngreen,6,7\ngreen,8,9".into(), Some(1), "is not a point"),
        ("0,0\nNaN,5\n2,2".into(), Some(2), "is not a point"),
        (SVG.replace("Q3 6", "Q3 x"), Some(7), "<path> do not read"),
        (
            SVG.replace("<defs><rect id=\"pad\"", "<defs><use href=\"#pad\" id=\"pad\""),
            Some(2),
            "holds itself",
        ),
        (format!("<svg>{}", "<g>".repeat(100_000)), None, "nested"),
        (SVG.replace("r=\"4\"", "r=\"1e70\""), Some(4), "an arc is too large"),
        (SVG.replace("6 0Z", &format!("6 0{}", "Z".repeat(100_000))), Some(7), "draw nothing"),
        ("createNode transform -n a -p a;\n".repeat(300), Some(258), "nested over 256"),
        (KML.replace("4,4,9", "4,94,9"), Some(7), "`4,94,9` is not"),
        (KML[..300].into(), None, "cut off"),
        (MAYA.replace("7 -1 0", "7 9 0"), Some(12), "aShape.cc"),
        (MAYA[..MAYA.len() - 9].into(), Some(16), "cut off"),
        ("0 0\n1 1\n2 x\n".into(), Some(3), "not a point"),
        ("0 0\n1 1 1\n".into(), Some(2), "3 numbers"),
    ] {
        let error = MapFile::read(text.as_bytes()).err().unwrap();
        assert!(error.line == line && error.cause.contains(cause), "{cause}: {error:?}");
    }
}

#[test]
fn clones_cannot_make_more_than_ten_million_points() {
    // As an attribute and as a name, the label takes the room of 100,000 points in each clone.
    let (label, clones) = ("a".repeat(800_000), r##"<use href="#a"/>"##.repeat(100));
    let text = format!(r#"<svg><path id="a" label="{label}" d="M0 0H1"/>{clones}</svg>"#);
    assert!(MapFile::read(text.as_bytes()).err().unwrap().cause.contains("10000000 points"));
}

#[test]
fn damaged_drawings_never_panic() {
    for text in [SVG, MAYA, KML, "name,x,y\ntee,0,0\ntee,5,0\ntee,5,5\n"] {
        for bytes in mutants(text.as_bytes(), 500) {
            let _ = MapFile::read(&bytes).and_then(|file| file.into_map(&Projection::local(1.0)));
        }
    }
}
