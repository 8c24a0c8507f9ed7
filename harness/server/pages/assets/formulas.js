// Sets the statement's TeX as MathML, which browsers draw without further fonts or styles.

for (const formula of document.querySelectorAll(".formula, code.language-math")) {
  const place = document.createElement("span");
  place.className = formula.matches(".formula:not(.display)") ? "formula" : "formula display";
  try {
    katex.render(formula.textContent, place, {
      output: "mathml",
      displayMode: place.classList.contains("display"),
      strict: false,
      maxSize: 10,
      // These would write a style attribute, which the content security policy forbids.
      macros: { "\\pmb": "\\boldsymbol", "\\fcolorbox": "\\@firstoftwo{#3}{#1#2}" },
    });
    (formula.closest("pre") ?? formula).replaceWith(place);
    // A line may break after any formula, which would leave its full stop alone on the next.
    const after = place.nextSibling;
    if (after instanceof Text && /^[.,;:)]/.test(after.data)) {
      after.splitText(1);
      place.append(after);
    }
  } catch (error) {
    formula.title = error.message; // The TeX stays, and can still be read.
  }
}
