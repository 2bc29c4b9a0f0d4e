#include "core/os/gzip.hpp"

#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <stdexcept>

#include "core/os/platform.hpp"

namespace cmdq::os {

namespace fs = std::filesystem;

Path compressed_name(const Path& file) {
  return file.string() + ".gz";
}

void compress(const Path& file) {
  const Path draft = file.string() + ".part";
  const Fd source = open_file(file, O_RDONLY);
  try {
    GzipFile packed(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC), "wb", draft);
    for (std::string block; !(block = read_up_to(source.get(), 65536)).empty();) {
      packed.write(block);
    }
    packed.finish_writing();
    if (!flush_to_disk(open_file(draft, O_WRONLY).get())) {
      fail("write", draft);
    }
    fs::last_write_time(draft, fs::last_write_time(file));
  } catch (...) {
    fs::remove(draft);
    throw;
  }
  fs::rename(draft, compressed_name(file));
  fs::remove(file);
}

GzipFile::GzipFile(Fd file, const char* mode, Path name)
    : name_(std::move(name)), file_(::gzdopen(file.get(), mode)) {
  if (!file_) {
    fail("open", name_);
  }
  file.release();
}

std::string GzipFile::read_up_to(unsigned max_bytes) {
  std::string block(max_bytes, '\0');
  block.resize(
      static_cast<std::size_t>(std::max(::gzread(file_.get(), block.data(), max_bytes), 0)));
  if (block.empty()) {
    check();
  }
  return block;
}

void GzipFile::write(const std::string& bytes) {
  ::gzfwrite(bytes.data(), 1, bytes.size(), file_.get());
  check();
}

void GzipFile::finish_writing() {
  if (::gzclose(file_.release()) != Z_OK) {
    fail("write", name_);
  }
}

void GzipFile::check() const {
  int code = Z_OK;
  const std::string message = ::gzerror(file_.get(), &code);
  if (code != Z_OK) {
    throw std::runtime_error("cannot use " + name_.string() + " (" + message + ")");
  }
}

void GzipFile::Close::operator()(gzFile_s* file) const {
  ::gzclose(file);
}

}  // namespace cmdq::os
