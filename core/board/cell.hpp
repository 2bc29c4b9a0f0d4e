#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

namespace cmdq::board {

// A value in shared memory whose writers may overlap, and may be killed at any instruction.
//
// It keeps a few copies, each with a version and a checksum. A writer claims a copy other than the
// newest whole one, and a reader takes the newest whole one. So nobody waits, a torn or damaged
// copy is skipped, and the last value outlives a killed writer. All zeros is an empty cell.
template <class Value>
class Cell {
  static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) % 8 == 0);
  static_assert(std::atomic<std::uint64_t>::is_always_lock_free);

 public:
  std::optional<Value> load() const {
    // Writers that overlap can tear every copy for an instant.
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (const Newest newest = find_newest(); newest.version != 0) {
        Value value;
        std::memcpy(static_cast<void*>(&value), newest.words.data(), sizeof value);
        return value;
      }
    }
    return std::nullopt;
  }

  void store(const Value& value) {
    const Newest newest = find_newest();
    std::size_t index = next_copy_.fetch_add(1) % copy_count;
    if (index == newest.index) {
      index = next_copy_.fetch_add(1) % copy_count;
    }
    Words words{};
    std::memcpy(words.data(), &value, sizeof value);
    Copy& copy = copies_[index];
    copy.version.store(newest.version + 1);
    for (std::size_t at = 0; at < words.size(); ++at) {
      copy.words[at].store(words[at], std::memory_order_relaxed);
    }
    copy.checksum.store(checksum_of(newest.version + 1, words));
  }

 private:
  static constexpr std::size_t copy_count = 3;
  using Words = std::array<std::uint64_t, sizeof(Value) / 8>;

  struct Copy {
    std::atomic<std::uint64_t> version;
    std::atomic<std::uint64_t> checksum;
    std::array<std::atomic<std::uint64_t>, sizeof(Value) / 8> words;
  };

  struct Newest {
    std::uint64_t version = 0;
    std::size_t index = copy_count;
    Words words{};
  };

  static std::uint64_t checksum_of(std::uint64_t version, const Words& words) {
    std::uint64_t sum = version;
    for (const std::uint64_t word : words) {
      sum = (sum ^ word ^ (sum >> 29U)) * 0x9E3779B97F4A7C15U;
    }
    return sum;
  }

  Newest find_newest() const {
    Newest newest;
    for (std::size_t index = 0; index < copy_count; ++index) {
      const Copy& copy = copies_[index];
      const std::uint64_t checksum = copy.checksum.load();
      Newest seen{.version = copy.version.load(), .index = index};
      if (seen.version <= newest.version) {
        continue;
      }
      for (std::size_t at = 0; at < seen.words.size(); ++at) {
        seen.words[at] = copy.words[at].load(std::memory_order_relaxed);
      }
      if (checksum == checksum_of(seen.version, seen.words)) {
        newest = seen;
      }
    }
    return newest;
  }

  std::atomic<std::uint64_t> next_copy_;
  std::array<Copy, copy_count> copies_;
};

}  // namespace cmdq::board
