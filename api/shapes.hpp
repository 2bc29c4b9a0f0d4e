#pragma once

#include "api/json.hpp"

// What the results of operations look like, from which the OpenAPI document is made.
//
// A shape is "string", "integer", "number", "boolean", "object", "any", "word" (a string or an
// integer), choices such as "a|b", or a name from shapes.json. "[]" after it makes a list, and "?"
// allows null. In an object, "?" after a key lets that be left out, and "&" names one that it
// extends.
namespace cmdq::api {

extern const std::string_view shapes_json;

// Where the value differs from the shape; empty if it does not. The tests ask this of every result.
std::string misfit(const Json& value, std::string_view shape);

Json openapi_document();

}  // namespace cmdq::api
