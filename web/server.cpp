#include "web/server.hpp"

#include "api/request.hpp"
#include "api/shapes.hpp"
#include "web/page_files.hpp"

namespace cmdq::web {
namespace {

using httplib::Request;
using httplib::Response;

constexpr int most_served = 64;
thread_local bool is_one_too_many = false;

// A thread for each connection, so that a long merge or a stream holds up nobody, and an idle
// server has none. Past the limit they are only told so, and past four times that they wait to be
// accepted.
class Connections : public httplib::TaskQueue {
 public:
  // It is void before version 0.15 of httplib.
  using Taken = decltype(std::declval<httplib::TaskQueue>().enqueue({}));

  Taken enqueue(std::function<void()> serve) override {
    std::unique_lock held(mutex_);
    one_has_ended_.wait(held, [this] { return open_ < 4 * most_served; });
    std::thread([this, is_excess = ++open_ > most_served, serve = std::move(serve)] {
      is_one_too_many = is_excess;
      serve();
      const std::scoped_lock ending(mutex_);
      --open_;
      one_has_ended_.notify_all();
    }).detach();
    return static_cast<Taken>(true);
  }

  void shutdown() override {
    std::unique_lock held(mutex_);
    one_has_ended_.wait(held, [this] { return open_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable one_has_ended_;
  int open_ = 0;
};

void send_page_file(const Request& request, Response& response) {
  const std::map<std::string, const char*> types{{".html", "text/html; charset=utf-8"},
                                                 {".js", "text/javascript"},
                                                 {".css", "text/css"},
                                                 {".txt", "text/plain; charset=utf-8"},
                                                 {".svg", "image/svg+xml"},
                                                 {".png", "image/png"},
                                                 {".webmanifest", "application/manifest+json"}};
  const std::string path = request.path == "/" ? "/index.html" : request.path;
  const auto file = page_files().find(path);
  if (file == page_files().end()) {
    response.status = 404;
    return;
  }
  response.set_content_provider(
      file->second.size(), types.at(os::Path(path).extension()),
      [bytes = file->second](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        const std::string_view part = bytes.substr(std::min(offset, bytes.size()), length);
        return !part.empty() && sink.write(part.data(), part.size());
      });
}

}  // namespace

Server::Server(const Site& site, Changes& changes) : site_(site), guard_(site), calls_(site) {
  new_task_queue = [] { return std::make_unique<Connections>().release(); };
  // By default another process could listen on the same port, and be sent a share of the keys.
  set_socket_options([](int socket) {
    constexpr int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  // The body of a refused request is never read, and must not be taken for the next request.
  set_keep_alive_max_count(1);
  set_tcp_nodelay(true);
  set_payload_max_length(max_body_bytes);
  set_default_headers(protective_headers());
  set_pre_routing_handler([this](const Request& request, Response& response) {
    const auto refusal =
        is_one_too_many ? failure(request, 503,
                                  message("too_many_connections",
                                          "the server takes {} connections at once.", most_served))
                        : guard_.refusal_of(request);
    if (refusal) {
      send(*refusal, response);
    }
    return refusal ? HandlerResponse::Handled : HandlerResponse::Unhandled;
  });

  Post("/login", [this](const Request& request, Response& response) { log_in(request, response); });
  // It reads the body itself, whatever type that claims to have.
  Post("/api/([a-z.-]{1,40})", [this](const Request& request, Response& response,
                                      const httplib::ContentReader& read) {
    std::string body;
    const bool is_whole =
        !request.is_multipart_form_data() && read([&](const char* bytes, std::size_t length) {
          body.append(bytes, length);
          return true;
        });
    send(is_whole
             ? calls_.answer(request, request.matches[1], body)
             : failure(request, 400, message("request_not_object", "a request is a JSON object.")),
         response);
  });
  Get("/api/events", [&changes](const Request& request, Response& response) {
    response.set_chunked_content_provider(
        "text/event-stream",
        [&changes, key = key_in(request)](std::size_t /*offset*/, httplib::DataSink& sink) {
          changes.stream(key, sink);
          return false;
        });
  });
  Get("/api/openapi.json", [](const Request& /*request*/, Response& response) {
    send({.body = api::openapi_document()}, response);
  });
  Get("/[a-z0-9.-]{0,40}", send_page_file);
}

void Server::log_in(const Request& request, Response& response) {
  std::string code;
  std::optional<std::string> name;
  try {
    const api::Json object = object_in(request.body);
    api::Request fields(object);
    fields.read("code", code);
    fields.read("name", name);
  } catch (const BadInput&) {
    code.clear();
  }
  app::Context context = site_.context();
  const auto key = app::exchange_code(context, code, name.value_or(""));
  send(key ? Answer{.body = {{"key", key->secret}}} : guard_.count_failure(request), response);
}

int Server::bind(int port) {
  const char* loopback = "127.0.0.1";
  const int bound = port == 0 ? bind_to_any_port(loopback) : port;
  if (port == 0 ? bound < 0 : !bind_to_port(loopback, port)) {
    throw Refusal(
        message("port_in_use", "port {} is in use. Choose another with --port or web.port.", port));
  }
  ::listen(svr_sock_,
           SOMAXCONN);  // With httplib's five, a page's first requests would have to wait a second.
  return bound;
}

}  // namespace cmdq::web
