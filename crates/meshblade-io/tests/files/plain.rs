//! OBJ, STL, PLY and tables of numbers.

use meshblade::{Attribute, Ray};
use meshblade_io::{Format, Model, read_rows, safe_file_name};
use meshblade_testkit::shapes::cube;

use crate::{halves, png, round_trip, volume};

pub const OBJ: &str = "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf -4 -1 -2\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 4\n\
    property list uchar int vertex_indices\nend_header\n0 0 0\n1.5 0 0\n0 2 0\n0 0 2\n3 0 2 1\n3 0 1 3\n3 1 2 3\n3 0 3 2\n";

pub fn stl() -> String {
    let points = ["0 0 0", "1.5 0 0", "0 2 0", "0 0 2"];
    let facet = |corners: [usize; 3]| {
        format!(
            "facet normal nan 0 0\nouter loop\n{}endloop\nendfacet\n",
            corners.map(|at| format!("vertex {}\n", points[at])).concat()
        )
    };
    format!(
        "solid vertex one\n{}{}endsolid\nsolid two\n{}{}endsolid\n",
        facet([0, 2, 1]),
        facet([0, 1, 3]),
        facet([1, 2, 3]),
        facet([0, 3, 2])
    )
}

fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let changed = [("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), ("\n", " \n"), ("1.5", "1,5"), ("1.5", "+1.5E+000")]
        .map(|(from, to)| text.replace(from, to).into_bytes());
    let marked = format!("\u{feff}{text}");
    let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|order| marked.encode_utf16().flat_map(order).collect());
    [text.trim_end().into(), marked.clone().into_bytes()].into_iter().chain(changed).chain(wide).collect()
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for (name, text) in [("a.obj", OBJ), ("a.PLY", PLY), ("a.stl", &stl())] {
        for bytes in as_people_save(text) {
            let model = Model::from_bytes(name, &bytes).unwrap();
            assert!(
                volume(&model) == 1.0 && model.objects()[0].mesh().is_closed(),
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
    let legacy = [
        b"o caf\xe9 cr\xe8me br\xfbl\xe9e\nmtllib gone.mtl\n",
        OBJ.replace("f 1 3 2", "f 1 3 \\\n2 # base").as_bytes(),
    ]
    .concat();
    let model = Model::from_bytes("a.obj", &legacy).unwrap();
    assert_eq!((volume(&model), model.objects()[0].name(), model.warnings().len()), (1.0, "café crème brûlée", 1));
}

#[test]
fn binary_files_of_either_byte_order_and_any_header_are_read() {
    let model = Model::from_bytes("a.obj", OBJ.as_bytes()).unwrap();
    let mut stl = model.encode(&model.parts(), Format::Stl).unwrap();
    stl[..6].copy_from_slice(b"solid ");
    stl.extend([0, 0]);
    assert_eq!(volume(&Model::from_bytes("a.stl", &stl).unwrap()), 1.0);

    let mut ply = b"ply\nformat binary_big_endian 1.0\nelement face 12\nproperty list uint8 int16 vertex_index\nelement vertex 8\n\
        property double x\nproperty double y\nproperty double z\nend_header\n".to_vec();
    ply.extend(
        cube()
            .triangles
            .iter()
            .flat_map(|triangle| [3].into_iter().chain(triangle.iter().flat_map(|at| (*at as i16).to_be_bytes()))),
    );
    ply.extend(cube().positions.as_flattened().iter().flat_map(|x| f64::from(*x).to_be_bytes()));
    assert_eq!(volume(&Model::from_bytes("a.ply", &ply).unwrap()), 1.0);
}

#[test]
fn a_concave_polygon_leaves_its_notch_open_and_triangles_keep_their_numbers() {
    let obj = "usemtl a\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3\nusemtl b\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 4 5 6 7 8 9\nusemtl a\nf 1 2 8\nv 9 9 9\nv 8 9 9\nv 9 8 9\nf -1 -2 -3\n";
    let model = Model::from_bytes("a.obj", obj.as_bytes()).unwrap();
    let (object, down) = (&model.objects()[0], |x: f64| Ray::new([x, x, 20.0], [0, 0, -1]).unwrap());
    assert!(object.mesh().triangle_count() == 7 && !object.mesh().hits_any(down(1.2)));
    assert_eq!(object.file_triangle(object.mesh().pick(down(8.8)).unwrap().triangle().unwrap()), 6);
}

#[test]
fn pieces_come_back_from_every_format_with_their_look() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("red brick.png"), png([255; 2])).unwrap();
    std::fs::write(path("my walls.mtl"), "newmtl wall\nKd 0,5 1 1\nmap_Kd -s 1 1 1 C:\\art\\red brick.png\n").unwrap();
    let faces =
        OBJ.replace("f 1 3 2", "vt 0.25 0.125\nusemtl wall\nf 1/1 3/1 2/1").replace("v 0 0 0", "v 0 0 0 1 0.5 0");
    std::fs::write(path("in.obj"), format!("mtllib my walls.mtl\n{faces}")).unwrap();
    let model = Model::read(path("in.obj")).unwrap();
    let (parts, up) = (halves(&model, 0.5), Ray::new([0.01, 0.01, -1.0], [0, 0, 1]).unwrap());
    assert_eq!(round_trip(&model, &parts).0.materials()[0], model.materials()[0]);
    for name in ["out put.obj", "out.ply", "out.stl"] {
        model.write(&parts, path(name)).unwrap();
        let again = Model::read(path(name)).unwrap();
        assert!(volume(&again) == 1.0 && again.objects()[0].mesh().is_closed() && again.warnings().is_empty());
        let [found, wanted] = [&again, &model].map(|read| read.objects()[0].mesh().pick(up).unwrap());
        assert!(
            name == "out.stl"
                || (found.uv(0) == Some([0.25, 0.875])
                    && (found.sample(Attribute::Color(0)).unwrap()[1]
                        - wanted.sample(Attribute::Color(0)).unwrap()[1])
                        .abs()
                        < 0.01)
        );
    }
    let materials = Model::read(path("out put.obj")).unwrap().materials();
    assert!(materials[0].color == [0.5, 1.0, 1.0, 1.0] && materials[0].texture.is_some() && materials[1].name == "cap");
}

#[test]
fn names_stay_text_in_an_obj_and_in_file_names() {
    let (mut model, name) = (Model::new(), "../x\nv 9 9 9\r# \\");
    let material = model.add_material(&meshblade_io::Material::new(name, [1.0; 4]));
    model.add_object(name, cube().mesh(), &[material]);
    let obj = String::from_utf8(model.encode(&model.parts(), Format::Obj).unwrap()).unwrap();
    assert!(obj.contains("\no ../x_v_9_9_9____\nv ") && obj.lines().filter(|line| line.starts_with("v ")).count() == 8);
    assert_eq!([name, "..", "西瓜/1", ""].map(safe_file_name), ["x_v_9_9_9", "object", "西瓜_1", "object"]);
}

#[test]
fn rows_of_numbers_are_read_from_any_spreadsheet() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        read_rows(&file, ["x", "y", "z"])
            .map(|rows| rows.into_iter().map(|row| row.1).collect::<Vec<_>>())
            .map_err(|error| error.cause().to_string())
    };
    let spaced = as_people_save("x y z\n\n1.5 2 -3 # first\n4 5 6\n");
    for bytes in spaced.iter().map(Vec::as_slice).chain([
        &b"1.5,2,-3\n4,5,6"[..],
        b"1.5, 2, -3\n4, 5, 6",
        b"My rays\nZ,note,x,y\n-3,fine,1.5,2\n6,good,4,5",
        b"\"x\";y;z\n1,5;2;-3\n;;\n4;5;6",
    ]) {
        assert_eq!(read(bytes), Ok(vec![[1.5, 2.0, -3.0], [4.0, 5.0, 6.0]]));
    }
    assert_eq!(read(b"1 2 3\n1 2"), Err("line 2: it has 2 numbers, and needs 3".into()));
    assert_eq!(read(b"#DIV/0!,2,3\n4,5,6"), Err("line 1: \"#DIV/0!\" is not a number".into()));
    assert_eq!(read(b"only words"), Err("line 1: no row of numbers follows it".into()));
    assert_eq!(read(b"1 two 3"), Err("line 1: \"two\" is not a number".into()));
}
