//! The builder for what a cut makes: triangles sorted along a Morton curve, and split where their codes differ.

use fearless_simd::{dispatch, f32x4, prelude::*};

use super::{BinaryTree, BranchId, CLUSTER_SIZE, IndexedTriangles, Pack, SimdBox};
use crate::math::vector::largest;
use crate::simd;

#[derive(Default)]
pub struct MortonBuilder {
    /// A code in the high half, and a triangle's number in the low.
    keys: Vec<u64>,
    spare: Vec<u64>,
}

/// Each cell's nine bits, with two zero bits after each.
const SPREAD: [u32; 512] = {
    let (mut table, mut cell) = ([0; 512], 1);
    while cell < 512 {
        table[cell] = table[cell / 2] << 3 | cell as u32 & 1;
        cell += 1;
    }
    table
};

impl MortonBuilder {
    /// As [`SahBuilder::build`](super::SahBuilder::build), for at least one triangle.
    pub fn build(&mut self, triangles: IndexedTriangles<'_>, tree: &mut BinaryTree, pack: Pack<'_>) -> BranchId {
        self.keys.resize(triangles.corners.len(), 0);
        dispatch!(simd::level(), simd => encode(simd, triangles, &mut self.keys));
        self.sort();
        split(&self.keys, tree, pack)
    }

    fn sort(&mut self) {
        if self.keys.len() < 128 {
            return self.keys.sort_unstable();
        }
        self.spare.resize(self.keys.len(), 0);
        let digit = |key: u64, round: usize| (key >> (32 + 7 * round)) as usize % 128;
        let mut places = [[0u32; 128]; 4];
        self.keys.iter().for_each(|&key| (0..4).for_each(|round| places[round][digit(key, round)] += 1));
        for (round, places) in places.iter_mut().enumerate() {
            let (mut sum, sorted) = (0, &mut self.spare[..]);
            places.iter_mut().for_each(|place| sum += std::mem::replace(place, sum));
            for &key in &self.keys {
                let place = &mut places[digit(key, round)];
                sorted[*place as usize] = key;
                *place += 1;
            }
            std::mem::swap(&mut self.keys, &mut self.spare);
        }
    }
}

#[inline(always)]
fn encode<S: Simd>(simd: S, triangles: IndexedTriangles<'_>, keys: &mut [u64]) {
    let mut total = SimdBox::empty(simd);
    for position in triangles.positions {
        total = total.union(SimdBox::at(f32x4::load_array_ref(simd, position)));
    }
    let size = largest(total.to_box().size()) as f32;
    let (per_unit, long) = ((255.4 / size).min(1e30), size / 6.0);
    for ((key, corners), number) in keys.iter_mut().zip(triangles.corners).zip(0..) {
        let SimdBox { min, max } = triangles.bounds(simd, *corners);
        // Adding 2^23 leaves the nearest integer in the low bits.
        let cells = (((min - total.min) + (max - total.min)) * per_unit + 8_388_608.0).to_array();
        let code = (0..3).fold(0, |code, k| code | SPREAD[cells[k].to_bits() as usize % 512] << k);
        // The few long triangles of a cap go together, where they do not swell the boxes of the many short ones.
        *key = u64::from(code | u32::from((max - min).simd_gt(long).any_true()) << 27) << 32 | number;
    }
}

fn split(keys: &[u64], tree: &mut BinaryTree, pack: Pack<'_>) -> BranchId {
    if keys.len() <= CLUSTER_SIZE {
        let mut order = [0; CLUSTER_SIZE];
        order.iter_mut().zip(keys).for_each(|(number, key)| *number = *key as u32);
        let (item, bounds) = pack(&order[..keys.len()]);
        return tree.item(item, bounds);
    }
    let middle = match ((keys[0] ^ keys[keys.len() - 1]) >> 32).checked_ilog2() {
        Some(bit) => keys.partition_point(|key| key >> (32 + bit) & 1 == 0),
        None => keys.len() / 2,
    };
    let halves = [split(&keys[..middle], tree, pack), split(&keys[middle..], tree, pack)];
    tree.join(halves)
}
