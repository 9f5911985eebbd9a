// The front page's tree of bands, which is pruned again and again.
const {h, render, chart, through, range, button} = infotiles
const COLOURS = ["blue", "orange", "green", "vermilion", "sky", "purple"]
const QUICK_MS = 130, SLOW_MS = 520, FEW_BANDS = 14, REST_MS = 1400
const element = page.byId("pruning"), {top, depth, spectra, trees} = page.pictures.pruning
let isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches, timer
let at = trees.findIndex(({leaves}) => leaves.length <= (isPlaying ? 2 * FEW_BANDS : FEW_BANDS))

const centre = (level, place) => (place + 0.5) * top / 2 ** level

function tree(leaves, width) {
  const kept = new Set(leaves.flatMap(([level, place]) => range(level).map((up) => `${level - up} ${place >> up}`)))
  return chart({width, height: 150, x: [0, top], y: [depth + 0.3, -0.3], xTicks: [], yTicks: [], margin: {left: 8, right: 18, top: 2, bottom: 0},
    label: "A tree whose leaves are bands of frequency"}, (x, y) => [
    range(depth).flatMap((above) => range(2 ** (above + 1)).map((place) => h("path", {
      d: through([[x(centre(above, place >> 1)), y(above)], [x(centre(above + 1, place)), y(above + 1)]]),
      stroke: "var(--blue)", "stroke-width": 2, style: `opacity: ${kept.has(`${above + 1} ${place}`) ? 1 : 0.14}; transition: opacity 0.3s`}))),
    leaves.map(([level, place]) => h("circle", {cx: x(centre(level, place)), cy: y(level), r: 3.5, fill: "var(--ink)"}))])
}

function bands(leaves, width) {
  const levels = spectra.flat(), [low, high] = [Math.min(...levels) - 1, Math.max(...levels) + 1]
  return chart({width, height: 160, x: [0, top], y: [low, high], yTicks: [], xLabel: "Frequency (Hz)", margin: {left: 8, right: 18, top: 2},
    label: "The spectra of six vowels, under the tree's bands"}, (x, y) => [
    leaves.map(([level, place], index) => h("rect", {x: x(place * top / 2 ** level), width: x(top / 2 ** level) - x(0), y: y(high),
      height: y(low) - y(high), fill: "var(--grey)", "fill-opacity": index % 2 ? 0.04 : 0.2})),
    h("g", {key: "spectra"}, spectra.map((curve, index) => h("path", {fill: "none", stroke: `var(--${COLOURS[index]})`, "stroke-width": 1.8,
      d: through(curve.map((level, place) => [x(centre(depth, place)), y(level)]))})))])
}

function draw() {
  const {leaves} = trees[at], width = element.clientWidth
  render(element, [tree(leaves, width), bands(leaves, width), h("figcaption", null,
    h("span", null, "The spectra of six synthetic vowels, and the bands that tell them apart. As each band costs more, the tree keeps ",
      h("b", {"data-readout": "bands"}, leaves.length), "."),
    button(isPlaying ? "Pause" : "Play", () => { isPlaying = !isPlaying; schedule(); draw() }))])
}

function schedule() {
  clearTimeout(timer)
  if (!isPlaying) return
  const wait = at === trees.length - 1 ? REST_MS : trees[at].leaves.length > FEW_BANDS ? QUICK_MS : SLOW_MS
  timer = setTimeout(() => { at = (at + 1) % trees.length; draw(); schedule() }, wait)
}

if (element) {
  draw()
  schedule()
  addEventListener("resize", draw)
}
