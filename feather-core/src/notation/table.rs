//! Markdown tables and CSV: a list of rows, or a field and its value in each row.

use std::borrow::Cow;

use super::tree::{Content, Entry, Node};
use super::{Refusal, detect, lines};
use crate::report::Cause;
use crate::shape::View;
use crate::syntax::{Within, omission};
use crate::vocabulary::SUMMARY;

struct Row<'t> {
    source: &'t str,
    cells: Vec<Cow<'t, str>>,
}

pub fn markdown<'t>(table: &'t str, view: View<'_>) -> Result<Node<'t>, Refusal<'t>> {
    let is_edged = |line: &str| line.trim_end().ends_with('|');
    let has_edges = table.lines().next().is_some_and(is_edged);
    let mut rows = Vec::new();
    for (_, line) in table.lines().enumerate().filter(|(index, _)| *index != 1) {
        if has_edges && !is_edged(line) {
            return Err((Cause::CutOff, line));
        }
        let inside = line.trim().trim_prefix('|');
        let inside = inside.strip_suffix('|').filter(|_| has_edges).unwrap_or(inside);
        let mut is_escaped = false;
        let cells = inside.split(|c| !std::mem::replace(&mut is_escaped, c == '\\') && c == '|');
        rows.push(Row { source: line, cells: cells.map(markdown_cell).collect() });
    }
    grid(rows, view, Cause::UnreadableTable, table)
}

fn markdown_cell(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    let cell = if cell.starts_with(['*', '`']) { lines::unwrapped(cell) } else { cell };
    match cell {
        "-" | "–" | "—" => "".into(),
        _ if cell.contains('\\') || cell.contains("<br") => ["<br>", "<br/>", "<br />"]
            .iter()
            .fold(cell.replace("\\|", "|").replace("\\_", "_"), |cell, mark| {
                cell.replace(mark, "\n")
            })
            .into(),
        _ => cell.into(),
    }
}

pub fn csv<'t>(text: &'t str, delimiter: u8, view: View<'_>) -> Result<Node<'t>, Refusal<'t>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    let (mut rows, mut start) = (Vec::new(), 0);
    while reader.read_record(&mut record).map_err(|_| (Cause::UnreadableCsv, text))? {
        let end = reader.position().byte() as usize;
        let source = text.get(start..end).unwrap_or(text).trim();
        // The library takes all that is left for the cell of an open quote, and drops a stray one.
        let is_misquoted = source.matches('"').count() % 2 == 1
            && record.iter().map(|cell| cell.matches('"').count()).sum::<usize>()
                != source.matches('"').count();
        if is_misquoted
            || source.contains(&format!("{} \"", char::from(delimiter)))
                && record.iter().any(|cell| cell.starts_with('"'))
        {
            return Err((Cause::UnreadableCsv, source));
        }
        rows.push(Row {
            source,
            cells: record.iter().map(|cell| cell.replace("\r\n", "\n").into()).collect(),
        });
        start = end;
    }
    grid(rows, view, Cause::UnreadableCsv, text)
}

fn grid<'t>(
    rows: Vec<Row<'t>>,
    view: View<'_>,
    unreadable: Cause,
    source: &'t str,
) -> Result<Node<'t>, Refusal<'t>> {
    let header = rows.first().map_or_default(|row| row.cells.clone());
    for Row { source, cells } in &rows {
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        if filled().next().is_some_and(|first| omission::is_stand_in(first)) {
            return Err((Cause::Omission, source));
        } else if cells.len() != header.len() {
            return Err((unreadable, source));
        }
    }
    // Each row repeats the header, which a long one would make quadratic.
    if header.iter().map(|name| name.len()).sum::<usize>() * rows.len() > 64 * source.len() {
        return Err((Cause::TooTangled, source));
    }
    let cell = |text: Cow<'t, str>, source| Node {
        source,
        content: if text.is_empty() { Content::Null } else { Content::Plain(text) },
    };
    let row_view = detect::rows(view);
    // A row that sums the others up, or a heading for those below, is not one of them.
    let is_summary = |row: &&Row<'_>| {
        let is_heading = row.source.contains("**")
            && row.cells.len() > 1
            && row.cells[1..].iter().all(|cell| cell.is_empty());
        is_heading
            || rows.len() > 2
                && row
                    .cells
                    .iter()
                    .find(|cell| !cell.is_empty())
                    .is_some_and(|first| SUMMARY.has(first.trim_end_matches(':')))
    };
    if let Some(row) =
        rows.iter().skip(1).find(is_summary).filter(|_| row_view.is_some() || view.takes_any_keys())
    {
        return Err((unreadable, row.source));
    }
    let is_pairs = row_view.is_none()
        && header.len() == 2
        && !(view.declares(&header[0]) && view.declares(&header[1]));
    if is_pairs {
        let entry = |Row { source, mut cells }: Row<'t>| {
            Some(Entry { value: cell(cells.pop()?, source), key: cells.pop()?, source })
        };
        let entries =
            rows.into_iter().skip(usize::from(!view.declares(&header[0]))).filter_map(entry);
        return Ok(Node { source, content: Content::Map(entries.collect()) });
    }
    let row = |Row { source, mut cells }: Row<'t>| {
        if row_view.is_some_and(|row| !row.takes(Within::Object)) && cells.len() == 1 {
            return cell(cells.remove(0), source);
        }
        let entries = header.iter().zip(cells).map(|(key, text)| Entry {
            key: key.clone(),
            source,
            value: cell(text, source),
        });
        Node { source, content: Content::Map(entries.collect()) }
    };
    let mut items: Vec<_> = rows.into_iter().skip(1).map(row).collect();
    match (row_view, items.len()) {
        (_, 0) => Err((Cause::OnlyEcho, source)),
        (Some(_), _) => Ok(Node { source, content: Content::List(items) }),
        (None, 1) => Ok(items.remove(0)),

        (None, _) => Err((Cause::SeveralAnswers, items[1].source)),
    }
}
