#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/board/cell.hpp"
#include "core/board/records.hpp"
#include "core/os/paths.hpp"

namespace boost::interprocess {
class mapped_region;  // NOLINT(readability-identifier-naming): Boost's name.
}

namespace cmdq::board {

// A page for each kind of writer, since each page touched is most of what a write costs.
struct Slot {
  alignas(4096) Cell<Activity> activity;
  alignas(4096) Cell<Figures> figures;
};

struct Session {
  std::optional<Activity> activity;
  std::optional<Figures> figures;
};

// The mapped file through which live sessions and the queue see each other. It holds no lock and
// no pointer. Whatever is damaged reads as absent, and losing the whole file loses no task.
// Keep one only briefly: if the file is cut short, touching the mapping raises SIGBUS.
class Board {
 public:
  static constexpr std::size_t slot_count = 128;

  // Creates the file, or restores its length. Throws if it cannot be written.
  explicit Board(const os::Paths& paths);
  ~Board();

  // The session's slot. If it has none, it takes that of a session which has ended; failing
  // that of an idle one; and only then of one in mid-turn. Among equals it takes the one that has
  // gone unused for longest. The slot may still hold the other session's records.
  Slot& claim(std::string_view session_id, Time now);
  Cell<Summary>& summary();
  std::vector<Session> sessions() const;

 private:
  struct Layout;
  struct Vacancy {
    std::size_t index = 0;
    std::int64_t used_at = 0;
  };

  Vacancy least_needed(std::int64_t now) const;

  std::unique_ptr<boost::interprocess::mapped_region> region_;
  Layout* layout_ = nullptr;
};

}  // namespace cmdq::board
