//! The variables that a settings file may use, in each application's spelling.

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
/// The settings files that they keep in the project's own folder.
const PROJECT_FILES: [&str; 3] = [".mcp.json", "opencode.json", "opencode.jsonc"];

pub struct Variables<'a> {
    /// The project's folder, as an editor has it.
    pub workspace: PathBuf,
    /// Whether the file is one project's, so that its servers start in `workspace`.
    pub is_project: bool,
    environment: &'a dyn Fn(&str) -> Option<String>,
    doubts: RefCell<Vec<String>>,
}

impl<'a> Variables<'a> {
    pub fn new(settings_file: &Path, environment: &'a dyn Fn(&str) -> Option<String>) -> Self {
        let mut workspace = settings_file.parent().map(Path::to_owned).unwrap_or_default();
        let is_in_settings_folder = SETTINGS_FOLDERS.iter().any(|name| workspace.ends_with(name));
        if is_in_settings_folder {
            workspace.pop();
        }
        // The same names in the home folder hold the user's settings for every project.
        let is_project = (is_in_settings_folder
            || PROJECT_FILES.iter().any(|name| settings_file.ends_with(name)))
            && dirs::home_dir().as_ref() != Some(&workspace);
        Self { workspace, is_project, environment, doubts: RefCell::default() }
    }

    /// What has been left as written since the last call, though it looked like a variable.
    pub fn take_doubts(&self) -> Vec<String> {
        self.doubts.take()
    }

    /// Fills in `${NAME}`, `${env:NAME}`, `${NAME:-default}`, `{env:NAME}` and `$NAME`.
    pub fn expand(&self, field: &str, text: &str) -> anyhow::Result<String> {
        let text = text.replace("${env:", "{env:").replace("{env:", "${env:");
        self.expand_braces(field, &text, |between| self.expand_bare(field, between))
    }

    /// Fills in only the forms with `${`.
    pub fn expand_script(&self, field: &str, script: &str) -> anyhow::Result<String> {
        self.expand_braces(field, script, str::to_owned)
    }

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
            let (name, default) = name.split_once(":-").map_or((name, None), |(n, d)| (n, Some(d)));
            let value = self.value(name).or(default.map(str::to_owned));
            expanded += &between(before);
            expanded += &value.with_context(|| format!("\"{field}\" needs the variable {name}"))?;
            rest = after;
        }
        Ok(expanded + &between(rest))
    }

    /// A `$NAME` that is not set stays, since it may be a part of a password.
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
                let doubt =
                    format!("\"{field}\" has a $NAME that is not set, and is left as written");
                self.doubts.borrow_mut().push(doubt);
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
