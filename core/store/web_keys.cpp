#include "core/store/store.hpp"

namespace cmdq::store {

std::vector<WebKey> Store::web_keys() {
  return collect(
      database_.query("SELECT id, kind, secret, name, created_at FROM web_keys ORDER BY id"),
      [](Rows& row) {
        WebKey key;
        row.read(key.id, key.kind, key.secret, key.name, key.created_at);
        return key;
      });
}

void Store::insert(WebKey& key) {
  database_.execute("INSERT INTO web_keys VALUES (NULL, ?, ?, ?, ?)", key.kind, key.secret,
                    key.name, key.created_at);
  key.id = database_.last_inserted_id();
}

void Store::erase(const WebKey& key) {
  database_.execute("DELETE FROM web_keys WHERE id = ?", key.id);
}

}  // namespace cmdq::store
