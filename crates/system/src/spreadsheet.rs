//! CSV that a spreadsheet opens as it was meant.

/// Without this mark, Excel reads a file in the system's legacy encoding, and garbles Chinese.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The characters that begin a formula. Excel accepts the full-width forms too.
const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];

/// A file of `header` and then `rows`, in UTF-8. Text that a user chose must be a [`text_cell`].
pub fn to_csv(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .flexible(true)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    // A writer that takes rows of any length cannot fail to write to memory.
    writer.write_record(header).ok();
    for row in rows {
        writer.write_record(row).ok();
    }
    writer.into_inner().unwrap_or_default()
}

/// `text`, after an apostrophe if a spreadsheet would run it as a formula, or would turn it into a
/// number or a date, as it does `007`, `1e5` and `3-4`.
pub fn text_cell(text: &str) -> String {
    let start = text.trim_start_matches(' ');
    let is_numeric = start.starts_with(|c: char| c.is_ascii_digit())
        && start.chars().all(|c| !c.is_alphabetic() || c.eq_ignore_ascii_case(&'e'));
    if is_numeric || start.starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_a_spreadsheet_would_change_gets_an_apostrophe() {
        for changed in ["=1+1", "+86", "-A1", "@SUM(A1)", "＝1+1", " =1", "007", "1e5", "3/4"] {
            assert_eq!(text_cell(changed), format!("'{changed}"));
        }
        for kept in ["小明", "Amy = 1", "7B Amy", "e", ""] {
            assert_eq!(text_cell(kept), kept);
        }
    }

    #[test]
    fn a_file_has_a_byte_order_mark_and_quotes_what_needs_it() {
        let row = vec!["小明".to_owned(), "a,\"b\"".to_owned()];
        let file = String::from_utf8(to_csv(&["name", "note"], [row])).unwrap();
        assert_eq!(file, "\u{feff}name,note\r\n小明,\"a,\"\"b\"\"\"\r\n");
    }
}
