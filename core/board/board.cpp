#include "core/board/board.hpp"

#include <fcntl.h>

#include <algorithm>
#include <boost/interprocess/mapped_region.hpp>
#include <cerrno>
#include <csignal>
#include <map>
#include <utility>

#include "core/os/platform.hpp"

namespace cmdq::board {
namespace ipc = boost::interprocess;

struct Board::Layout {
  struct Claim {
    std::atomic<std::uint64_t> key;  // A hash of the session's id; 0 while the slot is unused.
    std::atomic<std::int64_t> used_at;
  };
  std::array<Claim, slot_count> claims;
  Cell<Summary> summary;
  std::array<Slot, slot_count> slots;
};

namespace {

// FNV-1a, because std::hash may differ between the builds that share a board.
std::uint64_t key_of(std::string_view session_id) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char c : session_id) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  }
  return hash | 1U;
}

// Lower is older. A time far ahead is damage, and must not keep its slot for good.
std::int64_t age_rank(std::int64_t used_at, std::int64_t now) {
  return used_at < 0 || used_at > now + 60'000 ? 0 : used_at;
}

enum class Need : std::uint8_t { none, open, in_mid_turn };

bool has_process(const Origin& origin) {
  return origin.pid > 0 && (::kill(static_cast<pid_t>(origin.pid), 0) == 0 || errno == EPERM);
}

// How much it would matter to forget the session that has claimed this slot.
Need need_for(const Slot& slot, std::uint64_t key, std::int64_t unused_for_millis) {
  const auto is_the_owners = [&](const auto& record) {
    return key_of(record.origin.session_id.view()) == key;
  };
  if (const auto activity = slot.activity.load(); activity && is_the_owners(*activity)) {
    if (activity->state == SessionState::ended || !has_process(activity->origin)) {
      return Need::none;
    }
    return is_mid_turn(activity->state) ? Need::in_mid_turn : Need::open;
  }
  if (const auto figures = slot.figures.load(); figures && is_the_owners(*figures)) {
    return has_process(figures->origin) ? Need::open : Need::none;
  }
  // Its owner is about to write the first record, unless that was long ago.
  return unused_for_millis < 60'000 ? Need::open : Need::none;
}

// Lets Boost map the descriptor that is open already.
struct OpenFile {
  os::Fd fd;
  ipc::mapping_handle_t get_mapping_handle() const {
    return ipc::ipcdetail::mapping_handle_from_file_handle(fd.get());
  }
};

OpenFile open_at_full_size(const os::Paths& paths, std::size_t size) {
  const os::Path path = paths.board();
  os::Fd fd(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!fd) {
    paths.create_state_directories();
    fd = os::open_file(path, O_RDWR | O_CREAT);
  }
  if (std::cmp_less(::lseek(fd.get(), 0, SEEK_END), size)) {
    os::reserve_space(fd.get(), size, path);
  }
  return {std::move(fd)};
}

template <class Record>
void keep_if_newer(std::map<std::string, Session>& sessions, std::optional<Record> Session::* field,
                   const std::optional<Record>& record) {
  if (record) {
    std::optional<Record>& known = sessions[std::string(record->origin.session_id.view())].*field;
    if (!known || known->origin.written_at < record->origin.written_at) {
      known = record;
    }
  }
}

}  // namespace

Board::Board(const os::Paths& paths)
    : region_(std::make_unique<ipc::mapped_region>(open_at_full_size(paths, sizeof(Layout)),
                                                   ipc::read_write, 0, sizeof(Layout))),
      layout_(static_cast<Layout*>(region_->get_address())) {
  static_assert(sizeof(Layout) == 4096 + (slot_count * 8192));
}

Board::~Board() = default;

Slot& Board::claim(std::string_view session_id, Time now) {
  const std::uint64_t key = key_of(session_id);
  const std::int64_t now_millis = now.time_since_epoch().count();
  auto& claims = layout_->claims;
  while (true) {
    for (std::size_t index = 0; index < slot_count; ++index) {
      if (claims[index].key.load() == key) {
        claims[index].used_at.store(now_millis);
        return layout_->slots.at(index);
      }
    }
    Vacancy chosen = least_needed(now_millis);
    // Of those that chose this slot, only one changes its time. The others choose again.
    if (claims[chosen.index].used_at.compare_exchange_strong(chosen.used_at, now_millis)) {
      claims[chosen.index].key.store(key);
      return layout_->slots.at(chosen.index);
    }
  }
}

// It looks at the oldest first, because each slot that it reads costs the hook a page fault.
Board::Vacancy Board::least_needed(std::int64_t now) const {
  std::array<Vacancy, slot_count> by_age{};
  for (std::size_t index = 0; index < slot_count; ++index) {
    by_age.at(index) = {.index = index, .used_at = layout_->claims.at(index).used_at.load()};
  }
  std::ranges::sort(by_age, {}, [&](const Vacancy& each) {
    return std::pair(age_rank(each.used_at, now), each.index);
  });
  Vacancy chosen = by_age.front();
  Need least = Need::in_mid_turn;
  for (const Vacancy& each : by_age) {
    const Need need = each.used_at == 0 ? Need::none
                                        : need_for(layout_->slots.at(each.index),
                                                   layout_->claims.at(each.index).key.load(),
                                                   now - age_rank(each.used_at, now));
    if (need == Need::none) {
      return each;
    }
    if (need < least) {
      least = need;
      chosen = each;
    }
  }
  return chosen;
}

Cell<Summary>& Board::summary() {
  return layout_->summary;
}

std::vector<Session> Board::sessions() const {
  // By the id in each record, since a race for a slot can leave a session in two.
  std::map<std::string, Session> by_id;
  for (std::size_t index = 0; index < slot_count; ++index) {
    if (layout_->claims.at(index).key.load() != 0) {
      keep_if_newer(by_id, &Session::activity, layout_->slots.at(index).activity.load());
      keep_if_newer(by_id, &Session::figures, layout_->slots.at(index).figures.load());
    }
  }
  std::vector<Session> sessions;
  sessions.reserve(by_id.size());
  for (const auto& [id, session] : by_id) {
    sessions.push_back(session);
  }
  return sessions;
}

}  // namespace cmdq::board
