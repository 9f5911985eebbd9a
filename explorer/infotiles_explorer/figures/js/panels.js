// Finds the panels of a page. A panel is a plot, with the colour bars and strips that only serve it.
const boxOf = (view) => view.el.getBoundingClientRect()
const isShown = (view) => boxOf(view).width > 0 && boxOf(view).height > 0
const isPlot = (view) => view.model.type === "Figure" || view.model.type === "Plot"
const lineage = (view) => (view ? [view, ...lineage(view.parent)] : [])
// What `alone.js` has hidden is still on the page, since no model knows of it.
const isOnPage = (view) => view.el.isConnected && lineage(view).every(({model}) => model.visible !== false)
const plots = () => [...Bokeh.index.query(isPlot)]
const slug = (words) => words.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "").slice(0, 60)

const isAside = ({model}) => model.tags.includes("strip") || /colour bar|legend/.test(model.name)

// The nearest in the layout that shares an axis with it, or else just the nearest.
function servedBy(aside, mains) {
  const sharing = mains.filter(({model}) => ["x_range", "y_range"].some((axis) => model[axis] === aside.model[axis]))
  const among = sharing.length ? sharing : mains
  return lineage(aside).map((box) => among.findLast((main) => lineage(main).includes(box))).find(Boolean)
}

function panels() {
  const all = plots().filter(isOnPage), mains = all.filter((plot) => !isAside(plot))
  const found = (mains.length ? mains : all).map((main) => ({main, plots: [main]}))
  for (const aside of mains.length ? all.filter(isAside) : []) {
    found.find(({main}) => main === servedBy(aside, mains)).plots.push(aside)
  }
  const names = found.map(({main}) => nameOf(main))
  return found.map((panel, at) => {
    const twins = names.slice(0, at).filter((name) => name === names[at]).length
    return {...panel, name: names[at] + (twins ? `-${twins + 1}` : "")}
  })
}

// Stacked plots show their common axis once. This is the view of it, if `plot` relies on another's.
function lentAxis(plot, others) {
  const below = ({model}) => model.below.find((each) => each.type.endsWith("Axis") && each.visible)
  const lender = others.find((other) => other.model.x_range === plot.model.x_range && below(other))
  return lender && !below(plot) ? lender.views.find_one(below(lender)) : null
}

// The text that names a plot in place of a title.
function headingOf(plot) {
  const boxes = lineage(plot).slice(1).filter((box) => [...box.views.query(isPlot)].filter(isOnPage).length === 1)
  const isHeading = ({model, el}) => model.name?.endsWith("heading") || getComputedStyle(el).fontWeight >= 600
  return boxes.flatMap((box) => box.child_views ?? []).find((view) => textOf(view) && isShown(view) && isHeading(view))
}

const nameOf = (plot) => slug(plot.model.name ?? "") || "plot"
const titleOf = ({main, name}) => (main.model.title?.text || name.replaceAll("-", " ")).replaceAll("\u200b", "")
