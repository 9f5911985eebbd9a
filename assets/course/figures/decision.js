// A vowel whose formants are dragged, its band energies, its place among examples, and the posterior.
const {h, chart, handle, button, readout, range, sum, clamp, fixed, remembered} = infotiles

const WAVELET = "sym8", TOP_HZ = 4000, BAND_HZ = 500, FLOOR_DB = -60, SECONDS = 0.6
const FORMANTS = [{key: "formant1", label: "First formant", low: 200, high: 900}, {key: "formant2", label: "Second formant", low: 800, high: 2600}]
const bandWords = (band) => `${fixed(band * BAND_HZ, 0)}–${fixed((band + 1) * BAND_HZ, 0)} Hz`

const learnt = remembered((filters) => infotiles.arithmetic.vowels.examples(60, 1, filters))
const unseen = remembered((filters) => infotiles.arithmetic.vowels.examples(100, 2, filters))
const onBands = (classes, bands) => classes.map((own) => own.map((levels) => bands.map((band) => levels[band])))

// For each class, the rectangles [left, right, bottom, top] in which it is the likeliest.
const regionsOf = remembered((normals, [left, right], [bottom, top]) => {
  const steps = 160, regions = normals.map(() => [])
  const xAt = (at) => left + at / steps * (right - left), yAt = (at) => bottom + at / steps * (top - bottom)
  for (const row of range(steps)) {
    const winners = range(steps).map((at) => infotiles.arithmetic.classes.decided(normals, [xAt(at + 0.5), yAt(row + 0.5)]))
    let from = 0
    winners.forEach((kind, at) => {
      if (kind === winners[at + 1]) return
      regions[kind].push([xAt(from), xAt(at + 1), yAt(row), yAt(row + 1)])
      from = at + 1
    })
  }
  return regions
})

function play(formants, scratch) {
  const {voice, faded, RATE} = infotiles.arithmetic.vowels, samples = faded(voice(formants, {length: SECONDS * RATE}))
  const audio = scratch.audio ??= new AudioContext(), buffer = audio.createBuffer(1, samples.length, RATE)
  buffer.copyToChannel(Float32Array.from(samples, (value) => 0.4 * value), 0)
  const source = new AudioBufferSourceNode(audio, {buffer})
  source.connect(audio.destination)
  source.start()
}

const buttons = (formants, set, scratch) => infotiles.signalParts.strip("row", [
  button("Hear it", () => play(formants, scratch), {class: "start"}),
  infotiles.arithmetic.vowels.VOWELS.map(({word, formants: [formant1, formant2]}) => button(`“${word}”`, () => set({formant1, formant2}),
    {"aria-pressed": String(formant1 === formants[0] && formant2 === formants[1])})),
])

const soundPlot = (samples, box) => chart({...box, title: "The sound, faded in and out", x: [0, 32], y: [-1.05, 1.05], xLabel: "Time (ms)", yTicks: [0]},
  (x, y) => infotiles.signalParts.curve(samples.map((value, at) => [x(32 * at / samples.length), y(value)]), "var(--ink)"))

function formantsPlot(formants, box, set) {
  const {response} = infotiles.arithmetic.vowels, {curve, clipped} = infotiles.signalParts
  return chart({...box, title: "The formants, which you can drag", x: [0, TOP_HZ], y: [-35, 60], xLabel: "Frequency (Hz)", yLabel: "Boost (dB)"}, (x, y) => [
    clipped(x, y, curve(range(401).map((at) => [x(10 * at), y(response(formants, 10 * at))]), "var(--ink)", {"stroke-width": 2})),
    FORMANTS.map(({key, label, low, high}, at) => {
      const hertz = formants[at], move = (to) => set({[key]: clamp(10 * Math.round(to / 10), low, high)})
      // The two are at different heights, so that neither can cover the other.
      const peak = y(response(formants, hertz)), level = at ? y.range[0] - 16 : y.range[1] + 10
      return [
        h("path", {d: `M${x(hertz)} ${peak}V${level}`, stroke: "var(--purple)", "stroke-width": 2}),
        h("text", {x: x(hertz) + 15, y: level + 5}, `${fixed(hertz, 0)} Hz`),
        h("g", {transform: `translate(${x(hertz)} ${level})`, ...handle({
          label, reading: `${hertz} Hz`, onPoint: (across) => move(x.invert(across)), onArrow: (right, up) => move(hertz + 10 * (right + up)),
        })},
        h("circle", {r: 18, fill: "transparent"}), h("circle", {r: 11, fill: "var(--purple)"}),
        h("text", {y: 5, "text-anchor": "middle", fill: "#000"}, at + 1)),
      ]
    }),
  ])
}

// `used` are the bands to stress, if any.
const bandsPlot = (levels, used, box) => chart({
  ...box, title: "Each band's share of the energy", x: [0, TOP_HZ], y: [FLOOR_DB, 10], xLabel: "Frequency (Hz)", yLabel: "Share (dB)",
}, (x, y) => levels.map((level, band) => {
  const top = y(Math.max(FLOOR_DB, level))
  return [
    h("rect", {
      x: x(band * BAND_HZ) + 2, width: x(BAND_HZ) - x(0) - 4, y: top, height: y(FLOOR_DB) - top, rx: 2,
      fill: used.includes(band) ? "var(--purple)" : "var(--line)",
    }),
    h("text", {x: x((band + 0.5) * BAND_HZ), y: top - 4, "text-anchor": "middle", "data-band": band}, fixed(level, 0)),
  ]
}))

