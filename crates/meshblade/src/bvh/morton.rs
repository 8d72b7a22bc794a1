//! The builder for what a cut makes: triangles sorted along a Morton curve, and split where their codes differ.

use super::{BinaryTree, CLUSTER};
use crate::geometry::Aabb;
use crate::geometry::vector::largest;

#[derive(Default)]
pub struct MortonOrder {
    /// A code in the high half, and a triangle's number in the low.
    keys: Vec<u64>,
    spare: Vec<u64>,
}

/// Puts two zero bits after each of ten bits.
#[inline(always)]
fn spread(mut cell: u32) -> u32 {
    cell = (cell | cell << 16) & 0x0300_00ff;
    cell = (cell | cell << 8) & 0x0300_f00f;
    cell = (cell | cell << 4) & 0x030c_30c3;
    (cell | cell << 2) & 0x0924_9249
}

impl MortonOrder {
    /// As [`SahOrder::build`](super::SahOrder::build), for at least one box.
    pub fn build(&mut self, boxes: &[Aabb], tree: &mut BinaryTree, pack: &mut dyn FnMut(&[u32]) -> (u32, Aabb)) -> u32 {
        let total = boxes.iter().fold(Aabb::EMPTY, |total, bounds| total.union(*bounds));
        let extent = largest(total.size()) as f32;
        let per_unit = (255.9 / extent).min(1e30);
        self.keys.clear();
        self.keys.extend(boxes.iter().zip(0u64..).map(|(bounds, number)| {
            let (mut code, mut large) = (0, false);
            for k in 0..3 {
                let cell = ((bounds.min[k] - total.min[k]) + (bounds.max[k] - total.min[k])) * per_unit;
                code |= spread(cell as u32 & 511) << k;
                large |= (bounds.max[k] - bounds.min[k]) * 6.0 > extent;
            }
            // The few long triangles of a cap go together, where they do not swell the boxes of the many short ones.
            u64::from(code | u32::from(large) << 27) << 32 | number
        }));
        self.sort();
        split(&self.keys, tree, pack)
    }

    fn sort(&mut self) {
        if self.keys.len() < 128 {
            return self.keys.sort_unstable();
        }
        self.spare.resize(self.keys.len(), 0);
        for shift in [32, 39, 46, 53] {
            let digit = |key: u64| (key >> shift) as usize % 128;
            let mut places = [0u32; 128];
            self.keys.iter().for_each(|&key| places[digit(key)] += 1);
            let mut sum = 0;
            places.iter_mut().for_each(|place| sum += std::mem::replace(place, sum));
            for &key in &self.keys {
                self.spare[places[digit(key)] as usize] = key;
                places[digit(key)] += 1;
            }
            std::mem::swap(&mut self.keys, &mut self.spare);
        }
    }
}

fn split(keys: &[u64], tree: &mut BinaryTree, pack: &mut dyn FnMut(&[u32]) -> (u32, Aabb)) -> u32 {
    if keys.len() <= CLUSTER {
        let mut order = [0; CLUSTER];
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
