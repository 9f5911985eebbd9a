// Two data sets that are dragged, their histograms on shared cells, and the Fisher distance, direct and in steps.
const {h, range, sum, fixed, through, chart, readout, typeScale} = infotiles
const {arranged, caption, grips, lawOf, HALO, PAIR} = infotiles.distributionParts
const {histogram, overlaps, fisherDistance, travelled} = infotiles.arithmetic.distributions
const EDGE = 8, CURVE_STEPS = 36
const OVERLAP = "var(--green)", DIRECT = "var(--ink)", STEPPED = "var(--purple)"
// Multiples of the golden ratio spread the dots evenly across their lane.
const GOLDEN = (Math.sqrt(5) - 1) / 2

const pointsOf = ({mean, spread}, {points}) => points.map((point) => mean + spread * point)
const cellEdge = (at, cells) => EDGE * (2 * at / cells - 1)
const line = (points, stroke, attributes) => h("path", {d: through(points), fill: "none", stroke, "stroke-width": 2, ...attributes})

// Histograms of data sets that lie evenly between P and Q, with both ends.
function route({state, constants}, steps) {
  const [p, q] = [lawOf(state, "p"), lawOf(state, "q")]
  return range(steps + 1).map((at) => {
    const between = (what) => p[what] * (1 - at / steps) + q[what] * (at / steps)
    return histogram(pointsOf({mean: between("mean"), spread: between("spread")}, constants), state.cells, EDGE)
  })
}

const cellLines = (cells, x, y) => h("path", {
  d: range(cells).map((at) => `M${x(cellEdge(at + 1, cells))} ${y.range[0]}V${y.range[1]}`).join(""), stroke: "var(--line)", opacity: 0.5,
})

// Each bar takes the part of its cell between the two fractions.
const bars = (shares, [from, to], fill, x, y) => shares.map((share, at) => {
  const [left, right] = [from, to].map((part) => x(cellEdge(at + part, shares.length)))
  return h("rect", {x: left, y: y(share), width: right - left, height: y(0) - y(share), fill, opacity: 0.85})
})

function histograms(stage, {stops, p, q, tallest}, width, height) {
  const {state, constants, shows} = stage, lane = height > 400 ? 64 : 38, em = 13 * typeScale()
  const margin = {top: 2.1 * em + 2 * lane + 8}
  return chart({
    width, height, margin, x: [-EDGE, EDGE], y: [0, tallest], title: "Circles move, and diamonds widen",
    xLabel: "Error (mm)", yLabel: "Share of points",
  }, (x, y) => [
    cellLines(state.cells, x, {range: [y(0), 2.1 * em]}),
    bars(p, [0.08, 0.5], PAIR.p, x, y),
    bars(q, [0.5, 0.92], PAIR.q, x, y),
    h("g", null, shows("path") && stops.slice(1, -1).map((shares) =>
      line(shares.map((share, at) => [x(cellEdge(at + 0.5, state.cells)), y(share)]), STEPPED, {"stroke-width": 1.2}))),
    ["p", "q"].map((name, row) => {
      const law = lawOf(state, name), middle = 2.1 * em + (row + 0.5) * lane
      const dots = pointsOf(law, constants).map((point, at) => `M${x(point).toFixed(1)} ${(middle + (at * GOLDEN % 1 - 0.5) * (lane - 8)).toFixed(1)}h0`)
      return [
        h("path", {d: dots.join(""), stroke: PAIR[name], "stroke-width": lane / 16, "stroke-linecap": "round", opacity: 0.45}),
        caption(x(-EDGE) - 5, middle, "mean", {dy: "-0.2em", "text-anchor": "end", fill: "var(--quiet)"}),
        caption(x(-EDGE) - 5, middle, fixed(law.mean, 1), {dy: "0.9em", "text-anchor": "end", fill: PAIR[name]}),
        grips(stage, name, 3, x, () => middle),
      ]
    }),
  ])
}

const overlap = ({p, q, tallest}, width, height) => chart({
  width, height, x: [-EDGE, EDGE], y: [0, tallest], title: "The overlap in each cell", xLabel: "Error (mm)", yLabel: "√(p q)",
}, (x, y) => [cellLines(p.length, x, y), bars(overlaps(p, q), [0.08, 0.92], OVERLAP, x, y)])

