// Keeps each element with an id and data-refresh="SECONDS" up to date. It fetches the page again and
// replaces only those that have changed, which leaves typed text and the place on the page alone.

/** The parts as they last came. @type {Map<string, string>} */
const fetched = new Map([...document.querySelectorAll("[data-refresh]")].map((part) => [part.id, part.outerHTML]));
let refreshTimer = 0;
/** Counts the requests, so that a slow answer cannot replace a newer one. */
let refreshCount = 0;

/** @param {Response} response @returns {Promise<Document>} */
async function pageIn(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @param {Document} page @returns {void} */
function takeParts(page) {
  for (const part of document.querySelectorAll("[data-refresh]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh) throw new Error("the page has gone");
    if (fresh.outerHTML === fetched.get(part.id)) continue;
    fetched.set(part.id, fresh.outerHTML);
    const focused = document.activeElement.id;
    part.dataset.refresh = fresh.dataset.refresh;
    part.replaceChildren(...fresh.childNodes);
    if (part.querySelector("table.sorts")) addTableControls();
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    part.dispatchEvent(new Event("refreshed"));
  }
}

/** @returns {Promise<void>} */
async function refresh() {
  const own = ++refreshCount;
  const notice = document.getElementById("offline");
  try {
    const page = await pageIn(await fetch(location.href, { cache: "no-cache" }));
    if (own !== refreshCount) return;
    takeParts(page);
    notice.hidden = true;
  } catch {
    notice.hidden = false;
  }
  refreshLater();
}

/** @returns {void} */
function refreshLater() {
  clearTimeout(refreshTimer);
  const parts = [...document.querySelectorAll("[data-refresh]")];
  if (parts.length === 0) return;
  refreshTimer = setTimeout(() => {
    const selection = getSelection();
    const isCopying = !selection.isCollapsed && parts.some((part) => selection.containsNode(part, true));
    if (document.hidden || isCopying) refreshLater();
    else refresh();
  }, 1000 * Math.min(...parts.map((part) => +part.dataset.refresh)));
}

refreshLater();
