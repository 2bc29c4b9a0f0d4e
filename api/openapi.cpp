#include "api/operations.hpp"
#include "api/shapes.hpp"
#include "core/text/text.hpp"

namespace cmdq::api {
namespace {

// Each with the fields of the one that it extends.
const Json& named_shapes() {
  static const Json shapes = [] {
    Json all = Json::parse(shapes_json);
    for (Json& fields : all) {
      if (fields.contains("&")) {
        fields.update(Json(all.at(fields["&"].get<std::string>())));
        fields.erase("&");
      }
    }
    return all;
  }();
  return shapes;
}

std::string without_mark(const std::string& key) {
  return key.substr(0, key.find('?'));
}

Json schema_of(const std::string& shape) {
  if (shape.ends_with('?')) {
    return {{"anyOf", {schema_of(without_mark(shape)), {{"type", "null"}}}}};
  }
  if (shape.ends_with("[]")) {
    return {{"type", "array"}, {"items", schema_of(shape.substr(0, shape.size() - 2))}};
  }
  if (named_shapes().contains(shape)) {
    return {{"$ref", "#/components/schemas/" + shape}};
  }
  if (text::contains(shape, "|")) {
    return {{"type", "string"}, {"enum", text::split(shape, '|')}};
  }
  if (shape == "object") {
    return {{"type", "object"}, {"additionalProperties", true}};
  }
  return shape == "any"
             ? Json::object()
             : Json{{"type", shape == "word" ? Json::array({"string", "integer"}) : Json(shape)}};
}

Json schema_of_fields(const Json& fields) {
  Json schema{{"type", "object"}, {"properties", Json::object()}, {"required", Json::array()}};
  for (const auto& field : fields.items()) {
    schema["properties"][without_mark(field.key())] = schema_of(field.value());
    if (!field.key().ends_with('?')) {
      schema["required"].push_back(field.key());
    }
  }
  return schema;
}

Json holding(const Json& schema, const char* description) {
  return {{"description", description}, {"content", {{"application/json", {{"schema", schema}}}}}};
}

std::string misfit_of_fields(const Json& value, const Json& fields) {
  for (const auto& field : value.items()) {
    if (!fields.contains(field.key()) && !fields.contains(field.key() + '?')) {
      return '.' + field.key() + " is not declared";
    }
  }
  for (const auto& field : fields.items()) {
    const std::string key = without_mark(field.key());
    const std::string if_absent = key == field.key() ? " is missing" : "";
    if (const std::string fault =
            value.contains(key) ? misfit(value[key], field.value().get<std::string>()) : if_absent;
        !fault.empty()) {
      return ('.' + key).append(fault);
    }
  }
  return "";
}

}  // namespace

std::string misfit(const Json& value, std::string_view shape) {
  if (shape.ends_with('?')) {
    return value.is_null() ? "" : misfit(value, shape.substr(0, shape.size() - 1));
  }
  if (shape.ends_with("[]") && value.is_array()) {
    for (const Json& item : value) {
      if (const std::string fault = misfit(item, shape.substr(0, shape.size() - 2));
          !fault.empty()) {
        return "[]" + fault;
      }
    }
    return "";
  }
  const std::string name(shape);
  if (named_shapes().contains(name) && value.is_object()) {
    return misfit_of_fields(value, named_shapes()[name]);
  }
  const bool is_a_choice =
      value.is_string() && text::contains('|' + name + '|', '|' + value.get<std::string>() + '|');
  const bool fits = name == "any" || name == value.type_name() ||
                    (name == "integer" && value.is_number_integer()) || is_a_choice;
  return fits ? "" : " is not " + name;
}

Json openapi_document() {
  Json document{
      {"openapi", "3.1.0"},
      {"info", {{"title", "cmdq"}, {"version", app::own_version()}}},
      {"security", Json::array({{{"key", Json::array()}}})},
      {"components", {{"securitySchemes", {{"key", {{"type", "http"}, {"scheme", "bearer"}}}}}}}};
  for (const auto& shape : named_shapes().items()) {
    document["components"]["schemas"][shape.key()] = schema_of_fields(shape.value());
  }
  for (const Operation& operation : all_operations()) {
    Request fields;
    operation.call(nullptr, fields, JsonWriter("cmdq"));
    Json shape = fields.shape();
    shape.update({{"yes?", "boolean"}, {"consents?", "string[]"}});
    Json body = holding(schema_of_fields(shape), "Its arguments.");
    body["required"] = true;
    document["paths"]["/api/" + std::string(operation.name)]["post"] = {
        {"operationId", operation.name},
        {"requestBody", body},
        {"responses",
         {{"200", holding(schema_of(std::string(operation.result)), "What --json prints.")},
          {"default",
           holding(schema_of("Failure"),
                   "400 for bad input, 409 for a refusal, and 428 if it needs consent.")}}}};
  }
  return document;
}

}  // namespace cmdq::api
