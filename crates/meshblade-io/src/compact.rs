//! Gives a run of triangles vertices of its own, out of an array that it shares with others.

/// Returns the vertices that `indices` name, in rising order, and makes each index a place in that list.
///
/// The time depends on the number of indices, and not on how far apart they are.
pub fn compact(indices: &mut [u32]) -> Vec<u32> {
    let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else { return Vec::new() };
    let span = (last - first) as usize + 1;
    if span <= 8 * indices.len() { compact_by_table(indices, first, span) } else { compact_by_sorting(indices) }
}

fn compact_by_table(indices: &mut [u32], first: u32, span: usize) -> Vec<u32> {
    let mut is_used = vec![false; span];
    indices.iter().for_each(|index| is_used[(index - first) as usize] = true);
    let (mut used, mut places) = (Vec::new(), vec![0; span]);
    for offset in (0..span).filter(|offset| is_used[*offset]) {
        places[offset] = used.len() as u32;
        used.push(first + offset as u32);
    }
    indices.iter_mut().for_each(|index| *index = places[(*index - first) as usize]);
    used
}

fn compact_by_sorting(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    used
}

#[test]
fn near_and_far_indices_are_renumbered_alike() {
    for last in [9, 4_000_000_000] {
        let mut indices = [7, last, 3, 3, last, 5];
        assert_eq!((compact(&mut indices), indices), (vec![3, 5, 7, last], [2, 3, 0, 0, 3, 1]));
    }
}
