// Small comforts for forms and menus. Every page also works without them.

document.addEventListener("input", ({ target }) => {
  target.form?.setAttribute("data-dirty", "");
  // A table always ends with an empty row.
  const row = target.closest("[data-more]");
  if (row && target.value) {
    const next = row.cloneNode(true);
    for (const input of next.querySelectorAll("input, select")) input.value = "";
    row.removeAttribute("data-more");
    row.after(next);
  }
  const picks = target.closest("[data-picks]");
  if (!picks || target.matches(".other")) return;
  // What is chosen takes the place of a typed name, and of the figures that it gives.
  const other = picks.querySelector(".instead");
  if (other && target.value) other.value = "";
  for (const fold of target.form.querySelectorAll(`[data-unless="${picks.dataset.picks}"]`)) {
    const filled = [...fold.querySelectorAll("[type=text], :checked")].some(({ value }) => value);
    fold.open = !target.value || filled;
  }
});

const release = () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
};

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  const question = event.submitter?.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) {
    event.preventDefault();
    return;
  }
  form.setAttribute("aria-busy", "true");
  // A download leaves the page where it is.
  setTimeout(release, 3000);
});
addEventListener("pageshow", ({ persisted }) => {
  release();
  // Whoever goes back to a form and sends it means a new roll, not the last one again.
  if (persisted) for (const id of document.getElementsByName(":request")) id.value += "+";
});

// <button type="button" data-copy="ID"> copies that element's text.
async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
  } else {
    // A page on the local network has no clipboard object.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    document.execCommand("copy");
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  if (!target.closest(".menu")) document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector(".menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

(document.querySelector("[aria-invalid]") ?? document.querySelector(".faults"))?.focus();
