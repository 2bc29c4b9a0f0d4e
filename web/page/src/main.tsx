import { render } from "preact";
import { logIn } from "./api";
import { App } from "./App";
import { tell } from "./calls";
import { connection, watchForChanges } from "./changes";
import { language } from "./language";
import "./style.css";

document.documentElement.lang = language;
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
// A link that is opened in a tab which shows the page already does not load it again.
addEventListener("hashchange", () => location.hash.startsWith("#code=") && location.reload());
// A file that is dropped beside the add bar must not replace the page.
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener("drop", (event) => event.preventDefault());

void logIn()
  .catch((error: Error) => tell(error.message, true))
  .then(() => {
    if (localStorage.getItem("key")) {
      watchForChanges();
    } else {
      connection.set("no key");
    }
    render(<App />, document.body);
  });
