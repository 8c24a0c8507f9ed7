#pragma once

namespace espgrade {

/// Follows the table script. It fetches the page again, and replaces the marked parts that have
/// changed, which leaves a chosen file and the place on the page alone.
constexpr const char* served_script = R"js(
/** The parts as they last came. @type {Map<string, string>} */
const fetched = new Map([...document.querySelectorAll("[data-refresh]")].map((part) => [part.id, part.outerHTML]));

/** @returns {Promise<void>} */
async function refresh() {
  const response = await fetch(location.href, { cache: "no-cache" });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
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
  }
}

/** @returns {void} */
function refreshLater() {
  const waits = [...document.querySelectorAll("[data-refresh]")].map((part) => +part.dataset.refresh);
  if (waits.length === 0) return;
  setTimeout(async () => {
    if (!document.hidden && getSelection().isCollapsed) {
      document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
    }
    refreshLater();
  }, 1000 * Math.min(...waits));
}
refreshLater();
)js";

} // namespace espgrade
