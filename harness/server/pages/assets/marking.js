// The keys of the page for marking, and comments on the code's lines.

/** @type {HTMLFormElement} */
const markForm = document.getElementById("mark");
const listings = [...document.querySelectorAll("#code figure.code")];
const codeLines = [...document.querySelectorAll("#code code[data-line]")];
let pickedLine = -1;
let isUnsaved = "unsaved" in markForm.dataset;

/** @param {number} index @returns {void} */
function pickLine(index) {
  codeLines[pickedLine]?.classList.remove("picked");
  pickedLine = Math.max(0, Math.min(index, codeLines.length - 1));
  codeLines[pickedLine]?.classList.add("picked");
  codeLines[pickedLine]?.scrollIntoView({ block: "nearest" });
}

/** Opens the box for the picked line's comment. A box that is left empty is not stored. @returns {void} */
function commentOnLine() {
  pickLine(pickedLine);
  const line = codeLines[pickedLine];
  if (!line) return;
  const name = `line:${listings.indexOf(line.closest("figure"))}:${line.dataset.line}`;
  if (!markForm.elements[name]) {
    const label = document.createElement("label");
    label.className = "line-comment";
    label.append(
      Object.assign(document.createElement("span"), { textContent: `Comment on line ${line.dataset.line}` }),
      Object.assign(document.createElement("textarea"), { name, rows: 2, maxLength: 3000 }));
    line.after(label);
  }
  markForm.elements[name].focus();
}

/** @param {string} id @returns {void} */
function editField(id) {
  const field = document.getElementById(id);
  field.focus();
  field.select();
}

/** @type {Object<string, function(): void>} */
const markingKeys = {
  j: () => pickLine(pickedLine + 1),
  k: () => pickLine(pickedLine - 1),
  c: commentOnLine,
  m: () => editField("mark-comment"),
  p: () => editField("mark-points"),
  r: () => document.getElementById("reports").focus(),
  n: () => document.getElementById("next")?.click(),
  b: () => document.getElementById("previous")?.click(),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    markForm.requestSubmit();
  } else if (event.key === "Escape" && isTyping) {
    document.getElementById("code").focus({ preventScroll: true });
  } else if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
    if (/^\d$/.test(event.key)) {
      editField("mark-points"); // The digit then lands in the field.
    } else if (Object.hasOwn(markingKeys, event.key)) {
      event.preventDefault();
      markingKeys[event.key]();
    }
  }
});

codeLines.forEach((line, index) => line.addEventListener("click", () => {
  if (!getSelection().isCollapsed) return;
  pickLine(index);
  commentOnLine();
}));

// The server puts the stored comments below the code, where they work without this script.
for (const comment of document.querySelectorAll(".line-comment")) {
  listings[comment.dataset.file]?.querySelector(`code[data-line="${comment.dataset.line}"]`)?.after(comment);
}

markForm.addEventListener("input", () => { isUnsaved = true; });
markForm.addEventListener("submit", () => { isUnsaved = false; });
addEventListener("beforeunload", (event) => { if (isUnsaved) event.preventDefault(); });
document.getElementById("keys").hidden = false;
