//! The peers that are used from Python. Each runs `peers.py` in a process of its own, and times itself there.
//!
//! A message either way is a line of JSON. Its `meshes` field counts the vertices and triangles of each mesh whose
//! raw arrays follow it.

use std::error::Error;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use bytemuck::{cast_slice, cast_slice_mut};
use meshblade::Plane;
use meshblade_testkit::Soup;
use serde_json::{Value, json};

use super::{PlaneCutter, Start, TimedCut};

const NAMES: [&str; 4] = ["VTK", "MeshLib", "Manifold", "trueform"];
/// These make colliders, and do not cut.
const DECOMPOSERS: [&str; 2] = ["V-HACD", "CoACD"];

pub struct PythonPeer {
    pub name: &'static str,
    python: OsString,
    /// Started when it is first needed, and again after a mesh has crashed it.
    process: Option<Process>,
}

impl PythonPeer {
    /// Those that cut.
    pub fn all() -> Vec<Self> {
        Self::named(&NAMES)
    }

    pub fn decomposers() -> Vec<Self> {
        Self::named(&DECOMPOSERS)
    }

    /// In the Python that `MESHBLADE_PYTHON` names.
    pub fn named(names: &[&'static str]) -> Vec<Self> {
        let Some(python) = std::env::var_os("MESHBLADE_PYTHON") else {
            eprintln!("skipped: {}, which have no Python", names.join(", "));
            return Vec::new();
        };
        names.iter().map(|&name| Self { name, python: python.clone(), process: None }).collect()
    }

    pub fn plane_cutter<'a>(&'a mut self, soup: &'a Soup, start: Start) -> PlaneCutter<'a> {
        let mut unsent = Some(soup);
        Box::new(move |planes| {
            let planes: Vec<_> = planes.iter().map(plane_to_json).collect();
            let request = json!({"planes": planes, "from_arrays": start == Start::FromArrays});
            let (answer, halves) = self.ask(request, unsent.take())?;
            let times = answer["seconds"].as_array().into_iter().flatten().filter_map(Value::as_f64);
            let mut halves = halves.into_iter();
            Ok(times.map(|seconds| TimedCut { seconds, halves: [(); 2].map(|()| halves.next().unwrap()) }).collect())
        })
    }

    /// The triangles in all pieces, once each plane has cut the piece whose place it comes with. The front takes that
    /// place, and the back goes last. Only Manifold answers this.
    pub fn triangles_after(&mut self, soup: &Soup, cuts: &[(usize, Plane)]) -> Result<f64, String> {
        let cuts: Vec<_> = cuts.iter().map(|(place, plane)| json!([place, plane_to_json(plane)])).collect();
        let (answer, _) = self.ask(json!({"cuts_in_a_row": cuts}), Some(soup))?;
        answer["triangles"].as_f64().ok_or("it gave no count".into())
    }

    /// VTK has no fast way to subtract a solid.
    pub fn carves(&self) -> bool {
        self.name != "VTK"
    }

    /// The seconds that it took to carve a tool away at each place and export the rest, and those meshes. `in_a_row` carves
    /// what the last left, and gives only the last mesh.
    pub fn carve(
        &mut self,
        mesh: Option<&Soup>,
        tool: &Soup,
        places: &[[f64; 3]],
        in_a_row: bool,
    ) -> Result<(Vec<f64>, Vec<Soup>), String> {
        let request = json!({"tool": [tool.positions, tool.triangles], "places": places, "in_a_row": in_a_row});
        let (answer, carved) = self.ask(request, mesh)?;
        Ok((answer["seconds"].as_array().into_iter().flatten().filter_map(Value::as_f64).collect(), carved))
    }

    /// The seconds that it took to intersect a mesh with each seed's cell and export that, and those meshes. Only Manifold
    /// answers this.
    pub fn shatter(&mut self, soup: &Soup, seeds: &[[f64; 3]]) -> Result<(f64, Vec<Soup>), String> {
        let (answer, shards) = self.ask(json!({"seeds": seeds}), Some(soup))?;
        Ok((answer["seconds"].as_f64().ok_or("it gave no time")?, shards))
    }

    /// The seconds that it took to make at most so many hulls, and those. Only a decomposer answers this.
    pub fn colliders(&mut self, soup: &Soup, limit: usize) -> Result<(f64, Vec<Soup>), String> {
        let (answer, hulls) = self.ask(json!({"hulls": limit}), Some(soup))?;
        Ok((answer["seconds"].as_f64().ok_or("it gave no time")?, hulls))
    }

    /// The seconds that it took to answer for some points, and the answers: libigl's winding numbers, or another's distances.
    pub fn measure_points(&mut self, mesh: Option<&Soup>, points: &[[f64; 3]]) -> Result<(f64, Vec<f64>), String> {
        let (answer, _) = self.ask(json!({"points": points}), mesh)?;
        let values = answer["values"].as_array().into_iter().flatten().filter_map(Value::as_f64).collect();
        Ok((answer["seconds"].as_f64().ok_or("it gave no time")?, values))
    }

    /// A mesh that is sent stays for later requests.
    fn ask(&mut self, request: Value, mesh: Option<&Soup>) -> Result<(Value, Vec<Soup>), String> {
        let process = self.process.get_or_insert_with(|| Process::start(&self.python, self.name));
        let Ok((answer, meshes)) = process.send(request, mesh).and_then(|()| process.receive()) else {
            self.process = None;
            return Err("it crashed or hung".into());
        };
        match answer["refusal"].as_str() {
            Some(why) => Err(format!("it refused: {why}")),
            None => Ok((answer, meshes)),
        }
    }
}

fn plane_to_json(plane: &Plane) -> Value {
    json!([plane.normal(), plane.offset()])
}

struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(python: &OsString, peer: &str) -> Self {
        let mut command = Command::new(python);
        command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py"), peer]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("MESHBLADE_PYTHON runs");
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, mut request: Value, mesh: Option<&Soup>) -> Result<(), Box<dyn Error>> {
        request["meshes"] = mesh.iter().map(|soup| json!([soup.positions.len(), soup.triangles.len()])).collect();
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\n").as_bytes())?;
        if let Some(soup) = mesh {
            input.write_all(cast_slice(&soup.positions))?;
            input.write_all(cast_slice(&soup.triangles))?;
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<(Value, Vec<Soup>), Box<dyn Error>> {
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        let mut answer: Value = serde_json::from_str(&line)?;
        let mut meshes = Vec::new();
        for [vertices, triangles] in serde_json::from_value::<Vec<[usize; 2]>>(answer["meshes"].take())? {
            let mut soup = Soup { positions: vec![[0.0; 3]; vertices], triangles: vec![[0; 3]; triangles] };
            self.output.read_exact(cast_slice_mut(&mut soup.positions))?;
            self.output.read_exact(cast_slice_mut(&mut soup.triangles))?;
            meshes.push(soup);
        }
        Ok((answer, meshes))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
