// Sixteen samples, their sums and differences, and the way back.
const {h, chart, handle, readout, range, clamp, fixed} = infotiles

const COUNT = 16, LIMIT = 8
const [SAMPLE, SUM, DIFFERENCE] = ["var(--grey)", "var(--blue)", "var(--orange)"]

// The stretches of the list after so many rounds.
const groupsAt = (level) => (level === 0 ? [{from: 0, to: COUNT, colour: SAMPLE}] : [
  {from: 0, to: COUNT >> level, colour: SUM, words: level === 4 ? "sum" : "sums"},
  ...range(level).map((round) => ({from: COUNT >> round + 1, to: COUNT >> round, colour: DIFFERENCE, round: round + 1})),
])

function groupWords({from, to, words, round}, level, unit) {
  if (!round) return words ?? ""
  const wordings = level === 1 ? ["differences"] : [`differences, round ${round}`, `round ${round}`, `${round}`]
  return wordings.find((each) => each.length * 0.52 * infotiles.signalParts.em() < (to - from) * unit) ?? ""
}

// `lit` are the places to shade, and `aims` are marked as rings.
function bars({width, height, title, values, level, lit = [], aims, limit, digits = 1}, extra) {
  const {em} = infotiles.signalParts, groups = groupsAt(level), hasRoom = width > 40 * em(), gap = extra ? 7 : 3
  const reach = 1.35 * (limit ?? Math.max(LIMIT, ...[...values, ...aims ?? []].map(Math.abs)))
  const margin = {left: 2.2 * em(), right: 4, bottom: 1.8 * em()}
  const xTicks = level === 0 ? range(COUNT).map((at) => [at + 0.5, at + 1])
    : groups.map((group) => [(group.from + group.to) / 2, groupWords(group, level, (width - margin.left) / COUNT)])
  return chart({width, height, title, margin, xTicks, x: [0, COUNT], y: [-reach, reach]}, (x, y) => {
    const unit = x(1) - x(0), [bottom, top] = y.range
    return [
      h("g", null, lit.map((at) => h("rect", {x: x(at), y: top, width: unit, height: bottom - top, fill: "var(--faint)"}))),
      h("path", {stroke: "var(--line)", d: `M${x(0)} ${y(0)}H${x(COUNT)}${groups.slice(1).map(({from}) => `M${x(from)} ${top}V${bottom}`).join("")}`}),
      values.map((value, at) => h("g", null,
        h("rect", {
          x: x(at + 0.2), width: 0.6 * unit, y: y(Math.max(0, value)) - 0.5, height: Math.abs(y(value) - y(0)) + 1, rx: 2,
          fill: groups.find(({from, to}) => at >= from && at < to).colour,
        }),
        (hasRoom || digits === 0 || lit.includes(at) && level === 1) && !aims && h("text", {
          x: x(at + 0.5), y: y(value) + (value < -1e-9 ? em() + gap : -gap - 2), "text-anchor": "middle",
        }, fixed(value, digits)),
        aims && h("circle", {cx: x(at + 0.5), cy: y(aims[at]), r: 4.5, fill: "none", stroke: "var(--ink)", "stroke-width": 1.5}))),
      extra?.(x, y),
    ]
  })
}

function grips(samples, pick, set) {
  const move = (at, value) => set({pick: at + 1, samples: samples.with(at, clamp(Math.round(value), -LIMIT, LIMIT)).join()})
  return (x, y) => [
    samples.map((value, at) => h("circle", {
      cx: x(at + 0.5), cy: y(value), r: at === pick ? 6.5 : 5, fill: at === pick ? "var(--ink)" : "var(--paper)", stroke: "var(--ink)", "stroke-width": 1.5,
    })),
    h("rect", {...infotiles.signalParts.frameOf(x, y), fill: "transparent", ...handle({
      label: "Samples",
      reading: `number ${pick + 1} is ${samples[pick]}`,
      onPoint: (across, up) => move(clamp(Math.floor(x.invert(across)), 0, COUNT - 1), y.invert(up)),
      onArrow(right, up) {
        const at = clamp(pick + right, 0, COUNT - 1)
        move(at, samples[at] + up)
      },
    })}),
  ]
}

// The last round's arithmetic, for the pair in which the chosen sample lies.
function working(before, after, level, pick) {
  const {strip} = infotiles.signalParts, pair = pick >> level, digits = level === 1 ? 0 : 2
  const [a, b] = [0, 1].map((side) => fixed(before[2 * pair + side], digits)), second = b.startsWith("−") ? `(${b})` : b
  return strip("readouts", [
    readout("sum", fixed(after[pair]), `sum: (${a} + ${second}) / √2`, SUM),
    readout("difference", fixed(after[(COUNT >> level) + pair]), `difference: (${a} − ${second}) / √2`, DIFFERENCE),
  ])
}

infotiles.figures.haar = {
  draw({state: {level, back, keep, ...state}, set, shows, width, height, constants: {haar}}) {
    const {atLevel, largest, energy} = infotiles.arithmetic.packets, {heightsOf, strip, readoutsHeight} = infotiles.signalParts
    const samples = state.samples.split(",").map(Number), pick = state.pick - 1
    const coefficients = atLevel(samples, 0, level, haar), kept = largest(coefficients, keep), reached = Math.max(0, level - back)
    const rebuilt = atLevel(kept, level, reached, haar), aims = atLevel(samples, 0, reached, haar)
    const isWorked = shows("coefficients") && !shows("energy") && !shows("rebuilt") && level > 0
    const heights = heightsOf(["samples", "coefficients", "rebuilt"].map((name) => shows(name) && 200), height,
      isWorked || shows("energy") ? readoutsHeight() : 0)
    const rounds = (count) => `${count} round${count === 1 ? "" : "s"}`
    return [
      shows("samples") && bars({
        width, height: heights[0], title: "The samples, which you can drag", values: samples, level: 0, limit: LIMIT, digits: 0,
        lit: range(COUNT).filter((at) => at >> level === pick >> level),
      }, grips(samples, pick, set)),
      shows("coefficients") && bars({
        width, height: heights[1], values: kept, level,
        title: `The ${keep < COUNT ? `largest ${keep} of the ` : ""}coefficients after ${rounds(level)}`,
        lit: [pick >> level, ...level ? [(COUNT >> level) + (pick >> level)] : []],
      }),
      shows("rebuilt") && bars({
        width, height: heights[2], values: rebuilt, aims, level: reached,
        title: `${rounds(level - reached)} undone; rings mark the original`,
      }),
      isWorked && working(atLevel(samples, 0, level - 1, haar), coefficients, level, pick),
      shows("energy") && strip("readouts", [
        readout("samples", fixed(energy(samples), 1), "energy of the samples"),
        readout("coefficients", fixed(energy(kept), 1), `energy of the coefficients${keep < COUNT ? " kept" : ""}`),
        shows("rebuilt") && readout("error", fixed(energy(rebuilt.map((value, at) => value - aims[at])), 1), "energy of the error"),
      ]),
    ]
  },
}
