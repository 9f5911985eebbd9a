// What every hands-on figure is drawn with. A figure describes itself anew for each state, and `render` mends the page.
window.infotiles = {figures: {}, arithmetic: {}}

const SVG = "http://www.w3.org/2000/svg"
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]}

const listed = (children) => children.flat(Infinity).filter((child) => child || child === 0)

// An element to be. Attributes that begin with "on" are listeners. Strings among the children stay text.
const h = (tag, attributes, ...children) => ({tag, attributes: attributes ?? {}, children: listed(children)})

// Elements are reused by place, so a handle keeps the focus and the pointer while it moves.
// A change of the attribute "key" makes a new element, and one with "opaque" keeps whatever others put in it.
function render(parent, children) {
  children = listed([children])
  children.forEach((child, at) => {
    let node = parent.childNodes[at]
    const isText = typeof child !== "object"
    const fits = isText ? node?.nodeType === Node.TEXT_NODE
      : node?.localName === child.tag && node.given?.key === child.attributes.key
    if (!fits) {
      const isSvg = !isText && (child.tag === "svg" || parent.namespaceURI === SVG)
      const made = isText ? document.createTextNode("")
        : isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag)
      node ? node.replaceWith(made) : parent.append(made)
      node = made
    }
    if (isText) {
      if (node.data !== String(child)) node.data = child
    } else {
      if (!child.attributes.opaque) render(node, child.children)
      assign(node, child.attributes)
    }
  })
  while (parent.childNodes.length > children.length) parent.lastChild.remove()
}

function assign(node, attributes) {
  const before = node.given ?? {}
  node.given = attributes
  node.heard ??= new Set()
  for (const name of Object.keys({...before, ...attributes})) {
    const value = attributes[name]
    if (name.startsWith("on")) {
      if (!node.heard.has(name)) node.addEventListener(name.slice(2), (event) => node.given[name]?.(event), {passive: false})
      node.heard.add(name)
    } else if (name === "value" || name === "checked") {
      if (value !== undefined) node[name] = value
    } else if (value !== before[name] && name !== "key" && name !== "opaque") {
      value === undefined || value === null || value === false
        ? node.removeAttribute(name) : node.setAttribute(name, value === true ? "" : value)
    }
  }
}

const clamp = (value, low, high) => Math.min(high, Math.max(low, value))
const range = (count) => Array.from({length: count}, (_, at) => at)
const sum = (values) => values.reduce((total, value) => total + value, 0)

// With a real minus sign, and none before a zero.
function fixed(value, digits = 2) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞"
  const options = {minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative"}
  return value.toLocaleString("en", options).replace("-", "−")
}

function scale([low, high], [from, to]) {
  const place = (value) => from + (value - low) / (high - low) * (to - from)
  const invert = (pixel) => low + (pixel - from) / (to - from) * (high - low)
  const ticks = (count) => {
    const rough = Math.abs(high - low) / Math.max(1, count), power = 10 ** Math.floor(Math.log10(rough))
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * (1 - 1e-9))
    const [first, last] = [Math.ceil(Math.min(low, high) / step - 1e-9), Math.floor(Math.max(low, high) / step + 1e-9)]
    return range(last - first + 1).map((at) => Number(((first + at) * step).toPrecision(12)))
  }
  return Object.assign(place, {invert, ticks, domain: [low, high], range: [from, to]})
}

// The "d" of a path through points given in pixels.
const through = (points) => points.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("")

// Type grows when the page is presented, and margins must grow with it.
const typeScale = () => (document.documentElement.classList.contains("present") ? 1.3 : 1)

