//! STL. Its normals are ignored, since many writers leave them zero or wrong. All its solids make one object.

use crate::error::{Step, quoted};
use crate::output::Placed;
use crate::polygons::Polygons;
use crate::{Model, text};

const HEADER: usize = 84;
const FACET: usize = 50;

fn facet_count(bytes: &[u8]) -> Option<u64> {
    Some(u32::from_le_bytes(*bytes.get(HEADER - 4..)?.first_chunk()?).into())
}

/// Whether the size fits the count in a binary header, with a few bytes of padding. The header may say "solid".
pub fn has_binary_size(bytes: &[u8]) -> bool {
    facet_count(bytes).is_some_and(|count| count > 0 && (bytes.len() - HEADER) as u64 / FACET as u64 == count)
}

pub fn read(bytes: &[u8], model: &mut Model) -> Step<()> {
    let is_text = text::utf16(bytes).is_some() || !bytes.iter().take(4096).any(|byte| *byte == 0);
    let mut polygons = Polygons::default();
    if is_text && !has_binary_size(bytes) {
        read_text(&text::decode(bytes), &mut polygons)
    } else {
        read_binary(bytes, &mut polygons)
    }?;
    if let Some(geometry) = polygons.build()? {
        model.add_geometry(model.file_stem(), geometry);
    }
    Ok(())
}

fn read_binary(bytes: &[u8], polygons: &mut Polygons) -> Step<()> {
    let count = facet_count(bytes)
        .ok_or_else(|| format!("it is cut short: {} bytes are less than an STL header", bytes.len()))?;
    let facets = bytes[HEADER..].as_chunks::<FACET>().0;
    if count > facets.len() as u64 {
        return Err(format!(
            "it is cut short at byte {}: the header counts {count} triangles, and {} are there",
            bytes.len(),
            facets.len()
        ));
    }
    // Writers that stream leave the count at zero.
    for (at, facet) in facets.iter().take(if count == 0 { usize::MAX } else { count as usize }).enumerate() {
        let numbers = facet[12..48].as_chunks::<4>().0;
        let corners = [0, 3, 6].map(|first| [0, 1, 2].map(|k| f32::from_le_bytes(numbers[first + k])));
        if let Some(bad) = corners.as_flattened().iter().find(|x| !x.is_finite()) {
            return Err(format!("byte {}: a position holds {bad}", HEADER + at * FACET));
        }
        polygons.positions.extend(corners);
        polygons.add(&[0, 1, 2].map(|k| 3 * at as u32 + k), None);
    }
    Ok(())
}

fn read_text(text: &str, polygons: &mut Polygons) -> Step<()> {
    let (mut corners, mut is_stl, mut last_line, mut in_facet) = (Vec::new(), false, 0, false);
    for (at, line) in text::lines(text) {
        let mut words = line.split_ascii_whitespace();
        let mut is_name = false;
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            // A solid's name may hold any word, and some files are all on one line.
            let starts_facet =
                is("facet") && words.clone().next().is_none_or(|next| next.eq_ignore_ascii_case("normal"));
            if is("solid") || is("endsolid") || starts_facet {
                (is_name, in_facet) = (!starts_facet, in_facet || starts_facet);
            } else if !is_stl && !word.to_ascii_lowercase().starts_with("solid") {
                return Err(format!(
                    "line {at}: this is not an STL file, which starts with \"solid\" and not {}",
                    quoted(word)
                ));
            } else if is("vertex") && !is_name {
                corners.push(polygons.positions.len() as u32);
                polygons.positions.push(text::position(&mut words).map_err(|cause| format!("line {at}: {cause}"))?);
            } else if (is("endloop") || is("endfacet")) && !is_name {
                if matches!(corners.len(), 1 | 2) {
                    return Err(format!("line {at}: a facet has fewer than three vertices"));
                }
                polygons.add(&corners, None);
                corners.clear();
                in_facet = false;
            }
            is_stl = true;
        }
        last_line = at;
    }
    if in_facet || !corners.is_empty() {
        Err(format!("it is cut short inside a facet, at line {last_line}"))
    } else {
        Ok(())
    }
}

pub fn write(parts: &[Placed<'_>]) -> Step<Vec<u8>> {
    let count = u32::try_from(parts.iter().map(|part| part.triangles.len()).sum::<usize>())
        .or(Err("there are too many triangles for STL"))?;
    let mut bytes = format!("{:80}", "Binary STL written by meshblade").into_bytes();
    bytes.extend(count.to_le_bytes());
    for (part, triangle) in parts.iter().flat_map(|part| part.triangles.iter().map(move |triangle| (part, triangle))) {
        let [a, b, c] = triangle.map(|vertex| part.positions[vertex as usize]);
        let normal = meshblade::Plane::from_points(a, b, c).map_or([0.0; 3], |plane| plane.normal().map(|x| x as f32));
        bytes.extend([normal, a, b, c].as_flattened().iter().flat_map(|x| x.to_le_bytes()).chain([0, 0]));
    }
    Ok(bytes)
}
