//! Lists a class: the placements of queens on given rows and columns of one half board.

use super::{Columns, Diagonals, Geometry, Rows, Tracker, WorkResult};

/// Queens on the first rows of a class.
#[derive(Clone, Copy, Default)]
struct Unfinished {
    diagonals: Diagonals,
    free_columns: u32,
}

/// Lists classes, and keeps its buffers from one to the next.
pub struct Lister<'a> {
    geometry: &'a Geometry,
    /// The rows of the last class, and the order in which to fill them.
    rows: (Rows, Vec<u32>),
    /// The placements before a row is filled, and after it.
    shorter: Vec<Unfinished>,
    longer: Vec<Unfinished>,
}

impl<'a> Lister<'a> {
    pub fn new(geometry: &'a Geometry) -> Self {
        Self { geometry, rows: (Rows::from_bits(0), vec![]), shorter: vec![], longer: vec![] }
    }

    /// The placements with one queen in each of the rows and columns, no two on a diagonal.
    ///
    /// The search is breadth first. All placements of one length then have equally many columns
    /// left to try, and a clash only decides whether the end of the list moves: no branch
    /// depends on the board.
    pub fn list(
        &mut self,
        rows: Rows,
        columns: Columns,
        tracker: Tracker,
    ) -> WorkResult<impl Iterator<Item = Diagonals> + Clone> {
        /// Placements extended between two checks of the room and of the tracker.
        const AT_ONCE: usize = 4096;
        assert_eq!(rows.len(), columns.len());
        let Geometry { board, squares, .. } = self.geometry;
        if self.rows.0 != rows {
            self.rows = (rows, rows.central_first(board.size()));
        }

        self.shorter.resize(self.shorter.len().max(1), Unfinished::default());
        self.shorter[0] = Unfinished { diagonals: Diagonals(0), free_columns: columns.bits() };
        let mut len = 1;
        for (&row, choices) in self.rows.1.iter().zip((1..=rows.len() as usize).rev()) {
            let (squares, open) = (&squares[row as usize], board.open_columns(row));
            let mut end = 0;
            for bunch in self.shorter[..len].chunks(AT_ONCE) {
                tracker.check()?;
                let room = end + bunch.len() * choices;
                self.longer.resize(self.longer.len().max(room), Unfinished::default());
                let longer = &mut self.longer[..];
                for &Unfinished { diagonals, free_columns } in bunch {
                    let mut untried = free_columns;
                    for _ in 0..choices {
                        let column = untried.trailing_zeros() % 32;
                        untried &= untried - 1;
                        let square = squares[column as usize];
                        longer[end] = Unfinished {
                            diagonals: Diagonals(diagonals.0 | square.0),
                            free_columns: free_columns ^ 1 << column,
                        };
                        end += usize::from(diagonals.0 & square.0 == 0) & (open >> column) as usize;
                    }
                }
            }
            std::mem::swap(&mut self.shorter, &mut self.longer);
            len = end;
        }
        Ok(self.shorter[..len].iter().map(|placement| placement.diagonals))
    }
}
