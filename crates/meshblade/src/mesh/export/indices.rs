//! Writes indices: a cluster's vertices are numbered once, and its corners then look their numbers up.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x64, u32x8, u32x16};

use super::used_vertices::UsedVertices;
use crate::bvh::CLUSTER_SIZE;
use crate::collections::bits;
use crate::mesh::MeshData;
use crate::mesh::block::Span;
use crate::simd;

/// The entries of a table that one byte shuffle reaches.
const TABLE: usize = 64;

pub(super) trait Index: Copy {
    fn of(number: u32) -> Self;
}

impl Index for u32 {
    #[inline(always)]
    fn of(number: u32) -> Self {
        number
    }
}

impl Index for u16 {
    #[inline(always)]
    fn of(number: u32) -> Self {
        number as Self
    }
}

/// The cursor of each submesh that has triangles starts where its range does.
pub(super) fn write<T: Index>(
    data: &MeshData,
    used_vertices: &UsedVertices,
    submeshes: &[Range<usize>],
    cursors: &mut [usize],
    out: &mut [T],
) {
    dispatch!(simd::level(), simd => write_with(simd, data, used_vertices, submeshes, cursors, out));
}

#[inline(always)]
fn write_with<S: Simd, T: Index>(
    simd: S,
    data: &MeshData,
    used_vertices: &UsedVertices,
    submeshes: &[Range<usize>],
    cursors: &mut [usize],
    out: &mut [T],
) {
    let (number_of, mut numbers) = (used_vertices.numberer(), [0; 256 + Span::LONGEST]);
    for live in data.clusters.iter() {
        let (block, cluster) = data.stored(live);
        if cluster.drawn(live) == 0 {
            continue;
        }
        let (vertices, spans, is_whole) =
            (block.vertices(cluster), block.spans(cluster), cluster.drawn(live) == cluster.all_lanes);
        if is_whole && !spans.is_empty() {
            for span in spans {
                let (first, numbers) = (number_of(span.first), &mut numbers[span.place.into()..][..Span::LONGEST]);
                (u32x8::splat(simd, first) + u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])).store_slice(numbers);
            }
        } else {
            numbers.iter_mut().zip(vertices).for_each(|(number, vertex)| *number = number_of(*vertex));
        }
        let (numbers, corners) = (numbers.first_chunk().expect("it is longer"), block.corners(cluster));
        let Some(submesh) = cluster.submesh().map(usize::from) else {
            for lane in bits(cluster.drawn(live)) {
                let cursor = &mut cursors[usize::from(block.face(cluster, lane).submesh)];
                out[*cursor..*cursor + 3].copy_from_slice(&triangle(numbers, corners[lane]));
                *cursor += 3;
            }
            continue;
        };
        let out = &mut out[cursors[submesh]..submeshes[submesh].end];
        cursors[submesh] += 3 * cluster.drawn(live).count_ones() as usize;
        // What a shuffle writes beyond the cluster's own triangles is overwritten by the next of its submesh.
        match (block.corners_and_beyond(cluster), out.first_chunk_mut()) {
            (Some(corners), Some(out)) if S::u8s::LEN >= TABLE && is_whole && vertices.len() <= TABLE => {
                shuffle(simd, numbers, corners, out)
            }
            _ => look_up(numbers, corners, Some(cluster.drawn(live)).filter(|_| !is_whole), out.as_chunks_mut().0),
        }
    }
}

#[inline(always)]
fn triangle<T: Index>(numbers: &[u32; 256], [a, b, c]: [u8; 3]) -> [T; 3] {
    [T::of(numbers[a as usize]), T::of(numbers[b as usize]), T::of(numbers[c as usize])]
}

/// Inlined into a kernel, it would be compiled to gather instructions, which are slower.
#[inline(never)]
fn look_up<T: Index>(numbers: &[u32; 256], corners: &[[u8; 3]], lanes: Option<u64>, out: &mut [[T; 3]]) {
    match lanes {
        None => out.iter_mut().zip(corners).for_each(|(out, corners)| *out = triangle(numbers, *corners)),
        Some(lanes) => out.iter_mut().zip(bits(lanes)).for_each(|(out, lane)| *out = triangle(numbers, corners[lane])),
    }
}

/// Looks up 64 corners at a time, in one table for each byte of a number.
#[inline(always)]
fn shuffle<S: Simd, T: Index>(
    simd: S,
    numbers: &[u32; 256],
    corners: &[[u8; 3]; CLUSTER_SIZE],
    out: &mut [T; 3 * CLUSTER_SIZE],
) {
    let row = |at: usize| u32x16::from_slice(simd, &numbers[16 * at..][..16]).to_bytes();
    let ((even, odd), (later_even, later_odd)) = (row(0).deinterleave(row(1)), row(2).deinterleave(row(3)));
    let ((first, third), (second, fourth)) = (even.deinterleave(later_even), odd.deinterleave(later_odd));
    for (places, out) in corners.as_flattened().as_chunks().0.iter().zip(out.as_chunks_mut::<64>().0) {
        let places = u8x64::load_array_ref(simd, places);
        let (even, later_even) = first.swizzle_dyn(places).interleave(third.swizzle_dyn(places));
        let (odd, later_odd) = second.swizzle_dyn(places).interleave(fourth.swizzle_dyn(places));
        let ((a, b), (c, d)) = (even.interleave(odd), later_even.interleave(later_odd));
        for (bytes, out) in [a, b, c, d].into_iter().zip(out.as_chunks_mut::<16>().0) {
            out.iter_mut().zip(u32x16::from_bytes(bytes).to_array()).for_each(|(out, number)| *out = T::of(number));
        }
    }
}
