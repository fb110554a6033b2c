// Pages are drawn by the server. This sends their forms, opens their dialogs and keeps them live.
"use strict";
const $ = (selector, within = document) => within.querySelector(selector);
const SCRIPTED = { "X-Console": "1" };
const SILENCE_MS = 12000; // The desk speaks every five seconds.
const SETTLE_MS = 600;
const dialog = $("#dialog");
const listedRows = () => [...document.querySelectorAll("[data-row]")];
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
let topics = document.body.dataset.topics;

const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;

function complain(text, form) {
  $(".error")?.remove();
  if (!text) return;
  const line = Object.assign(document.createElement("p"), { textContent: text, role: "alert" });
  line.className = "notice bad error";
  line.addEventListener("click", () => line.remove());
  (form?.closest("dialog, .narrow") ? form : $("#toast")).append(line);
  line.scrollIntoView({ block: "nearest" });
}

function acknowledge(text) {
  const line = Object.assign(document.createElement("p"), { textContent: text, className: "notice done" });
  $("#toast > .done")?.remove();
  $("#toast").append(line);
  setTimeout(() => line.remove(), 4000);
}

function signInAgain() {
  location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
}

// Redrawing

const keepWhatTheUserDid = {
  beforeNodeMorphed(old, fresh) {
    if (old.matches?.("template")) old.innerHTML = fresh.innerHTML;
    return !old.matches?.("template, [data-keep]");
  },
  beforeAttributeUpdated: (name, element) =>
    !["open", "checked", "selected"].includes(name) &&
    !(name === "value" && element.matches("input:not([type=hidden], [type=checkbox]), textarea")),
};
let drawing = false, wanted = false, behind = false, pressed = false;

function morph(fresh) {
  const before = listedRows(), tops = new Map(before.map((row) => [row.id, row.getBoundingClientRect().top]));
  const focused = document.activeElement.closest("[data-row]");
  Idiomorph.morph($("#page"), [...fresh.childNodes], { morphStyle: "innerHTML", callbacks: keepWhatTheUserDid });
  const rows = listedRows();
  // A row that has just slid under the pointer must not take the click that was meant for another.
  const moved = rows.filter((row) => tops.get(row.id) !== row.getBoundingClientRect().top);
  for (const row of moved) row.classList.add("settling");
  setTimeout(() => moved.forEach((row) => row.classList.remove("settling")), SETTLE_MS);
  if (focused && !focused.isConnected) rows[before.indexOf(focused)]?.focus({ preventScroll: true });
}

async function redraw() {
  wanted = true;
  if (drawing) return;
  drawing = true;
  while (wanted) {
    wanted = false;
    const began = performance.now();
    try {
      const response = await fetch(location.href, { headers: SCRIPTED, signal: AbortSignal.timeout(60000) });
      if (response.status === 401) return signInAgain();
      if (response.status === 404) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const fresh = parse(await response.text());
      // A row must not move away between the press and the release of a click.
      while (pressed) await new Promise((resume) => setTimeout(resume, 50));
      morph($("#page", fresh));
      document.title = fresh.title;
      topics = fresh.body.dataset.topics;
      behind = false;
      document.dispatchEvent(new Event("redrawn"));
    } catch {
      behind = true;
    }
    showConnection();
    // In a flood of changes, rest for as long as the drawing took.
    const rest = Math.min(Math.max(performance.now() - began, 150), 2000);
    await new Promise((resume) => setTimeout(resume, rest));
  }
  drawing = false;
}
addEventListener("pointerdown", () => (pressed = true));
for (const end of ["pointerup", "pointercancel", "blur", "contextmenu", "change"]) {
  addEventListener(end, () => (pressed = false));
}

// Staying live

let since = document.body.dataset.since, stream, silence, lost = false;

function showConnection() {
  $("#stale").hidden = !(lost || behind);
  $("#live").hidden = lost || behind || !stream;
}

function drop() {
  stream?.close();
  clearTimeout(silence);
  lost = true;
  showConnection();
  silence = setTimeout(() => { redraw(); listen(); }, 1500);
}

function listen() {
  stream?.close();
  clearTimeout(silence);
  // A browser allows six connections to a host, so a hidden tab gives its own up.
  if (document.hidden || !topics) return;
  silence = setTimeout(drop, SILENCE_MS);
  stream = new EventSource(`/live?since=${since}`);
  stream.onerror = drop;
  stream.onmessage = ({ data }) => {
    const news = JSON.parse(data), watched = ["reset", ...topics.split(" ")];
    since = news.since;
    lost = false;
    clearTimeout(silence);
    silence = setTimeout(drop, SILENCE_MS);
    showConnection();
    if (news.topics.includes("erasure") && $("[data-erasable]", dialog)) closeDialog();
    if (behind || news.topics.some((topic) => watched.includes(topic))) redraw();
  };
}

