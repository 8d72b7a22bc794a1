//! Which vertices a mesh uses, and their numbers in its export: they are marked in a bit set, and counted.

use super::spread::RecordRange;
use crate::collections::{Id, bits, refill};
use crate::error::Result;
use crate::ids::VertexId;
use crate::memory::reserve;
use crate::mesh::MeshData;
use crate::mesh::block::Span;

const WORD: usize = Span::WORD;
/// A range ends once it is this long, so that it stays in the nearest cache while its channels are copied in turn.
const LONG_RANGE: usize = 256;

#[derive(Default)]
pub(super) struct UsedVertices {
    /// For each word, the ids that are live.
    live: Vec<u64>,
    /// For each word, the live ids before it.
    before: Vec<u32>,
}

impl UsedVertices {
    pub fn reserve(&mut self, data: &MeshData) -> Result<()> {
        let words = data.vertex_end().index().div_ceil(WORD);
        reserve(&mut self.live, words).and_then(|()| reserve(&mut self.before, words))
    }

    /// Returns how many vertices are live.
    pub fn mark(&mut self, data: &MeshData) -> usize {
        refill(&mut self.live, data.vertex_end().index().div_ceil(WORD), 0);
        let words = &mut self.live[..];
        let mut mark = |first: VertexId, ids: u64| words[first.index() / WORD] |= ids << (first.index() % WORD);
        for live in data.clusters.iter() {
            let (block, cluster) = data.stored(live);
            let (vertices, spans) = (block.vertices(cluster), block.spans(cluster));
            if cluster.drawn(live) == cluster.all_lanes && !spans.is_empty() {
                spans.iter().for_each(|span| mark(span.first, (1 << span.len) - 1));
            } else if cluster.drawn(live) == cluster.all_lanes {
                vertices.iter().for_each(|vertex| mark(*vertex, 1));
            } else {
                let (corners, mut used) = (block.corners(cluster), [0; 256]);
                bits(cluster.drawn(live)).for_each(|lane| corners[lane].iter().for_each(|at| used[*at as usize] = 1u8));
                vertices.iter().zip(&used).for_each(|(vertex, used)| mark(*vertex, (*used).into()));
            }
        }
        let mut count = 0;
        self.before.clear();
        self.before.extend(words.iter().map(|word| {
            count += word.count_ones();
            count - word.count_ones()
        }));
        count as usize
    }

    /// Gives a live vertex's number.
    #[inline(always)]
    pub fn numberer(&self) -> impl Fn(VertexId) -> u32 {
        let (live, before) = (&self.live[..], &self.before[..self.live.len()]);
        move |vertex| {
            let (word, at) = (vertex.index() / WORD, vertex.index() % WORD);
            before[word] + (live[word] & ((1 << at) - 1)).count_ones()
        }
    }

    /// Visits ranges of consecutive live records, with the number of each range's first vertex.
    #[inline(always)]
    pub fn for_each_range(&self, data: &MeshData, mut visit: impl FnMut(RecordRange<'_>, usize)) {
        let (stride, mut number) = (data.layout.stride, 0);
        let from = |at: usize| self.live[at / WORD] >> (at % WORD);
        for block in &data.blocks {
            let (first, end) = (block.first_vertex.index(), block.vertex_end().index());
            let mut at = first;
            while at < end {
                if from(at) & 1 == 0 {
                    at += (from(at).trailing_zeros() as usize).min(WORD - at % WORD);
                    continue;
                }
                let start = at;
                while at < end && at - start < LONG_RANGE && from(at) & 1 == 1 {
                    at += from(at).trailing_ones() as usize;
                }
                let count = at.min(end) - start;
                visit(RecordRange { records: &block.records[(start - first) * stride..], stride, count }, number);
                number += count;
            }
        }
    }
}
