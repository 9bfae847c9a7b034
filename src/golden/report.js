// Each slider borrows the two pictures beside it, so that the file holds them only once.
for (const exhibit of document.querySelectorAll(".exhibit:has(.slider)")) {
  const [expected, actual, , under, over] = exhibit.querySelectorAll("img");
  const slider = /** @type {HTMLInputElement} */ (exhibit.querySelector("input"));
  under.src = expected.src;
  over.src = actual.src;
  slider.addEventListener("input", () => slider.parentElement?.style.setProperty("--split", `${slider.value}%`));
}
