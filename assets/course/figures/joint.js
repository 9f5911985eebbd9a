// A joint table that is dragged, the product of its marginals, and the entropies whose difference is the information.
const {h, range, clamp, fixed, chart, handle, readout, typeScale} = infotiles
const {inUnit, amount, probability, sharesIn, massesText, presetButtons, arranged, caption, HALO} = infotiles.distributionParts
const {withShare, joint} = infotiles.arithmetic.distributions
const COLOURS = {table: "var(--sky)", marginal: "var(--grey)", before: "var(--purple)", after: "var(--orange)", information: "var(--green)"}
// A drag of this many pixels takes a square's side from nothing to the most.
const FULL_DRAG = 240

function presetsOf(size) {
  const table = (mass) => range(size).flatMap((y) => range(size).map((x) => Number(mass(x, y))))
  return {
    Independent: table((x, y) => (x + 1) * (size - y + 1)),
    "Noisy copy": table((x, y) => (x === y ? 4 * (size - 1) : 1)),
    Copy: table((x, y) => x === y),
    Opposite: table((x, y) => x + y === size - 1),
    ...size === 4 && {Pairs: table((x, y) => x >> 1 === y >> 1)},
  }
}

function dragging({shares, size, set, scratch}, x, y) {
  const at = y * size + x
  const put = (from, share) => set({masses: massesText(withShare(from, at, clamp(Math.round(share * 100) / 100, 0, 1)))})
  return {style: "cursor: ns-resize", ...handle({
    label: `Probability of sending ${x} and receiving ${y}`,
    reading: probability(shares[at]),
    onPoint(_, pixel, isFirst) {
      if (isFirst) scratch.held = {shares, pixel}
      const {shares: from, pixel: start} = scratch.held
      if (pixel !== start) put(from, Math.max(0, Math.sqrt(from[at]) + (start - pixel) / FULL_DRAG) ** 2)
    },
    onArrow: (dx, dy) => put(shares, shares[at] + (dx + dy) / 100),
  })}
}

// Each square's area is a probability. The marginals stand as bars, to the right and below, unless it is bare.
function grid(scene, {rows, title, isHandled, isBare}, width, height) {
  const {size, unit, found, shows} = scene, em = 13 * typeScale()
  const [marginLeft, marginTop, bars, foot] = [3, 5, isBare ? 0 : 4.6, isHandled && shows("entropies") ? 3.4 : 0.4].map((ems) => ems * em)
  const side = Math.max(80, Math.min(width - marginLeft - bars - 2, height - marginTop - bars - foot)), slot = side / size
  const left = marginLeft + (width - marginLeft - bars - side) / 2, top = marginTop + (height - marginTop - bars - foot - side) / 2
  const [right, bottom] = [left + side + 6, top + side + 6], middle = (at) => (at + 0.5) * slot
  // Both tables share a scale, on which an even copy fills its places.
  const full = Math.max(1 / size, ...scene.shares, ...found.product.flat())
  const quiet = {fill: "var(--quiet)"}, written = (p) => (slot < 3.8 * em ? fixed(p) : probability(p))
  const [long, thick] = [bars - 8, Math.min(slot - 6, 3.6 * em)]
  const marginal = (name, p, box, filled) => !isBare && [
    h("rect", {...box, fill: "var(--faint)"}),
    h("rect", {...box, [filled]: p * long, fill: COLOURS.marginal, opacity: 0.4}),
    caption(box.x + box.width / 2, box.y + box.height / 2 + 0.35 * em, written(p), {"data-marginal": name}),
  ]
  return h("svg", {width, height, role: "group", "aria-label": title},
    caption(left + side / 2, top - 3.6 * em, title, {class: "title"}),
    caption(left + side / 2, top - 1.9 * em, "X, sent", quiet),
    caption(0, 0, "Y, received", {transform: `translate(${left - 1.9 * em} ${top + side / 2}) rotate(-90)`, ...quiet}),
    !isBare && caption(right + long / 2, top - 0.5 * em, "Marginal", quiet),
    range(size).map((at) => [
      caption(left + middle(at), top - 0.5 * em, String(at)),
      caption(left - 0.8 * em, top + middle(at) + 0.35 * em, String(at)),
      marginal("y", found.ofY[at], {x: right, y: top + middle(at) - thick / 2, width: long, height: thick}, "width"),
      marginal("x", found.ofX[at], {x: left + middle(at) - thick / 2, y: bottom, width: thick, height: long}, "height"),
    ]),
    rows.map((row, y) => row.map((p, x) => {
      const edge = Math.sqrt(Math.min(1, p / full)) * (slot - 6)
      return h("g", {transform: `translate(${left + middle(x)} ${top + middle(y)})`, ...isHandled && dragging(scene, x, y)},
        h("rect", {x: -slot / 2, y: -slot / 2, width: slot, height: slot, fill: "transparent", stroke: "var(--line)"}),
        h("rect", {x: -edge / 2, y: -edge / 2, width: edge, height: edge, rx: 3, fill: COLOURS.table, opacity: isHandled ? 0.65 : 0.3}),
        caption(0, 0.35 * em, written(p), {"data-entry": isHandled ? "table" : "product", ...!p && quiet}))
    })),
    isHandled && shows("entropies") && [
      found.byColumn.map((nats, x) => caption(left + middle(x), bottom + bars + 0.7 * em, fixed(inUnit(nats, unit)), {"font-weight": 600})),
      caption(left + side / 2, bottom + bars + 2.2 * em, `Each column's entropy (${unit})`, quiet),
    ])
}

