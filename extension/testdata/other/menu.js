addEventListener("show-menu", () => {
  const frame = document.createElement("iframe");
  frame.src = chrome.runtime.getURL("menu.html");
  frame.onload = () => location.replace("#shown");
  document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" }).append(frame);
});
