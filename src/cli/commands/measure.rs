//! `nq-par measure`: the process that a sweep starts for each run.

use std::io::{self, IsTerminal};

use nq_par::Simd;

use crate::cli::args::Limits;
use crate::cli::progress::Display;
use crate::cli::{Status, output, parse};
use crate::timing::measure::Message;
use crate::timing::row::Variant;

#[derive(clap::Args)]
pub struct MeasureArgs {
    #[arg(value_parser = parse::size)]
    n: u32,
    #[arg(long, default_value = "auto")]
    method: Variant,
    #[arg(long, default_value = "auto")]
    simd: Simd,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &MeasureArgs) -> anyhow::Result<Status> {
    let options = args.method.apply(args.limits.options()?).simd(args.simd);
    // The sweep holds the other end of standard input, so a run never outlives it.
    std::thread::Builder::new().spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(Status::Incomplete as i32);
    })?;
    let display = Display::new(format!("n={}", args.n), !io::stderr().is_terminal());
    match Message::of(|| display.during(&options, |options| nq_par::count(args.n, options))) {
        Ok(message) => output::json(&message).map(|()| Status::Done),
        // The sweep has had the same signal, and says so.
        Err(nq_par::Error::Stopped(stop)) => Ok(Status::of_stop(&stop)),
        Err(error) => Err(error.into()),
    }
}
