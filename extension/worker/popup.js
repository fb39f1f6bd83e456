// The popup. Titles and names come from pages, so all of it is set as text.

/** @import { View } from "./control.js" */

const STOCK_HOST = "com.espai.host";

const pause = /** @type {HTMLInputElement} */ (byId("pause"));
const profileField = /** @type {HTMLInputElement} */ (byId("profile"));
const reaches = [...byId("reach").querySelectorAll("input")];
const worker = chrome.runtime.connect();

byId("name").textContent = chrome.runtime.getManifest().name;
worker.onMessage.addListener(show);
worker.onDisconnect.addListener(() => window.close());
pause.addEventListener("click", (event) => {
  if (event.isTrusted) worker.postMessage({ paused: pause.checked });
  else event.preventDefault();
});
for (const choice of reaches) {
  choice.addEventListener("click", (event) => {
    if (event.isTrusted) worker.postMessage({ reach: choice.value });
    else event.preventDefault();
  });
}
profileField.addEventListener("change", () => {
  worker.postMessage({ profile: profileField.value });
  profileField.blur();
});

/** The questions as they are drawn. To draw them again would take a button from under the pointer. */
let drawn = "";

/** @param {View} view */
function show({ paused, problem, port, hostName, profile, reach, questions, tabs, actions }) {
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
  if (document.activeElement !== profileField) profileField.value = profile;
  for (const choice of reaches) choice.checked = choice.value === reach;
  if (drawn !== JSON.stringify(questions)) byId("questions").replaceChildren(...questions.map(card));
  drawn = JSON.stringify(questions);
  byId("tabs").replaceChildren(...tabs.map(({ title, site }) => row({ main: title, aside: site })));
  byId("actions").replaceChildren(
    ...actions.map(({ time, action, detail, failed }) =>
      row({ verb: action, main: detail, ...(failed && { failed: "failed" }), aside: clock(time) }),
    ),
  );
}

/** @param {View["questions"][number]} question */
function card({ tab, agent, message, site }) {
  const copy = document.importNode(/** @type {HTMLTemplateElement} */ (byId("question")).content, true);
  const [who, what] = copy.querySelectorAll("p");
  who.textContent = `${agent} asks for your help${site && ` on ${site}`}`;
  what.textContent = message;
  for (const button of copy.querySelectorAll("button")) {
    button.addEventListener("click", (event) => event.isTrusted && worker.postMessage({ tab, reply: button.value }));
  }
  return copy;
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
