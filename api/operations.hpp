#pragma once

#include "api/json.hpp"
#include "api/request.hpp"

// The operations by name, for a caller that has only JSON. The command line and the screen call the
// same functions directly. Each of those checks the caller's role itself.
namespace cmdq::api {

struct Operation {
  std::string_view name;
  std::string_view result;  // Its shape; see shapes.hpp.
  // With no context it only reads the request.
  std::function<Json(app::Context*, Request&, const JsonWriter&)> call;
};

std::span<const Operation> all_operations();

// Throws BadInput for an unknown name, and for a field that is unknown, missing or of the wrong
// type.
Json call_operation(app::Context& context, std::string_view name, const Json& request,
                    const JsonWriter& writer = JsonWriter("cmdq"));

}  // namespace cmdq::api
