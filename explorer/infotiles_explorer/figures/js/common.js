// Precedes every script.

const partOf = (view, selector) => view?.el?.shadowRoot?.querySelector(selector) ?? undefined
const typeScale = (view) => (view && +getComputedStyle(view.el).getPropertyValue("--type-scale")) || 1
const textOf = (view) => partOf(view, ".bk-clearfix")

// Changes a line of text in place. Setting `div.text` would lay out the whole page again.
function write(div, text) {
  if (div.text === text) return
  const element = textOf(Bokeh.index.find_one(div))
  div.setv({text}, {silent: element !== undefined})
  if (element !== undefined) element.textContent = text
}

// A reading of a Readout is "number\nlabel".
const report = (divs, reading) => divs.forEach((div, line) => write(div, reading.split("\n")[line] ?? ""))
