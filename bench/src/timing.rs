//! One clock, and one way to take turns, for every contender.

use std::hint::black_box;

use cpu_time::ProcessTime;

/// Does the work of the round whose number it is given, and returns the seconds that one item of it took.
pub type Contender<'a> = Box<dyn FnMut(usize) -> f64 + 'a>;

/// The process's processor time, which other programs disturb less than the clock on the wall, and the result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = ProcessTime::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The result is dropped off the clock.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    timed(work).0
}

/// The same work, `repeats` times in each round.
pub fn repeating<'a, T>(repeats: usize, mut work: impl FnMut() -> T + 'a) -> Contender<'a> {
    Box::new(move |_| mean((0..repeats).map(|_| seconds(&mut work))))
}

/// Each round takes the next `per_round` inputs, so none is seen twice.
pub fn over_inputs<'a, I, T>(inputs: &'a [I], per_round: usize, mut work: impl FnMut(&I) -> T + 'a) -> Contender<'a> {
    Box::new(move |round| mean(inputs[round * per_round..][..per_round].iter().map(|input| seconds(|| work(input)))))
}

/// Runs the contenders in turn, round after round, and returns each one's times. Round 0 only warms them up.
pub fn race(rounds: usize, contenders: &mut [Contender<'_>]) -> Vec<Vec<f64>> {
    let mut times = vec![Vec::new(); contenders.len()];
    for round in 0..=rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            let taken = contender(round);
            if round > 0 {
                times.push(taken);
            }
        }
    }
    times
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}