// A plot with axes. `marks(x, y)` gives its content from the two scales. Ticks are values, or [value, words].
function chart({width, height, x: across, y: up, xLabel, yLabel, xTicks, yTicks, title, label, margin = {}}, marks) {
  const em = 13 * typeScale()
  const {left = (yTicks?.length === 0 ? 0.6 : 3) * em + (yLabel ? 1.4 * em : 0), right = 1.2 * em} = margin
  const {top = title ? 2.1 * em : 0.8 * em, bottom = (xTicks?.length === 0 ? 0.5 : 1.7) * em + (xLabel ? 1.4 * em : 0)} = margin
  const [x, y] = [scale(across, [left, width - right]), scale(up, [height - bottom, top])]
  const named = (ticks) => ticks.map((tick) =>
    (Array.isArray(tick) ? tick : [tick, tick.toLocaleString("en", {maximumFractionDigits: 6}).replace("-", "−")]))
  return h("svg", {width, height, role: "group", "aria-label": label ?? title},
    h("g", {class: "axes"},
      h("path", {d: through([[left, top], [left, height - bottom], [width - right, height - bottom]])}),
      named(xTicks ?? x.ticks((width - left - right) / (5.5 * em))).map(([at, words]) =>
        h("text", {x: x(at), y: height - bottom + 1.3 * em, "text-anchor": "middle"}, words)),
      named(yTicks ?? y.ticks((height - top - bottom) / (3.5 * em))).map(([at, words]) =>
        h("text", {x: left - 0.4 * em, y: y(at) + 0.35 * em, "text-anchor": "end"}, words)),
      xLabel && h("text", {x: (left + width - right) / 2, y: height - 0.4 * em, "text-anchor": "middle"}, xLabel),
      yLabel && h("text", {transform: `translate(${em} ${(top + height - bottom) / 2}) rotate(-90)`, "text-anchor": "middle"}, yLabel),
      title && h("text", {class: "title", x: Math.min(left, 0.02 * width + 4), y: 1.2 * em}, title)),
    h("g", null, marks(x, y)))
}

// Attributes that let a part of an SVG be worked by mouse, touch and keyboard.
// `onPoint(x, y, isFirst)` gets the SVG's pixels while it is pressed, `onArrow(dx, dy)` gets ±1 with up positive
// (±5 with Shift), and `onPress()` gets Enter and Space. `reading` is what a screen reader says of its value.
function handle({label, reading, onPoint, onArrow, onPress, onRelease}) {
  const point = (event, isFirst) => {
    const box = event.currentTarget.closest("svg").getBoundingClientRect()
    onPoint?.(event.clientX - box.left, event.clientY - box.top, isFirst)
  }
  return {
    "data-handle": true,
    tabindex: 0,
    role: onArrow ? "application" : "button",
    "aria-label": reading === undefined ? label : `${label}: ${reading}`,
    onpointerdown(event) {
      if (event.button !== 0) return
      event.currentTarget.setPointerCapture(event.pointerId)
      onPoint ? point(event, true) : onPress?.()
    },
    onpointermove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && point(event, false),
    onpointerup: () => onRelease?.(),
    // Not every browser honours touch-action on the parts of an SVG.
    ontouchstart: (event) => onPoint && event.preventDefault(),
    onkeydown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return
      if (ARROWS[event.key] && onArrow) onArrow(...ARROWS[event.key].map((way) => way * (event.shiftKey ? 5 : 1)))
      else if (["Enter", " "].includes(event.key) && onPress) onPress()
      else return
      event.preventDefault()
    },
  }
}

const button = (label, onclick, attributes) => h("button", {type: "button", onclick, ...attributes}, label)

// A large number over its meaning. Tests find it by `name`.
const readout = (name, value, meaning, colour) => h("div", {class: "readout"},
  h("output", {"data-readout": name, style: colour && `border-color: ${colour}`}, value), h("span", null, meaning))

// Seeded, so that a link gives everyone one picture. The generator is Chris Doty-Humphrey's sfc32.
function random(seed) {
  let [a, b, c, counter] = [0, seed >>> 0, 0x9e3779b9, 1]
  const uniform = () => {
    const next = (a + b + counter++) | 0
    a = b ^ (b >>> 9)
    b = (c + (c << 3)) | 0
    c = (((c << 21) | (c >>> 11)) + next) | 0
    return ((next >>> 0) + 0.5) / 2 ** 32
  }
  range(15).forEach(uniform)
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform())
  const shuffled = (values) => values.map((value) => [uniform(), value]).sort((p, q) => p[0] - q[0]).map((pair) => pair[1])
  return {uniform, normal, shuffled}
}

// Keeps the last result, so that slow arithmetic is not repeated while something else is dragged.
function remembered(compute) {
  let key, value
  return (...given) => {
    const now = JSON.stringify(given)
    if (now !== key) [value, key] = [compute(...given), now]
    return value
  }
}

Object.assign(infotiles, {
  h, render, clamp, range, sum, fixed, scale, through, typeScale, chart, handle, button, readout, random, remembered,
})
