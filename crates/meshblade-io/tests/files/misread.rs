//! OBJ, STL and PLY files that could be read wrongly with no word.

use meshblade::{Attribute, Transform};
use meshblade_io::{Format, Model, Output};
use meshblade_testkit::shapes::cube;

use crate::plain::{OBJ, PLY, stl};
use crate::support::{Folder, Written, assert_fails, assert_says, color_at, hit_at, rounded, x_range};
use crate::{halves, png, volume};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    Model::from_bytes(name, bytes.as_ref()).unwrap()
}

/// A box of 8.3 × 6.4 × 3, as OBJ, PLY and STL.
fn box_at(corner: [f64; 3]) -> [(&'static str, String); 3] {
    let (shape, size) = (cube(), [8.3, 6.4, 3.0]);
    let point =
        |unit: &[f32; 3]| [0, 1, 2].map(|k| format!("{:.3}", corner[k] + size[k] * f64::from(unit[k]))).join(" ");
    let points: Vec<_> = shape.positions.iter().map(point).collect();
    let faces = |line: &dyn Fn([u32; 3]) -> String| shape.triangles.iter().copied().map(line).collect::<String>();
    let obj = format!(
        "v {}\nv 0 0 0\n{}",
        points.join("\nv "),
        faces(&|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))
    );
    let header = PLY[..PLY.find("0 0 0").unwrap()].replace("vertex 4", "vertex 8").replace("face 4", "face 12");
    let ply = format!("{header}{}\n{}", points.join("\n"), faces(&|[a, b, c]| format!("3 {a} {b} {c}\n")));
    let facet = |corners: [u32; 3]| {
        format!("facet\n{}endfacet\n", corners.map(|at| format!("vertex {}\n", points[at as usize])).concat())
    };
    [("a.obj", obj), ("a.ply", ply), ("a.stl", format!("solid\n{}endsolid", faces(&facet)))]
}

#[test]
fn a_far_away_model_is_read_cut_and_written_exactly() {
    for (name, text) in box_at([500_000.1, 5_600_000.2, 120.0]) {
        let model = read(name, text);
        let parts = halves(&model, 500_000.2);
        assert_eq!((volume(&model), parts.len()), (159.36, 2), "{name}");
        let plain = [("b.obj", Format::Obj), ("b.ply", Format::Ply)];
        let plain = plain.map(|(name, format)| read(name, model.encode(&parts[1..], format).unwrap()));
        for again in plain.iter().chain([&Written::alone(&model, &parts[1..]).model]) {
            assert_eq!((volume(again), x_range(again)), (rounded(0.1 * 6.4 * 3.0), [500_000.1, 500_000.2]));
        }
        let (folder, mut output) = (Folder::new(), Output::new());
        output.add_model(&model, &parts, folder.path("b.stl")).unwrap();
        assert_says(output.warnings(), "STL rounds");
    }
}

#[test]
fn an_ordinary_model_keeps_the_files_coordinates() {
    for (name, text) in box_at([900.0, -40.0, 0.0]) {
        assert_eq!(*read(name, text).objects()[0].transform(), Transform::IDENTITY);
    }
}

#[test]
fn a_triangle_has_the_names_of_its_obj_object_and_group() {
    let text = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nf 2 5 3\n\
        o lid\nusemtl a\nf 1 2 3 4\no old pot\nusemtl b\ng rim\nf 5 6 3\nusemtl a\ng foot\nf 1 2 3\no end\nf 1 2 3\n";
    let model = read("shelf.obj", text);
    let object = &model.objects()[0];
    let mut names: Vec<_> =
        (0..6).map(|at| (object.file_triangle(at), object.name_at(at), object.group_at(at))).collect();
    names.sort();
    let wanted = [
        ("shelf", None),
        ("lid", None),
        ("lid", None),
        ("old pot", Some("rim")),
        ("old pot", Some("foot")),
        ("end", None),
    ];
    assert_eq!(names.iter().map(|(_, name, group)| (*name, *group)).collect::<Vec<_>>(), wanted);
}

#[test]
fn joined_files_and_names_that_end_in_a_backslash_lose_no_vertex() {
    let marked = OBJ.replace("v 0 2 0", "\u{feff}v 0 2 0").into_bytes();
    // The second byte of this letter of Shift JIS is a backslash.
    let japanese = [b"o \x95\x5c\n", OBJ.as_bytes()].concat();
    let mixed = [b"# caf\xe9\n", &marked[..]].concat();
    for bytes in [marked, japanese, mixed] {
        let model = read("a.obj", bytes);
        assert_eq!((volume(&model), model.warnings().len()), (1.0, 0));
    }
    assert_says(read("a.obj", format!("{OBJ}F 1 2 3\n")).warnings(), "line 9: \"F\" is not an OBJ statement");
}

#[test]
fn utf16_with_no_mark_is_refused_with_advice() {
    for (name, text) in [("a.obj", OBJ), ("a.ply", PLY), ("a.stl", &stl())] {
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_fails(Model::from_bytes(name, &bytes), "as UTF-8");
    }
}