function classesPlot({points, normals, own, bands, isDeciding}, box) {
  const {classes: {placed}, vowels: {VOWELS}} = infotiles.arithmetic, {CLASS_COLOURS, curve, clipped, dots, legend} = infotiles.signalParts
  // The axes grow in steps to hold the sound's own dot, and are otherwise still.
  const [across, up] = [0, 1].map((axis) => {
    const values = [own, ...points.flat()].map((point) => point[axis])
    return [5 * Math.floor(Math.min(...values) / 5 - 0.2), 5 * Math.ceil(Math.max(...values) / 5 + 0.2)]
  })
  const [xLabel, yLabel] = bands.map((band) => `Share in ${bandWords(band)} (dB)`)
  return chart({...box, title: "Examples", x: across, y: up, xLabel, yLabel}, (x, y) => {
    const pixels = (point) => [x(point[0]), y(point[1])], [cx, cy] = pixels(own), isRight = cx > (x.range[0] + x.range[1]) / 2
    const ring = (normal) => range(61).map((at) => pixels(placed(normal, 2 * Math.cos(at * Math.PI / 30), 2 * Math.sin(at * Math.PI / 30))))
    return [
      clipped(x, y,
        isDeciding && bands[0] !== bands[1] && regionsOf(normals, across, up).map((boxes, kind) => h("path", {
          d: boxes.map(([left, right, bottom, top]) => `M${x(left)} ${y(bottom)}H${x(right)}V${y(top)}H${x(left)}z`).join(""),
          fill: CLASS_COLOURS[kind], opacity: 0.12,
        })),
        isDeciding && normals.map((normal, kind) => curve(ring(normal), CLASS_COLOURS[kind])),
        points.map((each, kind) => dots(each.map(pixels), kind))),
      legend(VOWELS.map(({word}, kind) => [word, kind]), x.range[1]),
      h("circle", {cx, cy, r: 8, fill: "var(--ink)", stroke: "var(--paper)", "stroke-width": 2.5}),
      h("text", {
        class: "title", x: cx + (isRight ? -13 : 13), y: cy + 5, "text-anchor": isRight ? "end" : "start",
        stroke: "var(--paper)", "stroke-width": 3, "paint-order": "stroke",
      }, "your sound"),
    ]
  })
}

const shareCorrect = remembered((normals, bands, filters) => {
  const hits = onBands(unseen(filters), bands).flatMap((own, kind) => own.map((point) => infotiles.arithmetic.classes.decided(normals, point) === kind))
  return sum(hits) / hits.length
})

infotiles.figures.decision = {
  close: (scratch) => scratch.audio?.close(),

  draw({state, set, shows, width, height, isNarrow, constants, scratch}) {
    const {vowels: {VOWELS, voice, faded, bandLevels}, classes: {fitted, posterior}} = infotiles.arithmetic
    const {CLASS_COLOURS, em, heightsOf, strip, beside, percent, chanceWords, readoutsHeight, buttonsHeight} = infotiles.signalParts
    const filters = constants[WAVELET], formants = FORMANTS.map(({key}) => state[key]), bands = [state.x_band, state.y_band]
    const samples = faded(voice(formants)), levels = bandLevels(samples, filters), own = bands.map((band) => levels[band])
    const points = onBands(learnt(filters), bands), normals = points.map(fitted)

    const hasSource = ["sound", "formants", "bands"].some(shows), hasButtons = shows("sound") || shows("formants")
    const isDeciding = shows("posterior") || shows("correct"), taken = isDeciding * readoutsHeight() + hasButtons * buttonsHeight()
    const sourceWidth = !isNarrow && hasSource && shows("classes") ? Math.floor(0.43 * width) : width
    const heights = heightsOf([shows("sound") && 130, shows("formants") && 200, shows("bands") && 190], height, taken)
    const box = (row) => ({width: sourceWidth, height: heights[row], margin: {left: 3.8 * em(), right: 1.5 * em()}})
    return [
      hasButtons && buttons(formants, set, scratch),
      beside(width,
        h("div", null,
          shows("sound") && soundPlot(samples, box(0)),
          shows("formants") && formantsPlot(formants, box(1), set),
          shows("bands") && bandsPlot(levels, shows("classes") ? bands : [], box(2))),
        shows("classes") && classesPlot({points, normals, own, bands, isDeciding},
          {width: width - sourceWidth || width, height: heightsOf([330], height, taken)[0]})),
      isDeciding && strip("readouts", [
        shows("posterior") && posterior(normals, own).map((chance, kind) =>
          readout(VOWELS[kind].word, chanceWords(chance), `posterior of “${VOWELS[kind].word}”`, CLASS_COLOURS[kind])),
        shows("correct") && readout("correct", percent(shareCorrect(normals, bands, filters)), shows("posterior") ? "named rightly" : "of 300 new examples are named rightly"),
      ]),
    ]
  },
}
