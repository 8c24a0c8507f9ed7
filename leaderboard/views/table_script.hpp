#pragma once

namespace espgrade {

/// Adds sorting and searching to the tables of class "sorts", which read well without it. A page
/// that replaces its tables calls addTableControls again, and the reader's choices are kept.
constexpr const char* table_script =
    R"js(/** @typedef {{column: number, rises: boolean, wanted: string}} Choice */
/** @type {Map<string, Choice>} */
const choices = new Map();

/** @param {string} text @returns {string} */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {HTMLTableElement} table @returns {void} */
function addControlsTo(table) {
  const rows = [...table.tBodies[0].rows];
  const heads = [...table.tHead.rows[0].cells];
  const search = table.closest("section").querySelector(".search");
  const choice = choices.get(table.id) ?? { column: 0, rises: true, wanted: "" };
  choices.set(table.id, choice);

  /** @returns {void} */
  const sort = () => {
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[choice.column].setAttribute("aria-sort", choice.rises ? "ascending" : "descending");
    table.tBodies[0].append(...[...rows].sort((first, second) => {
      const [a, b] = [first.cells[choice.column], second.cells[choice.column]];
      const order = a.dataset.key ? a.dataset.key - b.dataset.key
                                  : a.textContent.localeCompare(b.textContent);
      return choice.rises ? order : -order;
    }));
  };
  /** @returns {void} */
  const filter = () => {
    const wanted = plain(choice.wanted.trim());
    rows.forEach((row) => { row.hidden = !plain(row.cells[1].textContent).includes(wanted); });
    search.querySelector("output").value =
      wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  };

  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.id = `${table.id}-${column}`;
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      choice.rises = choice.column === column ? !choice.rises : column < 2;
      choice.column = column;
      sort();
    });
  });
  const field = search.querySelector("input");
  field.id = `${table.id}-search`;
  field.value = choice.wanted;
  field.addEventListener("input", () => { choice.wanted = field.value; filter(); });
  search.hidden = false;
  if (choice.column !== 0 || !choice.rises) sort();
  if (choice.wanted) filter();
}

/** @returns {void} */
function addTableControls() {
  document.querySelectorAll("table.sorts").forEach(addControlsTo);
}
addTableControls();
)js";

} // namespace espgrade
