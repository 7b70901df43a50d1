//! A report for the terminal.

use snake_system::{columns, terminal::printable};

use super::section::{Body, Report, Section};

impl Report {
    pub fn text(&self) -> String {
        let mut lines = vec![self.description.clone()];
        lines.extend(self.warnings.iter().cloned());
        let sections = self.sections.iter().filter_map(|it| Some((&it.title, rows(it)?)));
        for (place, (title, rows)) in sections.enumerate() {
            lines.push(String::new());
            // The description heads the first.
            lines.extend((place > 0).then(|| title.clone()));
            lines.extend(rows);
        }
        printable(&lines.join("\n")) + "\n"
    }
}

fn rows(section: &Section) -> Option<Vec<String>> {
    match &section.body {
        Body::Table(table) => Some(columns::lines(&table.rows, |column| table.is_figure(column))),
        Body::Facts(facts) => {
            let rows = Vec::from_iter(facts.iter().cloned().map(<[String; 2]>::from));
            Some(columns::lines(&rows, |_| false))
        }
        Body::Bars(_) | Body::Plot(_) | Body::Games(_) => None,
    }
}