if (topics) {
  listen();
  document.addEventListener("visibilitychange", () => { listen(); if (!document.hidden) redraw(); });
  addEventListener("pagehide", () => { stream?.close(); clearTimeout(silence); });
  addEventListener("offline", drop);
}
// Time alone makes a step overdue, and the public page has no stream.
if (topics || $("[data-polled]")) setInterval(() => document.hidden || redraw(), 60000);

// Dialogs and forms

function openDialog(html) {
  dialog.close();
  $("div", dialog).replaceChildren(...$("#content", parse(html)).childNodes);
  dialog.showModal();
  document.dispatchEvent(new Event("redrawn"));
}

function closeDialog() {
  dialog.close();
  $("div", dialog).replaceChildren();
}

document.addEventListener("click", async (event) => {
  if (event.target.closest("[data-print]")) print();
  const link = event.target.closest("a[data-dialog]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const url = new URL(link.href);
  if ("selection" in link.dataset) url.searchParams.set("words", String(getSelection()).slice(0, 500));
  link.ariaBusy = "true";
  complain();
  try {
    const response = await fetch(url, { headers: SCRIPTED });
    if (response.status === 401) signInAgain();
    else (response.ok ? openDialog : complain)(await response.text());
  } catch {
    complain($("#stale").textContent);
  }
  link.ariaBusy = null;
});

// What was sent and got no answer keeps its key, so that sending it again counts once.
const unanswered = new Map();
const sending = new WeakSet();

document.addEventListener("submit", (event) => {
  const form = event.target;
  // A field named "method" or "action" hides the form's property of that name.
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (sending.has(form) || (form.dataset.ask && !confirm(form.dataset.ask))) return;
  const data = new FormData(form, event.submitter), bar = $("progress", form);
  const receipt = event.submitter?.dataset.receipt ?? `✓ ${document.body.dataset.saved}`;
  const said = JSON.stringify([form.getAttribute("action"), ...data], (_, value) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value);
  if (!unanswered.has(said)) unanswered.set(said, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const request = new XMLHttpRequest();
  request.open("POST", form.getAttribute("action"));
  request.setRequestHeader("X-Console", "1");
  request.setRequestHeader("Idempotency-Key", unanswered.get(said));
  request.timeout = 180000;
  if (bar) request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { hidden: false, value: loaded / total });
  request.onloadend = () => {
    const { status } = request, to = request.getResponseHeader("X-Location");
    if (to) return location.assign(to);
    sending.delete(form);
    form.ariaBusy = null;
    if (bar) { bar.hidden = true; form.reset(); }
    if (status && status < 500) unanswered.delete(said);
    if (status === 200) return openDialog(request.responseText);
    if (status === 204) {
      form.reset();
      closeDialog();
      acknowledge(receipt);
    } else complain(request.responseText || document.body.dataset.unsent, form);
    if ([204, 409].includes(status)) redraw();
  };
  sending.add(form);
  form.ariaBusy = "true";
  complain();
  request.send(data);
});

document.addEventListener("change", ({ target }) => {
  if ("submit" in target.dataset) target.form.requestSubmit();
  if ("reveals" in target.dataset) target.form.elements.password.type = target.checked ? "text" : "password";
  if ("all" in target.dataset) {
    for (const box of target.form.elements) if (box.type === "checkbox") box.checked = target.checked;
  }
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing || dialog.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!/^[a-z]$/.test(event.key)) return;
  const rows = listedRows(), row = event.target.closest("[data-row]");
  const move = { j: 1, k: -1 }[event.key];
  const control = event.key === "u" ? $("[data-key=u]") : row && $(`[data-key=${event.key}]`, row);
  if (move) rows[Math.max(rows.indexOf(row) + move, 0)]?.focus();
  else if (!event.repeat) control?.click();
  if (move || control) event.preventDefault();
});

for (const tab of document.querySelectorAll("nav:not(.pager) > [aria-current]")) {
  tab.parentNode.scrollLeft = tab.offsetLeft - (tab.parentNode.clientWidth - tab.offsetWidth) / 2;
}
if ($("[data-print=now]")) addEventListener("load", () => print());
