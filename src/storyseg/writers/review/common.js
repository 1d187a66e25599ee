// Small helpers, and the two events that join the parts: "edit" and "cursor".

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const percent = (probability) => `${Math.round(100 * probability)}%`;
const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

const listeners = { edit: [], cursor: [] };
const on = (event, listener) => listeners[event].push(listener);
const tell = (event) => listeners[event].forEach((listener) => listener());

function element(tag, className, text = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.textContent = text;
  return made;
}

const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** The last index of a sorted list whose key is at most `value`, or 0. */
function lastUpTo(list, value, key) {
  let low = 0;
  let high = list.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (key(list[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function clock(seconds) {
  const whole = Math.floor(seconds);
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** The seconds in "1:02:03", "2:03" or "123", or NaN. */
function readClock(text) {
  if (!/^\d+(:\d+){0,2}(\.\d+)?$/.test(text.trim())) return NaN;
  return text.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/**
 * Keep one element for each story of a changing list. `fill(node, index)` runs only where a story
 * or its end has changed, so an edit costs little among thousands of stories.
 */
function mirror(template, fill) {
  const shown = new Map();
  const update = (list) => {
    const ids = new Set(list.map((story) => story.id));
    for (const [id, { node }] of shown) {
      if (ids.has(id)) continue;
      shown.delete(id);
      node.remove();
    }
    list.forEach((story, index) => {
      const old = shown.get(story.id) ?? { node: fromTemplate(template) };
      const stop = list[index + 1]?.at;
      shown.set(story.id, { node: old.node, story, index, stop });
      if (old.index !== index) old.node.querySelector(".number").textContent = index + 1;
      if (old.story === story && old.stop === stop) return;
      old.node.dataset.at = story.at;
      old.node.dataset.kind = story.kind;
      fill(old.node, index);
    });
  };
  return { update, nodeOf: (story) => shown.get(story.id).node };
}
