#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cmdq::cli {

std::string_view own_version();

// In a form that compares as versions do.
std::vector<int> version_numbers(std::string_view version);

// The git address that scripts/install has recorded. Unset for any other installation.
std::optional<std::string> installed_source();

struct Release {
  std::string tag;
  std::string version;
};

// Of the tags such as v1.2.3 or 1.2.3. These two are all of cmdq that uses the network.
std::optional<Release> newest_release(const std::string& source);
// Builds it and installs it over this one, with its progress on the descriptor.
void install_release(const std::string& source, const Release& release, int progress);

}  // namespace cmdq::cli
