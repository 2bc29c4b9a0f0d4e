#include "web/guard.hpp"

#include "core/os/platform.hpp"
#include "core/text/address.hpp"
#include "core/text/text.hpp"

namespace cmdq::web {
namespace {

// On any port, since a tunnel may have its own. Nobody else can point these names here.
bool is_loopback(const std::string& host) {
  return std::ranges::any_of(
      std::array<std::string, 3>{"127.0.0.1", "localhost", "[::1]"}, [&](const std::string& name) {
        return host == name || (host.starts_with(name + ':') &&
                                text::parse_number<std::uint16_t>(host.substr(name.size() + 1)));
      });
}

std::optional<Message> why_foreign(const httplib::Request& request, app::Context& context) {
  const std::string host = text::lower(request.get_header_value("Host"));
  const std::string origin = text::lower(request.get_header_value("Origin"));
  const bool has_origin = request.has_header("Origin");
  if (is_loopback(host) && (!has_origin || origin == "http://" + host)) {
    return std::nullopt;
  }
  const auto own = text::parse_address(context.settings().web_public_url);
  if (!is_loopback(host) && (!own || own->host != host)) {
    return message("unknown_host",
                   "this server does not answer to that name. web.public_url gives it one.");
  }
  return !has_origin || (own && own->origin() == origin)
             ? std::nullopt
             : std::optional(message("foreign_origin", "another site may not call this one."));
}

}  // namespace

std::optional<Answer> Guard::refusal_of(const httplib::Request& request) {
  constexpr std::size_t max_login_bytes = 1024;
  app::Context context = site_.context();
  if (const auto cause = why_foreign(request, context)) {
    return failure(request, 403, *cause);
  }
  const bool needs_key = request.path.starts_with("/api");
  if (needs_key && !app::is_valid_key(context, key_in(request))) {
    return count_failure(request);
  }
  // Otherwise the size of a body would not be known before it has been read.
  const auto length =
      request.has_header("Content-Length")
          ? text::parse_number<std::uint64_t>(request.get_header_value("Content-Length"))
          : std::nullopt;
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (!length && request.method != "GET" && request.method != "HEAD")) {
    return failure(request, 411,
                   message("length_required", "send the body as it is, with its Content-Length."));
  }
  if (const std::size_t most = needs_key ? max_body_bytes : max_login_bytes; length > most) {
    return failure(request, 413,
                   message("body_too_large", "a request may be up to {}.", text::size_of(most)));
  }
  return std::nullopt;
}

Answer Guard::count_failure(const httplib::Request& request) {
  constexpr std::size_t most_in_a_minute = 20;
  const std::scoped_lock held(mutex_);
  const Millis time = os::awake_time();
  std::erase_if(failures_,
                [&](Millis earlier) { return earlier + std::chrono::minutes(1) < time; });
  if (failures_.size() == most_in_a_minute) {
    return failure(request, 429,
                   message("too_many_failures",
                           "too many wrong keys have been tried. A right one still works."));
  }
  failures_.push_back(time);
  return failure(
      request, 401,
      message("no_valid_key",
              "that key or link is not valid. `cmdq web` or `cmdq web pair` gives a new one."));
}

std::string key_in(const httplib::Request& request) {
  constexpr std::string_view scheme = "bearer ";
  const std::string header = request.get_header_value("Authorization");
  return text::lower(header).starts_with(scheme)
             ? std::string(text::trim(header.substr(scheme.size())))
             : "";
}

// Pictures and PDFs are shown from blobs, whose type the page takes from a short list.
httplib::Headers protective_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
           "connect-src 'self'; "
           "manifest-src 'self'; frame-src blob:; base-uri 'none'; form-action 'none'; "
           "frame-ancestors 'none'"},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "no-referrer"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Cache-Control", "no-store"}};
}

}  // namespace cmdq::web
