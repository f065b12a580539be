//! `nq-par account COMMAND...`: runs a command of a sweep, and prints its CPU time and peak memory.

use std::ffi::OsString;

use crate::cli::{Status, output};
use crate::timing::measure::Usage;

#[derive(clap::Args)]
pub struct AccountArgs {
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: &AccountArgs) -> anyhow::Result<Status> {
    output::json(&Usage::of(&args.command)?)?;
    Ok(Status::Done)
}
