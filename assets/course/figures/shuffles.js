// A sample's estimate among those of its shuffles, and many samples' intervals against the true value.
const {h, chart, button, readout, range, fixed, through, typeScale, remembered} = infotiles
const {bits, stack, readouts, newSample, square, dots, box, cellBoxes, truthLine} = infotiles.points
const {cells: {cut, total}, neighbours: {boxes, estimate}} = infotiles.arithmetic
const {normalPair, normalBits, normalEstimate, standardised, shuffled, reaches, permutationTest} = infotiles.arithmetic.samples
const [COLUMNS, NEIGHBOURS, BINS, MOST_SHUFFLES] = [4, 3, 40, 999]
const DOMAIN = [-3.5, 3.5]
const [OWN, CHANCE, MISS] = ["var(--orange)", "var(--grey)", "var(--vermilion)"]

const ESTIMATORS = {
  gaussian: normalEstimate,
  knn: (points) => estimate(boxes(standardised(points), NEIGHBOURS), NEIGHBOURS),
}

// The first so many results of `compute`, each worked out once.
function growing(compute) {
  const known = []
  return (count) => range(count).map((at) => known[at] ??= compute(at))
}

const trialOf = remembered((n, r, seed, method) => {
  const points = normalPair(n, r, seed)
  return {
    points,
    observed: total(cut(points, COLUMNS)),
    shuffles: growing((at) => total(cut(shuffled(points, seed, at + 1), COLUMNS))),
    intervals: growing((at) => ESTIMATORS[method](normalPair(n, r, seed, at))),
  }
})

const scatter = (points, title, colour, side) =>
  square(side, {x: DOMAIN, y: DOMAIN, xTicks: [], yTicks: [], xLabel: "x", yLabel: "y", title}, (x, y) =>
    points && [cellBoxes(cut(points, COLUMNS), x, y, false), dots(points, x, y, {size: side > 200 ? 5 : 3.5, colour, opacity: 0.9})])

function histogram(observed, values, width, height) {
  const end = 1.15 * Math.max(observed, ...values, 0.01), step = end / BINS
  // The sample's value is an edge, so that no bar lies on both sides of it.
  const binOf = (value) => (reaches(value, observed) ? Math.max(0, Math.floor((value - observed) / step)) : Math.floor((value - observed) / step))
  const counts = new Map()
  values.map(binOf).forEach((bin) => counts.set(bin, (counts.get(bin) ?? 0) + 1))
  const options = {
    width, height, x: [0, end], y: [0, 1.15 * Math.max(12, ...counts.values())],
    xLabel: `Estimate from ${COLUMNS ** 2} cells (bits)`, yLabel: "Shuffles", label: "The estimates of the shuffles",
  }
  return chart(options, (x, y) => [
    box({left: observed}, x, y, {fill: OWN, "fill-opacity": 0.12}),
    h("g", {fill: CHANCE, stroke: "var(--paper)"}, [...counts].map(([bin, top]) =>
      box({left: observed + bin * step, right: observed + (bin + 1) * step, top}, x, y))),
    h("path", {d: through(y.range.map((level) => [x(observed), level])), stroke: OWN, "stroke-width": 3}),
    h("text", observed > end / 2 ? {x: x(observed) - 6, y: y.range[1] + 14, "text-anchor": "end"} : {x: x(observed) + 6, y: y.range[1] + 14},
      "The sample"),
  ])
}

function testPart({state, set, shows, width, isNarrow}, {points, observed, shuffles}, height) {
  const values = shuffles(state.shuffles), {count, p} = permutationTest(observed, values)
  const more = (label, added) => button(label, () => set({shuffles: Math.min(MOST_SHUFFLES, values.length + added)}),
    {disabled: values.length === MOST_SHUFFLES})
  const isBeside = !isNarrow && (shows("test") || shows("p"))
  const side = Math.floor(isBeside ? Math.min(height / 2, 0.3 * width) : Math.min(width / 2, height))
  const own = isNarrow || !shows("sample") ? width : width - side - 18
  // The readouts may need two lines.
  const plotHeight = isNarrow ? 230 : Math.max(110, height - (own < 480 * typeScale() ? 160 : 104) * typeScale())
  const latest = values.length > 0 && shuffled(points, state.seed, values.length)
  return h("div", {style: `display: flex; flex-direction: ${isBeside ? "row" : "column"}; gap: 6px 16px`},
    shows("sample") && h("div", {style: `display: flex; flex-direction: ${isBeside ? "column" : "row"}`},
      scatter(points, "The sample", OWN, side), scatter(latest, latest ? `Shuffle ${values.length}` : "No shuffle yet", CHANCE, side)),
    stack(6,
      readouts(
        shows("test") && readout("estimate", bits(observed), "the sample's estimate", OWN),
        shows("test") && readout("count", `${count} of ${values.length}`, "shuffles reach it", CHANCE),
        shows("p") && readout("p", `p = ${fixed(p, 3)}`, `(${count} + 1) / (${values.length} + 1)`)),
      shows("test") && histogram(observed, values, own, plotHeight),
      shows("test") && h("div", {class: "row"}, more("Shuffle once", 1), more("Shuffle 20 times", 20), newSample(state, set))))
}

function intervalsPart({state, set, shows, width, isNarrow}, {intervals}, height) {
  const found = intervals(state.samples), truth = normalBits(state.r), slots = Math.max(20, found.length)
  const misses = ({low, high}) => truth < low || truth > high
  const options = {
    width, height: isNarrow ? 300 : Math.max(110, height - 64 * typeScale()),
    x: [0, slots + 1], y: [0, 1.1 * Math.max(1.5 * truth, ...found.map(({high}) => high))],
    xLabel: "Sample", yLabel: "Information (bits)", label: "Each sample's interval",
  }
  return stack(6,
    h("div", {class: "row", style: "gap: 6px 24px"},
      readout("misses", `${found.filter(misses).length} of ${found.length}`, "intervals miss", MISS),
      readout("truth", bits(truth), "true value (dashed)"),
      !shows("test") && newSample(state, set, "New samples")),
    chart(options, (x, y) => {
      const weight = Math.min(5, 0.5 * (x(1) - x(0)))
      return [
        found.map((each, at) => h("g", {color: misses(each) ? MISS : "var(--blue)"},
          h("path", {
            d: through([each.low, each.high].map((end) => [x(at + 1), y(end)])),
            stroke: "currentColor", "stroke-width": weight, opacity: misses(each) ? 1 : 0.45,
          }),
          h("circle", {cx: x(at + 1), cy: y(each.value), r: weight, fill: "currentColor"}))),
        truthLine(truth, x, y),
      ]
    }))
}

infotiles.figures.shuffles = {
  draw(given) {
    const {state: {n, r, seed, method}, shows, height} = given, trial = trialOf(n, r, seed, method)
    const parts = [["sample", "test", "p"].some(shows) && testPart, shows("intervals") && intervalsPart].filter(Boolean)
    return stack(10, parts.map((part) => part(given, trial, (height - 12) / parts.length)))
  },
}
