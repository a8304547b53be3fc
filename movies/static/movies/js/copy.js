// The Copy button beside a link or a key, on the site and in the admin.

import { on } from "./dom.js";

async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Browsers offer that interface only over HTTPS, which a home network seldom has.
    return document.execCommand("copy");
  }
}

on("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  target.textContent = (await copy(target.previousElementSibling)) ? "Copied" : "Copy it by hand";
  setTimeout(() => (target.textContent = "Copy"), 4000);
});
