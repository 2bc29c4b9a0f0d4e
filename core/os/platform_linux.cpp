#include <fcntl.h>
#include <malloc.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>

#include "core/os/platform.hpp"

namespace cmdq::os {
namespace {

// Calls `visit(pid, content)` with one file of /proc for each process that lets us read it.
template <class Visit>
void for_each_process(const char* file_name, const Visit& visit) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    if (std::isdigit(static_cast<unsigned char>(name.front())) == 0) {
      continue;
    }
    try {
      if (const auto content = read_file(entry.path() / file_name, std::size_t{4} << 20U)) {
        visit(std::stoi(name), *content);
      }
    } catch (const std::system_error&) {
      continue;  // Another user's, or gone since the listing.
    }
  }
}

std::optional<long long> start_tick(pid_t process) {
  std::string stat;
  try {
    stat = read_file("/proc/" + std::to_string(process) + "/stat", 4096).value_or("");
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  char state = 0;
  long long tick = 0;
  const char* fields_3_and_22 =
      " %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld";
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
  if (std::sscanf(stat.substr(stat.rfind(')') + 1).c_str(), fields_3_and_22, &state, &tick) != 2 ||
      state == 'Z') {
    return std::nullopt;
  }
  return tick;
}

}  // namespace

Path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::string boot_id() {
  return read_file("/proc/sys/kernel/random/boot_id", 36).value_or("");
}

bool is_on_network(const Path& directory) {
  constexpr std::array<std::uint32_t, 14> kinds{
      0x00006969,  // NFS
      0xFF534D42,  // CIFS
      0xFE534D42,  // SMB 2 and 3
      0x65735546,  // FUSE, as for sshfs, GlusterFS and a virtual machine's shared folders
      0x01021997,  // 9P
      0x00C36400,  // Ceph
      0x5346414F,  // OpenAFS
      0x6B414653,  // The kernel's AFS
      0x73757245,  // Coda
      0x0BD00BD0,  // Lustre
      0x47504653,  // GPFS
      0x19830326,  // BeeGFS
      0x01161970,  // GFS2
      0x7461636F,  // OCFS2
  };
  struct statfs about{};
  return ::statfs(directory.c_str(), &about) == 0 &&
         std::ranges::count(kinds, static_cast<std::uint32_t>(about.f_type)) > 0;
}

Fd alarm_at(std::chrono::system_clock::time_point time) {
  Fd timer(::timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC));
  const itimerspec once{
      .it_value = {.tv_sec =
                       std::chrono::ceil<std::chrono::seconds>(time.time_since_epoch()).count()}};
  if (!timer || ::timerfd_settime(timer.get(), TFD_TIMER_ABSTIME, &once, nullptr) != 0) {
    fail("set", "an alarm");
  }
  return timer;
}

std::chrono::milliseconds awake_time() {
  // CLOCK_MONOTONIC, which stands still while Linux is suspended.
  return std::chrono::floor<std::chrono::milliseconds>(
      std::chrono::steady_clock::now().time_since_epoch());
}

