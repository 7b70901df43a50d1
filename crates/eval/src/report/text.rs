//! A report for the terminal.

use snake_system::{columns, terminal::printable};

use super::{Content, Report};

impl Report {
    pub fn text(&self) -> String {
        let mut lines = vec![self.description.clone()];
        lines.extend_from_slice(&self.warnings);
        let mut is_first_section = true;
        for section in &self.sections {
            let Some(content) = lines_of(&section.content) else { continue };
            lines.push(String::new());
            // The description serves as the first section's title.
            if !is_first_section {
                lines.push(section.title.clone());
            }
            lines.extend(content);
            is_first_section = false;
        }
        printable(&lines.join("\n")) + "\n"
    }
}

/// Returns `None` for content that only the HTML can show.
fn lines_of(content: &Content) -> Option<Vec<String>> {
    match content {
        Content::Table(table) => Some(table.lines()),
        Content::Facts(facts) => {
            let rows: Vec<_> = facts.iter().cloned().map(<[String; 2]>::from).collect();
            Some(columns::lines(&rows, |_| false))
        }
        Content::BarChart(_)
        | Content::Plot(_)
        | Content::Links(_)
        | Content::Replays(_)
        | Content::Paper(_) => None,
    }
}
