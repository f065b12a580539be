//! Boards drawn as text: a row to a line, and a character to a square.
//!
//! ```
//! let (n, constraints) = nq_par::grid::read(".Q..\n....\n#...\n....", &Default::default())?;
//! assert_eq!((n, constraints.queens().count()), (4, 1));
//! # Ok::<(), nq_par::grid::GridError>(())
//! ```

use std::borrow::Cow;

use itertools::Itertools;

use super::cells;
use crate::board::{Constraints, Square};

/// What a square shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum GridCell {
    Queen,
    Free,
    Blocked,
}

/// The characters of a grid. By default `Qq1` are queens, `._-0` are free and `#xX` are blocked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symbols(Option<[char; 3]>);

impl Symbols {
    /// Just these three, or `None` unless they differ.
    pub fn new(queen: char, free: char, blocked: char) -> Option<Self> {
        [queen, free, blocked].iter().all_unique().then_some(Self(Some([queen, free, blocked])))
    }

    fn cell(self, character: char) -> Option<GridCell> {
        match (self.0, character) {
            (Some(three), _) => {
                let index = three.iter().position(|&symbol| symbol == character)?;
                Some([GridCell::Queen, GridCell::Free, GridCell::Blocked][index])
            }
            _ if character == '1' || cells::QUEENS.contains(&character) => Some(GridCell::Queen),
            _ if cells::EMPTY.contains(&character) => Some(GridCell::Free),
            (None, '#' | 'x' | 'X') => Some(GridCell::Blocked),
            (None, _) => None,
        }
    }

    /// The squares of a line, or the first character that is neither square nor frame.
    fn row(self, line: &str) -> Result<Vec<GridCell>, char> {
        let cell = |symbol| self.cell(symbol).ok_or(symbol);
        match cells::fields(line).filter(|all| all.iter().all(|it| it.chars().count() <= 1)) {
            Some(all) => {
                all.iter().map(|it| it.chars().next().map_or(Ok(GridCell::Free), cell)).collect()
            }
            None => line.chars().map(cell).filter(|it| !it.is_err_and(cells::is_frame)).collect(),
        }
    }
}

/// Why a text is no board. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// No line is a row.
    #[error("there is no grid: expected rows such as .Q.#")]
    Empty,
    /// A row has a character that stands for nothing.
    #[error("line {line}: {symbol:?} is not a queen, a free square or a blocked one")]
    UnknownSymbol {
        /// The line.
        line: usize,
        /// The character.
        symbol: char,
    },
    /// A row is longer or shorter than the first.
    #[error("line {line} has {squares} squares, but the first row has {width}")]
    Ragged {
        /// The line.
        line: usize,
        /// Its squares.
        squares: usize,
        /// Those of the first row.
        width: usize,
    },
    /// There are more or fewer rows than columns.
    #[error("the grid is not square: its height is {rows} and its width {width}")]
    NotSquare {
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        width: usize,
    },
    /// The line with the size contradicts the grid.
    #[error("the size is given as {stated}, but the grid has {rows} rows")]
    WrongSize {
        /// What the line says.
        stated: usize,
        /// The number of rows.
        rows: usize,
    },
    /// Every square of the edge is blocked. Such a board has no solution, so it is likely a smaller
    /// one in a frame.
    #[error(
        "every square of the edge is blocked, which looks like a frame around a board of n={inner}: take the frame away"
    )]
    Framed {
        /// The size without the edge.
        inner: usize,
    },
    /// A `1` stands for a queen, but there are too many for that. Other sources mark their free or
    /// their blocked squares so, and [`Symbols`] must say which.
    #[error("a 1 stands for a queen, but there are {ones} of them in {rows} rows")]
    TooManyOnes {
        /// The squares with a `1`.
        ones: usize,
        /// The number of rows.
        rows: usize,
    },
}

/// The line with `1` for `1.0`, as NumPy and spreadsheets write it, if it has several words.
fn without_decimals(line: &str) -> Cow<'_, str> {
    let whole = |word: &str| cells::whole_number(word).filter(|_| word.contains(['.', 'e', 'E']));
    let words = cells::words(line);
    if words.clone().nth(1).is_none() || words.clone().all(|word| whole(word).is_none()) {
        return line.into();
    }
    words.map(|word| whole(word).map_or(word.to_owned(), |it| it.to_string())).join(" ").into()
}

struct GridRow {
    line: usize,
    cells: Vec<GridCell>,
    ones: usize,
    /// Whether it may as well be a rule of the frame, or an empty row of a spreadsheet.
    is_doubtful: bool,
}

