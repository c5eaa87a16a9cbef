//! One portable binary at full speed: hot code is compiled twice and chosen at run time.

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
#[doc(hidden)]
#[inline(always)]
pub fn dispatch_wide<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if !cfg!(debug_assertions) && has_avx2() && is_x86_feature_detected!("avx512bw") {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx512bw")]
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
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    return x86::has_v3();
    #[cfg(not(all(target_arch = "x86_64", not(target_feature = "avx2"))))]
    cfg!(target_arch = "x86_64")
}

/// Starts to fetch `value` into the cache.
#[doc(hidden)]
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

/// The name of the instruction set that [`dispatch`] uses here.
pub fn level() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" if has_avx2() => "x86-64-v3",
        "x86_64" => "x86-64",
        other => other,
    }
}

#[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
mod x86 {
    use std::arch::is_x86_feature_detected as detected;
    use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = 0;
    const BASELINE: u8 = 1;
    const V3: u8 = 2;

    static LEVEL: AtomicU8 = AtomicU8::new(UNKNOWN);

    #[inline(always)]
    pub(super) fn has_v3() -> bool {
        LEVEL.load(Relaxed) == V3 || detect()
    }

    #[cold]
    fn detect() -> bool {
        if LEVEL.load(Relaxed) == UNKNOWN {
            let bits = detected!("popcnt") && detected!("lzcnt");
            let bmi = detected!("bmi1") && detected!("bmi2");
            let vectors = detected!("avx2") && detected!("fma");
            LEVEL.store(if bits && bmi && vectors { V3 } else { BASELINE }, Relaxed);
        }
        LEVEL.load(Relaxed) == V3
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    pub(super) fn dispatch<R>(work: impl FnOnce() -> R) -> R {
        // Debug builds keep to one copy, which halves the time to compile them.
        if !cfg!(debug_assertions) && has_v3() {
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
