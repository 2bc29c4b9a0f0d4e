#include <qrcodegen/qrcodegen.hpp>

#include "cli/commands/commands.hpp"
#include "core/text/times.hpp"

namespace cmdq::cli {
namespace {

// Black on white whatever the terminal's colours, with two rows in each line.
void print_qr_code(const Printer& out, const std::string& link) {
  constexpr int margin = 4;
  constexpr std::array halves{" ", "▀", "▄", "█"};
  const auto code = qrcodegen::QrCode::encodeText(link.c_str(), qrcodegen::QrCode::Ecc::LOW);
  for (int y = -margin; y < code.getSize() + margin; y += 2) {
    std::string row;
    for (int x = -margin; x < code.getSize() + margin; ++x) {
      row += halves.at((code.getModule(x, y) ? 1U : 0U) + (code.getModule(x, y + 1) ? 2U : 0U));
    }
    out.line(row, Style::on_paper);
  }
}

int web_pair(Invocation& in) {
  std::optional<std::string> name;
  in.optional("NAME", "", name, "What to call the device");
  in.parse();
  const app::Pairing pairing = in.call(app::pair_device, name);
  return in.show(pairing, [&] {
    print_qr_code(in.out, pairing.url);
    in.out.line(pairing.url + "\nOpen it on the device. It works once, within five minutes.");
  });
}

int show_devices(Invocation& in, const std::vector<WebKey>& devices) {
  Table rows{headings({"ID", "PAIRED", "NAME"})};
  for (const WebKey& device : devices) {
    rows.push_back({{std::to_string(device.id)},
                    {text::local_date_and_time(device.created_at)},
                    {device.name}});
  }
  return in.show(devices, [&] {
    devices.empty() ? in.out.advise("No devices. `cmdq web pair` adds one.")
                    : in.out.table(std::move(rows));
  });
}

int web_devices(Invocation& in) {
  in.parse();
  return show_devices(in, in.call(app::list_devices));
}

int web_revoke(Invocation& in) {
  std::string device;
  in.required("DEVICE", device, "Its number or its name");
  in.parse();
  return show_devices(in, in.call(app::revoke_device, device));
}

int web_open(Invocation& in) {
  std::optional<std::string> port;
  bool stops = false;
  in.optional("--port", "N", port, "Instead of web.port; 0 takes any that is free");
  in.flag("--stop", stops, "End the server");
  in.parse();
  if (stops) {
    const bool was_running = in.call(app::stop_web);
    return in.show(api::Json{{"stopped", was_running}}, [&] {
      in.out.line(was_running ? "The web server has ended." : "The web server is not running.");
    });
  }
  const app::WebServer server = in.call(app::start_web, port);
  return in.show(server, [&] {
    const auto link = in.call(app::open_browser, server);
    in.out.line(link ? "Open this in a browser. It works once, within five minutes:\n" + *link
                     : "Opened " + server.url + " in your browser.");
  });
}

constexpr std::array web_actions{
    Command{"open", web_open, "Open the page, as `cmdq web` does; --stop ends the server",
            "cmdq web --port 0 --json"},
    Command{"pair", web_pair, "Show a link that gives a phone a key of its own",
            "cmdq web pair phone"},
    Command{"devices", web_devices, "List the paired devices", "cmdq web devices"},
    Command{"revoke", web_revoke, "Take a device's key away", "cmdq web revoke phone"}};

}  // namespace

int web_command(Invocation& in) {
  return in.run_action(web_actions);
}

}  // namespace cmdq::cli