/// The size and the constraints that a grid shows. Frames, a line with the size and lines of
/// prose are passed over, provided that what is left is square.
///
/// # Errors
/// If it is not, or if it has more ones than there can be queens.
pub fn read(text: &str, symbols: &Symbols) -> Result<(u32, Constraints), GridError> {
    let text = text.replace("\r\n", "\n");
    let (mut rows, mut unknown, mut stated) = (vec![], None, None);
    for (line, text) in (1..).zip(text.split(['\n', '\r'])).filter(|line| !line.1.trim().is_empty())
    {
        let squares = without_decimals(text);
        let outcome = symbols.row(&squares);
        if rows.is_empty() && stated.is_none() {
            stated = size(text).map(|size| (line, size, outcome.is_ok()));
        }
        match outcome {
            Ok(cells) if cells.is_empty() => {}
            Ok(cells) => {
                let is_doubtful = text.chars().all(|c| c.is_whitespace() || "-_|,;\"".contains(c));
                rows.push(GridRow { line, cells, ones: squares.matches('1').count(), is_doubtful });
            }
            // Of the lines that cannot be read, that with the most squares is likeliest a row.
            Err(symbol) if !text.contains("+-") && stated.is_none_or(|size| size.0 != line) => {
                let known = text.chars().filter(|&c| c == '*' || symbols.cell(c).is_some()).count();
                if unknown.as_ref().is_none_or(|&(most, _)| known > most) {
                    unknown = Some((known, GridError::UnknownSymbol { line, symbol }));
                }
            }
            Err(_) => {}
        }
    }
    // A size such as 10 also reads as a row. It is none if the next row is that long.
    let stated = stated.filter(|&(_, size, reads_as_row)| {
        !reads_as_row || rows.get(1).is_some_and(|row| row.cells.len() == size)
    });
    rows.retain(|row| stated.is_none_or(|size| size.0 != row.line));
    let width = rows.iter().min_by_key(|row| row.is_doubtful).map_or(0, |row| row.cells.len());
    let unknown = unknown.filter(|&(known, _)| 2 * known > width).map(|(_, error)| error);
    let rows = square(rows, width).map_err(|error| unknown.unwrap_or(error))?;
    if is_framed(&rows) && stated.is_none_or(|size| size.1 != width) {
        return Err(GridError::Framed { inner: width - 2 });
    } else if let Some((_, stated, _)) = stated.filter(|size| size.1 != width) {
        return Err(GridError::WrongSize { stated, rows: width });
    }
    let ones = rows.iter().map(|row| row.ones).sum();
    if ones > width && *symbols == Symbols::default() {
        return Err(GridError::TooManyOnes { ones, rows: width });
    }
    let mut constraints = Constraints::new();
    for (row, GridRow { cells, .. }) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            constraints = match cell {
                GridCell::Queen => constraints.queen(Square::new(row, column)),
                GridCell::Blocked => constraints.block(Square::new(row, column)),
                GridCell::Free => constraints,
            };
        }
    }
    Ok((width as u32, constraints))
}

fn is_framed(rows: &[GridRow]) -> bool {
    let [top, _, .., bottom] = rows else { return false };
    let sides = rows.iter().flat_map(|row| [&row.cells[0], &row.cells[rows.len() - 1]]);
    sides.chain(&top.cells).chain(&bottom.cells).all(|cell| *cell == GridCell::Blocked)
}

/// The size in a line such as `8`, `8 8`, `8x8` or `n = 8`.
fn size(line: &str) -> Option<usize> {
    let words =
        line.trim().trim_start_matches(['n', 'N']).split([' ', '\t', ',', ';', '=', 'x', '×']);
    words.filter(|word| !word.is_empty()).all_equal_value().ok()?.parse().ok()
}

/// The rows without the doubtful ones that do not fit, if that leaves a square.
fn square(mut rows: Vec<GridRow>, width: usize) -> Result<Vec<GridRow>, GridError> {
    rows.retain(|row| !row.is_doubtful || row.cells.len() == width);
    if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
        return Err(GridError::Ragged { line: row.line, squares: row.cells.len(), width });
    }
    if rows.iter().filter(|row| !row.is_doubtful).count() == width {
        rows.retain(|row| !row.is_doubtful);
    }
    match rows.len() {
        0 => Err(GridError::Empty),
        height if height == width => Ok(rows),
        height => Err(GridError::NotSquare { rows: height, width }),
    }
}
