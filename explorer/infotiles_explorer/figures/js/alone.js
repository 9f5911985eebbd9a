// Lets one panel fill the figure's space. The server's models stay as they are.
const BAR_HEIGHT = 30
const HIDDEN = {display: "none"}
const FILLING = {
  flex: "1 1 0", "align-self": "stretch", width: "auto", height: "auto",
  "min-width": "0", "max-width": "none", "max-height": "none",
}
const SLIM = {flex: "none", height: "auto", "min-height": "0", "max-width": "none", width: "auto", "align-self": "stretch"}

const childrenOf = (view) => (view.child_views ?? []).filter(({model}) => model.visible)
const holds = (view, test) => test(view) || childrenOf(view).some((child) => holds(child, test))
const isPlayer = ({model}) => model.name === "player" || model.type === "Slider"
const isBox = (view) => ["Row", "Column", "GridBox", "GridPlot"].includes(view?.model.type)

// From the plot up to the box that holds the whole figure. Tabs and messages stand outside that.
function wayUp(main, others) {
  const way = lineage(main)
  let top = way.findIndex((box) => others.every((other) => lineage(other).includes(box)))
  while (isBox(way[top + 1])) top++
  return way.slice(0, top + 1)
}

// For each element, the styles that leave only the panel and the players.
function stylesFor(panel, all) {
  const styles = new Map(), others = all.flatMap((each) => each.plots).filter((plot) => !panel.plots.includes(plot))
  const isOwn = (view) => panel.plots.includes(view)
  const keepPlayers = (view) => {
    if (!holds(view, isPlayer)) return styles.set(view.el, HIDDEN)
    if (isPlayer(view)) return
    if (holds(view, isPlot)) styles.set(view.el, SLIM)
    childrenOf(view).forEach(keepPlayers)
  }
  const way = wayUp(panel.main, all.flatMap((each) => each.plots))
  // Words that stand with this panel and no other, such as its heading, stay with it.
  const isPrivate = (box) => others.length > 0 && !holds(box, (view) => others.includes(view) || isPlayer(view))
  const whole = way.find((box) => panel.plots.every((plot) => lineage(plot).includes(box)))
  way.slice(1).forEach((box, at) => {
    const child = way[at], rest = childrenOf(box).filter((view) => view !== child)
    const isGrid = box.model.type.startsWith("Grid"), hasAsides = rest.some((view) => holds(view, isOwn))
    styles.set(child.el, {...styles.get(child.el), ...isGrid && hasAsides ? {} : FILLING})
    if (!isPrivate(box)) rest.filter((view) => !holds(view, isOwn)).forEach(keepPlayers)
    if (!hasAsides && !isPrivate(box)) styles.set(box.el, {display: "flex", "flex-direction": "column", "flex-wrap": "nowrap"})
  })
  const roomy = way.findLast(isPrivate) ?? whole
  styles.set(roomy.el, {...styles.get(roomy.el), "margin-top": `${BAR_HEIGHT}px`, position: "relative"})
  return {styles, roomy}
}

// Shows the axis that the panel had left to another, and returns the way back.
function ownAxis({main, plots: own}, all) {
  const lent = !lentAxis(main, own) && lentAxis(main, all.flatMap((each) => each.plots))
  const axis = main.model.below.find(({type}) => type.endsWith("Axis"))
  if (!lent || !axis) return () => {}
  const before = {visible: false, axis_label: axis.axis_label}
  axis.setv({visible: true, axis_label: lent.model.axis_label}, {sync: false})
  return () => axis.setv(before, {sync: false})
}

let restyled = {styles: new Map(), undo: []}

// With no panel, it puts everything back. It returns the view over which there is room for the buttons.
function showAlone(panel, all) {
  const {styles, roomy} = panel ? stylesFor(panel, all) : {styles: new Map()}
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
  if (panel) restyled.undo.push(ownAxis(panel, all))
  all[0]?.main.invalidate_layout()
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
