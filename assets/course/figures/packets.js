// A tree of bands beside its tiling of time and frequency, with a sound above and one tile's waveform below.
const {h, chart, handle, button, readout, range, clamp, fixed, scale, remembered} = infotiles

const DEPTH = 4, ROWS = 2 ** DEPTH, TOP_KHZ = 4, MILLISECONDS = 32
const [STRONG, CHOSEN] = ["var(--blue)", "var(--vermilion)"]

const edgesOf = ({level, band}) => [band, band + 1].map((edge) => edge * TOP_KHZ / 2 ** level)
const hertzOf = (node) => `${edgesOf(node).map((edge) => fixed(1000 * edge, 0)).join(" to ")} Hz`
const isSame = (one, other) => one.level === other.level && one.band === other.band

const ordersOf = remembered((tree, filters) => {
  const {packets: {nodesOf, inTimeOrder}, vowels: {LENGTH}} = infotiles.arithmetic
  return nodesOf(tree).filter(({isLeaf}) => isLeaf).map((leaf) => ({...leaf, order: inTimeOrder(leaf, LENGTH, filters)}))
})

function treeButtons(nodes, set) {
  const {treeWhere} = infotiles.arithmetic.packets, deepest = Math.max(...nodes.map(({level}) => level))
  const grown = treeWhere((node) => node.level < DEPTH && nodes.some((each) => isSame(each, node)))
  const cut = treeWhere((node) => node.level < deepest - 1 && nodes.some((each) => !each.isLeaf && isSame(each, node)))
  return infotiles.signalParts.strip("row", [
    button("Split every band", () => set({tree: grown})), button("Merge the narrowest", () => set({tree: cut})),
  ])
}

function treePlot(nodes, {width, height, margin}, set) {
  const {treeWhere} = infotiles.arithmetic.packets, {em} = infotiles.signalParts
  const x = scale([0, DEPTH], [16, width - 4]), y = scale([0, TOP_KHZ], [height - margin.bottom, margin.top])
  const middle = (node) => y((edgesOf(node)[0] + edgesOf(node)[1]) / 2)
  const toggled = (pressed) => treeWhere((node) =>
    (isSame(node, pressed) ? pressed.isLeaf : nodes.some((each) => !each.isLeaf && isSame(each, node))))
  const branches = nodes.slice(1).map((node) => {
    const from = x(node.level - 1), to = x(node.level), bend = (from + to) / 2
    const start = middle({level: node.level - 1, band: node.band >> 1})
    return `M${from} ${start}C${bend} ${start} ${bend} ${middle(node)} ${to} ${middle(node)}`
  })
  const leads = nodes.filter(({isLeaf}) => isLeaf).map((leaf) => `M${x(leaf.level)} ${middle(leaf)}H${width}`)
  return h("svg", {width, height, role: "group", "aria-label": "The tree"},
    h("text", {class: "title", x: 4, y: 1.2 * em()}, "The tree"),
    h("path", {d: branches.join(""), fill: "none", stroke: "var(--grey)", "stroke-width": 2}),
    h("path", {d: leads.join(""), stroke: "var(--line)", "stroke-dasharray": "2 4"}),
    nodes.filter(({level}) => level < DEPTH).map((node) => h("g", {
      transform: `translate(${x(node.level)} ${middle(node)})`,
      ...handle({label: `${node.isLeaf ? "Split" : "Merge"} ${hertzOf(node)}`, onPress: () => set({tree: toggled(node)})}),
    },
    h("rect", {x: -16, y: -16, width: 32, height: 32, fill: "transparent"}),
    h("circle", {r: 11, fill: node.isLeaf ? "var(--ink)" : "var(--paper)", stroke: "var(--ink)", "stroke-width": 1.5}),
    h("path", {d: `M-5 0h10${node.isLeaf ? "M0 -5v10" : ""}`, stroke: node.isLeaf ? "var(--paper)" : "var(--ink)", "stroke-width": 2}))))
}

