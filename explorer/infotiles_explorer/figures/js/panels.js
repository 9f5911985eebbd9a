// Finds the plots of a page, and what belongs to each though it stands elsewhere.
const boxOf = (view) => view.el.getBoundingClientRect()
const isShown = (view) => boxOf(view).width > 0 && boxOf(view).height > 0
const isPlot = (view) => view.model.type === "Figure" || view.model.type === "Plot"
const lineage = (view) => (view ? [view, ...lineage(view.parent)] : [])
// What `alone.js` has hidden is still on the page, since no model knows of it.
const isOnPage = (view) => view.el.isConnected && lineage(view).every(({model}) => model.visible !== false)
const plots = () => [...Bokeh.index.query(isPlot)]
const slug = (words) => words.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "").slice(0, 60)

// Each plot with its name in an address.
function panels() {
  const found = plots().filter(isOnPage)
  const names = found.map(nameOf)
  return found.map((plot, at) => {
    const twins = names.slice(0, at).filter((name) => name === names[at]).length
    return {plot, name: names[at] + (twins ? `-${twins + 1}` : "")}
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
const titleOf = ({plot, name}) => (plot.model.title?.text || name.replaceAll("-", " ")).replaceAll("\u200b", "")
