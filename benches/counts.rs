//! Times whole counts, and each kernel on each back end: `cargo bench`.

use divan::Bencher;
use nq_par::{Method, Options, Simd};

fn main() {
    divan::main();
}

fn back_ends() -> impl Iterator<Item = Simd> {
    Simd::ALL.iter().copied().filter(|&simd| simd != Simd::Auto && simd.is_available())
}

/// The default settings, on every CPU.
#[divan::bench(args = [8, 12, 14, 16, 18, 19, 20], max_time = 5)]
fn whole_count(n: u32) -> u128 {
    nq_par::count(n, &Options::new()).unwrap().solutions
}

/// One thread, so that only the kernel differs.
#[divan::bench_group(max_time = 3)]
mod kernel {
    use super::*;

    const ROWS_OF_24: [u32; 12] = [0, 2, 3, 7, 10, 11, 15, 17, 18, 20, 21, 22];

    fn options(method: Method, simd: Simd) -> Options {
        Options::new().method(method).simd(simd).threads(1)
    }

    #[divan::bench]
    fn array_12(bencher: Bencher) {
        bencher.bench(|| nq_par::count(12, &options(Method::Array, Simd::Auto)).unwrap());
    }

    #[divan::bench(args = back_ends())]
    fn bitmask_15(bencher: Bencher, simd: Simd) {
        bencher.bench(|| nq_par::count(15, &options(Method::Bitmask, simd)).unwrap());
    }

    #[divan::bench]
    fn color_search_slice_of_24(bencher: Bencher) {
        bencher.bench(|| {
            nq_par::count_slice(24, &ROWS_OF_24, &options(Method::ColorSearch, Simd::Auto)).unwrap()
        });
    }

    #[divan::bench(args = back_ends())]
    fn color_stars_18(bencher: Bencher, simd: Simd) {
        bencher.bench(|| nq_par::count(18, &options(Method::ColorStars, simd)).unwrap());
    }

    #[divan::bench(args = back_ends())]
    fn color_join_slice_of_24(bencher: Bencher, simd: Simd) {
        bencher.bench(|| {
            nq_par::count_slice(24, &ROWS_OF_24, &options(Method::ColorJoin, simd)).unwrap()
        });
    }
}
