//! The ways to print a solution.

use std::io::{self, Write};

use nq_par::Solution;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Board,
    Array,
    Json,
    Plain,
    Grid,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Layout {
    /// How to print a solution: board (a drawing), array {1, 3, 0, 2}, json [1,3,0,2], plain
    /// (1 3 0 2) or grid (rows such as ..Q.)
    #[arg(long, value_enum, default_value_t = Format::Board, default_value_if("json", "true", "json"), hide_possible_values = true)]
    pub format: Format,
    /// Number the rows of an array from 1
    #[arg(long)]
    pub one_based: bool,
}

impl Layout {
    pub fn write(self, out: &mut impl Write, solution: &Solution) -> io::Result<()> {
        if self.format == Format::Board && !solution.rows().is_empty() {
            out.write_all(solution.drawing().as_bytes())?;
        }
        self.write_undrawn(out, solution.rows().iter().copied())
    }

    /// Writes the array `x` in constant memory, and no drawing of it.
    pub fn write_undrawn(
        self,
        out: &mut impl Write,
        x: impl ExactSizeIterator<Item = u32> + Clone,
    ) -> io::Result<()> {
        if self.format != Format::Grid {
            return self.write_array(out, x).and_then(|()| writeln!(out));
        }
        (0..x.len() as u32).try_for_each(|row| {
            x.clone()
                .try_for_each(|queen| out.write_all(if queen == row { b"Q" } else { b"." }))?;
            writeln!(out)
        })
    }

    pub fn write_array(self, out: &mut impl Write, x: impl Iterator<Item = u32>) -> io::Result<()> {
        let [open, between, close] = match self.format {
            Format::Board => ["x = {", ", ", "}"],
            Format::Array => ["{", ", ", "}"],
            Format::Json => ["[", ",", "]"],
            Format::Plain | Format::Grid => ["", " ", ""],
        };
        out.write_all(open.as_bytes())?;
        for (column, row) in x.enumerate() {
            out.write_all(if column == 0 { "" } else { between }.as_bytes())?;
            write!(out, "{}", row + u32::from(self.one_based))?;
        }
        out.write_all(close.as_bytes())
    }

    /// The lines of a solution that is small enough to hold.
    pub fn text(self, solution: &Solution) -> String {
        let mut text = vec![];
        self.write(&mut text, solution).expect("a vector takes all that is written");
        String::from_utf8_lossy(&text).into_owned()
    }
}

pub fn no_solution(n: u32, is_constrained: bool) -> String {
    let condition = if is_constrained { " with these constraints" } else { "" };
    format!("There is no solution for n={n}{condition}.\n")
}
