// Lets one panel fill the figure's space. The server's models stay as they are.
const BAR_HEIGHT = 30
const HIDDEN = {display: "none"}
const FILLING = {
  flex: "1 1 0", "align-self": "stretch", width: "auto", height: "auto",
  "min-width": "0", "max-width": "none", "max-height": "none",
}
const UPRIGHT = {display: "flex", "flex-direction": "column", "flex-wrap": "nowrap"}
const SLIM = {flex: "none", height: "auto", "min-height": "0", "max-width": "none", width: "auto", "align-self": "stretch"}

const childrenOf = (view) => (view.child_views ?? []).filter(({model}) => model.visible)
const holds = (view, test) => test(view) || childrenOf(view).some((child) => holds(child, test))
const isPlayer = ({model}) => model.name === "player" || model.type === "Slider"
const isBox = (view) => ["Row", "Column", "GridBox", "GridPlot"].includes(view?.model.type)

// From the plot up to the box that holds the whole figure. Tabs and messages stand outside that.
function wayUp(plot, others) {
  const way = lineage(plot)
  let top = way.findIndex((box) => others.every((other) => lineage(other).includes(box)))
  while (isBox(way[top + 1])) top++
  return way.slice(0, top + 1)
}

// For each element, the styles that leave only the plot and the players.
function stylesFor(plot, others) {
  const styles = new Map(), way = wayUp(plot, others)
  const add = (view, style) => styles.set(view.el, {...styles.get(view.el), ...style})
  const keepPlayers = (view) => {
    if (!holds(view, isPlayer)) return add(view, HIDDEN)
    if (isPlayer(view)) return
    if (holds(view, isPlot)) add(view, SLIM)
    childrenOf(view).forEach(keepPlayers)
  }
  // Words that stand with this plot and no other, such as its heading, stay with it.
  const isPrivate = (box) => others.length > 0 && !holds(box, (view) => others.includes(view) || isPlayer(view))
  way.slice(1).forEach((box, at) => {
    add(way[at], FILLING)
    if (isPrivate(box)) return
    add(box, UPRIGHT)
    childrenOf(box).filter((view) => view !== way[at]).forEach(keepPlayers)
  })
  const roomy = way.findLast(isPrivate) ?? plot
  add(roomy, {"margin-top": `${BAR_HEIGHT}px`, position: "relative"})
  return {styles, roomy}
}

// Shows the axis that the plot had left to another, and returns the way back.
function ownAxis(plot, others) {
  const lent = lentAxis(plot, others), axis = plot.model.below.find(({type}) => type.endsWith("Axis"))
  if (!lent || !axis) return () => {}
  const before = {visible: false, axis_label: axis.axis_label}
  axis.setv({visible: true, axis_label: lent.model.axis_label}, {sync: false})
  return () => axis.setv(before, {sync: false})
}

let restyled = {styles: new Map(), undo: []}

// With no plot, it puts everything back. It returns the view over which there is room for the buttons.
function showAlone(plot) {
  const all = plots().filter(isOnPage), others = all.filter((other) => other !== plot)
  const {styles, roomy} = plot ? stylesFor(plot, others) : {styles: new Map()}
  const isSame = styles.size === restyled.styles.size
    && [...styles].every(([el, style]) => JSON.stringify(style) === JSON.stringify(restyled.styles.get(el)))
  if (isSame) return roomy
  restyled.undo.forEach((step) => step())
  restyled = {styles, undo: []}
  for (const [{style}, changes] of styles) {
    for (const [key, value] of Object.entries(changes)) {
      const before = style.getPropertyValue(key)
      style.setProperty(key, value, "important")
      restyled.undo.push(() => style.setProperty(key, before))
    }
  }
  if (plot) restyled.undo.push(ownAxis(plot, others))
  all[0]?.invalidate_layout()
  return roomy
}

// A link may name a plot that waits behind a button of `panels.on_demand`.
function openDetail(name) {
  const around = plots().filter((plot) => nameOf(plot) === name).flatMap(lineage).map(({model}) => model)
  const opens = ({model}) => model.js_property_callbacks?.["change:active"]
    ?.some(({args}) => (args.details ?? args.get?.("details"))?.some((detail) => around.includes(detail)))
  const button = Bokeh.index.query_one((view) => view.model.type === "Toggle" && !view.model.active && isOnPage(view) && opens(view))
  if (button) button.model.active = true
}
