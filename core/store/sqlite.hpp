#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/language/message.hpp"
#include "core/os/files.hpp"
#include "core/queue/names.hpp"

struct sqlite3;
struct sqlite3_stmt;

// A thin layer over SQLite that converts cmdq's types. Every failure throws std::runtime_error.
namespace cmdq::store {

template <class Type>
concept NamedEnum = requires(Type value) { names_of(value); };
template <class Type>
concept TimePoint = requires(Type value) { value.time_since_epoch(); };
template <class Type>
concept Optional = requires(Type value) { value.has_value(); };

[[noreturn]] void report_damage(const os::Path& file, const std::string& detail);

// One execution of a statement. Columns are read from left to right.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}

  bool next();

  template <class... Types>
  void read(Types&... fields) {
    ((fields = take<Types>()), ...);
  }

  template <class Type>
  Type take() {
    if constexpr (Optional<Type>) {
      return skip_null() ? Type() : Type(take<typename Type::value_type>());
    } else if constexpr (std::is_same_v<Type, std::string> ||
                         std::is_same_v<Type, std::string_view>) {
      return Type(take_text());
    } else if constexpr (std::is_same_v<Type, Message>) {
      return Message::decode(take_text());
    } else if constexpr (NamedEnum<Type>) {
      const std::string_view name = take_text();
      const auto value = from_name<Type>(name);
      if (!value) {
        reject(std::string(name));
      }
      return *value;
    } else if constexpr (TimePoint<Type>) {
      return Type(typename Type::duration(take_integer()));
    } else if constexpr (std::is_floating_point_v<Type>) {
      return take_real();
    } else {
      return static_cast<Type>(take_integer());
    }
  }

  // For a named enum that is stored as its number.
  template <NamedEnum Enum>
  Enum take_ordinal() {
    const auto ordinal = take<std::size_t>();
    if (ordinal >= names_of(Enum{}).size()) {
      reject(std::to_string(ordinal));
    }
    return static_cast<Enum>(ordinal);
  }

  template <class Type>
  void bind(const Type& value) {
    if constexpr (Optional<Type>) {
      value ? bind(*value) : bind_null();
    } else if constexpr (std::is_convertible_v<Type, std::string_view>) {
      bind_text(value);
    } else if constexpr (std::is_same_v<Type, Message>) {
      bind_text(value.encoded());
    } else if constexpr (NamedEnum<Type>) {
      bind_text(name_of(value));
    } else if constexpr (TimePoint<Type>) {
      bind_integer(value.time_since_epoch().count());
    } else if constexpr (std::is_floating_point_v<Type>) {
      bind_real(value);
    } else {
      bind_integer(static_cast<std::int64_t>(value));
    }
  }

  // For a stored value that no version of cmdq would have written.
  [[noreturn]] void reject(const std::string& value) const;

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  bool skip_null();
  std::int64_t take_integer();
  double take_real();
  std::string_view take_text();  // It lasts until the next row.
  void bind_null();
  void bind_integer(std::int64_t value);
  void bind_real(double value);
  void bind_text(std::string_view value);

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
  int column_ = 0;
  int parameter_ = 1;
};

class Database {
 public:
  // The file must exist.
  explicit Database(const os::Path& file);

  void run_script(const std::string& sql);

  template <class... Types>
  Rows query(const std::string& sql, const Types&... parameters) {
    Rows rows(prepared(sql));
    (rows.bind(parameters), ...);
    return rows;
  }

  template <class... Types>
  void execute(const std::string& sql, const Types&... parameters) {
    query(sql, parameters...).next();
  }

  // The first column of the first row, or the type's empty value if there is no row.
  template <class Result, class... Types>
  Result value(const std::string& sql, const Types&... parameters) {
    Rows rows = query(sql, parameters...);
    return rows.next() ? rows.take<Result>() : Result();
  }

  std::int64_t last_inserted_id() const;
  std::int64_t total_changes() const;
  void roll_back() noexcept;
  void release_memory();

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(const std::string& sql);

  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

// Turns each row into a value with `read_row`.
template <class ReadRow>
auto collect(Rows rows, const ReadRow& read_row) {
  std::vector<std::invoke_result_t<ReadRow, Rows&>> values;
  while (rows.next()) {
    values.push_back(read_row(rows));
  }
  return values;
}

}  // namespace cmdq::store
