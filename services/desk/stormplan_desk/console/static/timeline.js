// The schedule: a row for each step, with its bars, its deadline, the present and the landfall.
import { drawEach, narrow, text } from "./figure.js";

const HOUR = 3600e3;

function create(element, { offset, day, rows }, items, groups) {
  const last = Math.max(...rows.map(({ bars, due }) => Math.max(bars[0]?.[1] ?? 0, due)));
  const span = Math.min(Math.max(last - Date.now(), 2 * HOUR), (narrow.matches ? 12 : 48) * HOUR);
  const hours = { minute: "HH:mm", hour: "HH:mm", weekday: day, day };
  const chart = new vis.Timeline(element, items, groups, {
    moment: (date) => moment(date).utcOffset(offset),
    format: { minorLabels: hours, majorLabels: { minute: day, hour: day, weekday: "", day: "" } },
    orientation: "top", stack: false, selectable: false, groupOrder: "order", groupHeightMode: "fixed",
    margin: { axis: 0, item: 0 }, zoomKey: "ctrlKey", zoomMin: HOUR, zoomMax: 24 * 30 * HOUR,
  });
  // With `start` and `end` as options, the chart stays hidden for a second; without, it fits all.
  chart.initialFitDone = true;
  chart.setWindow(Date.now() - span / 6, Date.now() + span * 1.08, { animation: false });
  document.addEventListener("click", ({ target }) => {
    const hours = target.closest("[data-hours]")?.dataset.hours;
    if (hours) chart.setWindow(Date.now() - hours * HOUR / 12, Date.now() + hours * HOUR);
  });
  return chart;
}

drawEach("timeline", (element, data, old) => {
  const { rows, landfall, landfallName, step } = data;
  const groups = rows.map(({ id, actor, work }, order) => {
    const content = Object.assign(document.createElement("a"), { href: `${step}?step=${encodeURIComponent(id)}`, title: work });
    content.dataset.dialog = "";
    content.append(text(actor, "actor"), " ", text(work));
    return { id, order, content };
  });
  const items = rows.flatMap(({ id: group, state, due, bars }) => [
    ...bars.map(([start, end], turn) => ({ group, start, end, content: "", type: "range", className: turn && state === "overdue" ? "planned" : state })),
    ...(due ? [{ group, start: due, content: "", type: "point", className: "due" }] : []),
  ]);
  const chart = old ?? create(element, data, items, groups);
  old?.setData({ groups, items });
  if (element.marked) chart.removeCustomTime("landfall");
  element.marked = Boolean(landfall);
  if (landfall) {
    chart.addCustomTime(landfall, "landfall");
    chart.setCustomTimeMarker(landfallName, "landfall");
    chart.customTimes[0].hammer.off("panstart panmove panend");
  }
  return chart;
});
