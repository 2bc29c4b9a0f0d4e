// cmdq-standin DIRECTORY
//
// A scripted stand-in for both agents' APIs, so that the real clients can run with no account. It
// listens on loopback, prints its port, answers from DIRECTORY/script.json, records each request
// in DIRECTORY/requests.jsonl, and exits when its standard input closes.

#include <fcntl.h>
#include <httplib.h>

#include <csignal>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/os/process.hpp"
#include "standin/api.hpp"

namespace cmdq::standin {
namespace {

using nlohmann::json;

struct UserInput {
  std::vector<std::string> texts;  // Without what the client adds in the user's name.
  int images = 0;
};

UserInput user_input(const json& body) {
  UserInput input;
  for (const json& message : body.at(body.contains("input") ? "input" : "messages")) {
    if (message.value("role", "") != "user") {
      continue;
    }
    // Content is one string or a list of blocks, and a string iterates as itself.
    for (const json& block : message.at("content")) {
      std::string text = block.is_string() ? block.get<std::string>() : block.value("text", "");
      if (!text.empty() && !text.starts_with("<system-reminder>") &&
          !text.starts_with("<environment_context>")) {
        input.texts.push_back(std::move(text));
      }
      input.images += block.is_object() && block.value("type", "").ends_with("image") ? 1 : 0;
    }
  }
  return input;
}

// The start of all that has come since the model last spoke, in whatever wrapping.
std::string news_in(const json& body) {
  constexpr std::size_t max_bytes = 65536;
  std::string news;
  for (const json& message : body.value("messages", json::array())) {
    news += message.dump(-1, ' ', true);
    if (message.value("role", "") == "assistant") {
      news.clear();
    }
  }
  return news.substr(0, max_bytes);
}

constexpr const char* report_tool = "StructuredOutput";

// Null unless the client asks for a report.
json report_schema_in(const json& body) {
  for (const json& tool : body.value("tools", json::array())) {
    if (tool.value("name", "") == report_tool) {
      return tool.at("input_schema");
    }
  }
  return body.value("/text/format/schema"_json_pointer, json());
}

void send(const Response& response, httplib::Response& reply) {
  reply.status = response.status;
  for (const auto& [name, value] : response.headers) {
    reply.set_header(name, value);
  }
  reply.set_content(response.body, response.content_type);
}

class Api {
 public:
  explicit Api(const os::Path& directory)
      : script_(directory / "script.json"), record_(directory / "requests.jsonl") {}

  void answer(const httplib::Request& request, httplib::Response& reply) {
    const json body = json::parse(request.body);
    const bool is_codex = body.contains("input");
    Step step = record_and_choose(request, body);
    if (!report_schema_in(body).is_null()) {
      step = as_report(std::move(step), is_codex ? "" : report_tool);
    }
    std::this_thread::sleep_for(step.delay);
    if (!step.wait_for.empty()) {
      os::poll_until(std::chrono::minutes(5),
                     [&] { return std::filesystem::exists(step.wait_for); });
    }
    send(is_codex ? answer_codex(step) : answer_claude(step, body.at("model")), reply);
  }

 private:
  Step record_and_choose(const httplib::Request& request, const json& body) {
    const auto [texts, images] = user_input(body);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    const json entry{{"at", std::chrono::duration<double>(now).count()},
                     {"session", body.value("prompt_cache_key",
                                            request.get_header_value("x-claude-code-session-id"))},
                     {"model", body.at("model")},
                     {"effort", body.value("/output_config/effort"_json_pointer, "")},
                     {"gateway_key", request.get_header_value("x-gateway-key")},
                     {"api_key", request.get_header_value("x-api-key")},
                     {"authorization", request.get_header_value("authorization")},
                     {"images", images},
                     {"user_texts", texts},
                     {"news", news_in(body)},
                     {"schema", report_schema_in(body)},
                     {"tools", body.value("tools", json::array()).size()}};
    const std::scoped_lock lock(mutex_);
    os::write_all(os::open_file(record_, O_WRONLY | O_CREAT | O_APPEND).get(), entry.dump() + '\n',
                  record_);
    return script_.next_step(texts, !body.value("tools", json::array()).empty());
  }

  std::mutex mutex_;
  Script script_;
  os::Path record_;
};

[[noreturn]] void serve(const os::Path& directory) {
  std::signal(SIGPIPE, SIG_IGN);
  Api api(directory);
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(32); };
  server.Get("/backend-api/wham/usage",
             [](const httplib::Request& /*request*/, httplib::Response& reply) {
               send(codex_usage(), reply);
             });
  server.Post("/v1/(messages|responses)",
              [&](const httplib::Request& request, httplib::Response& reply) {
                api.answer(request, reply);
              });
  const int port = server.bind_to_any_port("127.0.0.1");
  if (port < 0) {
    os::fail("listen on", "the loopback interface");
  }
  std::thread([&] { server.listen_after_bind(); }).detach();
  os::write_all(STDOUT_FILENO, std::to_string(port) + '\n', "the port");
  ::close(STDOUT_FILENO);
  while (!os::read_up_to(STDIN_FILENO, 1).empty()) {
  }
  std::_Exit(0);  // Without waiting for requests that a script is holding back.
}

}  // namespace
}  // namespace cmdq::standin

int main(int argc, char** argv) {
  if (argc != 2 || *argv[1] == '-') {
    std::fputs("usage: cmdq-standin DIRECTORY (started by `cmdq demo` and the tests)\n", stderr);
    return 2;
  }
  try {
    cmdq::standin::serve(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cmdq-standin: %s\n", error.what());
    return 1;
  }
}
