// Lines over a row of labelled moments.
import { colour, drawEach, font, narrow } from "./figure.js";

drawEach("plot", (element, { labels, series, top, unit = "", stepped }, old) => {
  old?.destroy();
  const size = () => ({ width: element.clientWidth, height: narrow.matches ? 190 : 220 });
  const axis = { font: `12px ${font}`, stroke: colour("quiet"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } };
  const figure = (value) => `${Number(value.toPrecision(3)).toLocaleString("en")}${unit}`;
  const plot = new uPlot({
    ...size(),
    padding: [10, 40, 0, 0],
    cursor: { drag: { x: false }, y: false },
    scales: { x: { time: false }, y: { range: (_, least, most) => [Math.min(least, 0), top ?? (most * 1.15 || 1)] } },
    axes: [
      { ...axis, size: 28, space: 95, incrs: [1, 2, 3, 5, 10, 20, 50, 100, 500, 5000], values: (_, ticks) => ticks.map((tick) => labels[tick] ?? "") },
      { ...axis, values: (_, ticks) => ticks.map(figure) },
    ],
    series: [
      { label: " ", value: (_, at) => labels[at ?? (stepped ? labels.length - 1 : 0)] },
      ...series.map(({ label, tone, values, filled }) => ({
        label, stroke: colour(tone), width: 2.5, fill: filled ? `${colour(tone)}22` : undefined,
        paths: stepped ? uPlot.paths.stepped({ align: 1 }) : undefined,
        value: (_, value) => figure(value ?? values.at(stepped ? -1 : 0)),
      })),
    ],
  }, [labels.map((_, at) => at), ...series.map(({ values }) => values)], element);
  const resizing = new ResizeObserver(() => plot.setSize(size()));
  resizing.observe(element);
  return { destroy: () => (resizing.disconnect(), plot.destroy()) };
});
