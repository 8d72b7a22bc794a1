use std::sync::Mutex;

/// Queries that a thread takes at a time. Fewer than this are not worth a thread's start.
const SHARE: usize = 1024;

/// Answers queries in order, on up to `threads` threads.
pub fn pick_batch<Q: Sync, H: Send>(queries: &[Q], threads: usize, pick: impl Fn(&Q) -> Option<H> + Sync) -> Vec<Option<H>> {
    let mut hits: Vec<_> = queries.iter().map(|_| None).collect();
    let shares = Mutex::new(queries.chunks(SHARE).zip(hits.chunks_mut(SHARE)));
    let work = || {
        while let Some((queries, hits)) = shares.lock().ok().and_then(|mut shares| shares.next()) {
            queries.iter().zip(hits).for_each(|(query, hit)| *hit = pick(query));
        }
    };
    std::thread::scope(|scope| {
        // If a thread cannot be had, the others do its share.
        (1..threads.min(queries.len() / SHARE)).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    hits
}
