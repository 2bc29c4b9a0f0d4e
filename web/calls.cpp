#include "web/calls.hpp"

#include "api/operations.hpp"
#include "core/text/text.hpp"

namespace cmdq::web {
namespace {

void take_consents(api::Json& arguments, app::Caller& caller) {
  api::Request request(arguments);
  std::vector<std::string> consents;
  request.read("yes", caller.agrees_to_everything);
  request.read("consents", consents);
  std::ranges::transform(consents, std::back_inserter(caller.consents), Message::decode);
  arguments.erase("yes");
  arguments.erase("consents");
}

// A request has no working directory that could stand in.
void require_project(const std::string& name, const api::Json& arguments) {
  const bool has_place = std::ranges::any_of(
      std::array{"path", "repo", "session_id", "under"},
      [&](const char* key) { return !arguments.value(key, api::Json()).is_null(); });
  if (!has_place &&
      (name == "add" || name == "routine.add" || name == "import" || name == "init")) {
    throw BadInput(message("which_path", "give the project's folder as \"path\"."));
  }
}

}  // namespace

api::Json object_in(const std::string& body) {
  constexpr int deepest = 8;
  const auto refuse = [] {
    throw BadInput(message("request_not_object", "a request is a JSON object."));
  };
  const auto within_bounds = [&](int depth, api::Json::parse_event_t /*event*/,
                                 const api::Json& /*value*/) {
    if (depth > deepest) {
      refuse();
    }
    return true;
  };
  api::Json object = api::Json::parse(text::trim(body).empty() ? "{}" : body, within_bounds, false);
  if (!object.is_object()) {
    refuse();
  }
  return object;
}

Answer Calls::carry_out(const httplib::Request& request, const std::string& name,
                        const std::string& body) const {
  constexpr std::size_t most_notices = 8;
  const api::JsonWriter writer = writer_for(request);
  Answer answer;
  try {
    api::Json arguments = object_in(body);
    app::Context context(site_.paths, site_.caller, [&](const Message& notice) {
      if (answer.notices.size() < most_notices && !notice.empty()) {
        answer.notices.push_back(text::fit(writer.of(notice).get<std::string>(), 300));
      }
    });
    take_consents(arguments, context.caller);
    require_project(name, arguments);
    answer.body = api::call_operation(context, name, arguments, writer);
  } catch (const NeedsConsent& consent) {
    answer = failure(request, 428, consent.why());
    answer.body["consent"] = consent.why().encoded();
  } catch (const std::invalid_argument& error) {
    answer = failure(request, why(error).code() == "no_such_operation" ? 404 : 400, why(error));
  } catch (const std::exception& error) {
    answer =
        failure(request, dynamic_cast<const Explained*>(&error) != nullptr ? 409 : 500, why(error));
  }
  return answer;
}

Answer Calls::answer(const httplib::Request& request, const std::string& name,
                     const std::string& body) {
  constexpr std::size_t most_remembered = 256;
  if (!request.has_header("Idempotency-Key")) {
    return carry_out(request, name, body);
  }
  const std::string key = request.get_header_value("Idempotency-Key") + ' ' + name + ' ' +
                          std::to_string(std::hash<std::string>()(body));
  std::promise<Answer> outcome;
  std::unique_lock held(mutex_);
  if (const auto earlier =
          std::ranges::find(recent_, key, [](const auto& each) { return each.first; });
      earlier != recent_.end()) {
    const std::shared_future<Answer> same = earlier->second;
    held.unlock();
    return same.get();
  }
  recent_.emplace_back(key, outcome.get_future());
  if (recent_.size() > most_remembered) {
    recent_.pop_front();
  }
  held.unlock();
  Answer answer = carry_out(request, name, body);
  outcome.set_value(answer);
  held.lock();
  std::erase_if(recent_,
                [&](const auto& each) { return answer.status != 200 && each.first == key; });
  return answer;
}

}  // namespace cmdq::web
