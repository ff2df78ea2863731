import { render } from "preact";
import type { InspectorData } from "../../src/inspector/data.js";
import { App } from "./app.js";

const data = JSON.parse(document.getElementById("data")!.textContent) as InspectorData;
document.title = `${data.title} · ctxengine inspector`;
render(<App data={data} />, document.getElementById("app")!);
