// The popup. Titles and names come from pages, so all of it is set as text.

/** @import { View } from "./control.js" */

const STOCK_HOST = "com.espai.host";

const pause = /** @type {HTMLInputElement} */ (byId("pause"));
const worker = chrome.runtime.connect();

byId("name").textContent = chrome.runtime.getManifest().name;
worker.onMessage.addListener(show);
worker.onDisconnect.addListener(() => window.close());
pause.addEventListener("click", (event) => {
  if (event.isTrusted) worker.postMessage({ paused: pause.checked });
  else event.preventDefault();
});

/** @param {View} view */
function show({ paused, problem, port, hostName, tabs, actions }) {
  let [state, text] = ["connected", port ? `Connected on port ${port}` : "Connected"];
  if (problem) [state, text] = ["problem", "Not connected"];
  if (paused) [state, text] = ["paused", "Paused"];
  document.body.dataset.state = state;
  byId("state").textContent = text;
  pause.checked = paused;
  byId("paused").hidden = !paused;
  byId("problem").hidden = !problem;
  byId("reason").textContent = problem;
  byId("stock-fix").hidden = hostName !== STOCK_HOST;
  byId("custom-fix").hidden = hostName === STOCK_HOST;
  byId("tabs").replaceChildren(...tabs.map(({ title, site }) => row({ main: title, aside: site })));
  byId("actions").replaceChildren(
    ...actions.map(({ time, action, detail, failed }) =>
      row({ verb: action, main: detail, ...(failed && { failed: "failed" }), aside: clock(time) }),
    ),
  );
}

/** @param {Record<string, string>} cells texts by their class */
function row(cells) {
  const item = document.createElement("li");
  for (const [className, textContent] of Object.entries(cells)) {
    item.append(Object.assign(document.createElement("span"), { className, textContent, title: textContent }));
  }
  return item;
}

/** @param {number} time */
function clock(time) {
  return new Date(time).toLocaleTimeString([], { hourCycle: "h23" });
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
