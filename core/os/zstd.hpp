#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "core/os/files.hpp"

struct ZSTD_DCtx_s;  // NOLINT(readability-identifier-naming): zstd's own.

namespace cmdq::os {

// Whether the file's name says that it is compressed with Zstandard.
bool is_zstd(const Path& file);

// Unpacks a file as it is read. One that is damaged or cut short ends where the damage begins.
class ZstdFile {
 public:
  // Throws std::system_error if it cannot be opened.
  explicit ZstdFile(const Path& path);

  // Returns empty text at the end.
  std::string read_up_to(std::size_t max_bytes);

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* decoder) const;
  };

  Fd file_;
  std::unique_ptr<ZSTD_DCtx_s, Free> decoder_;  // Null once the end is reached.
  std::string input_;
  std::size_t input_used_ = 0;
};

}  // namespace cmdq::os
