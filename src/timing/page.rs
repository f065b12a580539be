//! A page of headings, paragraphs and tables: Markdown for a file or a pipe, and fitted to the
//! width of a terminal. Every text that it is given stays text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, presets};
use itertools::Itertools;

/// A longer table is cut into several, since laying one out takes a kilobyte or two for each row.
const MOST_ROWS: usize = 1000;

pub struct Page {
    /// That of the terminal, if it is for one.
    width: Option<u16>,
    text: String,
}

impl Page {
    /// The text of a page, for a terminal of this width or as Markdown.
    pub fn render(width: Option<u16>, write: impl Fn(&mut Self)) -> String {
        let mut page = Self { width, text: String::new() };
        write(&mut page);
        page.text
    }

    fn push(&mut self, block: &str) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text.extend([gap, block, "\n"]);
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.prose(&("#".repeat(level) + " "), text);
    }

    /// An item of a list.
    pub fn item(&mut self, text: &str) {
        self.prose("- ", text);
    }

    /// Lines as they are. They are indented, so that none of them can end the block.
    pub fn code(&mut self, text: &str) {
        let indent =
            |line: &str| if line.is_empty() { String::new() } else { format!("    {line}") };
        self.push(&text.trim_end().split(['\n', '\r']).map(indent).join("\n"));
    }

    pub fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            self.prose("", text);
        }
    }

    fn prose(&mut self, markup: &str, text: &str) {
        let Some(width) = self.width else {
            return self.push(&format!("{markup}{}", escaped(text)));
        };
        // A table of one cell breaks its lines between words.
        let mut table = Table::new();
        table.load_style(presets::NOTHING).add_row([format!("{markup}{text}")]);
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 0)));
        self.push(&table.trim_fmt());
    }

    /// A terminal shows nothing of it.
    pub fn image(&mut self, description: &str, file: &str) {
        if self.width.is_none() {
            self.push(&format!("![{description}]({file})"));
        }
    }

    /// Any text, made fit for a table.
    pub fn cell(&self, text: &str) -> String {
        if self.width.is_some() { text.to_owned() } else { escaped(text) }
    }

    /// The cells must be the program's own words and numbers, or come from [`Self::cell`]. An empty
    /// column is left out. A table that is too wide loses its rules, and then columns from the right.
    pub fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item: AsRef<[String]>>) {
        for rows in &rows.into_iter().chunks(MOST_ROWS) {
            let rows = rows.collect_vec();
            let is_filled = |&place: &usize| rows.iter().any(|row| !row.as_ref()[place].is_empty());
            let filled = (0..header.len()).filter(is_filled).collect_vec();
            let mut table = Table::new();
            table.load_style(presets::ASCII_MARKDOWN);
            table.set_header(filled.iter().map(|&place| header[place]));
            table.add_rows(rows.iter().map(|row| filled.iter().map(|&place| &row.as_ref()[place])));
            self.fit(table);
        }
    }

    fn fit(&mut self, mut table: Table) {
        table.column_iter_mut().for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        let widths = table.column_max_content_widths().into_iter().map(usize::from);
        let ruled = widths.clone().map(|width| width + 3).sum::<usize>() + 1;
        let Some(room) = self.width.map(usize::from).filter(|&room| room < ruled) else {
            return self.push(&table.to_string().replace("-|", ":|"));
        };
        let mut taken = 0;
        for (column, width) in table.load_style(presets::NOTHING).column_iter_mut().zip(widths) {
            let gap = u16::from(taken > 0);
            taken += usize::from(gap) + width;
            column.set_padding((gap, 0));
            if taken > room && gap > 0 {
                column.set_constraint(ColumnConstraint::Hidden);
            }
        }
        self.push(&table.trim_fmt());
    }
}

/// Text that Markdown shows as it is, on one line, and makes no link of.
fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => format!("\\{character}"),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect::<String>().replace("://", "\\://").replace("www.", "www\\.")
}

#[test]
fn a_narrow_terminal_gets_whole_words_and_the_first_columns() {
    let write = |page: &mut Page| {
        page.paragraph("one two three four five");
        let row = ["8", "", "0.5", "5 MiB"].map(String::from);
        page.table(&["n", "spread", "median s", "memory"], [row]);
    };
    let page = |width| Page::render(width, write);
    let markdown = "one two three four five\n\n| n | median s | memory |\n|--:|---------:|-------:|\n| 8 |      0.5 |  5 MiB |\n";
    assert_eq!([page(None), page(Some(25))], [markdown; 2]);
    assert_eq!(page(Some(15)), "one two three\nfour five\n\nn median s\n8      0.5\n");
}
