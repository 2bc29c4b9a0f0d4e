#include <sys/random.h>

#include "app/web/web.hpp"
#include "core/language/refusal.hpp"
#include "core/store/store.hpp"
#include "core/text/base64.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using KeyKind = WebKey::Kind;

std::string new_secret() {
  std::string bytes(24, '\0');
  if (::getentropy(bytes.data(), bytes.size()) != 0) {
    os::fail("get", "random bytes");
  }
  // Letters and digits only, so that it needs no escaping in a link.
  return text::replace_all(text::replace_all(text::to_base64(bytes), "+", "A"), "/", "B");
}

// It takes as long wherever they differ.
bool is_same_secret(const std::string& known, const std::string& given) {
  unsigned difference = known.size() == given.size() ? 0 : 1;
  for (std::size_t at = 0; at < std::min(known.size(), given.size()); ++at) {
    difference |= static_cast<unsigned char>(known[at] ^ given[at]);
  }
  return difference == 0;
}

std::optional<WebKey> find_key(store::Store& store, const std::string& secret) {
  for (const WebKey& key : store.web_keys()) {
    const bool is_spent =
        key.is_code() && std::chrono::abs(now() - key.created_at) > life_of_a_code;
    if (is_same_secret(key.secret, secret) && !is_spent) {
      return key;
    }
  }
  return std::nullopt;
}

}  // namespace

WebKey make_key(Context& context, WebKey::Kind kind, const std::string& name) {
  WebKey key{.kind = kind,
             .secret = new_secret(),
             .name = text::opening_line(name, 60),
             .created_at = now()};
  context.edit_quietly([&](store::Store& store) { store.insert(key); });
  return key;
}

void end_local_keys(Context& context) {
  context.edit_quietly([](store::Store& store) {
    for (const WebKey& key : store.web_keys()) {
      if (key.kind != KeyKind::device) {
        store.erase(key);
      }
    }
  });
}

bool is_valid_key(Context& context, const std::string& secret) {
  const auto key = find_key(context.store(), secret);
  return key && !key->is_code();
}

std::optional<WebKey> exchange_code(Context& context, const std::string& code,
                                    const std::string& name) {
  std::optional<WebKey> key;
  // A wrong code takes no lock.
  if (const auto known = find_key(context.store(), code); known && known->is_code()) {
    context.edit_quietly([&](store::Store& store) {
      if (find_key(store, code)) {
        store.erase(*known);
        store.insert(key.emplace(
            WebKey{.kind = known->kind == KeyKind::device_code ? KeyKind::device : KeyKind::browser,
                   .secret = new_secret(),
                   .name = known->name.empty() ? text::opening_line(name, 60) : known->name,
                   .created_at = now()}));
      }
    });
  }
  return key;
}

std::vector<WebKey> list_devices(Context& context) {
  std::vector<WebKey> keys = context.store().web_keys();
  std::erase_if(keys, [](const WebKey& key) { return key.kind != KeyKind::device; });
  return keys;
}

std::vector<WebKey> revoke_device(Context& context, const std::string& which) {
  context.caller.require_person();
  std::vector<WebKey> named = list_devices(context);
  const auto number = text::parse_number<std::int64_t>(text::trim(which));
  std::erase_if(named, [&](const WebKey& key) {
    return number ? key.id != number
                  : text::folded(key.name) != text::folded(text::one_line(which));
  });
  if (named.size() != 1) {
    throw BadInput(message("no_such_device",
                           "\"{}\" does not name one device. `cmdq web devices` has their numbers.",
                           which));
  }
  context.edit_quietly([&](store::Store& store) { store.erase(named.front()); });
  return list_devices(context);
}

}  // namespace cmdq::app