function picker(x, y, {leaf, place}, state, set) {
  const {LENGTH} = infotiles.arithmetic.vowels, rows = ROWS >> leaf.level
  const choose = (sample, row) => set({tile_sample: clamp(Math.floor(sample), 0, LENGTH - 1), tile_row: clamp(Math.floor(row), 0, ROWS - 1)})
  return h("rect", {...infotiles.signalParts.frameOf(x, y), fill: "transparent", ...handle({
    label: "Chosen tile",
    reading: `number ${place + 1} of ${hertzOf(leaf)}`,
    onPoint: (across, up) => choose(x.invert(across) / MILLISECONDS * LENGTH, y.invert(up) / TOP_KHZ * ROWS),
    onArrow: (right, up) => choose(state.tile_sample + right * 2 ** leaf.level, up > 0 ? (leaf.band + 1) * rows : leaf.band * rows + up),
  })})
}

function tilesPlot(leaves, box, chosen, state, set) {
  const most = Math.max(...leaves.flatMap(({values}) => values.map(Math.abs)))
  const title = box.width > 36 * infotiles.signalParts.em() ? "The tiles: the stronger the colour, the larger the coefficient" : "The tiles"
  return chart({...box, title, x: [0, MILLISECONDS], y: [0, TOP_KHZ], xLabel: "Time (ms)", yLabel: "Frequency (kHz)", yTicks: range(TOP_KHZ + 1)}, (x, y) => {
    const tile = (leaf, place) => {
      const [low, high] = edgesOf(leaf).map(y), width = (x.range[1] - x.range[0]) / leaf.values.length
      return {x: x(0) + place * width, y: high, width, height: low - high}
    }
    const sides = (leaf) => leaf.values.map((_, place) => tile(leaf, place)).map((each) => `M${each.x + each.width} ${each.y}v${each.height}`).join("")
    return [
      h("g", {fill: STRONG, "data-tiles": true}, leaves.map((leaf) => leaf.values.map((value, place) =>
        h("rect", {...tile(leaf, place), "fill-opacity": (Math.abs(value) / most).toFixed(3)})))),
      h("g", {stroke: "var(--line)"}, leaves.map((leaf) => [
        h("path", {d: sides(leaf), "stroke-width": Math.min(0.7, tile(leaf, 0).width / 10)}),
        h("path", {d: `M${x(0)} ${tile(leaf, 0).y}H${x(MILLISECONDS)}`}),
      ])),
      chosen && [
        h("rect", {...tile(chosen.leaf, chosen.place), fill: "none", stroke: CHOSEN, "stroke-width": 2.5}),
        picker(x, y, chosen, state, set),
      ],
    ]
  })
}

// `span` is a stretch of samples to shade.
function wavePlot(samples, {indent, ...box}, title, colour, span) {
  const {curve} = infotiles.signalParts, peak = 1.1 * Math.max(...samples.map(Math.abs)), step = MILLISECONDS / samples.length
  return h("div", {style: `margin-left: ${indent}px`},
    chart({...box, title, x: [0, MILLISECONDS], y: [-peak, peak], yTicks: [0]}, (x, y) => [
      span && h("rect", {x: x(span[0] * step), width: x(span[1] * step) - x(span[0] * step), y: y(peak), height: y(-peak) - y(peak), fill: colour, opacity: 0.15}),
      curve(samples.map((value, at) => [x((at + 0.5) * step), y(value)]), colour),
    ]))
}

function spectrumPlot(samples, box, leaf) {
  const sizes = infotiles.arithmetic.packets.spectrum(samples), peak = 1.1 * Math.max(...sizes), [low, high] = edgesOf(leaf)
  return chart({...box, title: "Spectrum", x: [0, peak], y: [0, TOP_KHZ], xTicks: [0], xLabel: "Magnitude"}, (x, y) => [
    h("rect", {x: x(0), width: x(peak) - x(0), y: y(high), height: y(low) - y(high), fill: CHOSEN, opacity: 0.15}),
    infotiles.signalParts.curve(sizes.map((size, at) => [x(size), y(at / (sizes.length - 1) * TOP_KHZ)]), CHOSEN),
  ])
}