bool adopt_orphans() {
  return ::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

void terminate_with_parent() {
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
}

void close_from(int first_fd) {
  // The C library of the archives has no closefrom(), and Linux before 5.9 no such call.
  if (::syscall(SYS_close_range, first_fd, ~0U, 0) != 0) {
    for (int fd = first_fd, end = ::getdtablesize(); fd < end; ++fd) {
      ::close(fd);
    }
  }
}

std::vector<pid_t> own_descendants() {
  std::multimap<pid_t, pid_t> children;
  for_each_process("stat", [&](pid_t process, const std::string& stat) {
    // "pid (name) state parent …", where the name may hold anything.
    const std::string fields = stat.substr(stat.rfind(')') + 1);
    char state = 0;
    pid_t parent = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
    if (std::sscanf(fields.c_str(), " %c %d", &state, &parent) == 2 && state != 'Z') {
      children.emplace(parent, process);
    }
  });
  std::vector<pid_t> family{::getpid()};
  for (std::size_t next = 0; next < family.size(); ++next) {
    for (auto [child, end] = children.equal_range(family[next]); child != end; ++child) {
      family.push_back(child->second);
    }
  }
  return {family.begin() + 1, family.end()};
}

std::vector<pid_t> processes_started_with(const std::string& entry) {
  const std::string wanted = '\0' + entry + '\0';
  std::vector<pid_t> found;
  for_each_process("environ", [&](pid_t process, const std::string& environment) {
    if (('\0' + environment).find(wanted) != std::string::npos) {
      found.push_back(process);
    }
  });
  return found;
}

std::optional<std::chrono::system_clock::time_point> process_start_time(pid_t process) {
  const auto tick = start_tick(process);
  if (!tick) {
    return std::nullopt;
  }
  timespec uptime{};
  ::clock_gettime(CLOCK_BOOTTIME, &uptime);
  return std::chrono::system_clock::now() -
         std::chrono::seconds(uptime.tv_sec - (*tick / ::sysconf(_SC_CLK_TCK)));
}

std::optional<std::int64_t> process_birth(pid_t process) {
  return start_tick(process);
}

Fd watch_for_exit(pid_t process) {
  return Fd(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)));
}

bool is_process_from_tick(pid_t process, std::string_view tick) {
  const auto actual = start_tick(process);
  return actual && (tick.empty() || tick == std::to_string(*actual));
}

std::optional<pid_t> flock_holder(const Path& file) {
  struct stat about{};
  if (::stat(file.c_str(), &about) != 0) {
    return std::nullopt;
  }
  // By inode alone: layered file systems show another device here than stat() does.
  const std::string locks = read_file("/proc/locks", std::size_t{4} << 20U).value_or("");
  for (std::size_t at = locks.find(": FLOCK"); at != std::string::npos;
       at = locks.find(": FLOCK", at + 1)) {
    pid_t holder = 0;
    unsigned long long inode = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote them.
    if (std::sscanf(locks.substr(at, 100).c_str(), ": FLOCK %*s %*s %d %*x:%*x:%llu", &holder,
                    &inode) == 2 &&
        inode == about.st_ino) {
      return holder;
    }
  }
  return std::nullopt;
}

Fd nameless_file() {
  Fd file(::memfd_create("cmdq", MFD_CLOEXEC));
  if (!file) {
    fail("create", "a temporary file");
  }
  return file;
}

void reserve_space(int fd, std::size_t size, const Path& name) {
  errno = ::posix_fallocate(fd, 0, static_cast<off_t>(size));
  if (errno != 0) {
    fail("write", name);
  }
}

std::optional<std::size_t> find_last(std::string_view bytes, char wanted) {
  const auto* found = static_cast<const char*>(::memrchr(bytes.data(), wanted, bytes.size()));
  return found == nullptr ? std::nullopt : std::optional<std::size_t>(found - bytes.data());
}

std::string_view opener_name() {
  return "xdg-open";
}

bool has_keychain() {
  return false;
}

bool flush_to_disk(int fd) {
  return ::fsync(fd) == 0;
}

void return_free_memory() {
#ifdef __GLIBC__  // musl returns it unasked.
  ::malloc_trim(0);
#endif
}

GrowthWatch::GrowthWatch() : queue_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (!queue_) {
    fail("watch", "files (see the sysctl fs.inotify.max_user_instances)");
  }
}

Fd GrowthWatch::add(const Path& file) const {
  // One watch on the directory serves every file in it, and adding it again changes nothing.
  if (::inotify_add_watch(queue_.get(), file.parent_path().c_str(), IN_MODIFY) < 0) {
    fail("watch", file);
  }
  return {};
}

void GrowthWatch::clear_events() const {
  std::array<char, 4096> events{};
  while (::read(queue_.get(), events.data(), events.size()) > 0) {
  }
}

}  // namespace cmdq::os
