// The hook lives for under a millisecond on one thread, and setting up the C library's heap would
// be a tenth of that. So it takes its memory from one block and gives none back, until that is used
// up.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <new>

namespace {

constexpr std::size_t unit = alignof(std::max_align_t);

alignas(unit) std::array<std::byte, 65536> block;
std::size_t block_used = 0;

bool is_in_block(const void* memory) {
  const std::less<> is_before;
  const void* const start = block.data();
  const void* const end = block.data() + block.size();
  return !is_before(memory, start) && is_before(memory, end);
}

}  // namespace

void* operator new(std::size_t size) {
  if (size < block.size() - block_used) {
    void* const memory = block.data() + block_used;
    block_used += ((size / unit) + 1) * unit;
    return memory;
  }
  if (void* const memory = std::malloc(std::max<std::size_t>(size, 1))) {
    return memory;
  }
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (!is_in_block(memory)) {
    std::free(memory);
  }
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
  operator delete(memory);
}
