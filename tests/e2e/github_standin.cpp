// github-standin DIRECTORY: answers the real `gh` on DIRECTORY/socket, from the files there.
//
// A REST request gets the file that is named as its path after the repository, with "-" for each
// "/". A GraphQL request gets the one that is named as its operation. Its second page is in NAME.2.
// Each request is added to DIRECTORY/requests.

#include <httplib.h>

#include <filesystem>
#include <fstream>
#include <mutex>

int main(int argc, char** argv) try {
  const std::filesystem::path directory = argc == 2 ? argv[1] : "";
  std::mutex turn;
  const auto answer = [&](const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock held(turn);
    std::smatch found;
    const std::string name =
        std::regex_search(request.body, found, std::regex("(?:query|mutation) (\\w+)")) &&
                request.path == "/graphql"
            ? found.str(1)
            : std::regex_replace(
                  std::regex_replace(request.path, std::regex("^/repos/[^/]+/[^/]+/"), ""),
                  std::regex("/"), "-");
    std::ofstream(directory / "requests", std::ios::app)
        << request.method << ' ' << name << ' ' << request.body << '\n';
    const int page = request.has_param("page") ? std::stoi(request.get_param_value("page")) : 1;
    if (std::filesystem::exists(directory / (name + '.' + std::to_string(page + 1)))) {
      response.set_header("Link", "<https://api.github.com" + request.path +
                                      "?page=" + std::to_string(page + 1) + ">; rel=\"next\"");
    }
    std::ifstream file(directory / (page == 1 ? name : name + '.' + std::to_string(page)));
    response.status = file ? 200 : 404;
    response.set_content(file ? std::string(std::istreambuf_iterator<char>(file), {}) : "{}",
                         "application/json");
  };
  httplib::Server server;
  server.Get(".*", answer).Post(".*", answer).Patch(".*", answer);
  return server.set_address_family(AF_UNIX).listen(directory / "socket", 80) ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
