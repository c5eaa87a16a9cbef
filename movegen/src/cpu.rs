//! One portable binary at full speed: hot code is compiled twice and chosen at run time.

use std::sync::LazyLock;

/// The instruction sets that hot code is compiled for. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Baseline,
    /// x86-64-v3.
    Avx2,
    /// With VNNI and VBMI2, as in Ice Lake and Zen 4. Earlier processors slow down for AVX-512.
    Avx512,
}

/// Runs `work` with POPCNT, BMI2, AVX2 and FMA if this processor has them.
///
/// Only code that is inlined into `work` gains, so mark the closure and what it calls
/// `#[inline(always)]`.
#[inline(always)]
pub fn dispatch<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    return x86::dispatch(work);
    #[cfg(not(all(target_arch = "x86_64", not(target_feature = "avx2"))))]
    work()
}

/// Like [`dispatch`], but with AVX-512 where there is that. It suits long loops over vectors.
#[inline(always)]
pub fn dispatch_wide<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if !cfg!(debug_assertions) && has_avx512() {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
        #[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vnni,avx512vbmi2")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[expect(unsafe_code)]
        // SAFETY: every feature that `with_avx512` enables has just been detected.
        return unsafe { with_avx512(work) };
    }
    dispatch(work)
}

/// Whether this processor has AVX2 and the rest of x86-64-v3.
#[inline(always)]
pub fn has_avx2() -> bool {
    cfg!(target_feature = "avx2") || *LEVEL >= Level::Avx2
}

/// Whether it also has AVX-512 with BW, DQ, VL, VNNI and VBMI2.
#[inline(always)]
pub fn has_avx512() -> bool {
    *LEVEL == Level::Avx512
}

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        if has!("popcnt" "lzcnt" "bmi1" "bmi2" "avx2" "fma") {
            let is_wide = has!("avx512bw" "avx512dq" "avx512vl" "avx512vnni" "avx512vbmi2");
            return if is_wide { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Baseline
});

/// Starts to fetch `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: every x86-64 has SSE, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The name of the widest instruction set that is used here.
pub fn level() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" if has_avx512() => "x86-64-v4",
        "x86_64" if has_avx2() => "x86-64-v3",
        "x86_64" => "x86-64",
        other => other,
    }
}

#[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
mod x86 {
    #[inline(always)]
    #[expect(unsafe_code)]
    pub(super) fn dispatch<R>(work: impl FnOnce() -> R) -> R {
        // Debug builds keep to one copy, which halves the time to compile them.
        if !cfg!(debug_assertions) && super::has_avx2() {
            // SAFETY: every feature that `with_v3` enables has been detected.
            unsafe { with_v3(work) }
        } else {
            with_baseline(work)
        }
    }

    #[inline]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2,fma")]
    fn with_v3<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Kept out of line, or nested dispatches would copy it into the tuned code.
    #[inline(never)]
    fn with_baseline<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
