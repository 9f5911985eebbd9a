// Paint points, and see their correlation beside their information.
const {h, chart, handle, button, readout, clamp, range, fixed, through, remembered} = infotiles
const {bits, stack, readouts, newSample, layout, square, box, dots, cellBoxes, cellKey, sheet} = infotiles.points
const {paint: {LAST, RADIUS, GOAL, written, sprayed, measured}, samples: {shuffled, bestLine}} = infotiles.arithmetic
const DOMAIN = [-RADIUS, LAST + RADIUS]
// In steps of the grid.
const [DAB_SPACING, KEY_STEP] = [1.5, 2]

const cloudOf = remembered(({shape, paint, seed, shuffle}) => {
  const painted = sprayed(shape, paint, seed), points = shuffle ? shuffled(painted, seed, shuffle) : painted
  return {points, ...measured(points)}
})

// Each stroke, and each Clear, can be undone.
function remember({state: {shape, paint}, scratch}) {
  scratch.history.push({shape, paint})
}

function spray({state, set, constants}, places) {
  const paint = state.paint + written(places.map((place) => place.map(Math.round)))
  set({paint: paint.slice(0, 2 * constants.mostDabs), shuffle: 0})
}

// Dabs are evenly spaced, however fast the brush moves.
function strokeTo(given, target) {
  const {scratch} = given, from = scratch.brush, distance = Math.hypot(target[0] - from[0], target[1] - from[1])
  const places = range(Math.floor(distance / DAB_SPACING)).map((at) =>
    from.map((start, axis) => start + (target[axis] - start) * (at + 1) * DAB_SPACING / distance))
  if (places.length === 0) return
  scratch.brush = places.at(-1)
  spray(given, places)
}

function brush(given, x, y) {
  const {scratch, redraw} = given, onGrid = (place) => place.map((value) => clamp(value, 0, LAST))
  const begin = () => {
    remember(given)
    spray(given, [scratch.brush])
  }
  return [
    h("circle", {
      cx: x(scratch.brush[0]), cy: y(scratch.brush[1]), r: x(RADIUS) - x(0), visibility: scratch.hasKeys ? "visible" : "hidden",
      fill: "var(--ink)", "fill-opacity": scratch.isDown ? 0.5 : 0, stroke: "var(--ink)", "stroke-width": 2,
    }),
    sheet(x, y, {
      ...handle({
        label: "Brush. The arrow keys move it, and Space lowers or lifts it",
        reading: `${scratch.isDown ? "down" : "up"} at ${scratch.brush.map(Math.round).join(", ")}`,
        onPoint(across, up, isFirst) {
          const target = onGrid([x.invert(across), y.invert(up)])
          if (!isFirst) return strokeTo(given, target)
          Object.assign(scratch, {brush: target, hasKeys: false, isDown: false})
          begin()
        },
        onArrow(...ways) {
          const target = onGrid(scratch.brush.map((value, axis) => value + KEY_STEP * ways[axis]))
          if (scratch.isDown) strokeTo(given, target)
          Object.assign(scratch, {brush: target, hasKeys: true})
          redraw()
        },
        onPress() {
          Object.assign(scratch, {hasKeys: true, isDown: !scratch.isDown})
          scratch.isDown ? begin() : redraw()
        },
      }),
      style: "cursor: crosshair",
      onkeyup() {
        scratch.hasKeys = true
        redraw()
      },
    }),
  ]
}

function trend({n, points}, x, y) {
  const line = bestLine(points), isInside = ([, up]) => up >= DOMAIN[0] && up <= DOMAIN[1]
  const places = n ? range(LAST + 1).map((across) => [across, line(across)]).filter(isInside) : []
  return h("path", {d: through(places.map(([across, up]) => [x(across), y(up)])), stroke: "var(--purple)", "stroke-width": 3, fill: "none"})
}

