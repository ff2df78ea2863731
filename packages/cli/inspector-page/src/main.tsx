import { render } from "preact";
import type { InspectorData } from "../../src/inspector/data.js";
import { App } from "./app.js";
import { localTime } from "./format.js";
import { PREFERS_DARK } from "./hooks.js";

function show(page: Document): InspectorData {
  const data = JSON.parse(page.getElementById("data")!.textContent) as InspectorData;
  document.title = `${data.title} · ctxengine inspector`;
  render(<App data={data} />, document.getElementById("app")!);
  return data;
}

if (document.getElementById("data")) {
  if (show(document).awaitsMeasures)
    void fetch("?measured").then(async (answer) =>
      show(new DOMParser().parseFromString(await answer.text(), "text/html")),
    );
} else {
  // The list of conversations comes ready, but for what only the browser knows.
  if (matchMedia(PREFERS_DARK).matches) document.documentElement.dataset.theme = "dark";
  for (const time of document.querySelectorAll("time"))
    time.textContent = localTime(Date.parse(time.dateTime));
}
