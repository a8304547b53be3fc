export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const on = (type, handler, options) => document.addEventListener(type, handler, options);
export const announce = (type, detail) => document.dispatchEvent(new CustomEvent(type, { detail }));
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
