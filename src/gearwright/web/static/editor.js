// Sends the editor's form as it is typed in, and keeps unsaved work in this browser.
import { morph } from "./morph.js";

const form = document.getElementById("editor");
const notice = document.getElementById("notice");
const KEPT = `gearwright:${location.pathname}`;
const PAUSE = 220;
let timer, sending, wanted;
let edits = 0;
// The number of the rule that was last typed in, which is then the one to try.
let editing = "";
let unsaved = "unsaved" in form.dataset;

const byId = (id) => document.getElementById(id);
const typed = () => [...new FormData(form)].filter(([, value]) => typeof value === "string");

// A browser may refuse storage. Leaving the page asks first in any case.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
const keep = () => storage((all) => all.setItem(KEPT, JSON.stringify(typed())));

function leave(address) {
  storage((all) => all.removeItem(KEPT));
  unsaved = false;
  location.assign(address);
}

function reach(target, block) {
  for (let fold = target; (fold = fold.closest("details")); fold = fold.parentElement) fold.open = true;
  if (block) target.scrollIntoView({ block });
  const control = target.matches("details") ? target.querySelector("summary") : target;
  control.focus({ preventScroll: Boolean(block) });
}

// While someone types, only what follows from the fields is drawn again.
function follow(fresh) {
  const trying = fresh.getElementById("trying")?.value;
  for (const old of form.querySelectorAll("[data-follows]")) {
    const twin = fresh.getElementById(old.id);
    if (twin) morph(old, twin);
  }
  for (const field of byId("sheets").querySelectorAll("[id][name]")) {
    const invalid = fresh.getElementById(field.id)?.hasAttribute("aria-invalid");
    if (invalid) field.setAttribute("aria-invalid", "true");
    else field.removeAttribute("aria-invalid");
  }
  if (trying) byId("trying").value = trying;
}

function redraw(fresh) {
  const [focused, top] = [document.activeElement.id, scrollY];
  for (const fold of form.querySelectorAll("details[id]")) {
    if (fold.open) fresh.getElementById(fold.id)?.setAttribute("open", "");
  }
  form.replaceChildren(...fresh.getElementById(form.id).childNodes);
  editing = "";
  scrollTo(scrollX, top);
  const target = form.querySelector("#refusal .faults") ?? byId(byId("sheets").dataset.focus || focused);
  if (target) reach(target);
}

function download(blob, response) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = /filename="(.*)"/.exec(response.headers.get("content-disposition"))[1];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function exchange({ action, fields }) {
  const body = fields ? new FormData() : new FormData(form);
  for (const [name, value] of fields ?? []) body.append(name, value);
  body.set("do", action ?? "check");
  body.set("scripted", "yes");
  if (!action) body.set("editing", editing);
  const before = edits;
  const response = await fetch(form.getAttribute("action"), { method: "POST", body });
  if (response.redirected) return leave(response.url);
  if (response.headers.has("content-disposition")) {
    download(await response.blob(), response);
    // A campaign's rules are not saved by a download.
    if (edits === before && !byId("change")) unsaved = false;
    return;
  }
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.getElementById(form.id)) {
    throw new Error(fresh.querySelector("main p:not(.label)")?.textContent ?? "");
  }
  if (edits !== before && !fields) {
    // The answer lacks what was typed meanwhile, so ask again.
    if (!wanted?.action) wanted = { action };
    return;
  }
  if (action && action !== "roll") redraw(fresh);
  else follow(fresh);
  if (fields) byId("restored").hidden = false;
  if (unsaved) keep();
  if (form.querySelector("[data-waits]")) later(700);
}

// One request at a time. A button's request says all that typing would, so it takes its place.
async function send(request = {}) {
  clearTimeout(timer);
  // Until the rows are drawn again, a second press would name the wrong one.
  if (sending?.action || wanted?.action) return;
  wanted = request;
  if (sending) return;
  document.body.classList.add("working");
  while (wanted) {
    [sending, wanted] = [wanted, null];
    try {
      await exchange(sending);
      notice.textContent = "";
    } catch (error) {
      const reason = error instanceof TypeError ? "" : error.message;
      const kept = sending.fields ? "Reload to get your unsaved work back." : "Your work is still here.";
      notice.textContent = `${reason || "The workshop did not answer."} ${kept}`;
    }
  }
  sending = null;
  form.inert = false;
  document.body.classList.remove("working");
}

function later(pause) {
  clearTimeout(timer);
  timer = setTimeout(() => (sending?.action || wanted?.action ? later(pause) : send()), pause);
}

function changed() {
  unsaved = true;
  byId("saved")?.remove();
  keep();
}

form.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  edits += 1;
  editing = /^rule\.(\d+)/.exec(target.name)?.[1] ?? "";
  if (target.closest("#sheets")) changed();
  if ("redraws" in target.dataset) send({ action: "check" });
  else later(PAUSE);
});

form.addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.value) return;
  if (unsaved && !confirm("Replace your unsaved work with this file?")) target.value = "";
  else {
    changed();
    send({ action: "check" });
  }
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (!button || button.value === "check") {
    return send(document.activeElement.id === "campaign" ? { action: "start" } : {});
  }
  if (button.dataset.removes) {
    const fields = button.closest("[data-row]").querySelectorAll("[type=text], textarea");
    if ([...fields].some(({ value }) => value.trim()) && !confirm(button.dataset.removes)) return;
  }
  if (/^(remove|up|down) /.test(button.value)) changed();
  send({ action: button.value });
});

// A formula wraps, so it stands in a text area, but it is one line.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches(".is-formula textarea")) return;
  event.preventDefault();
  send();
});

form.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const target = link && byId(link.getAttribute("href").slice(1));
  if (!target) return;
  event.preventDefault();
  if (link.dataset.line) {
    const lines = target.value.split("\n").slice(0, link.dataset.line);
    const end = lines.join("\n").length;
    target.setSelectionRange(end - lines.at(-1).length, end);
    target.focus();
  } else reach(target, target.name ? "center" : "start");
});

// The help stays open while a formula is typed, so a click elsewhere does not close it.
document.addEventListener("keydown", ({ key }) => key === "Escape" && byId("crib").hidePopover?.());

byId("discard").addEventListener("click", () => {
  if (confirm("Discard your unsaved work?")) leave(location.pathname);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

document.documentElement.classList.add("scripted");
const kept = storage((all) => JSON.parse(all.getItem(KEPT)));
if (unsaved) {
  // This page answered an upload. A reload must not send that again over later work.
  history.replaceState(null, "", location.pathname);
}
if (kept && (!unsaved || !confirm("Replace your unsaved work from last time with this file?"))) {
  [unsaved, form.inert] = [true, true];
  send({ action: "check", fields: kept });
} else {
  if (unsaved) keep();
  if (form.querySelector("[data-waits]")) later(PAUSE);
}
