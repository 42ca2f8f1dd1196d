// Filters the list and opens chains. All markup comes ready and escaped from the Python side.
"use strict";

const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const rows = [...document.querySelectorAll("#rows > li")];
const rowsAtOnce = Number(byId("rows")?.dataset.atOnce);
const unpacked = new Map();

// Chains are numbered from 1, and `opened` is 0 while the list is shown.
let matches = rows.map((_, index) => index + 1);
let limit = rowsAtOnce;
let opened = 0;
let searchTexts;

function unpack(script) {
  if (!unpacked.has(script)) {
    const letters = atob(script.textContent);
    const bytes = new Uint8Array(letters.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(script, new Response(stream).json());
  }
  return unpacked.get(script);
}

// The list

function loadSearchTexts() {
  searchTexts ??= unpack(byId("texts")).then((texts) => texts.map((text) => text.toLowerCase()));
  return searchTexts;
}

async function filter() {
  const query = form.elements.search.value;
  const words = [...query.toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)].map((found) => found[1] ?? found[0]);
  const texts = words.length ? await loadSearchTexts() : [];
  if (query !== form.elements.search.value) return;
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  const fits = (number) =>
    chosen.every(({ name, value }) => rows[number - 1].dataset[name]?.split(" ").includes(value)) &&
    words.every((word) => texts[number - 1].includes(word));
  matches = rows.map((_, index) => index + 1).filter(fits);
  limit = rowsAtOnce;
  for (const bar of document.querySelectorAll(".overview button")) {
    bar.ariaPressed = form.elements[bar.name].value === bar.value;
  }
  const isFiltered = chosen.length + words.length > 0;
  byId("count").textContent = `${isFiltered ? `${figure(matches.length)} of ` : ""}${figure(rows.length)} chains`;
  byId("clear").hidden = !isFiltered;
  showRows();
}

function figure(count) {
  return count.toLocaleString("en");
}

function showRows() {
  const shown = new Set(matches.slice(0, limit));
  rows.forEach((row, index) => row.toggleAttribute("hidden", !shown.has(index + 1)));
  byId("nothing").hidden = matches.length > 0;
  byId("more").hidden = matches.length <= limit;
}

function focusRow(number) {
  if (!matches.includes(number)) return;
  limit = Math.max(limit, Math.ceil((matches.indexOf(number) + 1) / rowsAtOnce) * rowsAtOnce);
  showRows();
  rows[number - 1].firstChild.focus();
}

// A chain

async function articleOf(number) {
  if (!byId(`chain-${number}`)) {
    const pack = [...document.querySelectorAll("script[data-first]")].findLast((each) => each.dataset.first <= number);
    const markup = (await unpack(pack))[number - pack.dataset.first];
    if (!byId(`chain-${number}`)) byId("chains").insertAdjacentHTML("beforeend", markup);
  }
  return byId(`chain-${number}`);
}

async function followAddress() {
  const address = location.hash;
  const named = Number(address.match(/^#chain-(\d+)/)?.[1]);
  const number = named <= rows.length ? named : 0;
  const article = number ? await articleOf(number) : null;
  if (address !== location.hash) return;
  const before = opened;
  opened = number;
  byId(`chain-${before}`)?.classList.remove("opened");
  article?.classList.add("opened");
  byId("run").hidden = Boolean(article);
  byId("pager").hidden = !article;
  if (!article) return focusRow(before);
  const place = matches.indexOf(number) + 1;
  byId("position").textContent = place ? `${figure(place)} of ${figure(matches.length)}` : "";
  byId("previous").disabled = !neighbour(number, -1);
  byId("next").disabled = !neighbour(number, 1);
  const part = byId(address.slice(1));
  if (part && part !== article) return part.scrollIntoView();
  article.querySelector("h2").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function neighbour(number, direction) {
  return direction > 0 ? matches.find((each) => each > number) : matches.findLast((each) => each < number);
}

function move(direction) {
  const number = neighbour(opened || rows.indexOf(document.activeElement.closest("li")) + 1, direction);
  if (number && opened) location.hash = `chain-${number}`;
  else focusRow(number);
}

// The controls

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inList = event.target.closest("#rows");
  if (event.target === form.elements.search && ["Enter", "ArrowDown"].includes(event.key)) focusRow(matches[0]);
  else if (event.target.closest("form")) return;
  else if (event.key === "j" || (inList && event.key === "ArrowDown")) move(1);
  else if (event.key === "k" || (inList && event.key === "ArrowUp")) move(-1);
  else if (event.key === "Escape" && opened) location.hash = "";
  else if (event.key === "/") startSearch();
  else return;
  event.preventDefault();
}

async function startSearch() {
  if (opened) {
    history.pushState(null, "", "#");
    await followAddress();
  }
  form.elements.search.select();
  form.elements.search.focus();
}

byId("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
});

if (form) {
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.search.addEventListener("focus", loadSearchTexts);
  for (const bar of document.querySelectorAll(".overview button")) {
    bar.addEventListener("click", () => {
      const select = form.elements[bar.name];
      select.value = select.value === bar.value ? "" : bar.value;
      filter();
      byId("count").scrollIntoView({ block: "nearest" });
    });
  }
  byId("clear").addEventListener("click", () => {
    form.reset();
    filter();
    form.elements.search.focus();
  });
  byId("more").addEventListener("click", () => focusRow(matches[limit]));
  byId("previous").addEventListener("click", () => move(-1));
  byId("next").addEventListener("click", () => move(1));
  document.addEventListener("keydown", pressKey);
  addEventListener("hashchange", followAddress);
  // A browser may have filled the form in again after a reload.
  addEventListener("pageshow", () => filter().then(followAddress));
}
