// A box and its content share a data-key within their page: "3" for a block, "3.row.col" for one of its cells.

const sections = [...document.querySelectorAll("section")];
const blocks = [...document.querySelectorAll(".block")];
const ticks = document.querySelectorAll("nav a");
const pageField = document.getElementById("page");
const zoom = document.getElementById("zoom");
let current = 0;
let lit = [];
let pointer = "";

function twins(element) {
  const key = element.dataset.key;
  return [...element.closest("section").querySelectorAll(`[data-key="${key}"], [data-key="${key.split(".")[0]}"]`)];
}

// Lights a block or a cell on both sides, and brings it into view on the other one.
function light(element) {
  for (const old of lit) old.classList.remove("lit");
  lit = element ? twins(element) : [];
  for (const twin of lit) twin.classList.add("lit");
  const other = lit.find((twin) => twin !== element && twin.dataset.key === element.dataset.key);
  if (other) reveal(other);
}

// Scrolls one side alone: scrollIntoView would also move the other from under the pointer.
function reveal(element) {
  const side = element.closest(".scroller, .frame");
  const [inner, outer] = [element.getBoundingClientRect(), side.getBoundingClientRect()];
  const top = Math.max(outer.top, document.querySelector("header").offsetHeight);
  side.scrollBy(
    shift(inner.left - outer.left, inner.right - outer.right),
    shift(inner.top - top, inner.bottom - Math.min(outer.bottom, innerHeight)),
  );
}

// The least scrolling that shows something whose ends are this far past those of the view, or else its start.
function shift(start, end) {
  const margin = 16; // For its number.
  return Math.min(start - margin, Math.max(0, end + margin));
}

// Moves a picture that is larger than its frame, so that the pointer reaches all of it.
function pan(frame, { clientX, clientY }) {
  const { left, top, width, height } = frame.getBoundingClientRect();
  frame.scrollTo(
    ((clientX - left) / width) * (frame.scrollWidth - frame.clientWidth),
    ((clientY - top) / height) * (frame.scrollHeight - frame.clientHeight),
  );
}

// Where a number may move to, in pixels across and down, the nearest first.
const STEPS = Array.from({ length: 25 }, (_, index) => 6.5 * (index - 12));
const MOVES = STEPS.flatMap((x) => STEPS.map((y) => [x, y])).sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

// Numbers keep their size as a picture shrinks, so each one moves to the nearest place where it hides no other.
function spreadNumbers(picture) {
  const numbers = [...picture.querySelectorAll(".number")].sort((a, b) => a.textContent - b.textContent);
  for (const number of numbers) number.style.translate = "";
  const edge = picture.getBoundingClientRect();
  const placed = [];
  const isFree = (left, top, right, bottom) =>
    left >= edge.left && right <= edge.right && top >= edge.top && bottom <= edge.bottom &&
    !placed.some((other) => left < other[2] && right > other[0] && top < other[3] && bottom > other[1]);
  numbers.map((number) => number.getBoundingClientRect()).forEach(({ left, top, right, bottom }, index) => {
    const [x, y] = MOVES.find(([x, y]) => isFree(left + x, top + y, right + x, bottom + y)) ?? [0, 0];
    placed.push([left + x, top + y, right + x, bottom + y]);
    if (x || y) numbers[index].style.translate = `${x}px ${y}px`;
  });
}

function setCurrent(index) {
  if (index !== current) history.replaceState(null, "", `#${sections[index].id}`); // For a reload.
  ticks[current].removeAttribute("aria-current");
  current = index;
  ticks[current].setAttribute("aria-current", "page");
  if (document.activeElement !== pageField) pageField.value = sections[current].dataset.number;
}

function showPage(index) {
  if (!sections[index]) return;
  sections[index].focus({ preventScroll: true });
  sections[index].scrollIntoView();
  setCurrent(index);
}

function showTypedPage() {
  const typed = sections.findLastIndex((section) => section.dataset.number <= pageField.valueAsNumber);
  showPage(pageField.value ? Math.max(0, typed) : current);
}

function showPageOfAddress() {
  showPage(sections.findIndex((section) => `#${section.id}` === location.hash));
}

function stepBlock(step) {
  const section = sections[current];
  const focused = document.activeElement.closest(".block");
  const block = section.contains(focused)
    ? blocks[blocks.indexOf(focused) + step]
    : blocks.find((later) => section.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (!block) return;
  showPage(sections.indexOf(block.closest("section")));
  block.focus({ preventScroll: true });
  reveal(block);
}

const KEYS = {
  j: () => stepBlock(1),
  k: () => stepBlock(-1),
  n: () => showPage(current + 1),
  p: () => showPage(current - 1),
  g: () => pageField.select(),
  b: () => document.getElementById("show-boxes").click(),
  s: () => document.getElementById("show-scores").click(),
  z: () => zoom.click(),
};

if (sections.length) {
  history.scrollRestoration = "manual";
  setCurrent(0);
  showPageOfAddress();
  addEventListener("hashchange", showPageOfAddress);
  const resizes = new ResizeObserver((entries) => entries.forEach((entry) => spreadNumbers(entry.target)));
  for (const picture of document.querySelectorAll(".picture")) resizes.observe(picture);

  document.addEventListener("keydown", (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey || event.target === pageField) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  document.addEventListener("pointermove", (event) => {
    // A finger scrolls instead. Scrolling under a resting pointer must not take the light from the keyboard.
    if (event.pointerType === "touch" || pointer === (pointer = `${event.clientX},${event.clientY}`)) return;
    const frame = event.target.closest(".frame");
    if (frame) pan(frame, event);
    light(document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-key]"));
  });
  document.addEventListener("focusin", (event) => light(event.target.closest("[data-key]")));
  document.addEventListener("click", (event) => {
    const element = event.target.closest("[data-key]");
    if (!element) return;
    const frame = element.closest(".frame");
    if (frame) {
      const { scrollLeft, scrollTop } = frame;
      twins(element).find((twin) => twin.matches(".block")).focus({ preventScroll: true });
      frame.scrollTo(scrollLeft, scrollTop);
    }
    // In a narrow window one side is above the other, which may be out of sight.
    const section = element.closest("section");
    if (getComputedStyle(section).flexDirection === "column") section.scrollIntoView();
    light(element);
  });
  document.addEventListener("scroll", () => {
    // The page a third of the way down is the current one, unless the current one is wholly in view.
    const { top, bottom } = sections[current].getBoundingClientRect();
    if (top >= 0 && bottom <= innerHeight) return;
    setCurrent(Math.max(0, sections.findLastIndex((section) => section.getBoundingClientRect().top <= innerHeight / 3)));
  });
  pageField.addEventListener("change", showTypedPage);
  pageField.addEventListener("keydown", (event) => {
    if (event.key === "Enter") showTypedPage();
    if (event.key !== "Escape") return;
    pageField.value = sections[current].dataset.number;
    sections[current].focus({ preventScroll: true });
  });
  zoom.addEventListener("change", () => {
    sections[current].scrollIntoView();
    for (const twin of lit) reveal(twin);
  });
}
