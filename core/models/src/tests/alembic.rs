use glam::vec2;

use super::*;

/// A header, and the address of what it describes.
type Item = (Vec<u8>, u64);

struct Writer(Vec<u8>);

fn counted(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

impl Writer {
    fn put(&mut self, count: usize, bytes: &[u8]) -> u64 {
        let address = self.0.len() as u64;
        self.0.extend((count as u64).to_le_bytes().iter().chain(bytes));
        address
    }

    fn data(&mut self, bytes: &[u8]) -> u64 {
        self.put(bytes.len(), bytes) | 1 << 63
    }

    fn group(&mut self, children: &[u64]) -> u64 {
        self.put(children.len(), bytemuck::cast_slice(children))
    }

    fn list(&mut self, first: Option<u64>, items: &[Item], end: &[u8]) -> u64 {
        let headers: Vec<_> = items.iter().flat_map(|item| &item.0).chain(end).copied().collect();
        let addresses = first.into_iter().chain(items.iter().map(|item| item.1));
        let children: Vec<_> = addresses.chain([self.data(&headers)]).collect();
        self.group(&children)
    }

    /// An array of doubles with one sample. Sizes take four bytes, and the metadata is its own.
    fn numbers(&mut self, name: &str, extent: u32, values: &[f64]) -> Item {
        let flags = 2 | 2 << 2 | 11 << 4 | extent << 12 | 0xff << 20;
        let sample = self.data(&[&[0; 16], bytemuck::cast_slice(values)].concat());
        let header = [&flags.to_le_bytes()[..], &[1, 0, 0, 0], &counted(name), &counted("")];
        (header.concat(), self.group(&[sample]))
    }

    fn compound(&mut self, name: &str, properties: &[Item]) -> Item {
        let flags: u32 = 2 << 2 | 0xff << 20;
        let header = [&flags.to_le_bytes()[..], &counted(name), &counted("geoScope=fvr")];
        (header.concat(), self.list(None, properties, &[]))
    }

    fn object(&mut self, name: &str, kind: &str, schema: &[Item], children: &[Item]) -> Item {
        let own = match kind {
            "Xform" => ".xform",
            "FaceSet" => ".faceset",
            _ => ".geom",
        };
        let schema = self.compound(own, schema);
        let properties = self.list(None, &[schema], &[]);
        let header = [counted(name), vec![0xff], counted(&format!("schema=AbcGeom_{kind}_v1"))];
        (header.concat(), self.list(Some(properties), children, &[0; 32]))
    }
}

/// A square of two triangles, scaled, turned and moved, an instance of it, a camera and a curve.
pub fn stage() -> Vec<u8> {
    let mut file = Writer(b"Ogawa\xff\0\x01\0\0\0\0\0\0\0\0".to_vec());
    let faces = [file.numbers(".faces", 1, &[1.])];
    let set = file.object("Red", "FaceSet", &faces, &[]);
    let uvs = [
        file.numbers(".vals", 2, &[0., 0., 0.5, 0.25]),
        file.numbers(".indices", 1, &[0., 0., 1., 0., 0., 0.]),
    ];
    let mesh = [
        file.numbers("P", 3, &[0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.]),
        file.numbers(".faceIndices", 1, &[2., 1., 0., 3., 2., 0.]),
        file.numbers(".faceCounts", 1, &[3., 3.]),
        file.compound("uv", &uvs),
    ];
    let mesh = file.object("Shape", "PolyMesh", &mesh, &[set]);
    let steps = [
        file.numbers(".ops", 1, &[16., 64., 0.]),
        file.numbers(".vals", 7, &[0., 5., 0., -90., 2., 3., 1.]),
    ];
    let lens = [file.numbers(".core", 4, &[12., 3.6, 0., 2.4])];
    let instance =
        [counted("Copy"), vec![0xff], counted("isInstance=1;instanceSource=/Floor/Shape")];
    let objects = [
        file.object("Floor", "Xform", &steps, &[mesh]),
        (instance.concat(), 0),
        file.object("Eye", "Camera", &lens, &[]),
        file.object("Hair", "Curve", &[], &[]),
    ];
    let (top, nothing) = (file.list(Some(0), &objects, &[0; 32]), file.data(&[]));
    let root = file.group(&[nothing, nothing, top, nothing, nothing, nothing]);
    file.0[8..16].copy_from_slice(&root.to_le_bytes());
    file.0
}

#[test]
fn transforms_meshes_face_sets_and_cameras_are_read() {
    let model = read("a.abc", stage()).unwrap();
    assert_near(facing(&model), [0., 6., 1.]);
    assert_near(bounds(&model, "", 0.0).min, [0., 0., -3.]);
    assert_near(bounds(&model, "", 0.0).max, [2., 5., 0.]);
    assert_eq!(node(&model, "Copy").1.parts, node(&model, "Shape").1.parts);
    let names: Vec<_> = model.parts.iter().map(|part| &model.materials[part.material].0).collect();
    assert_eq!(names, ["Red", "Default"]);
    assert_eq!(model.parts[1].mesh.vertices[0].uv, vec2(0.5, 0.75));
    assert_eq!(node(&model, "Eye").1.fov_deg, Some(90.0));
    assert_eq!(model.notes, ["1 curve is not read."]);
}

#[test]
fn the_older_container_and_an_unfinished_file_are_named() {
    assert_refused(read("a.abc", b"\x89HDF\r\n\x1a\n"), None, "HDF5");
    assert_refused(read("a.abc", b"Ogawa\0\0\x01"), None, "did not finish");
}
