// Two densities that are dragged, and the integrand of their divergence, both ways round.
const {h, range, fixed, through, chart, readout} = infotiles
const {inUnit, amount, arranged, caption, grips, lawOf, PAIR} = infotiles.distributionParts
const {density, integrand, divergence} = infotiles.arithmetic.distributions
const EDGE = 6, PLACES = range(401).map((at) => EDGE * (at / 200 - 1))
const ABOVE = "var(--purple)", BELOW = "var(--green)"
// A smaller area would not show in two decimals.
const NOTABLE_AREA = 0.005

const outline = (values, x, y) => through(values.map((value, at) => [x(PLACES[at]), y(value)]))
const shaded = (values, x, y, fill, opacity) =>
  h("path", {d: `${outline(values, x, y)}V${y(0)}H${x(-EDGE)}Z`, fill, opacity})

function densities(stage, laws, width, height) {
  const curves = Object.entries(laws).map(([name, law]) => ({name, law, values: PLACES.map((at) => density(law, at))}))
  const top = Math.max(0.5, 1.12 * Math.max(...curves.flatMap(({values}) => values)))
  return chart({
    width, height, x: [-EDGE, EDGE], y: [0, top], title: "Circles move, and diamonds widen",
    xLabel: "Error x (°C)", yLabel: "Density (per °C)",
  }, (x, y) => [
    curves.map(({name, law, values}, at) => [
      shaded(values, x, y, PAIR[name], 0.14),
      h("path", {d: outline(values, x, y), fill: "none", stroke: PAIR[name], "stroke-width": 2.5, "stroke-dasharray": at > 0 && "7 4"}),
      ["mean", "spread"].map((what, line) =>
        caption(at ? x(EDGE) : x(-EDGE) + 8, y(top), `${name.toUpperCase()}: ${what} ${fixed(law[what], line + 1)}`,
          {dy: `${1 + 1.25 * line}em`, "text-anchor": at ? "end" : "start", fill: PAIR[name]})),
    ]),
    curves.map(({name, law}) => grips(stage, name, 1, x, (at) => y(density(law, at)))),
  ])
}

function extraSurprise({title, values, areas}, span, unit, width, height) {
  return chart({width, height, x: [-EDGE, EDGE], y: span, title, xLabel: "Error x (°C)", yLabel: `${unit} per °C`}, (x, y) => {
    const note = (line, words, nats, swatch) => h("text", {x: x(EDGE), y: y(span[1]), dy: `${1 + 1.25 * line}em`, "text-anchor": "end"},
      `${words} ${fixed(inUnit(nats, unit))} `, swatch && h("tspan", {fill: swatch}, "■"))
    return [
      shaded(values.map((value) => Math.max(0, value)), x, y, ABOVE, 0.7),
      shaded(values.map((value) => Math.min(0, value)), x, y, BELOW, 0.7),
      h("path", {d: through([[x(-EDGE), y(0)], [x(EDGE), y(0)]]), stroke: "var(--grey)"}),
      h("path", {d: outline(values, x, y), fill: "none", stroke: "var(--ink)", "stroke-width": 1.2}),
      note(0, "Area above", areas.above, ABOVE),
      note(1, "Area below", areas.below, BELOW),
      areas.beyond > NOTABLE_AREA && note(2, "Of these, out of sight", areas.beyond),
    ]
  })
}

infotiles.figures.divergence = {
  draw(stage) {
    const {state, shows} = stage, {unit} = state
    const laws = {p: {...lawOf(state, "p"), humps: state.humps}, q: lawOf(state, "q")}
    const ways = [["forward", "p", "q"], ["backward", "q", "p"]].filter(([name]) => shows(name)).map(([name, real, expected]) => {
      const [from, to] = [real.toUpperCase(), expected.toUpperCase()], areas = divergence(laws[real], laws[expected], EDGE)
      return {
        areas,
        title: `Extra surprise with ${to}, weighted by ${from}`,
        values: PLACES.map((at) => inUnit(integrand(laws[real], laws[expected], at), unit)),
        reading: readout(name, amount(areas.value, unit), `Divergence D(${from} ‖ ${to})`),
      }
    })
    const all = ways.flatMap(({values}) => values)
    const span = [1.1 * Math.min(inUnit(-0.12, unit), ...all), 1.25 * Math.max(inUnit(0.3, unit), ...all)]
    return arranged(stage, {
      readouts: ways.map(({reading}) => reading),
      rows: [
        [shows("densities") && {draw: densities.bind(null, stage, laws), narrowHeight: 250}],
        ways.map((way) => ({draw: extraSurprise.bind(null, way, span, unit), narrowHeight: 220})),
      ],
    })
  },
}
