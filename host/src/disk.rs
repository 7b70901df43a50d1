//! Making changes to the file system durable.

use std::{fs::File, path::Path};

/// Flushes the names in `folder`, so that a new or renamed file survives a power cut.
///
/// Errors are ignored, because Windows and some network file systems cannot flush a folder.
pub fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}
