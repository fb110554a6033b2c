// The knowledge graph, in three columns that read as a sentence.
import { colour, drawEach, font, narrow } from "./figure.js";

const TYPES = ["level", "agency", "people", "place", "resource"];

function positions(nodes, edges, height) {
  const rows = {}, spread = (column) => column.forEach(({ id }, row) => (rows[id] = ((row + 0.5) * height) / column.length));
  spread(nodes.filter(({ column }) => column === 1));
  // Each outer node lies near the mean of those that it is joined to, so that few lines cross.
  const pull = ({ id }) => {
    const own = edges.filter(({ source, target }) => source === id || target === id);
    return own.reduce((sum, { source, target }) => sum + rows[source === id ? target : source], 0) / (own.length || 1);
  };
  for (const side of [0, 2]) {
    const column = nodes.filter(({ column }) => column === side);
    spread(column.sort((a, b) => TYPES.indexOf(a.type) - TYPES.indexOf(b.type) || (a.type === "level" ? 0 : pull(a) - pull(b))));
  }
  return rows;
}

function twoLines(label, width) {
  const fit = 2 * Math.floor(width / (/[一-鿿]/.test(label) ? 12 : 7));
  return label.length > fit ? `${label.slice(0, fit - 1)}…` : label;
}

function draw(element, { nodes, edges }) {
  element.graph?.destroy();
  const small = narrow.matches, width = element.clientWidth - 4;
  const levelsOnly = nodes.every(({ column, type }) => column || type === "level");
  const shares = small ? (levelsOnly ? [0.19, 0.3, 0.3] : [0.27, 0.35, 0.25]) : levelsOnly ? [0.09, 0.24, 0.24] : [0.18, 0.36, 0.2];
  const widths = shares.map((share) => share * width), gap = (width - widths[0] - widths[1] - widths[2]) / 2;
  const xs = [widths[0] / 2, widths[0] + gap + widths[1] / 2, width - widths[2] / 2].map((x) => x + 2);
  const longest = Math.max(...[0, 1, 2].map((side) => nodes.filter(({ column }) => column === side).length));
  const height = longest * (small ? 44 : 32), rows = positions(nodes, edges, height);
  element.style.height = `${height}px`;
  // The container has its position already, and the policy forbids the style that would give it one.
  document.head.id = "__________cytoscape_stylesheet";
  const tone = (node, shade) => colour(`${node.data("type")}-${shade}`) || colour(`resource-${shade}`);
  const graph = cytoscape({
    container: element,
    elements: {
      nodes: nodes.map((data) => ({ data, position: { x: xs[data.column], y: rows[data.id] } })),
      edges: edges.map((data) => ({ data })),
    },
    layout: { name: "preset", fit: false },
    userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false, autoungrabify: true, autounselectify: true,
    style: [
      {
        selector: "node",
        style: {
          shape: "round-rectangle", width: (node) => widths[node.data("column")], height: small ? 37 : 25,
          "background-color": (node) => tone(node, "wash"), color: (node) => tone(node, "ink"),
          "border-width": 1, "border-color": (node) => tone(node, "ink"), "border-opacity": 0.35,
          label: (node) => (small ? twoLines(node.data("label"), widths[node.data("column")] - 10) : node.data("label")),
          "text-valign": "center", "font-size": small ? 12 : 13.5, "font-family": font.replaceAll('"', ""),
          "text-wrap": small ? "wrap" : "ellipsis", "text-overflow-wrap": "anywhere", "line-height": 1.2,
          "text-max-width": (node) => widths[node.data("column")] - 10,
        },
      },
      {
        selector: "edge",
        style: {
          "curve-style": "straight", "source-endpoint": "50% 0", "target-endpoint": "-50% 0",
          width: (edge) => 1 + Math.log2(edge.data("weight")) / 2,
          opacity: (edge) => (edge.source().data("type") === "level" ? 0.18 : 0.5),
          "line-color": (edge) => tone(edge.source().data("column") ? edge.target() : edge.source(), "ink"),
        },
      },
      { selector: ".faint", style: { opacity: 0.08 } },
    ],
  });
  graph.on("mouseover", "node", ({ target }) => {
    graph.elements().not(target.successors().add(target.predecessors()).add(target)).addClass("faint");
    Object.assign(element, { title: target.data("label") }).style.cursor = "pointer";
  });
  graph.on("mouseout", "node", () => {
    graph.elements().removeClass("faint");
    Object.assign(element, { title: "" }).style.cursor = "";
  });
  graph.on("tap", "node", ({ target }) => location.assign(target.data("href")));
  graph.on("resize", () => element.clientWidth - 4 !== width && setTimeout(draw, 0, element, { nodes, edges }));
  element.graph = graph;
}

await document.fonts.ready;
drawEach("graph", draw);
