#include "core/os/zstd.hpp"

#include <fcntl.h>
#include <zstd.h>

namespace cmdq::os {

bool is_zstd(const Path& file) {
  return file.native().ends_with(".zst");
}

ZstdFile::ZstdFile(const Path& path)
    : file_(open_file(path, O_RDONLY)), decoder_(::ZSTD_createDCtx()) {}

std::string ZstdFile::read_up_to(std::size_t max_bytes) {
  std::string block(max_bytes, '\0');
  ZSTD_outBuffer output{.dst = block.data(), .size = block.size(), .pos = 0};
  while (decoder_ && output.pos == 0) {
    if (input_used_ == input_.size()) {
      input_ = os::read_up_to(file_.get(), max_bytes);
      input_used_ = 0;
    }
    // With no input left, the decoder may still have output to hand over.
    ZSTD_inBuffer input{.src = input_.data(), .size = input_.size(), .pos = input_used_};
    const bool is_damaged =
        ::ZSTD_isError(::ZSTD_decompressStream(decoder_.get(), &output, &input)) != 0;
    input_used_ = input.pos;
    if (is_damaged || (input_.empty() && output.pos == 0)) {
      decoder_.reset();
    }
  }
  block.resize(output.pos);
  return block;
}

void ZstdFile::Free::operator()(ZSTD_DCtx_s* decoder) const {
  ::ZSTD_freeDCtx(decoder);
}

}  // namespace cmdq::os
