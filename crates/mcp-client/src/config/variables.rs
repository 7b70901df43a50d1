//! Expanding the variables that a settings file may use, in each application's spelling.

use std::{
    cell::RefCell,
    path::{MAIN_SEPARATOR_STR, Path, PathBuf},
};

use anyhow::{Context, ensure};

/// The folders in which AI applications keep a project's settings.
const SETTINGS_FOLDERS: [&str; 11] = [
    ".amazonq",
    ".claude",
    ".cline",
    ".cursor",
    ".gemini",
    ".kilocode",
    ".qwen",
    ".roo",
    ".trae",
    ".vs",
    ".vscode",
];
/// The settings files that AI applications keep in the project's own folder.
const PROJECT_FILES: [&str; 3] = [".mcp.json", "opencode.json", "opencode.jsonc"];

/// The values of the variables for one settings file.
pub struct Variables<'a> {
    /// The folder that an editor would have open, which is the value of `${workspaceFolder}`.
    pub workspace: PathBuf,
    /// Whether the file belongs to one project, so that its servers start in `workspace`.
    pub is_project_file: bool,
    environment: &'a dyn Fn(&str) -> Option<String>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Variables<'a> {
    pub fn new(settings_file: &Path, environment: &'a dyn Fn(&str) -> Option<String>) -> Self {
        let mut workspace = settings_file.parent().map(Path::to_owned).unwrap_or_default();
        let is_in_settings_folder = SETTINGS_FOLDERS.iter().any(|name| workspace.ends_with(name));
        if is_in_settings_folder {
            workspace.pop();
        }
        // The same names in the home folder hold the user's settings for every project.
        let is_project_file = (is_in_settings_folder
            || PROJECT_FILES.iter().any(|name| settings_file.ends_with(name)))
            && dirs::home_dir().as_ref() != Some(&workspace);
        Self { workspace, is_project_file, environment, warnings: RefCell::default() }
    }

    /// Takes the warnings about text that looked like a variable but was left as written.
    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    /// Expands `${NAME}`, `${env:NAME}`, `${NAME:-default}`, `{env:NAME}` and `$NAME` in `text`.
    /// `field` names the text in errors and warnings.
    pub fn expand(&self, field: &str, text: &str) -> anyhow::Result<String> {
        let text = text.replace("${env:", "{env:").replace("{env:", "${env:");
        self.expand_braces(field, &text, |between| self.expand_bare(field, between))
    }

    /// Expands only the forms that start with `${`, so that a shell script keeps its own variables.
    pub fn expand_script(&self, field: &str, script: &str) -> anyhow::Result<String> {
        self.expand_braces(field, script, str::to_owned)
    }

    /// Expands each `${…}`, and applies `between` to the text around them.
    fn expand_braces(
        &self,
        field: &str,
        mut rest: &str,
        between: impl Fn(&str) -> String,
    ) -> anyhow::Result<String> {
        let mut expanded = String::new();
        while let Some((before, after)) = rest.split_once("${")
            && let Some((reference, after)) = after.split_once('}')
        {
            ensure!(
                !reference.starts_with("input:"),
                "\"{field}\" uses ${{{reference}}}, which only VS Code can ask for; \
                 write ${{NAME}} and set that variable"
            );
            let name = reference.strip_prefix("env:").unwrap_or(reference);
            let (name, default) = match name.split_once(":-") {
                Some((name, default)) => (name, Some(default)),
                None => (name, None),
            };
            let value = self.value(name).or(default.map(str::to_owned));
            expanded += &between(before);
            expanded += &value.with_context(|| format!("\"{field}\" needs the variable {name}"))?;
            rest = after;
        }
        Ok(expanded + &between(rest))
    }

    /// Expands each `$NAME`. One that is not set stays as written, as it may be part of a password.
    fn expand_bare(&self, field: &str, text: &str) -> String {
        let mut parts = text.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            let name = &part[..part.len() - rest.len()];
            if let Some(value) = (self.environment)(name) {
                expanded += &(value + rest);
                continue;
            }
            if name.starts_with(|c: char| c.is_ascii_uppercase()) {
                let warning =
                    format!("\"{field}\" has a $NAME that is not set, and is left as written");
                self.warnings.borrow_mut().push(warning);
            }
            expanded += &format!("${part}");
        }
        expanded
    }

    fn value(&self, name: &str) -> Option<String> {
        let text = |path: &Path| path.to_str().map(str::to_owned);
        match name {
            "/" | "pathSeparator" => Some(MAIN_SEPARATOR_STR.to_owned()),
            "userHome" => text(&dirs::home_dir()?),
            "workspaceFolder" | "workspaceRoot" => text(&self.workspace),
            "workspaceFolderBasename" | "workspaceRootFolderName" => {
                text(self.workspace.file_name()?.as_ref())
            }
            _ => (self.environment)(name),
        }
    }
}
