//! Which vertices a mesh uses, and their numbers in its export: they are marked in a bit set, and counted.

use super::spread::Run;
use crate::collections::{bits, refill};
use crate::mesh::MeshData;
use crate::mesh::block::Span;

const WORD: usize = Span::WORD;
/// A run ends once it is this long, so that it stays in the nearest cache while its channels are copied in turn.
const LONG_RUN: usize = 256;

#[derive(Default)]
pub(super) struct Census {
    /// For each word, the ids that are live.
    live: Vec<u64>,
    /// For each word, the live ids before it.
    before: Vec<u32>,
}

impl Census {
    /// Returns how many vertices are live.
    pub fn take(&mut self, data: &MeshData) -> usize {
        refill(&mut self.live, (data.vertex_end() as usize).div_ceil(WORD), 0);
        let live = &mut self.live[..];
        let mut mark = |first: u32, ids: u64| live[first as usize / WORD] |= ids << (first as usize % WORD);
        for part in &data.parts {
            let (block, cluster) = data.cluster(part);
            let (members, spans) = (block.members(cluster), block.spans(cluster));
            if part.live == cluster.full && !spans.is_empty() {
                spans.iter().for_each(|span| mark(span.first, (1 << span.len) - 1));
            } else if part.live == cluster.full {
                members.iter().for_each(|vertex| mark(*vertex, 1));
            } else {
                let (corners, mut used) = (block.corners(cluster), [0; 256]);
                bits(part.live).for_each(|lane| corners[lane].iter().for_each(|at| used[*at as usize] = 1u8));
                members.iter().zip(&used).for_each(|(vertex, used)| mark(*vertex, (*used).into()));
            }
        }
        let mut count = 0;
        self.before.clear();
        self.before.extend(live.iter().map(|word| {
            count += word.count_ones();
            count - word.count_ones()
        }));
        count as usize
    }

    /// Gives a live vertex's number.
    #[inline(always)]
    pub fn numberer(&self) -> impl Fn(u32) -> u32 {
        let (live, before) = (&self.live[..], &self.before[..self.live.len()]);
        move |vertex| {
            let (word, at) = (vertex as usize / WORD, vertex as usize % WORD);
            before[word] + (live[word] & ((1 << at) - 1)).count_ones()
        }
    }

    /// Visits runs of consecutive live records, with the number of each run's first vertex.
    #[inline(always)]
    pub fn for_each_run(&self, data: &MeshData, mut visit: impl FnMut(Run<'_>, usize)) {
        let (stride, mut number) = (data.layout.stride, 0);
        let from = |at: usize| self.live[at / WORD] >> (at % WORD);
        for block in &data.blocks {
            let (first, end) = (block.first_vertex as usize, block.vertex_end() as usize);
            let mut at = first;
            while at < end {
                if from(at) & 1 == 0 {
                    at += (from(at).trailing_zeros() as usize).min(WORD - at % WORD);
                    continue;
                }
                let start = at;
                while at < end && at - start < LONG_RUN && from(at) & 1 == 1 {
                    at += from(at).trailing_ones() as usize;
                }
                let count = at.min(end) - start;
                visit(Run { records: &block.records[(start - first) * stride..], stride, count }, number);
                number += count;
            }
        }
    }
}
