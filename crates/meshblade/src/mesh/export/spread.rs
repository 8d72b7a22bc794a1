//! Copies one channel out of consecutive records.

use crate::mesh::layout::Channel;

/// The first `count` of some records.
#[derive(Clone, Copy)]
pub(super) struct RecordRange<'a> {
    pub records: &'a [f32],
    pub stride: usize,
    pub count: usize,
}

/// Writes the channel at each `step` floats of `out`, and leaves all other floats alone.
#[inline(always)]
pub(super) fn spread(range: RecordRange<'_>, channel: Channel, out: &mut [f32], step: usize) {
    // Constant widths compile to plain moves.
    match channel.width {
        2 => copy::<2, 2>(range, channel.offset, out, step),
        3 if step == 3 => copy::<3, 4>(range, channel.offset, out, 3),
        3 => copy::<3, 3>(range, channel.offset, out, step),
        4 => copy::<4, 4>(range, channel.offset, out, step),
        width => copy_each(range, 0, channel.offset, width, out, step),
    }
}

/// Four values a round. The first three are moved as `MOVED` floats, and the next overwrites the excess.
#[inline(always)]
fn copy<const WIDTH: usize, const MOVED: usize>(range: RecordRange<'_>, offset: usize, out: &mut [f32], step: usize) {
    let (mut from, mut to, stride, mut done) = (&range.records[offset..], &mut *out, range.stride, 0);
    // Then no sum below can wrap, and the compiler drops its checks.
    let is_modest = stride < 1 << 28 && step < 1 << 28;
    while is_modest && done + 4 <= range.count && from.len() >= 4 * stride + MOVED && to.len() >= 4 * step + MOVED {
        for k in 0..3 {
            to[k * step..k * step + MOVED].copy_from_slice(&from[k * stride..k * stride + MOVED]);
        }
        to[3 * step..3 * step + WIDTH].copy_from_slice(&from[3 * stride..3 * stride + WIDTH]);
        (from, to, done) = (&from[4 * stride..], &mut to[4 * step..], done + 4);
    }
    copy_each(range, done, offset, WIDTH, out, step);
}

#[inline(always)]
fn copy_each(range: RecordRange<'_>, first: usize, offset: usize, width: usize, out: &mut [f32], step: usize) {
    for at in first..range.count {
        out[at * step..][..width].copy_from_slice(&range.records[at * range.stride + offset..][..width]);
    }
}
