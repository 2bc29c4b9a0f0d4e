#pragma once

#include "web/calls.hpp"
#include "web/changes.hpp"
#include "web/guard.hpp"

namespace cmdq::web {

class Server : private httplib::Server {
 public:
  Server(const Site& site, Changes& changes);

  // On loopback. 0 takes any port, and the one that it has got is returned. Throws if it is in use.
  int bind(int port);
  // Returns after stop(), once the calls that are under way have ended.
  void serve() { listen_after_bind(); }
  using httplib::Server::is_running;
  using httplib::Server::stop;

 private:
  void log_in(const httplib::Request& request, httplib::Response& response);

  const Site& site_;
  Guard guard_;
  Calls calls_;
};

}  // namespace cmdq::web
