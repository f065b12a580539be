//! The features of a CPU that each back end needs, so that a refusal can name those it lacks.
//!
//! `fearless_simd` decides whether a back end runs. These lists follow its checks.

use super::Simd;

impl Simd {
    /// What this CPU lacks for it. Nothing is named if it is for another kind of CPU altogether.
    pub(crate) fn missing(self) -> Vec<&'static str> {
        missing(&needs(self))
    }
}

/// The others build on the first feature, so where that is missing it is named alone.
fn missing(needs: &[(&'static str, bool)]) -> Vec<&'static str> {
    match needs {
        [(first, false), ..] => vec![first],
        _ => needs.iter().filter(|(_, is_there)| !is_there).map(|(name, _)| *name).collect(),
    }
}

/// Each feature, and whether this CPU has it.
#[cfg(target_arch = "x86_64")]
fn needs(simd: Simd) -> Vec<(&'static str, bool)> {
    macro_rules! detect {
        ($($name:tt)*) => { vec![$(($name, is_x86_feature_detected!($name))),*] };
    }
    match simd {
        Simd::Avx512 => detect!(
            "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl" "avx512vbmi" "avx512vbmi2"
            "avx512vpopcntdq" "avx512bitalg" "avx512ifma" "avx512vnni" "gfni" "vaes" "vpclmulqdq"
            "adx" "aes" "bmi1" "bmi2" "cmpxchg16b" "fma" "fxsr" "lzcnt" "movbe" "pclmulqdq" "popcnt"
            "rdrand" "rdseed" "sha" "xsave" "xsavec" "xsaveopt" "xsaves"
        ),
        Simd::Avx2 => detect!(
            "avx2" "bmi1" "bmi2" "cmpxchg16b" "f16c" "fma" "fxsr" "lzcnt" "movbe" "popcnt" "xsave"
        ),
        Simd::Auto | Simd::Neon | Simd::Portable => vec![],
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn needs(_: Simd) -> Vec<(&'static str, bool)> {
    vec![]
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_skylake_server_is_told_what_it_lacks_and_an_older_cpu_only_the_first() {
    let lacking = |absent: &[&str]| {
        let names = needs(Simd::Avx512).into_iter().map(|(name, _)| name);
        missing(&Vec::from_iter(names.map(|name| (name, !absent.contains(&name)))))
    };
    assert_eq!(lacking(&["gfni", "avx512vbmi"]), ["avx512vbmi", "gfni"]);
    assert_eq!(lacking(&["gfni", "avx512f"]), ["avx512f"]);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_back_end_runs_exactly_if_nothing_is_missing() {
    for simd in [Simd::Avx512, Simd::Avx2] {
        assert_eq!(simd.is_available(), simd.missing().is_empty(), "{simd}");
    }
}
