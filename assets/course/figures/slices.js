// Two classes on two features, one slice through them, what the features tell, and Fano's bound.
const {h, chart, handle, readout, range, clamp, fixed, through, random, remembered} = infotiles

const WAVELET = "sym8", DOTS = 300, SLICE = "var(--purple)"
const PLAIN = {names: ["class A", "class B"], labels: ["First feature", "Second feature"]}
const VOWELS = {names: ["“had”", "“hod”"], labels: ["First: 1,000–1,500 Hz (dB)", "Second: 2,500–3,000 Hz (dB)"]}
// The two keep the colours that "had" and "hod" have among three vowels.
const KINDS = [1, 2]

const classesOf = remembered((pair, filters) => infotiles.arithmetic.classes.PAIRS[pair](filters))
const measuresOf = remembered((classes) => infotiles.arithmetic.classes.measures(classes))

function scatterPlot({classes, domains, words, at}, box, place, set) {
  const {clipped, dots, legend, frameOf} = infotiles.signalParts, chance = random(1)
  const points = classes.map((normals) => infotiles.arithmetic.classes.drawn(normals, DOTS, chance))
  const move = (to) => set({slice: clamp(Math.round(to), 0, 100)})
  return chart({...box, label: "Examples", x: domains[0], y: domains[1], xLabel: words.labels[0], yLabel: words.labels[1]}, (x, y) => {
    const frame = frameOf(x, y), half = Math.max(7, 0.02 * frame.width), isSliced = at !== undefined
    const pixels = points.map((own) => own.map(([across, up]) => [x(across), y(up)]))
    return [
      clipped(x, y,
        pixels.map((own, kind) => dots(own, KINDS[kind], isSliced ? 0.5 : 0.7)),
        isSliced && [
          h("rect", {...frame, x: x(at) - half, width: 2 * half, fill: SLICE, "fill-opacity": 0.14, stroke: SLICE}),
          pixels.map((own, kind) => dots(own.filter(([across]) => Math.abs(across - x(at)) <= half), KINDS[kind], 1)),
        ]),
      legend(words.names.map((name, kind) => [name, KINDS[kind]]), x.range[1]),
      isSliced && [
        h("g", {transform: `translate(${x(at)} ${y.range[0] - 13})`},
          h("circle", {r: 12, fill: SLICE}), h("path", {d: "M-3 -4l-4 4l4 4M3 -4l4 4l-4 4", fill: "none", stroke: "#000", "stroke-width": 1.6})),
        h("rect", {...frame, fill: "transparent", ...handle({
          label: "Slice",
          reading: `at ${fixed(at, 1)}`,
          onPoint: (across) => move(100 * (across - frame.x) / frame.width),
          onArrow: (right, up) => move(place + right + up),
        })}),
      ],
    ]
  })
}

function insidePlot({densities}, [low, high], box) {
  const {CLASS_COLOURS, curve} = infotiles.signalParts
  const ys = range(161).map((at) => low + at / 160 * (high - low)), curves = densities(ys)
  const peak = 1.05 * Math.max(1 / (high - low), ...curves.flat())
  return chart({...box, title: "In the slice", x: [0, peak], y: [low, high], xTicks: [], xLabel: "How likely"}, (x, y) =>
    curves.map((values, kind) => curve([[x(0), y(low)], ...values.map((value, at) => [x(value), y(ys[at])]), [x(0), y(high)]],
      CLASS_COLOURS[KINDS[kind]], {fill: CLASS_COLOURS[KINDS[kind]], "fill-opacity": 0.25})))
}

// What the second adds begins where the first ends, so the two are seen to make up the whole.
const rowsOf = ({first, second, together, given}, shows) => [
  shows("alone") && {name: "first", words: "First alone", size: first},
  shows("alone") && {name: "second", words: "Second alone", size: second},
  shows("together") && {name: "together", words: "Both together", size: together},
  shows("given") && {name: "given", words: "Second, given first", size: given, from: first, colour: SLICE},
].filter(Boolean)

function barsPlot(rows, unit, box) {
  const {em} = infotiles.signalParts, most = Math.LN2 / unit.nats
  return chart({
    ...box, label: "Information", x: [0, most], y: [rows.length, 0], xLabel: `Information about the class (${unit.name})`,
    yTicks: rows.map(({words}, at) => [at + 0.5, words]), margin: {left: 10 * em(), right: 4 * em(), top: 0.4 * em()},
  }, (x, y) => rows.map(({name, size, from = 0, colour = "var(--grey)"}, at) => {
    const [left, right] = [from, from + size].map((nats) => x(nats / unit.nats)), bar = {y: y(at + 0.15), height: y(0.7) - y(0), rx: 2}
    return [
      h("rect", {...bar, x: x(0), width: x(most) - x(0), fill: "var(--faint)"}),
      h("rect", {...bar, x: left, width: right - left + 1, fill: colour}),
      h("text", {class: "title", x: x(most) + 6, y: y(at + 0.5) + 0.45 * em(), style: `font-size: ${1.3 * em()}px`, "data-readout": name}, fixed(size / unit.nats)),
    ]
  }))
}

