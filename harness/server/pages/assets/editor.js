// Turns the workplace's text boxes into editors, with a tab for each file.

/** @type {HTMLFormElement} */
const editorForm = document.getElementById("editor");

/** @param {string} words @returns {Object<string, boolean>} */
const wordSet = (words) => Object.fromEntries(words.split(" ").map((word) => [word, true]));

const cpp = CodeMirror.resolveMode("text/x-c++src");
CodeMirror.defineMIME("text/x-gpu", {
  ...cpp,
  keywords: {
    ...cpp.keywords,
    ...wordSet("__global__ __device__ __host__ __shared__ __constant__ __restrict__ __forceinline__ __launch_bounds__ " +
      "__kernel __global __local __constant __private"),
  },
  builtin: wordSet("threadIdx blockIdx blockDim gridDim warpSize __syncthreads __syncwarp dim3 " +
    "get_global_id get_local_id get_group_id get_global_size get_local_size barrier"),
});

/** @typedef {{name: string, box: HTMLElement, tab: HTMLButtonElement, editor: CodeMirror.Editor}} OpenFile */

/** @param {HTMLLabelElement} label @returns {OpenFile} */
function openFile(label) {
  const name = label.querySelector("span").textContent;
  const textBox = label.querySelector("textarea");
  // Inside a label, every click on the code would also be one on the hidden text box.
  const box = document.createElement("div");
  label.replaceWith(box);
  box.append(textBox);
  const editor = CodeMirror.fromTextArea(textBox, {
    mode: /\.py$/i.test(name) ? "python" : "text/x-gpu",
    theme: "site",
    lineNumbers: true,
    indentUnit: 4,
    matchBrackets: true,
    autoCloseBrackets: true,
    screenReaderLabel: `${name}. Press Escape to leave the editor.`,
    extraKeys: {
      Tab: (own) => own.execCommand(own.somethingSelected() ? "indentMore" : "insertSoftTab"),
      "Shift-Tab": "indentLess",
      "Ctrl-/": "toggleComment",
      "Cmd-/": "toggleComment",
      Esc: () => (document.getElementById("trial") ?? document.getElementById("statement")).focus(),
    },
  });
  const tab = document.createElement("button");
  tab.type = "button";
  tab.textContent = name;
  document.getElementById("file-tabs").append(tab);
  return { name, box, tab, editor };
}

/** @type {OpenFile[]} */
const openFiles = [...editorForm.querySelectorAll("label.source")].map(openFile);

/** @param {OpenFile} shown @returns {void} */
function showFile(shown) {
  for (const file of openFiles) {
    file.box.hidden = file !== shown;
    file.tab.setAttribute("aria-pressed", file === shown);
  }
  shown.editor.refresh();
}

/** The form's fields, with the code as it is now. @returns {FormData} */
function editorFields() {
  openFiles.forEach((file) => file.editor.save());
  const fields = new FormData(editorForm);
  fields.set("from_script", "yes");
  return fields;
}

/**
 * Returns the server's JSON. Throws an Error whose message is for the student.
 * @param {string} address @param {FormData} fields @param {boolean} outlivesPage @returns {Promise<Object>}
 */
async function postFields(address, fields, outlivesPage = false) {
  const response = await fetch(address, { method: "POST", body: fields, keepalive: outlivesPage }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response.json();
  const reason = (await pageIn(response)).querySelector("[role=alert]")?.textContent;
  throw new Error(reason ?? `The server answered with status ${response.status}.`);
}

/** An empty text hides the notice. @param {string} id @param {string} text @returns {void} */
function showNotice(id, text) {
  const notice = document.getElementById(id);
  notice.textContent = text;
  notice.hidden = text === "";
}

openFiles.forEach((file) => file.tab.addEventListener("click", () => showFile(file)));
showFile(openFiles[0]);
document.querySelectorAll("#keys, #trial kbd").forEach((hint) => { hint.hidden = false; });
