// Resolves once the page has loaded and, unless it is hidden, drawn two frames.
(async () => {
  if (document.readyState !== "complete") await new Promise((resolve) => addEventListener("load", resolve));
  for (let frames = 0; frames < 2 && !document.hidden; frames++) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      document.addEventListener("visibilitychange", resolve, { once: true });
    });
  }
})();
