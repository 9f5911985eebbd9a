// What the figures of dragged probabilities share.
const {h, clamp, fixed, handle, button, typeScale} = infotiles
const GAP = 16, READOUTS_HEIGHT = 62, BUTTONS_HEIGHT = 44, SMALLEST_HEIGHT = 380
const PAIR = {p: "var(--blue)", q: "var(--vermilion)"}

const inUnit = (nats, unit) => (unit === "bits" ? nats / Math.LN2 : nats)
const amount = (nats, unit) => `${fixed(inUnit(nats, unit))} ${unit}`
// Eighths and sixteenths need a third place.
const probability = (p) => fixed(p, Math.abs(p * 100 - Math.round(p * 100)) > 0.01 ? 3 : 2)

// Masses that do not fit the number of outcomes give way to the `usual` ones.
function sharesIn(text, usual) {
  const masses = text.split(",").map(Number)
  return infotiles.arithmetic.distributions.normalised(masses.length === usual.length ? masses : usual)
}

const massesText = (masses) => masses.map((mass) => Number(mass.toFixed(6))).join(",")

function presetButtons(presets, shares, set) {
  const isShown = (masses) => sharesIn("", masses).every((share, at) => Math.abs(share - shares[at]) < 1e-5)
  return Object.entries(presets).map(([name, masses]) =>
    button(name, () => set({masses: massesText(masses)}), {"aria-pressed": String(isShown(masses))}))
}

// Readouts over rows of pictures, over buttons. Each picture is {draw(width, height), narrowHeight, weight?},
// and a row is as tall as the weight of its first picture says.
function arranged({width, height, isNarrow}, {readouts = [], rows, buttons = []}) {
  [readouts, rows] = [readouts.filter(Boolean), rows.map((row) => row.filter(Boolean)).filter((row) => row.length)]
  const taken = (readouts.length ? READOUTS_HEIGHT : 0) + (buttons.length ? BUTTONS_HEIGHT : 0)
  const room = Math.max(SMALLEST_HEIGHT, height - taken * typeScale() - 2)
  const weight = (row) => row[0].weight ?? 1, whole = infotiles.sum(rows.map(weight))
  const drawn = (row) => h("div", {style: `display: flex; gap: ${GAP}px`}, row.map(({draw}) =>
    draw(Math.floor((width - GAP * (row.length - 1)) / row.length), Math.floor(room * weight(row) / whole))))
  const pictures = isNarrow ? rows.flat().map(({draw, narrowHeight}) => draw(width, narrowHeight * typeScale())) : rows.map(drawn)
  const numbers = readouts.length > 0 && h("div", {class: "readouts", style: "margin-bottom: 8px"}, readouts)
  const choices = buttons.length > 0 && h("div", {class: "row", style: "margin: 3px"}, buttons)
  // On a phone, all that answers a finger stays close to the picture that it drags.
  return isNarrow ? [choices, pictures[0], numbers, pictures.slice(1)] : [numbers, pictures, choices]
}

const caption = (x, y, words, attributes) => h("text", {x, y, "text-anchor": "middle", ...attributes}, words)
// Keeps words legible where lines cross them.
const HALO = {stroke: "var(--paper)", "stroke-width": 4, "paint-order": "stroke", "stroke-linejoin": "round"}

// A circle that sets the mean of P or Q, and a diamond that sets its spread. P's diamond is on its left and Q's on
// its right, and P's circle is the larger, so that neither hides the other's. The diamond stands `reach` spreads out.
function grips({state, set, constants, scratch}, name, reach, x, heightAt) {
  const letter = name.toUpperCase(), side = name === "p" ? -1 : 1
  const [mean, spread] = [state[`${name}_mean`], state[`${name}_spread`]]
  const grip = (what, at, valueAt, way, shape) => {
    const key = `${name}_${what}`, {low, high, step} = constants[what]
    const put = (value) => set({[key]: Number(clamp(Math.round(value / step) * step, low, high).toFixed(2))})
    return h("g", {transform: `translate(${x(at)} ${heightAt(at)})`, style: "cursor: ew-resize", ...handle({
      label: `${letter}'s ${what}`,
      reading: fixed(state[key]),
      onPoint(pixel, _, isFirst) {
        // A finger seldom lands on the centre, and the grip must not jump to it.
        if (isFirst) scratch.offset = pixel - x(at)
        else put(valueAt(x.invert(pixel - scratch.offset)))
      },
      onArrow: (dx, dy) => put(state[key] + (way * dx + dy) * step),
    })}, h("circle", {r: 17, fill: "transparent"}), shape)
  }
  const look = {fill: PAIR[name], stroke: "var(--paper)", "stroke-width": 1.5}
  return [
    grip("spread", mean + side * reach * spread, (value) => side * (value - mean) / reach, side,
      h("path", {d: "M-9 0L0 -9L9 0L0 9Z", ...look})),
    grip("mean", mean, (value) => value, 1, [
      h("circle", {r: name === "p" ? 14 : 11, ...look}),
      caption(0, 0, letter, {dy: "0.35em", fill: "var(--paper)", "font-weight": 700}),
    ]),
  ]
}

const lawOf = (state, name) => ({mean: state[`${name}_mean`], spread: state[`${name}_spread`]})

infotiles.distributionParts = {
  inUnit, amount, probability, sharesIn, massesText, presetButtons, arranged, caption, grips, lawOf, HALO, PAIR,
}
