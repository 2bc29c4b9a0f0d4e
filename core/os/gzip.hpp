#pragma once

#include <memory>
#include <string>

#include "core/os/files.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's own.

namespace cmdq::os {

// "a.jsonl.gz".
Path compressed_name(const Path& file);

// Replaces the file with one under its compressed name, which keeps its date.
void compress(const Path& file);

class GzipFile {
 public:
  // Takes a mode of gzopen().
  GzipFile(Fd file, const char* mode, Path name);

  std::string read_up_to(unsigned max_bytes);
  void write(const std::string& bytes);
  void finish_writing();

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  void check() const;

  Path name_;
  std::unique_ptr<gzFile_s, Close> file_;
};

}  // namespace cmdq::os
