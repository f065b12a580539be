//! The ways to print a solution.

use std::io::{self, Write};

use nq_par::Solution;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A drawing, and the array
    Board,
    /// {1, 3, 0, 2}
    Array,
    /// [1,3,0,2]
    Json,
    /// 1 3 0 2
    Plain,
    /// Rows such as ..Q.
    Grid,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Layout {
    /// How to print a solution
    #[arg(long, value_enum, default_value_t = Format::Board)]
    pub format: Format,
    /// Number the rows of an array from 1
    #[arg(long)]
    pub one_based: bool,
}

impl Layout {
    /// What a count prints.
    pub const DRAWN: Self = Self { format: Format::Board, one_based: false };

    /// Whether a solution takes several lines, so that a blank one must come before the next.
    pub fn is_tall(self) -> bool {
        matches!(self.format, Format::Board | Format::Grid)
    }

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
        let (open, between, close) = match self.format {
            Format::Board => ("x = {", ", ", "}"),
            Format::Array => ("{", ", ", "}"),
            Format::Json => ("[", ",", "]"),
            Format::Plain => ("", " ", ""),
            Format::Grid => {
                for row in 0..x.len() as u32 {
                    x.clone().try_for_each(|queen| {
                        out.write_all(if queen == row { b"Q" } else { b"." })
                    })?;
                    writeln!(out)?;
                }
                return Ok(());
            }
        };
        out.write_all(open.as_bytes())?;
        for (column, row) in x.enumerate() {
            out.write_all(if column == 0 { "" } else { between }.as_bytes())?;
            write!(out, "{}", row + u32::from(self.one_based))?;
        }
        writeln!(out, "{close}")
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
