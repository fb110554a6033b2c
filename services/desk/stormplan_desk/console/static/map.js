// The storm, alerts and messages over a coastline that ships with the package.
import { colour, text as label } from "./figure.js";

const element = document.getElementById("map");
const map = L.map(element, { preferCanvas: true, zoomSnap: 0.25, minZoom: 2, maxZoom: 9, zoomControl: false, scrollWheelZoom: false, dragging: !L.Browser.mobile });
map.attributionControl.setPrefix("Leaflet").addAttribution("Natural Earth, GeoNames");
L.control.zoom({ zoomInTitle: element.dataset.zoomIn, zoomOutTitle: element.dataset.zoomOut }).addTo(map);
L.control.scale({ imperial: false }).addTo(map);
map.setView([20, 122], 4);
map.createPane("land").style.zIndex = 200;
element.map = map;
const ink = colour("track"), drawn = L.layerGroup().addTo(map);
const STYLES = {
  track: { color: ink, weight: 3 },
  forecast: { color: ink, weight: 2, dashArray: "6 6" },
  winds: { color: "#e11d48", weight: 1, opacity: 0.4, fillOpacity: 0.09 },
  alert: { color: "#d97706", weight: 2, fillOpacity: 0.15 },
  fix: { color: ink, weight: 1.5, fillColor: "#fff", fillOpacity: 1, radius: 5 },
  centre: { color: "#fff", weight: 2, fillColor: "#be123c", fillOpacity: 1, radius: 9 },
  site: { color: "#fff", weight: 2, fillColor: "#0369a1", fillOpacity: 1, radius: 7 },
  landfall: { color: "#be123c", weight: 2, fillOpacity: 0, radius: 6 },
};
// The least knots of a tropical storm, a severe one, a typhoon, a severe and a super typhoon.
const CLASSES = [[100, "#dc2626"], [81, "#c026d3"], [64, "#f97316"], [48, "#facc15"], [34, "#3b82f6"], [0, "#22c55e"]];
const strength = ({ shows, wind_kt }) =>
  shows === "fix" && wind_kt ? { fillColor: CLASSES.find(([least]) => wind_kt >= least)[1] } : {};
const clock = new Intl.DateTimeFormat(document.documentElement.lang, {
  month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short",
});
let shown = "", framed = "", handled = false, frame;
map.on("resize", () => handled || frame?.());
for (const act of ["pointerdown", "keydown"]) element.addEventListener(act, () => (handled = true));

fetch("/coast.json").then((response) => response.json()).then((lands) => {
  const style = { pane: "land", color: colour("coast"), weight: 1, fillColor: colour("land"), fillOpacity: 1, interactive: false };
  // The world repeats past the date line. Each copy of a land is drawn when it first comes near.
  const missing = new Set(lands.flatMap((rings) => {
    const { west, east } = rings[0].reduce(
      ({ west, east }, [, lon]) => ({ west: Math.min(west, lon), east: Math.max(east, lon) }),
      { west: Infinity, east: -Infinity },
    );
    return [-360, 0, 360, 720].map((turn) => ({ rings, turn, west: west + turn, east: east + turn }));
  }));
  function cover() {
    const seen = map.getBounds().pad(0.5);
    const near = [...missing].filter(({ west, east }) => west <= seen.getEast() && east >= seen.getWest());
    const moved = near.map(({ rings, turn }) => rings.map((ring) => ring.map(([lat, lon]) => [lat, lon + turn])));
    if (near.length) L.polygon(moved, style).addTo(map);
    for (const copy of near) missing.delete(copy);
  }
  map.on("moveend", cover);
  cover();
  element.dataset.coast = "drawn";
});

