#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/queue/event.hpp"
#include "core/queue/run.hpp"

namespace cmdq {

// Notices when two runs that overlap in time edit the same file.
class ConflictWatch {
 public:
  struct Editor {
    Run run;
    const std::set<std::string>* files = nullptr;
  };

  // Call it with all live runs, those that have just ended included. A pair gives one event.
  std::vector<Event> observe(const std::vector<Editor>& editors, WallTime now);

 private:
  struct Neighbour {
    TaskId task{};
    std::set<std::string> files;
    bool reported = false;
  };

  // For each live run, what the runs beside it have edited. Those may have ended since.
  std::map<RunId, std::map<RunId, Neighbour>> neighbours_;
};

}  // namespace cmdq