infotiles.figures.packets = {
  unused: ({sound}) => [sound !== "click" && "time", sound !== "tone" && "frequency"].filter(Boolean),

  draw({state, set, shows, width, height, isNarrow, constants}) {
    const {packets: {nodesOf, transform, waveform, fewestHolding}, vowels: {SOUNDS, LENGTH}} = infotiles.arithmetic
    const {em, heightsOf, strip, beside, readoutsHeight, buttonsHeight} = infotiles.signalParts
    const filters = constants[state.wavelet], samples = SOUNDS[state.sound](state), levels = transform(samples, DEPTH, filters)
    const nodes = nodesOf(state.tree)
    const leaves = ordersOf(state.tree, filters).map((leaf) => ({...leaf, values: leaf.order.map((at) => levels[leaf.level][leaf.band][at])}))
    const leaf = leaves.find(({level, band}) => state.tile_row >> DEPTH - level === band), place = state.tile_sample >> leaf.level
    const isChoosing = shows("waveform") || shows("spectrum"), packet = isChoosing && waveform(leaf, leaf.order[place], LENGTH, filters)

    const heights = heightsOf([shows("sound") && 100, ["tree", "tiles", "spectrum"].some(shows) && 340, shows("waveform") && 115], height,
      shows("counts") * readoutsHeight() + shows("tree") * buttonsHeight())
    const treeWidth = shows("tree") ? Math.max(148, Math.floor((shows("tiles") ? 0.24 : 0.5) * width)) : 0
    // A phone has no room for three abreast, so the spectrum goes below.
    const isBelow = isNarrow && shows("tree")
    const spectrumWidth = shows("spectrum") && !isBelow ? Math.floor(Math.max(7 * em(), (shows("tiles") ? 0.17 : 0.45) * width)) : 0
    const across = shows("tiles") ? {indent: treeWidth, width: width - treeWidth - spectrumWidth} : {indent: 0, width}
    const sides = {left: 2.6 * em(), right: 0.7 * em()}, ends = {top: 2.1 * em(), bottom: 3.1 * em()}
    const isAligned = shows("tiles") && !isBelow
    return [
      shows("sound") && wavePlot(samples, {...across, height: heights[0], margin: sides, ...shows("tiles") ? {xTicks: []} : {xLabel: "Time (ms)"}},
        "The sound", "var(--ink)"),
      beside(width,
        shows("tree") && treePlot(nodes, {width: treeWidth, height: heights[1], margin: ends}, set),
        shows("tiles") && tilesPlot(leaves, {width: across.width, height: heights[1], margin: {...sides, ...ends}}, isChoosing && {leaf, place}, state, set),
        shows("spectrum") && spectrumPlot(packet, {
          width: spectrumWidth || width, height: heights[1], margin: ends, ...isAligned ? {yTicks: []} : {yLabel: "Frequency (kHz)"},
        }, leaf)),
      shows("waveform") && wavePlot(packet, {...across, height: heights[2], margin: sides, xLabel: !shows("tiles") && "Time (ms)"},
        "The chosen tile's waveform", CHOSEN, [place, place + 1].map((edge) => edge << leaf.level)),
      shows("tree") && treeButtons(nodes, set),
      shows("counts") && strip("readouts", [
        readout("bands", leaves.length, leaves.length === 1 ? "band" : "bands"),
        readout("tiles", leaves.flatMap(({values}) => values).length, "tiles"),
        readout("strong", fewestHolding(leaves.flatMap(({values}) => values), 0.9), "of them hold 90% of the energy"),
      ]),
    ]
  },
}