// The information's bar starts where the conditional entropy's ends, so the two add up to the first.
function entropies({size, unit, found, shows}, width, height) {
  const bars = [
    shows("entropies") && ["before", "H(Y): before X is known", 0],
    shows("entropies") && ["after", "H(Y | X): once X is known", 0],
    shows("information") && ["information", "I(X; Y): the information", shows("entropies") ? found.after : 0],
  ].filter(Boolean)
  const tall = Math.min(height, (84 * bars.length + 52) * typeScale())
  return h("div", {style: "align-self: center"}, chart({
    width, height: tall, x: [0, inUnit(Math.log(size), unit)], y: [bars.length, 0], yTicks: [],
    xLabel: unit === "bits" ? "Bits" : "Nats", label: "Bars of the readouts",
  }, (x, y) => bars.map(([name, words, from], at) => [
    caption(x(0) + 6, y(at + 0.4) - 5, words, {"text-anchor": "start", ...HALO}),
    h("rect", {x: x(inUnit(from, unit)), y: y(at + 0.4), width: x(inUnit(found[name], unit)) - x(0), height: y(0.48) - y(0), fill: COLOURS[name]}),
  ])))
}

infotiles.figures.joint = {
  adjusted: (_, key) => (key === "size" ? {masses: ""} : {}),
  draw(stage) {
    const {state: {size, masses, unit}, set, shows, scratch} = stage
    const presets = presetsOf(size), shares = sharesIn(masses, presets["Noisy copy"])
    const rows = range(size).map((y) => shares.slice(y * size, (y + 1) * size)), found = joint(rows)
    const scene = {size, unit, shares, found, set, shows, scratch}
    const picture = (name, content) => shows(name) && {draw: grid.bind(null, scene, content), narrowHeight: content.isHandled && shows("entropies") ? 400 : 370}
    const table = picture("table", {rows, title: "Joint table: drag up or down", isHandled: true})
    const count = 2 * shows("entropies") + shows("information")
    // With every panel shown, the table that is dragged keeps the whole height.
    const isCrowded = table && shows("product") && shows("entropies") && !stage.isNarrow
    const product = picture("product", {rows: found.product, title: "Product of the marginals", isBare: isCrowded})
    const bars = count > 0 && {draw: entropies.bind(null, scene), narrowHeight: 52 * count + 52, weight: 0.26}
    const stacked = {draw(width, height) {
      const lower = Math.round(bars.narrowHeight * (0.6 + 0.3 * typeScale()))
      return h("div", null, product.draw(width, height - lower), bars.draw(width, lower))
    }}
    const reading = (name, meaning) => readout(name, amount(found[name], unit), meaning, COLOURS[name])
    return arranged(stage, {
      readouts: [
        ...shows("entropies") ? [reading("before", "Entropy of Y"), reading("after", "Conditional entropy")] : [],
        shows("information") && reading("information", "Mutual information"),
      ],
      rows: isCrowded ? [[table, stacked]] : table && product ? [[table, product], [bars]] : [[table, product, bars]],
      buttons: table ? presetButtons(presets, shares, set) : [],
    })
  },
}