#[test]
fn faces_with_no_normals_get_their_planes() {
    let model = read("a.obj", OBJ.replace("f 1 3 2", "vn 0 0 -1\nf 1//1 3//1 2//1"));
    let text = String::from_utf8(model.encode(&model.parts(), Format::Obj).unwrap()).unwrap();
    for line in text.lines().filter_map(|line| line.strip_prefix("vn ")) {
        assert_eq!(rounded(line.split(' ').map(|x| x.parse::<f64>().unwrap().powi(2)).sum()), 1.0);
    }
    let again = read("b.obj", text);
    let slope = hit_at(&again, 0.3, 0.3);
    assert_eq!(slope.normal().map(rounded), slope.face_normal().map(rounded));
    assert!(again.objects()[0].has(0, Attribute::Normal) && again.objects()[0].mesh().is_closed());
}

#[test]
fn a_text_stl_that_stops_anywhere_in_a_solid_says_so() {
    let text = stl();
    for end in text.find("solid two").unwrap() + 5..text.len() - 1 {
        match Model::from_bytes("a.stl", &text.as_bytes()[..end]) {
            Ok(model) => assert_says(model.warnings(), "may be cut short"),
            refused => assert_fails(refused, "cut short"),
        }
    }
    assert!(read("a.stl", text).warnings().is_empty());
}

#[test]
fn what_a_header_does_not_count_is_read_or_named() {
    let model = read("a.obj", OBJ);
    let mut stl = model.encode(&model.parts(), Format::Stl).unwrap();
    assert!(read("a.stl", [&stl[..], &[0; 200]].concat()).warnings().is_empty());
    assert_says(read("a.stl", [&stl[..], &[b'x'; 70]].concat()).warnings(), "70 bytes after the 4 triangles");
    stl[80] = 2;
    let undercounted = read("a.stl", stl);
    assert_eq!((undercounted.objects()[0].mesh().triangle_count(), volume(&undercounted)), (4, 1.0));
    assert_says(undercounted.warnings(), "counts 2 triangles, and 4 are there");

    let mut binary = model.encode(&model.parts(), Format::Ply).unwrap();
    let count = binary.windows(6).position(|words| words == b"face 4").unwrap() + 5;
    binary[count] = b'3';
    for bytes in [binary, PLY.replace("face 4", "face 3").into_bytes()] {
        assert_says(read("a.ply", bytes).warnings(), "more than its header counts");
    }
}

/// A unit square of two triangles, which have the points (0.7, 0.2) and (0.2, 0.7), with more after each record.
fn square_ply(
    comments: &str,
    (vertex_properties, vertex): (&str, &str),
    (face_properties, faces): (&str, [&str; 2]),
) -> String {
    format!(
        "ply\nformat ascii 1.0\n{comments}element vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        {vertex_properties}element face 2\nproperty list uchar int vertex_indices\n{face_properties}end_header\n\
        0 0 0 {vertex}\n1 0 0 {vertex}\n1 1 0 {vertex}\n0 1 0 {vertex}\n3 0 1 2 {}\n3 0 2 3 {}\n",
        faces[0], faces[1]
    )
}

const BYTE_COLORS: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

#[test]
fn each_face_of_a_ply_keeps_its_colour() {
    for vertices in [("", ""), (BYTE_COLORS, "255 255 255")] {
        let model = read("a.ply", square_ply("", vertices, (BYTE_COLORS, ["255 0 0", "0 0 255"])));
        assert_eq!([color_at(&model, 0.7, 0.2), color_at(&model, 0.2, 0.7)], [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    }
}

#[test]
fn float_colours_run_up_to_1_or_to_255() {
    let floats = BYTE_COLORS.replace("uchar", "float");
    for vertices in [(BYTE_COLORS, "200 100 20"), (&floats, "200 100 20"), (&floats, "0.7843 0.3922 0.0784")] {
        let model = read("a.ply", square_ply("", vertices, ("", ["", ""])));
        assert_eq!(color_at(&model, 0.7, 0.2), [0.58, 0.13, 0.01]);
        assert_eq!(hit_at(&model, 0.7, 0.2).sample(Attribute::Color(0)).unwrap()[3], 1.0);
    }
}

#[test]
fn each_face_of_a_ply_gets_the_texture_that_it_numbers() {
    let folder = Folder::new();
    folder.put("a.png", png([1; 2]));
    folder.put("b.png", png([2; 2]));
    let faces =
        ("property list uchar float texcoord\nproperty int texnumber\n", ["6 0 0 1 0 1 1 1", "6 0 0 1 1 0 1 0"]);
    let text = square_ply("comment TextureFile a.png\ncomment TextureFile b.png\n", ("", ""), faces);
    let model = Model::read(folder.put("scan.ply", text)).unwrap();
    let alpha_at = |[x, y]: [f64; 2]| {
        let material = model.material_of(&model.objects()[0], hit_at(&model, x, y).submesh()).unwrap();
        model.pixels(model.materials()[material].texture.unwrap().image).unwrap().rgba[0][3]
    };
    assert_eq!([[0.7, 0.2], [0.2, 0.7]].map(alpha_at), [2, 1]);
}

#[test]
fn text_that_was_pasted_from_a_page_is_read() {
    assert_eq!(volume(&read("a.ply", PLY.replace("int vertex", "int\u{a0}vertex"))), 1.0);
    let rays = Folder::new();
    let rows = meshblade_io::read_rows(rays.put("rays.csv", "```csv\nx,y\n−1.5,2\n```\n"), ["x", "y"]);
    assert_eq!(rows.unwrap(), [(3, [-1.5, 2.0])]);
    assert_fails(
        Model::from_bytes("a.ply", PLY.replace("vertex_indices", "corners").as_bytes()),
        "among [\"corners\"]",
    );
}
