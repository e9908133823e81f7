// Draws the page again when the campaign changes, or when a forecast was not ready.
import { fetched, morph } from "./morph.js";

const { body } = document;
const notice = document.getElementById("notice");
let stream, drawing, again, later, typing;

async function draw() {
  if (drawing || document.querySelector("form[aria-busy]")) {
    again = true;
    if (!drawing) soon();
    return;
  }
  [drawing, again] = [true, false];
  try {
    const [response, fresh] = await fetched(location.href);
    if (response.ok) {
      if (!again && !typing) changeActor(fresh);
      morph(document.getElementById("main"), fresh.getElementById("main"));
      unfoldNeeded(fresh);
      body.dataset.version = fresh.body.dataset.version;
      notice.textContent = "";
    } else if (response.status === 429 || response.status >= 500) {
      soon();
    } else {
      notice.textContent = "This page is out of date: what it shows was renamed or removed.";
    }
  } catch {
    soon();
  }
  drawing = false;
  if (again) draw();
  else if (document.querySelector("[data-pending]")) soon();
}

// Another character has other stats to offer. The address holds all that was typed.
function changeActor(fresh) {
  const old = document.querySelector("form[data-actor]");
  const form = old && fresh.getElementById(old.id)?.cloneNode(true);
  if (!form || form.dataset.actor === old.dataset.actor) return;
  swap(old, form);
}

function swap(old, form) {
  const focused = document.activeElement.id;
  old.replaceWith(form);
  for (const { id } of old.querySelectorAll("details[open]")) {
    document.getElementById(id)?.setAttribute("open", "");
  }
  document.getElementById(focused)?.focus();
}

function unfoldNeeded(fresh) {
  for (const { id } of fresh.querySelectorAll("details[data-needed]")) {
    document.getElementById(id)?.setAttribute("open", "");
  }
}

function soon() {
  clearTimeout(later);
  later = setTimeout(draw, 700);
}

function listen() {
  stream?.close();
  // Browsers allow few connections to one server, so a hidden tab gives its own up.
  if (document.hidden) return;
  stream = new EventSource(body.dataset.events);
  stream.onopen = () => (notice.textContent = "");
  stream.onmessage = ({ data }) => {
    if (data === body.dataset.version) return;
    document.dispatchEvent(new Event("campaign-changed"));
    if ("live" in body.dataset) draw();
  };
  stream.onerror = ({ target }) => {
    const refused = target.readyState === EventSource.CLOSED;
    setTimeout(() => {
      if (target !== stream || target.readyState === EventSource.OPEN || document.hidden) return;
      notice.textContent = refused
        ? "This page no longer updates. Reload it, or ask the game master for a new link."
        : "Out of touch with the workshop. Trying again…";
    }, 1000);
  };
}

// A form marked data-follow keeps the address in step with itself, and the page follows.
function follow(form) {
  const typed = [...new FormData(form)].filter(
    ([name, value]) => !name.startsWith(":") && (value || /^by$|:(name|value)$/.test(name)),
  );
  // Left out of the address, a choice would go back to the usual one.
  for (const { dataset } of form.querySelectorAll("[data-picks]")) {
    if (!typed.some(([name]) => name === dataset.picks)) typed.push([dataset.picks, ""]);
  }
  history.replaceState(null, "", `?${new URLSearchParams(typed)}`);
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form[data-follow]");
  if (!form) return;
  if (target.dataset.sets) document.getElementById(target.dataset.sets).value = target.value;
  if (form.method === "get") form.removeAttribute("data-dirty");
  clearTimeout(typing);
  typing = setTimeout(() => {
    typing = null;
    if (form.hasAttribute("aria-busy")) return;
    follow(form);
    draw();
  }, 150);
});

// A form whose address says what it is about cannot keep what was typed there, so it is posted
// to be drawn again for another character.
document.addEventListener("change", async ({ target }) => {
  const { form } = target;
  if (target.name !== "by" || !form?.querySelector("[data-redraws]")) return;
  const typed = () => `${new URLSearchParams(new FormData(form))}&:redraw=yes`;
  let sent, fresh;
  while (sent !== typed()) {
    sent = typed();
    const options = { method: "POST", body: new URLSearchParams(sent) };
    [, fresh] = await fetched(form.getAttribute("action"), options).catch(() => []);
  }
  const twin = fresh?.getElementById(form.id);
  if (twin && !form.hasAttribute("aria-busy")) swap(form, twin);
});
document.querySelectorAll("form[data-follow][data-dirty]").forEach(follow);

document.addEventListener("visibilitychange", listen);
addEventListener("pagehide", () => stream?.close());
addEventListener("pageshow", ({ persisted }) => persisted && listen());
listen();
if (document.querySelector("[data-pending]")) soon();