// The plane that holds both arrows of square roots. The shadow of one on the other is the overlap.
function angle({distance}, width, height) {
  const em = 13 * typeScale(), radius = Math.max(40, Math.min(width - 6 * em, height - 6.5 * em)), turn = distance / 2
  const [left, base] = [(width - radius) / 2, (height + radius) / 2 + 0.6 * em]
  const at = (towards, length = radius) => [left + length * Math.cos(towards), base - length * Math.sin(towards)]
  const arc = (to, length) => range(31).map((step) => at(to * step / 30, length))
  const arrow = (towards, name, shift) => h("g", {transform: `translate(${left} ${base}) rotate(${-towards * 180 / Math.PI})`, fill: PAIR[name]},
    h("path", {d: `M0 -1.5H${radius - 12}v-4.5l12 6l-12 6v-4.5H0Z`}),
    caption(radius + em, shift * em, name.toUpperCase(), {fill: PAIR[name], "font-weight": 700,
      transform: `rotate(${towards * 180 / Math.PI} ${radius + em} 0)`}))
  const shadow = at(0, radius * Math.cos(turn))
  return h("svg", {width, height, role: "img", "aria-label": `An angle of ${fixed(turn)} radians`},
    caption(width / 2, 1.2 * em, `Angle: ${fixed(turn)} radians`, {class: "title"}),
    line(arc(Math.PI / 2, radius), "var(--line)", {"stroke-width": 1}),
    h("path", {d: `${through([at(0, 0), ...arc(turn, radius)])}Z`, fill: "var(--faint)"}),
    line(arc(turn, radius), DIRECT),
    line([at(turn), shadow], OVERLAP, {"stroke-width": 1.2, "stroke-dasharray": "4 3"}),
    line([[left, base + 9], [shadow[0], base + 9]], OVERLAP, {"stroke-width": 5}),
    caption(left, base + 9 + 1.3 * em, "Overlap", {"text-anchor": "start", fill: OVERLAP}),
    arrow(0, "p", 0.8), arrow(turn, "q", 0))
}

function path(stage, {p, sofar}, width, height) {
  const direct = route(stage, CURVE_STEPS).map((each) => fisherDistance(p, each))
  return chart({
    width, height, x: [0, 100], y: [0, Math.max(7.5, 1.05 * sofar.at(-1))], title: "On the way from P to Q",
    xLabel: "Part of the way (%)", yLabel: "Distance from P",
  }, (x, y) => {
    const placed = (values) => values.map((value, at) => [x(100 * at / (values.length - 1)), y(value)])
    const key = (row, words, fill) => caption(x(0) + 8, y.range[1], words, {dy: `${1 + 1.25 * row}em`, "text-anchor": "start", fill})
    return [
      line(placed([Math.PI, Math.PI]), "var(--grey)", {"stroke-width": 1, "stroke-dasharray": "4 4"}),
      caption(x(0) + 8, y(Math.PI) - 4, "π", HALO),
      key(0, "● In steps", STEPPED), key(1, "— Directly", DIRECT),
      line(placed(direct), DIRECT),
      line(placed(sofar), STEPPED),
      placed(sofar).map(([cx, cy]) => h("circle", {cx, cy, r: 4.5, fill: STEPPED})),
    ]
  })
}

infotiles.figures.distance = {
  draw(stage) {
    const {state, shows} = stage, stops = route(stage, state.steps), [p, q] = [stops[0], stops.at(-1)]
    const tallest = Math.max(Math.min(1, 7 / state.cells), ...stops.flat())
    const scene = {stops, p, q, tallest, distance: fisherDistance(p, q), sofar: travelled(stops)}
    return arranged(stage, {
      readouts: [
        (shows("overlap") || shows("angle")) && readout("overlap", fixed(sum(overlaps(p, q))), "Overlap", OVERLAP),
        (shows("angle") || shows("path")) && readout("distance", fixed(scene.distance), "Fisher distance", DIRECT),
        shows("path") && readout("path", fixed(scene.sofar.at(-1)), state.steps > 1 ? `Sum of ${state.steps} steps` : "In one step", STEPPED),
      ],
      rows: [
        [shows("histograms") && {draw: histograms.bind(null, stage, scene), narrowHeight: 300, weight: 1.2}],
        [
          shows("overlap") && {draw: overlap.bind(null, scene), narrowHeight: 190, weight: 0.8},
          shows("angle") && {draw: angle.bind(null, scene), narrowHeight: 240},
          shows("path") && {draw: path.bind(null, stage, scene), narrowHeight: 240},
        ],
      ],
    })
  },
}
