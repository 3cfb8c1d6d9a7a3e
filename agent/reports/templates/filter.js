// Shows only the tests whose verdict, name, steps or messages hold every word that is typed.
{
  const box = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
  const tests = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".test"))];
  const texts = tests.map((test) => (test.textContent ?? "").toLowerCase());
  box.hidden = false;
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().split(/\s+/);
    tests.forEach((test, at) => (test.hidden = !words.every((word) => texts[at].includes(word))));
    for (const section of document.querySelectorAll("section")) {
      section.hidden = !section.querySelector(".test:not([hidden])");
    }
  });
}
