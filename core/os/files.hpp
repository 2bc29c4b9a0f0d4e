#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/fd.hpp"

namespace cmdq::os {

using Path = std::filesystem::path;

// Close-on-exec, and private to the user if it is created.
Fd open_file(const Path& path, int flags);

// Reads to the end, or until `max_bytes` are read.
std::string read_up_to(int fd, std::size_t max_bytes);
// Empty if the file does not exist.
std::optional<std::string> read_file(const Path& path, std::size_t max_bytes);
// The end of the file; empty text if it does not exist.
std::string read_tail(const Path& path, std::size_t max_bytes);

void write_all(int fd, std::string_view bytes, const Path& name);
void write_file(const Path& path, std::string_view bytes);

enum class Survive : std::uint8_t { crash, power_cut };
// Readers see the old content or the new, never a part. A symlink and the file's mode are kept.
void replace_file(const Path& path, std::string_view bytes, Survive survive);

// replace_file() in two steps, for a change that must be made together with another or not at all.
// The constructor does all that needs free space. Unless it is committed, nothing changes.
class StagedFile {
 public:
  StagedFile(const Path& path, std::string_view bytes, Survive survive);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  void commit() const;

 private:
  Path target_;
  Path draft_;
  Survive survive_;
};

void sync_directory(const Path& directory);

void make_private_directory(const Path& directory);

// Sleeps until a descriptor has input or has lost its other end, and returns those that do: none
// if the time ran out. With no timeout it waits for as long as it takes.
std::vector<int> wait_for_any(const std::vector<int>& fds,
                              std::optional<std::chrono::milliseconds> timeout);
bool is_ready(int fd);
void set_nonblocking(int fd);

struct Pipe {
  Fd read_end;
  Fd write_end;
};
Pipe make_pipe();

}  // namespace cmdq::os