// The largest cities in view are named, as far as their names do not touch.
fetch(new URL("cities.json", import.meta.url)).then((response) => response.json()).then((cities) => {
  map.createPane("cities").style.zIndex = 300;
  const names = L.layerGroup().addTo(map), chinese = document.documentElement.lang.startsWith("zh");
  function name() {
    const seen = map.getBounds(), taken = [];
    names.clearLayers();
    for (const [lat, lon, english, han] of cities) {
      const at = L.latLng(lat, lon + 360 * Math.round((map.getCenter().lng - lon) / 360));
      if (!seen.contains(at)) continue;
      const words = (chinese && han) || english, { x, y } = map.latLngToContainerPoint(at);
      const room = L.bounds([x - 14, y - 14], [x + 22 + words.length * (words === han ? 12 : 7), y + 14]);
      if (taken.some((other) => other.intersects(room))) continue;
      taken.push(room);
      const icon = L.divIcon({ html: label(words), className: "city", iconSize: [5, 5] });
      L.marker(at, { icon, pane: "cities", interactive: false, keyboard: false }).addTo(names);
    }
  }
  map.on("moveend", name);
  name();
});

let draws = 0, shownDraw = 0;

async function draw() {
  const mine = ++draws;
  const response = await fetch(element.dataset.source, { headers: { "X-Console": "1" } });
  const text = await response.text();
  // An older answer that comes last would put back what is gone.
  if (!response.ok || mine < shownDraw) return;
  shownDraw = mine;
  if (text === shown) return;
  const { shapes, clusters } = JSON.parse((shown = text));
  const all = shapes.features, of = (kinds) => all.filter((one) => kinds.includes(one.properties.shows));
  const latest = of(["fix"]).findLast((one) => one.properties.kind !== "forecast");
  const middle = (latest ?? of(["site", "alert"])[0])?.geometry.coordinates.flat(3)[0] ?? 122;
  // Draw everything on the storm's side of the date line.
  const place = (lat, lon) => L.latLng(lat, lon + 360 * Math.round((middle - lon) / 360));
  const options = {
    coordsToLatLng: ([lon, lat]) => place(lat, lon),
    filter: ({ properties: { shows, time } }) =>
      shows in STYLES && (shows !== "winds" || !latest || time >= latest.properties.time),
    style: ({ properties }) => ({ ...STYLES[properties.shows], ...strength(properties) }),
    pointToLayer: ({ properties }, at) => L.circleMarker(at, STYLES[properties.shows]),
    onEachFeature({ properties: { time, wind_kt, event } }, layer) {
      const wind = wind_kt && `${Math.round(wind_kt * 1852 / 3600)} m/s · ${Math.round(wind_kt)} kt`;
      const words = [event, time && clock.format(new Date(time)), wind];
      if (words.some(Boolean)) layer.bindTooltip(label(words.filter(Boolean).join(" · ")));
    },
  };
  drawn.clearLayers();
  for (const kinds of [["alert", "winds"], ["track", "forecast"], ["fix", "landfall", "centre", "site"]]) {
    L.geoJSON(of(kinds), options).addTo(drawn);
  }
  if (latest && !of(["centre"]).length) L.circleMarker(place(...latest.geometry.coordinates.slice().reverse()), { ...STYLES.centre, interactive: false }).addTo(drawn);
  for (const { at, count, urgency, text } of clusters.reverse()) {
    const style = { color: "#fff", weight: 1, fillColor: "#0d9488", fillOpacity: 0.35 + urgency * 0.6 };
    L.circleMarker(place(...at), { ...style, radius: 4 + Math.log2(count) }).bindTooltip(label(text.slice(0, 140))).addTo(drawn);
  }
  const about = `${latest?.properties.storm} ${of(["site"])[0]?.geometry.coordinates}`;
  const around = latest ? of(["fix"]).slice(-14) : of(["alert"]);
  const bounds = L.geoJSON([...around, ...of(["site"])], options).getBounds();
  // The frame follows the storm until someone moves the map.
  frame = () => bounds.isValid() && map.fitBounds(bounds, { padding: [30, 30], maxZoom: 6.5, animate: false });
  if (about !== framed || !handled) frame();
  framed = about;
  element.dataset.shapes = all.length + clusters.length;
}
draw();
document.addEventListener("redrawn", () => draw().catch(() => {}));
