use glam::{Affine2, vec2, vec3, vec4};
use limelight_world::model::Image;
use limelight_world::{Slot, Texels, Wrap};
use serde_json::json;

use super::*;
use crate::image::{Pixels, encode_png};

fn png(rgb: &[u8]) -> Image {
    Image::Embedded(encode_png([rgb.len() as u32 / 3, 1], Pixels::Rgb8(rgb)).unwrap().into())
}

/// One triangle, with tangents and with coordinates that match its X and Y.
fn painted(mut material: Material<usize>, maps: &[(Slot, usize)], images: &[Image]) -> Glb {
    maps.iter().for_each(|&(slot, image)| material.maps[slot as usize] = Some(image));
    let mut mesh = triangle();
    for vertex in &mut mesh.vertices {
        vertex.uv = vertex.position.truncate();
        vertex.set_tangent(vec4(1.0, 1.0, 0.0, -1.0));
    }
    let plain = model(vec![node("Painted", &[0])], vec![part(mesh)]);
    Glb::of(&Model { materials: vec![("Paint".into(), material)], images: images.into(), ..plain })
}

fn image_of<'a>(glb: &'a Glb, map: &str) -> &'a [u8] {
    let map = glb.json["materials"][0].pointer(map).unwrap();
    glb.view(glb.item("images", &glb.item("textures", &map["index"])["source"]))
}

fn texels_of(glb: &Glb, map: &str) -> Texels {
    crate::texture::read("", image_of(glb, map)).unwrap().texels
}

const BASE_COLOR: &str = "/pbrMetallicRoughness/baseColorTexture";

#[test]
fn vertex_colours_become_linear() {
    let mut mesh = triangle();
    mesh.vertices[0].srgb = [0, 128, 255, 51];
    let glb = Glb::of(&model(vec![node("Tinted", &[0])], vec![part(mesh)]));
    // Mid grey is 21.586% of white.
    assert_near(&glb.attribute(0, "COLOR_0")[..4], &[0.0, 14146.0, 65535.0, 13107.0]);
}

#[test]
fn blinn_phong_and_bright_emission_are_converted() {
    let (emissive, specular) = (vec3(8.0, 2.0, 0.0), Vec3::splat(0.08));
    let phong = Material { blinn_phong: true, shininess: 30.0, specular, ..Material::default() };
    let material = Material { color: vec3(2.0, 0.5, -1.0), emissive, cutoff: 0.25, ..phong };
    let expected = json!({
        "name": "Paint",
        "pbrMetallicRoughness": {
            "baseColorFactor": [1.0, 0.5, 0.0, 1.0],
            "metallicFactor": 0.0,
            "roughnessFactor": 0.5,
        },
        "emissiveFactor": [1.0, 0.25, 0.0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.25,
        "extensions": {
            "KHR_materials_specular": { "specularColorFactor": [2.0, 2.0, 2.0] },
            "KHR_materials_emissive_strength": { "emissiveStrength": 8.0 },
        },
    });
    let glb = painted(material, &[], &[]);
    assert_eq!(glb.json["materials"][0], expected);
    assert_eq!(glb.primitive(0)["attributes"].get("TANGENT"), None);
}

#[test]
fn a_png_passes_through_once_and_what_cannot_be_read_is_left_out() {
    let file = encode_png([1, 1], Pixels::Grey8(&[9])).unwrap();
    let images = [
        Image::Embedded(file[..].into()),
        Image::Embedded(file[..40].into()),
        Image::File("a".into()),
    ];
    let maps = [(Slot::Color, 0), (Slot::Normal, 0), (Slot::Emissive, 1), (Slot::Occlusion, 2)];
    let wrap = [Wrap::Clamp, Wrap::Mirror];
    let glb = painted(Material { wrap, pixelated: true, ..Material::default() }, &maps, &images);
    assert_eq!([image_of(&glb, BASE_COLOR), image_of(&glb, "/normalTexture")], [&file; 2]);
    assert_eq!(glb.json["textures"], json!([{ "source": 0, "sampler": 0 }]));
    let sampler = json!({ "magFilter": 9728, "minFilter": 9987, "wrapS": 33071, "wrapT": 33648 });
    assert_eq!(glb.json["samplers"][0], sampler);
    let material = &glb.json["materials"][0];
    assert_eq!([material.get("emissiveTexture"), material.get("occlusionTexture")], [None; 2]);
    let diagonal = 0.5_f32.sqrt();
    assert_near(&glb.attribute(0, "TANGENT")[..4], &[diagonal, diagonal, 0.0, -1.0]);
}

#[test]
fn floats_are_encoded_as_their_slot_reads_them() {
    let halves = Image::Embedded(b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x80"[..].into());
    let glb = painted(Material::default(), &[(Slot::Color, 0), (Slot::Occlusion, 0)], &[halves]);
    assert_eq!(texels_of(&glb, BASE_COLOR), Texels::Bytes(vec![[188, 188, 188, 255]]));
    assert_eq!(texels_of(&glb, "/occlusionTexture"), Texels::Bytes(vec![[128, 128, 128, 255]]));
}

#[test]
fn an_opacity_map_becomes_alpha() {
    let images = [png(&[10, 20, 30]), png(&[0, 0, 0, 200, 0, 0])];
    let glb = painted(Material::default(), &[(Slot::Color, 0), (Slot::Opacity, 1)], &images);
    assert_eq!(
        texels_of(&glb, BASE_COLOR),
        Texels::Bytes(vec![[10, 20, 30, 0], [10, 20, 30, 200]])
    );
    let glb = painted(Material::default(), &[(Slot::Opacity, 0)], &images);
    assert_eq!(texels_of(&glb, BASE_COLOR), Texels::Bytes(vec![[255, 255, 255, 10]]));
}

#[test]
fn maps_land_where_their_transform_puts_them() {
    let turned = |scale| Affine2::from_scale_angle_translation(scale, 0.7, vec2(0.1, 0.2));
    let sheared = Affine2::from_cols(Vec2::X, Vec2::ONE, Vec2::Y);
    for map_from_uv in [turned(vec2(2.0, 3.0)), turned(vec2(2.0, -3.0)), sheared] {
        let material = Material { map_from_uv, ..Material::default() };
        let glb = painted(material, &[(Slot::Emissive, 0)], &[png(&[0; 3])]);
        let mut found = glb.attribute(0, "TEXCOORD_0");
        let map = &glb.json["materials"][0]["emissiveTexture"];
        let transform = map["extensions"].get("KHR_texture_transform");
        assert_eq!(transform.is_none(), map_from_uv == sheared);
        if let Some(transform) = transform {
            let pair = |name: &str| floats([&transform[name][0], &transform[name][1]]);
            let (scale, offset) = (pair("scale"), pair("offset"));
            let (sin, cos) = floats([&transform["rotation"]])[0].sin_cos();
            for uv in found.as_chunks_mut().0 {
                let (u, v) = (uv[0] * scale[0], uv[1] * scale[1]);
                *uv = [cos * u + sin * v + offset[0], cos * v - sin * u + offset[1]];
            }
        }
        let expected = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|uv| map_from_uv.transform_point2(uv));
        assert_near(&found, bytemuck::cast_slice(&expected));
    }
}
