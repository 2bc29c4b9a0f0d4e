#include "core/os/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/os/platform.hpp"

namespace cmdq::os {
namespace fs = std::filesystem;
namespace {

Fd open_if_present(const Path& path) {
  Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno != ENOENT) {
    fail("open", path);
  }
  return file;
}

}  // namespace

Fd open_file(const Path& path, int flags) {
  Fd file(::open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file) {
    fail("open", path);
  }
  return file;
}

std::string read_up_to(int fd, std::size_t max_bytes) {
  std::string bytes;
  std::size_t filled = 0;
  while (filled < max_bytes) {
    if (filled == bytes.size()) {
      bytes.resize(std::min(std::max<std::size_t>(2 * filled, 2048), max_bytes));
    }
    const auto got = ::read(fd, &bytes[filled], bytes.size() - filled);
    if (got == 0) {
      break;
    }
    if (got > 0) {
      filled += static_cast<std::size_t>(got);
    } else if (errno != EINTR) {
      fail("read", "the file");
    }
  }
  bytes.resize(filled);
  return bytes;
}

std::optional<std::string> read_file(const Path& path, std::size_t max_bytes) {
  const Fd file = open_if_present(path);
  if (!file) {
    return std::nullopt;
  }
  return read_up_to(file.get(), max_bytes);
}

std::string read_tail(const Path& path, std::size_t max_bytes) {
  const Fd file = open_if_present(path);
  if (!file) {
    return {};
  }
  const off_t size = ::lseek(file.get(), 0, SEEK_END);
  ::lseek(file.get(), std::max<off_t>(0, size - static_cast<off_t>(max_bytes)), SEEK_SET);
  return read_up_to(file.get(), max_bytes);
}

void write_all(int fd, std::string_view bytes, const Path& name) {
  while (!bytes.empty()) {
    const auto written = ::write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      fail("write", name);
    }
  }
}

void write_file(const Path& path, std::string_view bytes) {
  write_all(open_file(path, O_WRONLY | O_CREAT | O_TRUNC).get(), bytes, path);
}

void replace_file(const Path& path, std::string_view bytes, Survive survive) {
  StagedFile(path, bytes, survive).commit();
}

StagedFile::StagedFile(const Path& path, std::string_view bytes, Survive survive)
    : target_(fs::weakly_canonical(path)),
      draft_(target_.string() + ".new" + std::to_string(::getpid())),
      survive_(survive) {
  try {
    const Fd file = open_file(draft_, O_WRONLY | O_CREAT | O_TRUNC);
    write_all(file.get(), bytes, target_);
    if (const auto old = fs::status(target_); fs::exists(old)) {
      fs::permissions(draft_, old.permissions());
    }
    if (survive == Survive::power_cut && !flush_to_disk(file.get())) {
      fail("write", target_);
    }
  } catch (...) {
    ::unlink(draft_.c_str());
    throw;
  }
}

StagedFile::~StagedFile() {
  ::unlink(draft_.c_str());
}

void StagedFile::commit() const {
  fs::rename(draft_, target_);
  if (survive_ == Survive::power_cut) {
    sync_directory(target_.parent_path());
  }
}

void sync_directory(const Path& directory) {
  if (!flush_to_disk(open_file(directory, O_RDONLY).get())) {
    fail("write", directory);
  }
}

void make_private_directory(const Path& directory) {
  fs::create_directories(directory);
  const fs::perms mode = fs::status(directory).permissions();
  // A sticky directory, such as /tmp, is shared on purpose and not ours to close.
  if (mode != fs::perms::owner_all && (mode & fs::perms::sticky_bit) == fs::perms::none) {
    fs::permissions(directory, fs::perms::owner_all);
  }
}

std::vector<int> wait_for_any(const std::vector<int>& fds,
                              std::optional<std::chrono::milliseconds> timeout) {
  using Count = std::chrono::milliseconds::rep;
  const Count limit =
      timeout ? std::clamp<Count>(timeout->count(), 0, std::numeric_limits<int>::max()) : -1;
  std::vector<pollfd> watched;
  watched.reserve(fds.size());
  for (const int fd : fds) {
    watched.push_back({.fd = fd, .events = POLLIN, .revents = 0});
  }
  while (::poll(watched.data(), static_cast<nfds_t>(watched.size()), static_cast<int>(limit)) < 0) {
    if (errno != EINTR) {
      fail("wait for", "input");
    }
  }
  std::vector<int> ready;
  for (const pollfd& entry : watched) {
    if (entry.revents != 0) {
      ready.push_back(entry.fd);
    }
  }
  return ready;
}

bool is_ready(int fd) {
  return !wait_for_any({fd}, std::chrono::milliseconds::zero()).empty();
}

void set_nonblocking(int fd) {
  ::fcntl(fd, F_SETFL, ::fcntl(fd, F_GETFL) | O_NONBLOCK);
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) {
    fail("create", "a pipe");
  }
  for (const int end : ends) {
    ::fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  return {.read_end = Fd(ends[0]), .write_end = Fd(ends[1])};
}

}  // namespace cmdq::os
