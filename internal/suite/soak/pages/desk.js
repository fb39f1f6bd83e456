// A page that counts what is done to it, and draws new controls at every save.

/** @param {string} selector */
const field = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
let saved = 0;

/** @param {string} note */
function draw(note) {
  field("#saved").textContent = `saved ${note}`;
  const buttons = Array.from({ length: 10 }, (_, i) =>
    Object.assign(document.createElement("button"), { textContent: `Row ${i}` }),
  );
  field("#rows").replaceChildren(...buttons);
}

field("#save").addEventListener("click", async () => {
  saved++;
  draw(await (await fetch(`/echo?text=${field("input").value}`)).text());
});
document.title = location.hash.slice(1);
field("input").value = document.title;
draw(document.title);

Object.assign(window, {
  saves: () => saved,
  shared: () => field("textarea").value,
  /**
   * @param {number} requests
   * @param {number} lines
   */
  async flood(requests, lines) {
    const lanes = 10;
    const lane = async () => {
      for (let i = 0; i < requests / lanes; i++) {
        for (let line = 0; line < lines / requests; line++) console.log("line", i, { line });
        await (await fetch(`/echo?text=${i}`)).text();
      }
    };
    await Promise.all(Array.from({ length: lanes }, lane));
  },
});
