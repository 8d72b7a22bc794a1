use crate::threads::share_out;

/// Queries that a thread takes at a time. Fewer than this are not worth a thread's start.
const SHARE: usize = 1024;

/// Answers queries in order, on up to `threads` threads.
pub fn pick_batch<Q: Sync, H: Send>(
    queries: &[Q],
    threads: usize,
    pick: impl Fn(&Q) -> Option<H> + Sync,
) -> Vec<Option<H>> {
    let mut hits: Vec<_> = queries.iter().map(|_| None).collect();
    share_out(
        queries.chunks(SHARE).zip(hits.chunks_mut(SHARE)),
        &mut vec![(); threads.clamp(1, 1024)],
        |(), (queries, hits)| {
            queries.iter().zip(hits).for_each(|(query, hit)| *hit = pick(query));
        },
    );
    hits
}
