#pragma once

#include <condition_variable>
#include <set>

#include "web/exchange.hpp"

namespace cmdq::web {

// Tells the open pages, by server-sent events, that the store or the settings have changed.
class Changes {
 public:
  explicit Changes(const Site& site) : site_(site) {}

  void announce();
  // Ends every stream.
  void close();
  // Writes events until the page goes, its key is revoked, or newer streams have crowded it out.
  void stream(const std::string& key, httplib::DataSink& sink);

 private:
  const Site& site_;
  std::mutex mutex_;
  std::condition_variable news_;
  std::uint64_t count_ = 0;
  std::uint64_t streams_begun_ = 0;
  std::set<std::uint64_t> streams_;
  os::Fd presence_;
};

}  // namespace cmdq::web
