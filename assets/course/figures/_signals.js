// Drawing that the figures of signals and of classes share.
const {h, sum, through, typeScale, fixed} = infotiles

const CLASS_COLOURS = ["var(--green)", "var(--blue)", "var(--orange)"]
const em = () => 13 * typeScale()

// The heights of rows that share what is left of the stage. `wishes` are their heights on a phone, or false if hidden.
function heightsOf(wishes, height, taken) {
  const stretch = Number.isFinite(height) ? Math.max(0.5, (height - taken - 2) / sum(wishes.map(Number))) : 1
  return wishes.map((wish) => Math.floor(wish * stretch))
}

// A row of readouts or buttons, and the height to keep for it.
const strip = (kind, children) => h("div", {class: kind, style: "margin: 3px 0"}, children)
const readoutsHeight = () => 58 * typeScale()
const buttonsHeight = () => 42 * typeScale()

// The stage's true width may be a fraction less than `width`, which would push the last plot onto a new line.
const beside = (width, ...children) => h("div", {style: `display: flex; flex-wrap: wrap; width: ${width}px`}, children)
const percent = (share, digits = 0) => `${fixed(100 * share, digits)}%`
// Normal distributions never give certainty, so rounding must not claim it.
const chanceWords = (chance) => (chance < 0.005 ? "<1%" : chance >= 0.995 ? ">99%" : percent(chance))

const curve = (points, stroke, attributes) =>
  h("path", {d: through(points), fill: "none", stroke, "stroke-width": 1.6, "stroke-linejoin": "round", ...attributes})

// The whole of a chart's frame, as the attributes of a rectangle.
const frameOf = (x, y) => ({x: x.range[0], y: y.range[1], width: x.range[1] - x.range[0], height: y.range[0] - y.range[1]})

// Marks that are cut off at the frame.
function clipped(x, y, ...marks) {
  const frame = frameOf(x, y)
  return h("svg", {...frame, viewBox: Object.values(frame).join(" "), "pointer-events": "none"}, marks)
}

// Classes differ in shape too, for those who cannot tell the colours apart.
const SHAPES = ["m0 -4l4 7h-8z", "m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0", "m-2.8 -2.8h5.6v5.6h-5.6z"]
const dots = (points, kind, opacity = 0.75) =>
  h("path", {d: points.map((point) => through([point]) + SHAPES[kind]).join(""), fill: CLASS_COLOURS[kind], opacity})

// `entries` are [words, class], set out from the right end of a chart's title line.
const legend = (entries, right) => entries.map(([words, kind], at) => {
  const left = right - sum(entries.slice(at).map(([each]) => (0.55 * each.length + 1.7) * em())) + em()
  return h("g", null, dots([[left, 0.85 * em()]], kind, 1), h("text", {x: left + 0.6 * em(), y: 1.2 * em()}, words))
})

infotiles.signalParts = {
  CLASS_COLOURS, em, heightsOf, strip, readoutsHeight, buttonsHeight, beside, percent, chanceWords, curve, frameOf, clipped, dots, legend,
}
