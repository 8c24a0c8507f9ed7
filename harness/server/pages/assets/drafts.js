// Saves the editor's code on the server. leaderboard/store/draft_store.hpp says why two tabs cannot
// overwrite each other.

/** Counts the changes to the code. The server keeps the save with the highest count. */
let changeCount = 0;
let savedCount = 0;
let hasSaveFailed = false;
let saveTimer = 0;

/** @param {string} text @returns {void} */
function showSaveState(text) {
  document.getElementById("saved").textContent = text;
}

/** Browsers send only small requests on behalf of a page that has closed. @returns {boolean} */
function canSaveWhileClosing() {
  return new Blob(openFiles.map((file) => file.editor.getValue())).size < 28000;
}

/** @returns {Promise<void>} */
async function saveDraft() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  if (savedCount === changeCount) return;
  const count = changeCount;
  const fields = editorFields();
  fields.delete("file");
  fields.set("visit", editorForm.dataset.visit);
  fields.set("opened", editorForm.dataset.opened);
  fields.set("save", count);
  try {
    const answer = await postFields(editorForm.dataset.drafts, fields, canSaveWhileClosing());
    savedCount = Math.max(savedCount, count);
    hasSaveFailed = false;
    if (savedCount === changeCount) showSaveState("Saved");
    showNotice("draft-problem", "");
    document.getElementById("other-tab").hidden = !answer.other_tab;
  } catch (error) {
    hasSaveFailed = true;
    showSaveState("Not saved");
    showNotice("draft-problem", `Your draft is not saved, so keep this tab open. ${error.message}`);
    saveSoon(5);
  }
}

/** @param {number} seconds @returns {void} */
function saveSoon(seconds) {
  saveTimer ||= setTimeout(saveDraft, 1000 * seconds);
}

/** @returns {void} */
function noteChange() {
  ++changeCount;
  if (!hasSaveFailed) showSaveState("Saving…");
  saveSoon(2);
}

if (editorForm.dataset.drafts) {
  openFiles.forEach((file) => file.editor.on("changes", noteChange));
  document.addEventListener("visibilitychange", saveDraft);
  addEventListener("beforeunload", (event) => {
    if (savedCount !== changeCount && (hasSaveFailed || !canSaveWhileClosing())) event.preventDefault();
    saveDraft();
  });
  // The other language's page has to find this draft, in order to offer the way back to it.
  document.getElementById("other-language")?.addEventListener("click", async (event) => {
    event.preventDefault();
    await saveDraft();
    location.assign(event.target.href);
  });
  CodeMirror.commands.save = saveDraft;
  // A restored version is the latest from now on, also after the page is loaded again.
  if ("restored" in editorForm.dataset) {
    history.replaceState(null, "", location.pathname);
    noteChange();
    saveDraft();
  }
}
