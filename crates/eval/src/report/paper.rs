//! The main results as source text, to paste into a paper.

use maud::{Markup, Render, html};

use super::{Content, Section, Table};

pub struct PaperTable {
    table: Table,
    caption: String,
}

impl PaperTable {
    pub fn section(table: Table, caption: String) -> Section {
        let paper = Self { table: table.without_empty_columns(), caption };
        let note = "Click a box to select it. The LaTeX needs the booktabs package.";
        Section::new("A table for a paper", Content::Paper(paper), note)
    }

    fn alignments<'a>(&self, left: &'a str, right: &'a str) -> Vec<&'a str> {
        let side = |column| if column == 0 { left } else { right };
        (0..self.table.headings.len()).map(side).collect()
    }

    fn latex(&self) -> String {
        let row = |cells: &Vec<String>| join(cells, latex_text, " & ") + r" \\";
        let mut lines = vec![
            r"\begin{table}".into(),
            r"\centering".into(),
            format!(r"\caption{{{}}}", latex_text(&self.caption)),
            format!(r"\begin{{tabular}}{{{}}}", self.alignments("l", "r").concat()),
            r"\toprule".into(),
            row(&self.table.headings),
            r"\midrule".into(),
        ];
        lines.extend(self.table.rows.iter().map(row));
        lines.extend([r"\bottomrule", r"\end{tabular}", r"\end{table}"].map(String::from));
        lines.join("\n")
    }

    fn markdown(&self) -> String {
        let row = |cells: &Vec<String>| format!("| {} |", join(cells, markdown_text, " | "));
        let rule = format!("|{}|", self.alignments("---", "--:").join("|"));
        let mut lines = vec![row(&self.table.headings), rule];
        lines.extend(self.table.rows.iter().map(row));
        lines.extend([String::new(), markdown_text(&self.caption)]);
        lines.join("\n")
    }
}

impl Render for PaperTable {
    fn render(&self) -> Markup {
        html! {
            @for (language, source) in [("LaTeX", self.latex()), ("Markdown", self.markdown())] {
                h3 { (language) }
                pre { (source) }
            }
        }
    }
}

fn join(cells: &[String], escape: fn(&str) -> String, separator: &str) -> String {
    Vec::from_iter(cells.iter().map(|cell| escape(cell))).join(separator)
}

fn latex_text(text: &str) -> String {
    let escape = |c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        // At the start of a row, these would be read as arguments of the line break before them.
        '[' | '*' => format!("{{{c}}}"),
        '×' => r"$\times$".into(),
        '–' => "--".into(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn markdown_text(text: &str) -> String {
    let escape =
        |c: char| if r"\`*_[]<>|&~$".contains(c) { format!(r"\{c}") } else { c.to_string() };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_in_both_languages() {
        let row = vec![r"[a]_b|\input{c}#1".to_owned(), ">21".to_owned()];
        let table = Table::new(["Player", "Solved, %"], [row]);
        let paper = PaperTable { table, caption: "On 6×6.".into() };
        let latex = [
            r"\caption{On 6$\times$6.}",
            r"\begin{tabular}{lr}",
            r"\toprule",
            r"Player & Solved, \% \\",
            r"\midrule",
            r"{[}a]\_b$|$\textbackslash{}input\{c\}\#1 & $>$21 \\",
        ];
        assert!(paper.latex().contains(&latex.join("\n")), "{}", paper.latex());
        let markdown = [
            "| Player | Solved, % |",
            "|---|--:|",
            r"| \[a\]\_b\|\\input{c}#1 | \>21 |",
            "",
            "On 6×6.",
        ];
        assert_eq!(paper.markdown(), markdown.join("\n"));
    }
}
