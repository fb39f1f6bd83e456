/** @param {(frame: HTMLIFrameElement, url: string) => void} load */
function show(load) {
  const frame = document.createElement("iframe");
  const root = document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" });
  root.append(frame);
  new MutationObserver(() => dispatchEvent(new Event("menu-removed"))).observe(root, { childList: true });
  frame.onload = () => {
    document.title = "menu shown";
  };
  load(frame, chrome.runtime.getURL("menu.html"));
}

addEventListener("show-menu", () => show((frame, url) => frame.setAttribute("src", url)));
// Nothing in the DOM says whose frame this one is.
addEventListener("show-unmarked-menu", () => show((frame, url) => frame.contentWindow?.location.replace(url)));
