// One cell's counts go into its term, and the terms add up to the estimate.
const {h, chart, handle, readout, clamp, fixed, typeScale, remembered} = infotiles
const {COLOURS, signColour, bits, readouts, tinted, working, result, newSample, layout, square} = infotiles.points
const {dots, box, cellBoxes, cellKey, strips, outline, sheet, truthLine} = infotiles.points
const {cells: {cut, total}, samples: {normalPair, normalBits}} = infotiles.arithmetic
const [MEAN_CM, DEVIATION_CM] = [170, 9]
const WORKINGS = ["counts", "expected", "term"]
const NOTES = [...WORKINGS, "sum"]
const DOMAIN = [138, 202]

const peopleOf = remembered((n, r, columns, seed) => {
  const {x, y} = normalPair(n, r, seed), inCm = (values) => values.map((value) => MEAN_CM + DEVIATION_CM * value)
  const points = {x: inCm(x), y: inCm(y)}
  return {points, cells: cut(points, columns)}
})

function picture({state: {n, columns}, set, shows}, {points, cells}, picked, side) {
  const axes = {x: DOMAIN, y: DOMAIN, xLabel: "Height (cm)", yLabel: "Arm span (cm)", label: "People in cells"}
  const moved = (place, way) => clamp(place + way, 0, columns - 1)
  return square(side, axes, (x, y) => [
    cellBoxes(cells, x, y, shows("sum") && !WORKINGS.some(shows)),
    WORKINGS.some(shows) && strips(cells[picked], x, y),
    dots(points, x, y, {size: (n > 1000 ? 2.5 : 4.5) * (side > 400 ? 1 : 0.75)}),
    NOTES.some(shows) && outline(cells[picked], x, y),
    NOTES.some(shows) && sheet(x, y, handle({
      label: "Chosen cell",
      reading: `column ${Math.floor(picked / columns) + 1}, cell ${picked % columns + 1} from the bottom`,
      onPoint: (across, up) => set({cell: cells.findIndex(({right, top}) => x.invert(across) <= right && y.invert(up) <= top)}),
      onArrow: (dx, dy) => set({cell: moved(Math.floor(picked / columns), dx) * columns + moved(picked % columns, dy)}),
    })),
  ])
}

// Each bar starts where the last one ended.
function waterfall(cells, picked, truth, width, height) {
  const levels = [0, ...cells.map((_, at) => total(cells.slice(0, at + 1)))]
  const options = {
    width, height, x: [0, cells.length], y: [Math.min(...levels), 1.08 * Math.max(0.1, truth, ...levels)], xTicks: [],
    xLabel: "Cells, column by column", yLabel: "Sum so far (bits)", label: "The terms, added one by one",
  }
  return chart(options, (x, y) => {
    const bar = (at) => ({left: at, right: at + 1, bottom: Math.min(levels[at], levels[at + 1]), top: Math.max(levels[at], levels[at + 1])})
    return [
      box({left: picked, right: picked + 1}, x, y, {fill: "var(--faint)"}),
      cells.map(({term}, at) => box(bar(at), x, y, {fill: signColour(term), stroke: signColour(term), "stroke-width": 0.5})),
      outline(bar(picked), x, y),
      truthLine(truth, x, y),
    ]
  })
}

function notes({state: {n, r}, shows, height}, cells, picked, width) {
  const {count, inColumn, inRow, expected, term} = cells[picked], whole = (value) => fixed(value, 0)
  const used = (68 * WORKINGS.filter(shows).length + 120) * typeScale()
  const shownExpected = String(Number(expected.toFixed(2)))
  return [
    shows("counts") && readouts(
      readout("count", whole(count), "in the cell", "var(--ink)"),
      readout("column", whole(inColumn), "in its column", COLOURS.column),
      readout("row", whole(inRow), "in its row", COLOURS.row)),
    shows("expected") && working("Expected count = column × row / everyone",
      tinted(COLOURS.column, whole(inColumn)), " × ", tinted(COLOURS.row, whole(inRow)), ` / ${whole(n)} = `,
      result("expected", shownExpected)),
    shows("term") && working("Term = share × log₂(count / expected count)",
      `${count}/${n} × log₂(${count}/${shownExpected}) = `, tinted(signColour(term), result("term", bits(term, 3)))),
    shows("sum") && [
      readouts(
        readout("estimate", bits(total(cells)), `sum of the ${cells.length} terms`),
        readout("truth", bits(normalBits(r)), "true value (dashed)")),
      waterfall(cells, picked, normalBits(r), width, clamp(height - used, 140, Math.min(380, 0.9 * width))),
      cellKey(),
    ],
  ]
}

infotiles.figures.terms = {
  draw(given) {
    const {state, set, shows} = given, people = peopleOf(state.n, state.r, state.columns, state.seed)
    const picked = Math.min(state.cell, people.cells.length - 1)
    return layout(given, shows("points") && ((side) => picture(given, people, picked, side)), newSample(state, set),
      NOTES.some(shows) && ((width) => notes(given, people.cells, picked, width)))
  },
}
