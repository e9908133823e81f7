// Sends a form with `data-asks` as it is typed in, and draws the answer in place.
import { fetched, morph } from "./morph.js";

const form = document.querySelector("form[data-asks]");
const PAUSE = 180;
let timer, asking, wanted;

function address(button) {
  // Safari before 16.4 ignores a button that is given to FormData.
  const typed = [...new FormData(form), ...(button ? [[button.name, button.value]] : [])];
  // An empty address means the example, so one field that every form has is always sent.
  const kept = form.querySelector("[aria-required]:not([name^='lab.'])")?.name ?? typed[0]?.[0];
  // A table's new names and values are paired by their order, so the empty halves count too.
  const filled = typed.filter(([name, text], at) => {
    const other = { name: typed[at + 1], value: typed[at - 1] }[name.split(":")[1]];
    return text.trim() || other?.[1].trim() || name === kept;
  });
  return `${form.getAttribute("action")}?${new URLSearchParams(filled)}`;
}

// The names of the fields that still hold the example's value.
const examples = (where) => where.elements.example?.value.split(" ").filter(Boolean) ?? [];

function noLongerExample(name) {
  const left = examples(form).filter((other) => other !== name);
  if (form.elements.example) form.elements.example.value = left.join(" ");
}

function show(fresh) {
  const kept = examples(fresh.getElementById(form.id));
  for (const name of examples(form).filter((name) => !kept.includes(name))) {
    form.elements[name].value = fresh.getElementById(form.id).elements[name].value;
    noLongerExample(name);
  }
  for (const old of document.querySelectorAll("[data-follows], form[data-asks] .about[id]")) {
    const twin = fresh.getElementById(old.id);
    if (twin) morph(old, twin);
  }
  for (const field of form.querySelectorAll("[id][name]")) {
    const invalid = fresh.getElementById(field.id)?.hasAttribute("aria-invalid");
    if (invalid) field.setAttribute("aria-invalid", "true");
    else field.removeAttribute("aria-invalid");
  }
}

function bringIntoView() {
  const answer = document.getElementById("answer");
  const { top } = answer.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) answer.scrollIntoView();
  // The link that was followed may be gone.
  if (document.activeElement === document.body) answer.focus({ preventScroll: true });
}

// One question at a time: the server would go on working at one that was given up.
async function ask(where = address(), moved = false) {
  clearTimeout(timer);
  wanted = { where, moved };
  if (asking) return;
  asking = true;
  document.body.classList.add("working");
  const notice = document.getElementById("notice");
  while (wanted) {
    const { where, moved } = wanted;
    wanted = null;
    try {
      const [response, fresh] = await fetched(where);
      if (wanted) continue;
      if (!fresh.getElementById(form.id)) throw new Error(response.statusText);
      show(fresh);
      history.replaceState(null, "", response.url);
      notice.textContent = "";
      if (moved) bringIntoView();
    } catch {
      notice.textContent = "The workshop did not answer, so these figures are out of date.";
    }
  }
  asking = false;
  document.body.classList.remove("working");
}

if (form) {
  document.documentElement.classList.add("scripted");
  form.addEventListener("input", ({ target }) => {
    noLongerExample(target.name);
    clearTimeout(timer);
    timer = setTimeout(() => ask(), PAUSE);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const named = event.submitter?.name ? event.submitter : undefined;
    ask(address(named), Boolean(named));
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-asks]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    ask(link.href, true);
  });
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-step]");
    if (!button) return;
    const field = button.parentElement.querySelector("input");
    field.value ||= field.placeholder;
    if (button.dataset.step === "up") field.stepUp();
    else field.stepDown();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // What is saved is what was typed, even if the answer has not caught up.
  document.addEventListener(
    "submit",
    (event) => {
      if (!event.target.matches("[data-saves]")) return;
      const query = new URL(address(), location.href).search;
      const action = new URL(event.target.getAttribute("action"), location.href);
      event.target.setAttribute("action", action.pathname + query);
    },
    true,
  );
}
