#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/os/files.hpp"
#include "core/queue/agent.hpp"
#include "core/queue/ledger.hpp"
#include "core/queue/time.hpp"
#include "core/text/sieve.hpp"

namespace cmdq::agents {

// What can be told of a session from the two ends of its transcript.
struct Outline {
  std::string path;  // Where it began.
  std::string name;  // That the person or the client gave it, if any.
  bool is_interactive = false;
  std::optional<double> context_percent;
  std::optional<WallTime> updated_at;
};

enum class Speaker : std::uint8_t { user, agent };

// Tool calls, their results, hook text and summaries are no remarks.
struct Remark {
  Speaker speaker = Speaker::user;
  std::string_view text;
  std::optional<WallTime> at;
};

// One answer of a model.
struct Request {
  std::string id;  // A forked session repeats it.
  WallTime at{};
  Tokens tokens;
};

// Reads the transcripts in one client's directory, and never writes. A line that is broken, unknown
// or over 64 MiB is skipped. Throws std::system_error if a file cannot be read.
class Transcripts {
 public:
  using IsWanted = std::function<bool(const std::string& path)>;
  // Returns whether to go on.
  using OnRemark = std::function<bool(const Remark&)>;

  Transcripts() = default;
  Transcripts(const Transcripts&) = delete;
  Transcripts& operator=(const Transcripts&) = delete;
  virtual ~Transcripts() = default;

  // Unset if it is not wanted, or is no session that a person could go on with.
  virtual std::optional<Outline> outline(const std::string& id, const os::Path& file,
                                         const IsWanted& is_wanted) = 0;
  virtual void read(const os::Path& file, const OnRemark& on_remark) = 0;
  // Much quicker, for a search. It has the user's remarks that pass the sieve, and among them the
  // slash commands that read() leaves out because the client answered them itself.
  virtual void skim(const os::Path& file, const text::Sieve& sieve, const OnRemark& on_remark) = 0;
  // Those since then, with its subagents' and without any that a headless client made.
  virtual std::vector<Request> requests(const os::Path& file, WallTime since) = 0;
};

std::unique_ptr<Transcripts> transcripts_in(Agent agent, const os::Path& directory);

}  // namespace cmdq::agents
