// Sends the editor's code to be judged, and marks the result's findings at their lines.

/** @typedef {{file: string, line: number, kind: string, text: string, anchor: string}} Finding */

/**
 * The upload whose findings belong to the editor's code. A line's handle follows the line through
 * edits, so a finding lands in the right place even if the student has typed on in the meantime.
 * @type {{receipt: string, lines: Map<OpenFile, CodeMirror.LineHandle[]>}}
 */
let judged = { receipt: editorForm.dataset.judged, lines: lineHandles() };
/** @type {{file: OpenFile, handle: CodeMirror.LineHandle, widget: CodeMirror.LineWidget, anchor: string}[]} */
let marks = [];
let isSending = false;

/** @returns {Map<OpenFile, CodeMirror.LineHandle[]>} */
function lineHandles() {
  return new Map(openFiles.map((file) => {
    const handles = [];
    file.editor.eachLine((handle) => { handles.push(handle); });
    return [file, handles];
  }));
}

/** @returns {void} */
function clearMarks() {
  for (const { file, handle, widget } of marks) {
    widget.clear();
    if (file.editor.getLineNumber(handle) !== null) file.editor.removeLineClass(handle, "background");
    file.tab.classList.remove("has-findings");
  }
  marks = [];
}

/** @param {Finding} finding @returns {void} */
function markFinding(finding) {
  const file = openFiles.find((one) => one.name === finding.file) ?? openFiles[0];
  const handle = judged.lines.get(file)[finding.line];
  if (!handle || file.editor.getLineNumber(handle) === null) return;
  const note = document.createElement("p");
  note.className = `finding ${finding.kind}`;
  note.textContent = finding.text;
  file.editor.addLineClass(handle, "background", `found-${finding.kind}`);
  file.tab.classList.add("has-findings");
  marks.push({ file, handle, widget: file.editor.addLineWidget(handle, note, { noHScroll: true }), anchor: finding.anchor });
}

/** @returns {void} */
function showResult() {
  clearMarks();
  const result = document.getElementById("result");
  document.getElementById("announcement").textContent = result?.querySelector(".outcome h2").textContent ?? "";
  if (result?.dataset.receipt !== judged.receipt) return;
  JSON.parse(result.dataset.findings).forEach(markFinding);
  // The editor scrolls to the first fault, unless the student is typing again.
  const first = marks.find((mark) => mark.widget.node.classList.contains("fault"));
  if (first && savedCount === changeCount) {
    const { editor } = first.file;
    const top = editor.heightAtLine(first.handle, "local");
    editor.scrollTo(null, top - editor.getScrollInfo().clientHeight / 3);
  }
}

/** A link to a line leads into the editor, if the line is there. @param {MouseEvent} event @returns {void} */
function followLineLink(event) {
  const anchor = event.target.closest("a[href^='#']")?.hash.slice(1);
  const mark = marks.find((one) => one.anchor === anchor);
  const line = mark?.file.editor.getLineNumber(mark.handle) ?? null;
  if (line === null) return;
  event.preventDefault();
  showFile(mark.file);
  mark.file.editor.focus();
  mark.file.editor.setCursor(line);
  editorForm.scrollIntoView({ block: "nearest" });
}

/** @param {SubmitEvent} event @returns {Promise<void>} */
async function sendCode(event) {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  editorForm.setAttribute("aria-busy", "true");
  const button = event.submitter;
  const isHandIn = button.id === "hand-in";
  const fields = editorFields();
  const lines = lineHandles();
  if (!isHandIn) fields.delete("file");
  saveDraft();
  try {
    const receipt = await postFields(button.getAttribute("formaction") ?? editorForm.action, fields);
    judged = { receipt: String(receipt.id), lines };
    if (isHandIn) editorForm.querySelectorAll("[type=file]").forEach((chosen) => { chosen.value = ""; });
    showNotice("problem", "");
    await refresh();
  } catch (error) {
    showNotice("problem", error.message);
  }
  editorForm.removeAttribute("aria-busy");
  isSending = false;
}

const outcome = document.getElementById("outcome");
if (outcome) {
  outcome.addEventListener("refreshed", showResult);
  outcome.addEventListener("click", followLineLink);
  editorForm.addEventListener("submit", sendCode);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    editorForm.requestSubmit(document.getElementById("trial"));
  });
  showResult();
}
