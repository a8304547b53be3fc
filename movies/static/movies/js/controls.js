// Showing a film's stored rating and marks on its controls, wherever the film appears.

import { all, one } from "./dom.js";

function press(button, pressed) {
  button.name = pressed ? "remove" : "add";
  button.setAttribute("aria-pressed", pressed);
}

function showStars(form, stars, stillChoosing) {
  const chosen = one(":checked", form);
  if (!stars && document.activeElement === one(".clear", form)) one("[name=stars]", form).focus();
  // The stored value is the form's default, so that a failed change only has to reset the form.
  for (const input of all("[name=stars]", form)) {
    input.defaultChecked = input.checked = Number(input.value) === stars;
  }
  if (stillChoosing && chosen) chosen.checked = true;
}

// `state` comes with a receipt. With `stillChoosing`, newer stars are on their way to the server.
export function showState(state, stillChoosing = false) {
  const find = (selector) => all(`[data-film="${state.film}"] ${selector}`);
  if (state.collection) {
    for (const button of find(`[data-collection="${state.collection}"] button`)) press(button, state.on);
    return;
  }
  for (const form of find(".rate")) showStars(form, state.stars, stillChoosing);
  for (const button of find(".marks button")) press(button, state.marks.includes(button.value));
  for (const tile of find(".pick button")) {
    press(tile, state.favourite);
    one(".given", tile).textContent = state.label;
  }
}

export function showStoredStars(film) {
  for (const form of all(`[data-film="${film}"] .rate`)) form.reset();
}
