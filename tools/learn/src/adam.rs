//! The arithmetic of the Adam optimiser, for one weight.

const BETA1: f32 = 0.9;
const BETA2: f32 = 0.999;

/// Adds a slope to the running means of it and its square, and returns the uphill step at a rate
/// of 1. `epsilon` keeps an unused weight from dividing by zero.
#[inline(always)]
pub(crate) fn direction(slope: f32, mean: &mut f32, square: &mut f32, epsilon: f32) -> f32 {
    *mean = flush(BETA1 * *mean + (1.0 - BETA1) * slope);
    *square = flush(BETA2 * *square + (1.0 - BETA2) * slope * slope);
    *mean / (square.sqrt() + epsilon)
}

/// The factor on the rate of a step, counted from 1, that makes up for means that began at zero.
pub(crate) fn bias_correction(step: u64) -> f32 {
    let filled = |keep: f32| 1.0 - keep.powf(step as f32);
    filled(BETA2).sqrt() / filled(BETA1)
}

/// Numbers that decay for ever would become subnormal, which many processors are slow at.
#[inline(always)]
pub(crate) fn flush(number: f32) -> f32 {
    if number.abs() < 1e-25 { 0.0 } else { number }
}
