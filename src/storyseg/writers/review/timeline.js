// The timeline: stories over the curve of boundary probability. Click seeks, dragging a boundary
// moves it, dragging elsewhere pans, and the wheel zooms.

const MARGIN = 16; // pixels, as are the next four
const BAR_TOP = 10;
const BAR_HEIGHT = 28;
const AXIS_HEIGHT = 18;
const GRIP = 6;
const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];

const canvas = byId("timeline");
const pen = canvas.getContext("2d");
const view = { from: 0, zoom: 1, width: 0, height: 0 };
let drag = null;
let drawing = false;

const span = () => fullExtent() / view.zoom;
const scale = () => (view.width - 2 * MARGIN) / span();
const toPixel = (x) => MARGIN + (x - view.from) * scale();
const fromPixel = (pixel) => view.from + (pixel - MARGIN) / scale();
const mostZoom = () => Math.max(1, fullExtent() / (timed ? 30 : 500));

function panTo(from) {
  view.from = clamp(from, 0, fullExtent() - span());
  byId("zoom-out").disabled = view.zoom <= 1;
  byId("zoom-in").disabled = view.zoom >= mostZoom();
  if (!drawing) requestAnimationFrame(draw);
  drawing = true;
}

const redraw = () => panTo(view.from);

function zoomBy(factor, around = clamp(playhead, view.from, view.from + span())) {
  const share = (around - view.from) / span();
  view.zoom = clamp(view.zoom * factor, 1, mostZoom());
  panTo(around - share * span());
}

function drawStories(colour) {
  const startOf = (index) => (drag?.story === index ? drag.at : stories[index].at);
  const edge = (index) => toPixel(index < stories.length ? places[startOf(index)].x : fullExtent());
  const current = storyAt(cursor);
  stories.forEach((story, index) => {
    const [left, right] = [Math.max(edge(index), -GRIP), Math.min(edge(index + 1), view.width + GRIP)];
    if (right <= left) return;
    const width = right - left - Math.min(2, (right - left) / 3);
    pen.fillStyle = colour(index === current ? story.kind : `${story.kind}-tint`);
    pen.beginPath();
    pen.roundRect(left, BAR_TOP, width, BAR_HEIGHT, Math.min(5, width / 4));
    pen.fill();
    if (width < 44) return;
    const start = Math.max(left, 0) + 7;
    const letters = [...story.title.slice(0, 200)];
    let label = letters.join("");
    while (letters.length && pen.measureText(label).width > left + width - start - 6) {
      letters.pop();
      label = `${letters.join("").trimEnd()}…`;
    }
    pen.fillStyle = colour(index === current ? "paper" : "ink");
    pen.fillText(label, start, BAR_TOP + BAR_HEIGHT / 2 + 4);
  });
}

function drawCurve(colour, floor) {
  const level = (probability) => floor - probability * (floor - BAR_TOP - BAR_HEIGHT - 10);
  const first = placeAt(fromPixel(0));
  const last = Math.min(placeAt(fromPixel(view.width)) + 1, places.length - 1);
  pen.beginPath();
  pen.moveTo(toPixel(places[first].x), floor);
  for (let at = first; at <= last; ) {
    const pixel = toPixel(places[at].x);
    let highest = probabilityAt(at++); // of the places that share a pixel
    while (at <= last && toPixel(places[at].x) < pixel + 1) highest = Math.max(highest, probabilityAt(at++));
    pen.lineTo(pixel, level(highest));
  }
  pen.lineTo(toPixel(places[last + 1]?.x ?? fullExtent()), floor);
  pen.fillStyle = colour("story-tint");
  pen.strokeStyle = colour("story");
  pen.lineJoin = "round";
  pen.fill();
  pen.stroke();
  pen.fillStyle = colour("offer");
  const dots = offers().filter((at) => at >= first && at <= last);
  const radius = clamp(view.width / dots.length / 5, 1.5, 3.5);
  for (const at of dots) {
    pen.beginPath();
    pen.arc(toPixel(places[at].x), level(probabilityAt(at)), radius, 0, 2 * Math.PI);
    pen.fill();
  }
}

