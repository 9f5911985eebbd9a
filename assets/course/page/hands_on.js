// The stage for a figure that computes in the browser. See lesson.js for what a stage provides.
const {h, render} = infotiles
const NARROW = matchMedia("(max-width: 900px)")

function typed(rule, text) {
  if (rule.values) return rule.values.find((value) => String(value).toLowerCase() === text.toLowerCase())
  if (rule.pattern) return text.length <= 500 && new RegExp(`^(?:${rule.pattern})$`).test(text) ? text : undefined
  const value = text.trim() === "" ? NaN : Number(text)
  return value >= rule.low && value <= rule.high && (!rule.isWhole || Number.isInteger(value)) ? value : undefined
}

page.stages ??= {}
page.stages.handsOn = (figure, element, change) => {
  const {rules, defaults, panels, constants} = page.figures[figure.view], script = infotiles.figures[figure.view]
  const stateOf = (values) => Object.fromEntries(Object.entries(rules).map(([key, rule]) => [key, typed(rule, values[key])]))
  const written = (changes) => Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, String(value)]))
  const scratch = {}
  let values, hidden

  function draw() {
    const shown = (figure.panels.length ? figure.panels : panels).filter((name) => !hidden.includes(name))
    render(element, shown.length > 0 && h("div", {class: "hands-on"}, script.draw({
      state: stateOf(values),
      set: (changes) => change(written(changes)),
      shows: (name) => shown.includes(name),
      width: Math.min(element.clientWidth, Math.floor(element.getBoundingClientRect().width)),
      height: NARROW.matches ? Infinity : element.clientHeight,
      isNarrow: NARROW.matches,
      constants,
      scratch,
      redraw: draw,
    })))
  }
  let size = ""
  const sizes = new ResizeObserver(() => {
    const now = `${element.clientWidth} ${NARROW.matches || element.clientHeight}`
    if (size !== (size = now)) requestAnimationFrame(() => element.isConnected && draw())
  })
  sizes.observe(element)

  return {
    expected: (key, text) => (typed(rules[key], text) === undefined ? rules[key].expected : ""),
    normal: (key, text) => String(typed(rules[key], text)),
    adjusted: (next, key) => written(script.adjusted?.(stateOf(next), key, constants) ?? {}),
    unused: (now) => script.unused?.(stateOf(now)) ?? [],
    show(now, waiting) {
      [values, hidden] = [now, waiting]
      draw()
    },
    link() {
      const own = Object.entries(values).filter(([key, text]) => String(typed(rules[key], defaults[key])) !== text)
      const [path, keys] = figure.link.split("?")
      return {words: "Open this figure alone", href: path + page.search([...new URLSearchParams(keys), ...own])}
    },
    close() {
      sizes.disconnect()
      script.close?.(scratch)
    },
  }
}
