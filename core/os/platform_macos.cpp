#include <fcntl.h>
#include <libproc.h>
#include <mach-o/dyld.h>
#include <malloc/malloc.h>
#include <sys/event.h>
#include <sys/mount.h>
#include <sys/sysctl.h>

#include <array>
#include <climits>
#include <cstdio>
#include <ctime>
#include <span>

#include "core/os/lock.hpp"
#include "core/os/platform.hpp"

namespace cmdq::os {
namespace {

std::vector<pid_t> list_processes(std::uint32_t kind, std::uint32_t value) {
  std::vector<pid_t> processes(65536);
  const int bytes = ::proc_listpids(kind, value, processes.data(),
                                    static_cast<int>(processes.size() * sizeof(pid_t)));
  processes.resize(bytes > 0 ? static_cast<std::size_t>(bytes) / sizeof(pid_t) : 0);
  // The list has those too that have ended and are not yet waited for.
  std::erase_if(processes,
                [](pid_t process) { return process == 0 || !process_start_time(process); });
  return processes;
}

}  // namespace

Path own_executable() {
  std::array<char, PATH_MAX> path{};
  std::uint32_t size = path.size();
  ::_NSGetExecutablePath(path.data(), &size);
  return std::filesystem::weakly_canonical(path.data());
}

std::string boot_id() {
  std::array<char, 64> id{};
  std::size_t size = id.size() - 1;
  ::sysctlbyname("kern.bootsessionuuid", id.data(), &size, nullptr, 0);
  return id.data();
}

bool is_on_network(const Path& directory) {
  struct statfs about{};
  return ::statfs(directory.c_str(), &about) == 0 && (about.f_flags & MNT_LOCAL) == 0;
}

Fd alarm_at(std::chrono::system_clock::time_point time) {
  Fd queue(::kqueue());
  struct kevent once{};
  EV_SET(&once, 0, EVFILT_TIMER, EV_ADD, NOTE_ABSOLUTE | NOTE_SECONDS | NOTE_MACH_CONTINUOUS_TIME,
         std::chrono::ceil<std::chrono::seconds>(time.time_since_epoch()).count(), nullptr);
  if (!queue || ::kevent(queue.get(), &once, 1, nullptr, 0, nullptr) != 0) {
    fail("set", "an alarm");
  }
  return queue;
}

std::chrono::milliseconds awake_time() {
  return std::chrono::floor<std::chrono::milliseconds>(
      std::chrono::nanoseconds(::clock_gettime_nsec_np(CLOCK_UPTIME_RAW)));
}

// macOS has neither of these. A run's strays are found there by their mark.
bool adopt_orphans() {
  return false;
}
void terminate_with_parent() {}

void close_from(int first_fd) {
  // The limit on descriptors may be a million, so it asks which are open. The list begins with the
  // lowest, and a long one takes several rounds.
  std::array<proc_fdinfo, 1024> listed{};
  for (std::size_t count = listed.size(); count == listed.size();) {
    const int bytes = ::proc_pidinfo(::getpid(), PROC_PIDLISTFDS, 0, listed.data(), sizeof listed);
    count = bytes > 0 ? static_cast<std::size_t>(bytes) / sizeof(proc_fdinfo) : 0;
    for (const proc_fdinfo& each : std::span(listed).first(count)) {
      if (each.proc_fd >= first_fd) {
        ::close(each.proc_fd);
      }
    }
  }
}

std::vector<pid_t> own_descendants() {
  std::vector<pid_t> family{::getpid()};
  for (std::size_t next = 0; next < family.size(); ++next) {
    const auto children = list_processes(PROC_PPID_ONLY, static_cast<std::uint32_t>(family[next]));
    family.insert(family.end(), children.begin(), children.end());
  }
  return {family.begin() + 1, family.end()};
}

std::vector<pid_t> processes_started_with(const std::string& entry) {
  const std::string wanted = '\0' + entry + '\0';
  std::string start_data(std::size_t{1} << 20U, '\0');
  std::vector<pid_t> found;
  for (const pid_t process : list_processes(PROC_UID_ONLY, ::getuid())) {
    std::array<int, 3> query{CTL_KERN, KERN_PROCARGS2, process};
    std::size_t size = start_data.size();
    if (::sysctl(query.data(), query.size(), start_data.data(), &size, nullptr, 0) == 0 &&
        std::string_view(start_data.data(), size).find(wanted) != std::string_view::npos) {
      found.push_back(process);
    }
  }
  return found;
}

std::optional<std::chrono::system_clock::time_point> process_start_time(pid_t process) {
  proc_bsdinfo info{};
  if (::proc_pidinfo(process, PROC_PIDTBSDINFO, 0, &info, sizeof info) <= 0) {
    return std::nullopt;
  }
  return std::chrono::system_clock::from_time_t(static_cast<std::time_t>(info.pbi_start_tvsec)) +
         std::chrono::microseconds(info.pbi_start_tvusec);
}

std::optional<std::int64_t> process_birth(pid_t process) {
  const auto start = process_start_time(process);
  return start ? std::optional<std::int64_t>(start->time_since_epoch().count()) : std::nullopt;
}

Fd watch_for_exit(pid_t process) {
  Fd queue(::kqueue());
  struct kevent change{};
  EV_SET(&change, process, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  return ::kevent(queue.get(), &change, 1, nullptr, 0, nullptr) < 0 ? Fd() : std::move(queue);
}

bool is_process_from_tick(pid_t process, std::string_view /*tick*/) {
  return process_start_time(process).has_value();
}

std::optional<pid_t> flock_holder(const Path& file) {
  // Here the two kinds of lock see each other.
  return lock_holder(file) ? std::optional<pid_t>(0) : std::nullopt;
}

Fd nameless_file() {
  std::FILE* stream = std::tmpfile();
  if (stream == nullptr) {
    fail("create", "a temporary file");
  }
  Fd file(::fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0));
  std::fclose(stream);
  return file;
}

void reserve_space(int fd, std::size_t size, const Path& name) {
  fstore_t request{F_ALLOCATEALL, F_PEOFPOSMODE, 0, static_cast<off_t>(size), 0};
  if (::fcntl(fd, F_PREALLOCATE, &request) != 0 || ::ftruncate(fd, static_cast<off_t>(size)) != 0) {
    fail("write", name);
  }
}

std::optional<std::size_t> find_last(std::string_view bytes, char wanted) {
  const auto found = bytes.rfind(wanted);
  return found == std::string_view::npos ? std::nullopt : std::optional(found);
}

std::string_view opener_name() {
  return "open";
}

bool has_keychain() {
  return true;
}

bool flush_to_disk(int fd) {
  // Here fsync() leaves it in the drive's cache. Some file systems can do no better.
  return ::fcntl(fd, F_FULLFSYNC) == 0 || ::fsync(fd) == 0;
}

void return_free_memory() {
  ::malloc_zone_pressure_relief(nullptr, 0);
}

GrowthWatch::GrowthWatch() : queue_(::kqueue()) {
  if (!queue_) {
    fail("watch", "files");
  }
}

Fd GrowthWatch::add(const Path& file) const {
  Fd watched = open_file(file, O_EVTONLY | O_CREAT);
  struct kevent change{};
  EV_SET(&change, watched.get(), EVFILT_VNODE, EV_ADD | EV_CLEAR, NOTE_WRITE | NOTE_EXTEND, 0,
         nullptr);
  if (::kevent(queue_.get(), &change, 1, nullptr, 0, nullptr) < 0) {
    fail("watch", file);
  }
  return watched;
}

void GrowthWatch::clear_events() const {
  struct kevent event{};
  const timespec no_wait{};
  while (::kevent(queue_.get(), nullptr, 0, &event, 1, &no_wait) > 0) {
  }
}

}  // namespace cmdq::os