function drawAxis(colour, floor) {
  const step = TICKS.find((seconds) => seconds * scale() >= 72) ?? span() / 4;
  for (let time = Math.ceil(view.from / step) * step; time <= view.from + span(); time += step) {
    pen.fillStyle = colour("line");
    pen.fillRect(Math.round(toPixel(time)), floor, 1, AXIS_HEIGHT - 3);
    pen.fillStyle = colour("faint");
    if (toPixel(time) + 52 < view.width) pen.fillText(clock(time), toPixel(time) + 5, floor + 14);
  }
}

function draw() {
  drawing = false;
  if (!view.width) return;
  const style = getComputedStyle(canvas);
  const palette = {};
  const colour = (name) => (palette[name] ??= style.getPropertyValue(`--${name}`));
  const floor = view.height - AXIS_HEIGHT;
  canvas.width = view.width * devicePixelRatio;
  canvas.height = view.height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  pen.fillStyle = colour("line");
  pen.fillRect(toPixel(0), floor, fullExtent() * scale(), 1);
  if (timed) drawAxis(colour, floor);
  if (hasCurve) drawCurve(colour, floor);
  drawStories(colour);
  const mark = toPixel(drag?.story ? places[drag.at].x : playhead);
  pen.fillStyle = colour("ink");
  pen.fillRect(mark - 0.75, 4, 1.5, floor - 4);
  pen.fillRect(mark - 3, 3, 6, 4);
}

/** The story whose start can be dragged from here, or 0. Crowded boundaries need zooming first. */
function gripAt(event) {
  if (event.offsetY > BAR_TOP + BAR_HEIGHT + GRIP) return 0;
  const reach = event.pointerType === "touch" ? 2 * GRIP : GRIP;
  const distance = (index) => Math.abs(toPixel(places[stories[index].at].x) - event.offsetX);
  const index = storyAt(placeAt(fromPixel(event.offsetX)));
  const near = [index - 1, index, index + 1, index + 2].filter((one) => stories[one] && distance(one) <= reach);
  return near.length === 1 ? near[0] : 0;
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  const story = gripAt(event);
  drag = { story: story || null, at: stories[story].at, pixel: event.offsetX, from: view.from, moved: false };
  canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("pointermove", (event) => {
  const x = fromPixel(event.offsetX);
  if (!drag) {
    canvas.style.cursor = gripAt(event) ? "ew-resize" : "pointer";
    canvas.title = `${timed ? `${clock(Math.max(x, 0))}  ` : ""}${stories[storyAt(placeAt(x))].title}`;
    return;
  }
  drag.moved ||= Math.abs(event.offsetX - drag.pixel) > 3;
  if (!drag.moved) return;
  if (drag.story) drag.at = withinReach(drag.story, nearestPlace(Math.min(x, fullExtent())));
  panTo(drag.story ? view.from : drag.from - (event.offsetX - drag.pixel) / scale());
});

/** End a drag, and return the place and the exact point that it chose, if any. */
function release(event) {
  const ended = drag;
  drag = null;
  redraw();
  if (!ended || event.type === "pointercancel" || (ended.moved && !ended.story)) return null;
  if (ended.story) {
    moveBoundary(ended.story, ended.at);
    return [ended.at];
  }
  const offered = offers().find((at) => Math.abs(toPixel(places[at].x) - event.offsetX) <= GRIP);
  if (offered && event.offsetY > BAR_TOP + BAR_HEIGHT) return [offered];
  const x = clamp(fromPixel(event.offsetX), 0, fullExtent());
  return timed ? [placeAt(x), x] : [placeAt(x)];
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) panTo(view.from + event.deltaX / scale());
  else zoomBy(2 ** (-clamp(event.deltaY, -100, 100) / 200), fromPixel(event.offsetX));
});

new ResizeObserver(() => {
  Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
  redraw();
}).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

let playheadWas = playhead;
on("edit", redraw);
on("cursor", () => {
  const inView = (x) => x >= view.from && x <= view.from + span();
  const follow = !drag && !inView(playhead) && (media.paused || media.seeking || inView(playheadWas));
  playheadWas = playhead;
  panTo(follow ? playhead - span() / 4 : view.from);
});
canvas.classList.toggle("flat", !hasCurve);
byId("legend").hidden = !hasCurve;
