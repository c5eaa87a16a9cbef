//! Text in columns.

/// Pads each cell to the width of its column, and gives a line for each row. The columns from
/// `first_number` on are aligned right.
pub fn columns(rows: &[Vec<String>], first_number: usize) -> Vec<String> {
    let width = |column| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell: &String| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let pad = |(column, cell): (usize, &String)| match widths[column] {
        width if column < first_number => format!("{cell:<width$}"),
        width => format!("{cell:>width$}"),
    };
    let line = |row: &Vec<String>| Vec::from_iter(row.iter().enumerate().map(pad)).join("  ");
    rows.iter().map(|row| line(row).trim_end().into()).collect()
}
