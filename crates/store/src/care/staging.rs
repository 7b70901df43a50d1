//! Temporary folders for backups, exports and restores, which are removed however the process ends.
//!
//! Each has a record in the data folder, which says where it is and which its process keeps
//! locked. The system releases the lock of a killed process, so the next one knows what to remove.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use snake_system::{files, random};

/// Begins the name of a staging folder and of its record.
const PREFIX: &str = "snake-mcp-unfinished-";
const RECORD_SUFFIX: &str = ".lock";
/// A thread that was interrupted may add a file while its folder is being removed.
const REMOVAL_ATTEMPTS: usize = 3;

/// A private folder in which a file is built before it is renamed into place.
pub struct Staging {
    folder: PathBuf,
    record: PathBuf,
    /// Absent if the data folder's disk is full, which must not prevent a backup.
    _lock: Option<File>,
}

impl Staging {
    /// Makes the folder in `parent`, an absolute path on the file system of the finished file.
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
        // The name is the record's own, so a damaged record cannot point at anything else.
        Some(Self { folder: Path::new(&parent).join(name), record, _lock: Some(file) })
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let is_removed = (0..REMOVAL_ATTEMPTS).any(|_| match fs::remove_dir_all(&self.folder) {
            Ok(()) => true,
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        });
        // Windows cannot remove a file that is open, so there the record stays for the next process.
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
