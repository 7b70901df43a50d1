//! Temporary folders for backups, exports and restores, which are removed even if the process is
//! killed.
//!
//! A `tempfile::TempDir` is removed only on drop, which a killed process never reaches. So each
//! folder here has a record in the data folder, which gives its location and which its process
//! keeps locked. The system releases that lock when the process dies, and the next process that can
//! take the lock removes the folder.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use snake_system::{files, random};

/// The start of the name of a staging folder and of its record.
const PREFIX: &str = "snake-mcp-unfinished-";
const RECORD_SUFFIX: &str = ".lock";
/// Removal is retried, because an interrupted thread may still be adding a file to the folder.
const REMOVAL_ATTEMPTS: usize = 3;

/// A private folder in which a file is built before it is renamed into place.
pub struct Staging {
    folder: PathBuf,
    record: PathBuf,
    /// The locked record. It is `None` if the data folder's disk is full, which must not prevent a
    /// backup.
    _lock: Option<File>,
}

impl Staging {
    /// Makes the folder in `parent`, an absolute path on the file system of the finished file.
    ///
    /// # Errors
    ///
    /// Fails if the folder cannot be created.
    pub fn create(data_folder: &Path, parent: &Path) -> io::Result<Self> {
        let name = format!("{PREFIX}{}", random::id());
        let folder = parent.join(&name);
        let record = data_folder.join(name + RECORD_SUFFIX);
        let lock = write_record(&record, parent).ok();
        let staging = Self { folder, record, _lock: lock };
        files::owner_only_folder().create(&staging.folder)?;
        Ok(staging)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Removes the staging folders that killed processes have left.
    pub fn remove_abandoned(data_folder: &Path) {
        for entry in fs::read_dir(data_folder).into_iter().flatten().flatten() {
            let file_name = entry.file_name();
            let name = file_name.to_str().and_then(|name| name.strip_suffix(RECORD_SUFFIX));
            if let Some(name) = name.filter(|name| name.starts_with(PREFIX)) {
                drop(Self::take_over(entry.path(), name));
            }
        }
    }

    /// The staging folder that `record` names, unless its process is alive.
    fn take_over(record: PathBuf, name: &str) -> Option<Self> {
        let mut file = files::owner_only().create(false).open(&record).ok()?;
        file.try_lock().ok()?;
        let mut parent = String::new();
        file.read_to_string(&mut parent).ok()?;
        // The folder's name comes from the record's name and not from its contents, so a damaged
        // record cannot cause anything but a staging folder to be removed.
        Some(Self { folder: Path::new(&parent).join(name), record, _lock: Some(file) })
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let is_removed = (0..REMOVAL_ATTEMPTS).any(|_| match fs::remove_dir_all(&self.folder) {
            Ok(()) => true,
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        });
        // Windows cannot remove a file that is open, so there the record stays for the next
        // process.
        if is_removed {
            fs::remove_file(&self.record).ok();
        }
    }
}

fn write_record(record: &Path, parent: &Path) -> io::Result<File> {
    let mut file = files::owner_only().truncate(false).open(record)?;
    file.lock()?;
    file.write_all(parent.as_os_str().as_encoded_bytes())?;
    Ok(file)
}
