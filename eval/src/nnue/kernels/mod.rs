//! The sums of products that a compiler does not vectorise well. Every instruction set gives the
//! same result, to the bit.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;

use super::layout::{Block, GROUP, MAX_WIDTH, SECOND};

/// Products are weighed four at a time, and a quad of zeros is skipped.
pub(super) const QUADS: usize = MAX_WIDTH / 4;

/// For each neuron of a group, the weights of one quad of products.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct QuadWeights(pub [[i8; 4]; GROUP]);

/// For each neuron of the second layer, the weights of two activations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct PairWeights(pub [[i16; 2]; SECOND]);

/// Kernels that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernels(InstructionSet);

#[derive(Clone, Copy, Debug)]
enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Scalar,
}

macro_rules! call {
    ($kernels:ident.$name:ident $arguments:tt) => {
        match $kernels.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `Kernels::available` has detected the instruction set.
            InstructionSet::Avx512 => unsafe { avx512::$name $arguments },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: likewise.
            InstructionSet::Avx2 => unsafe { avx2::$name $arguments },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: likewise.
            InstructionSet::Neon => unsafe { neon::$name $arguments },
            InstructionSet::Scalar => scalar::$name $arguments,
        }
    };
}

#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), expect(unsafe_code))]
impl Kernels {
    /// The fastest first.
    #[inline(always)]
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, trebuchet_movegen::cpu::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, trebuchet_movegen::cpu::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (InstructionSet::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (InstructionSet::Scalar, true),
        ];
        sets.into_iter().filter_map(|(set, is_there)| is_there.then_some(Self(set)))
    }

    #[inline(always)]
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(InstructionSet::Scalar))
    }

    /// The sum of each neuron, clipped and squared, times its weight. A run is some blocks of
    /// neurons, and as many of weights.
    #[inline(always)]
    pub fn weigh_squares(self, runs: &[(&[Block], &[Block])]) -> i64 {
        call!(self.weigh_squares(runs))
    }

    /// For each neuron of a group, the weighed sum of the first `count` products.
    #[inline(always)]
    pub fn weigh_products(
        self,
        products: &[u8; MAX_WIDTH],
        count: usize,
        weights: &[QuadWeights; QUADS],
    ) -> [i32; GROUP] {
        call!(self.weigh_products(products, count, weights))
    }

    /// Adds a group's weighed activations to the sums of the second layer.
    #[inline(always)]
    pub fn add_weighed(
        self,
        activations: &[i16; SECOND],
        weights: &[PairWeights; SECOND / 2],
        sums: &mut [i32; SECOND],
    ) {
        call!(self.add_weighed(activations, weights, sums));
    }
}
