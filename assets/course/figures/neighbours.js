// One point's box and strips go into its term, and the mean of the terms is the estimate.
const {h, chart, handle, readout, clamp, range, fixed, scale, through, typeScale, remembered} = infotiles
const {COLOURS, signColour, bits, readouts, tinted, working, result, swatches, newSample, layout, square} = infotiles.points
const {dots, strips, outline, sheet, truthLine} = infotiles.points
const {neighbours: {boxes, estimate}, samples: {normalPair, normalBits, standardised}} = infotiles.arithmetic
// Those that the library's default estimator takes.
const CURVE_KS = [1, 2, 4, 8, 16]

const sampleOf = remembered((n, r, seed) => standardised(normalPair(n, r, seed)))
const boxesOf = remembered((n, r, seed, k) => boxes(sampleOf(n, r, seed), k))
const curveOf = remembered((n, r, seed) => CURVE_KS.map((k) => estimate(boxes(sampleOf(n, r, seed), k), k).value))

const ring = (cx, cy) => h("circle", {cx, cy, r: 4, fill: "var(--paper)", stroke: "var(--ink)", "stroke-width": 2})

function closest({x, y}, across, up, isAllowed = () => true) {
  const distance = (at) => Math.hypot(x[at] - across, y[at] - up)
  return range(x.length).filter(isAllowed).sort((p, q) => distance(p) - distance(q))[0]
}

function picture({state: {n}, set, shows}, points, found, picked, side) {
  const [across, up, {reach}] = [points.x[picked], points.y[picked], found[picked]]
  const edges = {left: across - reach, right: across + reach, bottom: up - reach, top: up + reach}
  const limit = 0.2 + Math.max(...[...points.x, ...points.y].map(Math.abs)), size = (n > 200 ? 4 : 6) * (side > 400 ? 1 : 0.75)
  const isNeighbour = (at) => Math.max(Math.abs(points.x[at] - across), Math.abs(points.y[at] - up)) <= reach
  const isAhead = (dx, dy) => (at) => (points.x[at] - across) * dx + (points.y[at] - up) * dy > 0
  const axes = {x: [-limit, limit], y: [-limit, limit], xLabel: "x (standard deviations)", yLabel: "y (standard deviations)"}
  return square(side, {...axes, label: "Points, and one point's box"}, (x, y) => [
    (shows("strips") || shows("term")) && strips(edges, x, y),
    outline(edges, x, y, 1.5),
    shows("mean")
      ? [1, -1].map((sign) => dots(points, x, y, {size, colour: signColour(sign), opacity: 0.85, keep: (at) => found[at].term < 0 === sign < 0}))
      : [dots(points, x, y, {size, opacity: 0.5}), dots(points, x, y, {size, opacity: 1, keep: isNeighbour})],
    ring(x(across), y(up)),
    sheet(x, y, handle({
      label: "Chosen point",
      reading: `x ${fixed(across)}, y ${fixed(up)}`,
      onPoint: (left, top) => set({point: closest(points, x.invert(left), y.invert(top))}),
      onArrow: (dx, dy) => set({point: closest(points, across, up, isAhead(dx, dy)) ?? picked}),
    })),
  ])
}

function termsChart(points, found, picked, mean, width, height) {
  const terms = found.map(({term}) => term), order = range(terms.length).sort((p, q) => points.x[p] - points.x[q])
  const span = [Math.min(0, ...terms), Math.max(1, ...terms)]
  const options = {
    width, height, x: [-1, terms.length], y: span, xTicks: [], yTicks: scale(span, [0, 1]).ticks(4),
    xLabel: "Points, from left to right", yLabel: "Term (bits)", label: "Every point's term",
  }
  return chart(options, (x, y) => [
    [1, -1].map((sign) => h("path", {
      d: order.map((own, at) => (terms[own] < 0 === sign < 0 ? through([[x(at), y(0)], [x(at), y(terms[own])]]) : "")).join(""),
      stroke: signColour(sign), "stroke-width": 0.7 * (x(1) - x(0)),
    })),
    h("line", {x1: x.range[0], x2: x.range[1], y1: y(mean), y2: y(mean), stroke: "var(--ink)", "stroke-width": 2}),
    ring(x(order.indexOf(picked)), y(terms[picked])),
  ])
}

function curveChart(values, truth, width, height) {
  const options = {
    width, height, x: [-0.3, 4.3], y: [0, 1.15 * Math.max(0.2, truth, ...values)], xTicks: CURVE_KS.map((k, at) => [at, k]),
    xLabel: "Neighbours k", yLabel: "Bits", title: "Estimates, and the truth (dashed)",
  }
  return chart(options, (x, y) => [
    truthLine(truth, x, y),
    h("path", {d: through(values.map((value, at) => [x(at), y(value)])), fill: "none", stroke: "var(--ink)", "stroke-width": 2}),
    values.map((value, at) => h("circle", {cx: x(at), cy: y(value), r: 4, fill: "var(--ink)"})),
  ])
}

function notes({state: {n, r, k, seed}, shows, height}, points, found, picked, width) {
  const {inColumn, inRow, term} = found[picked], {mean, value} = estimate(found, k)
  const used = (66 * shows("strips") + 82 * shows("term") + 100 * shows("mean") + 30) * typeScale()
  const chartHeight = clamp((height - used) / (shows("mean") + shows("curve")), 120, Math.min(380, 0.8 * width))
  return [
    shows("strips") && readouts(
      readout("k", k, k === 1 ? "neighbour" : "neighbours", "var(--ink)"),
      readout("column", inColumn, "upright strip", COLOURS.column),
      readout("row", inRow, "level strip", COLOURS.row)),
    shows("term") && working("This point's term",
      `ψ(${k}) + ψ(${n}) − `, tinted(COLOURS.column, `ψ(${inColumn})`), " − ", tinted(COLOURS.row, `ψ(${inRow})`), h("br"),
      `= ${fixed(term * Math.LN2)} nats = `, result("term", bits(term))),
    shows("mean") && [
      readouts(
        readout("estimate", bits(value), mean < 0 ? `raised from ${fixed(mean)}` : "mean of the terms (line)"),
        readout("truth", bits(normalBits(r)), "true value")),
      termsChart(points, found, picked, mean, width, chartHeight),
      swatches([COLOURS.more, "positive term"], [COLOURS.fewer, "negative term"]),
    ],
    shows("curve") && curveChart(curveOf(n, r, seed), normalBits(r), width, chartHeight),
  ]
}

infotiles.figures.neighbours = {
  draw(given) {
    const {state, set, shows} = given, {n, r, k, seed} = state
    const [points, found, picked] = [sampleOf(n, r, seed), boxesOf(n, r, seed, k), state.point % n]
    return layout(given, shows("points") && ((side) => picture(given, points, found, picked, side)), newSample(state, set),
      ["strips", "term", "mean", "curve"].some(shows) && ((width) => notes(given, points, found, picked, width)))
  },
}
