#pragma once

#include <memory>
#include <string_view>

#include "core/agents/verdict.hpp"
#include "core/queue/account.hpp"

namespace cmdq::agents {

// Bounds the memory that a run can make the broker use.
constexpr std::size_t max_remembered_calls = 100;
constexpr std::size_t max_remembered_files = 1000;

// Adds it, unless it is there or there are too many.
void remember(Denial denial, std::vector<Denial>& denials);

// Follows one run's output: facts as it grows, and one outcome at the end.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = default;
  Reader& operator=(const Reader&) = default;
  virtual ~Reader() = default;

  virtual void read_line(std::string_view line, WallTime now) = 0;
  // Reads on in what the client writes elsewhere. True if there was more.
  virtual bool read_own_files() { return false; }
  // Once all else has been read.
  virtual void read_exit(const Exit& /*exit*/) {}
  virtual const Facts& facts() const = 0;

  // `api_billing` shapes advice.
  virtual Outcome outcome(const Exit& exit, bool api_billing) const = 0;
  // For a run that cmdq itself ended, where the exit code says nothing.
  virtual Outcome outcome_as_printed(const Exit& exit, bool api_billing) const = 0;
  // What the user should see even when all went well.
  virtual std::vector<Message> warnings(const Exit& /*exit*/) const { return {}; }
};

std::unique_ptr<Reader> reader_for(const Account& account, WallTime started_at);

}  // namespace cmdq::agents
