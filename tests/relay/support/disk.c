// A simulated disk, loaded into the binary with LD_PRELOAD. `disk.rs` controls it through files in
// the folder that TEST_DISK names:
//   hang-CALL    While this exists, calls of that kind block: `write`, `sync` or `lock`.
//   blocked      Created when a write or a sync blocks.
//   flushed/     Gets a copy of a store's file whenever that is synced: what a power cut leaves.
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *control_path(char path[PATH_MAX], const char *prefix, const char *name) {
  snprintf(path, PATH_MAX, "%s/%s%s", getenv("TEST_DISK"), prefix, name);
  return path;
}

static void block_while_hung(const char *call) {
  char path[PATH_MAX];
  while (access(control_path(path, "hang-", call), F_OK) == 0) {
    if (strcmp(call, "lock") != 0) close(creat(control_path(path, "blocked", ""), 0600));
    usleep(2000);
  }
}

// Reads through `file` itself, since closing another descriptor would drop SQLite's locks.
static void keep_copy(int file) {
  char link[64], target[PATH_MAX] = {0}, partial[PATH_MAX], whole[PATH_MAX], buffer[65536];
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, target, sizeof target - 1) < 0) abort();
  const char *name = strrchr(target, '/') + 1;
  if (strcmp(name, "games.sqlite") != 0 && strcmp(name, "games.sqlite-wal") != 0) return;

  int copy = creat(control_path(partial, "partial-", name), 0600);
  ssize_t length;
  off_t offset = 0;
  while ((length = pread(file, buffer, sizeof buffer, offset)) > 0) {
    if (write(copy, buffer, length) != length) abort();
    offset += length;
  }
  close(copy);
  if (length < 0 || rename(partial, control_path(whole, "flushed/", name)) != 0) abort();
}

int fsync(int file) {
  block_while_hung("sync");
  keep_copy(file);
  return 0;
}

int fdatasync(int file) {
  return fsync(file);
}

ssize_t pwrite64(int file, const void *bytes, size_t length, off64_t offset) {
  block_while_hung("write");
  return syscall(SYS_pwrite64, file, bytes, length, offset);
}

ssize_t pwrite(int file, const void *bytes, size_t length, off_t offset) {
  return pwrite64(file, bytes, length, offset);
}

int flock(int file, int operation) {
  block_while_hung("lock");
  return syscall(SYS_flock, file, operation);
}