function fanoPlot({together, error}, unit, box) {
  const {neededFor} = infotiles.arithmetic.classes, {curve} = infotiles.signalParts, most = Math.LN2 / unit.nats
  return chart({...box, title: "Fano's bound", x: [0, most], y: [0, 50], xLabel: `What both tell (${unit.name})`, yLabel: "Error (%)"}, (x, y) => {
    const bound = range(201).map((at) => [x(neededFor(at / 400) / unit.nats), y(at / 4)])
    const [cx, cy] = [x(together / unit.nats), y(100 * error)], isRight = together > 0.75 * Math.LN2
    return [
      h("path", {d: through([...bound, [x(0), y(0)]]), fill: "var(--vermilion)", opacity: 0.14}),
      curve(bound, "var(--vermilion)", {"stroke-width": 2}),
      h("text", {x: x(0.05 * most), y: y(3)}, "Impossible"),
      h("circle", {cx, cy, r: 6, fill: "var(--ink)"}),
      h("text", {x: cx + (isRight ? 8 : 10), y: cy - (isRight ? 24 : 6), "text-anchor": isRight ? "end" : "start"}, "this pair"),
    ]
  })
}

infotiles.figures.slices = {
  draw({state, set, shows, width, height, isNarrow, constants}) {
    const {widened, extent, slice, leastError} = infotiles.arithmetic.classes
    const {CLASS_COLOURS, em, heightsOf, strip, beside, percent, chanceWords, readoutsHeight} = infotiles.signalParts
    const classes = widened(classesOf(state.pair, constants[WAVELET]), state.spread), domains = extent(classes, 3.2)
    const measures = measuresOf(classes), rows = rowsOf(measures, shows), words = state.pair === "vowels" ? VOWELS : PLAIN
    const unit = {name: state.unit, nats: state.unit === "bits" ? Math.LN2 : 1}, amount = (nats) => `${fixed(nats / unit.nats)} ${unit.name}`
    const isSliced = shows("doubt") || shows("inside"), at = domains[0][0] + state.slice / 100 * (domains[0][1] - domains[0][0])
    const inside = slice(classes, at)

    const barsHeight = rows.length && Math.round((3.6 + 2.1 * rows.length) * em())
    const stripsHeight = (isSliced + shows("fano")) * readoutsHeight(), [plotHeight] = heightsOf([320], height, barsHeight + stripsHeight)
    const hasLeft = shows("scatter") || shows("inside")
    const fanoWidth = isNarrow || !hasLeft ? width : Math.floor((shows("inside") ? 0.34 : 0.48) * width)
    const leftWidth = shows("fano") && !isNarrow ? width - fanoWidth : width
    const insideWidth = shows("inside") && (shows("scatter") ? Math.floor(Math.max(7 * em(), 0.24 * leftWidth)) : leftWidth)
    const box = (own) => ({width: own, height: plotHeight, margin: {top: 2.1 * em(), bottom: 3.1 * em()}})
    return [
      isSliced && strip("readouts", [
        shows("doubt") && [
          inside.chances.map((chance, kind) => readout(`chance-${kind + 1}`, chanceWords(chance), `chance of ${words.names[kind]}`, CLASS_COLOURS[KINDS[kind]])),
          readout("entropy", amount(inside.entropy), "entropy in this slice"),
        ],
        shows("inside") && readout("inside", amount(inside.information), `told by the second${shows("doubt") ? "" : " feature in this slice"}`),
      ]),
      beside(width,
        shows("scatter") && scatterPlot({classes, domains, words, at: isSliced ? at : undefined}, box(leftWidth - insideWidth), state.slice, set),
        shows("inside") && insidePlot(inside, domains[1], {...box(insideWidth), ...shows("scatter") ? {yTicks: []} : {yLabel: words.labels[1]}}),
        shows("fano") && fanoPlot(measures, unit, box(fanoWidth))),
      shows("fano") && strip("readouts", [
        readout("told", amount(measures.together), "told by both"),
        readout("bound", percent(leastError(measures.together), 1), "Fano's bound", "var(--vermilion)"),
        readout("error", percent(measures.error, 1), "error of the best classifier", "var(--ink)"),
      ]),
      rows.length > 0 && barsPlot(rows, unit, {width, height: barsHeight}),
    ]
  },
}
