//! Tells the time of some terms from a few searches of one batch.
//!
//! The searches use kept tallies as a real pass does. What those are is of no account, since the sums
//! are thrown away. So many shapes share one strip here, and a sample needs little memory.

use super::batch::StarBatch;
use super::task::{Factors, Task};
use super::{Chunk, Means, Parity, Probe, StarTerms, Stars, Stride, WorkResult, timed};

/// The chunks of tallies that a sample keeps: 128 MiB, which is too much for a cache, as a real
/// batch is. Merely clearing gigabytes would take longer than the sample.
const SAMPLED_CHUNKS: usize = 1 << 21;

/// The seconds of all `parts`. One is drawn, in proportion to its size.
pub fn seconds(
    stars: &Stars,
    parts: &[StarTerms],
    means: Means,
    probe: &mut Probe,
) -> WorkResult<f64> {
    let (all, tracker) = (parts.iter().map(StarTerms::len).sum::<f64>(), probe.tracker);
    let mut point = probe.random.f64() * all;
    let is_hit = |terms: &&StarTerms| {
        point -= terms.len();
        point < 0.0
    };
    let Some(&terms) = parts.iter().find(is_hit).or(parts.first()) else { return Ok(0.0) };
    let own = match timed(|| stars.batch(terms, means, tracker))? {
        (None, _) => seconds(stars, &terms.halves(), means, probe)?,
        (Some(batch), planning) => {
            let strips = SAMPLED_CHUNKS.div_ceil(batch.chunks());
            let groups = batch.plans.iter().flat_map(|plan| &plan.groups);
            let shared = batch.plans.iter().map(|plan| plan.len().min(strips));
            let most = shared.chain(groups.map(|group| group.strips.len())).max().unwrap_or(0);
            let sample = |kept: &mut [Chunk]| searching(&batch, kept, probe);
            planning + stars.with_kept_tallies(most * batch.chunks(), means, tracker, sample)?
        }
    };
    Ok(own * all / terms.len())
}

/// The seconds of all searches of a batch, whose shapes share the strips of `kept`.
fn searching(batch: &StarBatch, kept: &mut [Chunk], probe: &mut Probe) -> WorkResult<f64> {
    let strips = kept.len() / batch.chunks();
    let fold = |own: &[u32]| Vec::from_iter(own.iter().map(|strip| strip % strips as u32));
    let folded = batch.plans.each_ref().map(|plan| fold(&plan.strips));
    // On large boards one search takes long, and more batches tell more than more searches.
    let searches = match batch.terms.board.size().get() {
        ..=22 => 8,
        23 | 24 => 4,
        _ => 1,
    };
    let (len, tracker) = (batch.chunks(), probe.tracker.part(0.0));
    let (offset, mut seconds) = (probe.random.f64(), 0.0);
    for draw in 0..searches {
        let pass = &batch.passes[probe.random.usize(..batch.passes.len())];
        // The draws are spread evenly over a color's shapes, since its groups differ much in size.
        let drawn = |color: Parity| {
            let plan = batch.plan(color);
            let place = (draw as f64 + offset) / searches as f64 * plan.len() as f64;
            let (strip, groups) = ((place as usize).min(plan.len() - 1), &plan.groups);
            let group = &groups[groups.partition_point(|group| group.strips.end <= strip)];
            (Task { batch, pass, group, tracker }, plan.len() as f64 / group.strips.len() as f64)
        };

        let (task, stands_for) = drawn(pass.kept_color);
        let first = task.group.strips.start % (strips - task.group.strips.len() + 1);
        let own = &mut kept[first * len..][..task.group.strips.len() * len];
        // A tally that is too large spoils no time. Only a stop ends the sample.
        let keep = || task.keep(Stride::ALL, own).or_else(|_| tracker.check());
        seconds += timed(keep)?.1 * stands_for;

        let (task, stands_for) = drawn(pass.kept_color.other());
        let weights = &batch.terms.weights(pass.c[0]);
        let factors = Factors { kept, strips: &folded[pass.kept_color as usize], weights };
        for which in 0..pass.searches() {
            seconds += timed(|| task.multiply(which, &factors))?.1 * stands_for;
        }
    }
    Ok(seconds * batch.passes.len() as f64 / searches as f64)
}
