// Drawing for the figures that estimate from points.
const {h, chart, clamp, fixed, button, typeScale} = infotiles
const COLOURS = {more: "var(--orange)", fewer: "var(--blue)", column: "var(--green)", row: "var(--purple)"}
const GAP = 22

const signColour = (value) => (value < 0 ? COLOURS.fewer : COLOURS.more)
const bits = (value, digits = 2) => `${fixed(value, digits)} bits`
const stack = (gap, ...parts) => h("div", {style: `display: flex; flex-direction: column; gap: ${gap}px`}, parts)
const readouts = (...parts) => h("div", {class: "readouts"}, parts)
const caption = (...words) => h("p", {class: "small", style: "margin: 0"}, words)
const tinted = (colour, words) => h("span", {style: `border-bottom: 3px solid ${colour}`}, words)

// A line of arithmetic with its numbers filled in, under the same line in words.
const working = (words, ...numbers) => h("div", null, caption(words),
  h("div", {style: "font-size: 1.1rem; font-variant-numeric: tabular-nums"}, numbers))
const result = (name, words) => h("output", {"data-readout": name, style: "font-weight: 600; white-space: nowrap"}, words)

const swatches = (...entries) => h("div", {class: "row small"}, entries.map(([colour, words]) =>
  h("span", null, h("span", {style: `color: ${colour}`}, "■ "), words)))

const newSample = (state, set, label = "New sample") => button(label, () => set({seed: (state.seed + 1) % 1e6}))

// A square picture with its buttons, and notes beside it or, on a phone, under it. Both are functions of their width.
function layout({width, height, isNarrow}, picture, buttons, notes) {
  const room = isNarrow ? 0 : Math.min(340 * typeScale(), 0.58 * width)
  const side = Math.max(160, Math.floor(Math.min(notes ? width - room - GAP * !isNarrow : width, height - 48 * typeScale())))
  const notesWidth = isNarrow || !picture ? Math.min(width, 560) : Math.min(width - side - GAP, 420 * typeScale())
  return h("div", {style: `display: flex; flex-direction: ${isNarrow ? "column" : "row"}; justify-content: center; gap: 10px ${GAP}px`},
    picture && h("div", {style: `width: ${side}px`}, stack(6, picture(side), h("div", {class: "row"}, buttons))),
    notes && h("div", {style: `width: ${notesWidth}px; align-self: center`}, stack(14, notes(notesWidth))))
}

// A chart whose two axes have one scale.
function square(side, options, marks) {
  const edge = (options.xTicks?.length === 0 ? 1.9 : 3.6) * 13 * typeScale(), top = options.title ? 26 * typeScale() : 10
  return chart({width: side, height: side, margin: {left: edge, bottom: edge, top, right: top}, ...options}, marks)
}

const within = (axis, value) => axis(clamp(value, ...axis.domain))

// One path, so that thousands of points stay quick. Those beyond the axes are drawn on the edge.
function dots(points, x, y, {size, colour = "var(--ink)", opacity = 0.7, keep = () => true}) {
  const d = points.x.map((value, at) =>
    (keep(at) ? `M${within(x, value).toFixed(1)} ${within(y, points.y[at]).toFixed(1)}h.01` : "")).join("")
  return h("path", {d, stroke: colour, "stroke-width": size, "stroke-linecap": "round", opacity, fill: "none"})
}

function box({left = -Infinity, right = Infinity, bottom = -Infinity, top = Infinity}, x, y, attributes) {
  const [from, to] = [within(x, left), within(y, top)]
  return h("rect", {x: from, y: to, width: within(x, right) - from, height: within(y, bottom) - to, ...attributes})
}

// The shade tells how far a cell's count is from its expected count.
const cellBoxes = (cells, x, y, isShaded) => h("g", {stroke: "var(--line)"}, cells.map((cell) => box(cell, x, y, {
  fill: signColour(cell.term),
  "fill-opacity": isShaded ? Math.min(0.42, 0.17 * Math.abs(Math.log2(cell.count / cell.expected))).toFixed(3) : 0,
})))

const cellKey = () => swatches([COLOURS.more, "more points than expected"], [COLOURS.fewer, "fewer"])

const strips = ({left, right, bottom, top}, x, y) => h("g", {"fill-opacity": 0.22},
  box({left, right}, x, y, {fill: COLOURS.column}), box({bottom, top}, x, y, {fill: COLOURS.row}))

const outline = (edges, x, y, weight = 2.5) => box(edges, x, y, {fill: "none", stroke: "var(--ink)", "stroke-width": weight})

// A clear sheet over the plot, which takes the pointer and the keys.
const sheet = (x, y, attributes) => box({}, x, y, {fill: "transparent", ...attributes})

const truthLine = (value, x, y) =>
  h("line", {x1: x.range[0], x2: x.range[1], y1: y(value), y2: y(value), stroke: "var(--ink)", "stroke-dasharray": "5 4"})

infotiles.points = {
  COLOURS, signColour, bits, stack, readouts, tinted, working, result, swatches, newSample, layout, square, dots,
  box, cellBoxes, cellKey, strips, outline, sheet, truthLine,
}
