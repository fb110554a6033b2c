// Makes a table that the server wrote sortable, searchable and paged.
import { drawEach, text } from "./figure.js";

const order = new Intl.Collator(document.documentElement.lang, { numeric: true });

function rowsOf(source) {
  return [...source.querySelectorAll("tbody tr")].map(({ cells, textContent }, id) => ({
    id, cells, words: textContent.toLowerCase(),
    ...[...cells].map((cell) => cell.dataset.value ?? cell.textContent.trim()),
  }));
}

function column(head, index) {
  const { width, grow } = head.dataset, title = head.textContent;
  return {
    title, field: String(index), width, widthGrow: Number(grow ?? 1), variableHeight: true, resizable: false,
    titleFormatter: () => text(title, head.className), headerSort: !head.className, sorter: order.compare,
    cssClass: width ? "short" : "long",
    formatter(cell) {
      const shown = document.createElement("div");
      shown.append(...cell.getData().cells[index].cloneNode(true).childNodes);
      return shown;
    },
  };
}

drawEach("table", (element, source, table) => {
  if (table) return (table.replaceData(rowsOf(source)), table);
  const { previous, next, nothing } = source.firstElementChild.dataset;
  const pagination = { prev: previous, prev_title: previous, next, next_title: next, page_title: "" };
  // Inside the grid, the buttons would be no part of it for a screen reader.
  const [paginationElement, paginationCounterElement] = document.querySelector(".paginator").children;
  table = new Tabulator(element, {
    data: rowsOf(source), columns: [...source.querySelectorAll("th")].map(column),
    layout: "fitColumns", renderVertical: "basic", keybindings: false, placeholder: text(nothing),
    pagination: true, paginationSize: 40, paginationButtonCount: 3, locale: "own", langs: { own: { pagination } },
    paginationElement, paginationCounterElement,
    paginationCounter: (size, first, page, total) => text(total ? `${first}–${Math.min(first + size - 1, total)} / ${total}` : ""),
  });
  table.on("tableBuilt", () => element.querySelector(".tabulator-tableholder").removeAttribute("tabindex"));
  document.querySelector("[data-searches]").addEventListener("input", ({ target }) => {
    const wanted = target.value.toLowerCase().split(/\s+/);
    table.setFilter(({ words }) => wanted.every((word) => words.includes(word)));
  });
  return table;
});
