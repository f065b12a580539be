//! Boards drawn as text: a row to a line, and a character to a square.
//!
//! ```
//! let (n, constraints) = nq_par::grid::read(".Q..\n....\n#...\n....", &Default::default())?;
//! assert_eq!((n, constraints.queens().count()), (4, 1));
//! # Ok::<(), nq_par::grid::GridError>(())
//! ```

use itertools::{Itertools, iproduct};

use super::cells::{self, is_frame};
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
        match self.0 {
            Some([queen, _, _]) if character == queen => Some(GridCell::Queen),
            Some([_, free, _]) if character == free => Some(GridCell::Free),
            Some([_, _, blocked]) => (character == blocked).then_some(GridCell::Blocked),
            None if character == '1' || cells::QUEENS.contains(&character) => Some(GridCell::Queen),
            None if cells::EMPTY.contains(&character) => Some(GridCell::Free),
            None => "#xX".contains(character).then_some(GridCell::Blocked),
        }
    }

    /// The squares of a line, or the first character that is neither square nor frame.
    fn row(self, line: &str) -> Result<Vec<GridCell>, char> {
        let cell = |symbol| self.cell(symbol).ok_or(symbol);
        let field = |field: &&str| field.chars().next().map_or(Ok(GridCell::Free), cell);
        match cells::fields(line).filter(|all| all.iter().all(|field| field.chars().count() <= 1)) {
            Some(fields) => fields.iter().map(field).collect(),
            None => line.chars().map(cell).filter(|cell| !cell.is_err_and(is_frame)).collect(),
        }
    }
}

/// Why a text is no board. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's comment and message say what its fields are")]
pub enum GridError {
    /// No line is a row.
    #[error("there is no grid: expected rows such as .Q.#")]
    Empty,
    /// A row has a character that stands for nothing.
    #[error("line {line}: {symbol:?} is not a queen, a free square or a blocked one")]
    UnknownSymbol { line: usize, symbol: char },
    /// A row is longer or shorter than the first.
    #[error("line {line} has {squares} squares, but the first row has {width}")]
    Ragged { line: usize, squares: usize, width: usize },
    /// There are more or fewer rows than columns.
    #[error("the grid is not square: its height is {rows} and its width {width}")]
    NotSquare { rows: usize, width: usize },
    /// The `stated` size contradicts the grid.
    #[error("the size is given as {stated}, but the grid has {rows} rows")]
    WrongSize { stated: usize, rows: usize },
    /// Every square of the edge is blocked. Such a board has no solution, so it is likely a smaller,
    /// `inner` one in a frame.
    #[error(
        "every square of the edge is blocked, which looks like a frame around a board of n={inner}: take the frame away"
    )]
    Framed { inner: usize },
    /// A `1` stands for a queen, but there are too many for that. Other sources mark their free or
    /// their blocked squares so, and [`Symbols`] must say which.
    #[error("a 1 stands for a queen, but there are {ones} of them in {rows} rows")]
    TooManyOnes { ones: usize, rows: usize },
}

/// The line with `1` for `1.0`, as NumPy and spreadsheets write it, if it has several words.
fn without_decimals(line: &str) -> String {
    let whole = |word: &str| cells::whole_number(word).filter(|_| word.contains(['.', 'e', 'E']));
    let words = cells::words(line);
    if words.clone().nth(1).is_none() || words.clone().all(|word| whole(word).is_none()) {
        return line.into();
    }
    words.map(|word| whole(word).map_or(word.to_owned(), |n| n.to_string())).join(" ")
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
    let lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, text)| !text.trim().is_empty());
    let (mut rows, mut stated, mut is_size_a_row) = (vec![], None, false);
    // Of the lines that cannot be read, that with the most squares is likeliest a row.
    let (mut unknown, mut most_squares) = (None, 0);
    for (line, text) in lines {
        let squares = without_decimals(text);
        let size = size(text).filter(|_| rows.is_empty() && stated.is_none());
        stated = stated.or(size);
        let known = || text.chars().filter(|&c| c == '*' || symbols.cell(c).is_some()).count();
        match symbols.row(&squares) {
            Ok(cells) if !cells.is_empty() => {
                let is_doubtful = text.chars().all(|c| c.is_whitespace() || "-_|,;\"".contains(c));
                rows.push(GridRow { line, cells, ones: squares.matches('1').count(), is_doubtful });
                is_size_a_row |= size.is_some();
            }
            Err(symbol) if size.is_none() && !text.contains("+-") && known() > most_squares => {
                (unknown, most_squares) =
                    (Some(GridError::UnknownSymbol { line, symbol }), known());
            }
            _ => {}
        }
    }
    // A size such as 10 also reads as a row. It is none if the next row is that long.
    if is_size_a_row && rows.get(1).map(|row| row.cells.len()) == stated {
        rows.remove(0);
    } else if is_size_a_row {
        stated = None;
    }
    let width = rows.iter().min_by_key(|row| row.is_doubtful).map_or(0, |row| row.cells.len());
    let unknown = unknown.filter(|_| 2 * most_squares > width);
    let rows = square(rows, width).map_err(|error| unknown.unwrap_or(error))?;
    if is_framed(&rows) && stated != Some(width) {
        return Err(GridError::Framed { inner: width - 2 });
    } else if let Some(stated) = stated.filter(|&stated| stated != width) {
        return Err(GridError::WrongSize { stated, rows: width });
    }
    let ones = rows.iter().map(|row| row.ones).sum();
    if ones > width && *symbols == Symbols::default() {
        return Err(GridError::TooManyOnes { ones, rows: width });
    }
    let n = width as u32;
    let squares = iproduct!(0..n, 0..n).map(|(row, column)| Square::new(row, column));
    let cells = squares.zip(rows.into_iter().flat_map(|row| row.cells));
    let constraints = cells.fold(Constraints::new(), |constraints, (square, cell)| match cell {
        GridCell::Queen => constraints.queen(square),
        GridCell::Blocked => constraints.block(square),
        GridCell::Free => constraints,
    });
    Ok((n, constraints))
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
