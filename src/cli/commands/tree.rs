//! `nq-par tree N`: the nodes of the plain backtracking tree, to compare with a solver's own count.

use nq_par::{Constraints, Square};
use serde_json::json;

use crate::cli::args::{Limits, Style, parse};
use crate::cli::exit::Status;
use crate::cli::print::{self, Display, say};
use crate::numbers::{grouped, seconds};

#[derive(clap::Args)]
pub struct TreeArgs {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = parse::size, allow_negative_numbers = true)]
    n: u32,
    /// Try only the upper half of the first column; on an odd board that includes the middle row
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &TreeArgs) -> anyhow::Result<Status> {
    let n = args.n;
    let display = Display::new(format!("tree of n={n}"), args.style.quiet);
    let left_out = (n.div_ceil(2)..n).filter(|_| args.mirror).map(|row| Square::new(row, 0));
    let constraints = left_out.fold(Constraints::new(), Constraints::block);
    let options = args.limits.options().constraints(constraints);
    let tree = display.during(&options, |options| nq_par::tree(n, options))?;
    let (total, solutions) = (tree.total(), tree.nodes[n as usize]);
    if args.style.json {
        print::json(&json!({
            "n": n,
            "nodes": Vec::from_iter(tree.nodes.iter().map(u128::to_string)),
            "total": total.to_string(),
            "mirror": args.mirror,
            "threads": tree.setup.threads,
            "seconds": seconds(tree.elapsed),
        }))?;
    } else if args.style.quiet {
        say!("{total}")?;
    } else {
        let width = grouped(total).len().max("nodes".len());
        say!("depth  {:>width$}", "nodes")?;
        for (depth, &nodes) in tree.nodes.iter().enumerate() {
            say!("{depth:5}  {:>width$}", grouped(nodes))?;
        }
        say!("")?;
        // For n=0 the empty board is the solution.
        for (nodes, which) in [
            (total, "in all"),
            (total - 1, "without the empty board"),
            (total - solutions, "without the solutions"),
            ((total - solutions).saturating_sub(1), "without either"),
        ] {
            say!("{:>width$} {which}", grouped(nodes))?;
        }
        if args.mirror && n % 2 == 1 {
            say!("This includes every node that begins in the middle row. Do not double those.")?;
        }
    }
    Ok(Status::Done)
}
