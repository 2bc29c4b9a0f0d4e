#include "web/ntfy.hpp"

#include "core/text/address.hpp"
#include "web/calls.hpp"

namespace cmdq::web {

void send_to_ntfy(const std::string& order) {
  const api::Json fields = object_in(order);
  const text::Address topic =
      text::parse_address(fields.value("url", "")).value_or(text::Address());
  httplib::Params parameters{{"title", fields.value("title", "")}};
  if (const std::string link = fields.value("click", ""); !link.empty()) {
    parameters.emplace("click", link);
  }
  httplib::Client client(topic.origin());
  client.set_connection_timeout(10);
  const auto result = client.Post(httplib::append_query_params(topic.path, parameters),
                                  fields.value("message", ""), "text/plain; charset=utf-8");
  if (!result || result->status / 100 != 2) {
    throw std::runtime_error("ntfy at " + topic.host + " failed: " +
                             (result ? std::to_string(result->status) : to_string(result.error())));
  }
}

}  // namespace cmdq::web