function picture(given, cloud, side) {
  const {state, shows, scratch, constants} = given
  const hint = state.paint.length === 2 * constants.mostDabs ? "The paint has run out. Undo or Clear gives it back."
    : scratch.hasKeys ? "Arrows move the brush. Space lowers or lifts it."
    : state.shuffle ? "The y values are shuffled." : cloud.n === 0 ? "Drag here to spray points." : ""
  return square(side, {x: DOMAIN, y: DOMAIN, xTicks: [], yTicks: [], xLabel: "x", yLabel: "y", label: "Your cloud"}, (x, y) => [
    box({}, x, y, {fill: "none", stroke: "var(--line)"}),
    cellBoxes(shows("information") ? cloud.cells : [], x, y, true),
    dots(cloud.points, x, y, {size: side > 400 ? 4 : 3}),
    shows("correlation") && trend(cloud, x, y),
    h("text", {
      x: x(LAST / 2), y: cloud.n ? y.range[1] + 20 : y(LAST / 2), "text-anchor": "middle",
      stroke: "var(--paper)", "stroke-width": 4, "paint-order": "stroke",
    }, hint),
    brush(given, x, y),
  ])
}

function buttons(given, cloud) {
  const {state, set, shows, scratch} = given
  return [
    button("Undo", () => set({...scratch.history.pop(), shuffle: 0}), {disabled: scratch.history.length === 0}),
    button("Clear", () => {
      remember(given)
      set({shape: "blank", paint: "", shuffle: 0})
    }, {disabled: cloud.n === 0}),
    newSample(state, set),
    shows("chance") && [
      button("Shuffle y", () => set({shuffle: state.shuffle % 999 + 1}), {disabled: cloud.n === 0}),
      button("Unshuffle", () => set({shuffle: 0}), {disabled: state.shuffle === 0}),
    ],
  ]
}

// Bars from zero, as [value, colour].
const meter = (width, label, ticks, ...bars) =>
  chart({width, height: 42, x: [ticks[0], ticks.at(-1)], y: [0, 1], xTicks: ticks, yTicks: [], label, margin: {top: 4, left: 8}},
    (x, y) => [
      box({}, x, y, {fill: "var(--faint)"}),
      bars.map(([value, fill]) => box({left: Math.min(0, value || 0), right: Math.max(0, value || 0)}, x, y, {fill})),
    ])

function challenge({n, bits: found, chance, met}, isOwn) {
  const isMet = isOwn && Object.values(met).every(Boolean)
  const goal = (isReached, words) => h("div", {style: isReached ? "" : "color: var(--quiet)"}, isReached ? "✓ " : "○ ", words)
  return h("div", {class: "note", style: `padding: 6px 12px; border-left: 4px solid var(--${isMet ? "green" : "line"})`},
    h("output", {"data-readout": "challenge", style: "font-weight: 600"}, isMet ? "You have done it." : "The challenge"),
    goal(isOwn, "Start from a blank page"),
    goal(met.points, `At least ${GOAL.points} points (now ${fixed(n, 0)})`),
    goal(met.r, `r between −${GOAL.r} and ${GOAL.r}`),
    // Rounding down, so that it never reads 1.00 while the goal is missed.
    goal(met.bits, `${GOAL.bits} bit above chance (now ${fixed(Math.max(0, Math.floor(100 * (found - chance)) / 100))})`))
}

function notes({state, shows}, cloud, width) {
  const said = (value) => (cloud.n ? bits(value) : "–")
  return [
    shows("correlation") && stack(0,
      readout("r", fixed(cloud.r), "correlation r, with the best line", "var(--purple)"),
      meter(width, "Correlation", [-1, 0, 1], [cloud.r, "var(--purple)"])),
    (shows("information") || shows("chance")) && stack(0,
      readouts(
        shows("information") && readout("information", said(cloud.bits), "estimated information", "var(--green)"),
        shows("chance") && readout("chance", said(cloud.chance), "by chance (shuffled)", "var(--grey)")),
      meter(width, "Information in bits", [0, 1, 2, 3],
        [shows("information") ? cloud.bits : 0, "var(--green)"], [shows("chance") ? cloud.chance : 0, "var(--grey)"])),
    shows("information") && shows("points") && cellKey(),
    shows("challenge") && challenge(cloud, state.shape === "blank"),
  ]
}

infotiles.figures.cloud = {
  draw(given) {
    const {state, shows, scratch} = given, cloud = cloudOf(state)
    scratch.history ??= []
    scratch.brush ??= [LAST / 2, LAST / 2]
    return layout(given, shows("points") && ((side) => picture(given, cloud, side)), buttons(given, cloud),
      ["correlation", "information", "chance", "challenge"].some(shows) && ((width) => notes(given, cloud, width)))
  },
  adjusted: (state, key) => (key === "shape" ? {paint: "", shuffle: 0} : {}),
}
