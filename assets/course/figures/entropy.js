// Probabilities that are dragged, the surprise of each, and the entropy as their weighted mean.
const {h, range, sum, clamp, fixed, through, chart, handle, readout} = infotiles
const {inUnit, amount, probability, sharesIn, massesText, presetButtons, arranged, caption, HALO} = infotiles.distributionParts
const {withShare, surprise, entropy} = infotiles.arithmetic.distributions
const COLOURS = ["blue", "orange", "green", "purple", "sky", "vermilion", "olive", "grey"].map((name) => `var(--${name})`)
const ORDINARY_SURPRISE = 4.5 * Math.LN2

const namesOf = (count) => (count === 2 ? ["Heads", "Tails"] : [..."ABCDEFGH".slice(0, count)])

const presetsOf = (count) => ({
  Even: range(count).map(() => 1),
  ...count === 2 ? {Bent: [9, 1]} : {Halving: range(count).map((at) => 2 ** Math.max(0, count - 2 - at))},
  Certain: range(count).map((at) => Number(at === 0)),
})

function probabilities({shares, names, set, scratch}, width, height) {
  const put = (from, at, share) => set({masses: massesText(withShare(from, at, clamp(Math.round(share * 100) / 100, 0, 1)))})
  return chart({
    width, height, x: [0, shares.length], y: [0, 1.08], title: "Drag the probabilities", yLabel: "Probability",
    xTicks: names.map((name, at) => [at + 0.5, name]), yTicks: [0, 0.25, 0.5, 0.75, 1],
  }, (x, y) => shares.map((share, at) => {
    const slot = x(1) - x(0), middle = x(at + 0.5), half = Math.min(0.38 * slot, 60)
    return h("g", {style: "cursor: ns-resize", ...handle({
      label: `Probability of ${names[at]}`,
      reading: probability(share),
      onPoint(_, pixel, isFirst) {
        // A drag to 1 and back must not forget the others' proportions.
        if (isFirst) scratch.held = shares
        put(scratch.held, at, y.invert(pixel))
      },
      onArrow: (dx, dy) => put(shares, at, share + (dx + dy) / 100),
    })},
    h("rect", {x: x(at), y: y(share) - 30, width: slot, height: y(0) - y(share) + 46, fill: "transparent"}),
    h("rect", {x: middle - half, y: y(share), width: 2 * half, height: y(0) - y(share), fill: COLOURS[at], opacity: 0.75}),
    h("circle", {cx: middle, cy: y(share), r: 8, fill: "var(--paper)", stroke: COLOURS[at], "stroke-width": 3}),
    caption(middle, y(share) - 14, slot < 42 ? fixed(share) : probability(share)))
  }))
}

// Both pictures of surprise share an axis, which grows only for a rare outcome.
const surpriseAxis = ({shares, unit}) => ({
  y: [0, inUnit(Math.max(ORDINARY_SURPRISE, ...shares.filter(Boolean).map((p) => 1.12 * surprise(p))), unit)],
  yLabel: `Surprise (${unit})`,
})

function surprises(scene, width, height) {
  const {shares, names, unit} = scene, axis = surpriseAxis(scene)
  return chart({width, height, x: [0, 1], ...axis, title: "The surprise of each outcome", xLabel: "Probability"}, (x, y) => {
    const place = (p) => [x(p), y(inUnit(surprise(p), unit))], top = axis.y[1] / inUnit(1, unit)
    const alike = (p) => range(shares.length).filter((at) => Math.abs(shares[at] - p) < 1e-4)
    return [
      h("path", {d: through(range(81).map((at) => place(Math.exp(-top * at / 80)))), fill: "none", stroke: "var(--grey)", "stroke-width": 2}),
      shares.map((p, at) => {
        if (!p) return null
        // Equal outcomes share a dot, in rings.
        const [cx, cy] = place(p), group = alike(p), radius = 7 * Math.sqrt(group.length - group.indexOf(at))
        return h("g", null,
          h("path", {d: through([[cx, y(0)], [cx, cy], [x(0), cy]]), fill: "none", stroke: "var(--line)", "stroke-dasharray": "3 3"}),
          h("circle", {cx, cy, r: radius, fill: COLOURS[at]}),
          at === group[0] && caption(cx + (p > 0.85 ? 0 : radius + 3), cy - radius - (p > 0.85 ? 14 : 0),
            group.map((each) => names[each]).join(", "), {"text-anchor": p > 0.85 ? "end" : "start", ...HALO}))
      }),
    ]
  })
}

function mean(scene, width, height) {
  const {shares, names, unit} = scene, level = inUnit(entropy(shares), unit)
  return chart({
    width, height, x: [0, 1], ...surpriseAxis(scene), title: "Surprise, weighted by probability", xLabel: "Probabilities, side by side",
  }, (x, y) => [
    shares.map((p, at) => {
      const [left, wide, top] = [x(sum(shares.slice(0, at))), x(p) - x(0), y(p && inUnit(surprise(p), unit))]
      return h("g", null,
        h("rect", {x: left, y: top, width: wide, height: y(0) - top, fill: COLOURS[at], opacity: 0.75, stroke: "var(--paper)"}),
        wide > 7 * names[at].length + 4 && caption(left + wide / 2, (y(0) - top > 20 ? y(0) : top) - 5, names[at]))
    }),
    h("path", {d: through([[x(0), y(level)], [x(1), y(level)]]), stroke: "var(--ink)", "stroke-width": 2, "stroke-dasharray": "7 4"}),
    caption(x(0) + 6, Math.min(y(level) - 6, y(0) - 24), "Entropy", {"text-anchor": "start", "font-weight": 600, ...HALO}),
  ])
}

infotiles.figures.entropy = {
  adjusted: (_, key) => (key === "outcomes" ? {masses: ""} : {}),
  draw(stage) {
    const {state: {outcomes, masses, unit}, set, shows, scratch} = stage
    const presets = presetsOf(outcomes), shares = sharesIn(masses, presets.Even), names = namesOf(outcomes)
    const picture = (name, draw) => shows(name) && {draw: draw.bind(null, {shares, names, unit, set, scratch}), narrowHeight: 250}
    const [bars, curve, blocks] = [picture("probabilities", probabilities), picture("surprise", surprises), picture("mean", mean)]
    return arranged(stage, {
      readouts: [
        blocks && readout("entropy", amount(entropy(shares), unit), "Entropy"),
        ...outcomes === 2 && (curve || blocks) ? names.map((name, at) =>
          readout(name.toLowerCase(), amount(surprise(shares[at]), unit), `${name}' surprise`, COLOURS[at])) : [],
      ],
      rows: bars && curve && blocks ? [[bars], [curve, blocks]] : [[bars, curve, blocks]],
      buttons: bars ? presetButtons(presets, shares, set) : [],
    })
  },
}
