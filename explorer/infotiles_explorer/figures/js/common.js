// Precedes every script.

// Changes a line of text in place. Setting `div.text` would lay out the whole page again.
function write(div, text) {
  const element = Bokeh.index.find_one(div)?.markup_el
  div.setv({text}, {silent: element !== undefined})
  if (element !== undefined) element.textContent = text
}
