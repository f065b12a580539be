//! The vector back ends, chosen at run time.
//!
//! Each kernel is written once over `fearless_simd`. A back end's token can only be had on a CPU
//! that supports it, which is why the kernels need no `unsafe`.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod blocks;
mod features;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

pub(crate) use blocks::{ARMS, BlockOps, NARROW_ARMS, Pattern, Planes, WIDEST_BLOCK};
use fearless_simd::{Fallback, Level, SimdBase, SimdInt, u8x32};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[derive(Display, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Simd {
    /// The fastest that this CPU has.
    #[default]
    Auto,
    /// AVX-512 as Ice Lake and Zen 4 have it, with VBMI, VPOPCNTDQ and GFNI.
    Avx512,
    /// AVX2 and the rest of x86-64-v3.
    Avx2,
    /// NEON, on 64-bit ARM.
    Neon,
    /// Plain Rust, for any CPU.
    Portable,
}

impl Simd {
    /// Every variant.
    pub const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;

    /// Its name on the command line and in output.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether this CPU can run it.
    pub fn is_available(self) -> bool {
        Backend::new(self).is_some()
    }
}

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Portable(Fallback),
}

impl Backend {
    pub fn new(simd: Simd) -> Option<Self> {
        Self::available().find(|backend| simd == Simd::Auto || simd == backend.simd())
    }

    #[cfg(test)]
    pub fn fastest() -> Self {
        Self::new(Simd::Auto).expect("the portable one runs anywhere")
    }

    /// Every back end of this CPU, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Self::Neon),
            Some(Self::Portable(Fallback::new())),
        ];
        backends.into_iter().flatten()
    }

    pub fn simd(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Simd::Neon,
            Self::Portable(_) => Simd::Portable,
        }
    }
}

/// Evaluates `$body` with the back end's instructions enabled and its token bound to `$simd`.
///
/// Only inlined code gets those instructions, hence the `#[inline(always)]` on the kernels.
macro_rules! vectorized {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx512($simd) => $crate::simd::outlined!($simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Backend::Avx2($simd) => $crate::simd::outlined!($simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Backend::Neon($simd) => $crate::simd::outlined!($simd, $body),
            $crate::simd::Backend::Portable($simd) => $crate::simd::outlined!($simd, $body),
        }
    };
}

/// Compiles `$body` as a function of its own, with the instructions of the token `$simd`.
/// A hot loop then has all the registers to itself, and its own line in a profile.
macro_rules! outlined {
    ($simd:expr, $body:expr) => {
        $crate::simd::call_outlined(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

pub(crate) use {outlined, vectorized};

#[inline(never)]
pub(crate) fn call_outlined<S: fearless_simd::Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    simd.vectorize(body)
}

/// The ones in the low half of each byte, and those in the high half.
#[inline(always)]
pub(crate) fn count_ones_by_half<S: fearless_simd::Simd>(
    simd: S,
    bytes: u8x32<S>,
) -> (u8x32<S>, u8x32<S>) {
    let (low, high) = (bytes & 0x0F, bytes >> 4);
    if cfg!(target_arch = "aarch64") || simd.level().is_fallback() {
        // NEON has an instruction for this. And without a shuffle, it is what the compiler can vectorize.
        return (low.count_ones(), high.count_ones());
    }
    let counts = u8x32::from_fn(
        simd,
        #[inline(always)]
        |index| (index % 16).count_ones() as u8,
    );
    (counts.swizzle_dyn_within_blocks(low), counts.swizzle_dyn_within_blocks(high))
}

pub(crate) const CACHE_LINE: usize = 64;

/// The part of a buffer that starts on a cache line.
#[inline(always)]
pub(crate) fn aligned<T>(buffer: &mut [T]) -> &mut [T] {
    let padding = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE;
    &mut buffer[padding / size_of::<T>()..]
}

/// Makes the calling function align its stack frame to a cache line. Otherwise the compiler may spill
/// vectors across two lines, which doubles the cost of storing and loading them.
#[inline(always)]
pub(crate) fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "only its place matters")] u8);
    std::hint::black_box(&mut Line(0));
}

/// Asks for memory that will be needed soon. Any address will do. Only x86 acts on it.
#[inline(always)]
#[allow(unsafe_code, unused_unsafe, reason = "older compilers take the intrinsic for unsafe")]
pub(crate) fn prefetch<T>(target: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch is a hint that reads and writes nothing, and every x86-64 has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(target.cast()) };
    }
    let _ = target;
}

#[cfg(test)]
mod tests;
